//! Jobs and a service under a real Kueue, with its webhooks. Nodes are simulated.

use std::fs::File;
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use usher_dev::{Gpus, PodScript, Port, SimulatedNode};

use super::authority::Authority;
use super::installation::{Installation, decoded, fetch, holds, tail};
use crate::harness::kinds::{DEPLOYMENT, JOB, Kind, MUTATING_WEBHOOKS, POD, VALIDATING_WEBHOOKS, kind};
use crate::harness::{Api, Object, assert_matches, block_on, eventually};
use crate::kaiwo::fixtures::{Kaiwo, job, queue_config, service};

const WORKLOAD: Kind = kind("kueue.x-k8s.io/v1beta2", "Workload");
/// Kueue reads a certificate from a fixed path under /etc, so it gets an /etc of its own.
const WITH_OWN_ETC: &str = r#"mount --bind "$0" /etc && exec "$@""#;

/// Killed when dropped.
struct Kueue {
    process: Child,
    folder: TempDir,
    _ports: [Port; 2],
}

impl Kueue {
    fn start(usher: &Installation) -> Self {
        let variable = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
        usher.run("kubectl", &["apply", "--server-side", "--filename", &variable("USHER_TEST_KUEUE_CRDS")]);
        usher.run("kubectl", &["wait", "crd", "--all", "--for=condition=Established"]);

        let (folder, ports) = (TempDir::new().unwrap(), [(); 2].map(|()| Port::reserve().unwrap()));
        let [webhooks, health] = ports.each_ref().map(Port::address);
        let (certificates, identity) =
            (folder.path().join("kueue/metrics/certs"), Authority::new("kueue").issue("127.0.0.1"));
        std::fs::create_dir_all(&certificates).unwrap();
        for name in ["tls.crt", "tls.key"] {
            std::fs::write(certificates.join(name), decoded(&identity[name])).unwrap();
        }
        let configuration = json!({
            "apiVersion": "config.kueue.x-k8s.io/v1beta2",
            "kind": "Configuration",
            "webhook": {"host": "127.0.0.1", "port": webhooks.port(), "certDir": certificates},
            "health": {"healthProbeBindAddress": health},
            "metrics": {"bindAddress": "0"},
            "leaderElection": {"leaderElect": false},
            "internalCertManagement": {"enable": false},
            "integrations": {"frameworks": ["batch/job", "pod", "deployment"]},
            "featureGates": {"VisibilityOnDemand": false},
        });
        std::fs::write(folder.path().join("kueue.json"), configuration.to_string()).unwrap();
        let process = Command::new("unshare")
            .args(["--map-root-user", "--mount", "sh", "-c", WITH_OWN_ETC])
            .arg(folder.path())
            .args([&variable("USHER_TEST_KUEUE"), "--config=/etc/kueue.json"])
            .envs(usher.cluster.environment().unwrap())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let kueue = Self { process, folder, _ports: ports };
        eventually("Kueue to be ready", || block_on(fetch(&format!("http://{health}/readyz"))));
        for (kind, stage) in [(MUTATING_WEBHOOKS, "mutate"), (VALIDATING_WEBHOOKS, "validate")] {
            let webhooks = webhook_list(&format!("https://{webhooks}/{stage}"), &identity["ca.crt"]);
            usher.api.create(json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": "kueue"}, "webhooks": webhooks}));
        }
        kueue
    }
}

impl Drop for Kueue {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!(
                "Kueue's log ends with:\n{}",
                tail(&std::fs::read_to_string(self.folder.path().join("log")).unwrap())
            );
        }
    }
}

fn webhook_list(prefix: &str, bundle: &Value) -> Vec<Value> {
    let queued = ["workload", "clusterqueue", "resourceflavor"].map(|name| ("kueue.x-k8s.io", "v1beta2", name));
    let kinds = [("batch", "v1", "job"), ("", "v1", "pod"), ("apps", "v1", "deployment")].into_iter().chain(queued);
    let webhook = |(group, version, name): (&str, &str, &str)| {
        let operations =
            if prefix.ends_with("mutate") && name != "deployment" { &["CREATE"][..] } else { &["CREATE", "UPDATE"] };
        json!({
            "name": format!("{name}.kueue.example"),
            "clientConfig": {"url": format!("{prefix}-{}-{version}-{name}", group.replace('.', "-")), "caBundle": bundle},
            "rules": [{"apiGroups": [group], "apiVersions": [version], "resources": [format!("{name}s")], "operations": operations}],
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        })
    };
    kinds.map(webhook).collect()
}

fn finish(api: &Api, workload: &Object) {
    for pod in api.list(POD, &format!("job-name={}", workload.name)) {
        api.pod_becomes(&pod, PodScript::Exit(0));
    }
    workload.wait_for_phase("COMPLETE");
}

/// Neither Usher nor Kueue goes on changing the child.
#[track_caller]
fn assert_no_fight(child: &Object) {
    let (audit, revision) = (child.api.audit().settle(), child.revision());
    audit.assert_quiet_for(Duration::from_secs(5));
    assert_eq!(child.revision(), revision);
}

#[test]
#[ignore = "needs Linux, a Kueue binary in USHER_TEST_KUEUE, and the folder of all its CRDs in USHER_TEST_KUEUE_CRDS"]
fn jobs_and_a_service_go_through_real_quota_queueing_and_eviction() {
    let gpus = Gpus::Nvidia { product: "Tesla-K80", count: 8 };
    let usher = Installation::start_with(&[], |options| options.nodes = vec![SimulatedNode::new("gpu", 16, 64, gpus)]);
    let _kueue = Kueue::start(&usher);
    let api = usher.api.new_namespace();
    api.pods_become(PodScript::Ready);
    queue_config(&api).edit(|config| {
        config["spec"]["clusterQueues"][0]["spec"]["preemption"] = json!({"withinClusterQueue": "LowerPriority"});
        config["spec"]["workloadPriorityClasses"] = json!([{"metadata": {"name": "urgent"}, "value": 1000}]);
    });
    queue_config(&api).wait_to_match("status: {status: READY}");
    let wait_for_quota = |workload: &Object, words: &str| {
        workload.wait_for_phase("PENDING");
        workload.wait_until(words, |it| holds(it["status"]["conditions"].to_string().to_lowercase().contains(words)));
        workload.wait_for_condition("Admitted", false, "Pending");
    };

    let first = api.create(job("first", "{gpus: 8, gpuVendor: nvidia}"));
    first.wait_for_phase("RUNNING");
    let second = api.create(job("second", "{gpus: 8, gpuVendor: nvidia}"));
    wait_for_quota(&second, "quota");
    finish(&api, &first);
    second.wait_for_phase("RUNNING");
    let (uid, _) = second.namesake(JOB).revision();
    assert_no_fight(&second.namesake(JOB));

    let urgent = api.create(job("urgent", "{gpus: 8, gpuVendor: nvidia, priorityClass: urgent}"));
    urgent.wait_for_phase("RUNNING");
    wait_for_quota(&second, "evicted");
    assert_no_fight(&second.namesake(JOB));
    finish(&api, &urgent);
    second.wait_for_phase("RUNNING");
    assert_eq!(second.namesake(JOB).revision().0, uid, "the evicted Job was replaced");

    let chat = api.create(service("chat", "{replicas: 2, gpusPerReplica: 4, gpuVendor: nvidia}"));
    wait_for_quota(&chat, "waiting in queue");
    let lacks_quota = |it: &&Value| it["status"]["admission"].is_null() && !it["status"]["conditions"].is_null();
    api.eventually("Kueue to hold both pods back", || {
        holds(api.list(WORKLOAD, "").iter().filter(lacks_quota).count() == 2)
    });
    finish(&api, &second);
    chat.wait_for_phase("RUNNING");
    assert_no_fight(&chat.namesake(DEPLOYMENT));
    assert_matches(&chat.namesake(DEPLOYMENT).get(), "{metadata: {generation: 1}, status: {readyReplicas: 2}}");
    assert_eq!(api.list(WORKLOAD, "").len(), 5, "each job and each of the service's pods is queued once");
}

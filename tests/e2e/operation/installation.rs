//! A cluster whose Usher these tests may disturb. Unlike a scenario, they need its ports, its log and its account.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kube::api::{ApiResource, DynamicObject, GroupVersionKind, PostParams};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use usher_dev::{Cluster, ClusterOptions, Partners, Script, ServerOptions};

use crate::harness::{eventually, items};

pub const NAMESPACE: &str = "usher-system";
pub const FIRST_REPLICA: &str = "first";
pub const CONFIGURATIONS: [&str; 2] = ["mutatingwebhookconfiguration/usher", "validatingwebhookconfiguration/usher"];

pub struct Installation {
    pub cluster: Cluster,
    pub runtime: Runtime,
}

impl Installation {
    /// Starts Usher with further `arguments`, and without partners or nodes.
    pub fn start(arguments: &[&str]) -> Self {
        let server = ServerOptions {
            program: env!("CARGO_BIN_EXE_usher").into(),
            families: vec!["kaiwo".to_owned()],
            arguments: ["--shutdown-delay=0s"].iter().chain(arguments).map(ToString::to_string).collect(),
            environment: vec![("HOSTNAME".to_owned(), FIRST_REPLICA.to_owned())],
        };
        let partners = Partners::Only(Vec::new());
        let options = ClusterOptions { server, partners, crds: Vec::new(), nodes: Vec::new(), script: Script::STILL };
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        Self { cluster: runtime.block_on(Box::pin(Cluster::start(options))).unwrap(), runtime }
    }

    /// Runs kubectl as the administrator, in Usher's namespace.
    #[track_caller]
    pub fn kubectl(&self, arguments: &[&str]) -> String {
        let mut kubectl = Command::new("kubectl");
        kubectl.envs(self.cluster.environment().unwrap()).args(["--namespace", NAMESPACE]).args(arguments);
        let output = kubectl.output().unwrap();
        assert!(output.status.success(), "kubectl {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The object `kind/name`, or null.
    #[track_caller]
    pub fn get(&self, object: &str) -> Value {
        let output = self.kubectl(&["get", object, "--output=json", "--ignore-not-found"]);
        if output.is_empty() { Value::Null } else { serde_json::from_str(&output).unwrap() }
    }

    /// Sets one field of the `clientConfig` of every webhook to what `value` makes of that `clientConfig`.
    #[track_caller]
    pub fn edit_webhooks(&self, field: &str, value: impl Fn(&Value) -> Value) {
        for configuration in CONFIGURATIONS {
            let edit = |it: &Value| json!({"name": it["name"], "clientConfig": {field: value(&it["clientConfig"])}});
            let webhooks: Vec<_> = items(&self.get(configuration)["webhooks"]).iter().map(edit).collect();
            self.kubectl(&["patch", configuration, "--patch", &json!({"webhooks": webhooks}).to_string()]);
        }
    }

    /// Creates a KaiwoJob in `default`. Success shows that both webhooks answered, since they fail closed.
    pub fn create_job(&self, name: &str, dry_run: bool) -> Result<(), String> {
        let kind = ApiResource::from_gvk(&GroupVersionKind::gvk("kaiwo.silogen.ai", "v1alpha1", "KaiwoJob"));
        let job = DynamicObject::new(name, &kind).data(json!({"spec": {"image": "registry.example/app:1"}}));
        let jobs = kube::Api::<DynamicObject>::namespaced_with(self.cluster.client(), "default", &kind);
        let params = PostParams { dry_run, ..PostParams::default() };
        let stored = self.runtime.block_on(jobs.create(&params, &job)).map_err(|error| error.to_string())?;
        if stored.data["spec"]["clusterQueue"] == "kaiwo" { Ok(()) } else { Err("it was not defaulted".to_owned()) }
    }

    /// Stores a KaiwoJob, and waits until a controller has made its Job.
    #[track_caller]
    pub fn reconcile_a_job(&self, name: &str) {
        self.create_job(name, false).unwrap();
        eventually(&format!("the Job {name}"), || {
            let jobs = self.kubectl(&["get", "jobs", "--namespace=default", "--output=name"]);
            if jobs.lines().any(|job| job == format!("job.batch/{name}")) { Ok(()) } else { Err(jobs) }
        });
    }

    /// Applies a job over and over during `disturbance`, and asserts that no apply fails.
    #[track_caller]
    pub fn under_steady_applies(&self, disturbance: impl FnOnce()) {
        let over = AtomicBool::new(false);
        let outcomes = std::thread::scope(|scope| {
            let load = scope.spawn(|| {
                let mut outcomes = Vec::new();
                while !over.load(Ordering::Relaxed) {
                    outcomes.push(self.create_job("steady", true));
                    std::thread::sleep(Duration::from_millis(50));
                }
                outcomes
            });
            let stop = SetOnDrop(&over);
            disturbance();
            drop(stop);
            load.join().unwrap()
        });
        let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
        assert!(failures.is_empty(), "of {} applies these failed: {failures:#?}", outcomes.len());
        assert!(outcomes.len() >= 10, "only {} applies were made", outcomes.len());
    }

    /// The body of a successful GET.
    pub fn fetch(&self, url: &str) -> Result<String, String> {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = async { client.get(url).send().await?.error_for_status()?.text().await };
        self.runtime.block_on(request).map_err(|error| format!("{error:?}"))
    }

    /// The sum of a metric over all its labels.
    #[track_caller]
    pub fn metric(&self, admin_url: &str, name: &str) -> f64 {
        let page = self.fetch(&format!("{admin_url}/metrics")).unwrap();
        let samples = page.lines().filter(|line| line.split(['{', ' ']).next() == Some(name));
        samples.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }
}

/// Ends the load even if the test panics, which would otherwise wait for that thread for ever.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

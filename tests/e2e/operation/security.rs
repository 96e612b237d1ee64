//! Who may call Usher, and what Usher may touch.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::authority::Authority;
use super::installation::{Installation, NAMESPACE, create_job, holds, metric, server_options};
use super::reviews::{KAIWO_JOBS, Reviewer};
use crate::harness::kinds::{JOB, POD};
use crate::harness::{Mode, assert_contains, block_on, eventually, shared};
use crate::kaiwo::fixtures::{IMAGE, job};
use crate::kthena::fixtures::{role, serving};

#[test]
fn with_client_authorities_only_the_api_server_that_presents_its_certificate_is_served() {
    let (mut usher, authority) = (Installation::start(&[]), Authority::new("cluster"));
    let authorities = format!("--client-cas={}", authority.signer.pem());
    block_on(usher.cluster.server_mut().run_with(server_options(&[&authorities, "--client-names=kube-apiserver"])))
        .unwrap();
    let (url, admin) = (usher.cluster.server().webhook_url(), usher.cluster.server().admin_url());

    assert_contains(&create_job(&usher.api, "unproved", Mode::DryRun).unwrap_err(), "failed calling webhook");
    let failed_handshakes = r#"usher_webhook_unserved_total{reason="handshake"}"#;
    eventually("the handshake to be counted", || holds(metric(&admin, failed_handshakes) > 0.0));

    // The two files of SECURITY.md.
    let (folder, identity) = (TempDir::new().unwrap(), authority.issue("kube-apiserver"));
    let [kubeconfig, admission] = ["kubeconfig", "admission"].map(|name| folder.path().join(name));
    let credentials = json!({"client-certificate-data": identity["tls.crt"], "client-key-data": identity["tls.key"]});
    let users = json!([{"name": url.trim_start_matches("https://"), "user": credentials}]);
    std::fs::write(&kubeconfig, json!({"apiVersion": "v1", "kind": "Config", "users": users}).to_string()).unwrap();
    let version = "apiserver.config.k8s.io/v1";
    let configuration =
        json!({"apiVersion": version, "kind": "WebhookAdmissionConfiguration", "kubeConfigFile": kubeconfig});
    let plugins = ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"]
        .map(|name| json!({"name": name, "configuration": configuration}));
    let plugins = json!({"apiVersion": version, "kind": "AdmissionConfiguration", "plugins": plugins});
    std::fs::write(&admission, plugins.to_string()).unwrap();
    let flag = format!("--admission-control-config-file={}", admission.display());
    block_on(usher.cluster.restart_api_server(&[flag])).unwrap();

    eventually("an apply to succeed", || create_job(&usher.api, "proved", Mode::DryRun));
    assert!(block_on(Reviewer::new(&usher).send(&(url + KAIWO_JOBS), Vec::new())).is_err());

    let account = format!("--as=system:serviceaccount:{NAMESPACE}:usher");
    for (question, answer) in [
        ("create jobs", "yes\n"),
        // Only families that are off need these.
        ("create pods", "no\n"),
        ("get secrets", "no\n"),
        ("get secrets/other --namespace=usher-system", "no\n"),
        ("patch validatingwebhookconfigurations/other", "no\n"),
    ] {
        let arguments: Vec<_> = ["auth", "can-i", &account].into_iter().chain(question.split(' ')).collect();
        assert_eq!(String::from_utf8(usher.try_run("kubectl", &arguments).stdout).unwrap(), answer, "{question}");
    }
}

#[test]
fn a_template_that_names_another_namespace_leads_usher_nowhere_near_it() {
    let (tenant, other) = (shared(), shared());
    let audit = other.audit().settle();
    let metadata = json!({"namespace": other.namespace});
    let pod = json!({"metadata": metadata, "spec": {"containers": [{"name": "main", "image": IMAGE}]}});
    let mut serve = role("serve", 1, 0);
    serve["entryTemplate"] = pod.clone();
    let workloads: [(Value, _, _); 2] = [
        (job("astray", json!({"job": {"metadata": metadata, "spec": {"template": pod}}})), JOB, "astray"),
        (serving(1, &[serve], "{}"), POD, "m-0-serve-0-0"),
    ];
    for (workload, kind, child) in workloads {
        let reply = tenant.try_create(workload, Mode::Store);
        if reply.is_success() {
            tenant.object(kind, child).wait_to_exist();
        } else {
            assert_contains(reply.refused(), "metadata.namespace");
        }
    }
    tenant.audit().settle();
    audit.assert_quiet_for(std::time::Duration::ZERO);
    assert!(other.list(JOB, "").is_empty() && other.list(POD, "").is_empty());
}

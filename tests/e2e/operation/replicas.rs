//! Two replicas: both serve reviews, one leads.

use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::installation::{FIRST_REPLICA, Installation, NAMESPACE};
use super::observability::{RECONCILES, REVIEWS};
use crate::harness::{eventually, text};

const SECOND_REPLICA: &str = "second";

/// Another `usher serve` under Usher's account, killed when dropped.
struct Replica {
    process: Child,
    webhook_url: String,
    admin_url: String,
    _kubeconfig: NamedTempFile,
}

impl Replica {
    fn start(usher: &Installation) -> Self {
        let kubeconfig = kubeconfig_of_account(usher);
        let [webhooks, admin] = free_addresses();
        let webhook_url = format!("https://{webhooks}");
        let process = Command::new(env!("CARGO_BIN_EXE_usher"))
            .args(["serve", "--families=kaiwo", "--namespace", NAMESPACE, "--webhook-url", &webhook_url])
            .args([format!("--listen={webhooks}"), format!("--admin-listen={admin}")])
            .env_clear()
            .envs([("HOSTNAME", SECOND_REPLICA), ("USHER_LOG", "error")])
            .env("KUBECONFIG", kubeconfig.path())
            .stdin(Stdio::null())
            .spawn()
            .unwrap();
        let replica = Self { process, webhook_url, admin_url: format!("http://{admin}"), _kubeconfig: kubeconfig };
        eventually("the second replica to be ready", || usher.fetch(&format!("{}/readyz", replica.admin_url)));
        replica
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn free_addresses() -> [SocketAddr; 2] {
    [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|listener| listener.local_addr().unwrap())
}

fn kubeconfig_of_account(usher: &Installation) -> NamedTempFile {
    let mut config: Value =
        serde_json::from_str(&usher.kubectl(&["config", "view", "--flatten", "--minify", "--output=json"])).unwrap();
    config["users"][0]["user"] = json!({"token": usher.kubectl(&["create", "token", "usher"]).trim()});
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, config.to_string()).unwrap();
    file
}

fn holder(usher: &Installation) -> String {
    usher.get("lease/usher")["spec"]["holderIdentity"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_second_replica_serves_reviews_at_once_and_leads_when_the_first_stops() {
    let mut usher = Installation::start(&[]);
    let secret = usher.get("secret/usher-tls");
    let second = Replica::start(&usher);
    assert_eq!(usher.get("secret/usher-tls")["metadata"], secret["metadata"], "it did not adopt the certificate");

    // There is no Service here, so the API server is pointed at the second replica by hand.
    let first_url = usher.cluster.server().webhook_url();
    usher.edit_webhooks("url", |config| text(&config["url"]).replace(&first_url, &second.webhook_url).into());
    eventually("both reviews of an apply to reach the second replica", || {
        let before = usher.metric(&second.admin_url, REVIEWS);
        usher.create_job("probe", true).unwrap();
        let reviews = usher.metric(&second.admin_url, REVIEWS) - before;
        if reviews >= 2.0 { Ok(()) } else { Err(format!("{reviews} did")) }
    });
    usher.reconcile_a_job("under-the-first");
    assert!(holder(&usher).starts_with(FIRST_REPLICA));
    assert!(usher.metric(&second.admin_url, RECONCILES) < 1.0, "it reconciles without the Lease");

    let status = usher.runtime.block_on(usher.cluster.server_mut().stop()).unwrap();
    assert!(status.success(), "after SIGTERM Usher ended with {status}");
    assert!(!holder(&usher).starts_with(FIRST_REPLICA), "the Lease was left to expire");
    usher.reconcile_a_job("under-the-second");
    assert!(holder(&usher).starts_with(SECOND_REPLICA));
}

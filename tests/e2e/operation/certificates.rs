//! The Secret and the bundles, through rotation and damage.

use k8s_openapi::ByteString;
use serde_json::{Value, json};

use super::installation::{CONFIGURATIONS, Installation};
use crate::harness::{eventually, items, text};

const SECRET: &str = "secret/usher-tls";

fn entry(secret: &Value, key: &str) -> Vec<u8> {
    serde_json::from_value::<ByteString>(secret["data"][key].clone()).unwrap_or_default().0
}

/// A new connection, unlike those that the API server keeps alive. Returns the certificate presented.
fn handshake(usher: &Installation, bundle: &[u8]) -> Result<Vec<u8>, String> {
    let roots = reqwest::Certificate::from_pem_bundle(bundle).unwrap();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only(roots).tls_info(true).build().unwrap();
    let request = async { client.get(usher.cluster.server().webhook_url()).send().await };
    let response = usher.runtime.block_on(request).map_err(|error| format!("{error:?}"))?;
    Ok(response.extensions().get::<reqwest::tls::TlsInfo>().unwrap().peer_certificate().unwrap().to_vec())
}

fn injected_bundle(usher: &Installation) -> Vec<u8> {
    let bundle = usher.get(CONFIGURATIONS[0])["webhooks"][0]["clientConfig"]["caBundle"].take();
    serde_json::from_value::<ByteString>(bundle).unwrap().0
}

/// The Secret, if no rotation is under way and every webhook has its bundle.
fn settled(usher: &Installation) -> Result<Value, String> {
    let secret = usher.get(SECRET);
    let stage = String::from_utf8(entry(&secret, "rotation")).unwrap();
    if stage != "settled" {
        return Err(format!("the rotation is at {stage:?}"));
    }
    for configuration in CONFIGURATIONS.map(|name| usher.get(name)) {
        let webhooks = items(&configuration["webhooks"]);
        assert!(!webhooks.is_empty());
        if let Some(stale) = webhooks.iter().find(|it| it["clientConfig"]["caBundle"] != secret["data"]["ca.crt"]) {
            return Err(format!("{} has another caBundle", stale["name"]));
        }
    }
    Ok(secret)
}

/// Waits until the CA of `before` has been replaced, making a fresh handshake at every look.
#[track_caller]
fn wait_for_new_ca(usher: &Installation, before: &Value) {
    eventually("a new CA to take over", || {
        handshake(usher, &injected_bundle(usher)).unwrap();
        let is_new = settled(usher)?["data"]["ca.crt"] != before["data"]["ca.crt"];
        if is_new { Ok(()) } else { Err("the old CA".to_owned()) }
    });
    assert!(handshake(usher, &entry(before, "ca.crt")).is_err(), "the old CA still signs what is served");
}

#[test]
fn the_first_start_makes_a_tls_secret_and_injects_both_bundles_which_heal_when_erased() {
    let usher = Installation::start(&[]);
    let secret = settled(&usher).expect("readiness comes after injection");
    assert_eq!(secret["type"], "kubernetes.io/tls");
    usher.create_job("first", true).expect("the first apply after readiness succeeds");

    let webhooks = || CONFIGURATIONS.map(|name| usher.get(name)["webhooks"].take());
    let before = webhooks();
    usher.edit_webhooks("caBundle", |_| Value::Null);
    let healed = eventually("the bundles to return", || settled(&usher));
    assert_eq!(webhooks(), before, "more than the bundles changed");
    assert_eq!(healed["metadata"]["resourceVersion"], secret["metadata"]["resourceVersion"]);
    eventually("applies to succeed again", || usher.create_job("again", true));

    let log = std::fs::read_to_string(usher.cluster.server().log()).unwrap();
    for key in ["tls.key", "ca.key"] {
        let pem = String::from_utf8(entry(&secret, key)).unwrap();
        assert!(!log.contains(pem.lines().nth(1).unwrap()) && !log.contains(text(&secret["data"][key])), "{key}");
    }
}

#[test]
fn the_leaf_and_the_ca_rotate_without_a_restart_or_a_failed_apply() {
    let usher = Installation::start(&["--certificate-overlap=3s", "--certificate-lifetime=18s", "--ca-lifetime=45s"]);
    let before = eventually("a settled Secret", || settled(&usher));
    usher.under_steady_applies(|| {
        wait_for_new_ca(&usher, &before);
        let signer = usher.get(SECRET)["data"]["ca.key"].take();
        let leaf = handshake(&usher, &injected_bundle(&usher)).unwrap();
        eventually("the leaf to be renewed", || {
            let current = handshake(&usher, &injected_bundle(&usher)).unwrap();
            if current == leaf { Err("the same leaf".to_owned()) } else { Ok(()) }
        });
        assert_eq!(usher.get(SECRET)["data"]["ca.key"], signer, "renewing the leaf replaced the CA");
    });
}

#[test]
fn a_deleted_or_emptied_secret_is_replaced_without_a_failed_apply() {
    let usher = Installation::start(&["--certificate-overlap=3s"]);
    let emptied = json!({"data": {"tls.crt": "", "tls.key": "", "ca.crt": null, "ca.key": null, "rotation": null}});
    for damage in [&["delete", SECRET][..], &["patch", SECRET, "--patch", &emptied.to_string()]] {
        let before = settled(&usher).unwrap();
        usher.under_steady_applies(|| {
            usher.kubectl(damage);
            wait_for_new_ca(&usher, &before);
        });
        assert_eq!(usher.get(SECRET)["type"], "kubernetes.io/tls");
    }
}

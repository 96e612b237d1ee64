//! The Secret and the bundles, through rotation and damage.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::authority::Authority;
use super::installation::{Installation, NAMESPACE, create_job, decoded, encoded, holds};
use super::pair::Pair;
use super::scaled;
use crate::harness::kinds::SECRET;
use crate::harness::{Mode, block_on, eventually, text};

const OWN: &str = "usher-tls";

/// A new connection, unlike those that the API server keeps alive. Returns the certificate presented.
fn handshake(url: &str, bundle: &[u8]) -> Result<Vec<u8>, String> {
    let roots = reqwest::Certificate::from_pem_bundle(bundle).unwrap();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only(roots).tls_info(true).build().unwrap();
    let response = block_on(async { client.get(url).send().await }).map_err(|error| format!("{error:?}"))?;
    Ok(response.extensions().get::<reqwest::tls::TlsInfo>().unwrap().peer_certificate().unwrap().to_vec())
}

/// What each replica presents, which the injected bundle must trust.
#[track_caller]
fn leaves(pair: &Pair) -> Vec<Vec<u8>> {
    let leaf = |address| handshake(&format!("https://{address}"), &pair.usher.bundle()).unwrap();
    pair.replicas.iter().map(|replica| leaf(replica.webhooks)).collect()
}

/// The Secret, if no rotation is under way and every webhook has its bundle.
fn settled(usher: &Installation, name: &str) -> Result<Value, String> {
    let secret = usher.own(SECRET, name).try_get().ok_or("there is no Secret")?;
    let stage = String::from_utf8(decoded(&secret["data"]["rotation"])).unwrap();
    if name == OWN && stage != "settled" {
        return Err(format!("the rotation is at {stage:?}"));
    }
    match usher.endpoints().iter().find(|it| it["caBundle"] != secret["data"]["ca.crt"]) {
        Some(behind) => Err(format!("{} has another caBundle", behind["url"])),
        None => Ok(secret),
    }
}

/// Waits until the CA of the Secret `name` has replaced `old`, making fresh handshakes at every look.
#[track_caller]
fn wait_for_new_ca(pair: &Pair, name: &str, old: &[u8]) {
    eventually("a new CA to take over", || {
        leaves(pair);
        holds(decoded(&settled(&pair.usher, name)?["data"]["ca.crt"]) != old)
    });
    assert!(handshake(&pair.service.url(), old).is_err(), "the old CA still signs what is served");
}

#[track_caller]
fn wait_for_new_leaves(pair: &Pair, old: &[Vec<u8>]) {
    eventually("both replicas to serve a new leaf", || holds(leaves(pair).iter().all(|leaf| !old.contains(leaf))));
}

#[test]
fn the_first_start_makes_a_tls_secret_and_erased_bundles_and_expired_certificates_heal() {
    let mut usher = Installation::start(&[]);
    let secret = settled(&usher, OWN).expect("readiness comes after injection");
    assert_eq!(secret["type"], "kubernetes.io/tls");
    create_job(&usher.api, "first", Mode::DryRun).expect("the first apply after readiness succeeds");

    // No webhook is asked about a change to its own configuration, so this gap can only be kept short.
    let (before, mut gaps) = (usher.endpoints(), Vec::new());
    for _ in 0..scaled(1, 20) {
        let erased = Instant::now();
        usher.edit_webhooks(|client| client["caBundle"] = Value::Null);
        let healed = eventually("the bundles to return", || settled(&usher, OWN));
        eventually("applies to succeed again", || create_job(&usher.api, "again", Mode::DryRun));
        gaps.push(erased.elapsed());
        assert_eq!(usher.endpoints(), before, "more than the bundles changed");
        assert_eq!(healed["metadata"]["resourceVersion"], secret["metadata"]["resourceVersion"]);
    }
    let longest = gaps.iter().max().unwrap_or(&Duration::ZERO);
    println!("caBundle erased: {} times, healed within {longest:.2?}", gaps.len());

    let log = std::fs::read_to_string(usher.cluster.server().log()).unwrap();
    for key in ["tls.key", "ca.key"].map(|key| &secret["data"][key]) {
        let pem = String::from_utf8(decoded(key)).unwrap();
        assert!(!log.contains(pem.lines().nth(1).unwrap()) && !log.contains(text(key)), "a key is in the log");
    }

    usher.stop();
    let expired = Authority::until("expired", 2020);
    let mut data = expired.issue("127.0.0.1");
    data["ca.key"] = encoded(expired.signer.key().serialize_pem());
    usher.own(SECRET, OWN).patch(json!({"data": data}));
    usher.edit_webhooks(|client| client["caBundle"] = data["ca.crt"].clone());
    block_on(usher.cluster.server_mut().start()).unwrap();
    handshake(&usher.cluster.server().webhook_url(), &usher.bundle()).expect("it is ready only once it has renewed");
    eventually("applies to succeed after the renewal", || create_job(&usher.api, "renewed", Mode::DryRun));
}

#[test]
fn the_leaf_and_the_ca_rotate_without_a_restart_or_a_failed_apply() {
    let mut pair = Pair::start(&["--certificate-overlap=3s", "--certificate-lifetime=18s", "--ca-lifetime=45s"]);
    pair.under_steady_applies("leaf and CA rotation", |pair| {
        for _ in 0..scaled(1, 4) {
            let before = eventually("a settled Secret", || settled(&pair.usher, OWN));
            wait_for_new_ca(pair, OWN, &decoded(&before["data"]["ca.crt"]));
            let signer = || pair.usher.own(SECRET, OWN).get()["data"]["ca.key"].take();
            let first = signer();
            wait_for_new_leaves(pair, &leaves(pair));
            assert_eq!(signer(), first, "renewing the leaf replaced the CA");
        }
    });
}

#[test]
fn a_secret_that_is_lost_damaged_or_exchanged_for_a_provided_one_fails_no_apply() {
    let mut pair = Pair::start(&["--certificate-overlap=3s"]);
    let secret = pair.usher.own(SECRET, OWN);
    let filled_with = |value: Value| json!({"data": {"tls.crt": value, "tls.key": value, "ca.crt": value, "ca.key": value, "rotation": value}});
    pair.under_steady_applies("Secret deleted, emptied and corrupted", |pair| {
        let damages = [None, Some(filled_with(encoded(""))), Some(filled_with(encoded("-----BEGIN garbage")))];
        for damage in damages.iter().cycle().take(scaled(3, 12)) {
            let old = pair.usher.bundle();
            damage.as_ref().map_or_else(|| secret.delete(), |damage| secret.patch(damage));
            wait_for_new_ca(pair, OWN, &old);
            assert_eq!(secret.get()["type"], "kubernetes.io/tls");
        }
    });

    // A rollout must end within two overlaps, after which each sort of replica removes the other's CA.
    pair.template.arguments = vec!["--certificate-overlap=1h".to_owned()];
    pair.roll();
    let (api, authority) = (pair.usher.api.within(NAMESPACE), Authority::new("company"));
    let data = authority.issue("127.0.0.1");
    let provided =
        api.create(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "mine"}, "data": data}));
    let chart = concat!(env!("CARGO_MANIFEST_DIR"), "/charts/usher");
    let only = "--show-only=templates/provided-secret-rbac.yaml";
    let roles =
        pair.usher.run("helm", &["template", chart, "--namespace", NAMESPACE, "--set=certificates.secret=mine", only]);
    for role in serde_saphyr::from_multiple::<Value>(&roles).unwrap() {
        api.create(role);
    }
    let audit = api.audit();
    pair.under_steady_applies("a provided Secret brought in, renewed, and given a new CA", |pair| {
        let own = pair.usher.bundle();
        pair.template.arguments.push("--certificate-secret=mine".to_owned());
        pair.roll();
        pair.template.arguments[0] = "--certificate-overlap=3s".to_owned();
        pair.roll();
        wait_for_new_ca(pair, "mine", &own);

        let audit = audit.settle();
        let old = leaves(pair);
        provided.patch(json!({"data": authority.issue("127.0.0.1")}));
        wait_for_new_leaves(pair, &old);
        provided.patch(json!({"data": Authority::new("successor").issue("127.0.0.1")}));
        wait_for_new_ca(pair, "mine", authority.signer.pem().as_bytes());
        audit.assert_untouched(&["secrets"]);
    });
}

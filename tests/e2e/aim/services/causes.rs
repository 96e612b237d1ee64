//! A failure anywhere along the chain reaches the service with its cause, and passes once that is mended.

use serde_json::json;
use usher_dev::{Access, PodScript};

use super::fixtures::{Serving, catalogue, downloads_succeed, service};
use crate::aim::fixtures::{SERVICE, weights};
use crate::aim::registry_fixtures::{end_job, pull_secret, push_model, registry};
use crate::harness::kinds::{INFERENCE_SERVICE, JOB, NODE};
use crate::harness::{exclusive, manifest, shared};

#[test]
fn a_wrong_pull_secret_and_then_a_failed_discovery_are_named() {
    let api = shared();
    let registry = registry(&api);
    registry.require(Access::Basic("me:right".to_owned()));
    let image = push_model(&registry, "acme/tiny:1", &[("MI300X", 1, "latency", "fp8")]);
    let chat = api.create(manifest(
        SERVICE,
        "chat",
        json!({"model": {"image": image}, "imagePullSecrets": [{"name": "typo"}]}),
    ));
    chat.wait_to_say("Failed", &["typo"]);

    let secret = api.create(pull_secret("login", &registry.host, "me", "wrong"));
    chat.patch("spec: {imagePullSecrets: [{name: login}]}");
    chat.wait_to_say("Failed", &["401"]);
    api.script(|script| {
        script.logs_by_container.insert("discovery".to_owned(), "no profile for this GPU".to_owned());
        script.pods_by_container.insert("discovery".to_owned(), PodScript::Exit(1));
    });
    secret.patch(pull_secret("login", &registry.host, "me", "right"));
    chat.wait_to_say("Failed", &["no profile for this GPU"]);

    api.script(|script| {
        script.logs_by_container.clear();
        script.pods_by_container.insert("discovery".to_owned(), PodScript::Exit(0));
    });
    chat.wait_for_aim_status("Starting");
}

#[test]
fn a_gated_model_and_a_full_disk_are_named_and_a_token_reaches_the_download_of_a_departed_service() {
    let api = shared();
    catalogue(&api);
    api.script(|script| script.bind_volumes = true);
    let first = api.create(service("first", "{}"));
    let download = first.descendant(JOB);
    let chat = api.create(service("chat", "env: [{name: HF_TOKEN, value: of-chat}]"));
    let with_token = |token: &str| {
        download.wait_until(&format!("to have the token {token}"), |job| {
            if job["spec"].to_string().contains(token) { Ok(()) } else { Err(job["spec"].to_string()) }
        });
    };
    let gated = "Cannot access gated repo for url https://hub.example/acme/base\n";

    end_job(&download, 1, gated);
    chat.wait_to_say("Failed", &["Cannot access gated repo"]);
    first.patch("spec: {env: [{name: HF_TOKEN, value: of-first}]}");
    with_token("of-first");
    chat.wait_for_aim_status("Starting");

    end_job(&download, 1, gated);
    chat.wait_to_say("Failed", &["Cannot access gated repo"]);
    first.delete();
    with_token("of-chat");

    end_job(&download, 1, "OSError: [Errno 28] No space left on device\n");
    chat.wait_to_say("Failed", &["No space left on device"]);
    downloads_succeed(&api);
    download.delete();
    chat.serve();
    chat.wait_for_aim_status("Running");
}

#[test]
fn a_missing_gpu_is_named_and_one_that_leaves_does_not_stop_the_service() {
    let cluster = exclusive();
    let api = &cluster.api;
    downloads_succeed(api);
    let image = push_model(&registry(api), "acme/base:1", &[]);
    let hardware = json!({"gpu": {"requests": 1, "model": "MI355X"}});
    let custom = json!({"baseImage": image, "modelSources": [weights("acme/own")], "hardware": hardware});
    let chat = api.create(manifest(SERVICE, "chat", json!({"model": {"custom": custom}})));
    chat.wait_to_say("Pending", &["MI355X", "MI300X"]);

    let node = api.object(NODE, "gpu-1");
    node.patch("metadata: {labels: {amd.com/gpu.device-id: 75a3}}");
    chat.serve();
    chat.wait_for_aim_status("Running");
    let before = chat.descendant(INFERENCE_SERVICE).revision();

    node.patch("metadata: {labels: {amd.com/gpu.device-id: null}}");
    chat.wait_to_say("Degraded", &["MI355X"]);
    node.patch("metadata: {labels: {amd.com/gpu.device-id: 75a3}}");
    chat.wait_for_aim_status("Running");
    assert_eq!(chat.descendant(INFERENCE_SERVICE).revision(), before);
}

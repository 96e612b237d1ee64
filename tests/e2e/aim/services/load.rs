//! Many services over fewer models settle, and then cost nothing.

use std::time::{Duration, Instant};

use serde_json::json;
use usher_dev::{Partner, Script};

use super::fixtures::GATEWAY;
use crate::aim::fixtures::{ARTIFACT, CONFIG, MODEL, SERVICE};
use crate::aim::registry_fixtures::{push_model, registry};
use crate::harness::{Api, Process, TestCluster, manifest, measured_binary, shared};

/// Brings up routed services, spread evenly over the models' images, and waits until Usher writes no more.
fn come_up(api: &Api, services: usize, models: usize) {
    api.script(|script| *script = Script::LIFELIKE);
    api.create(manifest(CONFIG, "default", GATEWAY));
    let profiles = [("MI300X", 1, "latency", "fp8"), ("MI300X", 2, "throughput", "fp8")];
    let images: Vec<_> =
        (0..models).map(|n| push_model(&registry(api), &format!("acme/model-{n}:1"), &profiles)).collect();
    // All pods share the one node with a GPU's label, which has no GPU to give.
    let resources = json!({"requests": {"cpu": "1m", "memory": "1Mi", "amd.com/gpu": "0"}});
    for (n, image) in images.iter().cycle().take(services).enumerate() {
        api.create(manifest(SERVICE, &format!("s-{n}"), json!({"model": {"image": image}, "resources": resources})));
    }

    for n in 0..services {
        api.object(SERVICE, &format!("s-{n}")).wait_for_aim_status("Running");
    }
    api.audit().settle();
    assert_eq!([MODEL, ARTIFACT].map(|kind| api.list(kind, "").len()), [models; 2]);
}

fn assert_at_rest(api: &Api, window: Duration) {
    let requests = registry(api).requests();
    assert!(!requests.is_empty());
    api.audit().assert_quiet_for(window);
    assert_eq!(registry(api).requests(), requests);
}

#[test]
fn six_services_over_two_models_settle() {
    let api = shared();
    come_up(&api, 6, 2);
    assert_at_rest(&api, Duration::from_secs(1));
}

/// `USHER_TEST_SERVICES` and `USHER_TEST_MODELS` change the sizes, and `USHER_TEST_BINARY` the build of Usher.
#[test]
#[ignore = "a measurement, which needs Linux and an idle machine: run it with --ignored --nocapture"]
fn five_hundred_services_over_fifty_models_settle() {
    /// Outlasts the discovery Jobs, whose expiry must cause nothing either.
    const REST: Duration = Duration::from_secs(90);
    let size = |name, usual| std::env::var(name).map_or(usual, |size| size.parse().unwrap());
    let (services, models) = (size("USHER_TEST_SERVICES", 500), size("USHER_TEST_MODELS", 50));
    let mut cluster = TestCluster::start(&Partner::USUAL);
    cluster.restart_usher_with(|options| options.program = measured_binary());
    let (usher, start) = (Process { pid: cluster.usher_pid() }, Instant::now());

    let ((), busy) = usher.cpu_during(|| come_up(&cluster.api, services, models));
    println!("{services} services over {models} models settled after {:.1?}", start.elapsed());
    println!("Usher's CPU time until then: {busy:.2?}");

    let ((), idle) = usher.cpu_during(|| assert_at_rest(&cluster.api, REST));
    println!("in the next {REST:?}: no write, no registry request and {idle:.2?} of CPU time");
    println!("Usher's memory: {:.1} MiB, and {:.1} MiB at its peak", usher.memory_mib(), usher.peak_memory_mib());
}

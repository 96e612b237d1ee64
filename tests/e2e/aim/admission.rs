//! What the admission cases cannot show: namespaces, objects stored before Usher came, and kubectl's view.

use serde_json::json;
use usher_crds::aim as api;

use super::fixtures::{ARTIFACT, CONFIG, SERVICE};
use crate::harness::kinds::{CLAIM, JOB};
use crate::harness::{Mode, assert_contains, exclusive, manifest, shared};

#[test]
fn a_service_is_refused_in_a_namespace_too_long_for_its_host_name() {
    let api = shared();
    let [longest, too_long] = [42, 43].map(|length| {
        let api = api.within(&format!("{:x<length$}", api.namespace));
        api.create_namespace();
        api.try_create(manifest(SERVICE, "chat", "model: {name: tiny}"), Mode::DryRun)
    });
    longest.accepted();
    assert_contains(too_long.refused(), "metadata.namespace");
}

#[test]
fn applying_a_manifest_again_changes_nothing_though_it_got_defaults() {
    let api = shared();
    let spec = "
        model: {custom: {baseImage: 'acme/base:1', modelSources: [{sourceUri: 'hf://acme/tiny'}], hardware: {gpu: {}}}}
        caching: {mode: Always}
        autoScaling:
          metrics:
          - {type: PodMetric, podmetric: {metric: {metricNames: [load]}, target: {type: AverageValue, averageValue: '4'}}}";
    for (name, apply) in [("client", &["apply"][..]), ("server", &["apply", "--server-side"])] {
        let mut service = manifest(SERVICE, name, spec);
        service["metadata"]["annotations"] = json!({api::keys::PAUSED: "true"});
        api.kubectl(apply, &service);
        api.kubectl(apply, &service);
        api.object(SERVICE, name).wait_to_match(
            "
            metadata: {generation: 1}
            spec:
              caching: {mode: Always}
              model: {custom: {modelSources: [{modelId: acme/tiny}]}}
              autoScaling: {metrics: [{podmetric: {metric: {query: load}, target: {value: '4'}}}]}",
        );
    }
}

#[test]
fn stored_objects_that_break_a_rule_say_so_and_can_be_mended() {
    let mut cluster = exclusive();
    let (config, broken, sound) = cluster.before_usher(|api| {
        let artifact =
            |name, size| api.create(manifest(ARTIFACT, name, json!({"sourceUri": "hf://a/b", "size": size})));
        let config = api.create(manifest(CONFIG, "team", "routing: {requestTimeout: 2d}"));
        (config, artifact("broken", "-1Gi"), artifact("sound", "1Gi"))
    });
    assert_contains(&config.wait_for_condition("Ready", false, "InvalidSpec"), "spec.routing.requestTimeout");
    assert_contains(&broken.wait_for_condition("ConfigValid", false, "InvalidSpec"), "spec.size");
    sound.wait_for_condition("DownloadComplete", false, "Downloading");
    for kind in [CLAIM, JOB] {
        assert_eq!(cluster.api.list(kind, "aim.eai.amd.com/cache.name=broken").len(), 0);
    }

    // An old fault does not stand in the way of an edit, but a new one does.
    broken.patch("metadata: {labels: {team: a}}");
    assert_contains(broken.try_patch("spec: {size: -2Gi}").refused(), "spec.size");

    broken.patch("spec: {size: 1Gi}");
    config.patch("spec: {routing: {requestTimeout: 48h}}");
    broken.wait_for_condition("ConfigValid", true, "ConfigurationValid");
    broken.wait_for_condition("DownloadComplete", false, "Downloading");
    config.wait_for_condition("Ready", true, "ConfigurationValid");
    config.wait_to_match("status: {observedGeneration: 2}");
}

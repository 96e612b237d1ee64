//! Models: reading their images, and the templates that they generate.

use std::time::Duration;

use serde_json::{Value, json};
use usher_dev::{Access, PodScript};

use super::fixtures::{CLUSTER_MODEL, CLUSTER_TEMPLATE, CONFIG, MODEL, SERVICE, TEMPLATE, prepared, weights};
use super::registry_fixtures::{
    DEPLOYMENTS_LABEL, Profile, discovery_log, end_job, model_labels, pull_secret, push_model, registry,
};
use crate::harness::kinds::{JOB, Kind};
use crate::harness::{Api, Object, assert_contains, assert_matches, manifest, shared, text};

const LATENCY: Profile = ("MI300X", 1, "latency", "fp8");
const THROUGHPUT: Profile = ("MI300X", 2, "throughput", "fp8");

/// Waits until a model has exactly `count` templates, and returns them by name.
#[track_caller]
fn templates_of(model: &Object, kind: Kind, count: usize) -> Vec<Object> {
    model.api.eventually(&format!("{model} to have {count} templates"), || {
        let all = model.api.list(kind, &format!("aim.eai.amd.com/model={}", model.name));
        let names: Vec<&str> = all.iter().map(|template| text(&template["metadata"]["name"])).collect();
        let found = names.iter().map(|name| model.api.object(kind, name)).collect();
        if names.len() == count { Ok(found) } else { Err(format!("{names:?}")) }
    })
}

#[track_caller]
fn job_of(template: &Object, api: &Api) -> Object {
    let status = template.wait_for_condition("DiscoveryJobReady", false, "JobRunning");
    assert_contains(&status, "discover-");
    api.object(JOB, text(&template.get()["status"]["discoveryJob"]["name"]))
}

#[test]
fn an_images_labels_become_templates_and_those_with_a_gpu_are_discovered() {
    let api = shared();
    let mut labels = model_labels(&[]);
    let deployment = |gpu| format!("{{'gpuModel': '{gpu}', 'gpuCount': 1, 'metric': 'latency', 'precision': 'fp16'}}");
    labels.insert(
        DEPLOYMENTS_LABEL.into(),
        format!("{}, {}, {{'metric': 'speed'}}", deployment("MI300X"), deployment("MI325X")),
    );
    api.registries.host("docker.io").push_index("amdenterpriseai/aim-qwen-qwen3-32b", "0.10.0", &labels);
    let image = "amdenterpriseai/aim-qwen-qwen3-32b:0.10.0";
    let spec = json!({"image": image, "env": [{"name": "AIM_LOG_LEVEL", "value": "INFO"}]});
    let model = api.create(manifest(MODEL, "aim-qwen-qwen3-32b-0-10-0-c7fdcd12", spec));

    model.wait_to_match(json!({"status": {"sourceType": "Image", "imageMetadata": {
        "model": {"canonicalName": "acme/tiny"}, "originalLabels": labels,
    }}}));
    model.wait_for_event("Warning", "DeploymentSkipped", &["speed"]);
    let [present, absent] = &templates_of(&model, TEMPLATE, 2)[..] else { unreachable!() };
    assert_eq!(present.name, "amdenterpriseai-aim-qwen-qwen3-32b-0-10-1x-mi300x-lat-fp16-a3b2");
    assert_contains(&absent.wait_for_condition("GPUReady", false, "GPUNotAvailable"), "MI300X");
    absent.wait_for_aim_status("NotAvailable");

    let job = job_of(present, &api);
    assert_eq!(api.list(JOB, "").len(), 1);
    let env = [
        ("AIM_LOG_LEVEL_ROOT", "CRITICAL"),
        ("AIM_LOG_LEVEL", "INFO"),
        ("AIM_METRIC", "latency"),
        ("AIM_PRECISION", "fp16"),
        ("AIM_GPU_MODEL", "MI300X"),
        ("AIM_GPU_COUNT", "1"),
    ];
    let pod = json!({
        "restartPolicy": "Never",
        "affinity": null,
        "securityContext": {"runAsNonRoot": true, "runAsUser": 65532, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [{
            "name": "discovery",
            "image": image,
            "args": ["dry-run", "--format=json"],
            "env": env.map(|(name, value)| json!({"name": name, "value": value})),
            "resources": {"limits": null},
            "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
        }],
    });
    assert_matches(
        &job.get(),
        json!({
            "metadata": {"labels": {"app.kubernetes.io/managed-by": "aim-controller", "aim.eai.amd.com/model": model.name}},
            "spec": {"backoffLimit": 0, "ttlSecondsAfterFinished": 60, "template": {
                "metadata": {"labels": {"aim.eai.amd.com/template": present.name}}, "spec": pod,
            }},
        }),
    );
    end_job(&job, 0, &format!("[INFO] loading\n{}[1, 2] done\n", discovery_log(("MI300X", 1, "latency", "fp16"))));

    present.wait_to_match(
        "status: {status: Ready, hardwareSummary: 1 x MI300X, profile: {metadata: {type: optimized}},
            modelSources: [{modelId: acme/tiny, sourceUri: 'hf://acme/tiny', size: 1536Mi}]}",
    );
    present.wait_for_condition("Discovered", true, "DiscoveryComplete");
    model.wait_for_condition("ServiceTemplatesReady", true, "SomeTemplatesReady");
    model.wait_for_aim_status("Ready");
    let quiet = api.audit().settle();
    job.delete();
    quiet.assert_quiet_for(Duration::from_secs(1));

    model.delete();
    templates_of(&model, TEMPLATE, 0);
}

#[test]
fn a_cluster_model_behind_a_token_recovers_once_its_pull_secret_is_right() {
    let api = shared();
    let (system, registry, name) = (api.within("usher-system"), registry(&api), api.namespace.as_str());
    registry.require(Access::Token("me:right".into()));
    let image = push_model(&registry, "acme/tiny:1", &[LATENCY]);
    let model =
        api.create(manifest(CLUSTER_MODEL, name, json!({"image": image, "imagePullSecrets": [{"name": name}]})));

    assert_contains(&model.wait_for_condition("Ready", false, "ReferenceNotFound"), "usher-system");
    model.wait_for_aim_status("Failed");
    assert_eq!(registry.requests(), [""; 0]);

    let secret = system.create(pull_secret(name, &registry.host, "me", "hunter2"));
    model.wait_for_condition("Ready", false, "ImagePullAuthFailure");
    assert!(!model.wait_for_aim_status("Degraded").to_string().contains("hunter2"));

    secret.patch(json!({"stringData": pull_secret(name, &registry.host, "me", "right")["stringData"]}));
    let job = job_of(&templates_of(&model, CLUSTER_TEMPLATE, 1)[0], &system);
    assert_matches(&job.get()["spec"]["template"]["spec"], json!({"imagePullSecrets": [{"name": name}]}));
    model.wait_for_condition("ConfigValid", true, "ConfigurationValid");
    model.wait_for_condition("DependenciesReachable", true, "Reachable");

    model.delete();
    secret.delete();
    job.wait_to_go();
}

#[test]
fn given_metadata_needs_no_registry_and_templates_wait_for_the_named_config() {
    let api = shared();
    let registry = registry(&api);
    let model = api.create(manifest(MODEL, "tiny", json!({
        "image": format!("{}/acme/tiny:1", registry.host),
        "runtimeConfigName": "later",
        "imageMetadata": {"model": {"canonicalName": "acme/tiny", "recommendedDeployments": [{"metric": "latency"}]}},
        "customTemplates": [{"name": "own", "hardware": {"gpu": {"requests": 1}}}],
    })));
    model.wait_for_condition("RuntimeConfigReady", false, "ConfigNotFound");
    model.wait_to_match("status: {status: Failed, imageMetadata: {model: {canonicalName: acme/tiny}}}");
    templates_of(&model, TEMPLATE, 0);

    api.create(manifest(CONFIG, "later", "{}"));
    api.pods_become(PodScript::Lifelike);

    let [own, recommended] = &templates_of(&model, TEMPLATE, 2)[..] else { unreachable!() };
    let (own, recommended) = if own.name.starts_with("tiny-custom") { (own, recommended) } else { (recommended, own) };
    own.wait_to_match(
        "{spec: {runtimeConfigName: later}, status: {status: Ready, profile: {metadata: {type: unoptimized}}}}",
    );
    recommended.wait_to_match("{spec: {metric: latency}, status: {status: Ready}}");
    model.wait_for_condition("ServiceTemplatesReady", true, "AllTemplatesReady");
    api.audit().settle().assert_quiet_for(Duration::from_secs(1));
    assert_eq!(registry.requests(), [""; 0]);
}

#[test]
fn a_custom_models_templates_follow_its_hardware_and_its_entries() {
    let api = shared();
    let fast = json!({
        "name": "fast",
        "profile": {"precision": "fp8"},
        "hardware": {"gpu": {"requests": 2, "model": "MI300X"}},
        "env": [{"name": "A", "value": "entry"}],
    });
    let model = api.create(manifest(
        MODEL,
        "tiny",
        json!({
            "image": push_model(&registry(&api), "acme/base:1", &[LATENCY]),
            "modelSources": [weights("acme/tiny")],
            "env": [{"name": "A", "value": "model"}, {"name": "B", "value": "model"}],
            "custom": {"hardware": {"gpu": {"requests": 1, "minVram": "8Gi"}}},
            "customTemplates": [{}, fast],
        }),
    ));
    let [inheriting, own] = &templates_of(&model, TEMPLATE, 2)[..] else { unreachable!() };
    assert_eq!(own.name, "tiny-custom-fast-fp8-mi300x-7bd38f7f");
    own.wait_for_condition("Discovered", true, "InlineModelSources");
    own.wait_to_match(
        "{metadata: {labels: {aim.eai.amd.com/template.alias: fast}},
          spec: {hardware: {gpu: {requests: 2, model: MI300X, minVram: null}}, env: [{value: entry}, {value: model}]},
          status: {status: Ready, hardwareSummary: 2 x MI300X, modelSources: [{modelId: acme/tiny}]}}",
    );
    model.wait_to_match("status: {status: Ready, sourceType: Custom}");
    let (old, untouched) = (inheriting.get(), own.revision());

    model.patch("spec: {custom: {hardware: {gpu: {requests: 4}}}}");
    assert_matches(&inheriting.wait_to_replace(&old), "spec: {hardware: {gpu: {requests: 4, minVram: 8Gi}}}");
    assert_eq!(own.revision(), untouched);

    model.patch("spec: {customTemplates: [{}]}");
    own.wait_to_go();
    inheriting.patch("spec: {type: preview}");
    inheriting.wait_to_match("{spec: {type: unoptimized}, status: {status: Ready}}");
    api.audit().settle().assert_quiet_for(Duration::from_secs(1));
    assert_eq!(api.list(JOB, ""), [Value::Null; 0]);
}

#[test]
fn a_new_image_is_read_once_and_replaces_the_templates_that_no_service_uses() {
    let api = shared();
    api.pods_become(PodScript::Exit(0));
    let registry = registry(&api);
    let image = push_model(&registry, "acme/tiny:1", &[LATENCY, THROUGHPUT]);
    let model = api.create(manifest(MODEL, "tiny", json!({"image": image})));
    model.wait_for_condition("ServiceTemplatesReady", true, "AllTemplatesReady");
    let [used, unused] = &templates_of(&model, TEMPLATE, 2)[..] else { unreachable!() };
    let resolved = json!({"resolvedTemplate": {"name": used.name, "scope": "Namespace"}});
    let service = prepared(&api, SERVICE, "chat", "model: {name: tiny}", resolved);
    let (before, old_hash) = (registry.requests().len(), used.get()["status"]["discovery"]["specHash"].clone());
    api.audit().settle();

    let image = push_model(&registry, "acme/tiny:2", &[("MI300X", 4, "latency", "fp16")]);
    model.patch(json!({"spec": {"image": image}}));

    unused.wait_to_go();
    assert!(templates_of(&model, TEMPLATE, 2).iter().any(|template| template.name == used.name));
    used.wait_until("to be discovered anew", |used| {
        let is_new = used["status"]["discovery"]["specHash"] != old_hash && used["status"]["status"] == "Ready";
        is_new.then_some(()).ok_or("it is not".to_owned())
    });
    model.wait_to_match(json!({"metadata": {"annotations": {"aim.eai.amd.com/inspected-image": image}}}));
    service.delete();
    used.wait_to_go();
    model.wait_for_condition("ServiceTemplatesReady", true, "AllTemplatesReady");
    api.audit().settle().assert_quiet_for(Duration::from_secs(1));
    let requests = &registry.requests()[before..];
    assert_eq!((requests.len(), requests[0].as_str()), (2, "/v2/acme/tiny/manifests/2"));
}

#[test]
fn a_stalled_registry_holds_up_only_its_own_models_and_each_other_fault_is_named() {
    let api = shared();
    let stalled = api.registries.host(&format!("stalled.{}.example", api.namespace));
    stalled.stall();
    let create = |name: &str, image: String| api.create(manifest(MODEL, name, json!({"image": image})));
    let stuck: Vec<_> = (0..12).map(|n| create(&format!("stuck-{n}"), format!("{}/acme/m{n}", stalled.host))).collect();
    stuck[11].wait_for_condition("ImageMetadataReady", false, "AwaitingMetadata");

    let registry = registry(&api);
    registry.push("acme/garbled", "1", &[(DEPLOYMENTS_LABEL.to_owned(), "MI300X".to_owned())].into());
    let [late, garbled] = ["late", "garbled"].map(|name| create(name, format!("{}/acme/{name}:1", registry.host)));
    garbled.wait_for_condition("ImageMetadataReady", false, "MetadataInvalid");
    assert_contains(&late.wait_for_condition("Ready", false, "ImageNotFound"), "acme/late:1");
    push_model(&registry, "acme/late:1", &[]);
    late.wait_for_condition("ServiceTemplatesReady", true, "NoTemplatesExpected");

    api.create(manifest(CONFIG, "default", "model: {autoDiscovery: false}"));
    for model in stuck {
        model.wait_for_condition("ImageMetadataReady", true, "ImageFound");
    }
}

//! Templates: their GPUs, their discovery and their caches.

use std::collections::BTreeSet;
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use usher_dev::PodScript;

use super::fixtures::{CACHE, CLUSTER_MODEL, MODEL, TEMPLATE, weights};
use super::registry_fixtures::{discovery_log, end_job};
use crate::harness::kinds::{JOB, NODE};
use crate::harness::{
    Api, Document, History, Object, assert_contains, assert_matches, exclusive, items, manifest, merged, shared, text,
};

/// A model whose image is not read, and that generates no template.
fn model_spec() -> Value {
    "{image: 'acme/tiny:1', discovery: {extractMetadata: false}}".json()
}

fn template(api: &Api, name: &str, spec: impl Document) -> Object {
    api.create(manifest(TEMPLATE, name, merged(json!({"modelName": "tiny"}), spec)))
}

fn good_log() -> String {
    discovery_log(("MI300X", 1, "latency", "fp8"))
}

fn is_finished(job: &Value) -> bool {
    items(&job["status"]["conditions"]).iter().any(|it| ["Complete", "Failed"].contains(&text(&it["type"])))
}

#[test]
fn no_more_than_ten_discoveries_run_at_once_even_across_a_restart() {
    let mut cluster = exclusive();
    cluster.restart_usher_with(|options| options.arguments.retain(|flag| !flag.starts_with("--aim-discovery-jobs")));
    let api = cluster.api.clone();
    let jobs = History::from_now(&api, JOB, "");
    // All become due at one moment, when their model arrives.
    let templates: Vec<_> = (0..15).map(|n| template(&api, &format!("t{n}"), "{}")).collect();
    templates[14].wait_for_condition("ModelReady", false, "ReferenceNotFound");
    api.create(manifest(MODEL, "tiny", model_spec()));

    for finished in 0..5 {
        if finished == 3 {
            cluster.stop_usher();
            cluster.start_usher();
        }
        let job = api.eventually("ten running Jobs", || {
            let (done, running): (Vec<_>, Vec<_>) = api.list(JOB, "").into_iter().partition(is_finished);
            let ready = api.list(TEMPLATE, "").iter().filter(|it| it["status"]["status"] == "Ready").count();
            let is_next = ready == finished && running.len() == 10;
            if is_next {
                Ok(running[0].clone())
            } else {
                Err(format!("{} done, {} running", done.len(), running.len()))
            }
        });
        end_job(&api.object(JOB, text(&job["metadata"]["name"])), 0, &good_log());
    }
    api.pods_become(PodScript::Exit(0));
    for template in &templates {
        template.wait_for_aim_status("Ready");
    }

    let (changes, mut unfinished, mut most) = (jobs.changes(), BTreeSet::new(), 0);
    for change in &changes {
        unfinished.remove(change.name());
        unfinished.extend((!change.gone && !is_finished(&change.object)).then(|| change.name()));
        most = most.max(unfinished.len());
    }
    assert_eq!((most, jobs.created().len()), (10, 15));
    api.audit().settle().assert_quiet_for(Duration::from_secs(1));
}

#[test]
fn a_failed_discovery_is_tried_again_by_itself_after_a_wait_that_doubles() {
    let api = shared();
    api.create(manifest(MODEL, "tiny", model_spec()));
    let history = History::from_now(&api, TEMPLATE, "");
    let base =
        template(&api, "base", "{metric: latency, precision: fp8, hardware: {gpu: {model: MI300X, requests: 1}}}");
    let job = api.object(JOB, "discover-base-04f35bde");

    let first = job.wait_to_exist();
    end_job(&job, 1, "Traceback\nno profile fits\n");
    let second = job.wait_to_replace(&first);
    end_job(&job, 0, "nothing to report\n");
    let third = job.wait_to_replace(&second);
    end_job(&job, 0, &good_log());
    base.wait_to_match("status: {status: Ready, discovery: {attempts: null, lastFailureReason: null}}");

    let time = |value: &Value| text(value).parse::<Timestamp>().unwrap().as_second();
    let changes = history.changes();
    for (attempts, reason, cause, next_job) in
        [(1, "JobBackoffLimitExceeded", "no profile fits", second), (2, "DiscoveryOutputInvalid", "no JSON", third)]
    {
        let mut statuses = changes.iter().map(|change| &change.object["status"]);
        let status = statuses.find(|status| status["discovery"]["attempts"] == attempts).unwrap();
        assert_eq!(status["status"], "Failed");
        assert_contains(text(&status["discovery"]["lastFailureReason"]), reason);
        assert_contains(&status["conditions"].to_string(), cause);
        let wait = time(&next_job["metadata"]["creationTimestamp"]) - time(&status["discovery"]["lastAttemptTime"]);
        assert!(wait >= attempts, "waited {wait} s after attempt {attempts}");
    }
    assert!(changes.iter().all(|change| change.object["status"]["discovery"]["attempts"] != 3));
    api.audit().settle().assert_quiet_for(Duration::from_secs(1));
}

#[test]
fn a_stuck_or_failed_discovery_is_replaced_at_once_when_what_it_runs_with_is_corrected() {
    let api = shared();
    let model = api.create(manifest(MODEL, "tiny", model_spec()));
    api.pods_become(PodScript::Waiting { reason: "ErrImagePull".into(), message: "401 Unauthorized".into() });
    let base = template(&api, "base", "{}");
    base.wait_for_condition("DiscoveryPodsReady", false, "ImagePullAuthFailure");
    let job_other_than = |old: &str| {
        api.eventually("the status to name a new Job", || match base.get()["status"]["discoveryJob"]["name"].as_str() {
            Some(name) if name != old => Ok(api.object(JOB, name)),
            other => Err(format!("{other:?}")),
        })
    };
    let stuck = job_other_than("");

    api.pods_become(PodScript::Untouched);
    base.patch("spec: {imagePullSecrets: [{name: login}]}");
    stuck.wait_to_go();
    let failing = job_other_than(&stuck.name);
    base.wait_for_condition("DiscoveryJobReady", false, "JobRunning");
    // Many earlier attempts make the next wait an hour.
    base.patch_status(json!({"discovery": {"attempts": 20, "specHash": "ba5869019fac0428"}}));
    end_job(&failing, 1, "Cannot access gated repo\n");
    base.wait_to_match("status: {discovery: {attempts: 21}}");
    base.wait_for_condition("Ready", false, "AuthError");
    let failed = failing.get();

    model.patch("spec: {env: [{name: HF_TOKEN, value: token}]}");
    failing.wait_to_replace(&failed);
    end_job(&failing, 0, &good_log());
    base.wait_for_aim_status("Ready");
    base.wait_for_condition("AuthValid", true, "AuthenticationValid");
}

#[test]
fn a_template_is_available_while_a_node_has_its_gpu() {
    let cluster = exclusive();
    let api = &cluster.api;
    let models = ["tiny", "other"].map(|name| api.create(manifest(MODEL, name, model_spec())));
    let inline = |name, model: &Object, gpu: &str| {
        let spec =
            json!({"modelName": model.name, "modelSources": [weights("acme/tiny")], "hardware": {"gpu": gpu.json()}});
        template(api, name, spec)
    };
    let named = inline("named", &models[0], "{model: MI355X, requests: 1}");
    let (roomy, huge) = (inline("roomy", &models[1], "{minVram: 64Gi}"), inline("huge", &models[1], "{minVram: 1Ti}"));
    let pinned_to = |ids: &[&str]| {
        let term = json!({"matchExpressions": [{"key": "amd.com/gpu.device-id", "operator": "In", "values": ids}]});
        let affinity = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
        json!({"status": {"status": "Ready", "resolvedNodeAffinity": affinity}})
    };
    let both_become = |status| [&named, &models[0]].map(|object| object.wait_for_aim_status(status));
    both_become("NotAvailable");

    let node = api.object(NODE, "gpu-1");
    node.patch("metadata: {labels: {amd.com/gpu.device-id: 75a3}}");
    both_become("Ready");
    named.wait_to_match(pinned_to(&["75a3", "75b3"]));
    roomy.wait_to_match(pinned_to(&["74a1", "74a9", "74b5", "74bd", "75a3", "75b3"]));
    huge.wait_for_condition("GPUReady", false, "VRAMNotAvailable");

    node.patch("metadata: {labels: {amd.com/gpu.device-id: null}}");
    let [template, _] = both_become("NotAvailable");
    assert_matches(&template, "status: {modelSources: [{modelId: acme/tiny}]}");
    roomy.wait_to_match(pinned_to(&["74a1", "74a9", "74b5", "74bd"]));
    api.audit().settle().assert_quiet_for(Duration::from_secs(1));
}

#[test]
fn a_template_of_a_cluster_model_gets_none_of_its_secrets_and_owns_a_cache_while_it_asks_for_one() {
    let api = shared();
    let private =
        "{env: [{name: HF_TOKEN, value: private}], imagePullSecrets: [{name: private}], serviceAccountName: private}";
    let model = api.create(manifest(CLUSTER_MODEL, &api.namespace, merged(model_spec(), private)));
    let spec = json!({"modelName": model.name, "caching": {"enabled": true}, "env": [{"name": "A", "value": "1"}]});
    let base = template(&api, "base", spec);
    base.wait_for_condition("DiscoveryJobReady", false, "JobRunning");
    let job = api.object(JOB, text(&base.get()["status"]["discoveryJob"]["name"]));
    assert!(!job.get().to_string().contains("private"));
    let cache = base.namesake(CACHE);
    cache.assert_absent();

    end_job(&job, 0, &good_log());
    base.wait_to_match("status: {status: Ready, resolvedModel: {scope: Cluster}, resolvedCache: {name: base}}");
    cache.patch("spec: {mode: Dedicated}");
    cache.wait_to_match("spec: {templateName: base, templateScope: Namespace, mode: Shared, env: [{name: A}]}");

    base.patch("spec: {caching: {enabled: false}}");
    cache.wait_to_go();
    base.wait_to_match("status: {status: Ready, resolvedCache: null}");
    model.delete();
}

use serde_json::Value;
use usher_crds::aim::{artifact, template, template_cache};

use crate::{
    controllers::aim::rehearsal::{document, edited, plan_for, steps, with_status},
    kernel::Plan,
};

const NO_STEPS: [&str; 0] = [];
const MADE_BY_CACHE: &str = "metadata: {labels: {aim.eai.amd.com/template-cache.name: cache}}";
const DELETED: &str = "metadata: {deletionTimestamp: '1970-01-01T00:00:00Z'}";
/// A fault keeps it from being Ready, but the weights are there.
const VERIFIED: &str = "status: {status: Failed, conditions: [
    {type: DownloadComplete, status: 'True', reason: Verified, message: '', lastTransitionTime: '1970-01-01T00:00:00Z'}]}";

fn cache(more: &str) -> Value {
    let usual = "{metadata: {finalizers: [aim.eai.amd.com/artifactcleanup]}, spec: {templateName: base}}";
    edited(document(&template_cache::KIND, "cache", usual), more)
}

fn artifact(name: &str, more: &str) -> Value {
    edited(document(&artifact::KIND, name, "spec: {sourceUri: 's3://bucket/tiny'}"), more)
}

fn plan(documents: &[&Value]) -> Plan {
    let status = "status: {status: Ready, modelSources: [{modelId: a/tiny, sourceUri: 's3://bucket/tiny'}]}";
    plan_for(&super::controllers()[0], &[documents, &[&document(&template::KIND, "base", status)]].concat())
}

fn listed(documents: &[&Value]) -> Vec<String> {
    let cache = with_status(documents[0].clone(), &plan(documents));
    cache["status"]["artifacts"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect()
}

#[test]
fn an_artifact_fits_by_source_server_class_and_owner() {
    let on_minio = "spec: {env: [{name: AWS_ENDPOINT_URL, value: 'http://minio'}]}";
    let from_secret = "spec: {env: [{name: AWS_ENDPOINT_URL, valueFrom: {secretKeyRef: {name: s3, key: url}}}]}";
    let owned = "metadata: {ownerReferences: [{uid: cache, controller: true}]}";
    let hub_cache =
        "spec: {modelSources: [{modelId: a/b, sourceUri: 'hf://a/b', env: [{name: AWS_ENDPOINT_URL, value: x}]}]}";
    for (of_cache, of_artifact, fits) in [
        ("{}", "spec: {storageClassName: any, env: [{name: TOKEN, value: other}]}", true),
        ("{}", "spec: {sourceUri: 's3://bucket/other'}", false),
        ("{}", DELETED, false),
        (on_minio, on_minio, true),
        (on_minio, "{}", false),
        ("{}", from_secret, false),
        (hub_cache, "spec: {sourceUri: 'hf://a/b'}", true),
        ("spec: {storageClassName: nfs}", "spec: {storageClassName: nfs}", true),
        ("spec: {storageClassName: nfs}", "{}", false),
        ("{}", "metadata: {ownerReferences: [{uid: other}]}", false),
        ("spec: {mode: Dedicated}", owned, true),
        ("spec: {mode: Dedicated}", "{}", false),
    ] {
        let expected: &[&str] = if fits { &[] } else { &["create AIMArtifact"] };
        assert_eq!(
            steps(&plan(&[&cache(of_cache), &artifact("a", of_artifact)])),
            expected,
            "{of_cache} {of_artifact}"
        );
    }
}

#[test]
fn the_best_artifact_is_used_and_a_ready_one_is_not_given_up_for_its_equal() {
    let [a, b, c] = [("a", "Progressing"), ("b", "Ready"), ("c", "Ready")]
        .map(|(name, state)| artifact(name, &format!("status: {{status: {state}}}")));
    assert_eq!(listed(&[&cache("{}"), &a, &b, &c]), ["b"]);
    assert_eq!(listed(&[&cache("status: {artifacts: {c: {name: c}}}"), &a, &b, &c]), ["c"]);
}

#[test]
fn a_duplicate_is_withdrawn_only_before_its_first_byte() {
    let (other, own) = (artifact("a", "status: {status: Ready}"), artifact("b", MADE_BY_CACHE));
    assert_eq!(steps(&plan(&[&cache("{}"), &other, &own])), ["delete AIMArtifact"]);
    let begun = edited(own, "status: {progress: {downloadedBytes: 1}}");
    assert_eq!(steps(&plan(&[&cache("{}"), &other, &begun])), NO_STEPS);
}

#[test]
fn deleting_a_cache_spares_downloaded_weights_and_awaited_downloads() {
    let (leaving, unfinished) = (cache(DELETED), artifact("a", MADE_BY_CACHE));
    let waiting = document(&template_cache::KIND, "other", "status: {artifacts: {a: {name: a}}}");
    let (deletes, lets_go) = (["delete AIMArtifact"], ["patch AIMTemplateCache"]);
    assert_eq!(steps(&plan(&[&leaving, &unfinished])), deletes);
    assert_eq!(steps(&plan(&[&leaving, &unfinished, &waiting])), lets_go);
    assert_eq!(steps(&plan(&[&leaving, &unfinished, &edited(waiting, DELETED)])), deletes);
    assert_eq!(steps(&plan(&[&leaving, &edited(unfinished, VERIFIED)])), lets_go);
    assert_eq!(steps(&plan(&[&leaving, &artifact("a", "{}")])), lets_go);
}

#[test]
fn a_token_reaches_a_download_from_its_creator_or_once_that_is_gone() {
    let with_token = cache("spec: {env: [{name: TOKEN, value: right}]}");
    let own = artifact("a", MADE_BY_CACHE);
    assert_eq!(steps(&plan(&[&with_token, &own])), ["patch AIMArtifact"]);
    assert_eq!(steps(&plan(&[&with_token, &edited(own, VERIFIED)])), NO_STEPS);

    let running = artifact("a", "metadata: {labels: {aim.eai.amd.com/template-cache.name: other}}");
    let failed = edited(running.clone(), "status: {status: Failed}");
    assert_eq!(steps(&plan(&[&with_token, &running])), NO_STEPS);
    assert_eq!(steps(&plan(&[&with_token, &failed, &document(&template_cache::KIND, "other", "{}")])), NO_STEPS);
    assert_eq!(steps(&plan(&[&with_token, &failed])), ["patch AIMArtifact"]);
}

#[test]
fn nothing_is_made_or_deleted_while_the_config_is_missing() {
    let owned = artifact("a", "{metadata: {ownerReferences: [{uid: cache, controller: true}]}}");
    assert_eq!(steps(&plan(&[&cache("{}"), &owned])), ["create AIMArtifact", "delete AIMArtifact"]);
    assert_eq!(steps(&plan(&[&cache("spec: {runtimeConfigName: absent}"), &owned])), NO_STEPS);
}

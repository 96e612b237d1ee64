//! Objects that were stored before Usher came, and so never met its webhook.

use serde_json::{Value, json};
use usher_dev::PodScript;

use super::fixtures::{Kaiwo, job, merged, native_job, pod_spec, service};
use crate::harness::kinds::{DEPLOYMENT, JOB, KAIWO_JOB, KAIWO_SERVICE, Kind, RAY_JOB};
use crate::harness::{Object, assert_contains, assert_matches, exclusive};

#[test]
fn invalid_and_undecodable_objects_are_in_error_harm_no_other_and_can_be_deleted() {
    let mut cluster = exclusive();
    let (faulty, neighbour) = cluster.before_usher(|api| {
        let faulty = [
            (api.create(job("negative", "gpus: -1")), "spec.gpus"),
            (api.create(job("endless", "duration: forever")), "spec.duration"),
            (api.create(job("undecodable", "rayJob: {spec: {rayClusterSpec: 7}}")), "rayClusterSpec"),
        ];
        (faulty, api.create(job("neighbour", "{}")))
    });

    for (workload, path) in &faulty {
        workload.wait_for_phase("ERROR");
        assert_contains(&workload.wait_for_condition("ResourcesApplied", false, "InvalidSpec"), path);
        workload.wait_for_event("Warning", "InvalidSpec", &[path]);
        workload.namesake(JOB).assert_absent();
        workload.namesake(RAY_JOB).assert_absent();
    }
    neighbour.run();

    let (repaired, _) = &faulty[0];
    repaired.patch("spec: {gpus: 0}");
    repaired.wait_for_phase("PENDING");
    for (workload, _) in faulty {
        workload.delete();
        workload.wait_to_go();
    }
}

#[test]
fn a_job_stored_without_defaults_gets_the_same_child_as_a_defaulted_one() {
    let mut cluster = exclusive();
    let old = cluster.before_usher(|api| api.create(job("old", "{}")));
    let new = cluster.api.create(job("new", "{}"));
    old.wait_for_phase("PENDING");
    assert_matches(&old.get(), "spec: {job: null, clusterQueue: null}");

    let (child, expected) = (old.namesake(JOB).wait_to_exist(), new.namesake(JOB).wait_to_exist());
    assert_eq!(pod_spec(&child["spec"]), pod_spec(&expected["spec"]));
    assert_matches(
        &child,
        "
        metadata: {labels: {kueue.x-k8s.io/queue-name: kaiwo}}
        spec: {suspend: true, backoffLimit: 0, ttlSecondsAfterFinished: 3600}",
    );

    // An edit stores the defaults, and that is no change of the spec.
    let audit = cluster.api.audit().settle();
    old.patch("spec: {version: reviewed}");
    assert_matches(&old.get(), "spec: {job: {kind: Job}, clusterQueue: kaiwo}");
    audit.assert_untouched(&["jobs"]);
}

/// `child` with the labels and the owner that upstream gives to a workload's child, and no digest of the spec.
pub fn made_by_upstream(workload: &Object, kind_of_work: &str, child: Value) -> Object {
    let owner = workload.get();
    let labels = json!({
        "app": workload.name,
        "kaiwo.silogen.ai/name": workload.name,
        "kaiwo.silogen.ai/type": kind_of_work,
        "kaiwo.silogen.ai/run-id": owner["metadata"]["uid"],
        "kueue.x-k8s.io/queue-name": "kaiwo",
    });
    let reference = json!({
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": workload.name,
        "uid": owner["metadata"]["uid"],
        "controller": true,
        "blockOwnerDeletion": true,
    });
    let marks = json!({
        "metadata": {"labels": labels, "ownerReferences": [reference]},
        "spec": {"template": {"metadata": {"labels": labels}}},
    });
    workload.api.create(merged(child, marks))
}

#[test]
fn upstreams_children_are_stamped_and_keep_running_until_the_spec_changes() {
    let mut cluster = exclusive();
    cluster.api.pods_become(PodScript::Ready);
    let pairs = cluster.before_usher(|api| {
        let (train, chat) = (api.create(job("train", "{}")), api.create(service("chat", "{}")));
        let deployment = merged(
            native_job("chat"),
            json!({
                "apiVersion": DEPLOYMENT.api_version,
                "kind": DEPLOYMENT.name,
                "spec": {"selector": {"matchLabels": {"app": "chat"}}, "template": {"spec": {"restartPolicy": null}}},
            }),
        );
        let children =
            [made_by_upstream(&train, "job", native_job("train")), made_by_upstream(&chat, "service", deployment)];
        children.map(|child| (child.get(), child))
    });

    for (original, child) in &pairs {
        let owner = &original["metadata"]["ownerReferences"][0];
        child.namesake(Kind::of(owner)).wait_for_phase("RUNNING");
        child.wait_until("to be stamped", |child| {
            let annotations = &child["metadata"]["annotations"];
            annotations.get("kaiwo.silogen.ai/spec-hash").map(drop).ok_or(annotations.to_string())
        });
    }
    cluster.api.audit().settle();
    for (original, child) in &pairs {
        let now = child.get();
        assert_eq!((&now["metadata"]["uid"], &now["spec"]), (&original["metadata"]["uid"], &original["spec"]));
    }

    cluster.api.object(KAIWO_SERVICE, "chat").patch("spec: {image: 'registry.example/app:2'}");
    (cluster.api.object(DEPLOYMENT, "chat"))
        .wait_to_match("spec: {template: {spec: {containers: [{name: workload, image: 'registry.example/app:2'}]}}}");
}

#[test]
fn a_mirror_left_by_upstream_is_handed_to_its_job() {
    let mut cluster = exclusive();
    let labels = "metadata: {labels: {kaiwo.silogen.ai/managed: 'true', kueue.x-k8s.io/queue-name: kaiwo}}";
    let (native, left) = cluster.before_usher(|api| {
        let held = "{metadata: {finalizers: [kaiwo.silogen.ai/finalizer]}, spec: {suspend: true}}";
        let native = api.create(merged(merged(native_job("native"), labels), held));
        (native, api.create(merged(job("native", "{}"), labels)).get())
    });
    let mirror = native.namesake(KAIWO_JOB);

    let owner = native.wait_to_match("metadata: {finalizers: null, ownerReferences: null}");
    mirror.wait_to_match(json!({
        "metadata": {
            "uid": left["metadata"]["uid"],
            "ownerReferences": [{"uid": owner["metadata"]["uid"], "controller": true}],
        },
        "status": {"status": "PENDING"},
    }));

    native.delete();
    mirror.wait_to_go();
}

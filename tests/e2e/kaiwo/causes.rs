//! A workload that waits or fails names the cause, in a condition and in an event.

use serde_json::json;
use usher_dev::{Gpus, PodScript};

use super::fixtures::{IMAGE, Kaiwo, job, priority_class, service};
use crate::harness::kinds::{JOB, KAIWO_JOB};
use crate::harness::{Mode, Object, assert_contains, exclusive, shared};

#[track_caller]
fn wait_for_cause(workload: &Object, condition: &str, reason: &str, words: &[&str]) {
    let message = workload.wait_for_condition(condition, false, reason);
    for word in words {
        assert_contains(&message, word);
    }
    workload.wait_for_event("Warning", reason, words);
}

/// The pods of an admitted job and of a service get into `trouble`, and then out of it.
#[track_caller]
fn assert_reported_until_fixed(trouble: PodScript, reason: &str, words: &[&str]) {
    let api = shared();
    api.pods_become(trouble);
    let restarting = "job: {spec: {backoffLimit: 6, template: {spec: {restartPolicy: OnFailure}}}}";
    let workloads = [api.create(job("train", restarting)), api.create(service("chat", "{}"))];
    api.object(JOB, "train").admit();
    for workload in &workloads {
        wait_for_cause(workload, "PodsHealthy", reason, words);
    }

    api.pods_become(PodScript::Ready);
    for workload in &workloads {
        workload.wait_to_be("PodsHealthy");
        workload.wait_for_phase("RUNNING");
    }
}

fn waiting(reason: &str, message: &str) -> PodScript {
    PodScript::Waiting { reason: reason.to_owned(), message: message.to_owned() }
}

#[test]
fn an_image_that_cannot_be_pulled_is_named_with_the_kubelets_message() {
    let message = "manifest unknown";
    assert_reported_until_fixed(waiting("ImagePullBackOff", message), "ImagePullFailed", &[IMAGE, message]);
}

#[test]
fn a_container_that_cannot_be_configured_is_reported() {
    let message = "secret \"hub\" not found";
    assert_reported_until_fixed(waiting("CreateContainerConfigError", message), "ContainerNotStarted", &[message]);
}

#[test]
fn a_crashing_container_is_reported_with_its_exit_code() {
    assert_reported_until_fixed(PodScript::Exit(42), "ContainerFailed", &["exit code 42"]);
}

#[test]
fn a_container_that_keeps_running_out_of_memory_is_reported() {
    assert_reported_until_fixed(PodScript::OutOfMemory, "OOMKilled", &["workload"]);
}

#[test]
fn an_unschedulable_pod_is_reported_in_the_schedulers_words() {
    let api = shared();
    api.pods_become(PodScript::Ready);
    let chat = api.create(service("chat", "resources: {requests: {cpu: 500}}"));
    wait_for_cause(&chat, "PodsHealthy", "Unschedulable", &["0/5 nodes are available", "Insufficient cpu"]);

    chat.patch("spec: {resources: {requests: {cpu: 10m}}}");
    chat.wait_to_be("PodsHealthy");
    chat.wait_for_phase("RUNNING");
}

#[test]
fn pods_that_a_quota_refuses_are_reported() {
    let api = shared();
    api.pods_become(PodScript::Ready);
    let quota =
        api.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: no-pods}, spec: {hard: {pods: '0'}}}");
    quota.wait_to_match("status: {used: {pods: '0'}}");
    let workloads = [api.create(job("train", "{}")), api.create(service("chat", "{}"))];
    api.object(JOB, "train").admit();
    for workload in &workloads {
        wait_for_cause(workload, "PodsHealthy", "PodCreationFailed", &["exceeded quota", "no-pods"]);
    }

    quota.delete();
    for workload in &workloads {
        workload.wait_to_be("PodsHealthy");
        workload.wait_for_phase("RUNNING");
    }
}

#[test]
fn a_failed_job_says_how_its_container_ended() {
    let endings =
        [(PodScript::Exit(3), "ContainerFailed", "exit code 3"), (PodScript::OutOfMemory, "OOMKilled", "OOM")];
    for (ending, reason, cause) in endings {
        let api = shared();
        api.pods_become(ending);
        let train = api.create(job("train", "{}"));
        train.namesake(JOB).admit();

        train.wait_for_phase("FAILED");
        assert_contains(&train.wait_to_be("Failed"), cause);
        train.wait_for_event("Warning", "WorkloadFailed", &[cause]);
        wait_for_cause(&train, "PodsHealthy", reason, &[]);
    }
}

#[test]
fn a_gpu_model_that_no_node_has_holds_the_job_until_such_a_node_joins() {
    let cluster = exclusive();
    let api = &cluster.api;
    let manifest = job("train", "{gpus: 1, gpuVendor: nvidia, gpuModels: [a100]}");
    api.try_create(manifest, Mode::Store).warned_of("spec.gpuModels[0]").accepted();
    let train = api.object(KAIWO_JOB, "train");

    wait_for_cause(&train, "Schedulable", "GpuModelNotFound", &["a100"]);
    train.wait_for_phase("ERROR");
    train.namesake(JOB).assert_absent();

    cluster.add_node("ampere", Gpus::Nvidia { product: "A100", count: 8 });
    train.wait_for_phase("PENDING");
    train.wait_for_condition("Schedulable", true, "Schedulable");
}

#[test]
fn a_missing_priority_class_holds_the_job_until_it_is_created() {
    let api = shared();
    let class = format!("class-of-{}", api.namespace);
    api.try_create(job("train", json!({"priorityClass": class})), Mode::Store)
        .warned_of("spec.priorityClass")
        .accepted();
    let train = api.object(KAIWO_JOB, "train");

    wait_for_cause(&train, "Schedulable", "PriorityClassNotFound", &[&class]);
    train.wait_for_phase("ERROR");
    train.namesake(JOB).assert_absent();

    api.create(priority_class(&class));
    train.wait_for_phase("PENDING");
    train.wait_for_condition("Schedulable", true, "Schedulable");
}

#[test]
fn a_pending_job_repeats_why_kueue_has_not_admitted_it() {
    let api = shared();
    let train = api.create(job("train", "{}"));
    let child = train.namesake(JOB).wait_to_exist();
    let reason = "insufficient unused quota for cpu";

    let workload = api.create(json!({
        "apiVersion": "kueue.x-k8s.io/v1beta2",
        "kind": "Workload",
        "metadata": {"name": "job-train", "labels": {"kueue.x-k8s.io/job-uid": child["metadata"]["uid"]}},
        "spec": {"podSets": [{"name": "main", "count": 1, "template": {"spec": {"containers": [{"name": "main"}]}}}]},
    }));
    workload.patch_status(json!({"conditions": [{
        "type": "QuotaReserved",
        "status": "False",
        "reason": "Pending",
        "message": reason,
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    }]}));

    api.eventually("Kueue's reason in the condition Admitted", || {
        let admitted = train.condition("Admitted").to_string();
        if admitted.contains(reason) { Ok(()) } else { Err(admitted) }
    });
}

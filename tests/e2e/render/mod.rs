//! `usher render` prints what the controllers create.

mod agreement;

use serde_json::{Value, json};

use crate::{
    check::{Desk, Ran, job},
    harness::{assert_contains, assert_matches, items, text},
};

fn nodes(gpus: u32) -> String {
    let node = |name| {
        let resources = json!({"cpu": "64", "memory": "512Gi", "amd.com/gpu": gpus});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": {"capacity": resources}})
    };
    json!({"apiVersion": "v1", "kind": "List", "items": [node("a"), node("b"), node("c")]}).to_string()
}

fn child<'a>(rendered: &'a Value, kind: &str) -> &'a Value {
    items(&rendered[0]["created"]).iter().find(|child| child["kind"] == kind).unwrap_or(&Value::Null)
}

#[test]
fn the_nodes_among_the_files_decide_the_size_and_without_any_it_waits_for_them() {
    let desk = Desk::with([("job", job("{ray: true, gpus: 12, entrypoint: x}")), ("8", nodes(8)), ("4", nodes(4))]);
    for (nodes, replicas) in [("8", 2), ("4", 3)] {
        let rendered = desk.usher(&format!("render -o json job {nodes}")).succeeded().json();
        assert_eq!(child(&rendered, "RayJob")["spec"]["rayClusterSpec"]["workerGroupSpecs"][0]["replicas"], replicas);
    }
    let alone = desk.usher("render job").succeeded().out;
    assert_contains(&alone, "# KaiwoJob default/a waits: Schedulable is False (NoGPUs): no node has amd.com/gpu");
    assert!(!alone.contains("kind: RayJob"), "{alone}");
}

#[test]
fn a_child_that_follows_another_is_left_out_and_the_wait_is_named() {
    let spec = "storage: {storageEnabled: true, huggingFace: {storageSize: 1Gi, preCacheRepos: [{repoId: a/b}]}}";
    let rendered = Desk::with([("job", job(spec))]).usher("render -o json job").succeeded().json();
    assert_matches(child(&rendered, "PersistentVolumeClaim"), "{spec: {resources: {requests: {storage: 1Gi}}}}");
    assert_eq!(child(&rendered, "Job")["metadata"]["name"], "a-download");
    assert!(items(&rendered[0]["waits"]).iter().any(|wait| text(wait).starts_with("DownloadJob")), "{rendered}");
}

#[test]
fn a_refused_object_gets_its_faults_and_the_others_their_children() {
    let desk = Desk::with([("bad", job("gpus: -1").replace("name: a", "name: bad")), ("good", job("gpus: 0"))]);
    let ran = desk.usher("render bad good");
    assert_eq!(ran.code, 1);
    assert_contains(&ran.err, "error: spec.gpus");
    assert!(ran.out.contains("# KaiwoJob default/a creates Job default/a") && !ran.out.contains("bad"), "{ran:?}");
    let again = Ran::of(&mut desk.command("check -o json -"), ran.out.as_bytes()).succeeded().json();
    assert_eq!(again["passedOver"]["Job"], 1);
    assert_eq!(desk.usher("render bad good").out, ran.out);
}

#[test]
fn a_name_that_is_taken_is_a_wait_and_no_child() {
    let stranger = "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {}}".to_owned();
    let rendered = Desk::with([("job", job("gpus: 0")), ("there", stranger)]).usher("render -o json job there").json();
    assert_eq!(*child(&rendered, "Job"), Value::Null);
    assert_contains(&rendered[0]["waits"].to_string(), "ChildConflict");
}

#[test]
fn a_port_without_a_protocol_and_a_secret_of_plain_strings_read_as_they_would_be_stored() {
    let files = [
        ("model", include_str!("../../../examples/beamlit/overflow.yaml")),
        ("pods", include_str!("../../../examples/beamlit/workload.yaml")),
    ];
    let printed =
        Desk::with(files.map(|(name, text)| (name, text.to_owned()))).usher("render model pods").succeeded().out;
    assert_contains(&printed, "waits: Ready is False (GatewayUnavailable)");
}

#[test]
fn objects_with_generated_names_each_get_their_children() {
    let nameless = job("gpus: 0").replace("name: a", "generateName: a-");
    let rendered = Desk::with([("1", &nameless), ("2", &nameless)]).usher("render -o json 1 2").succeeded().json();
    assert_matches(&rendered, "[{object: KaiwoJob default/a-xxxxx}, {object: KaiwoJob default/a-xxxx1}]");
}

#[test]
fn with_nothing_to_render_it_says_so() {
    let ran = Desk::with([("nodes", nodes(8))]).usher("render nodes").succeeded();
    assert_contains(&ran.err, "nothing to render");
}

//! The files together stand for the cluster, and nothing else is guessed.

use super::{Desk, Ran, job};
use crate::harness::{assert_contains, assert_matches, shared};

const NODE: &str = "{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {capacity: {amd.com/gpu: 2}}}";
const CONFIG: &str = "{apiVersion: config.kaiwo.silogen.ai/v1alpha1, kind: KaiwoConfig, metadata: {name: kaiwo},
    spec: {defaultClusterQueueName: research}}";

fn desk() -> Desk {
    let two = format!("{}---\n{}", job("gpus: 4"), job("gpus: 4").replace("name: a", "name: b"));
    Desk::with([("job", job("gpus: 4")), ("two", two), ("node", NODE.into()), ("config", CONFIG.into())])
}

#[test]
fn what_depends_on_nodes_is_listed_once_as_not_checked_until_there_are_some() {
    let desk = desk();
    let alone = desk.usher("check --deny-warnings two").succeeded().out;
    assert_eq!(alone.lines().filter(|line| line.contains("Node")).count(), 1, "{alone}");

    let with_node = desk.usher("check job node").succeeded().out;
    assert_contains(&with_node, "one pod needs 4 amd.com/gpu, but the largest node has 2");
    assert!(!with_node.contains("Node"), "{with_node}");
    assert_contains(&desk.usher("check --complete job").out, "no node has amd.com/gpu");
}

#[test]
fn a_queue_or_class_made_by_hand_is_not_called_missing_until_its_kind_is_given() {
    let queues = include_str!("../../../examples/kaiwo/queue-config.yaml").to_owned();
    let desk = Desk::with([("job", job("{clusterQueue: by-hand, priorityClass: by-hand}")), ("queues", queues)]);
    assert_eq!(desk.findings("job --stored queues"), [""; 0]);
    assert_eq!(desk.findings("--complete job --stored queues").len(), 2);
}

#[test]
fn no_example_draws_a_warning_from_what_is_not_in_its_file() {
    for file in crate::examples::manifests() {
        desk().usher(&format!("check --deny-warnings {}", file.display())).succeeded();
    }
}

#[test]
fn a_config_among_the_files_gives_the_defaults() {
    let report = desk().usher("check -o json --defaulted job config").succeeded().json();
    assert_eq!(report["objects"][0]["spec"]["clusterQueue"], "research");
}

#[test]
fn a_partner_is_assumed_unless_it_is_ruled_out() {
    assert_contains(&desk().findings("--without kueue.x-k8s.io job")[0], "Kueue is not installed");
}

#[test]
fn a_stored_object_makes_its_namesake_an_update() {
    let running = job("gpus: 1") + "status: {status: RUNNING, startTime: '2025-01-01T00:00:00Z'}\n";
    let desk = Desk::with([("stored", running), ("job", job("gpus: 2"))]);
    desk.usher("check job").succeeded();
    assert_contains(&desk.findings("--stored stored job")[0], "error spec.gpus");
}

#[test]
fn the_output_of_helm_and_kustomize_is_taken_from_a_pipe() {
    let desk = Desk::with([
        ("chart/Chart.yaml", "{apiVersion: v2, name: team, version: 1.0.0}".to_owned()),
        ("chart/templates/job.yaml", job("gpus: {{ .Values.gpus }}")),
        ("chart/templates/node.yaml", NODE.to_owned()),
        ("base/kustomization.yaml", "{namePrefix: team-, resources: [job.yaml, node.yaml]}".to_owned()),
        ("base/job.yaml", job("gpus: -1")),
        ("base/node.yaml", NODE.to_owned()),
    ]);
    let api = shared();
    for (program, arguments) in [("helm", "template chart --set gpus=-1"), ("kubectl", "kustomize base")] {
        let built = Ran::of(api.command(program).args(arguments.split(' ')).current_dir(desk.path()), b"").succeeded();
        let report = Ran::of(&mut desk.command("check -o json -"), built.out.as_bytes()).json();
        assert_matches(&report, "{findings: [{file: <stdin>, path: spec.gpus}], refused: 1, passedOver: {Node: 1}}");
    }
}

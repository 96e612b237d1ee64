//! One ModelServing of many pods, in groups of eight, on simulated nodes.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use usher_dev::Gpus;

use super::jobs::while_timing_reviews;
use super::reviews::Reviewer;
use super::table::{Row, Table, percentile};
use super::{CONCURRENCY, add_growth, fresh_cluster, wait_for_count};
use crate::harness::kinds::{Kind, POD, POD_GROUP, SERVICE};
use crate::harness::{Api, Arrivals, manifest, merged};
use crate::kthena::fixtures::{role, run_pods, serving};

const GROUP_SIZE: u32 = 8;
const PODS_PER_NODE: u32 = 1000;

/// What one group consists of.
const CHILDREN: [(Kind, &str, u32); 3] =
    [(POD_GROUP, "m-0", 1), (SERVICE, "m-0-prefill-0-0", 3), (POD, "m-0-prefill-0-0", GROUP_SIZE)];

pub fn measure(table: &mut Table, sizes: &[u32]) {
    let seconds: Vec<_> = sizes.iter().map(|size| measure_size(table, size / GROUP_SIZE)).collect();
    add_growth(table, "Pods of a ModelServing", sizes, &seconds);
}

/// Returns the CPU time in seconds.
fn measure_size(table: &mut Table, groups: u32) -> f64 {
    let (cluster, usher) = fresh_cluster();
    let (api, size) = (&cluster.api, groups * GROUP_SIZE);
    for number in 0..size / PODS_PER_NODE {
        cluster.add_node(&format!("extra-{number}"), Gpus::None);
    }
    let (audit, pods, reviewer) = (api.audit(), Arrivals::from_now(api, POD), Reviewer::of(&cluster));
    let start = Instant::now();
    let ((m, latencies), cpu) = usher.cpu_during(|| {
        while_timing_reviews(&reviewer, || {
            let m = api.create(serving(groups, &[role("prefill", 1, 3), role("decode", 2, 1)], "schedulerName: null"));
            wait_for_count("pods", size, || pods.count());
            m
        })
    });
    let elapsed = pods.latest() - start;
    let ((), cpu_until_ready) = usher.cpu_during(|| {
        run_pods(api);
        wait_for_count("available groups", groups, || {
            std::thread::sleep(Duration::from_millis(500));
            m.get()["status"]["availableReplicas"].as_u64().unwrap_or(0).try_into().unwrap()
        });
    });
    audit.assert_no_failed_write();
    assert_eq!(pods.count(), size as usize, "a pod was made twice");

    let row = |figure: &str, unit| Row::new(format!("ModelServing of {size} pods: {figure}"), unit);
    let at_a_thousand = |limit: f64| (size == 1000).then_some(limit);
    table.add(row("CPU until all exist", "s").at_most_by_record(at_a_thousand(0.9)), cpu.as_secs_f64());
    table.add(row("further CPU until all are ready", "s"), cpu_until_ready.as_secs_f64());
    table.add(row("peak memory", "MiB").at_most(at_a_thousand(40.0)), usher.peak_memory_mib());
    table.add(row("p99 of a review meanwhile", "ms"), percentile(&latencies, 99));
    table.add(row("until all exist", "s"), elapsed.as_secs_f64());
    let samples = CHILDREN.map(|(kind, name, _)| sample(api, kind, name));
    drop((pods, cluster));
    table.add(row("time against the floor", "x").at_most(1.2), elapsed.div_duration_f64(floor(groups, &samples)));
    cpu.as_secs_f64()
}

/// A child as Usher sent it, near enough.
fn sample(api: &Api, kind: Kind, name: &str) -> Value {
    let child = api.object(kind, name).get();
    let metadata = json!({"labels": child["metadata"]["labels"], "annotations": child["metadata"]["annotations"]});
    merged(merged(manifest(kind, name, child["spec"].clone()), "spec: {nodeName: null}"), json!({"metadata": metadata}))
}

/// The time that a plain client takes for as many PodGroups, Services and pods, with no Usher.
fn floor(groups: u32, samples: &[Value; 3]) -> Duration {
    let (mut cluster, _) = fresh_cluster();
    cluster.remove_usher();
    let start = Instant::now();
    cluster.api.create_all(groups, CONCURRENCY, |group| {
        let copies = CHILDREN
            .iter()
            .zip(samples)
            .flat_map(|((.., count), sample)| (0..*count).map(move |index| (index, sample)));
        let copy = |(index, sample): (u32, &Value)| {
            // Each Service must select one entry pod, as in a real group, or the slices would be far larger.
            let own = json!({"modelserving.volcano.sh/group-name": format!("m-{group}-{index}")});
            let mut copy =
                merged(sample.clone(), json!({"metadata": {"name": format!("m-{group}-{index}"), "labels": own}}));
            if let Some(selector) = copy["spec"].get_mut("selector") {
                *selector = own;
            }
            copy
        };
        copies.map(copy).collect()
    });
    start.elapsed()
}

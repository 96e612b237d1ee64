//! Many KaiwoJobs at once, until each has its Job and Usher is quiet. No queue admits them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::reviews::Reviewer;
use super::table::{Row, Table, percentile};
use super::{CONCURRENCY, PATIENCE_PER_OBJECT, add_growth, fresh_cluster, wait_for_count};
use crate::harness::kinds::{JOB, KAIWO_JOB};
use crate::harness::{Api, Arrivals, AuditLog, Process, TestCluster, assert_matches, manifest, merged};
use crate::kaiwo::fixtures::job;

pub fn measure(table: &mut Table, sizes: &[u32]) {
    let seconds: Vec<_> = sizes.iter().map(|size| measure_size(table, *size)).collect();
    add_growth(table, "KaiwoJobs", sizes, &seconds);
}

/// Creates KaiwoJobs, and returns the time until the last one's Job existed.
pub fn submit(api: &Api, count: u32) -> Duration {
    let (children, start) = (Arrivals::from_now(api, JOB), Instant::now());
    api.create_all(count, CONCURRENCY, |index| vec![job(&format!("job-{index}"), "{}")]);
    wait_for_count("Jobs", count, || children.count());
    children.latest() - start
}

/// The first job of a namespace also gets it a queue, which is no cost of each job.
pub fn audit_after_a_first_job(api: &Api) -> AuditLog {
    api.create(job("first", "{}")).wait_to_match("status: {status: PENDING}");
    api.audit().settle()
}

/// Returns the CPU time in seconds.
fn measure_size(table: &mut Table, size: u32) -> f64 {
    let (mut cluster, usher) = fresh_cluster();
    let (audit, reviewer) = (audit_after_a_first_job(&cluster.api), Reviewer::of(&cluster));
    let ((elapsed, latencies), cpu) = usher.cpu_during(|| {
        while_timing_reviews(&reviewer, || {
            let elapsed = submit(&cluster.api, size);
            wait_for_rest(usher, size);
            elapsed
        })
    });
    audit.assert_no_failed_write();
    let [parent, child] = [KAIWO_JOB, JOB].map(|kind| cluster.api.object(kind, &format!("job-{}", size - 1)).get());
    assert_matches(&parent, "status: {status: PENDING}");
    assert_matches(&child, "{metadata: {ownerReferences: [{kind: KaiwoJob}]}, spec: {suspend: true}}");

    let row = |figure: &str, unit| Row::new(format!("{size} KaiwoJobs: {figure}"), unit);
    let at_a_thousand = |limit: f64| (size == 1000).then_some(limit);
    table.add(row("CPU", "s").at_most_by_record(at_a_thousand(2.8)), cpu.as_secs_f64());
    table.add(row("peak memory", "MiB").at_most(at_a_thousand(60.0)), usher.peak_memory_mib());
    table.add(row("writes for each", "").at_most(4.0), f64::from(audit.count_writes()) / f64::from(size));
    table.add(row("p99 of a review meanwhile", "ms"), percentile(&latencies, 99));
    table.add(row("until every Job exists", "s"), elapsed.as_secs_f64());
    let (wait, writes) = restart(&mut cluster, size);
    table
        .add(row("wait for a new Job after a restart", "s").at_most_by_record(at_a_thousand(1.08)), wait.as_secs_f64());
    table.add(row("writes for the settled ones after it", "").at_most(0.0), writes.into());
    drop(cluster);
    table.add(row("time against the floor", "x").at_most(1.5), elapsed.div_duration_f64(floor(size, &parent, &child)));
    cpu.as_secs_f64()
}

/// Waits for two seconds in which Usher uses next to no CPU.
fn wait_for_rest(usher: Process, size: u32) {
    let start = Instant::now();
    while usher.cpu_during(|| std::thread::sleep(Duration::from_secs(2))).1 > Duration::from_millis(30) {
        assert!(start.elapsed() < PATIENCE_PER_OBJECT * size.max(200), "Usher does not come to rest");
    }
}

/// Also returns the milliseconds that each of about ten reviews a second took.
pub fn while_timing_reviews<T>(reviewer: &Reviewer, work: impl FnOnce() -> T) -> (T, Vec<f64>) {
    std::thread::scope(|scope| {
        let (working, stop) = mpsc::channel::<()>();
        let timer = scope.spawn(move || {
            // The first one also shakes hands.
            reviewer.time_a_job();
            let mut latencies = Vec::new();
            while stop.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                latencies.push(reviewer.time_a_job().as_secs_f64() * 1e3);
            }
            latencies
        });
        let result = work();
        drop(working);
        (result, timer.join().unwrap())
    })
}

/// The time from readiness until a new job has its child, and the writes for all the others.
fn restart(cluster: &mut TestCluster, size: u32) -> (Duration, u32) {
    let elsewhere = cluster.api.new_namespace();
    cluster.stop_usher();
    let audit = cluster.api.audit();
    cluster.start_usher();
    let wait = submit(&elsewhere, 1);
    wait_for_rest(Process { pid: cluster.usher_pid() }, size);
    (wait, audit.count_writes())
}

/// The time that a plain client takes for the same parents, defaults included, and children, with no Usher.
fn floor(size: u32, parent: &Value, child: &Value) -> Duration {
    let (mut cluster, _) = fresh_cluster();
    cluster.remove_usher();
    let spec = merged(child["spec"].clone(), "{selector: null, template: {metadata: null}}");
    let start = Instant::now();
    cluster.api.create_all(size, CONCURRENCY, |index| {
        let name = format!("job-{index}");
        vec![manifest(KAIWO_JOB, &name, parent["spec"].clone()), manifest(JOB, &name, spec.clone())]
    });
    start.elapsed()
}

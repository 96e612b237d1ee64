//! Large ModelServings come up without a wasted write.

use std::time::{Duration, Instant};

use usher_dev::Partner;

use super::fixtures::{Serving, role, run_pods, serving};
use crate::harness::kinds::POD;
use crate::harness::{Api, History, Process, TestCluster, measured_binary, shared};

const GROUP_SIZE: u32 = 8;

/// Brings up `groups` groups with the default scheduler name and policies. Returns the time until all pods existed.
fn come_up(api: &Api, groups: u32) -> Duration {
    run_pods(api);
    let (audit, history, start) = (api.audit(), History::from_now(api, POD, ""), Instant::now());
    let m = api.create(serving(groups, &[role("prefill", 1, 3), role("decode", 2, 1)], "schedulerName: null"));

    // In steps, so that only a standstill runs out of patience.
    for wanted in (1..=groups).step_by(10) {
        m.wait_until(&format!("to have {wanted} groups available"), |m| {
            let available = m["status"]["availableReplicas"].as_u64().unwrap_or(0);
            if available >= u64::from(wanted) { Ok(()) } else { Err(format!("it has {available}")) }
        });
    }
    let pods = m.wait_until_available();
    api.audit().settle();

    assert_eq!(pods.len(), (groups * GROUP_SIZE) as usize);
    assert_eq!(history.created(), pods.names());
    audit.assert_no_failed_write();
    history.so_far().iter().rfind(|change| change.created).unwrap().seen - start
}

#[test]
fn forty_eight_pods_come_up_without_a_failed_write() {
    come_up(&shared(), 6);
}

/// `USHER_TEST_BINARY` names another build of Usher to measure, such as a release build.
#[test]
#[ignore = "a measurement, which needs Linux and an idle machine: run it with --ignored --nocapture"]
fn a_thousand_pods_come_up_without_a_failed_write() {
    let mut cluster = TestCluster::start(&[Partner::Kueue, Partner::KubeRay, Partner::Volcano]);
    cluster.restart_usher_with(|options| options.program = measured_binary());
    let usher = Process { pid: cluster.usher_pid() };

    let (elapsed, cpu) = usher.cpu_during(|| come_up(&cluster.api, 125));

    println!("all 1,000 pods existed after {elapsed:.1?}");
    println!("Usher's CPU time until they were ready: {cpu:.2?}");
    println!("Usher's peak memory: {:.1} MiB", usher.peak_memory_mib());
}

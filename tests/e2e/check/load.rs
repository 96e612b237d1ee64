//! What checking many objects costs.

use std::{
    io::Read,
    process::{Command, Stdio},
};

use super::Desk;
use crate::harness::{Process, assert_contains, measured_binary};

/// Half of them KaiwoJobs and half ModelServings. Returns the seconds of CPU and the peak memory in MiB.
fn measure(count: usize) -> (f64, f64) {
    let examples = [
        (include_str!("../../../examples/kaiwo/job-with-storage.yaml"), "name: fine-tune"),
        (include_str!("../../../examples/kthena/prefill-decode.yaml"), "name: chat"),
    ];
    let copies =
        examples.iter().cycle().zip(0..count).map(|((text, name), i)| text.replace(name, &format!("{name}-{i}")));
    let desk = Desk::with([("all.yaml", copies.collect::<Vec<_>>().join("---\n"))]);
    let mut usher = Command::new(measured_binary())
        .args(["check", "--defaulted", "all.yaml"])
        .current_dir(desk.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    // It prints once all is checked, and then waits for the pipe to be read.
    usher.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let process = Process { pid: usher.id() };
    let (seconds, memory) = (process.cpu_time().as_secs_f64(), process.peak_memory_mib());
    let output = usher.wait_with_output().unwrap();

    assert_contains(&String::from_utf8_lossy(&output.stderr), &format!("{count} accepted, 0 refused"));
    println!("{count} objects: {seconds:.2} s of CPU, {memory:.0} MiB at the peak");
    (seconds, memory)
}

#[test]
#[ignore = "a measurement, which needs Linux and an idle machine: run it with --ignored --nocapture"]
fn ten_times_the_objects_cost_about_ten_times_as_much() {
    let ((few_seconds, few_mib), (many_seconds, many_mib)) = (measure(1000), measure(10_000));
    // CPU time is counted in hundredths of a second.
    assert!(many_seconds <= 12.0 * (few_seconds + 0.01) && many_mib <= 10.0 * few_mib);
}

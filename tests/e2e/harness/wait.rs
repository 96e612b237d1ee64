//! Waiting on a condition.

use std::time::{Duration, Instant};

/// Only a failing test waits this long. It covers the Job controller's back-off and a busy machine.
const PATIENCE: Duration = Duration::from_secs(75);

/// Calls `look` until it succeeds; its error describes what it saw instead.
#[track_caller]
pub fn eventually<T>(awaited: &str, look: impl FnMut() -> Result<T, String>) -> T {
    match poll(look) {
        Ok(value) => value,
        Err(seen) => panic!("{}", timed_out(awaited, &seen)),
    }
}

pub(super) fn poll<T>(mut look: impl FnMut() -> Result<T, String>) -> Result<T, String> {
    let start = Instant::now();
    loop {
        match look() {
            Err(_) if start.elapsed() < PATIENCE => {
                std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(40), Duration::from_millis(500)));
            }
            outcome => return outcome,
        }
    }
}

pub(super) fn timed_out(awaited: &str, seen: &str) -> String {
    format!("waited {} s for {awaited}\nlast seen: {seen}", PATIENCE.as_secs())
}

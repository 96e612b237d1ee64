//! A bounded memory of verdicts on pod templates.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::Finding;

/// Verdicts and their causes together. A cause is under 1 KiB.
const SIZE_LIMIT: usize = 2048;
/// An upgrade of the API server can change a verdict.
const LIFETIME: Duration = Duration::from_mins(10);

/// The faults of a template, by their paths within it. A valid one has none.
pub(super) type Causes = Arc<[Finding]>;

/// Forgets everything when it is full, which costs one call for each template that comes again.
#[derive(Default)]
pub(super) struct Verdicts(Mutex<Memory>);

#[derive(Default)]
struct Memory {
    by_digest: HashMap<String, (Instant, Causes)>,
    size: usize,
}

impl Verdicts {
    pub(super) fn get(&self, digest: &str) -> Option<Causes> {
        let memory = self.0.lock();
        memory.by_digest.get(digest).filter(|(given, _)| given.elapsed() < LIFETIME).map(|(_, causes)| causes.clone())
    }

    pub(super) fn insert(&self, digest: &str, causes: Causes) {
        let size = 1 + causes.len();
        if size > SIZE_LIMIT {
            return;
        }
        let mut memory = self.0.lock();
        if memory.size + size > SIZE_LIMIT {
            *memory = Memory::default();
        }
        memory.size += size;
        memory.by_digest.insert(digest.to_owned(), (Instant::now(), causes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_stays_within_its_bound_and_keeps_the_latest() {
        let verdicts = Verdicts::default();
        for digest in (0..3 * SIZE_LIMIT).map(|n| n.to_string()) {
            verdicts.insert(&digest, Causes::default());
            assert!(verdicts.get(&digest).is_some() && verdicts.0.lock().by_digest.len() <= SIZE_LIMIT);
        }
    }
}

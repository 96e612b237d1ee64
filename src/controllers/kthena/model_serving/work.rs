//! The pods to create and delete so that they match a stored record, and those to look at first.

use std::collections::HashSet;

use super::{
    facts::{Facts, Phase, PodId, seats},
    record::{Fate, Instance, Record},
};

#[derive(Debug, Default)]
pub struct Work<'a> {
    pub create: Vec<(PodId<'a>, &'a Instance)>,
    pub delete: Vec<PodId<'a>>,
}

pub fn work<'a>(record: &'a Record, facts: &Facts<'a>) -> Work<'a> {
    let (mut work, mut wanted) = (Work::default(), HashSet::new());
    for (ordinal, group) in &record.groups {
        for (seat, instance) in seats(*ordinal, group).filter(|(_, instance)| group.keeps(instance)) {
            for pod in seat.pods(instance).filter(|pod| !instance.condemned.contains(&pod.worker)) {
                wanted.insert(pod);
                if !instance.complete && !facts.pods.contains_key(&pod) {
                    work.create.push((pod, instance));
                }
            }
        }
    }
    let unwanted = facts.pods.iter().filter(|(pod, facts)| !wanted.contains(pod) && facts.phase != Phase::Terminating);
    work.delete.extend(unwanted.map(|(pod, _)| *pod));
    work.delete.sort_unstable();
    work
}

/// The pods whose absence from the cache is about to decide something: that they are lost, or that their
/// unit is empty. A cache lags, and misses a pod whose label was removed, so these are read directly.
pub fn to_confirm<'a>(record: &'a Record, facts: &Facts<'a>) -> Vec<PodId<'a>> {
    let mut missing = Vec::new();
    for (ordinal, group) in &record.groups {
        if group.fate != Fate::Stay && seats(*ordinal, group).any(|(seat, instance)| facts.has_pods(seat, instance)) {
            continue;
        }
        for (seat, instance) in seats(*ordinal, group) {
            let decides = if group.keeps(instance) { instance.complete } else { !facts.has_pods(seat, instance) };
            missing.extend(seat.pods(instance).filter(|pod| decides && !facts.pods.contains_key(pod)));
        }
    }
    missing
}

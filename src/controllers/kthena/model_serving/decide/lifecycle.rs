//! Carries earlier decisions forward: what has emptied is dropped or made again, and readiness is noted.

use super::{Situation, scaling};
use crate::controllers::kthena::model_serving::{
    facts::{Phase, Seat, seats},
    goal::Goal,
    record::{Fate, Group, Health, Instance, Record},
};

/// Readiness for this long forgives earlier failures.
const FORGIVEN_AFTER_MS: i64 = 10 * 60 * 1000;

pub fn advance(record: &mut Record, situation: Situation) {
    let Situation { goal, facts, now } = situation;
    let protected = goal.protected(record);
    let is_empty = |seat: Seat, instance: &Instance| !facts.has_pods(seat, instance) && !facts.services.contains(&seat);
    record.groups.retain(|ordinal, group| {
        if group.fate == Fate::Stay {
            advance_instances(*ordinal, group, situation, is_empty);
        } else if seats(*ordinal, group).all(|(seat, instance)| is_empty(seat, instance))
            && !facts.pod_groups.contains(ordinal)
        {
            if group.fate == Fate::Leave {
                return false;
            }
            restart_group(*ordinal, group, protected.contains(ordinal), situation);
        }
        if !goal.outdates(group) {
            group.revision.clone_from(&goal.revision);
        }
        let is_ready = group.is_ready();
        note_readiness(&mut group.health, is_ready, now);
        true
    });
}

fn advance_instances(
    ordinal: u32,
    group: &mut Group,
    situation: Situation,
    is_empty: impl Fn(Seat, &Instance) -> bool,
) {
    for (role, instances) in &mut group.roles {
        instances.retain(|index, instance| {
            let seat = Seat { group: ordinal, role, index: *index };
            match instance.fate {
                Fate::Stay => observe(seat, instance, situation),
                _ if !is_empty(seat, instance) => {}
                Fate::Leave => return false,
                fate => *instance = restarted(role, instance, fate == Fate::Update, situation.goal),
            }
            true
        });
    }
}

fn observe(seat: Seat, instance: &mut Instance, Situation { facts, now, .. }: Situation) {
    let exists = |worker: &u32| facts.pods.contains_key(&seat.pod(*worker));
    instance.restarts.retain(|worker, _| exists(worker));
    if !instance.condemned.iter().all(exists) {
        instance.condemned.retain(exists);
        instance.complete = false;
    }
    let phases = || (0..instance.pods).map(|worker| facts.phase(seat.pod(worker)));
    let is_ready = phases().all(|phase| phase == Some(Phase::Ready));
    let is_whole = phases().all(|phase| phase.is_some_and(|phase| phase != Phase::Terminating));
    instance.complete |= is_whole;
    note_readiness(&mut instance.health, is_ready, now);
}

fn note_readiness(health: &mut Health, is_ready: bool, now: i64) {
    if health.ready_since.is_some_and(|since| now.saturating_sub(since) >= FORGIVEN_AFTER_MS) {
        health.recoveries = 0;
    }
    health.ready_since = is_ready.then(|| health.ready_since.unwrap_or(now));
}

/// An instance with no pods in the place of one that has emptied. New content starts with a clean slate.
fn restarted(role: &str, old: &Instance, from_spec: bool, goal: &Goal) -> Instance {
    let mut new = match goal.roles.get(role) {
        Some(wanted) if from_spec => wanted.instance(&goal.revision),
        _ => old.anew(),
    };
    if new.content == old.content {
        new.health.recoveries = old.health.recoveries;
    }
    new
}

fn restart_group(ordinal: u32, group: &mut Group, is_protected: bool, situation: Situation) {
    let goal = situation.goal;
    let was_outdated = goal.outdates(group);
    let from_spec = group.fate == Fate::Update || (was_outdated && !is_protected);
    for (role, instances) in &mut group.roles {
        instances.retain(|_, instance| instance.fate != Fate::Leave);
        for instance in instances.values_mut() {
            *instance = restarted(role, instance, from_spec, goal);
        }
    }
    group.fate = Fate::Stay;
    group.health =
        Health { recoveries: if from_spec && was_outdated { 0 } else { group.health.recoveries }, ..Health::default() };
    if from_spec {
        group.updating |= was_outdated;
        group.revision.clone_from(&goal.revision);
        group.roles.retain(|role, _| goal.roles.contains_key(role));
        for role in goal.roles.keys() {
            group.roles.entry(role.clone()).or_default();
        }
        scaling::scale_instances(ordinal, group, true, situation);
        // They have no pods to wait for.
        group.roles.values_mut().for_each(|instances| instances.retain(|_, instance| instance.fate != Fate::Leave));
    }
}

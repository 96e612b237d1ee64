//! Rebuilding what has failed, at once the first time and ever more slowly after that.

use usher_crds::kthena::model_serving::RecoveryPolicy;

use super::{Remarks, Situation};
use crate::controllers::kthena::model_serving::{
    facts::{Phase, PodId, Seat, seats},
    record::{Fate, Group, Health, Instance, Record, Restarts},
};

const FIRST_DELAY_MS: i64 = 10_000;
const LONGEST_DELAY_MS: i64 = 300_000;

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trigger {
    Lost,
    Ended,
    Restarted,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Failure {
    pub trigger: Trigger,
    group: u32,
    role: String,
    index: u32,
    worker: u32,
}

impl Failure {
    fn new(trigger: Trigger, PodId { seat, worker }: PodId) -> Self {
        Self { trigger, group: seat.group, role: seat.role.to_owned(), index: seat.index, worker }
    }

    pub fn pod(&self) -> PodId<'_> {
        Seat { group: self.group, role: &self.role, index: self.index }.pod(self.worker)
    }
}

enum Answer {
    Rebuild,
    Wait,
    /// Every pod has become ready while the rebuild was put off.
    Forgive,
}

pub fn recover(record: &mut Record, situation: Situation, remarks: &mut Remarks) {
    for (ordinal, group) in record.groups.iter_mut().filter(|(_, group)| group.fate == Fate::Stay) {
        if situation.goal.recovery == RecoveryPolicy::ServingGroupRecreate {
            recover_group(*ordinal, group, situation, remarks);
        } else {
            for (role, index, instance) in group.instances_mut().filter(|(.., instance)| instance.fate == Fate::Stay) {
                recover_instance(Seat { group: *ordinal, role, index }, instance, situation, remarks);
            }
        }
        let needs_pods = |instance: &Instance| match instance.fate {
            Fate::Stay => !instance.complete || group.fate == Fate::Rebuild,
            Fate::Rebuild => true,
            Fate::Update | Fate::Leave => false,
        };
        if group
            .instances()
            .any(|(role, _, instance)| needs_pods(instance) && !situation.goal.can_build(role, instance))
        {
            (group.fate, group.updating) = (Fate::Update, true);
            remarks.revision_unavailable.push(*ordinal);
        }
    }
}

fn recover_group(ordinal: u32, group: &mut Group, situation: Situation, remarks: &mut Remarks) {
    let staying = group.instances_mut().filter(|(.., instance)| instance.fate == Fate::Stay);
    let failures = staying.filter_map(|(role, index, instance)| {
        inspect(Seat { group: ordinal, role, index }, instance, situation, remarks)
    });
    let failure = failures.min();
    let pods = seats(ordinal, group)
        .filter(|(_, instance)| instance.fate == Fate::Stay)
        .flat_map(|(seat, instance)| seat.pods(instance));
    let failure = failure.filter(|failure| !is_held(failure, pods, situation));
    match answer(failure.as_ref(), &mut group.health, situation.now, remarks) {
        Answer::Rebuild => group.fate = Fate::Rebuild,
        Answer::Wait => {}
        Answer::Forgive => {
            for (role, index, instance) in group.instances_mut() {
                accept_restarts(Seat { group: ordinal, role, index }, instance, situation);
            }
        }
    }
}

fn recover_instance(seat: Seat, instance: &mut Instance, situation: Situation, remarks: &mut Remarks) {
    let pod_by_pod = situation.goal.recovery == RecoveryPolicy::None;
    if pod_by_pod {
        accept_restarts(seat, instance, situation);
    }
    let failure =
        inspect(seat, instance, situation, remarks).filter(|failure| !is_held(failure, seat.pods(instance), situation));
    match (answer(failure.as_ref(), &mut instance.health, situation.now, remarks), failure) {
        (Answer::Rebuild, Some(Failure { trigger: Trigger::Lost, .. })) if pod_by_pod => instance.complete = false,
        (Answer::Rebuild, _) if pod_by_pod => {
            let ended = seat.pods(instance).filter(|pod| situation.facts.phase(*pod) == Some(Phase::Ended));
            instance.condemned.extend(ended.map(|pod| pod.worker));
        }
        (Answer::Rebuild, _) => instance.fate = Fate::Rebuild,
        (Answer::Wait, _) => {}
        (Answer::Forgive, _) => accept_restarts(seat, instance, situation),
    }
}

/// The most urgent failure among an instance's pods. One that is still being created has none: its pods
/// may be failing only for want of the others.
fn inspect(seat: Seat, instance: &mut Instance, situation: Situation, remarks: &mut Remarks) -> Option<Failure> {
    if !instance.complete {
        return None;
    }
    let triggers = seat.pods(instance).filter(|pod| !instance.condemned.contains(&pod.worker)).filter_map(|pod| {
        let trigger = match situation.facts.pods.get(&pod).filter(|facts| facts.phase != Phase::Terminating) {
            None => Trigger::Lost,
            Some(facts) if facts.phase == Phase::Ended => Trigger::Ended,
            Some(facts) if facts.restarts > instance.restarts.get(&pod.worker).map_or(0, |known| known.accepted) => {
                let known = instance.restarts.entry(pod.worker).or_default();
                has_run_out_of_grace(known, facts.restarts, facts.phase, situation, remarks)
                    .then_some(Trigger::Restarted)?
            }
            Some(_) => return None,
        };
        Some((trigger, pod))
    });
    triggers.min().map(|(trigger, pod)| Failure::new(trigger, pod))
}

fn has_run_out_of_grace(
    known: &mut Restarts,
    restarts: u32,
    phase: Phase,
    situation: Situation,
    remarks: &mut Remarks,
) -> bool {
    let Situation { goal, now, .. } = situation;
    if goal.grace_ms == 0 {
        return true;
    }
    let deadline = known.seen_at.get_or_insert(now).saturating_add(goal.grace_ms);
    if now < deadline {
        remarks.wake_by(deadline);
    } else if phase == Phase::Ready {
        *known = Restarts { accepted: restarts, seen_at: None };
    }
    now >= deadline && phase != Phase::Ready
}

/// A container may restart only because a sibling is pulling its image or waits for quota. No rebuild helps that.
fn is_held<'a>(failure: &Failure, mut unit: impl Iterator<Item = PodId<'a>>, situation: Situation) -> bool {
    failure.trigger == Trigger::Restarted
        && unit.any(|pod| pod != failure.pod() && matches!(situation.facts.phase(pod), None | Some(Phase::Pending)))
}

fn answer(failure: Option<&Failure>, health: &mut Health, now: i64, remarks: &mut Remarks) -> Answer {
    let failing_since = health.failing_since.take().unwrap_or(now);
    let Some(failure) = failure else { return Answer::Wait };
    if failure.trigger != Trigger::Lost {
        if let Some(earlier) = health.recoveries.checked_sub(1) {
            if health.ready_since.is_some() {
                return Answer::Forgive;
            }
            let due = failing_since
                .saturating_add(FIRST_DELAY_MS.saturating_mul(2_i64.saturating_pow(earlier)).min(LONGEST_DELAY_MS));
            if now < due {
                health.failing_since = Some(failing_since);
                remarks.wake_by(due);
                remarks.backing_off.get_or_insert_with(|| (failure.clone(), health.recoveries.saturating_add(1), due));
                return Answer::Wait;
            }
        }
        health.recoveries = health.recoveries.saturating_add(1);
    }
    health.ready_since = None;
    remarks.recovering.push(failure.clone());
    Answer::Rebuild
}

fn accept_restarts(seat: Seat, instance: &mut Instance, situation: Situation) {
    let counts = seat.pods(instance).filter_map(|pod| Some((pod.worker, situation.facts.pods.get(&pod)?.restarts)));
    instance.restarts = counts
        .filter(|(_, count)| *count > 0)
        .map(|(worker, accepted)| (worker, Restarts { accepted, seen_at: None }))
        .collect();
}

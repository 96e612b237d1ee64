//! A small cluster for driving the decisions: real pods, a cache that lags behind them, and a controller that
//! can die between any two writes. It checks each decision as it is stored, and each deletion.

use std::collections::{BTreeMap, BTreeSet};

use usher_crds::kthena::model_serving::{ModelServingSpec, RecoveryPolicy};

use super::{Situation, decide};
use crate::controllers::kthena::model_serving::{
    facts::{Facts, Phase, PodFacts, PodId, Seat, seats},
    goal::Goal,
    record::{Fate, Group, Record},
    revision::{self, Revision},
    status::current_revision,
    work::{Work, to_confirm, work},
};

const SERVING: &str = "m";

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    uid: u32,
    pub content: String,
    pub facts: PodFacts,
}

pub struct World {
    pub goal: Goal,
    pub record: Record,
    pub pods: BTreeMap<String, Pod>,
    cache: BTreeMap<String, Pod>,
    /// Content whose pods never become ready.
    pub broken: BTreeSet<String>,
    pub now: i64,
    /// The pods that a stored decision has given up.
    given_up: BTreeSet<u32>,
    created: u32,
}

fn id(name: &str) -> PodId<'_> {
    PodId::parse(SERVING, name).unwrap()
}

fn facts_of(pods: &BTreeMap<String, Pod>) -> Facts<'_> {
    Facts { pods: pods.iter().map(|(name, pod)| (id(name), pod.facts)).collect(), ..Facts::default() }
}

fn wanted(record: &Record) -> BTreeSet<PodId<'_>> {
    let kept =
        record.groups.iter().flat_map(|(ordinal, group)| seats(*ordinal, group).filter(|(_, it)| group.keeps(it)));
    kept.flat_map(|(seat, it)| seat.pods(it).filter(|pod| !it.condemned.contains(&pod.worker))).collect()
}

/// Judged from the pods, not from what the record says of their readiness.
fn serves(ordinal: u32, group: &Group, facts: &Facts) -> bool {
    let mut members = seats(ordinal, group).filter(|(_, instance)| instance.fate != Fate::Leave);
    members.all(|(seat, instance)| seat.pods(instance).all(|pod| facts.phase(pod) == Some(Phase::Ready)))
}

fn goal_of(spec: &ModelServingSpec) -> Goal {
    let revision = Revision::of_spec(spec);
    Goal::new(spec, revision::label(&revision.digest).to_owned(), revision.outline)
}

impl World {
    pub fn new(spec: &ModelServingSpec) -> Self {
        let (pods, cache) = Default::default();
        let (broken, given_up) = Default::default();
        Self { goal: goal_of(spec), record: Record::default(), pods, cache, broken, now: 0, given_up, created: 0 }
    }

    pub fn set_spec(&mut self, spec: &ModelServingSpec) {
        let old = std::mem::replace(&mut self.goal, goal_of(spec));
        (self.goal.history, self.goal.current_revision) = (old.history, old.current_revision);
        self.goal.history.insert(old.revision, old.roles);
    }

    pub fn sync_cache(&mut self) {
        self.cache.clone_from(&self.pods);
    }

    /// One step of the kubelet for each pod that `is_picked`.
    pub fn run_kubelet(&mut self, mut is_picked: impl FnMut() -> bool) {
        self.pods.retain(|_, pod| {
            match pod.facts.phase {
                _ if !is_picked() => {}
                Phase::Terminating => return false,
                Phase::Pending | Phase::Running if !self.broken.contains(&pod.content) => {
                    pod.facts.phase = Phase::Ready;
                }
                _ => {}
            }
            true
        });
    }

    /// The groups all of whose pods are really ready.
    pub fn serving_groups(&self) -> usize {
        let facts = facts_of(&self.pods);
        self.record.groups.iter().filter(|(ordinal, group)| serves(**ordinal, group, &facts)).count()
    }

    /// Plans once, and dies after `writes` writes. Returns whether anything was left to do or to wait for.
    pub fn reconcile(&mut self, mut writes: usize) -> bool {
        let mut seen = self.cache.clone();
        let doubtful: Vec<_> = to_confirm(&self.record, &facts_of(&seen)).iter().map(|pod| pod.name(SERVING)).collect();
        seen.extend(doubtful.into_iter().filter_map(|name| Some((name.clone(), self.pods.get(&name)?.clone()))));
        let facts = facts_of(&seen);
        self.goal.current_revision = current_revision(&self.record, &self.goal, &self.goal.current_revision).to_owned();
        let (stored, mut next) = (self.record.clone(), self.record.clone());
        let remarks = decide(&mut next, Situation { goal: &self.goal, facts: &facts, now: self.now });
        let work = if stored.has_same_intent(&next) { work(&stored, &facts) } else { Work::default() };
        let is_busy = next != stored || remarks.wake_at.is_some() || !work.create.is_empty() || !work.delete.is_empty();
        let mut survives = || writes.checked_sub(1).inspect(|left| writes = *left).is_some();

        if next != stored && survives() {
            self.check_floor(&next, &facts);
            self.check_role_floors(&next, &facts);
            self.check_causes(&next, &seen, &facts);
            self.record = next;
        }
        for name in work.delete.iter().map(|pod| pod.name(SERVING)) {
            if let Some(pod) = self.pods.get_mut(&name).filter(|pod| pod.uid == seen[&name].uid && survives()) {
                assert!(self.given_up.contains(&pod.uid), "{name} is deleted though no decision gave it up");
                pod.facts.phase = Phase::Terminating;
            }
        }
        for (pod, instance) in &work.create {
            if !self.pods.contains_key(&pod.name(SERVING)) && survives() {
                self.created += 1;
                self.pods.insert(
                    pod.name(SERVING),
                    Pod { uid: self.created, content: instance.content.clone(), facts: PodFacts::default() },
                );
            }
        }
        is_busy
    }

    /// An update, or the end of one, may take a serving group only if the floor of them remains.
    fn check_floor(&self, next: &Record, facts: &Facts) {
        let takes_one = next.groups.iter().any(|(ordinal, new)| {
            let is_taken = new.fate == Fate::Update || (new.fate == Fate::Leave && new.surge);
            let had_failed =
                |old: &Group| seats(*ordinal, old).any(|(seat, it)| seat.pods(it).any(|pod| has_failed(pod, facts)));
            let old = self.record.groups.get(ordinal).filter(|old| old.fate == Fate::Stay && !had_failed(old));
            is_taken && old.is_some() && stays_whole(new) && serves(*ordinal, new, facts)
        });
        let serving = next.groups.iter().filter(|(ordinal, group)| {
            group.fate == Fate::Stay && stays_whole(group) && serves(**ordinal, group, facts)
        });
        assert!(
            !takes_one || serving.count() >= self.goal.floor as usize,
            "the floor is broken:\n{:#?}\n{next:#?}",
            self.record
        );
    }

    /// The same within a group, for an update by role.
    fn check_role_floors(&self, next: &Record, facts: &Facts) {
        for (ordinal, group) in &next.groups {
            for (role, floor) in &self.goal.role_floors {
                let serving = seats(*ordinal, group).filter(|(seat, it)| {
                    seat.role == role && seat.pods(it).all(|pod| facts.phase(pod) == Some(Phase::Ready))
                });
                let (staying, going): (Vec<_>, Vec<_>) = serving.partition(|(_, it)| it.fate == Fate::Stay);
                let takes_one = going.iter().any(|(seat, it)| {
                    let old = self.record.groups.get(ordinal).and_then(|old| old.roles.get(role)?.get(&seat.index));
                    it.fate == Fate::Update && old.is_some_and(|old| old.fate == Fate::Stay)
                });
                assert!(!takes_one || staying.len() >= *floor as usize, "{role} is below its floor: {next:#?}");
            }
        }
    }

    fn check_causes(&mut self, next: &Record, seen: &BTreeMap<String, Pod>, facts: &Facts) {
        for pod in wanted(&self.record).difference(&wanted(next)) {
            let name = pod.name(SERVING);
            let is_current =
                |it: &Pod| self.goal.roles.get(pod.seat.role).is_some_and(|role| role.content == it.content);
            if seen.get(&name).is_some_and(|it| it.facts.phase == Phase::Ready && is_current(it)) {
                assert!(
                    self.has_cause(*pod, facts),
                    "{name} is healthy and up to date:\n{:#?}\n{next:#?}",
                    self.record
                );
            }
            self.given_up.extend(self.pods.get(&name).map(|it| it.uid));
        }
    }

    fn has_cause(&self, pod: PodId, facts: &Facts) -> bool {
        let (goal, Seat { group: ordinal, role, .. }) = (&self.goal, pod.seat);
        let group = &self.record.groups[&ordinal];
        let too_many_groups = self.record.members().filter(|(_, group)| !group.surge).count() > goal.replicas as usize;
        let too_many_instances =
            group.members().filter(|(other, ..)| *other == role).count() > goal.roles[role].replicas as usize;
        let is_replaced_whole =
            !goal.updates_by_role && goal.outdates(group) && !goal.protected(&self.record).contains(&ordinal);
        let mut unit = seats(ordinal, group).flat_map(|(seat, it)| seat.pods(it)).filter(|other| match goal.recovery {
            RecoveryPolicy::ServingGroupRecreate => true,
            RecoveryPolicy::RoleRecreate => other.seat == pod.seat,
            RecoveryPolicy::None => false,
        });
        too_many_groups
            || too_many_instances
            || group.surge
            || is_replaced_whole
            || unit.any(|other| has_failed(other, facts))
    }

    /// Runs with no fault and no lag until nothing is planned, and checks that the result is what the spec asks.
    pub fn converge(&mut self) {
        self.broken.clear();
        let mut rounds = 0..500;
        loop {
            let before = self.pods.clone();
            self.run_kubelet(|| true);
            self.sync_cache();
            self.now += 30_000;
            if !self.reconcile(usize::MAX) && self.pods == before {
                break;
            }
            assert!(rounds.next().is_some(), "it never comes to rest: {:#?}\n{:#?}", self.record, self.pods);
        }
        let (goal, record) = (&self.goal, &self.record);
        assert_eq!(
            (record.groups.len(), self.serving_groups()),
            (goal.replicas as usize, goal.replicas as usize),
            "{record:#?}"
        );
        assert!(self.pods.keys().map(|name| id(name)).collect::<BTreeSet<_>>() == wanted(record), "{record:#?}");
        for ordinal in record.groups.keys().skip(goal.partition as usize) {
            let actual = self
                .pods
                .iter()
                .filter(|(name, _)| id(name).seat.group == *ordinal)
                .map(|(name, pod)| (id(name).seat.role, &pod.content));
            let asked = goal
                .roles
                .iter()
                .flat_map(|(name, role)| (0..role.replicas * role.pods).map(move |_| (name.as_str(), &role.content)));
            assert!(actual.eq(asked), "group {ordinal} is not as the spec asks: {record:#?}");
        }
    }
}

fn stays_whole(group: &Group) -> bool {
    group.members().all(|(.., instance)| instance.fate == Fate::Stay)
}

fn has_failed(pod: PodId, facts: &Facts) -> bool {
    facts
        .pods
        .get(&pod)
        .is_none_or(|facts| facts.restarts > 0 || matches!(facts.phase, Phase::Ended | Phase::Terminating))
}

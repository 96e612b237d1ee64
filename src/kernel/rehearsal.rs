//! Plans with no API server.
//!
//! Only the controllers act: no pod starts, no partner writes a status and no call is answered.

use std::{collections::HashMap, time::Duration};

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;
use usher_crds::sha256_hex;
use usher_webhooks::view::{Key, Snapshot};

use super::{Action, Context, Controller, Plan, Step, Target, ledger::Ledger};

/// How often one object is planned in a row, and how often all are gone through.
const ROUNDS: usize = 24;
const SWEEPS: usize = 32;
/// The HTTP status with which admission refuses.
const INVALID: u16 = 422;

/// Admission: from a new object and the one that it replaces to what is stored, or to the refusal.
pub type Admit<'a> = &'a dyn Fn(Value, Option<&Value>, &Snapshot) -> Result<Value, String>;

/// Runs controllers on a cluster made of documents until none has more to do.
pub struct Rehearsal<'a> {
    pub cluster: Snapshot,
    admit: Admit<'a>,
    now: Timestamp,
    /// For the objects of each controller.
    ledgers: HashMap<(&'static str, Key), Ledger>,
    traces: HashMap<Target, Trace>,
    writes: u64,
}

/// What the plans for one object did.
#[derive(Default)]
pub struct Trace {
    pub created: Vec<Target>,
    pub changed: Vec<Target>,
    /// The unanswered calls and refused steps of each controller's last plan.
    waits: HashMap<&'static str, Vec<String>>,
}

impl Trace {
    pub fn waits(&self) -> Vec<&String> {
        let mut waits: Vec<_> = self.waits.values().flatten().collect();
        waits.sort();
        waits.dedup();
        waits
    }
}

impl<'a> Rehearsal<'a> {
    pub fn new(cluster: Snapshot, admit: Admit<'a>, now: Timestamp) -> Self {
        Self { cluster, admit, now, ledgers: HashMap::new(), traces: HashMap::new(), writes: 0 }
    }

    /// Stores an object, with what the API server would add to it. A made-up UID depends only on the name.
    pub fn store(&mut self, mut object: Value) {
        let identity = format!("{} {} {}", object["kind"], object["metadata"]["namespace"], object["metadata"]["name"]);
        let Some(meta) = object["metadata"].as_object_mut() else { return };
        self.writes += 1;
        let uid = format!("00000000-0000-0000-0000-{}", sha256_hex(identity.as_bytes(), 12));
        meta.entry("uid").or_insert(uid.into());
        meta.entry("generation").or_insert(1.into());
        meta.entry("creationTimestamp").or_insert_with(|| format!("{:.0}", self.now).into());
        meta.insert("resourceVersion".to_owned(), self.writes.to_string().into());
        self.cluster.put(&object);
    }

    /// False if the controllers never came to rest.
    pub fn settle(&mut self, controllers: &[Controller]) -> bool {
        (0..SWEEPS).any(|_| {
            let before = self.writes;
            for controller in controllers {
                for key in controller.primary.map_or(vec![Key::default()], |source| self.cluster.keys(source)) {
                    self.reconcile(controller, key);
                }
            }
            self.writes == before
        })
    }

    pub fn trace(&self, subject: &Target) -> Option<&Trace> {
        self.traces.get(subject)
    }

    fn reconcile(&mut self, controller: &Controller, key: Key) {
        let lane = (controller.name, key);
        let mut ledger = self.ledgers.remove(&lane).unwrap_or_default();
        let subject = controller.primary.map(|source| Target { kind: source.kind, key: lane.1.clone() });
        let mut trace = subject.as_ref().and_then(|subject| self.traces.remove(subject)).unwrap_or_default();
        for _ in 0..ROUNDS {
            let Some((plan, waits)) = plan(controller, &lane.1, &self.cluster, self.now, &ledger) else { break };
            trace.waits.insert(controller.name, waits);
            let mut is_news = false;
            for step in plan.steps() {
                is_news |= ledger.refusal(step).is_none() && self.perform(step, &mut ledger, &mut trace);
            }
            if !is_news {
                if let Some((status, subject)) = plan.status.zip(subject.as_ref()) {
                    self.store_status(subject, &status);
                }
                break;
            }
        }
        self.traces.extend(subject.map(|subject| (subject, trace)));
        self.ledgers.insert(lane, ledger);
    }

    /// Whether the next plan could differ.
    fn perform(&mut self, step: &Step, ledger: &mut Ledger, trace: &mut Trace) -> bool {
        let Target { kind, key } = &step.target;
        let old = self.cluster.get(kind, key);
        let mut new = match (&step.action, old.clone()) {
            (_, Some(_)) if step.creates() => return ledger.taken.insert(step.target.clone()),
            (Action::Create(object) | Action::Apply { object, .. }, None) => object.clone(),
            (Action::Create(change) | Action::Apply { object: change, .. } | Action::Patch(change), Some(mut live)) => {
                json_patch::merge(&mut live, change);
                live
            }
            (Action::Delete { .. }, Some(mut live)) => {
                live["metadata"]["deletionTimestamp"] = format!("{:.0}", self.now).into();
                live
            }
            (Action::Patch(_) | Action::Delete { .. }, None) => return false,
        };
        (new["apiVersion"], new["kind"]) = (kind.api_version().into(), kind.name.into());
        let mut new = match (self.admit)(new, old.as_ref(), &self.cluster) {
            Ok(new) if Some(&new) == old.as_ref() => return false,
            Ok(new) => new,
            Err(refusal) => return ledger.refused(step, INVALID, refusal, Instant::now(), Duration::ZERO),
        };
        let meta = &new["metadata"];
        if meta["deletionTimestamp"].is_string() && meta["finalizers"].as_array().is_none_or(Vec::is_empty) {
            self.writes += 1;
            self.cluster.remove(kind, key);
            return true;
        }
        if old.as_ref().is_some_and(|old| old["spec"] != new["spec"]) {
            new["metadata"]["generation"] = (meta["generation"].as_i64().unwrap_or(0) + 1).into();
        }
        if old.is_some() { &mut trace.changed } else { &mut trace.created }.push(step.target.clone());
        self.store(new);
        true
    }

    fn store_status(&mut self, subject: &Target, patch: &Value) {
        let Some(mut object) = self.cluster.get(subject.kind, &subject.key) else { return };
        let before = object["status"].clone();
        json_patch::merge(&mut object["status"], patch);
        if object["status"] != before {
            self.store(object);
        }
    }
}

/// A plan, and what it waits for.
fn plan(
    controller: &Controller,
    key: &Key,
    cluster: &Snapshot,
    now: Timestamp,
    ledger: &Ledger,
) -> Option<(Plan, Vec<String>)> {
    cluster.view(|view| {
        let context = Context::new(view, now, ledger, None);
        let (plan, _) = (controller.plan)(key, &context)?;
        let calls = context.asked.take().new;
        let waits = calls
            .iter()
            .map(|call| format!("an answer is needed: {call}"))
            .chain(context.first_refusal(&plan))
            .collect();
        Some((plan, waits))
    })
}

/// The first plan for one object of a cluster made of documents.
#[cfg(test)]
pub fn rehearse(controller: &Controller, key: &Key, cluster: &Snapshot, now: Timestamp) -> Option<Plan> {
    plan(controller, key, cluster, now, &Ledger::default()).map(|(plan, _)| plan)
}

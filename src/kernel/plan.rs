//! What a controller wants done. It is data: building one changes nothing.

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use usher_crds::to_json;

use super::{Step, merge_patch};

/// A Kubernetes event on the object that the plan is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Notice {
    pub warning: bool,
    pub reason: String,
    pub message: String,
}

impl Notice {
    pub fn normal(reason: impl Into<String>, message: impl Into<String>) -> Self {
        Self { warning: false, reason: reason.into(), message: message.into() }
    }

    pub fn warning(reason: impl Into<String>, message: impl Into<String>) -> Self {
        Self { warning: true, ..Self::normal(reason, message) }
    }
}

/// Steps run side by side, and one that fails stops no other. A step that must wait for another to succeed
/// is planned only once the other's result can be seen, which is in the very next round.
#[derive(Debug, Default)]
pub struct Plan {
    /// Each stage starts when the one before it has ended.
    pub(super) stages: Vec<Vec<Step>>,
    /// A merge patch for the status.
    pub status: Option<Value>,
    /// Recorded once that patch is stored, and so once for each change.
    pub notices: Vec<Notice>,
    pub wake_at: Option<Timestamp>,
}

impl Plan {
    /// A plan of these steps and nothing else.
    pub fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { stages: vec![steps.into_iter().collect()], ..Self::default() }
    }

    pub fn push(&mut self, step: Step) {
        match self.stages.last_mut() {
            Some(stage) => stage.push(step),
            None => self.stages.push(vec![step]),
        }
    }

    /// Makes later steps wait until the earlier ones have ended, well or not.
    pub fn next_stage(&mut self) {
        self.stages.push(Vec::new());
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.stages.iter().flatten()
    }

    /// Stores `new` as the status and then records `notices`, unless it is the same as `old`.
    pub fn set_status<S: Serialize + PartialEq>(&mut self, old: &S, new: &S, notices: Vec<Notice>) {
        if old != new {
            self.status = merge_patch(&to_json(old), &to_json(new));
            self.notices = notices;
        }
    }

    /// Plans again at `time` at the latest, even if nothing changes.
    pub fn wake_by(&mut self, time: Timestamp) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }
}

impl Extend<Step> for Plan {
    fn extend<I: IntoIterator<Item = Step>>(&mut self, steps: I) {
        steps.into_iter().for_each(|step| self.push(step));
    }
}

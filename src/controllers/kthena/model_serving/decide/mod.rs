//! Every decision, as a pure function of the goal, the facts and the record. The result is the next record;
//! pods are created and deleted only once that is stored.

mod lifecycle;
mod recovery;
mod rollout;
mod scaling;

#[cfg(test)]
mod histories;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod world;

pub use self::recovery::{Failure, Trigger};
use super::{facts::Facts, goal::Goal, record::Record};

/// All that decisions may depend on, beside the record.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub goal: &'a Goal,
    pub facts: &'a Facts<'a>,
    /// Milliseconds since the epoch.
    pub now: i64,
}

/// What a decision has to report, beyond the record.
#[derive(Debug, Default)]
pub struct Remarks {
    /// Failures that are answered with a rebuild now.
    pub recovering: Vec<Failure>,
    /// The first failure whose rebuild is put off, with the number of that attempt and its time.
    pub backing_off: Option<(Failure, u32, i64)>,
    /// Groups that are rebuilt from the spec because their own content is no longer stored.
    pub revision_unavailable: Vec<u32>,
    pub wake_at: Option<i64>,
}

impl Remarks {
    fn wake_by(&mut self, time: i64) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }
}

/// Keeps what there is running, and begins no scaling and no update.
pub fn maintain(record: &mut Record, situation: Situation) -> Remarks {
    let mut remarks = Remarks::default();
    lifecycle::advance(record, situation);
    recovery::recover(record, situation, &mut remarks);
    remarks
}

pub fn decide(record: &mut Record, situation: Situation) -> Remarks {
    let remarks = maintain(record, situation);
    scaling::scale(record, situation);
    rollout::roll(record, situation);
    remarks
}

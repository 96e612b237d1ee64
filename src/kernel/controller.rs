//! A plan function, and what it is run for.

use std::time::Duration;

use usher_crds::{Kind, Meta, Object};
use usher_webhooks::view::{Key, Shape, Source, Watch};

use super::{Context, Plan, api::MANAGER, ledger::LONGEST_RETRY, step::Basis};

/// The object that a plan was made for.
#[derive(Clone, Debug)]
pub struct Subject {
    pub kind: &'static Kind,
    pub key: Key,
    pub basis: Basis,
}

impl Subject {
    pub(super) fn of(kind: &'static Kind, meta: &Meta) -> Self {
        Self { kind, key: Key::of(meta), basis: Basis::of(meta) }
    }
}

/// Gives nothing when the object is gone.
type Planner = dyn Fn(&Key, &Context) -> Option<(Plan, Option<Subject>)> + Send + Sync;

pub struct Controller {
    pub name: &'static str,
    pub(super) primary: Option<&'static Source>,
    pub(super) plan: Box<Planner>,
    pub(super) longest_retry: Duration,
    pub manager: &'static str,
}

impl Controller {
    /// Plans for each object of a watch.
    pub fn for_each<T: Shape>(
        name: &'static str,
        watch: &'static Watch<T>,
        plan: fn(&Object<T>, &Context) -> Plan,
    ) -> Self {
        let plan = move |key: &Key, cx: &Context| {
            let object = cx.get(watch, &key.namespace, &key.name)?;
            Some((plan(&object, cx), Some(Subject::of(watch.source.kind, &object.meta))))
        };
        Self::new(name, Some(&watch.source), Box::new(plan))
    }

    /// Plans for the cluster as a whole. There is no status, and a step's events go to what it wrote.
    pub fn for_cluster(name: &'static str, plan: fn(&Context) -> Plan) -> Self {
        Self::new(name, None, Box::new(move |_, cx| Some((plan(cx), None))))
    }

    fn new(name: &'static str, primary: Option<&'static Source>, plan: Box<Planner>) -> Self {
        Self { name, primary, plan, longest_retry: LONGEST_RETRY, manager: MANAGER }
    }

    /// Names another field manager and event source than Usher, to carry on where an upstream operator left off.
    pub fn writing_as(self, manager: &'static str) -> Self {
        Self { manager, ..self }
    }

    /// Lets the pause between attempts at a refused step grow past the usual 30 seconds.
    pub fn retrying_up_to(self, longest_retry: Duration) -> Self {
        Self { longest_retry, ..self }
    }
}

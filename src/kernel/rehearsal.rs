//! Plans with no API server.

use k8s_openapi::jiff::Timestamp;
use usher_webhooks::view::{Key, Snapshot};

use super::{Context, Controller, Plan, ledger::Ledger};

/// The first plan for one object of a cluster made of documents. No call is answered.
pub fn rehearse(controller: &Controller, key: &Key, cluster: &Snapshot, now: Timestamp) -> Option<Plan> {
    let ledger = Ledger::default();
    cluster.view(|view| (controller.plan)(key, &Context::new(view, now, &ledger, None))).map(|(plan, _)| plan)
}

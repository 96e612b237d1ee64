//! A ModelServing of several groups comes up without a wasted write. `budgets::serving` does the same with thousands of pods.

use super::fixtures::{Serving, role, run_pods, serving};
use crate::harness::kinds::POD;
use crate::harness::{History, shared};

#[test]
fn forty_eight_pods_come_up_without_a_failed_write() {
    let api = shared();
    run_pods(&api);
    let (audit, history) = (api.audit(), History::from_now(&api, POD, ""));
    let m = api.create(serving(6, &[role("prefill", 1, 3), role("decode", 2, 1)], "schedulerName: null"));

    let pods = m.wait_until_available();
    api.audit().settle();

    assert_eq!(pods.len(), 48);
    assert_eq!(history.created(), pods.names());
    audit.assert_no_failed_write();
}

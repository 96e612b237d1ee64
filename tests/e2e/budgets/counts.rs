//! The budgets that are counts.

use crate::harness::shared;

#[test]
fn a_queued_job_costs_at_most_four_writes_and_two_reads() {
    const JOBS: u32 = 10;
    let api = shared();
    let audit = super::jobs::audit_after_a_first_job(&api);

    super::jobs::submit(&api, JOBS);
    api.audit().settle();

    audit.assert_no_failed_write();
    assert!(audit.count_writes() <= 4 * JOBS, "{} writes", audit.count_writes());
    assert!(audit.count_reads() <= 2 * JOBS, "{} reads", audit.count_reads());
}

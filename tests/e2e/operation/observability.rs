//! Probes, metrics and logs.

use serde_json::Value;

use super::installation::Installation;
use crate::harness::eventually;

pub const REVIEWS: &str = "controller_runtime_webhook_requests_total";
pub const RECONCILES: &str = "controller_runtime_reconcile_total";

#[test]
fn a_job_shows_in_the_metrics_and_every_log_line_is_json() {
    let usher = Installation::start(&["--log-format=json"]);
    let admin = usher.cluster.server().admin_url();
    usher.fetch(&format!("{admin}/healthz")).unwrap();

    let [reviews, reconciles] = [REVIEWS, RECONCILES].map(|name| usher.metric(&admin, name));
    usher.reconcile_a_job("counted");
    assert!(usher.metric(&admin, REVIEWS) >= reviews + 2.0, "a mutation and a validation were not counted");
    eventually("the reconcile to be counted", || {
        let now = usher.metric(&admin, RECONCILES);
        if now > reconciles { Ok(()) } else { Err(format!("still {now}")) }
    });
    let page = usher.fetch(&format!("{admin}/metrics")).unwrap();
    assert!(!page.contains("\"counted\""), "an object's name is a label, so the series are unbounded");

    let log = std::fs::read_to_string(usher.cluster.server().log()).unwrap();
    // The last line may be half written.
    let (complete, _) = log.rsplit_once('\n').expect("Usher logged something");
    for line in complete.lines() {
        let entry: Value = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
        assert!(entry["level"].is_string() && entry["timestamp"].is_string(), "{line}");
    }
}

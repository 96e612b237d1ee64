use std::sync::Arc;

use futures::FutureExt;
use parking_lot::Mutex;

use super::*;

type Sent = Arc<Mutex<Vec<String>>>;

/// An API server that answers with `answer`, or never.
fn server(answer: fn(&Value) -> Option<DryRunResult>) -> (LiveChecks, Sent) {
    let sent = Sent::default();
    let log = sent.clone();
    let dry_run: DryRun = Box::new(move |_, object| {
        log.lock().push(object.to_string());
        answer(&object).map_or_else(|| std::future::pending().boxed(), |result| std::future::ready(result).boxed())
    });
    (LiveChecks::new(dry_run, Box::new(|_| panic!("no right is asked for"))), sent)
}

fn refusal(reason: &str, fields: &[&str]) -> DryRunResult {
    let causes: Vec<_> = fields.iter().map(|field| json!({"field": field, "message": "bad"})).collect();
    DryRunResult::Refused(serde_json::from_value(json!({"reason": reason, "details": {"causes": causes}})).unwrap())
}

/// Refuses the fields that the template's annotation `bad` lists, and never answers if there is none.
fn as_annotated(object: &Value) -> Option<DryRunResult> {
    let fields: Vec<_> = object["template"]["metadata"]["annotations"]["bad"].as_str()?.split_whitespace().collect();
    Some(if fields.is_empty() { DryRunResult::Accepted } else { refusal("Invalid", &fields) })
}

fn bad_at(fields: &str) -> PodTemplate {
    serde_json::from_value(json!({"metadata": {"annotations": {"bad": fields}}})).unwrap()
}

fn asking(checks: &[(&str, &PodTemplate, Option<&PodTemplate>)]) -> Findings {
    let mut findings = Findings::default();
    for (path, template, replaced) in checks {
        findings.check_live((*path).to_owned(), template, *replaced);
    }
    findings
}

async fn fault_paths(live: &LiveChecks, mut findings: Findings) -> Vec<String> {
    live.run(&UserInfo::default(), "team", &mut findings).await.unwrap();
    findings.faults.into_iter().map(|fault| fault.path).collect()
}

#[tokio::test]
async fn causes_get_the_objects_paths_and_equal_templates_cost_one_call() {
    let (live, sent) = server(as_annotated);
    let template = bad_at("template.labels template.spec.x");
    for _ in 0..2 {
        let paths = fault_paths(&live, asking(&[("a", &template, None), ("b", &template, None)])).await;
        assert_eq!(paths, ["a.metadata.labels", "a.spec.x", "b.metadata.labels", "b.spec.x"]);
    }
    assert_eq!(sent.lock().len(), 1);
}

#[tokio::test]
async fn a_fault_that_a_rule_gave_is_not_repeated() {
    let (live, _) = server(as_annotated);
    let mut findings = asking(&[("t", &bad_at("template.spec.requests template.spec.image"), None)]);
    findings.fault("t.spec.requests[cpu]", "too high");
    findings.fault("t.spec.imagePullPolicy", "unknown");
    assert_eq!(fault_paths(&live, findings).await, ["t.spec.requests[cpu]", "t.spec.imagePullPolicy", "t.spec.image"]);
}

#[tokio::test]
async fn an_update_is_refused_only_for_new_faults() {
    let (live, _) = server(as_annotated);
    let (old, new) = (bad_at("template.spec.x"), bad_at("template.spec.x template.spec.y"));
    assert!(asking(&[("t", &old, Some(&old))]).live_checks.is_empty());
    assert_eq!(fault_paths(&live, asking(&[("t", &new, Some(&old))])).await, ["t.spec.y"]);
}

#[tokio::test]
async fn any_other_failure_passes_and_is_not_remembered() {
    let answers: [fn(&Value) -> Option<DryRunResult>; 3] = [
        |_| Some(refusal("Forbidden", &["template.spec"])),
        |_| Some(refusal("Invalid", &[""])),
        |_| Some(DryRunResult::Failed("connection refused".to_owned())),
    ];
    for answer in answers {
        let (live, sent) = server(answer);
        for _ in 0..2 {
            assert!(fault_paths(&live, asking(&[("t", &PodTemplate::default(), None)])).await.is_empty());
        }
        assert_eq!(sent.lock().len(), 2);
    }
}

#[tokio::test]
async fn silent_checks_share_one_time_limit_and_hide_no_other_verdict() {
    let (live, _) = server(as_annotated);
    let silent = ["a", "b"].map(|name| serde_json::from_value(json!({"metadata": {"name": name}})).unwrap());
    let findings = asking(&[("a", &silent[0], None), ("b", &silent[1], None), ("c", &bad_at("template.spec"), None)]);
    let started = Instant::now();
    assert_eq!(fault_paths(&live, findings).await, ["c.spec"]);
    assert!((TIME_LIMIT..2 * TIME_LIMIT).contains(&started.elapsed()));
}

#[tokio::test]
async fn no_env_value_is_sent() {
    let (live, sent) = server(|_| Some(DryRunResult::Accepted));
    let containers = json!([{"env": [{"name": "TOKEN", "value": "hunter2"}, {"name": "KEY=hunter2"}]}]);
    let template = json!({"spec": {"containers": containers, "initContainers": containers}});
    fault_paths(&live, asking(&[("t", &serde_json::from_value(template).unwrap(), None)])).await;
    let body = sent.lock().concat();
    assert!(body.contains("TOKEN") && body.contains("KEY=") && !body.contains("hunter2"), "{body}");
}

//! A service's scaling metrics, held to what KServe and KEDA accept.

use std::fmt::Display;

use usher_crds::{
    Amount,
    aim::{AutoScaling, MetricQuery, MetricTarget, PodMetric, TargetType},
};

use crate::Findings;

const OPERATIONS: [&str; 6] = ["last_one", "avg", "max", "min", "rate", "count"];

pub(super) fn fill_defaults(scaling: &mut AutoScaling) {
    for PodMetric { metric, target } in scaling.metrics.iter_mut().filter_map(|entry| entry.podmetric.as_mut()) {
        if let ([name], "") = (metric.metric_names.as_slice(), metric.query.as_str()) {
            metric.query.clone_from(name);
        }
        // KServe insists on a value, whatever the type.
        if target.r#type == Some(TargetType::AverageValue) && target.value.is_empty() {
            target.value.clone_from(&target.average_value);
        }
    }
}

pub(super) fn check(scaling: &AutoScaling, findings: &mut Findings) {
    for (i, entry) in scaling.metrics.iter().enumerate() {
        let path = format_args!("spec.autoScaling.metrics[{i}].podmetric");
        let Some(PodMetric { metric, target }) = &entry.podmetric else {
            findings.fault(path, "Required value: give the metric and its target");
            continue;
        };
        check_query(format_args!("{path}.metric"), metric, findings);
        check_target(format_args!("{path}.target"), target, findings);
    }
}

fn check_query(path: impl Display, metric: &MetricQuery, findings: &mut Findings) {
    findings.required(format_args!("{path}.query"), &metric.query, "a query, or exactly one entry in metricNames");
    if !metric.operation_over_time.is_empty() {
        findings.one_of(format_args!("{path}.operationOverTime"), &metric.operation_over_time, &OPERATIONS);
    }
}

fn check_target(path: impl Display, target: &MetricTarget, findings: &mut Findings) {
    let mut above_zero = |field: &str, text: &str| {
        if Amount::parse(text).is_none_or(|amount| amount <= Amount::ZERO) {
            findings.invalid(format_args!("{path}.{field}"), text, "must be a quantity above 0, such as 4 or 500m");
        }
    };
    above_zero("value", &target.value);
    match target.r#type {
        Some(TargetType::AverageValue) => above_zero("averageValue", &target.average_value),
        Some(TargetType::Utilization) if !matches!(target.average_utilization, Some(1..=100)) => {
            findings
                .fault(format_args!("{path}.averageUtilization"), "Required value: give a percentage from 1 to 100");
        }
        _ => {}
    }
}

//! Faults of a threshold.

use usher_crds::{
    beamlit::metric::{Measure, Metric, Series, Target},
    names::Syntax,
    selector::Selector,
};

use crate::Findings;

pub(super) fn check(path: &str, metric: &Metric, findings: &mut Findings) {
    let blocks = [
        ("Resource", "resource", metric.resource.is_some()),
        ("ContainerResource", "containerResource", metric.container_resource.is_some()),
        ("Pods", "pods", metric.pods.is_some()),
        ("Object", "object", metric.object.is_some()),
        ("External", "external", metric.external.is_some()),
    ];
    let type_ = metric.r#type.as_str();
    let Some((_, named, _)) = blocks.into_iter().find(|(name, ..)| *name == type_) else {
        return findings.one_of(format_args!("{path}.type"), type_, &blocks.map(|(name, ..)| name));
    };
    for (_, other, _) in blocks.into_iter().filter(|(_, block, is_present)| *is_present && *block != named) {
        findings.fault(format_args!("{path}.{other}"), format_args!("Forbidden: the type is {type_}"));
    }
    let path = format!("{path}.{named}");
    let Some((measure, target)) = metric.measure() else {
        return findings.fault(path, format_args!("Required value: the type is {type_}"));
    };
    check_measure(&path, measure, findings);
    check_target(&format!("{path}.target"), target, matches!(measure, Measure::Usage { .. }), findings);
}

fn check_measure(path: &str, measure: Measure, findings: &mut Findings) {
    match measure {
        Measure::Usage { resource, container } => {
            findings.one_of(format_args!("{path}.name"), resource, &["cpu", "memory"]);
            if let Some(container) = container {
                findings.required(format_args!("{path}.container"), container, "the container's name");
            }
        }
        Measure::Pods(series) => check_series(path, series, findings),
        Measure::Object(object, series) => {
            findings.required(format_args!("{path}.describedObject.kind"), &object.kind, "the object's kind");
            findings.required(format_args!("{path}.describedObject.name"), &object.name, "the object's name");
            check_series(path, series, findings);
        }
        Measure::External(series) => {
            check_series(path, series, findings);
            let is_expression = series.name.contains(|c: char| c.is_whitespace() || "(){}[]".contains(c));
            if is_expression && series.selector != Selector::default() {
                let message = "Forbidden: the name is an expression, so write the labels inside it";
                findings.fault(format_args!("{path}.metric.selector"), message);
            }
        }
    }
}

fn check_series(path: &str, Series { name, selector }: &Series, findings: &mut Findings) {
    findings.required(format_args!("{path}.metric.name"), name, "the metric's name");
    findings.labels(format_args!("{path}.metric.selector.matchLabels"), &selector.match_labels);
    for (index, requirement) in selector.match_expressions.iter().enumerate() {
        let path = format!("{path}.metric.selector.matchExpressions[{index}]");
        findings.syntax(format_args!("{path}.key"), &requirement.key, Syntax::LabelKey);
        let (operator, values) = (requirement.operator.as_str(), format!("{path}.values"));
        findings.one_of(format_args!("{path}.operator"), operator, &["In", "NotIn", "Exists", "DoesNotExist"]);
        match (operator, requirement.values.is_empty()) {
            ("In" | "NotIn", true) => findings.fault(&values, "Required value: give at least one"),
            ("Exists" | "DoesNotExist", false) => {
                findings.fault(&values, format_args!("Forbidden: {operator} takes none"));
            }
            _ => requirement.values.iter().for_each(|value| findings.syntax(&values, value, Syntax::LabelValue)),
        }
    }
}

fn check_target(path: &str, target: &Target, has_requests: bool, findings: &mut Findings) {
    let required = format!("Required value: the type is {}", target.r#type);
    let (field, quantity) = match target.r#type.as_str() {
        "Value" => ("value", &target.value),
        "AverageValue" => ("averageValue", &target.average_value),
        "Utilization" if has_requests => {
            let path = format!("{path}.averageUtilization");
            return match target.average_utilization {
                Some(percent) => findings.count(path, percent),
                None => findings.fault(path, required),
            };
        }
        other => {
            let types = ["Utilization", "Value", "AverageValue"];
            return findings.one_of(format_args!("{path}.type"), other, &types[usize::from(!has_requests)..]);
        }
    };
    match quantity {
        Some(quantity) => _ = findings.quantity(format_args!("{path}.{field}"), quantity),
        None => findings.fault(format_args!("{path}.{field}"), required),
    }
}

//! Laying one list of environment variables over another.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Rest, pod::EnvVar};

/// The engine's arguments as one JSON object, to which each layer can add.
pub const ENGINE_ARGS: &str = "AIM_ENGINE_ARGS";
/// The protocols that the downloader tries, in order and separated by commas.
pub const DOWNLOADER_PROTOCOL: &str = "AIM_DOWNLOADER_PROTOCOL";

/// Merges layers, lowest first. A repeated name keeps its first place and takes its last value.
pub fn merge(layers: &[&[EnvVar]]) -> Vec<EnvVar> {
    merge_with(layers, |_, higher| higher.clone())
}

/// Like [`merge`], but the objects in [`ENGINE_ARGS`] are merged too.
pub fn merge_json_aware(layers: &[&[EnvVar]]) -> Vec<EnvVar> {
    merge_with(layers, |lower, higher| {
        if higher.name != ENGINE_ARGS || higher.value_from.is_some() {
            return higher.clone();
        }
        match engine_args(&lower.value).zip(engine_args(&higher.value)) {
            Some((mut args, more)) => {
                overlay(&mut args, more);
                let mut args = Value::Object(args);
                args.sort_all_objects();
                EnvVar::new(ENGINE_ARGS, args.to_string())
            }
            None if higher.value.is_empty() => lower.clone(),
            None => higher.clone(),
        }
    })
}

/// The value of [`ENGINE_ARGS`], if it is a JSON object.
pub fn engine_args(value: &str) -> Option<Rest> {
    serde_json::from_str(value).ok()
}

/// The literal value of a variable; empty if it has none.
fn value<'a>(env: &'a [EnvVar], name: &str) -> &'a str {
    env.iter().rfind(|variable| variable.name == name).map_or("", |variable| &variable.value)
}

/// The variable that names an S3 server. One URI on two servers is two sets of weights.
pub const S3_ENDPOINT: &str = "AWS_ENDPOINT_URL";

pub fn s3_endpoint(env: &[EnvVar]) -> &str {
    value(env, S3_ENDPOINT)
}

fn merge_with(layers: &[&[EnvVar]], combine: impl Fn(&EnvVar, &EnvVar) -> EnvVar) -> Vec<EnvVar> {
    let (mut merged, mut places) = (Vec::new(), BTreeMap::new());
    for variable in layers.iter().copied().flatten() {
        let place = *places.entry(&variable.name).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(lower) => *lower = combine(lower, variable),
            None => merged.push(variable.clone()),
        }
    }
    merged
}

fn overlay(lower: &mut Rest, higher: Rest) {
    for (key, value) in higher {
        match (lower.entry(key).or_insert(Value::Null), value) {
            (Value::Object(lower), Value::Object(higher)) => overlay(lower, higher),
            (lower, higher) => *lower = higher,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_layer_replaces_in_place_and_appends_in_order() {
        let env = |pairs: &[(&str, &str)]| pairs.iter().map(|(name, value)| EnvVar::new(name, *value)).collect();
        let lower: Vec<_> = env(&[("B", "1"), (ENGINE_ARGS, r#"{"a":1}"#), ("A", "1")]);
        let higher = env(&[("D", "2"), (ENGINE_ARGS, r#"{"b":2}"#), ("B", ""), ("C", "2")]);
        let merged = env(&[("B", ""), (ENGINE_ARGS, r#"{"b":2}"#), ("A", "1"), ("D", "2"), ("C", "2")]);
        assert_eq!(merge(&[&lower, &higher]), merged);
    }

    #[test]
    fn engine_arguments_merge_only_as_objects() {
        let table = [
            (
                r#"{"z": {"a": 1, "l": [1]}, "k": 1}"#,
                r#"{"z": {"l": [2]}, "k": null}"#,
                r#"{"k":null,"z":{"a":1,"l":[2]}}"#,
            ),
            (r#"{"a": {"b": 1}}"#, r#"{"a": 2}"#, r#"{"a":2}"#),
            (r#"{"a": 1}"#, "", r#"{"a": 1}"#),
            ("", r#"{"a": 1}"#, r#"{"a": 1}"#),
            (r#"{"a": 1}"#, "[1]", "[1]"),
            ("--flag", r#"{"a": 1}"#, r#"{"a": 1}"#),
        ];
        for (lower, higher, expected) in table {
            let merged = merge_json_aware(&[&[EnvVar::new(ENGINE_ARGS, lower)], &[EnvVar::new(ENGINE_ARGS, higher)]]);
            assert_eq!(merged, [EnvVar::new(ENGINE_ARGS, expected)], "{lower} < {higher}");
        }
    }

    #[test]
    fn engine_arguments_from_a_reference_replace_literal_ones() {
        let referred = [EnvVar { value_from: Some(Rest::new()), ..EnvVar::new(ENGINE_ARGS, "") }];
        assert_eq!(merge_json_aware(&[&[EnvVar::new(ENGINE_ARGS, r#"{"a":1}"#)], &referred]), referred);
    }
}

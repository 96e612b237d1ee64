//! Objects as raw JSON, and patterns that describe a part of one.

use serde_json::{Value, json};

use super::kinds::Kind;

/// YAML text or a JSON value.
pub trait Document {
    fn json(self) -> Value;
}

impl Document for &str {
    #[track_caller]
    fn json(self) -> Value {
        serde_saphyr::from_str(self).expect("the test's YAML is well formed")
    }
}

impl Document for Value {
    fn json(self) -> Value {
        self
    }
}

impl Document for &Value {
    fn json(self) -> Value {
        self.clone()
    }
}

pub fn manifest(kind: Kind, name: &str, spec: impl Document) -> Value {
    json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name}, "spec": spec.json()})
}

/// `base` with a merge patch applied.
pub fn merged(mut base: Value, change: impl Document) -> Value {
    json_patch::merge(&mut base, &change.json());
    base
}

/// In a pattern a mapping names some of the keys, `null` means absent, and a list describes every item in order.
#[track_caller]
pub fn assert_matches(value: &Value, pattern: impl Document) {
    if let Err(difference) = compare(value, &pattern.json(), "") {
        panic!("{difference}\nin {}", brief(value));
    }
}

/// Without `managedFields`, which would fill most of a failure's message.
pub(super) fn brief(value: &Value) -> Value {
    let mut value = value.clone();
    if let Some(Value::Object(metadata)) = value.get_mut("metadata") {
        metadata.remove("managedFields");
    }
    value
}

/// The first difference between `value` and `pattern`.
pub(super) fn compare(value: &Value, pattern: &Value, path: &str) -> Result<(), String> {
    match (value, pattern) {
        (Value::Object(_) | Value::Null, Value::Object(fields)) if !fields.is_empty() => {
            fields.iter().try_for_each(|(key, field)| compare(&value[key], field, &format!("{path}.{key}")))
        }
        (Value::Array(items), Value::Array(patterns)) if items.len() == patterns.len() => (items.iter().zip(patterns))
            .enumerate()
            .try_for_each(|(index, (item, pattern))| compare(item, pattern, &format!("{path}[{index}]"))),
        _ if value == pattern => Ok(()),
        _ => Err(format!("{path} is {value}, not {pattern}")),
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// An absent list is empty.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The item of `list` with this `name`, or null.
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or(&Value::Null)
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else { panic!("{value} is not a string") };
    text
}

#[test]
fn a_pattern_misses_on_a_wrong_value_a_longer_list_or_a_present_null() {
    let value = "{a: {b: 1}, list: [{c: 2}, {c: 3}]}".json();
    let difference = |pattern: &str| compare(&value, &pattern.json(), "").err();
    assert_eq!(difference("{a: {b: 1, z: null}, list: [{c: 2}, {c: 3}]}"), None);
    assert_eq!(difference("{list: [{c: 2}, {c: 4}]}").unwrap(), ".list[1].c is 3, not 4");
    assert!(difference("{list: [{c: 2}]}").is_some());
    assert!(difference("{a: {b: null}}").is_some());
    assert!(difference("{z: {}}").is_some());
}

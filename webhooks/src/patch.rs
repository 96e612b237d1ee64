//! From a defaulted object to a JSON Patch that leaves all that the user wrote as it is.

use std::cell::LazyCell;

use json_patch::{AddOperation, Patch, PatchOperation};
use serde::Deserialize;
use serde_json::{Value, json};

/// The parts of an object that defaults go into.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Patchable {
    metadata: Metadata,
    spec: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    labels: Value,
    annotations: Value,
}

/// The patch from `before` to `after`, for the object whose text is `written`.
///
/// Both are that object decoded and encoded again, so a value that merely changed its form is in neither.
pub fn between(before: &Value, after: &Value, written: &str) -> Option<Patch> {
    let written = LazyCell::new(|| {
        let Patchable { metadata: Metadata { labels, annotations }, spec } =
            serde_json::from_str(written).unwrap_or_default();
        let mut object = json!({"metadata": {"labels": labels, "annotations": annotations}});
        object["spec"] = spec;
        object
    });
    let mut operations = Vec::new();
    for operation in json_patch::diff(before, after).0 {
        match operation {
            PatchOperation::Add(add) if add.value.is_object() => add_beside(add, &written, &mut operations),
            other => operations.push(other),
        }
    }
    (!operations.is_empty()).then_some(Patch(operations))
}

/// An object with only empty values decodes as absent. Adding to it must not replace it.
fn add_beside(AddOperation { path, value }: AddOperation, written: &Value, operations: &mut Vec<PatchOperation>) {
    match value {
        Value::Object(fields) if written.pointer(path.as_str()).is_some_and(Value::is_object) => {
            for (name, value) in fields {
                add_beside(AddOperation { path: path.with_trailing_token(name), value }, written, operations);
            }
        }
        value => operations.push(PatchOperation::Add(AddOperation { path, value })),
    }
}

//! From a defaulted object to a JSON Patch that leaves all that the user wrote as it is.

use std::collections::HashMap;

use json_patch::{AddOperation, Patch, PatchOperation, jsonptr::Pointer};
use serde_json::{Value, value::RawValue};

/// The patch from `before` to `after`, for the object whose text is `written`.
///
/// Both are that object decoded and encoded again, so a value that merely changed its form is in neither.
pub fn between(before: &Value, after: &Value, written: &str) -> Option<Patch> {
    let mut operations = Vec::new();
    for operation in json_patch::diff(before, after).0 {
        match operation {
            PatchOperation::Add(add) => add_beside(add, written, &mut operations),
            other => operations.push(other),
        }
    }
    (!operations.is_empty()).then_some(Patch(operations))
}

/// An object with only empty values decodes as absent. Adding to it must not replace it.
fn add_beside(AddOperation { path, value }: AddOperation, written: &str, operations: &mut Vec<PatchOperation>) {
    match value {
        Value::Object(fields) if has_object_at(written, &path) => {
            for (name, value) in fields {
                add_beside(AddOperation { path: path.with_trailing_token(name), value }, written, operations);
            }
        }
        value => operations.push(PatchOperation::Add(AddOperation { path, value })),
    }
}

fn has_object_at(json: &str, path: &Pointer) -> bool {
    let found = path.tokens().try_fold(json, |json, token| {
        let name = token.decoded();
        let child: &RawValue = if json.starts_with('[') {
            serde_json::from_str::<Vec<_>>(json).ok()?.into_iter().nth(name.parse().ok()?)?
        } else {
            serde_json::from_str::<HashMap<String, _>>(json).ok()?.remove(&*name)?
        };
        Some(child.get())
    });
    found.is_some_and(|json| json.starts_with('{'))
}

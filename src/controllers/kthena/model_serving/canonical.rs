//! The form in which content is compared, so that a rewrite by a typed client changes nothing.
//! Digests of it are stored, so it must never change.

use serde_json::Value;
use usher_crds::Amount;

/// The fields that hold a quantity, or a map of them.
const QUANTITIES: [&str; 5] = ["requests", "limits", "sizeLimit", "overhead", "divisor"];
const FALSE_IS_ABSENT: [&str; 7] = ["readOnly", "hostNetwork", "hostPID", "hostIPC", "stdin", "stdinOnce", "tty"];
const ZERO_IS_ABSENT: [&str; 3] = ["hostPort", "initialDelaySeconds", "divisor"];
/// An empty selector matches everything, and an absent one nothing.
const SELECTORS: [&str; 3] = ["labelSelector", "namespaceSelector", "selector"];

pub fn canonical(mut value: Value) -> Value {
    tidy(&mut value, false);
    value.sort_all_objects();
    value
}

fn tidy(value: &mut Value, is_quantity: bool) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| {
            tidy(field, is_quantity || QUANTITIES.contains(&key.as_str()));
            !is_absent(key, field)
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, false)),
        _ => {
            if let Some(amount) = Amount::of_json(value).filter(|_| is_quantity) {
                *value = amount.to_string().into();
            }
        }
    }
}

fn is_absent(key: &str, value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag && FALSE_IS_ABSENT.contains(&key),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty() && !SELECTORS.contains(&key),
        Value::Number(_) | Value::String(_) => {
            value == "" || (ZERO_IS_ABSENT.contains(&key) && (value == 0 || value == "0"))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_a_typed_client_rewrites_is_the_same() {
        let written = json!({"resources": {"limits": {"cpu": "0.5", "memory": "1024Mi", "gpu": 1}}});
        let rewritten = json!({"resources": {"limits": {"cpu": "500m", "memory": "1Gi", "gpu": "1"}, "requests": {}},
            "metadata": {"creationTimestamp": null}, "tty": false, "hostPort": 0, "name": "", "env": []});
        assert_eq!(canonical(written), canonical(rewritten));
    }

    #[test]
    fn what_changes_a_pod_is_not() {
        for value in
            [json!({"labelSelector": {}}), json!({"privileged": false}), json!({"runAsUser": 0}), json!({"args": [""]})]
        {
            assert_eq!(canonical(value.clone()), value);
        }
    }
}

//! Admission with no API server: the schema's defaults, and then the rules, on a snapshot of a cluster.

use serde_json::Value;
use usher_crds::{Definition, Meta, kaiwo as api, kthena};
use usher_webhooks::{Hook, Reach, Review, kaiwo as rules, view::Snapshot};

use super::case::Verdict;
use crate::harness::text;

pub type Rules = (&'static Hook, Option<fn() -> Definition>);

static KINDS: [Rules; 8] = [
    (&rules::kaiwo_job::HOOK, Some(api::kaiwo_job::definition)),
    (&rules::kaiwo_service::HOOK, Some(api::kaiwo_service::definition)),
    (&rules::kaiwo_config::HOOK, Some(api::kaiwo_config::definition)),
    (&rules::kaiwo_queue_config::HOOK, Some(api::kaiwo_queue_config::definition)),
    (&usher_webhooks::kthena::model_serving::HOOK, Some(kthena::model_serving::definition)),
    (&rules::native::JOB, None),
    (&rules::native::DEPLOYMENT, None),
    (&rules::native::RAY_JOB, None),
];

pub fn admit(object: &Value, old: Option<&Value>, cluster: &Snapshot) -> Verdict {
    let (hook, definition) = KINDS
        .iter()
        .chain([crate::aim::RULES, crate::beamlit::RULES, crate::codeflare::RULES].into_iter().flatten())
        .find(|(hook, _)| hook.kind.is(text(&object["apiVersion"]), text(&object["kind"])))
        .unwrap();
    let (mut object, old) = (object.clone(), old.map(Value::to_string));
    match definition {
        Some(definition) => fill_schema_defaults(&mut object, definition().schema()),
        None => fill_builtin_defaults(&mut object),
    }
    let meta: Meta = serde_json::from_value(object["metadata"].clone()).unwrap();
    if matches!(hook.reach, Reach::OptIn { label, .. } if meta.label(label) != Some("true")) {
        return Verdict { result: Ok(object), warnings: Vec::new() };
    }
    let request = Review { old: old.as_deref(), uid: "0123456789", user: "admin", ..Review::default() };
    let json = object.to_string();
    if let Some(patch) =
        hook.defaults.and_then(|defaults| cluster.view(|view| defaults(&Review { object: &json, ..request }, view)))
    {
        json_patch::patch(&mut object, &patch).unwrap();
    }
    // The API server picks the name between the two stages.
    if meta.name.is_empty() {
        object["metadata"]["name"] = format!("{}x7k2p", meta.generate_name).into();
    }
    let json = object.to_string();
    let findings =
        hook.validate.map(|validate| cluster.view(|view| validate(&Review { object: &json, ..request }, view)));
    let findings = findings.unwrap_or_default();
    let [faults, warnings] =
        [findings.faults, findings.warnings].map(|list| list.iter().map(ToString::to_string).collect::<Vec<_>>());
    Verdict { result: if faults.is_empty() { Ok(object) } else { Err(faults) }, warnings }
}

fn fill_schema_defaults(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_schema_defaults(item, &schema["items"])),
        Value::Object(fields) => {
            for (name, field) in schema["properties"].as_object().into_iter().flatten() {
                if let Some(default) = field.get("default") {
                    fields.entry(name).or_insert_with(|| default.clone());
                }
                if let Some(value) = fields.get_mut(name) {
                    fill_schema_defaults(value, field);
                }
            }
        }
        _ => {}
    }
}

/// Those of the API server's own defaults that the cases look at.
fn fill_builtin_defaults(object: &mut Value) {
    let (field, default): (_, Value) = match text(&object["kind"]) {
        "Job" => ("suspend", false.into()),
        "Deployment" => ("replicas", 1.into()),
        _ => return,
    };
    object["spec"].as_object_mut().unwrap().entry(field).or_insert(default);
}

//! Plans on clusters made of YAML, for the moments that a live cluster passes too quickly to test.

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use usher_crds::Kind;
use usher_webhooks::view::{Key, Snapshot};

use crate::kernel::{Controller, Plan, rehearse};

/// An object in the namespace `ns`, with its name for a UID, and with the further fields that `yaml` gives.
pub fn document(kind: &Kind, name: &str, yaml: &str) -> Value {
    let metadata = json!({"namespace": "ns", "name": name, "uid": name});
    edited(json!({"apiVersion": kind.api_version(), "kind": kind.name, "metadata": metadata}), yaml)
}

pub fn edited(mut document: Value, yaml: &str) -> Value {
    json_patch::merge(&mut document, &serde_saphyr::from_str(yaml).unwrap());
    document
}

/// The first plan for the first of the documents.
pub fn plan_for(controller: &Controller, documents: &[&Value]) -> Plan {
    let key = Key::new("ns", documents[0]["metadata"]["name"].as_str().unwrap());
    let cluster = Snapshot::new(documents.iter().copied().cloned().collect(), &[]);
    rehearse(controller, &key, &cluster, Timestamp::UNIX_EPOCH).unwrap()
}

/// Each step as its verb and its kind.
pub fn steps(plan: &Plan) -> Vec<String> {
    plan.steps().map(|step| format!("{} {}", step.action.verb(), step.target.kind.name)).collect()
}

/// The document once the plan's status is stored.
pub fn with_status(mut document: Value, plan: &Plan) -> Value {
    json_patch::merge(&mut document, &json!({"status": plan.status.clone().unwrap_or_else(|| json!({}))}));
    document
}

//! AIM's kinds, and objects that stand ready.

use serde_json::{Value, json};

use crate::harness::kinds::{Kind, kind};
use crate::harness::{Api, Document, Object, manifest, merged};

const API: &str = "aim.eai.amd.com/v1alpha1";

pub const SERVICE: Kind = kind(API, "AIMService");
pub const MODEL: Kind = kind(API, "AIMModel");
pub const CLUSTER_MODEL: Kind = kind(API, "AIMClusterModel");
pub const MODEL_SOURCE: Kind = kind(API, "AIMClusterModelSource");
pub const TEMPLATE: Kind = kind(API, "AIMServiceTemplate");
pub const CLUSTER_TEMPLATE: Kind = kind(API, "AIMClusterServiceTemplate");
pub const CACHE: Kind = kind(API, "AIMTemplateCache");
pub const ARTIFACT: Kind = kind(API, "AIMArtifact");
pub const CONFIG: Kind = kind(API, "AIMRuntimeConfig");
pub const CLUSTER_CONFIG: Kind = kind(API, "AIMClusterRuntimeConfig");

pub const PAUSED: &str = "aim.eai.amd.com/reconciliation-paused";

/// Creates an object that its controller leaves alone, and writes its status.
#[track_caller]
pub fn prepared(api: &Api, kind: Kind, name: &str, spec: impl Document, status: impl Document) -> Object {
    let object = api.create(merged(manifest(kind, name, spec), json!({"metadata": {"annotations": {PAUSED: "true"}}})));
    object.patch_status(status);
    object
}

/// A source of 1Gi on Hugging Face.
pub fn weights(model_id: &str) -> Value {
    json!({"modelId": model_id, "sourceUri": format!("hf://{model_id}"), "size": "1Gi"})
}

impl Object {
    /// Waits for `status.status`.
    #[track_caller]
    pub fn wait_for_aim_status(&self, status: &str) -> Value {
        self.wait_to_match(json!({"status": {"status": status}}))
    }
}

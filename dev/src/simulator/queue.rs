//! A queue with endless quota: it resumes whatever Kueue would be asked to admit.

use std::sync::Arc;

use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::{Api, Client, ResourceExt};
use serde_json::{Value, json};

use super::Script;

pub(super) const LABEL: &str = "kueue.x-k8s.io/queue-name";

pub(super) const KINDS: [QueuedKind; 3] = [
    QueuedKind { group: "batch", kind: "Job", flag: &["spec", "suspend"] },
    QueuedKind { group: "ray.io", kind: "RayJob", flag: &["spec", "suspend"] },
    QueuedKind { group: "ray.io", kind: "RayService", flag: &["spec", "rayClusterConfig", "suspend"] },
];

#[derive(Clone, Copy)]
pub(super) struct QueuedKind {
    group: &'static str,
    kind: &'static str,
    /// The path of the suspend flag.
    flag: &'static [&'static str],
}

impl QueuedKind {
    pub fn resource(self) -> ApiResource {
        ApiResource::from_gvk(&GroupVersionKind::gvk(self.group, "v1", self.kind))
    }

    pub async fn admit(self, client: Client, object: Arc<DynamicObject>, script: Script) -> kube::Result<Action> {
        let suspended = self.flag.iter().fold(&object.data, |value, key| &value[key]) == &Value::Bool(true);
        if script.admit && suspended && object.metadata.deletion_timestamp.is_none() {
            let mut patch = self.flag.iter().rev().fold(json!(false), |value, &key| json!({key: value}));
            patch["metadata"] = json!({"resourceVersion": object.resource_version()});
            let namespace = object.namespace().unwrap_or_default();
            let parameters =
                PatchParams { field_manager: Some("simulated-queue".to_owned()), ..PatchParams::default() };
            Api::<DynamicObject>::namespaced_with(client, &namespace, &self.resource())
                .patch(&object.name_any(), &parameters, &Patch::Merge(patch))
                .await?;
        }
        Ok(Action::await_change())
    }
}

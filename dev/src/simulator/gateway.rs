//! A gateway of every name, which accepts every route and carries no traffic.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::{Api, Client, ResourceExt};
use serde_json::{Value, json};

use super::Script;

pub(super) fn resource() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("gateway.networking.k8s.io", "v1", "HTTPRoute"))
}

pub(super) async fn accept(client: Client, route: Arc<DynamicObject>, script: Script) -> kube::Result<Action> {
    let generation = json!(route.metadata.generation);
    let is_judged = route.data["status"]["parents"][0]["conditions"][0]["observedGeneration"] == generation;
    if script.accept_routes && !is_judged {
        let conditions = ["Accepted", "ResolvedRefs"].map(|name| {
            json!({
                "type": name,
                "status": "True",
                "reason": name,
                "message": "The gateway is simulated",
                "observedGeneration": generation,
                "lastTransitionTime": Time(Timestamp::now()),
            })
        });
        let parents: Vec<Value> = (route.data["spec"]["parentRefs"].as_array().into_iter().flatten())
            .map(|parent| json!({"parentRef": parent, "controllerName": "usher.example/simulator", "conditions": conditions}))
            .collect();
        let patch = Patch::Merge(json!({"status": {"parents": parents}}));
        Api::<DynamicObject>::namespaced_with(client, &route.namespace().unwrap_or_default(), &resource())
            .patch_status(&route.name_any(), &PatchParams::default(), &patch)
            .await?;
    }
    Ok(Action::await_change())
}

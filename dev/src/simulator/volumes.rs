//! A provisioner for every storage class. The controller-manager does the binding.

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_openapi::api::core::v1::{HostPathVolumeSource, PersistentVolume, PersistentVolumeClaim, PersistentVolumeSpec};
use k8s_openapi::api::storage::v1::StorageClass;
use kube::api::{DeleteParams, ObjectMeta, PostParams};
use kube::runtime::controller::Action;
use kube::{Api, Client, Resource, ResourceExt};

use super::Script;

const PROVISIONER: &str = "usher-dev/simulator";
const PROVISIONED_BY: &str = "pv.kubernetes.io/provisioned-by";

pub(super) fn default_class() -> StorageClass {
    StorageClass {
        metadata: annotated("simulated".to_owned(), "storageclass.kubernetes.io/is-default-class", "true"),
        provisioner: PROVISIONER.to_owned(),
        allow_volume_expansion: Some(true),
        ..StorageClass::default()
    }
}

/// Makes a volume that is reserved for the claim.
pub(super) async fn provision(
    client: Client,
    claim: Arc<PersistentVolumeClaim>,
    script: Script,
) -> kube::Result<Action> {
    let wanted = claim.spec.clone().unwrap_or_default();
    if !script.bind_volumes || wanted.volume_name.is_some() || claim.metadata.deletion_timestamp.is_some() {
        return Ok(Action::await_change());
    }
    let name = format!("pvc-{}", claim.uid().unwrap_or_default());
    let volume = PersistentVolume {
        spec: Some(PersistentVolumeSpec {
            claim_ref: Some(claim.object_ref(&())),
            access_modes: wanted.access_modes,
            capacity: wanted.resources.and_then(|resources| resources.requests),
            storage_class_name: wanted.storage_class_name,
            volume_mode: wanted.volume_mode,
            // A volume needs a source, though nothing ever mounts it.
            host_path: Some(HostPathVolumeSource { path: format!("/simulated/{name}"), type_: None }),
            ..PersistentVolumeSpec::default()
        }),
        metadata: annotated(name, PROVISIONED_BY, PROVISIONER),
        status: None,
    };
    match Api::all(client).create(&PostParams::default(), &volume).await {
        Err(kube::Error::Api(status)) if status.is_already_exists() => Ok(Action::await_change()),
        outcome => outcome.map(|_| Action::await_change()),
    }
}

/// Deletes a provisioned volume whose claim is gone.
pub(super) async fn reclaim(client: Client, volume: Arc<PersistentVolume>, _: Script) -> kube::Result<Action> {
    let released = volume.status.as_ref().and_then(|status| status.phase.as_deref()) == Some("Released");
    let provisioned_here = volume.annotations().get(PROVISIONED_BY).is_some_and(|by| by == PROVISIONER);
    if released && provisioned_here && volume.metadata.deletion_timestamp.is_none() {
        Api::<PersistentVolume>::all(client).delete_opt(&volume.name_any(), &DeleteParams::default()).await?;
    }
    Ok(Action::await_change())
}

fn annotated(name: String, key: &str, value: &str) -> ObjectMeta {
    let annotations = BTreeMap::from([(key.to_owned(), value.to_owned())]);
    ObjectMeta { name: Some(name), annotations: Some(annotations), ..ObjectMeta::default() }
}

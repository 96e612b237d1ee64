//! Who holds a name in the workspace, which the whole cluster shares.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Deserialize;
use usher_crds::{
    Meta, Object,
    beamlit::status::{RemoteCopy, SyncStatus},
};

use crate::view::{Shape, View, Watch};

/// The part of the metadata that decides between rivals.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Birth {
    creation_timestamp: Option<Time>,
}

/// An object that has a copy in the workspace.
pub trait Claimant: Shape {
    const FINALIZER: &str;

    fn wanted(&self, meta: &Meta) -> RemoteCopy;
    fn record(&self) -> &SyncStatus;
    fn birth(&self) -> &Birth;
}

/// The values under which [`holder`] finds an object.
pub(super) fn of<T: Claimant>(object: &T, meta: &Meta) -> Vec<String> {
    if meta.is_terminating() && !meta.has_finalizer(T::FINALIZER) {
        return Vec::new();
    }
    let wanted = (!meta.is_terminating()).then(|| object.wanted(meta));
    object.record().copies().chain(&wanted).map(RemoteCopy::claim).collect()
}

/// The oldest of those that have recorded a name, or else of those that want it.
pub fn holder<T: Claimant>(view: &View, watch: &'static Watch<T>, copy: &RemoteCopy) -> Option<Arc<Object<T>>> {
    let claim = copy.claim();
    let only_wants = |object: &Object<T>| object.body.record().copies().all(|recorded| recorded.claim() != claim);
    let claimants = view.indexed(watch, &claim).into_iter();
    claimants.min_by(|one, other| (only_wants(one), seniority(one)).cmp(&(only_wants(other), seniority(other))))
}

/// Sorts the oldest first. Creation times have whole seconds, so names break ties.
pub(super) fn seniority<T: Claimant>(object: &Object<T>) -> (Option<&Time>, &str, &str) {
    (object.body.birth().creation_timestamp.as_ref(), &object.meta.namespace, &object.meta.name)
}

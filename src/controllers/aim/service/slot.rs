//! The place of a service's InferenceService or route.

use std::sync::Arc;

use usher_crds::{
    Meta, Object,
    aim::{keys, service},
};
use usher_webhooks::view::{Filter, Shape, Watch};

use crate::{
    controllers::aim::{health::Health, labels::label, pass::Pass},
    kernel::Child,
};

pub const OURS: Filter = Filter::HasLabel(keys::SERVICE);

pub struct Slot<T> {
    /// What the child is called, or will be.
    pub name: String,
    pub live: Option<Arc<Object<T>>>,
    /// Why it cannot be made now.
    pub obstacle: Option<Health>,
}

/// The index by which a service finds its child under any name.
pub fn by_owner(child: &Meta) -> Vec<String> {
    child.controller().map(|owner| format!("{}/{}", child.namespace, owner.uid)).into_iter().collect()
}

impl<T: Shape> Slot<T> {
    /// `fallback` is for when another service has the usual name.
    pub fn find(pass: &Pass, watch: &'static Watch<T>, [usual, fallback]: [String; 2]) -> Self {
        let (cx, service, kind) = (pass.cx, pass.meta, watch.source.kind);
        if !cx.serves(kind) {
            let absent = Health::degraded("CRDNotInstalled", format!("the CRD {} is not installed", kind.crd_name()));
            return Self { name: usual, live: None, obstacle: Some(absent) };
        }
        if let Some(child) = cx.indexed(watch, &format!("{}/{}", service.namespace, service.uid)).into_iter().next() {
            return Self::of(pass, kind.name, child.meta.name.clone(), Some(child));
        }
        // A service may wait hours for its weights, so the API server is asked only once a create has met something.
        let holder_of = |name: &str| {
            if !cx.found_taken(kind).any(|taken| taken == name) {
                return cx.get(watch, &service.namespace, name);
            }
            match cx.child(watch, service, name) {
                Child::Owned(holder) | Child::Foreign(holder) => Some(holder),
                Child::Missing => None,
            }
        };
        let holder = holder_of(&usual);
        let rival = holder.as_ref().and_then(|holder| holder.meta.controller());
        if rival.is_some_and(|rival| rival.is(&service::KIND) && rival.name != service.name) {
            let holder = holder_of(&fallback);
            return Self::of(pass, kind.name, fallback, holder);
        }
        Self::of(pass, kind.name, usual, holder)
    }

    fn of(pass: &Pass, kind: &str, name: String, holder: Option<Arc<Object<T>>>) -> Self {
        let obstacle = holder.as_ref().and_then(|holder| {
            let (meta, service) = (&holder.meta, pass.meta);
            // What `kubectl delete --cascade=orphan` left of this service's namesake goes on serving.
            let is_orphan = meta.controller().is_none() && meta.label(keys::SERVICE) == Some(&label(&service.name));
            let is_ours = meta.is_controlled_by(service) || is_orphan;
            let is_namesakes =
                meta.controller().is_some_and(|owner| owner.is(&service::KIND) && owner.name == service.name);
            if meta.is_terminating() || (is_namesakes && !is_ours) {
                return Some(Health::progressing(
                    "ResourceNotReady",
                    format!("the previous {kind} {name} is being deleted"),
                ));
            }
            (!is_ours).then(|| Health::failed("NameConflict", format!("{kind} {name} exists and belongs to another")))
        });
        Self { live: holder.filter(|_| obstacle.is_none()), name, obstacle }
    }
}

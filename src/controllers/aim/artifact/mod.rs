//! AIMArtifact: measures a source, claims a volume for it, and downloads it there once.
//!
//! Jobs expire, so the record that the weights are there is in the status. Only the deletion of the claim drops it.

mod binding;
mod claim;
mod download;
mod job;
mod size;
#[cfg(test)]
mod tests;

use usher_crds::{
    Kind, Meta, Object,
    aim::{
        CacheMode, State,
        artifact::{Artifact, ArtifactSpec, ArtifactStatus},
    },
};
use usher_webhooks::aim::{cluster::ARTIFACTS, faults_of};

use self::claim::Claim;
use super::{
    health::Health,
    pass::{self, Pass},
};
use crate::kernel::{Context, Controller, Plan, Step};

pub fn controllers() -> Vec<Controller> {
    vec![pass::controller(&ARTIFACTS, plan)]
}

/// Whether the weights are on the volume, whatever fault may keep the artifact from being Ready just now.
pub(super) fn has_weights(status: &ArtifactStatus) -> bool {
    status.status == State::Ready || download::is_verified(status)
}

fn plan(artifact: &Object<Artifact>, cx: &Context) -> Plan {
    let Artifact { spec, status: stored } = &artifact.body;
    pass::plan(artifact, cx, None, |pass, status| {
        status.mode =
            Some(if pass.meta.owner_references.is_empty() { CacheMode::Shared } else { CacheMode::Dedicated });
        // Before any fault, which would take a bare Ready, and so the record, with it.
        if has_weights(stored) {
            download::record(pass, size::known(spec, stored), status);
        }
        match faults_of(spec) {
            Some(faults) => pass.report("Spec", Health::invalid("InvalidSpec", faults)),
            None => advance(pass, spec, has_weights(stored), status),
        }
    })
}

fn advance(pass: &mut Pass, spec: &ArtifactSpec, is_filled: bool, status: &mut ArtifactStatus) {
    let may_report_progress = binding::keep(pass, is_filled);
    let size = match size::known(spec, status) {
        Some(size) => {
            job::MEASURE.cancel(pass);
            Some(size)
        }
        None if is_filled => None,
        None => match size::measure(pass, spec, status) {
            None => return,
            measured => measured,
        },
    };
    status.display_size = size.map(size::display).unwrap_or_default();
    match (claim::keep(pass, spec, size, is_filled, status), size) {
        (Claim::Present, Some(size)) if !is_filled => download::run(pass, spec, size, may_report_progress, status),
        (Claim::Present | Claim::Taken, _) => {}
        (Claim::Gone { name_is_free }, size) => {
            // The old record and Job must be gone for good first, or either could pass for the new volume's.
            let is_forgotten = download::forget(pass, status) && !is_filled;
            if let Some(size) = size.filter(|_| name_is_free && is_forgotten && pass.has_config) {
                claim::create(pass, spec, size);
            }
        }
    }
}

/// Puts back the labels of a child that is otherwise never changed, and gives it the annotations that it lacks.
fn restore_meta(kind: &'static Kind, live: &Meta, wanted: Meta) -> Option<Step> {
    Step::edit_meta(kind, live, |meta| {
        meta.labels.extend(wanted.labels);
        for (key, value) in wanted.annotations {
            meta.annotations.entry(key).or_insert(value);
        }
    })
}

//! Edits that could not take effect, and so are refused rather than ignored.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;
use usher_crds::{
    Amount, Duration,
    kaiwo::{Mode, WorkloadSpec, WorkloadStatus, condition, storage::Storage},
    to_json,
};

use super::Workload;
use crate::{Findings, findings::quoted};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    status: WorkloadStatus,
}

pub(super) fn check(workload: &Workload, mode: Mode, old: &Workload, old_json: &str, findings: &mut Findings) {
    let Stored { status } = serde_json::from_str(old_json).unwrap_or_default();
    if mode.is_job() && (status.start_time.is_some() || status.phase.is_final()) {
        for field in changed_fields(&workload.spec, &old.spec) {
            let message = "Forbidden: the job has started, so only duration can change; delete and recreate the job";
            findings.fault(format_args!("spec.{field}"), message);
        }
    } else if status.conditions.holding(condition::PVC_READY).is_some() && workload.spec.storage.storage_enabled {
        check_bound_claims(&workload.spec.storage, &old.spec.storage, findings);
    }
}

fn changed_fields(new: &WorkloadSpec, old: &WorkloadSpec) -> BTreeSet<String> {
    let [new, old] = [new, old]
        .map(|spec| to_json(&WorkloadSpec { duration: Duration::default(), version: String::new(), ..spec.clone() }));
    let fields = [&new, &old].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    fields.filter(|field| new.get(field) != old.get(field)).cloned().collect()
}

fn check_bound_claims(new: &Storage, old: &Storage, findings: &mut Findings) {
    for (field, new, old) in [
        ("storageClassName", new.storage_class_name.as_str(), old.storage_class_name.as_str()),
        ("accessMode", new.access_mode(), old.access_mode()),
    ] {
        if new != old {
            findings.invalid(
                format_args!("spec.storage.{field}"),
                new,
                format_args!("must stay {}: the claims are bound", quoted(old)),
            );
        }
    }
    for (new, old) in new.sections().into_iter().zip(old.sections()) {
        if Amount::parse(new.size).is_some_and(|size| Some(size) < Amount::parse(old.size)) {
            let expected = format_args!("must be at least {}: a bound claim cannot shrink", old.size);
            findings.invalid(format_args!("spec.storage.{}.storageSize", new.field), new.size, expected);
        }
    }
}

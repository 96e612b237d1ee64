//! A KaiwoJob that only reports on the native Job of its name.

use k8s_openapi::jiff::SignedDuration;
use usher_crds::{
    Meta,
    kaiwo::{Phase, kaiwo_job},
};
use usher_webhooks::kaiwo::{native::is_opted_in, workload::is_mirror};

use super::{admission, draft::Draft, job, main_child::MainChild, pod_health};
use crate::{
    controllers::kaiwo::native::{NATIVE_JOBS, is_ownerless_mirror},
    kernel::{Context, Step},
};

/// A native Job's pods carry no label that a watch selects, so while it starts they are read this often.
const POD_POLL: SignedDuration = SignedDuration::from_secs(15);

pub fn is_one(meta: &Meta, cx: &Context) -> bool {
    let beside_its_job = || cx.get(&NATIVE_JOBS, &meta.namespace, &meta.name).is_some_and(|job| is_opted_in(&job.meta));
    is_mirror(meta) || (is_ownerless_mirror(meta) && beside_its_job())
}

pub fn follow(mirror: &Meta, cx: &Context, draft: &mut Draft) {
    let (namespace, name) = (&mirror.namespace, &mirror.name);
    let native = cx.get(&NATIVE_JOBS, namespace, name).or_else(|| cx.get_fresh(&NATIVE_JOBS, namespace, name));
    // With its Job gone, the mirror is the garbage collector's.
    let Some(native) = native.filter(|job| mirror.controller().is_none_or(|owner| owner.uid == job.meta.uid)) else {
        return;
    };
    if !is_opted_in(&native.meta) {
        return draft.plan.push(Step::delete(&kaiwo_job::KIND, mirror));
    }
    let job = MainChild::of(&NATIVE_JOBS, &native);
    if let Some(outcome) = &job.progress.outcome {
        return job::record(outcome, &job, mirror, cx, draft);
    }
    admission::report(Some(&job), !job.progress.suspended, cx, mirror, draft);
    draft.derive_phase(job.progress.running);
    let mut problem = None;
    if draft.status.phase == Phase::Starting {
        problem = pod_health::diagnose(&job, &pod_health::fresh_job_pods(&job.meta, cx), cx, draft);
        draft.plan.wake_by(cx.now.checked_add(POD_POLL).unwrap_or(cx.now));
    }
    pod_health::set(problem.as_ref(), draft);
}

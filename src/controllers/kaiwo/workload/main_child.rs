//! Finding a workload's main child, whichever kind it has, and keeping its metadata.

use usher_crds::{
    Kind, LazySpec, Meta, Object,
    kaiwo::{Mode, keys},
    kueue, ray,
};
use usher_webhooks::view::Watch;

use super::{build, resolved::Resolved, run::Run};
use crate::{
    controllers::kaiwo::children::{APP_WRAPPERS, DEPLOYMENTS, JOBS, MainKind, Progress, RAY_JOBS, RAY_SERVICES},
    kernel::{Child, Context, Step},
};

pub struct MainChild {
    pub kind: &'static Kind,
    pub meta: Meta,
    pub progress: Progress,
    /// Empty for the kinds that are never updated in place.
    pub spec: LazySpec,
}

pub enum Found {
    Owned(Box<MainChild>),
    Missing,
    /// The RayService of an AppWrapper that is gone, on its way out too.
    Leaving,
    /// Somebody else's object of this kind has the name.
    Foreign(&'static Kind),
}

impl Found {
    pub fn owned(&self) -> Option<&MainChild> {
        match self {
            Self::Owned(child) => Some(child),
            _ => None,
        }
    }
}

impl MainChild {
    pub fn of<T: MainKind>(watch: &Watch<T>, Object { meta, body }: &Object<T>) -> Self {
        Self {
            kind: watch.source.kind,
            meta: meta.clone(),
            progress: body.progress(meta),
            spec: body.spec().cloned().unwrap_or_default(),
        }
    }

    /// The child of any mode that the caches hold.
    pub fn cached(kind: &Kind, owner: &Meta, cx: &Context) -> Option<Self> {
        fn of<T: MainKind>(watch: &'static Watch<T>, owner: &Meta, cx: &Context) -> Option<MainChild> {
            cx.cached_child(watch, owner, &owner.name).map(|child| MainChild::of(watch, &child))
        }
        if Mode::of_kind(kind).contains(&Mode::Job) {
            of(&JOBS, owner, cx).or_else(|| of(&RAY_JOBS, owner, cx))
        } else {
            let wrapper = || of(&APP_WRAPPERS, owner, cx).map(|wrapper| wrapper.with_wrapped(cx));
            of(&DEPLOYMENTS, owner, cx).or_else(|| of(&RAY_SERVICES, owner, cx)).or_else(wrapper)
        }
    }

    /// The child that exists, even if the mode has changed since; else whatever holds the mode's name.
    pub fn find(run: &Run) -> Found {
        fn of<T: MainKind>(watch: &'static Watch<T>, run: &Run) -> Found {
            match run.cx.child(watch, run.meta(), &run.meta().name) {
                Child::Missing => Found::Missing,
                Child::Owned(child) => Found::Owned(Box::new(MainChild::of(watch, &child))),
                Child::Foreign(other) if was_wrapped_for(&other.meta, run.meta()) => Found::Leaving,
                Child::Foreign(_) => Found::Foreign(watch.source.kind),
            }
        }
        if let Some(child) = Self::cached(run.kind, run.meta(), run.cx) {
            return Found::Owned(Box::new(child));
        }
        match run.mode {
            Mode::Job => of(&JOBS, run),
            Mode::RayJob => of(&RAY_JOBS, run),
            Mode::Deployment => of(&DEPLOYMENTS, run),
            Mode::RayService => match (of(&RAY_SERVICES, run), of(&APP_WRAPPERS, run)) {
                (own @ Found::Owned(_), _) => own,
                (_, Found::Owned(wrapper)) => Found::Owned(Box::new(wrapper.with_wrapped(run.cx))),
                (Found::Missing, wrapper) => wrapper,
                (service, _) => service,
            },
        }
    }

    /// Whether Kaiwo's own operator made it, and Usher has not yet taken it over.
    pub fn is_unstamped(&self) -> bool {
        self.meta.annotation(keys::SPEC_HASH).is_none() && !self.meta.is_terminating()
    }

    /// Whether it is as Kaiwo's own operator made it. It is left alone until the spec changes.
    pub fn is_adopted(&self) -> bool {
        self.meta.annotation(keys::RESOLVED).is_none()
    }

    fn with_wrapped(mut self, cx: &Context) -> Self {
        if let Some(service) = cx.get(&RAY_SERVICES, &self.meta.namespace, &self.meta.name) {
            let wrapped = service.body.progress(&service.meta);
            (self.progress.running, self.progress.degraded) = (wrapped.running, wrapped.degraded);
        }
        self
    }
}

fn was_wrapped_for(other: &Meta, workload: &Meta) -> bool {
    other.label(keys::RUN_ID) == Some(&workload.uid)
        && other.controller().is_some_and(|owner| owner.is(&ray::APP_WRAPPER))
}

/// Takes over a child by giving it the spec's digest, which restarts nothing.
pub fn stamp(run: &Run, child: &MainChild) -> Option<Step> {
    Step::edit_meta(child.kind, &child.meta, |meta| {
        meta.annotations.insert(keys::SPEC_HASH.to_owned(), run.spec_hash.clone());
        hold(run, meta);
    })
}

/// Passes on the workload's labels to a child whose spec is not applied. Kueue's labels stay as they are,
/// since it refuses a change to them once the child is resumed.
pub fn relabel(run: &Run, resolved: &Resolved, child: &MainChild) -> Option<Step> {
    Step::edit_meta(child.kind, &child.meta, |meta| {
        if !child.is_adopted() {
            let mut wanted = build::meta(run, resolved);
            let ours = |key: &str| !key.starts_with(kueue::PREFIX);
            for key in
                meta.annotations.remove(keys::INHERITED).iter().flat_map(|list| list.split(',')).filter(|key| ours(key))
            {
                meta.labels.remove(key);
            }
            meta.labels.extend(wanted.labels.into_iter().filter(|(key, _)| ours(key)));
            meta.annotations.extend(wanted.annotations.remove_entry(keys::INHERITED));
        }
        hold(run, meta);
    })
}

/// Keeps the child in the watches, and a job readable until its outcome is recorded.
fn hold(run: &Run, meta: &mut Meta) {
    meta.labels.insert(keys::RUN_ID.to_owned(), run.meta().uid.clone());
    if run.mode.is_job() && !meta.has_finalizer(keys::FINALIZER) {
        meta.finalizers.push(keys::FINALIZER.to_owned());
    }
}

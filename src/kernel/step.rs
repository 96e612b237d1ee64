//! One write that a plan asks for.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::{Value, json};
use usher_crds::{Kind, LazySpec, Meta, digest, to_json};
use usher_webhooks::view::Key;

use super::{difference::covers, plan::Notice};

/// On a kept object: a digest of what was last applied, which shows when a field has been dropped.
const APPLIED: &str = "usher/applied";

/// An object that should exist. The kernel adds `apiVersion`, at the version that is served, and `kind`.
pub struct Manifest {
    pub kind: &'static Kind,
    pub meta: Meta,
    /// Its other top-level fields, such as `spec`.
    pub body: Value,
}

/// An object as it is, in the form of a [`Manifest`].
pub struct Live<'a> {
    pub meta: &'a Meta,
    pub body: Value,
}

impl<'a> Live<'a> {
    pub fn of_spec(meta: &'a Meta, spec: &LazySpec) -> Self {
        let mut body = json!({});
        body["spec"] = spec.read().unwrap_or_default();
        Self { meta, body }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub kind: &'static Kind,
    pub key: Key,
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.kind.name, self.key)
    }
}

#[derive(Debug, PartialEq, Hash)]
pub enum Action {
    Create(Value),
    /// A server-side apply. With `inherit`, the fields of whoever created the object become Usher's first.
    Apply {
        object: Value,
        inherit: bool,
    },
    /// A JSON merge patch.
    Patch(Value),
    Delete {
        foreground: bool,
    },
}

impl Action {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Create(_) => "create",
            Self::Apply { .. } => "apply",
            Self::Patch(_) => "patch",
            Self::Delete { .. } => "delete",
        }
    }
}

/// The object that a step was planned on. If that has changed since, the step is dropped and planned anew.
#[derive(Clone, Debug)]
pub struct Basis {
    pub uid: String,
    pub version: String,
}

impl Basis {
    pub(super) fn of(meta: &Meta) -> Self {
        Self { uid: meta.uid.clone(), version: meta.resource_version.clone() }
    }
}

#[derive(Debug)]
pub struct Step {
    pub target: Target,
    pub action: Action,
    pub(super) basis: Option<Basis>,
    pub notices: Vec<Notice>,
    pub(super) failure_reason: Option<String>,
}

impl Step {
    /// Creates an object that is not applied afterwards, but patched or replaced.
    pub fn create(Manifest { kind, meta, mut body }: Manifest) -> Self {
        body["metadata"] = to_json(&meta);
        Self { basis: None, ..Self::on(kind, &meta, Action::Create(body)) }
    }

    /// Creates an object, or puts back Usher's fields in it; nothing if they are all in place.
    pub fn keep(manifest: Manifest, live: Option<&Live>) -> Option<Self> {
        let body = manifest.body.clone();
        Self::keep_blended(manifest, body, live)
    }

    /// Like [`Self::keep`], but sends `blend`: the body plus the live values of fields that a partner
    /// writes and that an apply would wipe. A change in those alone causes no write.
    pub fn keep_blended(mut manifest: Manifest, mut blend: Value, live: Option<&Live>) -> Option<Self> {
        let applied = digest(&(&manifest.meta, &manifest.body));
        manifest.meta.annotations.insert(APPLIED.to_owned(), applied);
        let metadata = to_json(&manifest.meta);
        if live.is_some_and(|live| covers(&to_json(live.meta), &metadata) && covers(&live.body, &blend)) {
            return None;
        }
        blend["metadata"] = metadata;
        let inherit = live.is_some_and(|live| live.meta.annotation(APPLIED).is_none());
        let step = Self::on(manifest.kind, &manifest.meta, Action::Apply { object: blend, inherit });
        Some(Self { basis: live.map(|live| Basis::of(live.meta)), ..step })
    }

    /// Applies an object that the plan itself has found to differ. Unlike [`Self::keep`] it adds no annotation,
    /// for a partner that copies annotations to pods and so would restart them.
    pub fn apply(Manifest { kind, meta, mut body }: Manifest, live: Option<&Meta>) -> Self {
        body["metadata"] = to_json(&meta);
        let action = Action::Apply { object: body, inherit: live.is_some() };
        Self { basis: live.map(Basis::of), ..Self::on(kind, &meta, action) }
    }

    pub fn patch(kind: &'static Kind, live: &Meta, patch: Value) -> Self {
        Self::on(kind, live, Action::Patch(patch))
    }

    /// Creates an object, or patches it where it differs; nothing if it does not. Unlike [`Self::keep`] it also
    /// undoes what others have added: to any list in the manifest, and at the JSON pointers in `exact`.
    pub fn hold(manifest: Manifest, live: Option<&Live>, exact: &[&str]) -> Option<Self> {
        let Some(live) = live else { return Some(Self::create(manifest)) };
        let mut wanted = live.body.clone();
        for pointer in exact {
            wanted.pointer_mut(pointer).map(Value::take);
        }
        json_patch::merge(&mut wanted, &manifest.body);
        let metadata = meta_patch(live.meta, |meta| {
            meta.labels.extend(manifest.meta.labels);
            meta.annotations.extend(manifest.meta.annotations);
        });
        Self::patch_both(manifest.kind, live.meta, super::merge_patch(&live.body, &wanted), metadata)
    }

    /// Patches whatever `edit` changes in the metadata; nothing if it changes nothing.
    pub fn edit_meta(kind: &'static Kind, live: &Meta, edit: impl FnOnce(&mut Meta)) -> Option<Self> {
        Self::patch_both(kind, live, None, meta_patch(live, edit))
    }

    /// One patch for the body and the metadata; nothing if there is neither.
    pub fn patch_both(
        kind: &'static Kind,
        live: &Meta,
        mut body: Option<Value>,
        metadata: Option<Value>,
    ) -> Option<Self> {
        if let Some(metadata) = metadata {
            body.get_or_insert_default()["metadata"] = metadata;
        }
        body.map(|patch| Self::patch(kind, live, patch))
    }

    pub fn remove_finalizer(kind: &'static Kind, live: &Meta, finalizer: &str) -> Option<Self> {
        Self::edit_meta(kind, live, |meta| meta.finalizers.retain(|held| held != finalizer))
    }

    pub fn delete(kind: &'static Kind, live: &Meta) -> Self {
        Self::on(kind, live, Action::Delete { foreground: false })
    }

    /// Deletes an object that stays visible until its dependants are gone.
    pub fn delete_foreground(kind: &'static Kind, live: &Meta) -> Self {
        Self::on(kind, live, Action::Delete { foreground: true })
    }

    /// Records an event if the step succeeds.
    pub fn announce(mut self, notice: Notice) -> Self {
        self.notices.push(notice);
        self
    }

    /// Records a warning event with this reason if the API server refuses the step.
    pub fn warn_if_refused(self, reason: String) -> Self {
        Self { failure_reason: Some(reason), ..self }
    }

    pub fn creates(&self) -> bool {
        self.basis.is_none()
    }

    /// The same for the same write to the same object, whatever that object's version.
    pub(super) fn identity(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.target, &self.action, self.basis.as_ref().map(|basis| &basis.uid)).hash(&mut hasher);
        hasher.finish()
    }

    fn on(kind: &'static Kind, meta: &Meta, action: Action) -> Self {
        let target = Target { kind, key: Key::of(meta) };
        Self { target, action, basis: Some(Basis::of(meta)), notices: Vec::new(), failure_reason: None }
    }
}

/// The merge patch for an edit of cached metadata.
pub fn meta_patch(live: &Meta, edit: impl FnOnce(&mut Meta)) -> Option<Value> {
    let mut wanted = live.clone();
    edit(&mut wanted);
    if wanted == *live {
        return None;
    }
    // A cache may hold only some labels and annotations, so neither map may ever be removed whole.
    let [live, wanted] = [live, &wanted].map(|meta| {
        let mut json = to_json(meta);
        (json["labels"], json["annotations"]) = (to_json(&meta.labels), to_json(&meta.annotations));
        json
    });
    super::merge_patch(&live, &wanted)
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use usher_crds::builtin::CONFIG_MAP;

    use super::*;

    fn manifest(data: &Value) -> Manifest {
        Manifest { kind: &CONFIG_MAP, meta: Meta::named("ns", "a"), body: json!({"data": data}) }
    }

    #[test]
    fn a_kept_object_is_written_only_when_it_drifts_or_a_field_is_dropped() {
        let data = json!({"a": "1", "b": "2"});
        let Action::Apply { object, .. } = Step::keep(manifest(&data), None).unwrap().action else { panic!() };
        let meta = Meta::deserialize(&object["metadata"]).unwrap();
        let live = |data: Value| Live { meta: &meta, body: json!({"data": data}) };
        assert!(Step::keep(manifest(&data), Some(&live(json!({"a": "1", "b": "2", "theirs": "3"})))).is_none());
        assert!(Step::keep(manifest(&data), Some(&live(json!({"a": "edited", "b": "2"})))).is_some());
        assert!(Step::keep(manifest(&json!({"a": "1"})), Some(&live(data))).is_some());
    }

    #[test]
    fn a_held_object_loses_additions_only_in_lists_and_where_it_is_exact() {
        let wanted = || manifest(&json!({"list": [1], "map": {"ours": 1}}));
        let body = json!({"data": {"list": [1], "map": {"ours": 1, "theirs": 2}}, "more": 3});
        let mut live = Live { meta: &Meta::named("ns", "a"), body };
        assert!(Step::hold(wanted(), Some(&live), &["/absent"]).is_none());
        live.body["data"]["list"] = json!([1, 2]);
        let step = Step::hold(wanted(), Some(&live), &["/data/map", "/more"]).unwrap();
        assert_eq!(step.action, Action::Patch(json!({"data": {"list": [1], "map": {"theirs": null}}, "more": null})));
    }

    #[test]
    fn removing_the_last_cached_annotation_spares_the_uncached_ones() {
        let live = Meta { annotations: [("ours".into(), "1".into())].into(), ..Meta::default() };
        assert_eq!(meta_patch(&live, |meta| meta.annotations.clear()), Some(json!({"annotations": {"ours": null}})));
    }
}

//! A ModelServing's children, as the caches hold them. What a child is follows from its owner and its name;
//! its labels only get it into the cache.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::Deserialize;
use usher_crds::{Labels, LazySpec, Meta, Object, builtin, kthena::keys, volcano};
use usher_webhooks::view::{Filter, Shape, Watch};

use super::{
    facts::{Facts, Phase, PodFacts, PodId, number},
    record::Record,
};
use crate::{
    controllers::pod_state::{PodState, Stage},
    kernel::{Child, Context},
};

pub const RECORD_KEY: &str = "record";
const OURS: Filter = Filter::HasLabel(keys::NAME);
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

pub static PODS: Watch<ServingPod> = Watch::new(&builtin::POD, OURS);
pub static SERVICES: Watch<Kept> = Watch::new(&builtin::SERVICE, OURS);
pub static POD_GROUPS: Watch<Kept> = Watch::new(&volcano::POD_GROUP, OURS);
pub static REVISIONS: Watch<StoredRevision> = Watch::new(&builtin::CONTROLLER_REVISION, OURS);
pub static RECORDS: Watch<StoredRecord> = Watch::new(&builtin::CONFIG_MAP, OURS);
static POD_GROUP_CRD: Watch<Definition> = Watch::new(&builtin::CRD, Filter::Name(POD_GROUP_CRD_NAME));
const POD_GROUP_CRD_NAME: &str = "podgroups.scheduling.volcano.sh";

fn by_serving(meta: &Meta) -> Vec<String> {
    meta.label(keys::NAME).map(|name| index_key(&meta.namespace, name)).into_iter().collect()
}

fn index_key(namespace: &str, serving: &str) -> String {
    format!("{namespace}/{serving}")
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(from = "PodState")]
pub struct ServingPod {
    pub state: PodState,
    deletion_cost: i32,
}

impl From<PodState> for ServingPod {
    fn from(state: PodState) -> Self {
        Self { state, deletion_cost: 0 }
    }
}

impl Shape for ServingPod {
    fn refine(&mut self, meta: &mut Meta) {
        self.deletion_cost = meta.annotation(DELETION_COST).and_then(|cost| cost.parse().ok()).unwrap_or(0);
        meta.annotations = Labels::new();
        meta.labels.retain(|key, _| keys::POD_LABELS.contains(&key.as_str()));
    }

    fn index(&self, meta: &Meta) -> Vec<String> {
        by_serving(meta)
    }
}

/// A child whose spec Usher keeps.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Kept {
    pub spec: LazySpec,
}

impl Shape for Kept {
    fn index(&self, meta: &Meta) -> Vec<String> {
        by_serving(meta)
    }
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct StoredRevision {
    pub data: LazySpec,
    pub revision: i64,
}

impl Shape for StoredRevision {
    fn index(&self, meta: &Meta) -> Vec<String> {
        by_serving(meta)
    }
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct StoredRecord {
    binary_data: Labels,
    /// Nothing if it is unreadable.
    #[serde(skip)]
    pub record: Option<Record>,
}

impl Shape for StoredRecord {
    fn refine(&mut self, _: &mut Meta) {
        self.record = std::mem::take(&mut self.binary_data).get(RECORD_KEY).and_then(|text| Record::decode(text));
    }

    fn index(&self, meta: &Meta) -> Vec<String> {
        by_serving(meta)
    }
}

/// Whether PodGroup's schema has `spec.subGroupPolicy`, which Volcano 1.14 brought.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(from = "serde_json::Value")]
struct Definition {
    has_sub_groups: bool,
}

impl From<serde_json::Value> for Definition {
    fn from(crd: serde_json::Value) -> Self {
        let versions = crd["spec"]["versions"].as_array().into_iter().flatten();
        let mut ours = versions.filter(|version| version["name"] == volcano::POD_GROUP.version);
        let field = "/schema/openAPIV3Schema/properties/spec/properties/subGroupPolicy";
        Self { has_sub_groups: ours.any(|version| version.pointer(field).is_some()) }
    }
}

impl Shape for Definition {}

pub fn volcano_has_sub_groups(cx: &Context) -> bool {
    cx.get(&POD_GROUP_CRD, "", POD_GROUP_CRD_NAME).is_some_and(|crd| crd.body.has_sub_groups)
}

/// The children of one kind, by name.
pub struct Brood<T: 'static> {
    watch: &'static Watch<T>,
    /// Those that the ModelServing controls, and ownerless ones with its label.
    pub ours: BTreeMap<String, Arc<Object<T>>>,
    /// The names that somebody else's objects are known to hold.
    pub taken: BTreeSet<String>,
}

impl<T: Shape> Brood<T> {
    pub fn gather(watch: &'static Watch<T>, serving: &Meta, cx: &Context) -> Self {
        let mut brood = Self { watch, ours: BTreeMap::new(), taken: BTreeSet::new() };
        for child in cx.indexed(watch, &index_key(&serving.namespace, &serving.name)) {
            let name = child.meta.name.clone();
            if child.meta.controller().is_none() || child.meta.is_controlled_by(serving) {
                brood.ours.insert(name, child);
            } else {
                brood.taken.insert(name);
            }
        }
        for name in cx.found_taken(watch.source.kind) {
            brood.confirm(name, serving, cx);
        }
        brood
    }

    /// Asks the API server about a name that the cache does not have.
    pub fn confirm(&mut self, name: &str, serving: &Meta, cx: &Context) {
        if self.ours.contains_key(name) {
            return;
        }
        match cx.child(self.watch, serving, name) {
            Child::Owned(child) => drop(self.ours.insert(name.to_owned(), child)),
            Child::Foreign(_) => drop(self.taken.insert(name.to_owned())),
            Child::Missing => {}
        }
    }

    pub fn has_live(&self, name: &str) -> bool {
        self.ours.get(name).is_some_and(|child| !child.meta.is_terminating())
    }

    /// Those that are Usher's to delete, and have not been told to go.
    pub fn deletable(&self) -> impl Iterator<Item = &Meta> {
        self.ours.values().map(|child| &child.meta).filter(|meta| meta.controller().is_some() && !meta.is_terminating())
    }
}

pub struct Children {
    pub pods: Brood<ServingPod>,
    pub services: Brood<Kept>,
    pub pod_groups: Brood<Kept>,
    pub revisions: Brood<StoredRevision>,
}

impl Children {
    pub fn gather(serving: &Meta, record: Option<&Record>, cx: &Context) -> Self {
        let mut pods = Brood::gather(&PODS, serving, cx);
        // An ownerless pod is taken in at adoption, and at no other time.
        let was_adopted = |name: &str| {
            let seat = PodId::parse(&serving.name, name)?.seat;
            record?.groups.get(&seat.group)?.roles.get(seat.role)?.get(&seat.index).map(|instance| instance.adopted)
        };
        let strangers = pods.ours.extract_if(.., |name, pod| {
            pod.meta.controller().is_none() && record.is_some() && was_adopted(name) != Some(true)
        });
        pods.taken.extend(strangers.map(|(name, _)| name));
        Self {
            pods,
            services: Brood::gather(&SERVICES, serving, cx),
            pod_groups: Brood::gather(&POD_GROUPS, serving, cx),
            revisions: Brood::gather(&REVISIONS, serving, cx),
        }
    }

    pub fn facts(&self, serving: &str) -> Facts<'_> {
        let pods = self.pods.ours.iter().filter_map(|(name, pod)| Some((PodId::parse(serving, name)?, pod_facts(pod))));
        let ordinal = |name: &str| number(name.strip_prefix(serving)?.strip_prefix('-')?);
        Facts {
            pods: pods.collect(),
            services: self
                .services
                .deletable()
                .filter_map(|meta| Some(PodId::parse(serving, &meta.name)?.seat))
                .collect(),
            pod_groups: self.pod_groups.deletable().filter_map(|meta| ordinal(&meta.name)).collect(),
        }
    }
}

fn pod_facts(Object { meta, body: pod }: &Object<ServingPod>) -> PodFacts {
    let phase = match pod.state.stage {
        _ if meta.is_terminating() => Phase::Terminating,
        Stage::Unseen { .. } | Stage::Unplaced | Stage::Placed => Phase::Pending,
        Stage::Running { ready: false } => Phase::Running,
        Stage::Running { ready: true } => Phase::Ready,
        Stage::Succeeded | Stage::Failed => Phase::Ended,
    };
    PodFacts { phase, restarts: pod.state.restarts, deletion_cost: pod.deletion_cost.into() }
}

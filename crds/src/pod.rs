//! The parts of a pod template that Usher reads or sets. Everything else passes through.

use std::collections::{BTreeMap, BTreeSet};

use crate::{EmbeddedMeta, Quantity, Rest, selector::Requirement};

/// Quantities by resource name.
pub type ResourceList = BTreeMap<String, Quantity>;

open_structs! {
    pub struct PodTemplate {
        pub metadata: EmbeddedMeta,
        pub spec: PodSpec,
    }

    pub struct PodSpec {
        pub containers: Vec<Container>,
        pub init_containers: Vec<Container>,
        pub volumes: Vec<Volume>,
        pub restart_policy: String,
        pub scheduler_name: String,
        pub runtime_class_name: String,
        pub security_context: Option<SecurityContext>,
        pub image_pull_secrets: Vec<NameRef>,
        pub affinity: Affinity,
        pub node_selector: crate::Labels,
        pub tolerations: Vec<Toleration>,
        pub scheduling_gates: Vec<NameRef>,
    }

    pub struct Container {
        pub name: String,
        pub image: String,
        pub image_pull_policy: String,
        pub command: Vec<String>,
        pub env: Vec<EnvVar>,
        pub resources: Resources,
        pub volume_mounts: Vec<VolumeMount>,
    }

    pub struct EnvVar {
        pub name: String,
        pub value: String,
        pub value_from: Option<Rest>,
    }

    pub struct Resources {
        pub requests: ResourceList,
        pub limits: ResourceList,
    }

    pub struct SecurityContext {
        pub run_as_user: Option<i64>,
        pub run_as_group: Option<i64>,
        pub fs_group: Option<i64>,
    }

    pub struct VolumeMount {
        pub name: String,
        pub mount_path: String,
        pub sub_path: String,
    }

    pub struct Volume {
        pub name: String,
        pub empty_dir: Option<EmptyDir>,
        pub secret: Option<SecretSource>,
        pub config_map: Option<NameRef>,
        pub persistent_volume_claim: Option<ClaimSource>,
    }

    pub struct EmptyDir {
        pub medium: String,
        pub size_limit: Option<Quantity>,
    }

    pub struct SecretSource {
        pub secret_name: String,
        pub items: Vec<KeyToPath>,
    }

    pub struct KeyToPath {
        pub key: String,
        pub path: String,
    }

    pub struct ClaimSource {
        pub claim_name: String,
    }

    pub struct NameRef {
        pub name: String,
    }

    pub struct Affinity {
        pub node_affinity: NodeAffinity,
    }

    pub struct NodeAffinity {
        #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
        pub required: NodeSelector,
    }

    pub struct NodeSelector {
        pub node_selector_terms: Vec<NodeSelectorTerm>,
    }

    pub struct NodeSelectorTerm {
        pub match_expressions: Vec<Requirement>,
    }

    pub struct Toleration {
        pub key: String,
        pub operator: String,
        pub value: String,
        pub effect: String,
        pub toleration_seconds: Option<i64>,
    }

    pub struct Taint {
        pub key: String,
        pub value: String,
        pub effect: String,
    }
}

impl PodSpec {
    /// Main and init containers.
    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().chain(&self.init_containers)
    }

    pub fn all_containers_mut(&mut self) -> impl Iterator<Item = &mut Container> {
        self.containers.iter_mut().chain(&mut self.init_containers)
    }

    /// Adds a volume and mounts it in every container.
    pub fn mount_everywhere(&mut self, volume: Volume, mount_path: &str, sub_path: &str) {
        let mount = VolumeMount { sub_path: sub_path.to_owned(), ..VolumeMount::new(&volume.name, mount_path) };
        self.all_containers_mut().for_each(|container| container.volume_mounts.push(mount.clone()));
        self.volumes.push(volume);
    }

    /// Appends the pull secrets that are not yet listed.
    pub fn add_pull_secrets(&mut self, secrets: &[NameRef]) {
        let mut listed: BTreeSet<_> = self.image_pull_secrets.iter().map(|secret| secret.name.clone()).collect();
        self.image_pull_secrets.extend(secrets.iter().filter(|secret| listed.insert(secret.name.clone())).cloned());
    }
}

impl Container {
    /// Appends variables. A repeated name keeps its first place and takes its last value, so that
    /// `$(NAME)` in the variables after it still resolves.
    pub fn add_env(&mut self, added: impl IntoIterator<Item = EnvVar>) {
        let mut places = BTreeMap::new();
        for variable in std::mem::take(&mut self.env).into_iter().chain(added) {
            let place = *places.entry(variable.name.clone()).or_insert(self.env.len());
            match self.env.get_mut(place) {
                Some(earlier) => *earlier = variable,
                None => self.env.push(variable),
            }
        }
    }
}

impl Resources {
    /// Requests and limits of CPU and memory, each as `(cpu, memory)`.
    pub fn of(requests: (&str, &str), limits: (&str, &str)) -> Self {
        let list = |(cpu, memory): (&str, &str)| [("cpu".into(), cpu.into()), ("memory".into(), memory.into())].into();
        Self { requests: list(requests), limits: list(limits), ..Self::default() }
    }

    /// How many whole units of `resource` are stated, as a limit or else as a request.
    pub fn count(&self, resource: &str) -> Option<i64> {
        Some(self.limits.get(resource).or(self.requests.get(resource))?.amount()?.ceil())
    }
}

impl NodeAffinity {
    /// The same, with the values of each requirement in order.
    pub fn sorted(&self) -> Self {
        let mut affinity = self.clone();
        let terms = affinity.required.node_selector_terms.iter_mut();
        terms.flat_map(|term| &mut term.match_expressions).for_each(|requirement| requirement.values.sort());
        affinity
    }
}

impl EnvVar {
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        Self { name: name.to_owned(), value: value.into(), ..Self::default() }
    }
}

impl NameRef {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl VolumeMount {
    pub fn new(name: &str, mount_path: &str) -> Self {
        Self { name: name.to_owned(), mount_path: mount_path.to_owned(), ..Self::default() }
    }
}

impl Volume {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn claim(name: &str, claim_name: String) -> Self {
        Self {
            persistent_volume_claim: Some(ClaimSource { claim_name, ..ClaimSource::default() }),
            ..Self::named(name)
        }
    }

    /// Projects each `(key, path)` of the Secret, or all of it when there are none.
    pub fn secret<'a>(name: &str, secret_name: &str, items: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let item = |(key, path): (&str, &str)| KeyToPath { key: key.into(), path: path.into(), ..KeyToPath::default() };
        let items = items.into_iter().map(item).collect();
        let source = SecretSource { secret_name: secret_name.to_owned(), items, ..SecretSource::default() };
        Self { secret: Some(source), ..Self::named(name) }
    }
}

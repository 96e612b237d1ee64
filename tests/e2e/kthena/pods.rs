//! A namespace's pods at one moment, what tests do to them, and how many were ready over time.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde_json::{Value, json};
use usher_dev::PodScript;

use super::fixtures::key;
use crate::harness::kinds::POD;
use crate::harness::{Api, Document, History, assert_matches, items, text};

/// Pods by name, as they were when listed.
pub struct Pods {
    api: Api,
    by_name: BTreeMap<String, Value>,
}

impl Deref for Pods {
    type Target = BTreeMap<String, Value>;

    fn deref(&self) -> &Self::Target {
        &self.by_name
    }
}

impl Pods {
    #[track_caller]
    pub fn now(api: &Api) -> Self {
        let by_name = api.list(POD, "").into_iter().map(|pod| (text(&pod["metadata"]["name"]).to_owned(), pod));
        Self { api: api.clone(), by_name: by_name.collect() }
    }

    pub fn names(&self) -> Vec<&str> {
        self.keys().map(String::as_str).collect()
    }

    /// The ordinals of their groups.
    #[track_caller]
    pub fn groups(&self) -> Vec<u32> {
        let mut ordinals: Vec<u32> = self.keys().map(|name| name.split('-').nth(1).unwrap().parse().unwrap()).collect();
        ordinals.sort_unstable();
        ordinals.dedup();
        ordinals
    }

    /// Those whose names hold one of `parts`, such as `m-2` or `decode`. Each part must match a pod.
    #[track_caller]
    pub fn of(&self, parts: &[&str]) -> Self {
        self.select(parts, true)
    }

    #[track_caller]
    pub fn except(&self, parts: &[&str]) -> Self {
        self.select(parts, false)
    }

    #[track_caller]
    fn select(&self, parts: &[&str], wanted: bool) -> Self {
        for part in parts {
            assert!(self.keys().any(|name| name.contains(part)), "no pod of {part} in {:?}", self.names());
        }
        let mut by_name = self.by_name.clone();
        by_name.retain(|name, _| parts.iter().any(|part| name.contains(part)) == wanted);
        assert!(!by_name.is_empty(), "no pod is selected from {:?}", self.names());
        Self { api: self.api.clone(), by_name }
    }

    /// Each still exists under its UID and is not being deleted.
    #[track_caller]
    pub fn assert_kept(&self) {
        let now = Self::now(&self.api);
        for (name, pod) in self.iter() {
            let metadata = &now.get(name).unwrap_or(&Value::Null)["metadata"];
            assert_eq!(metadata["uid"], pod["metadata"]["uid"], "{name} was not kept");
            assert!(metadata["deletionTimestamp"].is_null(), "{name} is being deleted");
        }
    }

    /// Waits for a successor of the same name to each, and returns those.
    #[track_caller]
    pub fn wait_to_be_replaced(&self) -> Self {
        let mut by_name = BTreeMap::new();
        for (name, pod) in self.iter() {
            by_name.insert(name.clone(), self.api.object(POD, name).wait_to_replace(pod));
        }
        Self { api: self.api.clone(), by_name }
    }

    #[track_caller]
    pub fn assert_each_matches(&self, pattern: impl Document) {
        let pattern = pattern.json();
        assert!(!self.is_empty(), "there are no pods");
        for pod in self.values() {
            assert_matches(pod, &pattern);
        }
    }

    #[track_caller]
    pub fn assert_image(&self, image: &str) {
        self.assert_each_matches(json!({"spec": {"containers": [{"image": image}]}}));
    }

    #[track_caller]
    pub fn assert_revision(&self, revision: &str) {
        self.assert_each_matches(json!({"metadata": {"labels": {key("revision"): revision}}}));
    }

    #[track_caller]
    pub fn delete(&self, name: &str) {
        self.api.object(POD, name).delete();
    }

    /// Once deleted, the pod stays until it is released.
    #[track_caller]
    pub fn hold(&self, name: &str) {
        self.api.object(POD, name).patch("metadata: {finalizers: [example.com/hold]}");
    }

    #[track_caller]
    pub fn release(&self, name: &str) {
        self.api.object(POD, name).patch("metadata: {finalizers: null}");
    }

    #[track_caller]
    pub fn wait_until_terminating(&self, name: &str) {
        self.api.object(POD, name).wait_until("to be terminating", |pod| {
            pod["metadata"].get("deletionTimestamp").map(drop).ok_or_else(|| "it is not".to_owned())
        });
    }

    /// Restarts the pod's container, which then runs without being ready.
    #[track_caller]
    pub fn restart(&self, name: &str) {
        let pod = self.api.object(POD, name);
        let count = restarts(&pod.get()) + 1;
        self.api.pod_becomes(&self[name], PodScript::Exit(1));
        pod.wait_to_match(json!({"status": {"containerStatuses": [{"restartCount": count}]}}));
        self.api.pod_becomes(&self[name], PodScript::Unready);
    }

    /// Gives the pods these deletion costs, in the order of their names, and Usher the time to see them.
    #[track_caller]
    pub fn set_costs(&self, costs: &[i32]) {
        assert_eq!(costs.len(), self.len());
        for (name, cost) in self.keys().zip(costs) {
            let annotations = json!({"controller.kubernetes.io/pod-deletion-cost": cost.to_string()});
            self.api.object(POD, name).patch(json!({"metadata": {"annotations": annotations}}));
        }
        self.api.audit().settle();
    }
}

pub fn is_ready(pod: &Value) -> bool {
    pod["metadata"]["deletionTimestamp"].is_null()
        && pod["status"]["phase"] == "Running"
        && items(&pod["status"]["conditions"]).iter().any(|it| it["type"] == "Ready" && it["status"] == "True")
}

pub fn restarts(pod: &Value) -> u64 {
    pod["status"]["containerStatuses"][0]["restartCount"].as_u64().unwrap_or(0)
}

/// The fewest units that were ready at any moment. A unit is `size` pods that share the value of the label `unit`.
#[track_caller]
pub fn fewest_ready(history: &History, unit: &str, size: usize) -> usize {
    let unit = key(unit);
    let count = |pods: &BTreeMap<&str, &Value>| {
        let mut ready = BTreeMap::<&str, usize>::new();
        for pod in pods.values().filter(|pod| is_ready(pod)) {
            *ready.entry(text(&pod["metadata"]["labels"][&unit])).or_default() += 1;
        }
        ready.values().filter(|&&pods| pods == size).count()
    };
    let changes = history.changes();
    let mut pods: BTreeMap<_, _> = history.start.iter().map(|pod| (text(&pod["metadata"]["name"]), pod)).collect();
    let mut fewest = count(&pods);
    for change in &changes {
        pods.remove(change.name());
        pods.extend((!change.gone).then(|| (change.name(), &change.object)));
        fewest = fewest.min(count(&pods));
    }
    fewest
}

//! Manifests and steps that several ModelServing scenarios use.

use serde_json::{Value, json};
use usher_dev::PodScript;

use super::pods::{Pods, is_ready};
use crate::harness::kinds::{Kind, MODEL_SERVING, QUOTA};
use crate::harness::{Api, Document, Object, items, manifest, merged, text};

pub const OLD: &str = "registry.example/model:1";
pub const NEW: &str = "registry.example/model:2";
/// Cannot be pulled, in a namespace where [`launch`] or [`run_pods`] has been called.
pub const BROKEN: &str = "registry.example/model:absent";

/// The full key of one of the family's labels.
pub fn key(short: &str) -> String {
    format!("modelserving.volcano.sh/{short}")
}

pub fn labels(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(short, value)| (key(short), json!(value))).collect()
}

/// A role with a worker template only if it has workers.
pub fn role(name: &str, instances: u32, workers: u32) -> Value {
    let template = json!({"spec": {"containers": [{"name": "main", "image": OLD}]}});
    let mut role = json!({"name": name, "replicas": instances, "workerReplicas": workers, "entryTemplate": template});
    if workers > 0 {
        role["workerTemplate"] = template;
    }
    role
}

/// `role` with the pod spec of each of its templates changed.
pub fn with_pods(mut role: Value, change: impl Fn(&mut Value)) -> Value {
    for template in ["entryTemplate", "workerTemplate"] {
        if let Some(template) = role.get_mut(template) {
            change(&mut template["spec"]);
        }
    }
    role
}

/// The ModelServing `m` on the default scheduler, with `spec` merged in.
pub fn serving(groups: u32, roles: &[Value], spec: impl Document) -> Value {
    let base = json!({"replicas": groups, "schedulerName": "default-scheduler", "template": {"roles": roles}});
    manifest(MODEL_SERVING, "m", merged(base, spec))
}

/// The same with one pod in each group, of the role `serve`.
pub fn simple(groups: u32, spec: impl Document) -> Value {
    serving(groups, &[role("serve", 1, 0)], spec)
}

/// The part of a spec that holds this `rollingUpdateConfiguration`.
pub fn rolling(configuration: &str) -> Value {
    json!({"rolloutStrategy": {"type": "ServingGroupRollingUpdate", "rollingUpdateConfiguration": configuration.json()}})
}

/// From now on pods turn ready, except those of the image [`BROKEN`].
pub fn run_pods(api: &Api) {
    api.pods_become(PodScript::Ready);
    let (reason, message) = ("ImagePullBackOff".to_owned(), "no such tag".to_owned());
    api.pods_of_image_become(BROKEN, PodScript::Waiting { reason, message });
}

/// Creates a ModelServing and waits until it is available.
#[track_caller]
pub fn launch(api: &Api, manifest: Value) -> (Object, Pods) {
    run_pods(api);
    let serving = api.create(manifest);
    let pods = serving.wait_until_available();
    (serving, pods)
}

/// Creates a quota and waits until it is in force.
#[track_caller]
pub fn limit_pods(api: &Api, count: u32) -> Object {
    let quota = api.create(manifest(QUOTA, "few-pods", json!({"hard": {"pods": count.to_string()}})));
    quota.wait_to_match("status: {used: {pods: '0'}}");
    quota
}

/// Waits until the objects of this kind that carry the label of `m` are exactly these.
#[track_caller]
pub fn wait_for_children(api: &Api, kind: Kind, names: &[&str]) -> Vec<Value> {
    api.eventually(&format!("each {} to be one of {names:?}", kind.name), || {
        let children = api.list(kind, &format!("{}=m", key("name")));
        let seen: Vec<&str> = children.iter().map(|child| text(&child["metadata"]["name"])).collect();
        if seen == names { Ok(children) } else { Err(format!("{seen:?}")) }
    })
}

pub trait Serving {
    /// Waits until the status is of the latest spec and says Available, and every pod is ready.
    fn wait_until_available(&self) -> Pods;
    /// Replaces a role by what `change` makes of it.
    fn edit_role(&self, name: &str, change: impl Fn(Value) -> Value);
    fn set_instances(&self, role: &str, instances: u32);
    fn set_image(&self, role: &str, image: &str);
    fn update_revision(&self) -> String;
    /// The owner reference that its children have.
    fn as_owner(&self) -> Value;
}

impl Serving for Object {
    #[track_caller]
    fn wait_until_available(&self) -> Pods {
        self.wait_until("to be Available", |serving| {
            let status = &serving["status"];
            if status["observedGeneration"] != serving["metadata"]["generation"] {
                return Err("the status is of an earlier generation".to_owned());
            }
            if !items(&status["conditions"]).iter().any(|it| it["type"] == "Available" && it["status"] == "True") {
                return Err("it is not".to_owned());
            }
            let pods = Pods::now(&self.api);
            let unready = pods.iter().find(|(_, pod)| !is_ready(pod));
            unready.map_or(Ok(()), |(name, _)| Err(format!("it is, but {name} is not ready")))
        });
        Pods::now(&self.api)
    }

    #[track_caller]
    fn edit_role(&self, name: &str, change: impl Fn(Value) -> Value) {
        self.edit(|serving| {
            let roles = serving["spec"]["template"]["roles"].as_array_mut().unwrap();
            let role = roles.iter_mut().find(|role| role["name"] == name).unwrap();
            *role = change(role.take());
        });
    }

    #[track_caller]
    fn set_instances(&self, role: &str, instances: u32) {
        self.edit_role(role, |role| merged(role, json!({"replicas": instances})));
    }

    #[track_caller]
    fn set_image(&self, role: &str, image: &str) {
        self.edit_role(role, |role| with_pods(role, |pod| pod["containers"][0]["image"] = json!(image)));
    }

    #[track_caller]
    fn update_revision(&self) -> String {
        text(&self.get()["status"]["updateRevision"]).to_owned()
    }

    #[track_caller]
    fn as_owner(&self) -> Value {
        json!({
            "apiVersion": MODEL_SERVING.api_version,
            "kind": MODEL_SERVING.name,
            "name": self.name,
            "uid": self.get()["metadata"]["uid"],
            "controller": true,
            "blockOwnerDeletion": true,
        })
    }
}

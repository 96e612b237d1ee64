//! The parties that a model's image brings in: its registry, and the containers of its Jobs.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use usher_dev::{PodScript, Registry};

use crate::harness::kinds::{POD, SECRET};
use crate::harness::{Api, Object, text};

pub const DEPLOYMENTS_LABEL: &str = "com.amd.aim.model.recommendedDeployments";

/// A GPU model, a count, a metric and a precision.
pub type Profile<'a> = (&'a str, u32, &'a str, &'a str);

/// A simulated registry that only this namespace's test uses.
pub fn registry(api: &Api) -> Registry {
    api.registries.host(&format!("{}.registry.example", api.namespace))
}

/// The labels of an image of the model `acme/tiny` that recommends these profiles.
pub fn model_labels(profiles: &[Profile]) -> BTreeMap<String, String> {
    let deployment = |(gpu, count, metric, precision): &Profile| json!({"gpuModel": gpu, "gpuCount": count, "metric": metric, "precision": precision});
    BTreeMap::from([
        ("com.amd.aim.model.canonicalName".to_owned(), "acme/tiny".to_owned()),
        (DEPLOYMENTS_LABEL.to_owned(), profiles.iter().map(deployment).collect::<Value>().to_string()),
    ])
}

/// Pushes `repository:tag` with [`model_labels`], and returns the image's full name.
pub fn push_model(registry: &Registry, image: &str, profiles: &[Profile]) -> String {
    let (repository, tag) = image.split_once(':').unwrap();
    registry.push(repository, tag, &model_labels(profiles));
    format!("{}/{image}", registry.host)
}

pub fn pull_secret(name: &str, host: &str, user: &str, password: &str) -> Value {
    let config = json!({"auths": {host: {"username": user, "password": password}}});
    json!({
        "apiVersion": SECRET.api_version,
        "kind": SECRET.name,
        "metadata": {"name": name},
        "type": "kubernetes.io/dockerconfigjson",
        "stringData": {".dockerconfigjson": config.to_string()},
    })
}

/// What discovery prints for an optimized profile whose weights are the 1.5 GiB of `hf://acme/tiny`.
pub fn discovery_log((gpu, count, metric, precision): Profile) -> String {
    let metadata = json!({
        "engine": "vllm", "gpu": gpu, "gpu_count": count, "metric": metric, "precision": precision, "type": "optimized",
    });
    let found = json!([{
        "profile": {"metadata": metadata, "engine_args": {"tensor-parallel-size": count}},
        "models": [{"name": "acme/tiny", "source": "hf://acme/tiny", "size_gb": 1.5}],
    }]);
    format!("{found}\n")
}

/// Waits for the Job to have a pod that has not ended, and has that print `log` and exit.
#[track_caller]
pub fn end_job(job: &Object, exit_code: i32, log: &str) {
    let pod = job.api.eventually(&format!("{job} to have a pending pod"), || {
        let uid = job.try_get().ok_or("there is no such Job")?["metadata"]["uid"].clone();
        let pods = job.api.list(POD, &format!("batch.kubernetes.io/controller-uid={}", text(&uid)));
        let is_live = |pod: &Value| !["Succeeded", "Failed"].contains(&text(&pod["status"]["phase"]));
        pods.into_iter().find(is_live).ok_or_else(|| "it has none".to_owned())
    });
    job.api.script(|script| drop(script.logs_by_uid.insert(text(&pod["metadata"]["uid"]).to_owned(), log.to_owned())));
    job.api.pod_becomes(&pod, PodScript::Exit(exit_code));
}

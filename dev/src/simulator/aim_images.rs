//! What AIM's images would say and do if they were there: their labels, their logs and a download's progress.
//!
//! All of it is made up from names, so that any image and any model works.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{Container, PodSpec};
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::{Api, Client};
use serde_json::json;

const WEIGHTS_GIB: f64 = 1.5;
const WEIGHTS_BYTES: i64 = 3 << 29;

/// The labels of the image in a repository.
pub(super) fn labels(repository: &str) -> BTreeMap<String, String> {
    let deployment =
        |gpu, count, metric| json!({"gpuModel": gpu, "gpuCount": count, "metric": metric, "precision": "fp8"});
    let deployments = json!([
        deployment("MI300X", 1, "latency"),
        deployment("MI300X", 2, "throughput"),
        deployment("MI325X", 1, "latency"),
    ]);
    BTreeMap::from([
        ("org.opencontainers.image.description".to_owned(), "A simulated image".to_owned()),
        ("com.amd.aim.model.canonicalName".to_owned(), model_id(repository)),
        ("com.amd.aim.model.recommendedDeployments".to_owned(), deployments.to_string()),
    ])
}

/// What a container has printed.
pub(super) fn log(container: &Container) -> String {
    match container.name.as_str() {
        "discovery" => discovered_profile(container),
        "check-size" => {
            let url = container.args.iter().flatten().next();
            format!("{}\n", json!({"url": url, "sizeBytes": WEIGHTS_BYTES}))
        }
        _ => "This container is simulated, and runs nothing.\n".to_owned(),
    }
}

/// Does what a downloader does to the status of its artifact, if the pod is one.
pub(super) async fn report_progress(client: Client, pod: &PodSpec, percentage: i64) -> kube::Result<()> {
    let Some(container) = pod.containers.iter().find(|container| container.name == "model-download") else {
        return Ok(());
    };
    let (Some(namespace), Some(name)) =
        (variable(container, "ARTIFACT_NAMESPACE"), variable(container, "ARTIFACT_NAME"))
    else {
        return Ok(());
    };
    let total = variable(container, "EXPECTED_SIZE_BYTES").and_then(|size| size.parse().ok()).unwrap_or(WEIGHTS_BYTES);
    let percentage = percentage.clamp(0, 100);
    let progress = json!({
        "percentage": percentage,
        "displayPercentage": format!("{percentage} %"),
        "downloadedBytes": total.saturating_mul(percentage) / 100,
        "totalBytes": total,
    });
    let kind = ApiResource::from_gvk(&GroupVersionKind::gvk("aim.eai.amd.com", "v1alpha1", "AIMArtifact"));
    let patch = Patch::Merge(json!({"status": {"progress": progress}}));
    let artifacts = Api::<DynamicObject>::namespaced_with(client, namespace, &kind);
    match artifacts.patch_status(name, &PatchParams::default(), &patch).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => Ok(()),
        outcome => outcome.map(drop),
    }
}

fn discovered_profile(container: &Container) -> String {
    let asked = |name, default| variable(container, name).unwrap_or(default);
    let count: u32 = asked("AIM_GPU_COUNT", "1").parse().unwrap_or(1);
    let model = model_id(container.image.as_deref().unwrap_or_default());
    let metadata = json!({
        "engine": "vllm",
        "gpu": asked("AIM_GPU_MODEL", "MI300X"),
        "gpu_count": count,
        "metric": asked("AIM_METRIC", "latency"),
        "precision": asked("AIM_PRECISION", "fp8"),
        "type": "optimized",
    });
    let found = json!([{
        "filename": "simulated.yaml",
        "profile": {"metadata": metadata, "engine_args": {"tensor-parallel-size": count}},
        "models": [{"name": model, "source": format!("hf://{model}"), "size_gb": WEIGHTS_GIB}],
    }]);
    format!("{found:#}\n")
}

/// `owner/name`, from the last two segments of an image's repository.
fn model_id(image: &str) -> String {
    let mut segments = image.rsplit('/');
    let name = segments.next().and_then(|last| last.split([':', '@']).next()).unwrap_or_default();
    let owner = segments.next().filter(|owner| !owner.contains(['.', ':'])).unwrap_or("library");
    format!("{owner}/{name}")
}

fn variable<'a>(container: &'a Container, name: &str) -> Option<&'a str> {
    container.env.iter().flatten().rfind(|variable| variable.name == name)?.value.as_deref()
}

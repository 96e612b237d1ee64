//! Manifests and steps that several Kaiwo scenarios use.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use usher_dev::PodScript;

use crate::harness::kinds::{JOB, KAIWO_CONFIG, KAIWO_JOB, KAIWO_QUEUE_CONFIG, KAIWO_SERVICE, PRIORITY_CLASS};
use crate::harness::{Api, Document, Mode, Object, named};
pub use crate::harness::{manifest, merged};

pub const IMAGE: &str = "registry.example/app:1";
pub const GPU_POOL: &str = "nvidia-teslak80-8gpu-14core-57gi";
pub const CPU_POOL: &str = "cpu-only-0gpu-14core-57gi";

/// A KaiwoJob small enough for any number to be scheduled, with `spec` merged in.
pub fn job(name: &str, spec: impl Document) -> Value {
    manifest(KAIWO_JOB, name, merged(merged(small_spec(), "entrypoint: sleep 1"), spec))
}

/// The same for a KaiwoService.
pub fn service(name: &str, spec: impl Document) -> Value {
    manifest(KAIWO_SERVICE, name, merged(small_spec(), spec))
}

fn small_spec() -> Value {
    json!({"image": IMAGE, "resources": {"requests": {"cpu": "10m", "memory": "16Mi"}}})
}

/// A plain Job that has nothing to do with Kaiwo.
pub fn native_job(name: &str) -> Value {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "main", "image": IMAGE}]});
    manifest(JOB, name, json!({"template": {"spec": pod}}))
}

pub fn priority_class(name: &str) -> Value {
    merged(manifest(PRIORITY_CLASS, name, "{}"), "{spec: null, value: 100}")
}

/// The pod spec of a Job, Deployment or Ray group.
pub fn pod_spec(owner_spec: &Value) -> &Value {
    &owner_spec["template"]["spec"]
}

pub fn first_container(owner_spec: &Value) -> &Value {
    &pod_spec(owner_spec)["containers"][0]
}

pub fn env<'a>(container: &'a Value, name: &str) -> &'a Value {
    &named(&container["env"], name)["value"]
}

pub fn queue_config(api: &Api) -> Object {
    api.object(KAIWO_QUEUE_CONFIG, "kaiwo")
}

/// Merges `spec` into the KaiwoConfig and waits until Usher has seen it.
#[track_caller]
pub fn configure(api: &Api, spec: impl Document) {
    // Most settings show nowhere until they are used, so a default image of its own marks each edit.
    static EDITS: AtomicUsize = AtomicUsize::new(0);
    let marker = format!("registry.example/default:{}", EDITS.fetch_add(1, Ordering::Relaxed));
    let config = api.object(KAIWO_CONFIG, "kaiwo");
    config.wait_to_exist();
    config.patch(json!({"spec": merged(spec.json(), json!({"ray": {"defaultRayImage": marker}}))}));
    api.eventually("Usher to see the KaiwoConfig", || {
        let image = api.try_create(manifest(KAIWO_JOB, "probe", "{}"), Mode::DryRun).accepted()["spec"]["image"].take();
        if image == marker { Ok(()) } else { Err(format!("the default image is {image}")) }
    });
}

pub trait Kaiwo {
    /// Waits for `status.status`, and returns the object.
    fn wait_for_phase(&self, phase: &str) -> Value;
    /// Resumes a Job or RayJob, once it exists, as Kueue would.
    fn admit(&self);
    /// Takes a KaiwoJob in plain mode to RUNNING.
    fn run(&self);
}

impl Kaiwo for Object {
    #[track_caller]
    fn wait_for_phase(&self, phase: &str) -> Value {
        self.wait_to_match(json!({"status": {"status": phase}}))
    }

    #[track_caller]
    fn admit(&self) {
        self.wait_to_exist();
        self.patch("spec: {suspend: false}");
    }

    #[track_caller]
    fn run(&self) {
        self.api.pods_become(PodScript::Ready);
        self.namesake(JOB).admit();
        self.wait_for_phase("RUNNING");
    }
}

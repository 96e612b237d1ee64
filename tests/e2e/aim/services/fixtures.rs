//! Services, all that they need, and a KServe that is played by hand.

use serde_json::{Value, json};
use usher_dev::PodScript;

use crate::aim::fixtures::{CACHE, MODEL, SERVICE, TEMPLATE, prepared, weights};
use crate::harness::kinds::{INFERENCE_SERVICE, Kind, POD};
use crate::harness::{Api, Document, Object, manifest, merged, text};

pub const GATEWAY: &str = "routing: {enabled: true, gatewayRef: {name: public}}";

/// A service of the model `tiny`, changed by a merge patch for its spec.
pub fn service(name: &str, change: impl Document) -> Value {
    manifest(SERVICE, name, merged(json!({"model": {"name": "tiny"}}), change))
}

pub fn ready_model(api: &Api, name: &str) -> Object {
    prepared(api, MODEL, name, "image: acme/tiny:1", "status: Ready")
}

/// Optimized for latency at fp8 on one MI300X, unless `profile` says otherwise.
pub fn ready_template(api: &Api, kind: Kind, name: &str, model: &str, profile: impl Document) -> Object {
    let usual = "{type: optimized, gpu: MI300X, gpuCount: 1, metric: latency, precision: fp8}";
    let status = json!({
        "status": "Ready",
        "profile": {"metadata": merged(usual.json(), profile)},
        "resolvedHardware": {"gpu": {"requests": 1, "model": "MI300X"}},
        "modelSources": [weights(&format!("acme/{name}"))],
    });
    prepared(api, kind, name, json!({"modelName": model}), status)
}

/// The model `tiny` and its template `base`, which is returned.
pub fn catalogue(api: &Api) -> Object {
    ready_model(api, "tiny");
    ready_template(api, TEMPLATE, "base", "tiny", "{}")
}

/// The same, with the weights cached.
pub fn stocked_catalogue(api: &Api) -> Object {
    let artifact = "{name: weights, uid: u, model: acme/tiny, status: Ready, persistentVolumeClaim: filled}";
    let status = json!({"status": "Ready", "artifacts": {"weights": artifact.json()}});
    prepared(api, CACHE, "stock", "{templateName: base, templateScope: Namespace}", status);
    catalogue(api)
}

pub fn downloads_succeed(api: &Api) {
    api.script(|script| {
        script.bind_volumes = true;
        script.pods_by_container.insert("model-download".to_owned(), PodScript::Exit(0));
    });
}

/// Waits until exactly one object matches a label selector.
#[track_caller]
pub fn the_one(api: &Api, kind: Kind, selector: &str) -> Object {
    api.eventually(&format!("one {} with {selector:?}", kind.name), || match &api.list(kind, selector)[..] {
        [one] => Ok(api.object(kind, text(&one["metadata"]["name"]))),
        all => Err(format!("{} of them", all.len())),
    })
}

pub trait Serving {
    /// Waits for the one object of a kind that descends from this service.
    fn descendant(&self, kind: Kind) -> Object;
    /// Starts a pod of the service's predictor.
    fn start_pod(&self, name: &str, fate: PodScript) -> Object;
    /// Plays KServe until the InferenceService, which is returned, is ready and has the pod `<service>-0`.
    fn serve(&self) -> Object;
    /// Waits for `status.status`, with all of `words` in the message of the condition Ready.
    fn wait_to_say(&self, status: &str, words: &[&str]);
}

impl Serving for Object {
    #[track_caller]
    fn descendant(&self, kind: Kind) -> Object {
        the_one(&self.api, kind, &format!("aim.eai.amd.com/service.name={}", self.name))
    }

    #[track_caller]
    fn start_pod(&self, name: &str, fate: PodScript) -> Object {
        let labels = json!({"serving.kserve.io/inferenceservice": self.descendant(INFERENCE_SERVICE).name});
        let spec = "{nodeName: cpu-1, containers: [{name: kserve-container, image: 'acme/tiny:1'}]}";
        let pod = self.api.create(merged(manifest(POD, name, spec), json!({"metadata": {"labels": labels}})));
        self.api.pod_becomes(&pod.get(), fate);
        pod
    }

    #[track_caller]
    fn serve(&self) -> Object {
        self.start_pod(&format!("{}-0", self.name), PodScript::Ready);
        let isvc = self.descendant(INFERENCE_SERVICE);
        isvc.patch_status("conditions: [{type: Ready, status: 'True'}]");
        isvc
    }

    #[track_caller]
    fn wait_to_say(&self, status: &str, words: &[&str]) {
        self.wait_until(&format!("to be {status} and say {words:?}"), |service| {
            let mut conditions = crate::harness::items(&service["status"]["conditions"]).iter();
            let message = conditions.find(|it| it["type"] == "Ready").map_or("", |it| text(&it["message"]));
            let fits = service["status"]["status"] == status && words.iter().all(|word| message.contains(word));
            if fits { Ok(()) } else { Err(message.to_owned()) }
        });
    }
}

/// The server container of an InferenceService.
pub fn server(isvc: &Value) -> &Value {
    &isvc["spec"]["predictor"]["containers"][0]
}

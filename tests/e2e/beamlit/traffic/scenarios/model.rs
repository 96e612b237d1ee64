//! A model whose pods and remote backend are mocks, and the calls to its Service.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{self, TryRecvError};

use serde_json::{Value, json};
use usher_dev::PodScript;

use super::super::rig::{Backend, Message, call, network};
use crate::harness::kinds::{DEPLOYMENT, ENDPOINT_SLICE, Kind, POD, SERVICE, kind};
use crate::harness::{Api, Document, Object, items, manifest, merged, text};

pub const MODEL_DEPLOYMENT: Kind = kind("deployment.beamlit.com/v1alpha1", "ModelDeployment");
pub const METRICS_PORT: u16 = 9090;

/// The workload, the Service and the ModelDeployment all have its name. All its pods have the address of `pod`.
pub struct Model {
    pub api: Api,
    pub name: String,
    pub workload: Object,
    pub pod: Backend,
    pub remote: Backend,
    kind: Kind<'static>,
}

/// Gives a pod an address where something listens, and lets the simulator make it ready.
#[track_caller]
pub fn start_pod(api: &Api, pod: &Value, address: IpAddr) {
    api.object(POD, text(&pod["metadata"]["name"]))
        .patch_status(json!({"podIP": address, "podIPs": [{"ip": address}]}));
    api.pod_becomes(pod, PodScript::Ready);
}

impl Model {
    /// A Deployment with one ready pod, behind a Service with the ports `http` and `metrics`.
    #[track_caller]
    pub fn deploy(api: &Api, name: &str) -> Self {
        Self::deploy_as(api, name, DEPLOYMENT)
    }

    #[track_caller]
    pub fn deploy_as(api: &Api, name: &str, kind: Kind<'static>) -> Self {
        let [pod, remote] = [(); 2].map(|()| Backend::at(network::new_address(), None));
        let labels = json!({"app": name});
        let spec =
            json!({"nodeSelector": {"kubernetes.io/hostname": "cpu-1"}, "containers": [{"name": "a", "image": "a"}]});
        let template = json!({"metadata": {"labels": labels}, "spec": spec});
        let workload =
            api.create(manifest(kind, name, json!({"selector": {"matchLabels": labels}, "template": template})));
        let model = Self { api: api.clone(), name: name.to_owned(), workload, pod, remote, kind };
        model.start_pods(1);
        model.add_service(name);
        model
    }

    /// A Service for the model's pods, ready to be called.
    #[track_caller]
    pub fn add_service(&self, name: &str) {
        let http = json!({"name": "http", "port": 80, "targetPort": self.pod.address.port()});
        let ports = json!([http, {"name": "metrics", "port": METRICS_PORT}]);
        self.api.create(manifest(SERVICE, name, json!({"selector": {"app": self.name}, "ports": ports})));
        self.api.eventually("the Service's first endpoint", || {
            self.endpoints(name, "http").pop_first().ok_or_else(String::new)
        });
    }

    #[track_caller]
    pub fn scale(&self, replicas: usize) {
        let node = if replicas == 0 { "absent" } else { "cpu-1" };
        self.workload.patch(match self.kind.name {
            "DaemonSet" => json!({"spec": {"template": {"spec": {"nodeSelector": {"kubernetes.io/hostname": node}}}}}),
            _ => json!({"spec": {"replicas": replicas}}),
        });
        self.start_pods(replicas);
    }

    #[track_caller]
    fn start_pods(&self, count: usize) {
        let pods = self.api.eventually(&format!("{count} pods"), || {
            let pods = self.api.list(POD, &format!("app={}", self.name));
            if pods.len() == count { Ok(pods) } else { Err(format!("{} pods", pods.len())) }
        });
        for pod in pods {
            start_pod(&self.api, &pod, self.pod.address.ip());
        }
    }

    /// Creates the ModelDeployment, with its own backend and 50 %, and `change` to its `offloadingConfig`.
    #[track_caller]
    pub fn declare(&self, change: impl Document) -> Object {
        let config = json!({"behavior": {"percentage": 50}, "remoteBackend": {"host": self.remote.address}});
        let spec = json!({
            "model": self.name, "modelSourceRef": {"kind": self.kind.name, "name": self.name},
            "serviceRef": {"name": self.name, "targetPort": 80}, "offloadingConfig": merged(config, change),
        });
        self.api.create(manifest(MODEL_DEPLOYMENT, &self.name, spec))
    }

    /// As [`Self::declare`], and waits until calls go through the gateway.
    #[track_caller]
    pub fn offload(&self, change: impl Document) -> Object {
        let object = self.declare(change);
        self.wait_until_routed(&object);
        object
    }

    #[track_caller]
    pub fn wait_until_routed(&self, object: &Object) {
        object.wait_for_condition("Routed", true, "Rewired");
        self.api.eventually("the Service to lead to the gateway alone", || {
            let endpoints = self.endpoints(&self.name, "http");
            if endpoints.contains(&self.pod.address) { Err(format!("{endpoints:?}")) } else { Ok(()) }
        });
    }

    /// Waits until the Service is as its user made it, and nothing of Usher's is left beside it.
    #[track_caller]
    pub fn wait_until_restored(&self) {
        let untouched =
            json!({"metadata": {"labels": null, "annotations": null}, "spec": {"selector": {"app": self.name}}});
        self.workload.namesake(SERVICE).wait_to_match(untouched);
        self.api.object(SERVICE, &format!("{}-beamlit", self.name)).wait_to_go();
        assert_eq!(self.endpoints(&self.name, "http"), [self.pod.address].into());
    }

    /// The ready addresses in a Service's slices, as kube-proxy reads them.
    #[track_caller]
    pub fn endpoints(&self, service: &str, port: &str) -> BTreeSet<SocketAddr> {
        let mut found = BTreeSet::new();
        for slice in self.api.list(ENDPOINT_SLICE, &format!("kubernetes.io/service-name={service}")) {
            for port in items(&slice["ports"]).iter().filter(|it| it["name"] == port) {
                let ready = items(&slice["endpoints"]).iter().filter(|it| it["conditions"]["ready"] != false);
                found.extend(ready.map(|it| {
                    format!("{}:{}", text(&it["addresses"][0]), port["port"]).parse::<SocketAddr>().unwrap()
                }));
            }
        }
        found
    }

    #[track_caller]
    pub fn address(&self) -> SocketAddr {
        fastrand::choice(self.endpoints(&self.name, "http")).expect("the Service has a ready endpoint")
    }

    #[track_caller]
    pub fn call(&self, head: &str, body: &str) -> Message {
        call(self.address(), head, body)
    }

    /// How many of `calls` go remote. All the others must be served by the pod through the gateway.
    #[track_caller]
    pub fn remote_share(&self, calls: usize) -> usize {
        let address = self.address();
        let outcomes: Vec<_> =
            (0..calls).map(|n| call(address, &format!("GET /\nHost: host-{n}"), "").outcome()).collect();
        assert!(outcomes.iter().all(|it| it == "200 local" || it == "200 remote"), "{outcomes:?}");
        outcomes.iter().filter(|it| *it == "200 remote").count()
    }

    /// Waits until 30 calls in a row have this outcome, and forgets those calls.
    #[track_caller]
    pub fn wait_for(&self, outcome: &str) {
        self.api.eventually(&format!("calls to end in {outcome}"), || {
            let address = self.address();
            (0..30).map(|_| call(address, "GET /", "").outcome()).find(|it| it != outcome).map_or(Ok(()), Err)
        });
        self.pod.requests();
        self.remote.requests();
    }

    /// Calls the Service without pause during `action`. No call may fail; returns the outcomes, in order.
    #[track_caller]
    pub fn under_calls(&self, action: impl FnOnce()) -> Vec<String> {
        let outcomes = std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let caller = scope.spawn(move || {
                let mut outcomes = Vec::new();
                while outcomes.is_empty() || ended.try_recv() == Err(TryRecvError::Empty) {
                    let address = self.address();
                    // A few calls for each look at the slices, which costs far more.
                    outcomes.extend((0..5).map(|_| call(address, "POST /", "prompt").outcome()));
                }
                outcomes
            });
            action();
            drop(running);
            caller.join().expect("every call is answered")
        });
        let failed: Vec<_> = outcomes.iter().filter(|outcome| !outcome.starts_with("200")).collect();
        assert!(failed.is_empty(), "of {} calls these failed: {failed:?}", outcomes.len());
        outcomes
    }

    /// Takes the pods away and brings one back, under calls.
    #[track_caller]
    pub fn assert_fails_over_and_back(&self, object: &Object) {
        self.under_calls(|| {
            self.scale(0);
            object.wait_to_match("status: {offloading: {percentage: 100, reason: Unhealthy}}");
            self.wait_for("200 remote");
            self.scale(1);
            object.wait_to_match("status: {offloading: {percentage: 0, reason: Normal}}");
            self.wait_for("200 local");
        });
    }
}

//! Where calls go as a workload's health and metrics change.

use std::net::SocketAddr;
use std::time::Duration;

use serde_json::json;

use super::super::rig::Reply;
use super::model::{METRICS_PORT, Model};
use super::stage::{Stage, alone, beside_others};
use crate::harness::kinds::{DEPLOYMENT, ENDPOINT_SLICE, STATEFUL_SET, kind};
use crate::harness::{Object, manifest};

/// A metric that is reached above 10.
pub const LOAD: &str =
    "metrics: [{type: External, external: {metric: {name: load}, target: {type: Value, value: '10'}}}]";

impl Stage {
    pub fn load_becomes(&self, load: u32) {
        let answer = json!({"status": "success", "data": {"resultType": "scalar", "result": [0, load.to_string()]}});
        self.prometheus.answers(move |_| Reply::json(&answer));
    }
}

impl Model {
    /// Waits for the status and for the gateway, and then counts a thousand calls.
    #[track_caller]
    pub fn assert_half_goes_remote(&self, object: &Object) {
        object.wait_to_match("status: {offloadingStatus: true, offloading: {percentage: 50, reason: MetricReached}}");
        self.api
            .eventually("a call to go remote", || (self.remote_share(10) > 0).then_some(()).ok_or_else(String::new));
        let remote = self.remote_share(1000);
        assert!((400..=600).contains(&remote), "{remote} of 1000 calls went remote");
    }
}

#[test]
#[ignore = "needs a network namespace"]
fn a_healthy_model_gets_every_call_through_the_gateway_whatever_the_host() {
    beside_others(|_, api| {
        let model = Model::deploy(api, "chat");
        model.under_calls(|| drop(model.offload("{}").wait_to_be("Ready")));

        let audit = api.audit().settle();
        assert_eq!(model.remote_share(100), 0);
        assert_eq!(model.endpoints("chat", "metrics"), [SocketAddr::new(model.pod.address.ip(), METRICS_PORT)].into());
        let others = "kubernetes.io/service-name=chat,endpointslice.kubernetes.io/managed-by!=beamlit-operator";
        assert_eq!(api.list(ENDPOINT_SLICE, others).len(), 0);
        audit.assert_quiet_for(Duration::from_secs(3));
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn no_call_fails_while_a_workload_of_any_kind_is_scaled_to_zero_and_back() {
    beside_others(|_, api| {
        for kind in [DEPLOYMENT, STATEFUL_SET, kind("apps/v1", "ReplicaSet"), kind("apps/v1", "DaemonSet")] {
            let model = Model::deploy_as(api, &kind.name.to_lowercase(), kind);
            model.assert_fails_over_and_back(&model.offload("{}"));
        }
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn the_share_goes_remote_each_time_a_metric_is_reached_and_comes_back_between() {
    alone(|stage, api| {
        stage.load_becomes(20);
        let model = Model::deploy(api, "chat");
        let object = model.offload(LOAD);
        model.assert_half_goes_remote(&object);

        stage.load_becomes(5);
        object.wait_to_match("status: {offloading: {percentage: 0, reason: Normal}}");
        model.wait_for("200 local");

        stage.load_becomes(20);
        model.assert_half_goes_remote(&object);
        object.delete();
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_tool_is_offloaded_like_a_model_once_it_has_a_source() {
    beside_others(|_, api| {
        let model = Model::deploy(api, "search");
        let tool = api.create(manifest(kind("deployment.beamlit.com/v1alpha1", "ToolDeployment"), "search", "{}"));
        tool.wait_for_condition("Ready", false, "NothingToDeploy");

        tool.patch(json!({"spec": {
            "sourceRef": {"kind": "Deployment", "name": "search"}, "serviceRef": {"name": "search", "targetPort": 80},
            "offloadingConfig": {"remoteBackend": {"host": model.remote.address}},
        }}));
        model.wait_until_routed(&tool);
        assert_eq!(model.remote_share(100), 0);
        model.assert_fails_over_and_back(&tool);
    });
}

//! Calls go on while the operator, the gateway or the object goes away.

use serde_json::json;
use usher_dev::PodScript;

use super::model::Model;
use super::offloading::LOAD;
use super::stage::{SYSTEM, alone, beside_others, install, kubeconfig_of, output_of};
use crate::harness::assert_contains;
use crate::harness::kinds::{POD, SECRET, SERVICE};

#[test]
#[ignore = "needs a network namespace"]
fn the_share_and_the_port_outlast_a_killed_operator() {
    alone(|stage, api| {
        stage.load_becomes(20);
        let model = Model::deploy(api, "chat");
        let object = model.offload(LOAD);
        model.assert_half_goes_remote(&object);
        let (address, audit) = (model.address(), api.audit().settle());

        model.under_calls(|| {
            stage.cluster.kill_usher();
            model.assert_half_goes_remote(&object);
            stage.prometheus.requests();
            stage.cluster.start_usher();
            api.eventually("the new operator to read the metric", || {
                stage.prometheus.requests().pop().ok_or_else(String::new)
            });
            model.assert_half_goes_remote(&object);
        });

        assert_eq!(model.address(), address);
        audit.assert_untouched(&["modeldeployments", "services", "endpointslices"]);
        object.delete();
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_restarted_gateway_has_its_routes_and_fails_over_without_the_operator() {
    alone(|stage, api| {
        let model = Model::deploy(api, "chat");
        let object = model.offload("{}");
        stage.cluster.stop_usher();

        stage.gateway.restart();
        assert_eq!(model.remote_share(20), 0);
        api.pod_becomes(&api.list(POD, "")[0], PodScript::Unready);
        model.wait_for("200 remote");

        object.wait_to_match("status: {offloading: {percentage: 0}}");
        stage.cluster.start_usher();
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn no_call_fails_while_a_service_is_restored_for_any_reason() {
    beside_others(|_, api| {
        let edits =
            [Some("{offloadingConfig: null}"), Some("{enabled: false}"), Some("{serviceRef: {name: other}}"), None];
        for (index, edit) in edits.into_iter().enumerate() {
            let model = Model::deploy(api, &format!("chat-{index}"));
            if index == 0 {
                model.add_service("other");
            }
            let object = model.offload("{}");
            model.under_calls(|| {
                match edit {
                    Some(edit) => object.patch(&*format!("spec: {edit}")),
                    None => object.delete(),
                }
                model.wait_until_restored();
            });
            assert_eq!(model.call("GET /", "").outcome(), "200");
        }
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_service_is_restored_while_no_gateway_is_ready_and_by_the_command() {
    alone(|stage, api| {
        let (model, system) = (Model::deploy(api, "chat"), api.within(SYSTEM));
        let object = model.offload("{}");

        stage.gateway_becomes(PodScript::Unready);
        object.wait_for_condition("Routed", false, "GatewayUnavailable");
        model.wait_until_restored();
        stage.gateway_becomes(PodScript::Ready);
        model.wait_until_routed(&object);

        install(&system, "restore-services.yaml");
        let kubeconfig = kubeconfig_of(&system, "usher-restore-services");
        let restore =
            || output_of(system.command("usher").arg("restore-services").env("KUBECONFIG", kubeconfig.path()));
        model.under_calls(|| assert_contains(&restore(), &format!("{}/chat", api.namespace)));
        assert_eq!(model.call("GET /", "").outcome(), "200");
        model.wait_until_restored();
        object.wait_for_condition("Routed", false, "Suspended");

        // Without the operator, and with no route Secret to put the suspension on.
        let routes = system.object(SECRET, "usher-gateway-routes");
        let resume = || routes.patch(json!({"metadata": {"annotations": {"beamlit.com/suspended-until": null}}}));
        resume();
        model.wait_until_routed(&object);
        stage.cluster.stop_usher();
        routes.delete();
        model.under_calls(|| drop(restore()));
        model.wait_until_restored();
        stage.cluster.start_usher();
        object.wait_for_condition("Routed", false, "Suspended");
        resume();
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn no_service_is_marked_once_the_gateways_service_has_gone_though_its_slices_remain() {
    alone(|_, api| {
        let (model, system) = (Model::deploy(api, "chat"), api.within(SYSTEM));
        let (service, gateway) = (model.workload.namesake(SERVICE), system.object(SERVICE, "usher-gateway"));
        let untouched = service.get();
        system.kubectl(&["delete", "--cascade=orphan"], &gateway.get());

        let object = model.declare("{}");
        object.wait_for_condition("Routed", false, "GatewayUnavailable");
        assert_eq!(service.get(), untouched);

        install(&system, "gateway-service.yaml");
        model.wait_until_routed(&object);
    });
}

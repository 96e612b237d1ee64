//! Routes that come, go and go missing.

use std::net::TcpListener;

use serde_json::json;
use usher_dev::Port;

use super::super::rig::{MockApi, Wire, call};
use super::Proxy;
use crate::harness::eventually;

#[test]
fn a_removed_route_closes_its_port_and_idle_connections_and_lets_a_stream_finish() {
    let mut proxy = Proxy::start(&[]);
    let mut idle = Wire::connect(proxy.address()).unwrap();
    idle.call("GET /", "").unwrap();
    let (mut pod, mut caller) = proxy.pod.stream_through(proxy.address());

    proxy.change("chat: null");

    assert_eq!(proxy.gateway.wait_for("/routes/chat", "404"), "");
    idle.assert_closed();
    assert!(Wire::connect(proxy.address()).is_err());
    pod.assert_passes("data: last\n\n", &mut caller);
    pod.assert_passes("", &mut caller);
    assert!(!proxy.gateway.wait_for("/metrics", "200").contains("chat"));
}

#[test]
fn a_caller_of_a_route_that_moves_is_answered_once_more_by_its_own_pods_and_sent_away() {
    let mut proxy = Proxy::start(&[]);
    let mut kept = Wire::connect(proxy.address()).unwrap();
    assert_eq!(kept.call("GET /", "").unwrap().outcome(), "200 local");

    proxy.change("chat: {localPortName: other}");

    assert_eq!(kept.call("GET /", "").unwrap().outcome(), "200 local");
    kept.assert_closed();
    assert_eq!(proxy.call("GET /", "").outcome(), "200 remote");
}

#[test]
fn a_route_outlives_an_unreadable_entry_the_secrets_rebuilding_and_the_api_server() {
    let mut proxy = Proxy::start(&[]);
    proxy.change("chat: {percentage: 100}");
    proxy.change("{chat: {version: 2, percentage: 0}, default: {version: 2}}");
    assert_eq!(proxy.call("GET /", "").outcome(), "200 remote");

    proxy.api.send_secret("DELETED", &json!({}));
    proxy.api.secret_uid = "second";
    proxy.change("{chat: null, default: null}");
    assert_eq!(proxy.call("GET /", "").outcome(), "200 remote");

    proxy.api.go_away();
    eventually("the gateway to notice", || {
        let log = proxy.gateway.process.log();
        if log.contains("watch failed") { Ok(()) } else { Err(log) }
    });
    assert_eq!(proxy.call("GET /", "").outcome(), "200 remote");
    proxy.gateway.wait_for("/readyz", "200");
}

#[test]
fn a_port_that_is_taken_is_opened_once_it_is_free_and_holds_up_no_other_route() {
    let (mut proxy, port) = (Proxy::start(&[]), Port::reserve().unwrap());
    let squatter = TcpListener::bind(port.address()).unwrap();
    proxy.change(json!({"late": MockApi::route("late", &port, 0)}));
    proxy.gateway.wait_for("/routes/late", "404");
    proxy.gateway.wait_for("/readyz", "200");

    drop(squatter);
    proxy.gateway.wait_for("/routes/late", "200");
    assert_eq!(call(port.address(), "GET /", "").outcome(), "200 remote");
}

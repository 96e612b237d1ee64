//! What a route says about the remote side.

use serde_json::{Value, json};

use super::fixtures::{SYSTEM, install_gateway, model, offloaded, route_entry, serve, service, with_gateway};
use super::mocks::Workspace;
use crate::harness::kinds::SERVICE;
use crate::harness::{Document, assert_contains, assert_matches, exclusive, merged};

fn secret(name: &str, data: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data.json()})
}

const LABELLED: &str = "metadata: {labels: {beamlit.com/remote-credentials: 'true'}}";

#[test]
fn only_a_labelled_secret_with_a_harmless_token_url_reaches_a_route() {
    let api = with_gateway();
    let untouched = serve(&api, "chat").get();
    let secret = api.create(secret("burst", r#"apiKey: "first\n""#));
    let m = api.create(model("chat", "offloadingConfig: {remoteBackend: {credentialsSecretRef: {name: burst}}}"));
    assert_contains(&m.wait_for_condition("Ready", false, "CredentialsNotFound"), "label");
    assert_eq!(m.namesake(SERVICE).get(), untouched);

    secret.patch(LABELLED);
    m.wait_for_route("remote: {own: {backend: {credentials: {apiKey: first}}}}");
    m.wait_for_share(0, "Normal");
    secret.patch("stringData: {apiKey: second}");
    m.wait_for_route("remote: {own: {backend: {credentials: {apiKey: second}}}}");

    // Only the text is judged. No gateway runs, and the operator never fetches a backend's token.
    let oauth = "{clientId: id, clientSecret: hush, tokenUrl: 'http://login.elsewhere.svc/token'}";
    secret.patch(json!({"data": {"apiKey": null}, "stringData": oauth.json()}));
    assert_contains(&m.wait_for_condition("Routed", false, "DestinationForbidden"), "another namespace");
    m.namesake(SERVICE).wait_to_be_restored("chat");
    assert!(!m.get().to_string().contains("hush"));
}

#[test]
fn a_route_opens_only_the_cluster_ip_that_its_host_names() {
    let api = with_gateway();
    let spare = api.create(service("spare")).get();
    let backend =
        |name: &str| json!({"offloadingConfig": {"remoteBackend": {"host": format!("{name}.{}.svc", api.namespace)}}});
    let m = offloaded(
        &api,
        "chat",
        merged(backend("spare"), "offloadingConfig: {remoteBackend: {pathPrefix: /$environment/$model}}"),
    );
    let own = json!({"serviceAddresses": spare["spec"]["clusterIPs"], "serviceRanges": ["10.96.0.0/16"]});
    m.wait_for_route(json!({"pathPrefix": "/production/chat", "remote": {"own": own}}));

    for (change, reason) in [
        (backend("chat"), "DestinationForbidden"),
        (merged(backend("spare"), "offloadingConfig: {remoteBackend: {pathPrefix: /$workspace}}"), "WorkspaceUnknown"),
        (json!({"offloadingConfig": {"remoteBackend": {"pathPrefix": "/a".repeat(2048)}}}), "RouteTooLarge"),
        ("offloadingConfig: {remoteBackend: null}".json(), "NoRemoteBackend"),
    ] {
        m.edit_spec(change);
        m.wait_for_condition("Routed", false, reason);
    }
}

#[test]
fn the_default_backend_serves_only_listed_namespaces_under_their_own_synced_names() {
    let mut cluster = exclusive();
    let (api, rival, unlisted) = (cluster.api.clone(), cluster.api.new_namespace(), cluster.api.new_namespace());
    install_gateway(&api);
    let key = format!("key-{}", api.namespace);
    api.within(SYSTEM).create(merged(secret(&key, "apiKey: administrators"), LABELLED));
    let default = json!({
        "host": "run.example", "scheme": "https", "pathPrefix": "/$workspace/models/$model",
        "credentialsSecretRef": {"name": key}, "namespaces": [api.namespace, rival.namespace],
    });
    Workspace::connect(&mut cluster, &[&format!("default-backend={default}")]);

    let by_default = "offloadingConfig: {remoteBackend: null}";
    let m = offloaded(&api, "chat", by_default);
    m.wait_for_route("{remote: default, pathPrefix: /acme/models/chat, environment: production}");
    assert_matches(&route_entry(&api, "default"), "{host: run.example, credentials: {apiKey: administrators}}");
    let own = offloaded(&api, "own", "{}").wait_for_route("pathPrefix: ''");
    assert_matches(&own, "{environment: null, remote: {own: {backend: {credentials: null}}}}");

    for (api, name, reason) in [(&rival, "chat", "NotSynced"), (&unlisted, "other", "NoRemoteBackend")] {
        serve(api, name);
        api.create(model(name, by_default)).wait_for_condition("Routed", false, reason);
    }

    m.edit_spec("model: renamed");
    m.wait_for_route("pathPrefix: /acme/models/renamed");
    assert_eq!((m.event_count("ServiceRewired"), m.event_count("ServiceRestored")), (1, 0));
}

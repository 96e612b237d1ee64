//! The kubelets' endpoint for container logs. The API server calls it, so `kubectl logs` works as anywhere.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use axum_server::tls_rustls::RustlsConfig;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::api::{Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::{Api, Client, ResourceExt};
use serde_json::json;

use super::{Scripts, aim_images, query_value};
use crate::credentials::Credentials;

/// The port, and the server to run.
pub(super) async fn serve(
    client: Client,
    scripts: Scripts,
    credentials: &Credentials,
) -> Result<(u16, impl Future<Output = ()> + use<>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let tls = RustlsConfig::from_pem_file(&credentials.serving_certificate, &credentials.serving_key).await?;
    let mut config = (*tls.get_inner()).clone();
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    let server = axum_server::from_tcp_rustls(listener, RustlsConfig::from_config(Arc::new(config)))?;
    let routes = Router::new().route("/containerLogs/{namespace}/{pod}/{container}", get(log));
    Ok((port, async move {
        if let Err(error) = server.serve(routes.with_state((client, scripts)).into_make_service()).await {
            tracing::error!(%error, "the simulated kubelets no longer serve logs");
        }
    }))
}

/// Tells the API server where a node's kubelet listens.
pub(super) async fn advertise(client: Client, node: Arc<Node>, port: u16) -> kube::Result<Action> {
    if node.status.as_ref().is_none_or(|status| status.addresses.is_none()) {
        let status = json!({
            "addresses": [{"type": "InternalIP", "address": Ipv4Addr::LOCALHOST}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
        });
        let patch = Patch::Merge(json!({"status": status}));
        Api::<Node>::all(client).patch_status(&node.name_any(), &PatchParams::default(), &patch).await?;
    }
    Ok(Action::await_change())
}

async fn log(
    State((client, scripts)): State<(Client, Scripts)>,
    Path((namespace, pod, container)): Path<(String, String, String)>,
    uri: Uri,
) -> Result<Vec<u8>, StatusCode> {
    let pod = Api::<Pod>::namespaced(client, &namespace).get(&pod).await.or(Err(StatusCode::NOT_FOUND))?;
    let spec = pod.spec.iter().flat_map(|spec| &spec.containers).find(|spec| spec.name == container);
    let scripted = scripts.get(&namespace).log_of(&pod, &container).cloned();
    let text = scripted.or_else(|| spec.map(aim_images::log)).unwrap_or_default();
    let limit = |name| query_value(&uri, name).and_then(|number| number.parse().ok()).unwrap_or(usize::MAX);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut tail = lines[lines.len().saturating_sub(limit("tailLines"))..].concat().into_bytes();
    tail.truncate(limit("limitBytes"));
    Ok(tail)
}

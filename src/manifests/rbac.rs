//! The ServiceAccount and its roles. Each rule is printed under its reason.

use std::fmt::Write;

use serde_json::json;

use super::yaml;
use crate::registry::{CLUSTER_PERMISSIONS, Family, NAME, OWN_NAMESPACE_PERMISSIONS, Permission};

const GROUP: &str = "rbac.authorization.k8s.io";

pub fn server(namespace: &str) -> anyhow::Result<Vec<String>> {
    let account =
        json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": NAME, "namespace": namespace}});
    let mut documents = vec![yaml(&account)?];
    documents.extend(grant("Role", NAME, namespace, OWN_NAMESPACE_PERMISSIONS)?);
    documents.extend(grant("ClusterRole", NAME, namespace, CLUSTER_PERMISSIONS)?);
    Ok(documents)
}

pub fn family(family: &Family, namespace: &str) -> anyhow::Result<[String; 2]> {
    grant("ClusterRole", &format!("{NAME}-{}", family.name), namespace, family.permissions())
}

/// A role, and its binding to the ServiceAccount in `namespace`.
fn grant<'a>(
    kind: &str,
    name: &str,
    namespace: &str,
    permissions: impl IntoIterator<Item = &'a Permission>,
) -> anyhow::Result<[String; 2]> {
    let api_version = format!("{GROUP}/v1");
    let metadata = if kind == "Role" { json!({"name": name, "namespace": namespace}) } else { json!({"name": name}) };
    let mut role = yaml(&json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}))? + "rules:\n";
    for permission in permissions {
        writeln!(role, "  # {}", permission.reason)?;
        writeln!(role, "  - apiGroups: {}", json!([permission.group()]))?;
        writeln!(role, "    resources: [{}]", permission.resources().join(", "))?;
        if let Some(name) = permission.name {
            writeln!(role, "    resourceNames: [{name}]")?;
        }
        writeln!(role, "    verbs: [{}]", permission.verbs.join(", "))?;
    }
    let binding = json!({
        "apiVersion": api_version,
        "kind": format!("{kind}Binding"),
        "metadata": metadata,
        "roleRef": {"apiGroup": GROUP, "kind": kind, "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": NAME, "namespace": namespace}],
    });
    Ok([role, yaml(&binding)?])
}

//! The ServiceAccount and its roles. Each rule is printed under its reason.

use std::fmt::Write;

use serde_json::{Value, json};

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

pub fn family(family: &Family, namespace: &str) -> anyhow::Result<Vec<String>> {
    let name = format!("{NAME}-{}", family.name);
    let (local, global): (Vec<_>, _) = family.permissions().partition(|permission| permission.own_namespace_only);
    let mut documents = Vec::new();
    for (kind, permissions) in [("ClusterRole", global), ("Role", local)] {
        if !permissions.is_empty() {
            documents.extend(grant(kind, &name, namespace, permissions)?);
        }
    }
    for shipped in family.roles {
        documents.push(role("ClusterRole", &json!({"name": shipped.name}), shipped.permissions)?);
    }
    Ok(documents)
}

/// A role, and its binding to the ServiceAccount in `namespace`.
fn grant<'a>(
    kind: &str,
    name: &str,
    namespace: &str,
    permissions: impl IntoIterator<Item = &'a Permission>,
) -> anyhow::Result<[String; 2]> {
    let metadata = if kind == "Role" { json!({"name": name, "namespace": namespace}) } else { json!({"name": name}) };
    let binding = json!({
        "apiVersion": format!("{GROUP}/v1"),
        "kind": format!("{kind}Binding"),
        "metadata": metadata,
        "roleRef": {"apiGroup": GROUP, "kind": kind, "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": NAME, "namespace": namespace}],
    });
    Ok([role(kind, &metadata, permissions)?, yaml(&binding)?])
}

fn role<'a>(
    kind: &str,
    metadata: &Value,
    permissions: impl IntoIterator<Item = &'a Permission>,
) -> anyhow::Result<String> {
    let mut role =
        yaml(&json!({"apiVersion": format!("{GROUP}/v1"), "kind": kind, "metadata": metadata}))? + "rules:\n";
    for permission in permissions {
        writeln!(role, "  # {}", permission.reason)?;
        writeln!(role, "  - apiGroups: {}", json!([permission.group()]))?;
        writeln!(role, "    resources: [{}]", permission.resources().join(", "))?;
        if let Some(name) = permission.name {
            writeln!(role, "    resourceNames: [{name}]")?;
        }
        writeln!(role, "    verbs: [{}]", permission.verbs.join(", "))?;
    }
    Ok(role)
}

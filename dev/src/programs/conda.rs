//! Installing the programs from conda-forge.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{ETCD_VERSION, HELM_VERSION, KUBERNETES_VERSION};
use crate::sandbox::Sandbox;

/// Quickest first.
pub(super) const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

/// Creates an environment at `prefix`. Go programs do not record their prefix, so it can be moved afterwards.
pub(super) async fn install(sandbox: &Sandbox, client: &Path, prefix: &Path, scratch: &Path) -> Result<()> {
    let mut command = sandbox.command(client);
    command
        .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .arg(format!("kubernetes-server={KUBERNETES_VERSION}"))
        .arg(format!("kubernetes-client={KUBERNETES_VERSION}"))
        .arg(format!("etcd={ETCD_VERSION}"))
        .arg(format!("kubernetes-helm={HELM_VERSION}"))
        // The client's own folders may be read-only, and should not be left holding a second copy.
        .env("MAMBA_ROOT_PREFIX", scratch.join("root"))
        .env("CONDA_PKGS_DIRS", scratch.join("packages"))
        .env("CONDA_REGISTER_ENVS", "false")
        // Standard output belongs to the user's command.
        .stdout(std::io::stderr());
    let status = tokio::process::Command::from(command).kill_on_drop(true).status().await?;
    ensure!(status.success(), "it ended with {status}");
    Ok(())
}

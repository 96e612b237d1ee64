//! kubectl, as the cluster's administrator.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::process::capture;
use crate::sandbox::Sandbox;

/// Keeps kubectl from leaving a folder in the user's home for every cluster.
pub(crate) const CACHE_FOLDER: &str = "kubectl-cache";

#[derive(Clone)]
pub(crate) struct Kubectl {
    pub sandbox: Arc<Sandbox>,
    pub program: PathBuf,
    pub kubeconfig: PathBuf,
}

impl Kubectl {
    pub async fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut command = self.sandbox.command(&self.program);
        command
            .args(arguments)
            .env("KUBECONFIG", &self.kubeconfig)
            .env("KUBECACHEDIR", self.sandbox.path(CACHE_FOLDER))
            .env("KUBERC", "off");
        capture(command, input).await
    }
}

//! Finding the Kubernetes programs, and installing them once if there are none.

mod conda;
mod releases;

use std::env;
use std::fs::{self, File, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::sandbox::Sandbox;

const KUBERNETES_VERSION: &str = "1.34.3";
const ETCD_VERSION: &str = "3.4.16";
const HELM_VERSION: &str = "4.2.0";

#[derive(Debug)]
pub(crate) struct Programs {
    pub etcd: PathBuf,
    pub api_server: PathBuf,
    pub controller_manager: PathBuf,
    pub scheduler: PathBuf,
    pub kubectl: PathBuf,
    /// Offered to commands, but the cluster runs without it.
    pub helm: Option<PathBuf>,
}

impl Programs {
    pub async fn obtain(sandbox: &Sandbox) -> Result<Self> {
        let assets = env::var_os("KUBEBUILDER_ASSETS").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let path: Vec<PathBuf> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
        let folders: Vec<PathBuf> = assets.into_iter().chain(path.iter().cloned()).collect();
        if let Some(programs) = Self::find(&folders) {
            return Ok(programs);
        }
        let cache = Cache::of_user()?;
        if let Some(programs) = cache.programs() {
            return Ok(programs);
        }
        cache.install(sandbox, &path, &releases::Hosts::official()).await
    }

    /// A complete set or nothing: a stray kubectl is of no use without a control plane.
    fn find(folders: &[PathBuf]) -> Option<Self> {
        let api_server = find_program(folders, "kube-apiserver")?;
        // The programs beside the API server are the likeliest to be of its version.
        let folders = [&[api_server.parent()?.to_owned()], folders].concat();
        Some(Self {
            etcd: find_program(&folders, "etcd")?,
            controller_manager: find_program(&folders, "kube-controller-manager")?,
            scheduler: find_program(&folders, "kube-scheduler")?,
            kubectl: find_program(&folders, "kubectl")?,
            helm: find_program(&folders, "helm"),
            api_server,
        })
    }
}

fn find_program(folders: &[PathBuf], name: &str) -> Option<PathBuf> {
    let is_executable =
        |file: &Path| file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    folders.iter().filter_map(|folder| std::path::absolute(folder.join(name)).ok()).find(|file| is_executable(file))
}

/// Usher's folder in the user's cache.
struct Cache {
    folder: PathBuf,
}

impl Cache {
    fn of_user() -> Result<Self> {
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let base = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
            .or_else(|| Some(env::home_dir()?.join(in_home)))
            .context("there is no cache folder for the Kubernetes programs: set HOME or XDG_CACHE_HOME")?;
        Ok(Self { folder: base.join("usher") })
    }

    fn prefix(&self) -> PathBuf {
        self.folder.join(format!("kubernetes-{KUBERNETES_VERSION}-etcd-{ETCD_VERSION}-helm-{HELM_VERSION}"))
    }

    fn programs(&self) -> Option<Programs> {
        Programs::find(&[self.prefix().join("bin")])
    }

    /// Tries each conda client in `path`, then the releases.
    async fn install(&self, sandbox: &Sandbox, path: &[PathBuf], hosts: &releases::Hosts) -> Result<Programs> {
        let _lock = self.lock().await.with_context(|| {
            format!("cannot write to {}; XDG_CACHE_HOME chooses another cache folder", self.folder.display())
        })?;
        if let Some(programs) = self.programs() {
            return Ok(programs);
        }
        eprintln!(
            "Installing Kubernetes {KUBERNETES_VERSION}, etcd {ETCD_VERSION} and Helm {HELM_VERSION} in {}. \
             This happens once.",
            self.folder.display()
        );
        let clients = conda::CLIENTS.iter().filter_map(|name| find_program(path, name));
        let mut failures = Vec::new();
        for source in clients.map(Source::Conda).chain([Source::Releases(hosts)]) {
            match self.install_from(&source, sandbox).await {
                Ok(programs) => return Ok(programs),
                Err(error) => failures.push(format!("  {}: {error:#}", source.name())),
            }
        }
        Err(anyhow!(
            "the Kubernetes programs could not be installed:\n{}\n\
             Install micromamba and try again, or put etcd and Kubernetes {KUBERNETES_VERSION}'s kube-apiserver, \
             kube-controller-manager, kube-scheduler and kubectl on PATH or in the folder named by KUBEBUILDER_ASSETS.",
            failures.join("\n")
        ))
    }

    /// The prefix appears by one rename, so an interrupted installation is never taken for a whole one.
    async fn install_from(&self, source: &Source<'_>, sandbox: &Sandbox) -> Result<Programs> {
        let scratch = self.folder.join("partial");
        remove_folder(&scratch)?;
        fs::create_dir(&scratch)?;
        let staged = scratch.join("prefix");
        let outcome = async {
            match source {
                Source::Conda(client) => conda::install(sandbox, client, &staged, &scratch).await?,
                Source::Releases(hosts) => releases::install(sandbox, hosts, &staged, &scratch).await?,
            }
            remove_folder(&self.prefix())?;
            fs::rename(&staged, self.prefix())?;
            self.programs().context("a program is missing from what was installed")
        }
        .await;
        remove_folder(&scratch)?;
        outcome
    }

    async fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("install.lock"))?;
        let mut announced = false;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) if announced => tokio::time::sleep(Duration::from_millis(200)).await,
                Err(TryLockError::WouldBlock) => {
                    eprintln!("Waiting for another installation of the Kubernetes programs...");
                    announced = true;
                }
            }
        }
    }
}

enum Source<'a> {
    Conda(PathBuf),
    Releases(&'a releases::Hosts),
}

impl Source<'_> {
    fn name(&self) -> String {
        match self {
            Self::Conda(client) => format!("conda-forge, with {}", client.display()),
            Self::Releases(_) => "the official releases".to_owned(),
        }
    }
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;

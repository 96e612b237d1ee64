//! Installing the programs from their makers' releases, with checksums verified.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::{ETCD_VERSION, HELM_VERSION, KUBERNETES_VERSION};
use crate::process::capture;
use crate::sandbox::Sandbox;

const KUBERNETES_PROGRAMS: [&str; 4] = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"];

/// The base URL of each project's downloads.
pub(super) struct Hosts {
    pub kubernetes: String,
    pub etcd: String,
    pub helm: String,
    pub client: fn() -> reqwest::ClientBuilder,
}

impl Hosts {
    pub fn official() -> Self {
        Self {
            kubernetes: "https://dl.k8s.io/release".to_owned(),
            etcd: "https://github.com/etcd-io/etcd/releases/download".to_owned(),
            helm: "https://get.helm.sh".to_owned(),
            client: reqwest::Client::builder,
        }
    }
}

/// Where one program is published.
pub(super) struct Release {
    pub program: &'static str,
    pub folder_url: String,
    pub file: String,
    pub checksum_file: String,
    /// The program's path inside `file`, if that is an archive.
    pub member: Option<String>,
}

pub(super) fn list(hosts: &Hosts) -> Result<Vec<Release>> {
    let architecture = match (std::env::consts::OS, std::env::consts::ARCH) {
        ("linux", "x86_64") => "amd64",
        ("linux", "aarch64") => "arm64",
        (os, architecture) => bail!("there are no releases of the Kubernetes servers for {os} on {architecture}"),
    };
    let kubernetes = KUBERNETES_PROGRAMS.map(|program| Release {
        program,
        folder_url: format!("{}/v{KUBERNETES_VERSION}/bin/linux/{architecture}", hosts.kubernetes),
        file: program.to_owned(),
        checksum_file: format!("{program}.sha256"),
        member: None,
    });
    let etcd = Release {
        program: "etcd",
        folder_url: format!("{}/v{ETCD_VERSION}", hosts.etcd),
        file: format!("etcd-v{ETCD_VERSION}-linux-{architecture}.tar.gz"),
        checksum_file: "SHA256SUMS".to_owned(),
        member: Some(format!("etcd-v{ETCD_VERSION}-linux-{architecture}/etcd")),
    };
    let helm = Release {
        program: "helm",
        folder_url: hosts.helm.clone(),
        file: format!("helm-v{HELM_VERSION}-linux-{architecture}.tar.gz"),
        checksum_file: format!("helm-v{HELM_VERSION}-linux-{architecture}.tar.gz.sha256sum"),
        member: Some(format!("linux-{architecture}/helm")),
    };
    Ok(kubernetes.into_iter().chain([etcd, helm]).collect())
}

/// Puts every program in `prefix/bin`.
pub(super) async fn install(sandbox: &Sandbox, hosts: &Hosts, prefix: &Path, scratch: &Path) -> Result<()> {
    let client =
        (hosts.client)().connect_timeout(Duration::from_secs(15)).read_timeout(Duration::from_mins(1)).build()?;
    let bin = prefix.join("bin");
    fs::create_dir_all(&bin)?;
    let releases = list(hosts)?;
    for (index, release) in releases.iter().enumerate() {
        eprintln!("  [{}/{}] {}/{}", index + 1, releases.len(), release.folder_url, release.file);
        let mut file = scratch.join(&release.file);
        download(&client, release, &file).await?;
        if let Some(member) = &release.member {
            let mut tar = sandbox.command(Path::new("tar"));
            tar.arg("-xzf").arg(&file).arg("-C").arg(scratch).arg(member);
            capture(tar, &[]).await?;
            file = scratch.join(member);
        }
        fs::set_permissions(&file, Permissions::from_mode(0o755))?;
        fs::rename(&file, bin.join(release.program))?;
    }
    Ok(())
}

async fn download(client: &reqwest::Client, release: &Release, target: &Path) -> Result<()> {
    let get = |file: &str| client.get(format!("{}/{file}", release.folder_url)).send();
    let checksums = get(&release.checksum_file).await?.error_for_status()?.text().await?;
    let expected = checksum_of(&release.file, &checksums)
        .with_context(|| format!("{} has no checksum for {}", release.checksum_file, release.file))?;

    let mut response = get(&release.file).await?.error_for_status()?;
    let (mut file, mut digest) = (File::create(target)?, Sha256::new());
    while let Some(chunk) = response.chunk().await? {
        digest.update(&chunk);
        file.write_all(&chunk)?;
    }
    let actual = format!("{:x}", digest.finalize());
    ensure!(actual.eq_ignore_ascii_case(expected), "{} has checksum {actual}, not {expected}", release.file);
    Ok(())
}

/// Reads the output of `sha256sum`, or a digest on its own.
fn checksum_of<'a>(file: &str, checksums: &'a str) -> Option<&'a str> {
    checksums.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let digest = words.next()?;
        words.next().is_none_or(|name| name.trim_start_matches('*') == file).then_some(digest)
    })
}

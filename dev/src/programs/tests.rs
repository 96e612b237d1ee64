use std::collections::HashMap;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use super::releases::Hosts;
use super::*;

const CONTROL_PLANE: [&str; 4] = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

fn folder_with(sandbox: &Sandbox, name: &str, programs: &[&str]) -> PathBuf {
    let folder = sandbox.path(name);
    fs::create_dir(&folder).unwrap();
    for program in programs {
        // Any executable will do, and this one stands for a conda client that fails.
        std::os::unix::fs::symlink("/usr/bin/false", folder.join(program)).unwrap();
    }
    folder
}

#[test]
fn an_incomplete_set_is_not_used() {
    let sandbox = Sandbox::new().unwrap();
    let folder = folder_with(&sandbox, "envtest", &["etcd", "kube-apiserver", "kubectl"]);
    assert!(Programs::find(&[folder]).is_none());
}

#[test]
fn the_kubectl_beside_the_api_server_wins_over_an_earlier_one() {
    let sandbox = Sandbox::new().unwrap();
    let stray = folder_with(&sandbox, "stray", &["kubectl"]);
    let whole = folder_with(&sandbox, "whole", &[&CONTROL_PLANE[..], &["kubectl"]].concat());
    assert_eq!(Programs::find(&[stray, whole.clone()]).unwrap().kubectl, whole.join("kubectl"));
}

/// The release hosts, on loopback. Each program is a file that holds its name.
struct Mock {
    hosts: Hosts,
    requests: Arc<AtomicUsize>,
}

impl Mock {
    async fn serve(sandbox: &Sandbox, corrupt: Option<&str>) -> Self {
        crate::ensure_tls_provider();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base = format!("http://{}", listener.local_addr().unwrap());
        let hosts = Hosts {
            kubernetes: format!("{base}/kubernetes"),
            etcd: format!("{base}/etcd"),
            helm: format!("{base}/helm"),
            client: || reqwest::Client::builder().no_proxy().tls_certs_only([]),
        };
        let mut files = HashMap::new();
        for release in releases::list(&hosts).unwrap() {
            let mut content = match &release.member {
                Some(member) => archive(sandbox, member, release.program),
                None => release.program.into(),
            };
            let digest = format!("{:x}", Sha256::digest(&content));
            let checksums = match release.member {
                Some(_) => format!("{}  another.zip\n{digest}  {}\n", "0".repeat(64), release.file),
                None => digest,
            };
            if corrupt == Some(release.program) {
                content.push(0);
            }
            let folder = release.folder_url.strip_prefix(&base).unwrap();
            files.insert(format!("{folder}/{}", release.checksum_file), checksums.into_bytes());
            files.insert(format!("{folder}/{}", release.file), content);
        }
        let requests = Arc::new(AtomicUsize::new(0));
        tokio::spawn(answer(listener, files, requests.clone()));
        Self { hosts, requests }
    }
}

fn archive(sandbox: &Sandbox, member: &str, content: &str) -> Vec<u8> {
    fs::create_dir_all(sandbox.path(member).parent().unwrap()).unwrap();
    sandbox.write(member, content).unwrap();
    Command::new("tar").args(["-czf", "-", member]).current_dir(sandbox.folder()).output().unwrap().stdout
}

async fn answer(listener: TcpListener, files: HashMap<String, Vec<u8>>, requests: Arc<AtomicUsize>) {
    loop {
        let mut stream = BufReader::new(listener.accept().await.unwrap().0);
        let mut request = String::new();
        while stream.read_line(&mut request).await.unwrap() > "\r\n".len() {}
        requests.fetch_add(1, Ordering::SeqCst);
        let body = &files[request.split(' ').nth(1).unwrap()];
        let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat()).await.unwrap();
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "the servers are released for Linux only")]
async fn racing_installations_download_the_releases_once() {
    let sandbox = Sandbox::new().unwrap();
    let mock = Mock::serve(&sandbox, None).await;
    let cache = Cache { folder: sandbox.path("cache") };

    let install = || cache.install(&sandbox, &[], &mock.hosts);
    let (programs, _) = tokio::try_join!(install(), install()).unwrap();

    assert_eq!(fs::read_to_string(programs.scheduler).unwrap(), "kube-scheduler");
    assert_eq!(fs::read_to_string(programs.etcd).unwrap(), "etcd");
    assert_eq!(fs::read_to_string(programs.helm.unwrap()).unwrap(), "helm");
    assert_eq!(mock.requests.load(Ordering::SeqCst), 12, "six files and their checksums");
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "the servers are released for Linux only")]
async fn when_every_source_fails_nothing_is_installed_and_one_message_says_what_to_do() {
    let sandbox = Sandbox::new().unwrap();
    let mock = Mock::serve(&sandbox, Some("helm")).await;
    let cache = Cache { folder: sandbox.path("cache") };
    let path = [folder_with(&sandbox, "clients", &["mamba"])];

    let message = cache.install(&sandbox, &path, &mock.hosts).await.unwrap_err().to_string();

    for part in ["clients/mamba: it ended with", "tar.gz has checksum", "Install micromamba", "KUBEBUILDER_ASSETS"] {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
    let left: Vec<_> = fs::read_dir(&cache.folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["install.lock"]);
}

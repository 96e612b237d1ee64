//! The registry client against the reference implementation, which Debian packages as `docker-registry`.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::{Value, json};
use tempfile::TempDir;
use usher_crds::sha256_hex;
use usher_dev::Port;

use super::fixtures::MODEL;
use super::registry_fixtures::{model_labels, pull_secret};
use super::sources::{source, wait_for_images};
use crate::harness::{assert_contains, eventually, exclusive, manifest};

const PASSWORD: &str = "open-sesame";
const HTPASSWD: &str = "me:$2b$04$MEFtPtXU9.eub6rPlVgF2ejTInEyr9CngD98QD6NUyWOY57mKZgpG\n";
/// More than the thousand names that Usher asks for at a time.
const MANY: usize = 1010;

/// A registry on loopback that wants a password. Images are written straight into its storage.
struct RealRegistry {
    address: SocketAddr,
    folder: TempDir,
    process: Child,
    _port: Port,
}

impl RealRegistry {
    fn start() -> Self {
        let (folder, port) = (TempDir::new().unwrap(), Port::reserve().unwrap());
        let (address, path) = (port.address(), |name: &str| folder.path().join(name));
        let config = json!({
            "version": "0.1",
            "storage": {"filesystem": {"rootdirectory": folder.path()}},
            "http": {"addr": address.to_string()},
            "auth": {"htpasswd": {"realm": "test", "path": path("htpasswd")}},
        });
        fs::write(path("htpasswd"), HTPASSWD).unwrap();
        fs::write(path("config.yaml"), config.to_string()).unwrap();
        let log = File::create(path("log")).unwrap();
        let mut command = Command::new("docker-registry");
        command.arg("serve").arg(path("config.yaml")).stdout(log.try_clone().unwrap()).stderr(log);
        let registry =
            Self { address, process: command.spawn().expect("docker-registry is on PATH"), folder, _port: port };
        eventually("the registry to listen", || TcpStream::connect(address).map_err(|_| registry.log()));
        registry
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    fn write(&self, path: &str, content: &str) {
        let path: PathBuf = self.folder.path().join("docker/registry/v2").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Stores a document where a repository's `section` finds it, and returns its descriptor.
    fn store(&self, repository: &str, section: &str, document: &Value) -> Value {
        let text = document.to_string();
        let hex = sha256_hex(text.as_bytes(), 64);
        self.write(&format!("blobs/sha256/{}/{hex}/data", &hex[..2]), &text);
        self.write(&format!("repositories/{repository}/{section}/sha256/{hex}/link"), &format!("sha256:{hex}"));
        let media_type = document["mediaType"].as_str().unwrap_or("application/vnd.oci.image.config.v1+json");
        json!({"mediaType": media_type, "digest": format!("sha256:{hex}"), "size": text.len()})
    }

    /// An image of the model `acme/tiny`, behind an index.
    fn push(&self, repository: &str, tags: impl IntoIterator<Item = String>) {
        let config = self.store(repository, "_layers", &json!({"config": {"Labels": model_labels(&[])}}));
        let media_type = |name| format!("application/vnd.oci.image.{name}.v1+json");
        let image = json!({"schemaVersion": 2, "mediaType": media_type("manifest"), "config": config, "layers": []});
        let mut image = self.store(repository, "_manifests/revisions", &image);
        image["platform"] = json!({"os": "linux", "architecture": "amd64"});
        let index = json!({"schemaVersion": 2, "mediaType": media_type("index"), "manifests": [image]});
        let index = self.store(repository, "_manifests/revisions", &index);
        for tag in tags {
            let link = format!("repositories/{repository}/_manifests/tags/{tag}/current/link");
            self.write(&link, index["digest"].as_str().unwrap());
        }
    }
}

impl Drop for RealRegistry {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs the program docker-registry"]
fn a_real_registry_with_a_password_is_listed_past_one_page_and_its_labels_are_read() {
    let registry = RealRegistry::start();
    for number in 0..MANY {
        registry.push(&format!("acme/filler-{number}"), []);
    }
    registry.push("acme/tiny", (0..MANY).map(|patch| format!("1.0.{patch}")));
    let (host, mut cluster) = (registry.address.to_string(), exclusive());
    // This takes the simulated registries' place, so no other image's name leads anywhere else either.
    cluster.restart_usher_with(|options| options.arguments.push(format!("--aim-registry-mirrors=*=http://{host}")));
    let api = &cluster.api;

    let spec = json!({"image": format!("{host}/acme/tiny:1.0.0"), "imagePullSecrets": [{"name": "login"}]});
    let secret = api.create(pull_secret("login", &host, "me", "wrong"));
    let model = api.create(manifest(MODEL, "tiny", spec));
    model.wait_for_condition("Ready", false, "ImagePullAuthFailure");
    secret.patch(json!({"stringData": pull_secret("login", &host, "me", PASSWORD)["stringData"]}));
    model.wait_to_match("status: {status: Ready, imageMetadata: {model: {canonicalName: acme/tiny}}}");
    model.patch(json!({"spec": {"image": format!("{host}/acme/tiny:absent")}}));
    model.wait_for_condition("Ready", false, "ImageNotFound");

    api.within("usher-system").create(pull_secret(&api.namespace, &host, "me", PASSWORD));
    let source = source(
        api,
        "real",
        json!({
            "registry": host,
            "imagePullSecrets": [{"name": api.namespace}],
            // The repository is on the catalogue's second page. Before version 3, the registry gives all tags at once.
            "filters": [{"image": "acme/t*", "versions": ["1.0.998 - 1.0.999"]}],
        }),
    );
    wait_for_images(&source, &[&format!("{host}/acme/tiny:1.0.998"), &format!("{host}/acme/tiny:1.0.999")]);
    source.wait_for_aim_status("Ready");
    assert_contains(&registry.log(), "/v2/_catalog?last=");
}

//! The API server, as its administrator, from within one namespace.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use kube::api::{DeleteParams, GetParams, ListParams, Patch, PatchParams, PostParams};
use kube::client::Body;
use kube::core::Request;
use serde_json::{Value, json};
use usher_dev::{Cluster, PodScript, Registries, Script, Scripts};

use super::audit::AuditLog;
use super::kinds::{Kind, NAMESPACE, SERVICE_ACCOUNT};
use super::{Document, Object, block_on, items, text, wait};

const LOG_LINES_SHOWN: usize = 15;

#[derive(Clone)]
pub struct Api {
    pub namespace: String,
    pub registries: Registries,
    pub(super) client: kube::Client,
    /// The headers with which the administrator acts as somebody else.
    impersonation: Vec<(&'static str, String)>,
    scripts: Scripts,
    environment: Vec<(&'static str, OsString)>,
    audit_log: PathBuf,
    usher_log: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Store,
    DryRun,
}

pub(super) enum Call<'a> {
    Get(&'a str),
    List(&'a str),
    Create(&'a Value, Mode),
    Apply(&'a Value),
    Replace(&'a Value, Mode),
    Patch(&'a str, &'a Value),
    /// The subresource, the object's name and the change.
    PatchPart(&'a str, &'a str, &'a Value),
    Delete(&'a str),
    DeleteAll,
}

/// The API server's answer.
#[derive(Debug)]
pub struct Reply {
    pub code: u16,
    /// The object, or the `Status` of a refusal.
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        self.code < 300
    }

    #[track_caller]
    pub fn accepted(self) -> Value {
        assert!(self.is_success(), "refused with {}: {}", self.code, self.body["message"]);
        self.body
    }

    /// The refusal's message.
    #[track_caller]
    pub fn refused(&self) -> &str {
        assert!(!self.is_success(), "accepted: {}", self.body);
        text(&self.body["message"])
    }

    #[track_caller]
    pub fn warned_of(self, path: &str) -> Self {
        assert!(self.warnings.iter().any(|warning| warning.starts_with(path)), "no warning on {path} in {self:?}");
        self
    }
}

impl Api {
    /// In the namespace `default`.
    pub fn of(cluster: &Cluster) -> Self {
        Self {
            namespace: "default".to_owned(),
            registries: cluster.registries(),
            client: cluster.client(),
            impersonation: Vec::new(),
            scripts: cluster.scripts(),
            environment: cluster.environment().unwrap(),
            audit_log: cluster.audit_log(),
            usher_log: cluster.server().log(),
        }
    }

    /// The same cluster from within a new namespace, where the simulator does nothing until told to.
    #[track_caller]
    pub fn new_namespace(&self) -> Self {
        static CREATED: AtomicUsize = AtomicUsize::new(0);
        let api = self.within(&format!("test-{:03}", CREATED.fetch_add(1, Ordering::Relaxed)));
        api.create_namespace();
        api
    }

    /// Creates this namespace, and waits until it can take pods.
    #[track_caller]
    pub fn create_namespace(&self) {
        self.create(json!({"apiVersion": "v1", "kind": NAMESPACE.name, "metadata": {"name": self.namespace}}));
        self.object(SERVICE_ACCOUNT, "default").wait_to_exist();
    }

    /// The same cluster from within another namespace.
    pub fn within(&self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self.clone() }
    }

    /// The same namespace for a user who has only what RBAC gives to that name and those groups.
    pub fn as_user(&self, name: &str, groups: &[&str]) -> Self {
        let groups = groups.iter().map(|group| ("impersonate-group", (*group).to_owned()));
        Self { impersonation: groups.chain([("impersonate-user", name.to_owned())]).collect(), ..self.clone() }
    }

    /// A handle, whether or not the object exists.
    pub fn object(&self, kind: Kind, name: &str) -> Object {
        Object::new(self.clone(), kind, name)
    }

    #[track_caller]
    pub fn create(&self, manifest: impl Document) -> Object {
        let stored = self.try_create(manifest, Mode::Store).accepted();
        self.object(Kind::of(&stored), text(&stored["metadata"]["name"]))
    }

    #[track_caller]
    pub fn try_create(&self, manifest: impl Document, mode: Mode) -> Reply {
        let manifest = manifest.json();
        self.call(Kind::of(&manifest), &Call::Create(&manifest, mode))
    }

    /// A server-side apply.
    #[track_caller]
    pub fn try_apply(&self, manifest: impl Document) -> Reply {
        let manifest = manifest.json();
        self.call(Kind::of(&manifest), &Call::Apply(&manifest))
    }

    /// The manifest needs the `resourceVersion` of the object that it replaces.
    #[track_caller]
    pub fn try_replace(&self, manifest: impl Document, mode: Mode) -> Reply {
        let manifest = manifest.json();
        self.call(Kind::of(&manifest), &Call::Replace(&manifest, mode))
    }

    /// The objects that match a label selector, which may be empty.
    #[track_caller]
    pub fn list(&self, kind: Kind, selector: &str) -> Vec<Value> {
        items(&self.call(kind, &Call::List(selector)).accepted()["items"]).to_vec()
    }

    /// One of the variables that `usher dev` gives to its command.
    #[track_caller]
    pub fn variable(&self, name: &str) -> String {
        self.environment.iter().find(|(known, _)| *known == name).unwrap().1.to_str().unwrap().to_owned()
    }

    /// A program that reaches this cluster as its administrator. `kubectl`, `helm` and `usher` are on its PATH.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.envs(self.environment.iter().cloned());
        command
    }

    /// Runs the real kubectl on a manifest, where what matters is how kubectl behaves.
    #[track_caller]
    pub fn kubectl(&self, arguments: &[&str], manifest: &Value) {
        let mut kubectl = self
            .command("kubectl")
            .args(arguments)
            .args(["--namespace", &self.namespace, "--filename=-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        kubectl.stdin.take().unwrap().write_all(manifest.to_string().as_bytes()).unwrap();
        let output = kubectl.wait_with_output().unwrap();
        assert!(output.status.success(), "kubectl {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    }

    /// Edits what the simulator does in this namespace.
    pub fn script(&self, edit: impl FnOnce(&mut Script)) {
        self.scripts.edit(&self.namespace, edit);
    }

    pub fn pods_become(&self, pods: PodScript) {
        self.script(|script| script.pods = pods);
    }

    /// Overrides [`Self::pods_become`] for the pods of one image.
    pub fn pods_of_image_become(&self, image: &str, pods: PodScript) {
        self.script(|script| drop(script.pods_by_image.insert(image.to_owned(), pods)));
    }

    /// Overrides both for this very pod.
    pub fn pod_becomes(&self, pod: &Value, fate: PodScript) {
        self.script(|script| drop(script.pods_by_uid.insert(text(&pod["metadata"]["uid"]).to_owned(), fate)));
    }

    /// Usher's requests in this namespace from now on.
    pub fn audit(&self) -> AuditLog {
        AuditLog::from_now(&self.audit_log, Some(&self.namespace))
    }

    /// Usher's requests anywhere from now on.
    pub fn audit_cluster(&self) -> AuditLog {
        AuditLog::from_now(&self.audit_log, None)
    }

    /// As [`super::eventually`], and a failure shows Usher's latest lines about this namespace and latest complaints.
    #[track_caller]
    pub fn eventually<T>(&self, awaited: &str, look: impl FnMut() -> Result<T, String>) -> T {
        let seen = match wait::poll(look) {
            Ok(value) => return value,
            Err(seen) => seen,
        };
        let log = std::fs::read_to_string(&self.usher_log).unwrap_or_default();
        let relevant =
            |line: &&str| line.contains(&self.namespace) || !(line.contains("test-") || line.contains("INFO"));
        let lines: Vec<&str> = log.lines().filter(relevant).collect();
        let latest = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n");
        panic!("{}\nUsher's log:\n{latest}", wait::timed_out(awaited, &seen));
    }

    #[track_caller]
    pub(super) fn call(&self, kind: Kind, call: &Call) -> Reply {
        self.send(&kind.path(Some(&self.namespace)), call)
    }

    /// Validation is strict, so that a misspelt field in a test is refused rather than dropped.
    #[track_caller]
    pub(super) fn send(&self, path: &str, call: &Call) -> Reply {
        let builder = Request::new(path);
        let post = |mode: Mode| PostParams { dry_run: mode == Mode::DryRun, field_manager: Some("test".to_owned()) };
        let merge = PatchParams { field_manager: Some("test".to_owned()), ..PatchParams::default() };
        let mut request = match *call {
            Call::Get(name) => builder.get(name, &GetParams::default()),
            Call::List(selector) => builder.list(&ListParams::default().labels(selector)),
            Call::Create(object, mode) => builder.create(&post(mode), object.to_string().into()),
            Call::Replace(object, mode) => {
                builder.replace(text(&object["metadata"]["name"]), &post(mode), object.to_string().into())
            }
            Call::Apply(object) => builder.patch(text(&object["metadata"]["name"]), &merge, &Patch::Apply(object)),
            Call::Patch(name, change) => builder.patch(name, &merge, &Patch::Merge(change)),
            Call::PatchPart(part, name, change) => builder.patch_subresource(part, name, &merge, &Patch::Merge(change)),
            Call::Delete(name) => builder.delete(name, &DeleteParams::background()),
            Call::DeleteAll => builder.delete_collection(&DeleteParams::background(), &ListParams::default()),
        }
        .unwrap();
        if !matches!(call, Call::Get(_) | Call::List(_) | Call::Delete(_) | Call::DeleteAll) {
            *request.uri_mut() = format!("{}&fieldValidation=Strict", request.uri()).parse().unwrap();
        }
        for (header, value) in &self.impersonation {
            request.headers_mut().append(*header, value.parse().unwrap());
        }
        let (head, body) = block_on(self.client.send(request.map(Body::from))).unwrap().into_parts();
        let body = block_on(body.collect_bytes()).unwrap();
        Reply {
            code: head.status.as_u16(),
            // A path that is not served is answered in plain text.
            body: serde_json::from_slice(&body).unwrap_or_else(|_| json!({"message": String::from_utf8_lossy(&body)})),
            warnings: head.headers.get_all("warning").iter().map(|header| warning_text(header.as_bytes())).collect(),
        }
    }
}

/// The header is `299 - "text"`, quoted as JSON would.
fn warning_text(header: &[u8]) -> String {
    serde_json::from_slice(header.strip_prefix(b"299 - ").unwrap()).unwrap()
}

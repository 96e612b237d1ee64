//! The two kinds, and their children by the names that users know.

use serde_json::{Value, json};
use usher_dev::PodScript;

use crate::harness::kinds::{CLUSTER_ROLE, CLUSTER_ROLE_BINDING, CONFIG_MAP, DEPLOYMENT, Kind, SERVICE_ACCOUNT, kind};
use crate::harness::{Api, Document, Mode, Object, manifest, merged, text};

pub const MCAD: Kind = kind("codeflare.codeflare.dev/v1alpha1", "MCAD");
pub const INSTASCALE: Kind = kind("codeflare.codeflare.dev/v1alpha1", "InstaScale");

pub const MCAD_IMAGE: &str = "quay.io/project-codeflare/mcad-controller:release-v1.34.1";
pub const OWN_IMAGE: &str = "registry.example/controller:2";
pub const RBAC: &str = "rbac.authorization.k8s.io";

/// An object, and handles on its children whether or not they exist.
pub struct Installed {
    pub object: Object,
    pub config_map: Object,
    pub account: Object,
    pub role: Object,
    /// That of the role above comes first.
    pub bindings: Vec<Object>,
    pub deployment: Object,
}

impl Installed {
    pub fn of(api: &Api, kind: Kind, name: &str) -> Self {
        let child = |kind, pattern: &str| api.object(kind, &pattern.replace('N', name).replace('S', &api.namespace));
        let ([config_map, account, role, deployment], bindings) = if kind.name == MCAD.name {
            (
                ["mcad-N-config", "mcad-controller-N", "N-mcad-controller-role.S", "mcad-controller-N"],
                &["N-mcad-controller-crb.S", "N-mcad-controller-kube-scheduler-crb.S", "N-mcad-edit-crb.S"][..],
            )
        } else {
            (["instascale-config", "instascale-N-sa", "instascale-N-cr.S", "instascale-N"], &["instascale-N-crb.S"][..])
        };
        Self {
            object: api.object(kind, name),
            config_map: child(CONFIG_MAP, config_map),
            account: child(SERVICE_ACCOUNT, account),
            role: child(CLUSTER_ROLE, role),
            bindings: bindings.iter().map(|binding| child(CLUSTER_ROLE_BINDING, binding)).collect(),
            deployment: child(DEPLOYMENT, deployment),
        }
    }

    #[track_caller]
    pub fn create(api: &Api, kind: Kind, name: &str, spec: impl Document) -> Self {
        api.create(manifest(kind, name, spec));
        Self::of(api, kind, name)
    }

    /// Creates an object and waits until it is ready.
    #[track_caller]
    pub fn launch(api: &Api, kind: Kind, name: &str, spec: impl Document) -> Self {
        api.pods_become(PodScript::Ready);
        let installed = Self::create(api, kind, name, spec);
        installed.wait_until_ready();
        installed
    }

    /// Waits until it is ready with its present spec.
    #[track_caller]
    pub fn wait_until_ready(&self) {
        let (_, generation) = self.object.revision();
        self.object.wait_to_match(json!({"status": {"ready": true, "observedGeneration": generation}}));
    }

    pub fn grants(&self) -> impl Iterator<Item = &Object> {
        self.bindings.iter().chain([&self.role])
    }

    pub fn children(&self) -> impl Iterator<Item = &Object> {
        [&self.config_map, &self.account, &self.deployment].into_iter().chain(self.grants())
    }

    #[track_caller]
    pub fn pod_template(&self) -> Value {
        self.deployment.get()["spec"]["template"].take()
    }

    #[track_caller]
    pub fn container(&self) -> Value {
        self.pod_template()["spec"]["containers"][0].take()
    }

    /// A manifest for one of its namespaced children, as another operator would have written it.
    #[track_caller]
    pub fn as_child(&self, kind: Kind, child: &Object, fields: impl Document) -> Value {
        let object = self.object.get();
        let owner = json!({
            "apiVersion": object["apiVersion"], "kind": object["kind"], "name": self.object.name,
            "uid": object["metadata"]["uid"], "controller": true,
        });
        merged(specless(kind, &child.name, fields), json!({"metadata": {"ownerReferences": [owner]}}))
    }

    /// Whether the API server lets its ServiceAccount do what these resource attributes describe.
    #[track_caller]
    pub fn may(&self, attributes: &str) -> bool {
        let api = &self.object.api;
        may(api, &format!("system:serviceaccount:{}:{}", api.namespace, self.account.name), attributes)
    }

    /// Usher leaves the children alone. The status is exempt: it counts the objects of other tests.
    #[track_caller]
    pub fn assert_at_rest(&self) {
        let grants = || self.grants().map(Object::get).collect::<Vec<_>>();
        let (before, audit) = (grants(), self.object.api.audit());
        // A change of the object has it planned anew.
        self.object.patch("metadata: {annotations: {looked-at: again}}");
        audit.assert_untouched(&["configmaps", "serviceaccounts", "deployments"]);
        assert_eq!(grants(), before);
    }
}

#[track_caller]
pub fn may(api: &Api, user: &str, attributes: &str) -> bool {
    let spec = json!({"user": user, "resourceAttributes": attributes.json()});
    let review = manifest(kind("authorization.k8s.io/v1", "SubjectAccessReview"), "", spec);
    api.try_create(review, Mode::Store).accepted()["status"]["allowed"] == true
}

/// The manifest of a kind that has no spec.
pub fn specless(kind: Kind, name: &str, fields: impl Document) -> Value {
    merged(json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name}}), fields)
}

/// The fields of a Deployment that has the default strategy and selects by this `app` label.
pub fn deployment(app: &str) -> Value {
    let pod = json!({"containers": [{"name": "mcad-controller", "image": OWN_IMAGE}]});
    let template = json!({"metadata": {"labels": {"app": app}}, "spec": pod});
    json!({"spec": {"selector": {"matchLabels": {"app": app}}, "template": template}})
}

pub fn binding(kind: Kind, name: &str, role: &str, subject: &Value) -> Value {
    specless(
        kind,
        name,
        json!({"roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": role}, "subjects": [subject]}),
    )
}

pub fn owner_labels(kind: Kind, object: &Object) -> Value {
    json!({
        "app.kubernetes.io/managed-by": kind.name,
        "codeflare.codeflare.dev/cr-name": object.name,
        "codeflare.codeflare.dev/cr-namespace": object.api.namespace,
    })
}

/// The names of the roles and bindings that are labelled for any object of this namespace.
#[track_caller]
pub fn labelled_grants(api: &Api) -> Vec<String> {
    let selector = format!("codeflare.codeflare.dev/cr-namespace={}", api.namespace);
    let grants = [CLUSTER_ROLE_BINDING, CLUSTER_ROLE].into_iter().flat_map(|kind| api.list(kind, &selector));
    grants.map(|grant| text(&grant["metadata"]["name"]).to_owned()).collect()
}

//! What the specs of ModelDeployment and ToolDeployment share.

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::metric::Metric;

api_structs! {
    #[schemars(extend("x-kubernetes-map-type" = "atomic"))]
    pub struct Reference {
        /// The object's group and version. May be left out.
        pub api_version: String,
        /// The object's kind.
        pub kind: String,
        /// The object's name.
        pub name: String,
        /// Empty, or the namespace of the object that refers to it.
        pub namespace: String,
        /// Ignored.
        pub uid: String,
        /// Ignored.
        pub resource_version: String,
        /// Ignored.
        pub field_path: String,
    }

    #[schemars(extend("x-kubernetes-map-type" = "atomic"))]
    pub struct ServiceReference {
        #[serde(flatten)]
        pub service: Reference,
        /// One of the Service's own ports, and not the pod's port behind it. Absent or 0 means its only port.
        pub target_port: i64,
    }

    pub struct OffloadingConfig {
        /// How much is offloaded.
        #[schemars(extend("default" = {}))]
        pub behavior: Behavior,
        /// Thresholds, any one of which starts offloading. With none, only a workload that is down does.
        #[schemars(extend("default" = []))]
        pub metrics: Vec<Metric>,
        /// Where offloaded requests go. A ModelDeployment without one uses the cluster's default backend.
        pub remote_backend: Option<RemoteBackend>,
    }

    pub struct Behavior {
        /// The share of requests that goes remote while a metric is reached. While no pod is ready, all do.
        #[schemars(extend("default" = 100, "minimum" = 0, "maximum" = 100))]
        pub percentage: Option<i32>,
    }

    #[schemars(extend("required" = ["host"]))]
    pub struct RemoteBackend {
        /// A name or address, with an optional port. Write a Service of this namespace as NAME.NAMESPACE.svc.
        pub host: String,
        /// With https the backend's certificate is verified.
        #[schemars(extend("default" = "http"))]
        pub scheme: Scheme,
        /// Put in front of each request's path. On a ModelDeployment it may hold $workspace, $model and $environment.
        pub path_prefix: String,
        /// Headers for remote requests. They replace the caller's of the same name.
        pub headers_to_add: BTreeMap<String, Confidential>,
        /// Credentials written in the object, for all its readers to see. Prefer credentialsSecretRef.
        pub auth_config: Option<AuthConfig>,
        /// A Secret in this namespace, labelled beamlit.com/remote-credentials=true, that holds either apiKey, or
        /// clientId, clientSecret and tokenUrl.
        pub credentials_secret_ref: Option<SecretReference>,
    }

    #[schemars(extend("required" = ["type"]))]
    pub struct AuthConfig {
        /// The kind of credentials.
        pub r#type: Option<AuthType>,
        /// What OAuth's client credentials grant needs.
        pub oauth_config: Option<OauthConfig>,
    }

    #[schemars(extend("required" = ["clientId", "clientSecret", "tokenUrl"]))]
    pub struct OauthConfig {
        /// The client's identifier.
        pub client_id: String,
        /// The client's secret.
        pub client_secret: Confidential,
        /// Where tokens are fetched.
        pub token_url: String,
    }

    pub struct SecretReference {
        /// The Secret's name.
        pub name: String,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    #[default]
    Http,
    Https,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AuthType {
    Oauth,
}

// Text that `Debug` does not show. A doc comment would reach the schema.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Confidential(pub String);

impl fmt::Debug for Confidential {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("<hidden>")
    }
}

impl Behavior {
    pub fn percentage(&self) -> u8 {
        self.percentage.map_or(100, |share| share.clamp(0, 100).try_into().unwrap_or_default())
    }
}

impl RemoteBackend {
    pub fn has_credentials(&self) -> bool {
        self.auth_config.is_some() || self.credentials_secret_ref.is_some()
    }
}

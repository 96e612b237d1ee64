//! What the statuses of all kinds share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Kind, Meta};

/// How an object or one of its components is doing, ordered from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum State {
    Failed,
    NotAvailable,
    Degraded,
    // The aliases are what the stored statuses of caches and model sources may also hold.
    #[default]
    #[serde(alias = "")]
    Pending,
    #[serde(alias = "Starting")]
    Progressing,
    #[serde(alias = "Running")]
    Ready,
}

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Failed => "Failed",
            Self::NotAvailable => "NotAvailable",
            Self::Degraded => "Degraded",
            Self::Pending => "Pending",
            Self::Progressing => "Progressing",
            Self::Ready => "Ready",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Scope {
    Namespace,
    Cluster,
    Merged,
    #[default]
    Unknown,
}

impl Scope {
    pub fn of(meta: &Meta) -> Self {
        if meta.namespace.is_empty() { Self::Cluster } else { Self::Namespace }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Namespace => "Namespace",
            Self::Cluster => "Cluster",
            Self::Merged => "Merged",
            Self::Unknown => "Unknown",
        }
    }
}

api_structs! {
    pub struct Reference {
        /// The object's name.
        pub name: String,
        /// Its namespace, if it has one.
        pub namespace: String,
        /// Where it was found. Merged means a namespace's runtime config laid over the cluster's.
        pub scope: Scope,
        /// Its kind.
        pub kind: String,
        /// Its UID.
        pub uid: String,
    }
}

impl Reference {
    pub fn to(kind: &Kind, meta: &Meta) -> Self {
        Self {
            name: meta.name.clone(),
            namespace: meta.namespace.clone(),
            scope: Scope::of(meta),
            kind: kind.name.to_owned(),
            uid: meta.uid.clone(),
        }
    }
}

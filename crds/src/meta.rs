//! Object metadata, without the parts that Usher never reads.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;

use crate::Kind;

/// Labels or annotations.
pub type Labels = BTreeMap<String, String>;

/// An object's metadata, beside whichever other top-level fields `T` names.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Object<T> {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    #[serde(flatten)]
    pub body: T,
}

closed_structs! {
    pub struct Meta {
        pub name: String,
        pub generate_name: String,
        pub namespace: String,
        pub uid: String,
        pub resource_version: String,
        pub generation: i64,
        pub creation_timestamp: Option<Time>,
        pub deletion_timestamp: Option<Time>,
        pub labels: Labels,
        pub annotations: Labels,
        pub owner_references: Vec<Owner>,
        pub finalizers: Vec<String>,
    }

    pub struct Owner {
        pub api_version: String,
        pub kind: String,
        pub name: String,
        pub uid: String,
        pub controller: bool,
        pub block_owner_deletion: bool,
    }
}

open_structs! {
    /// The metadata of a template or of an embedded object.
    pub struct EmbeddedMeta {
        pub name: String,
        pub labels: Labels,
        pub annotations: Labels,
    }

    /// A whole object written inside another's spec.
    #[serde(bound(deserialize = "S: serde::Deserialize<'de>"))]
    pub struct Embedded<S> {
        pub api_version: String,
        pub kind: String,
        pub metadata: EmbeddedMeta,
        pub spec: S,
    }
}

impl Meta {
    /// The metadata of a new object. The namespace of a cluster-scoped one is empty.
    pub fn named(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.to_owned(), name: name.to_owned(), ..Self::default() }
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(String::as_str)
    }

    pub fn is_terminating(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    pub fn has_finalizer(&self, finalizer: &str) -> bool {
        self.finalizers.iter().any(|held| held == finalizer)
    }

    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    pub fn is_controlled_by(&self, owner: &Meta) -> bool {
        self.controller().is_some_and(|controller| controller.uid == owner.uid)
    }

    /// The reference that makes this object, of `kind`, another's controller.
    pub fn as_controller(&self, kind: &Kind) -> Owner {
        Owner {
            api_version: kind.api_version(),
            kind: kind.name.to_owned(),
            name: self.name.clone(),
            uid: self.uid.clone(),
            controller: true,
            block_owner_deletion: true,
        }
    }
}

impl Owner {
    /// Whether the owner is of `kind`, at any version.
    pub fn is(&self, kind: &Kind) -> bool {
        kind.is(&self.api_version, &self.kind)
    }
}

//! The labels, annotations and finalizers of AIM's objects and their children.

macro_rules! key {
    ($name:literal) => {
        concat!("aim.eai.amd.com/", $name)
    };
}

/// Labels whose key starts with this travel from each parent to its children.
pub const PREFIX: &str = key!("");

// Labels that name the parent.
pub const SERVICE_NAME: &str = key!("service.name");
pub const TEMPLATE_CACHE_NAME: &str = key!("template-cache.name");

// Labels that say what an object is for.
pub const SERVICE: &str = key!("service");
pub const MODEL: &str = key!("model");
pub const MODEL_SOURCE: &str = key!("model-source");
pub const TEMPLATE: &str = key!("template");
pub const TEMPLATE_ALIAS: &str = key!("template.alias");
pub const CUSTOM_MODEL: &str = key!("custom-model");
pub const METRIC: &str = key!("metric");
pub const PRECISION: &str = key!("precision");
/// [`AUTO_GENERATED`] or [`DERIVED`]; absent from what users write.
pub const ORIGIN: &str = key!("origin");
pub const AUTO_GENERATED: &str = "auto-generated";
/// The origin of an override template.
pub const DERIVED: &str = "derived";

// Labels of an artifact that a cache made.
pub const TEMPLATE_CREATED: &str = "template-created";
pub const TEMPLATE_NAME: &str = key!("template.name");
pub const TEMPLATE_SCOPE: &str = key!("template.scope");
pub const TEMPLATE_INDEX: &str = key!("template.index");

// Labels of an artifact's volume claim and Jobs.
pub const CACHE_NAME: &str = key!("cache.name");
pub const CACHE_TYPE: &str = key!("cache.type");
pub const SOURCE_MODEL: &str = key!("source-model");
pub const COMPONENT: &str = key!("component");

// Kubernetes' recommended labels.
pub const APP_NAME: &str = "app.kubernetes.io/name";
pub const APP_COMPONENT: &str = "app.kubernetes.io/component";
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

// Annotations.
/// While `"true"`, neither the status nor the children are touched.
pub const PAUSED: &str = key!("reconciliation-paused");
/// The image that a model's stored metadata was read from.
pub const INSPECTED_IMAGE: &str = key!("inspected-image");
/// Replaces the runtime config's `storage.pvcHeadroomPercent` for one cache or artifact.
pub const PVC_HEADROOM_PERCENT: &str = key!("pvc-headroom-percent");
pub const SOURCE_REGISTRY: &str = key!("source-registry");
pub const SOURCE_REPOSITORY: &str = key!("source-repository");
pub const SOURCE_TAG: &str = key!("source-tag");

// Finalizers.
pub const ARTIFACT_CLEANUP: &str = key!("artifactcleanup");
pub const TEMPLATE_CACHE_CLEANUP: &str = key!("template-cache-cleanup");

//! Where weights come from, and who shares a copy of them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{keys, schema};
use crate::{Meta, Quantity, pod::EnvVar};

api_structs! {
    #[schemars(extend("required" = ["modelId", "sourceUri"]))]
    pub struct WeightSource {
        /// org/name, which decides where the weights are mounted. Filled in when sourceUri is hf://org/name.
        #[schemars(extend("pattern" = schema::MODEL_ID))]
        pub model_id: String,
        /// Where to download from: hf://org/name or s3://bucket/prefix.
        #[schemars(extend("pattern" = schema::SOURCE_URI))]
        pub source_uri: String,
        /// The size of the weights. Without it a Job measures the source first.
        pub size: Option<Quantity>,
        /// Variables for the download, such as HF_TOKEN or AWS_ENDPOINT_URL.
        #[schemars(schema_with = "schema::env")]
        pub env: Vec<EnvVar>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum CacheMode {
    Dedicated,
    #[default]
    Shared,
}

impl WeightSource {
    /// Whether the schema takes this as a `modelId`.
    pub fn is_model_id(text: &str) -> bool {
        let is_made_of = |part: &str, signs: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        };
        text.split_once('/').is_some_and(|(org, name)| is_made_of(org, "_-") && is_made_of(name, "._-"))
    }
}

/// The headroom in an object's annotation, unless that is absent or malformed.
pub fn headroom_percent(meta: &Meta) -> Option<i32> {
    meta.annotation(keys::PVC_HEADROOM_PERCENT)?.trim().parse().ok().filter(|percent| *percent >= 0)
}

//! What the labels of a model's image say.

use crate::Labels;

api_structs! {
    pub struct ImageMetadata {
        /// From the com.amd.aim labels.
        pub model: Option<ModelMetadata>,
        /// From the org.opencontainers.image labels.
        pub oci: Option<OciMetadata>,
        /// Every label of the image.
        pub original_labels: Labels,
    }

    pub struct ModelMetadata {
        /// The model's name at its source, such as Qwen/Qwen3-32B.
        pub canonical_name: String,
        /// Where the model is published.
        pub source: String,
        /// A name to show.
        pub title: String,
        /// A description to show.
        pub description_full: String,
        /// What changed in this release.
        pub release_notes: String,
        /// Keywords.
        pub tags: Vec<String>,
        /// The model's versions.
        pub versions: Vec<String>,
        /// The model's variants.
        pub variants: Vec<String>,
        /// Whether downloading the weights needs a Hugging Face token.
        pub hf_token_required: bool,
        /// The ways to run the model. Each becomes a template.
        pub recommended_deployments: Vec<RecommendedDeployment>,
    }

    pub struct RecommendedDeployment {
        /// The GPU model, such as MI300X.
        pub gpu_model: String,
        /// The number of GPUs.
        pub gpu_count: i32,
        /// auto, fp4, fp8, fp16, fp32, bf16, int4 or int8.
        pub precision: String,
        /// latency or throughput.
        pub metric: String,
        /// The image's own name for the profile.
        pub profile_id: String,
        /// What it is good for.
        pub description: String,
    }

    pub struct OciMetadata {
        /// The image's title.
        pub title: String,
        /// What it holds.
        pub description: String,
        /// Its licences, as an SPDX expression.
        pub licenses: String,
        /// Who distributes it.
        pub vendor: String,
        /// Who made it.
        pub authors: String,
        /// The URL of its source code.
        pub source: String,
        /// The URL of its documentation.
        pub documentation: String,
        /// When it was built.
        pub created: String,
        /// The revision that it was built from.
        pub revision: String,
        /// Its version.
        pub version: String,
    }
}

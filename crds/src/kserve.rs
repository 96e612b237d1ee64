//! KServe's kinds.

use crate::Kind;

pub static INFERENCE_SERVICE: Kind =
    Kind::new("serving.kserve.io", "v1beta1", "InferenceService", "inferenceservices").partner(&[]);

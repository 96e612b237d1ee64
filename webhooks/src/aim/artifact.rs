use usher_crds::{
    Meta,
    aim::artifact::{ArtifactSpec, KIND},
};

use super::{Rules, fields, references, rules::hook};
use crate::{Findings, Hook, view::View};

pub static HOOK: Hook = hook::<ArtifactSpec>(&KIND);

impl Rules for ArtifactSpec {
    const HAS_DEFAULTS: bool = true;

    fn fill_defaults(&mut self) {
        fields::fill_model_id(&mut self.model_id, &self.source_uri);
    }

    fn check(&self, findings: &mut Findings) {
        fields::model_id("spec.modelId", &self.model_id, findings);
        if let Some(size) = &self.size {
            findings.quantity("spec.size", size);
        }
        fields::names(
            &[("storageClassName", &self.storage_class_name), ("runtimeConfigName", &self.runtime_config_name)],
            findings,
        );
        fields::env("spec.env", &self.env, findings);
        fields::image_if_set("spec.modelDownloadImage", &self.model_download_image, findings);
        fields::pull_secrets(&self.image_pull_secrets, findings);
    }

    fn check_change(&self, old: &Self, findings: &mut Findings) {
        let changes = [
            ("sourceUri", self.source_uri != old.source_uri),
            ("storageClassName", self.storage_class_name != old.storage_class_name),
        ];
        fields::immutable(&changes, "create another artifact", findings);
    }

    fn check_surroundings(&self, meta: &Meta, view: &View, findings: &mut Findings) {
        fields::headroom_annotation(meta, findings);
        references::config(&self.runtime_config_name, meta, view, findings);
    }
}

use usher_crds::{
    Meta,
    aim::template_cache::{KIND, TemplateCacheSpec},
};

use super::{Rules, fields, references::References, rules::hook};
use crate::{Findings, Hook, view::View};

pub static HOOK: Hook = hook::<TemplateCacheSpec>(&KIND);

impl Rules for TemplateCacheSpec {
    const HAS_DEFAULTS: bool = true;

    fn fill_defaults(&mut self) {
        fields::fill_model_ids(&mut self.model_sources);
    }

    fn check(&self, findings: &mut Findings) {
        let names = [
            ("templateName", self.template_name.as_str()),
            ("storageClassName", &self.storage_class_name),
            ("runtimeConfigName", &self.runtime_config_name),
        ];
        fields::names(&names, findings);
        fields::weights("spec.modelSources", &self.model_sources, findings);
        fields::env("spec.env", &self.env, findings);
        fields::image_if_set("spec.downloadImage", &self.download_image, findings);
        fields::pull_secrets(&self.image_pull_secrets, findings);
    }

    fn check_surroundings(&self, meta: &Meta, view: &View, findings: &mut Findings) {
        let references = References::of(meta, view);
        references.template("spec.templateName", self.template_scope, &self.template_name, findings);
        references.config(&self.runtime_config_name, findings);
    }
}

use std::sync::Arc;

use usher_crds::{
    Meta, Object,
    aim::{
        Scope,
        template::{self, Template},
        template_cache::{KIND, TemplateCacheSpec},
    },
};

use super::{
    Rules,
    cluster::{CLUSTER_TEMPLATES, TEMPLATES, nearest, templates},
    fields, references,
    rules::hook,
};
use crate::{Findings, Hook, view::View};

pub static HOOK: Hook = hook::<TemplateCacheSpec>(&KIND);

/// The template that a cache in `namespace` names, or else what was looked for.
pub fn template_of(
    spec: &TemplateCacheSpec,
    namespace: &str,
    view: &View,
) -> Result<Arc<Object<Template>>, &'static str> {
    let name = &spec.template_name;
    match spec.template_scope {
        Scope::Namespace => view.get(&TEMPLATES, namespace, name).ok_or(template::KIND.name),
        Scope::Cluster => view.get(&CLUSTER_TEMPLATES, "", name).ok_or(template::CLUSTER_KIND.name),
        Scope::Merged | Scope::Unknown => nearest(view, templates, namespace, name).ok_or("template"),
    }
}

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
        fields::headroom_annotation(meta, findings);
        if let Err(kinds) = template_of(self, &meta.namespace, view) {
            references::absent_template("spec.templateName", kinds, &self.template_name, view, findings);
        }
        references::config(&self.runtime_config_name, meta, view, findings);
    }
}

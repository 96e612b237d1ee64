//! Warnings about objects that a spec names and that do not exist. They may be applied later, so none is a fault.

use std::sync::Arc;

use serde::Deserialize;
use usher_crds::{
    Meta, Object,
    aim::{Scope, model, template},
};

use super::config::{CLUSTER_CONFIGS, CONFIGS, Config};
use crate::{
    Findings,
    findings::quoted,
    view::{Filter, Shape, Source, View, Watch},
};

static MODELS: Watch<Referent> = Watch::new(&model::KIND, Filter::All);
static CLUSTER_MODELS: Watch<Referent> = Watch::new(&model::CLUSTER_KIND, Filter::All);
static TEMPLATES: Watch<Referent> = Watch::new(&template::KIND, Filter::All);
static CLUSTER_TEMPLATES: Watch<Referent> = Watch::new(&template::CLUSTER_KIND, Filter::All);

/// The caches that must be filled before reviews are answered.
pub static SOURCES: &[&Source] = &[
    &CONFIGS.source,
    &CLUSTER_CONFIGS.source,
    &MODELS.source,
    &CLUSTER_MODELS.source,
    &TEMPLATES.source,
    &CLUSTER_TEMPLATES.source,
];

/// The little of a model or template that every replica keeps.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
struct Referent {
    spec: ReferentSpec,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct ReferentSpec {
    model_name: String,
}

impl Shape for Referent {
    fn refine(&mut self, meta: &mut Meta) {
        meta.labels.clear();
        meta.annotations.clear();
        meta.owner_references = Vec::new();
    }
}

/// The objects that one in `namespace` can name.
pub(super) struct References<'a> {
    view: &'a View<'a>,
    namespace: &'a str,
}

impl<'a> References<'a> {
    pub(super) fn of(meta: &'a Meta, view: &'a View<'a>) -> Self {
        Self { view, namespace: &meta.namespace }
    }

    pub(super) fn config(&self, name: &str, findings: &mut Findings) -> Config {
        let config = Config::find(self.view, self.namespace, name);
        if config.is_missing() {
            warn_absent("spec.runtimeConfigName", "runtime config", name, findings);
        }
        config
    }

    pub(super) fn model(&self, path: &str, name: &str, findings: &mut Findings) {
        if self.find([&MODELS, &CLUSTER_MODELS], Scope::Unknown, name).is_none() {
            warn_absent(path, "model", name, findings);
        }
    }

    /// The name of the template's model, if the template exists.
    pub(super) fn template(&self, path: &str, scope: Scope, name: &str, findings: &mut Findings) -> Option<String> {
        let template = self.find([&TEMPLATES, &CLUSTER_TEMPLATES], scope, name);
        if template.is_none() {
            let what = match scope {
                Scope::Namespace => template::KIND.name,
                Scope::Cluster => template::CLUSTER_KIND.name,
                Scope::Merged | Scope::Unknown => "template",
            };
            warn_absent(path, what, name, findings);
        }
        template.map(|template| template.body.spec.model_name.clone())
    }

    fn find(&self, pair: [&'static Watch<Referent>; 2], scope: Scope, name: &str) -> Option<Arc<Object<Referent>>> {
        let [of_namespace, of_cluster] = pair;
        let near = self.view.get(of_namespace, self.namespace, name).filter(|_| scope != Scope::Cluster);
        near.or_else(|| self.view.get(of_cluster, "", name).filter(|_| scope != Scope::Namespace))
    }
}

fn warn_absent(path: &str, what: &str, name: &str, findings: &mut Findings) {
    if !name.is_empty() {
        findings.warn(path, format_args!("no {what} {} exists yet; this object waits for it", quoted(name)));
    }
}

//! Finds out what a template needs and what it serves: its model, its GPUs, its profile and its weights.

mod cache;
mod discovery;
mod job;
mod output;
mod profile;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use usher_crds::{
    Object,
    aim::{
        Gpu, Reference, State,
        model::{self, Model},
        template::{Template, TemplateSpec, TemplateStatus},
    },
    pod::NodeAffinity,
};
use usher_webhooks::aim::{
    cluster::{CLUSTER_TEMPLATES, TEMPLATES, models, nearest},
    faults_of,
};

use super::{
    gpus::Gpus,
    health::Health,
    pass::{self, Pass},
    status::has_own_trouble,
};
use crate::kernel::{Context, Controller, Plan};

pub fn controllers() -> Vec<Controller> {
    vec![pass::controller(&TEMPLATES, plan), pass::controller(&CLUSTER_TEMPLATES, plan)]
}

fn plan(template: &Object<Template>, cx: &Context) -> Plan {
    pass::plan(template, cx, faults_of(&template.body.spec), |pass, status| advance(pass, &template.body.spec, status))
}

fn advance(pass: &mut Pass, spec: &TemplateSpec, status: &mut TemplateStatus) {
    let model = find_model(pass, spec, status);
    let has_gpu = find_gpu(pass, spec, status);
    let may_create = pass.has_config && has_gpu && model.as_ref().is_some_and(|(_, is_sound)| *is_sound);
    if !spec.model_sources.is_empty() {
        discovery::skip(pass, spec, status);
    } else if let Some((model, _)) = &model {
        discovery::advance(pass, spec, model, may_create, status);
    }
    profile::resolve_hardware(spec, status);
    cache::keep(pass, spec, may_create, status);
}

/// The model, and whether it is free of trouble.
fn find_model(pass: &mut Pass, spec: &TemplateSpec, status: &mut TemplateStatus) -> Option<(Arc<Object<Model>>, bool)> {
    let (name, is_cluster) = (&spec.model_name, pass.meta.namespace.is_empty());
    let (component, kinds) =
        if is_cluster { ("ClusterModel", "AIMClusterModel") } else { ("Model", "AIMModel or AIMClusterModel") };
    let model = nearest(pass.cx, models, &pass.meta.namespace, name);
    status.resolved_model =
        model.as_ref().map(|model| Reference::to(model::kind_in(&model.meta.namespace), &model.meta));
    let Some(model) = model else {
        pass.report(component, Health::missing("ReferenceNotFound", format!("no {kinds} is named {name}")));
        return None;
    };
    let (state, conditions) = (model.body.status.status, &model.body.status.conditions);
    let is_sound = !matches!(state, State::Failed | State::Degraded) || !has_own_trouble(conditions);
    let health = if is_sound {
        Health::ready(&format!("{component}Found"), format!("model {name} exists"))
    } else {
        // The model's own summary quotes its templates, and so this very message.
        let own =
            ["SpecReady", "RuntimeConfigReady", "ImageMetadataReady"].iter().find_map(|own| conditions.failing(own));
        let cause = own.map_or(state.as_str(), |condition| &condition.message);
        Health::new(state, &format!("{component}Failed"), format!("model {name}: {cause}"))
    };
    pass.report(component, health);
    Some((model, is_sound))
}

/// False if the template asks for a GPU that is not there.
fn find_gpu(pass: &mut Pass, spec: &TemplateSpec, status: &mut TemplateStatus) -> bool {
    let asks = |gpu: &&Gpu| gpu.requests > 0 || !gpu.model.is_empty() || gpu.min_vram.is_some();
    let Some(wanted) = spec.hardware.as_ref().and_then(|hardware| hardware.gpu.as_ref()).filter(asks) else {
        status.resolved_node_affinity = NodeAffinity::default();
        return true;
    };
    let gpus = Gpus::in_cluster(pass.cx);
    let (health, affinity) = (gpus.offer(wanted), gpus.affinity(wanted));
    let (is_there, stored) = (health.is_ready(), &mut status.resolved_node_affinity);
    // Another order of the same ids would restart the pods of a service for nothing.
    if stored.sorted() != affinity && (is_there || *stored == NodeAffinity::default()) {
        *stored = affinity;
    }
    pass.report("GPU", health);
    is_there
}

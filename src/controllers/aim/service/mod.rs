//! The plan for an AIMService: a model, a template and a cache, and then an InferenceService and its route.

mod autoscaler;
mod cache;
mod model;
mod override_template;
mod predictor;
mod ranking;
mod route;
mod runtime;
mod slot;
mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use usher_crds::{
    Meta, Object,
    aim::{Reference, Scope, service::Service},
};
use usher_webhooks::{
    aim::{cluster::SERVICES, faults_of},
    view::{Shape, Watch},
};

use self::{predictor::Inputs, slot::Slot};
use super::{names, pass};
use crate::kernel::{Context, Controller, Plan};

/// The `managed-by` of what a service makes for partners and for its overrides.
const ENGINE: &str = "aim-engine";

pub fn controllers() -> Vec<Controller> {
    vec![pass::controller(&SERVICES, plan)]
}

fn plan(object: &Object<Service>, cx: &Context) -> Plan {
    if object.meta.is_terminating() {
        return pass::finalize(object, || cache::abandon(object, cx));
    }
    let service = &object.body;
    pass::plan(object, cx, faults_of(&service.spec), |pass, status| {
        let isvc = Slot::find(pass, &runtime::INFERENCE_SERVICES, names::inference_service(pass.meta));
        let running = isvc.live.as_ref().map(|live| &live.body.spec.predictor);

        let model = model::find(pass, service);
        let template = template::find(pass, service, model.as_deref().ok(), status);
        let is_model_ready = model::report(pass, &model, &template, status);
        pass.report(template::COMPONENT, template.health.clone());
        let cache = cache::provide(pass, &service.spec, template.object.as_deref(), running, status);

        let may_start = is_model_ready && cache.is_some();
        if let (Ok(model), Some(template)) = (&model, template.ready())
            && pass.has_config
            && model::is_sound(model)
            && (may_start || running.is_some())
        {
            let inputs = Inputs { service: &service.spec, model, template, cache: cache.as_deref() };
            runtime::keep(
                pass,
                &isvc,
                &inputs,
                is_edited(pass.meta, service) && service.status.observed_generation > 0,
            );
        }
        runtime::report(pass, &isvc);
        status.runtime = autoscaler::report(pass, &service.spec, &isvc);
        route::keep(pass, object, &isvc.name, status);
    })
}

/// Whether the status does not describe this spec yet.
fn is_edited(meta: &Meta, service: &Service) -> bool {
    service.status.observed_generation != meta.generation
}

/// The model or template that a reference in the status names, while that very object lasts.
fn follow<T: Shape>(
    pass: &pass::Pass,
    scoped: fn(&str) -> &'static Watch<T>,
    reference: Option<&Reference>,
) -> Option<Arc<Object<T>>> {
    let reference = reference?;
    // Upstream's references may lack the namespace and the UID.
    let namespace = if reference.scope == Scope::Cluster { "" } else { &pass.meta.namespace };
    let found = pass.cx.get(scoped(namespace), namespace, &reference.name)?;
    (!found.meta.is_terminating() && ["", &found.meta.uid].contains(&reference.uid.as_str())).then_some(found)
}

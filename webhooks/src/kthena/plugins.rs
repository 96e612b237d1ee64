//! The rules about `spec.plugins`.

use serde_json::Value;
use usher_crds::kthena::{
    model_serving::ModelServingSpec,
    plugin::{LWS_LABELS, POD_TWEAKS, PodTweaks, TARGETS, Unusable},
};

use crate::{Findings, findings::quoted};

pub(super) fn check(spec: &ModelServingSpec, findings: &mut Findings) {
    const SHAPE: &str = "must be an object in which runtimeClassName is a string, annotations a map of strings, \
                         and env a list of variables";
    for (i, plugin) in spec.plugins.iter().enumerate() {
        let path = format_args!("spec.plugins[{i}]");
        match plugin.effect() {
            Ok(_) => {}
            Err(Unusable::UnknownName) => {
                findings.one_of(format_args!("{path}.name"), &plugin.name, &[POD_TWEAKS, LWS_LABELS]);
            }
            Err(Unusable::ConfigIsNoObject) => findings.fault(format_args!("{path}.config"), SHAPE),
            Err(Unusable::WrongType(key)) => {
                findings.fault(format_args!("{path}.config"), format_args!("wrong type at {}: {SHAPE}", quoted(key)));
            }
        }
        if !plugin.scope.target.is_empty() {
            findings.one_of(format_args!("{path}.scope.target"), &plugin.scope.target, &TARGETS);
        }
    }
}

pub(super) fn warn(spec: &ModelServingSpec, findings: &mut Findings) {
    for (i, plugin) in spec.plugins.iter().enumerate() {
        for role in plugin.scope.roles.iter().filter(|role| spec.role(role).is_none()) {
            findings
                .warn(format_args!("spec.plugins[{i}].scope.roles"), format_args!("no role is named {}", quoted(role)));
        }
        let config = plugin.config.as_ref().filter(|_| plugin.name == POD_TWEAKS).and_then(Value::as_object);
        let keys = config.into_iter().flat_map(|config| config.keys());
        for key in keys.filter(|key| !PodTweaks::KEYS.contains(&key.as_str())) {
            let message = format_args!("{} is ignored; the keys are {}", quoted(key), PodTweaks::KEYS.join(", "));
            findings.warn(format_args!("spec.plugins[{i}].config"), message);
        }
    }
}

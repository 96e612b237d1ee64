//! The built-in plugins, which alter pods just before they are created.

use serde_json::Value;

use crate::{Labels, decode, pod::EnvVar, schema::any_value};

pub const POD_TWEAKS: &str = "demo-pod-tweaks";
pub const LWS_LABELS: &str = "lws-standard-labels";
/// The values of a scope's `target`, which may also be empty.
pub const TARGETS: [&str; 3] = ["All", "Entry", "Worker"];

api_structs! {
    /// A change made to pods just before they are created.
    #[schemars(extend("required" = ["name", "type"]))]
    pub struct Plugin {
        /// demo-pod-tweaks, or lws-standard-labels (LeaderWorkerSet's labels, when one owns the ModelServing).
        pub name: String,
        /// Always BuiltIn.
        #[schemars(extend("default" = "BuiltIn", "enum" = ["BuiltIn"]))]
        pub r#type: String,
        /// For demo-pod-tweaks: runtimeClassName, annotations to merge, and env to append to every container.
        #[schemars(schema_with = "any_value")]
        pub config: Option<Value>,
        /// The pods to change; by default all.
        pub scope: Scope,
    }

    pub struct Scope {
        /// The names of the roles; when empty, every role.
        pub roles: Vec<String>,
        /// All (the default), Entry or Worker.
        pub target: String,
    }
}

closed_structs! {
    /// The config of [`POD_TWEAKS`].
    pub struct PodTweaks {
        pub runtime_class_name: String,
        pub annotations: Labels,
        pub env: Vec<EnvVar>,
    }
}

impl PodTweaks {
    pub const KEYS: [&str; 3] = ["runtimeClassName", "annotations", "env"];
}

/// What a plugin does.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    PodTweaks(PodTweaks),
    LwsLabels,
}

/// Why a plugin cannot run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    UnknownName,
    ConfigIsNoObject,
    /// The path of the value within the config. The value itself may be a secret.
    WrongType(String),
}

impl Plugin {
    pub fn covers_role(&self, role: &str) -> bool {
        self.scope.roles.is_empty() || self.scope.roles.iter().any(|listed| listed == role)
    }

    pub fn applies_to(&self, role: &str, is_entry: bool) -> bool {
        let own_target = if is_entry { "Entry" } else { "Worker" };
        self.covers_role(role) && ["", "All", own_target].contains(&self.scope.target.as_str())
    }

    pub fn effect(&self) -> Result<Effect, Unusable> {
        match (self.name.as_str(), &self.config) {
            (LWS_LABELS, _) => Ok(Effect::LwsLabels),
            (POD_TWEAKS, None) => Ok(Effect::PodTweaks(PodTweaks::default())),
            (POD_TWEAKS, Some(config @ Value::Object(_))) => {
                decode(&config.to_string()).map(Effect::PodTweaks).map_err(|(path, _)| Unusable::WrongType(path))
            }
            (POD_TWEAKS, Some(_)) => Err(Unusable::ConfigIsNoObject),
            _ => Err(Unusable::UnknownName),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_narrows_by_role_and_by_target() {
        let scope = Scope { roles: vec!["decode".into()], target: "Worker".into() };
        let plugin = Plugin { scope, ..Plugin::default() };
        assert!(plugin.applies_to("decode", false));
        assert!(!plugin.applies_to("decode", true) && !plugin.applies_to("prefill", false));
        assert!(Plugin::default().applies_to("prefill", true));
    }
}

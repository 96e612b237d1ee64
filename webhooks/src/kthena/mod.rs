//! Kthena's rules: validation of ModelServing. Its defaults are all in the schema.

pub mod model_serving;

mod gang;
mod plugins;
mod rollout;
mod size;
mod templates;

use usher_crds::kthena::model_serving::{ModelServingSpec, Role};

const ROLES: &str = "spec.template.roles";

/// Each role with its path.
fn roles(spec: &ModelServingSpec) -> impl Iterator<Item = (String, &Role)> {
    spec.template.roles.iter().enumerate().map(|(i, role)| (format!("{ROLES}[{i}]"), role))
}

/// A count, with a negative one, which is a fault of its own, as 0.
fn unsigned(count: i32) -> u32 {
    count.try_into().unwrap_or(0)
}

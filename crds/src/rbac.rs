//! Rules of roles, in a form that a constant table can hold.

use serde::Serialize;

type Names = &'static [&'static str];

/// Its JSON is a PolicyRule.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub api_groups: Names,
    pub resources: Names,
    /// Empty for objects of any name.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub resource_names: Names,
    pub verbs: Names,
}

impl Rule {
    pub(crate) const fn new(api_groups: Names, resources: Names, verbs: Names) -> Self {
        Self { api_groups, resources, resource_names: &[], verbs }
    }
}

//! Causes, and the conditions of other components that they are drawn from.

use serde::Deserialize;

/// Why something waits or failed: the reason and message of a condition, and of its event.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub reason: &'static str,
    pub message: String,
}

impl Cause {
    pub fn new(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }
}

/// `summary`, followed by whichever of another component's `details` are not empty.
pub fn explain(summary: impl Into<String>, details: &[&str]) -> String {
    let details = details.iter().map(|detail| detail.trim()).filter(|detail| !detail.is_empty());
    details.fold(summary.into(), |text, detail| format!("{text}: {detail}"))
}

/// A condition of an object that another component writes, in which any field may be missing.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Reported {
    pub r#type: String,
    pub status: String,
    pub reason: String,
    pub message: String,
}

impl Reported {
    /// The condition of this type, if it has this status.
    pub fn find<'a>(conditions: &'a [Self], type_: &str, holds: bool) -> Option<&'a Self> {
        let status = if holds { "True" } else { "False" };
        conditions.iter().find(|condition| condition.r#type == type_ && condition.status == status)
    }
}

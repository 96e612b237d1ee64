//! The Beamlit family.

mod traffic;

use crate::harness::Api;

/// What the test clusters add to `usher serve`.
pub fn arguments() -> Vec<String> {
    Vec::new()
}

/// Removes what a test may have left that would matter to the next one on its cluster. Usher is stopped.
pub fn reset(_api: &Api) {}

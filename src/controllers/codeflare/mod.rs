//! CodeFlare's plans. MCAD and InstaScale share one, and differ only in their [`table::Table`].
//!
//! ```text
//! object -> ConfigMap -> ServiceAccount -> ClusterRole -> ClusterRoleBindings -> Deployment
//! ```
//!
//! The role and the bindings are *grants*. They are cluster-scoped, so garbage collection cannot remove them: a
//! finalizer does, and [`orphans`] if that was forced off.

pub mod instascale;
pub mod mcad;
pub mod orphans;

mod children;
mod manifests;
mod plan;
mod status;
mod table;

#[cfg(test)]
mod tests;

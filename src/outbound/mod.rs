//! Calls to parties other than the API server's store.

pub mod metrics;
pub mod pod_log;
pub mod registry;
pub mod route_check;
mod trusted;
pub mod workspace;

pub use usher_relay::{guard, oauth};

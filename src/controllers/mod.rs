//! The plans of each family, and what families share. Nothing here makes a call.

pub mod kaiwo;
pub mod kthena;

mod cause;
mod pod_state;

//! Usher admits AI workloads to a Kubernetes cluster and sees them to their seats.
//!
//! This crate is the program: its command line, the server, the kernel and the controllers. The typed APIs
//! are in `usher-crds`, and the admission rules in `usher-webhooks`.

mod cli;
mod controllers;
mod doctor;
mod gateway;
mod kernel;
mod listener;
mod manifests;
mod metrics;
mod offline;
mod outbound;
mod process;
#[cfg(test)]
#[cfg(feature = "dev")]
mod reference;
mod registry;
mod restore_services;
mod serve;

pub use cli::{check, main};

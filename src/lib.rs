//! Usher admits AI workloads to a Kubernetes cluster and sees them to their seats.
//!
//! This crate is the program: its command line, the server, the kernel and the controllers. The typed APIs
//! are in `usher-crds`, and the admission rules in `usher-webhooks`.

mod cli;
mod controllers;
mod kernel;
mod manifests;
mod metrics;
mod registry;
mod serve;

pub use cli::main;

//! A local Kubernetes cluster with Usher in it, for `usher dev` and the end-to-end tests.
//!
//! ```text
//! etcd <- kube-apiserver <- kube-controller-manager, kube-scheduler     real programs
//!                        <- nodes, kubelet, volumes, queue, KServe      simulated in this process
//!                       <-> usher serve                                 under its own ServiceAccount
//!                             -> image registries                       simulated in this process
//! ```
//!
//! [`Session`] is the command; [`Cluster`] is what it and the tests start. Everything listens on loopback, lives in
//! one temporary folder and ends with the process that started it, however that ends.

mod cluster;
mod control_plane;
mod credentials;
mod kubectl;
mod partners;
mod port;
mod process;
mod programs;
mod sandbox;
mod server;
mod session;
mod simulator;
mod wait;

pub use cluster::{Cluster, ClusterOptions};
pub use partners::{Partner, Partners};
pub use port::Port;
pub use server::{Server, ServerOptions};
pub use session::Session;
pub use simulator::{Access, Gpus, PodScript, Registries, Registry, Script, Scripts, SimulatedNode};

/// rustls wants one provider for the process. An error only means that it has one already.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the alternative is a large C build")]
fn ensure_tls_provider() {
    let _ = rustls::crypto::ring::default_provider().install_default();
}

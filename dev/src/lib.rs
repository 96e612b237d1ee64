//! A local Kubernetes control plane with simulated nodes, for trying and testing Usher.

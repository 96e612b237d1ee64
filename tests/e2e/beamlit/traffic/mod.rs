//! Requests through the real `usher gateway`. Pods, remote backends and token endpoints are mocks.
//!
//! The tests in `proxy` run the gateway alone, on loopback, against a mock of the API server. Those in `scenarios` add
//! a control plane and the operator. An EndpointSlice cannot hold a loopback address, so they run in a network
//! namespace, and only when asked: `cargo test --test e2e -- --ignored beamlit::traffic::scenarios`.

mod benchmark;
mod proxy;
mod rig;
mod scenarios;

pub use rig::Daemon;

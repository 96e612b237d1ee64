//! What traffic is sent with and to.

mod backend;
mod daemon;
mod gateway;
mod mock_api;
pub mod network;
mod wire;

pub use backend::{Backend, Reply};
pub use daemon::Daemon;
pub use gateway::Gateway;
pub use mock_api::MockApi;
pub use wire::{Message, Wire, call};

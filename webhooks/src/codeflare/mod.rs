//! CodeFlare's rules.

mod settings;

pub use settings::Settings;

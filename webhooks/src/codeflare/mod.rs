//! CodeFlare's rules: validation of MCAD and InstaScale, and the check of who asks. Defaults are all in the schema.

pub mod instascale;
pub mod mcad;

mod controller;
mod installation;
mod settings;

pub use installation::Installation;
pub use settings::Settings;

use crate::view::Source;

/// The caches that must be filled before reviews are answered.
pub static SOURCES: &[&Source] = &[&mcad::WATCH.source, &instascale::WATCH.source];

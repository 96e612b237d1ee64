//! Beamlit's flags.

use clap::Args;
use usher_webhooks::beamlit::Settings;

use super::Installation;

#[derive(Args)]
#[group(id = "beamlit")]
#[command(next_help_heading = "Beamlit")]
pub struct Flags {}

impl Flags {
    #[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "there is no flag yet")]
    pub fn settings(&self, _installation: &Installation) -> anyhow::Result<Settings> {
        Ok(Settings::default())
    }
}

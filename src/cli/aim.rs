//! AIM's flags.

use clap::Args;
use usher_webhooks::aim::Settings;

use super::Installation;

#[derive(Args)]
#[group(id = "aim")]
#[command(next_help_heading = "AIM")]
pub struct Flags {}

impl Flags {
    #[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "there is no flag yet")]
    pub fn settings(&self, _installation: &Installation) -> anyhow::Result<Settings> {
        Ok(Settings::default())
    }
}

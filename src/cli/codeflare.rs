//! CodeFlare's flags.

use clap::Args;
use usher_webhooks::codeflare::Settings;

use super::Installation;

#[derive(Args)]
#[group(id = "codeflare")]
#[command(next_help_heading = "CodeFlare")]
pub struct Flags {}

impl Flags {
    #[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "there is no flag yet")]
    pub fn settings(&self, _installation: &Installation) -> anyhow::Result<Settings> {
        Ok(Settings::default())
    }
}

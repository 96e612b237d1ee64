//! The flags that shape the log.

use std::io::IsTerminal;

use clap::{Args, ValueEnum};
use tracing_subscriber::{Layer, filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt};

use super::values;

#[derive(Args)]
pub struct Logs {
    /// How to write logs, which go to standard error.
    #[arg(long, env = "USHER_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// What to log: a level, or levels by module such as info,usher=debug.
    #[arg(long, env = "USHER_LOG", default_value = "info", value_name = "FILTER", value_parser = values::log_filter)]
    log: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Logs {
    pub fn init(&self) -> anyhow::Result<()> {
        let lines = fmt::layer().with_writer(std::io::stderr);
        let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let lines = match self.log_format {
            LogFormat::Text => lines.with_ansi(coloured).boxed(),
            LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
        };
        tracing_subscriber::registry().with(lines).with(self.log.parse::<Targets>()?).try_init()?;
        // The default hook would break a stream of JSON lines.
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "this is a bug in Usher")));
        Ok(())
    }
}

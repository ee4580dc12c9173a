//! `CTX_LOG`: explains each skip and each choice of session on standard error.

use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

/// Passes each line of the log through the redaction gate. The subscriber writes a line at a time.
struct Redacted;

impl Write for Redacted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line = ctx_text::Clean::new(&String::from_utf8_lossy(bytes));
        io::stderr().write_all(line.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// `setting` is a level such as `debug`, or a list such as `ctx_catalog=debug`. Any other value
/// means `debug`.
pub(crate) fn start(setting: &str) {
    let is_filter =
        setting.contains('=') || (setting.len() > 2 && setting.parse::<Level>().is_ok());
    let targets = match setting.parse::<Targets>() {
        _ if ["0", "off", "false"].contains(&setting) => return,
        Ok(targets) if is_filter => targets,
        _ => Targets::new().with_target("ctx", Level::DEBUG),
    };
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(Level::TRACE)
        .without_time()
        .with_writer(|| Redacted)
        .finish();
    // This fails only if a subscriber is set already, which then serves.
    let _ = tracing::subscriber::set_global_default(subscriber.with(targets));
}

/// Logs where a panic happens, and prints nothing. Whoever contains it reports it. Its message is
/// left out, since it may quote a private chat or half a secret.
pub(crate) fn log_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string);
        tracing::debug!(place, "panicked");
    }));
}

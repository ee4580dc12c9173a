//! All printing. Every text passes the redaction gate here, whatever it has passed before. A
//! [`CommandLine`] and a [`Document`] do not: they have passed it, and their commands are quoted.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use ctx_text::Complaint;
use ctx_text::document::Document;
use ctx_text::shell::CommandLine;
use ctx_text::{clean, clean_strings};
use ctx_transcript::Homes;
use owo_colors::OwoColorize;
use serde::Serialize;
use serde_json::Value;

use crate::args::Global;
use crate::paint;
use crate::terminal::Printer;

/// The version of every JSON result. Fields are only ever added.
const SCHEMA: u32 = 1;
/// The hint of a failure that has none of its own.
const HELP_HINT: &str = "add --help to the command to see what it takes";

/// Standard output holds a JSON result, to which no second object may be added.
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone)]
pub(crate) struct Ui {
    pub json: bool,
    color: ColorChoice,
    pager: String,
}

/// Prints the JSON of a failure, unless a result has been printed.
fn print_failure(message: &str, hint: &str) {
    let failure = serde_json::json!({ "error": { "message": message, "hint": hint } });
    if let Ok(failure) = to_json(&failure)
        && !HAS_PRINTED.swap(true, Ordering::Relaxed)
    {
        // The same words are on standard error, should standard output be broken.
        let _ = writeln!(io::stdout(), "{failure:#}");
    }
}

/// Prints clap's help or complaint. A complaint quotes the arguments, which may hold a secret.
pub(crate) fn usage(error: &clap::Error, wants_json: bool) -> ExitCode {
    let text = error.render().to_string();
    if wants_json && error.use_stderr() {
        let complaint = text
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        print_failure(&ctx_text::one_line(complaint), HELP_HINT);
    }
    let printed = if error.use_stderr() && clean(&text) != text {
        io::stderr().write_all(clean(&text).as_bytes())
    } else {
        error.print()
    };
    match printed {
        _ if error.use_stderr() => ExitCode::from(2),
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "Error: cannot write the output: {cause}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// `text` as a person or a model may be shown it: cleaned, and with no tag of a host.
pub(crate) fn for_reading(text: &str) -> String {
    ctx_text::defuse_host_tags(&clean(text)).into_owned()
}

/// A warning or an error. Its later lines are indented, so that no name that it quotes starts one.
pub(crate) fn message(text: &str) -> String {
    let mut out = String::new();
    for line in for_reading(text).split_inclusive('\n') {
        if !out.is_empty() && !line.starts_with([' ', '\n']) {
            out.push_str("  ");
        }
        out.push_str(line);
    }
    out
}

/// `value` as JSON with its schema number, and with every string cleaned.
pub(crate) fn to_json(value: &impl Serialize) -> Result<Value> {
    let mut value = serde_json::to_value(value)?;
    clean_strings(&mut value);
    value
        .as_object_mut()
        .map(|fields| fields.shift_insert(0, "schema".to_owned(), SCHEMA.into()));
    Ok(value)
}

/// The width of standard output, if that is a terminal.
fn width() -> Option<usize> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
}

impl Ui {
    pub(crate) fn new(global: &Global, homes: &Homes) -> Self {
        let color = match global.color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        Self {
            json: global.json,
            color,
            pager: match homes.variable("TERM") {
                Some("dumb") => String::new(),
                _ => std::env::var("CTX_PAGER")
                    .or_else(|_| std::env::var("PAGER"))
                    .unwrap_or_else(|_| "less".to_owned()),
            },
        }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Prints a result: `value` with `--json`, else the Markdown that `text` makes.
    pub(crate) fn result(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json {
            return self.raw(&format!("{:#}\n", to_json(value)?));
        }
        let mut text = for_reading(&text());
        if let Some(width) = width() {
            text = crate::wrap::markdown(&text, width);
        }
        if self.has_color() {
            text = paint::markdown(&text);
        }
        self.print(&text)
    }

    /// Prints a result: `value` with `--json`, else the document that `make` makes.
    pub(crate) fn document(
        &self,
        value: &impl Serialize,
        make: impl FnOnce() -> Document,
    ) -> Result<()> {
        self.highlighted(value, make, &[])
    }

    /// Like [`Ui::document`], with `words` standing out on a terminal.
    pub(crate) fn highlighted(
        &self,
        value: &impl Serialize,
        make: impl FnOnce() -> Document,
        words: &[String],
    ) -> Result<()> {
        if self.json {
            return self.result(value, String::new);
        }
        match (width(), self.has_color()) {
            (None, false) => self.print(&make().markdown()),
            (width, has_color) => self.print(&Printer::new(width, has_color, words).print(&make())),
        }
    }

    /// Like [`Ui::document`], for Markdown that is pasted where it is rendered. It is neither wrapped
    /// nor coloured, and holds no live HTML or image.
    pub(crate) fn for_pasting(
        &self,
        value: &impl Serialize,
        make: impl FnOnce() -> Document,
    ) -> Result<()> {
        if self.json {
            return self.result(value, String::new);
        }
        self.print(&ctx_text::Inert::new(&make().embedded()).into_stored())
    }

    /// Like [`Ui::result`], for a diff, whose lines must not be wrapped.
    pub(crate) fn verbatim(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json {
            return self.result(value, text);
        }
        let mut text = for_reading(&text());
        if self.has_color() {
            text = paint::diff(&text);
        }
        self.print(&text)
    }

    /// Like [`Ui::result`], for a command that a shell will run. It is not wrapped, coloured or paged.
    pub(crate) fn command(&self, value: &impl Serialize, command: &CommandLine) -> Result<()> {
        if self.json {
            return self.result(value, String::new);
        }
        let mut stdout = io::stdout().lock();
        command
            .write_to(&mut stdout)
            .and_then(|()| stdout.flush())
            .context("cannot write the output")
    }

    pub(crate) fn has_color(&self) -> bool {
        AutoStream::new(io::stdout(), self.color).current_choice() != ColorChoice::Never
    }

    fn print(&self, text: &str) -> Result<()> {
        let mut stdout = AutoStream::new(io::stdout().lock(), self.color);
        let is_tall = self.is_terminal()
            && terminal_size::terminal_size()
                .is_some_and(|(_, height)| text.lines().count() >= height.0.into());
        if is_tall && self.page(text).is_some() {
            return Ok(());
        }
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
            .context("cannot write the output")
    }

    /// `None` if there is no pager, or it fails.
    fn page(&self, text: &str) -> Option<()> {
        let words = if cfg!(windows) {
            self.pager.split_whitespace().map(str::to_owned).collect()
        } else {
            shlex::split(&self.pager)?
        };
        let (program, arguments) = words.split_first()?;
        // R lets colours through, and K makes less end with us on Ctrl-C.
        let less = format!(
            "-RK {}",
            std::env::var("LESS").unwrap_or_else(|_| "-FX".to_owned())
        );
        let mut pager = Command::new(program)
            .args(arguments)
            .env("LESS", less)
            .stdin(Stdio::piped())
            .spawn()
            .ok()?;
        // Leaving the pager early closes the pipe.
        let _ = pager.stdin.take()?.write_all(text.as_bytes());
        pager.wait().ok()?.success().then_some(())
    }

    /// Prints a script of ours, as it is or as a JSON result.
    pub(crate) fn script(&self, script: &str) -> Result<()> {
        if self.json {
            self.result(&serde_json::json!({ "script": script }), String::new)
        } else {
            self.raw(script)
        }
    }

    /// Prints text that is already safe and must stay byte for byte as it is: JSON, or a script of ours.
    pub(crate) fn raw(&self, text: &str) -> Result<()> {
        HAS_PRINTED.store(true, Ordering::Relaxed);
        let mut stdout = io::stdout().lock();
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
            .context("cannot write the output")
    }

    fn status(&self, text: std::fmt::Arguments) {
        // There is nowhere to report a broken standard error.
        let _ =
            AutoStream::new(io::stderr().lock(), self.color).write_all(text.to_string().as_bytes());
    }

    /// Markdown on standard error.
    pub(crate) fn aside(&self, text: &str) {
        self.status(format_args!(
            "{}",
            paint::markdown(&format!("{}\n", for_reading(text).trim_end()))
        ));
    }

    pub(crate) fn warn(&self, text: &str) {
        self.status(format_args!(
            "{} {}\n",
            "warning:".yellow().bold(),
            message(text)
        ));
    }

    pub(crate) fn warn_all(&self, texts: &[String]) {
        for text in texts {
            self.warn(text);
        }
    }

    /// Reports the failure that ends a command.
    pub(crate) fn failure(&self, complaint: &Complaint) {
        let text = complaint.to_string();
        self.error(&text);
        if self.json {
            print_failure(&text, complaint.hint.as_deref().unwrap_or(HELP_HINT));
        }
    }

    pub(crate) fn error(&self, text: &str) {
        self.status(format_args!(
            "{} {}\n",
            "Error:".red().bold(),
            message(text)
        ));
    }
}

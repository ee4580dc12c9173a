//! The flags that every command takes, and the argument types that several share.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ColorChoice;
use ctx_sessions::Channel;
use ctx_step::Address;

use crate::commands::Command;

/// Give an AI agent its working context back
///
/// ctx reads the transcripts, handovers and git state already on disk and prints a short, checked readback.
#[derive(clap::Parser)]
#[command(name = "ctx", bin_name = "ctx", version = ctx_install::site::VERSION, max_term_width = 100)]
#[command(
    after_help = "Examples:\n  ctx remember   # where the last session stood\n  ctx setup      # recover by itself from now on, in every agent\n\n\
Exit status:\n  0 on success, 1 on a failure or errors from doctor, 2 on bad usage\n\n\
Environment:\n  CTX_HOOKS=off                        silences every hook\n  \
CTX_LOG=debug                        explains each skip and each choice of session\n  \
CTX_PAGER, PAGER, NO_COLOR           set how a terminal shows the output\n  \
SLACK_BOT_TOKEN, DISCORD_BOT_TOKEN   let channels be read live\n\n\
Files:\n  .context/                   the project's handovers, notes and config.toml\n  \
~/.config/ctx/config.toml   your own settings\n  ~/.cache/ctx/               the search index and the catalog of sessions\n  \
~/.local/share/ctx/         your kept sessions, dismissals and adoptions"
)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub folder: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Default, clap::Args)]
pub(crate) struct ChannelArgs {
    /// The chat to work from: platform:id, the path of an export, or PATH#CHAT
    #[arg(long, value_name = "CHANNEL")]
    pub channel: Option<String>,
    /// A thread or topic in that channel
    #[arg(long, value_name = "ID", requires = "channel")]
    pub thread: Option<String>,
}

impl ChannelArgs {
    pub(crate) fn channel(&self) -> Result<Option<Channel>> {
        self.channel
            .as_ref()
            .map(|text| channel(text, self.thread.clone()))
            .transpose()
    }
}

/// A path that exists is an export, whatever else it looks like.
pub(crate) fn channel(text: &str, thread: Option<String>) -> Result<Channel> {
    let splits = text
        .match_indices('#')
        .map(|(at, _)| (&text[..at], Some(&text[at + 1..])));
    if let Some((path, chat)) = std::iter::once((text, None))
        .chain(splits)
        .find(|(path, _)| Path::new(path).exists())
    {
        return Ok(Channel::Export {
            path: path.into(),
            chat: chat.map(str::to_owned),
            thread,
        });
    }
    let address: Address = text
        .parse()
        .map_err(|why| anyhow::anyhow!("{why}, or give the path of an export that exists"))?;
    Ok(Channel::At(Address {
        thread: thread.or(address.thread.clone()),
        ..address
    }))
}

/// All of standard input, as people save text.
pub(crate) fn stdin() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(ctx_files::MAX_DOCUMENT + 1)
        .read_to_end(&mut bytes)
        .context("cannot read standard input")?;
    ensure!(
        bytes.len() as u64 <= ctx_files::MAX_DOCUMENT,
        "standard input is larger than the limit of 16 MiB"
    );
    Ok(ctx_files::decode(&bytes))
}

/// Replaces the one text that is `-` with standard input.
pub(crate) fn fill_from_stdin<'a>(texts: impl IntoIterator<Item = &'a mut String>) -> Result<()> {
    let mut dashes: Vec<_> = texts.into_iter().filter(|text| *text == "-").collect();
    ensure!(
        dashes.len() <= 1,
        "only one text can be `-`, since there is one standard input"
    );
    if let Some(text) = dashes.pop() {
        *text = stdin()?;
    }
    Ok(())
}

/// A text may start with a dash, as a list does. One that is just a flag means that the value was forgotten.
pub(crate) fn prose(text: &str) -> Result<String, &'static str> {
    let is_flag = text.strip_prefix("--").is_some_and(|name| {
        name.bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    });
    if is_flag {
        Err("that is a flag; the text before it is missing")
    } else {
        Ok(text.to_owned())
    }
}

pub(crate) fn budget(text: &str) -> Result<usize, String> {
    let least = ctx_store::settings::MIN_BUDGET;
    text.replace(['_', ','], "")
        .parse()
        .ok()
        .filter(|bytes| *bytes >= least)
        .ok_or(format!("give a number of bytes, {least} or more"))
}

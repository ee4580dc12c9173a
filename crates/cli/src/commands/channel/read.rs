use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use ctx_sessions::{Context, Latest};
use ctx_step::Message;
use ctx_text::time::{Clock, Since, whole_second};
use ctx_text::{brief, count, markdown, marker};
use serde_json::json;

use crate::app::App;

/// Print the latest messages of a chat
///
/// It reads 50 messages of the last 24 hours, or 100 if those span under two hours; for a thread, its newest 50 and 30
/// of its channel. Slack and Discord are read live with the bot token in SLACK_BOT_TOKEN or DISCORD_BOT_TOKEN. Without
/// one, and for Telegram and Signal, the messages come from OpenClaw's files and from registered exports.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx channel read slack:C0123\n  ctx channel read slack:C0123 --thread 1772618400.000200\n  ctx channel read 'slack-export.zip#dev' --since all"
)]
pub(crate) struct Args {
    /// platform:id, the path of an export, or PATH#CHAT for one chat in it
    channel: String,
    /// A thread or topic in that channel
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Read back to this time: a length such as 3d, a date, or `all` [default: 24h]
    #[arg(long, value_name = "WHEN")]
    since: Option<Since>,
    /// Read this many messages, in place of 50 or 100
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Read past the latest 50 messages of a private chat; ask the user first
    #[arg(long)]
    allow_private: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    let access = app.access(&project);
    let context = Context {
        since: args.since.map(|since| since.start(&clock)),
        allow_private: args.allow_private,
        access: Some(&access),
        ..app.context(&project, &clock)
    };
    let channel = crate::args::channel(&args.channel, args.thread.clone())?;
    let mut latest =
        ctx_sessions::read_channel(context, &channel, args.limit.map(NonZeroUsize::get))?;
    let Latest {
        reading,
        sources,
        failure,
    } = &mut latest;
    match (&failure, sources.is_empty()) {
        (Some(why), true) => bail!("{why}. No transcript or registered export holds {channel} either"),
        (Some(why), false) => reading.faults.insert(0, format!("{why}; fell back to {}", sources.join(", "))),
        (None, true) => reading.limits.push(format!(
            "no transcript, message cache or registered export holds {channel}, and bots can fetch the history of Slack and \
             Discord only; export the chat and run `ctx channel add`"
        )),
        (None, false) => {}
    }
    reading
        .faults
        .iter()
        .chain(&reading.warnings)
        .for_each(|warning| app.ui.warn(warning));
    reading
        .messages
        .iter_mut()
        .for_each(|message| message.at = whole_second(message.at));
    let gaps: Vec<_> = reading.gaps().collect();
    let value = json!({
        "channel": reading.chat.address.as_ref().map(ToString::to_string),
        "name": reading.chat.name,
        "private": reading.chat.is_private(),
        "messages": reading.messages,
        "complete": gaps.is_empty(),
        "gaps": gaps,
        "sources": sources,
        "warnings": reading.warnings,
    });
    app.ui.result(&value, || render(&latest, &clock))
}

fn render(
    Latest {
        reading, sources, ..
    }: &Latest,
    clock: &Clock,
) -> String {
    let entry = |message: &Message| {
        let place = match (&reading.thread, &message.thread) {
            (Some(thread), _) if *thread == message.id => Some("starts the thread".to_owned()),
            _ if message.replies > 0 => {
                Some(format!("{} more in thread {}", message.replies, message.id))
            }
            (Some(_), None) => Some("in the channel".to_owned()),
            (None, Some(thread)) => Some(format!("thread {thread}")),
            _ => None,
        };
        let parts = [
            Some(clock.show(message.at)),
            Some(message.author.clone()),
            message.chat.clone(),
            place,
        ];
        let heading = brief(
            &parts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            300,
        );
        format!(
            "\n{heading}\n{}\n",
            markdown::quote(&ctx_text::clean(&message.text))
        )
    };
    let messages: String = reading.messages.iter().map(entry).collect();
    let title = format!(
        "{} · {}",
        brief(&reading.chat.label(), 200),
        count(reading.messages.len(), "message")
    );
    let read = (!sources.is_empty()).then(|| format!("Read from {}", sources.join(", ")));
    let notes: String = read
        .iter()
        .chain(reading.gaps())
        .map(|note| format!("- {}\n", brief(note, 600)))
        .collect();
    let next = match reading.has_older || reading.messages.is_empty() {
        true => "--since reaches further back, and `--since all` to the start.",
        false => "`ctx remember --channel` says where it stands.",
    };
    format!(
        "{}\n{} {title}\n{messages}\n### Sources\n{notes}\n{} {next}\n",
        marker::HEADING,
        marker::NOTICE,
        marker::CLOSING
    )
}

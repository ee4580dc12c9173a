use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ctx_readback::BUDGET;
use ctx_search::{Asked, Recall, SemanticSearch};
use ctx_sessions::{Context, Project};
use serde_json::json;

use crate::app::App;
use crate::args::ChannelArgs;

const SEMANTIC_TIME_LIMIT: Duration = Duration::from_secs(15);

/// Find what a message refers to, before asking the user
///
/// It looks at the latest messages, the whole transcript, other sessions and the notes, in that order, and stops at the
/// first that answers. If none does, it gives a question for the user.
#[derive(Default, clap::Args)]
#[command(
    after_help = "Examples:\n  ctx recall \"what did we call the dead-letter table?\"\n  ctx recall \"ok, renew it\" --channel slack:C0123\n  ctx recall --stdin --detect --json"
)]
pub(crate) struct Args {
    /// The message to place
    #[arg(required_unless_present = "stdin", conflicts_with = "stdin")]
    pub message: Vec<String>,
    /// Read the message from standard input
    #[arg(long)]
    pub stdin: bool,
    #[command(flatten)]
    pub channel: ChannelArgs,
    /// Only say whether the message implies missing context
    #[arg(long)]
    pub detect: bool,
    /// Search private chats and personal notes too; ask the user first
    #[arg(long)]
    pub allow_private: bool,
}

impl Args {
    pub(crate) fn recall(&self, app: &App, project: &Project, message: &str) -> Result<Recall> {
        ensure!(!message.trim().is_empty(), "the message is empty");
        let (clock, access) = (app.clock()?, app.access(project));
        let context = Context {
            allow_private: self.allow_private,
            access: Some(&access),
            ..app.context(project, &clock)
        };
        let asked = self
            .channel
            .channel()?
            .map_or_else(|| Asked::InSession(app.own_session()), Asked::InChannel);
        let command = &project.settings.semantic_search;
        let semantic: SemanticSearch = &|message| {
            semantic_search(command, message).map_err(|error| format!("semantic_search: {error:#}"))
        };
        Ok(ctx_search::recall(
            context,
            message,
            &asked,
            (!command.is_empty()).then_some(semantic),
        )?)
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let message = if args.stdin {
        crate::args::stdin()?
    } else {
        args.message.join(" ")
    };
    if args.detect {
        let trigger =
            ctx_intent::trigger(&message).map(|trigger| format!("{trigger:?}").to_lowercase());
        let text = || {
            trigger
                .as_ref()
                .map_or("not triggered\n".to_owned(), |kind| {
                    format!("triggered: {kind}\n")
                })
        };
        return app.ui.result(
            &json!({ "triggered": trigger.is_some(), "trigger": trigger }),
            text,
        );
    }
    let project = app.project_with_warnings()?;
    let recall = args.recall(app, &project, message.trim())?;
    app.ui.warn_all(&recall.warnings);
    app.ui.document(&recall, || recall.document(BUDGET))
}

/// Runs the user's command with no shell. The message replaces `{}` in its arguments, and is also its standard input.
fn semantic_search(words: &[String], message: &str) -> Result<String> {
    // A message that starts with a dash must not become a flag.
    let message = ctx_text::brief(message, 2_000)
        .trim_start_matches(['-', ' '])
        .to_owned();
    let arguments = words[1..].iter().map(|word| word.replace("{}", &message));
    let mut child = Command::new(&words[0])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // A command that takes the message as an argument may not read it.
    let _ = child
        .stdin
        .take()
        .map(|mut input| input.write_all(message.as_bytes()));
    let ((sender, receiver), output) = (std::sync::mpsc::channel(), child.stdout.take());
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(
            output
                .map(|output| output.take(1 << 20).read_to_end(&mut bytes))
                .map(|_| bytes),
        )
    });
    let deadline = Instant::now() + SEMANTIC_TIME_LIMIT;
    let bytes = receiver.recv_timeout(SEMANTIC_TIME_LIMIT).ok().flatten();
    let Some((bytes, status)) = bytes.zip(end_of(&mut child, deadline)?) else {
        child.kill().and_then(|()| child.wait())?;
        anyhow::bail!(
            "it gave no answer within {} seconds",
            SEMANTIC_TIME_LIMIT.as_secs()
        );
    };
    // As with grep, exit 1 and no output means that nothing was found.
    ensure!(
        status.success() || (status.code() == Some(1) && bytes.is_empty()),
        "it failed ({status})"
    );
    Ok(ctx_files::decode(&bytes))
}

/// How `child` ended, if it does by `deadline`. It may close its output and run on.
fn end_of(child: &mut Child, deadline: Instant) -> std::io::Result<Option<ExitStatus>> {
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.try_wait()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_runs_on_is_not_waited_for() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        assert_eq!(end_of(&mut child, Instant::now()).unwrap(), None);
        assert!(child.wait().unwrap().success());
    }
}

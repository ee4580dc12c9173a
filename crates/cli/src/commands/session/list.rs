use anyhow::Result;
use ctx_sessions::{Listed, Listing, State};
use ctx_text::document::{Document, Line};
use ctx_text::time::{Clock, Since};
use ctx_text::{brief, count};
use serde_json::json;

use crate::app::App;

/// List this project's sessions from every agent, newest first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx session list\n  ctx session list --all --agent codex --since 3d"
)]
pub(crate) struct Args {
    /// List the sessions of every project and chat
    #[arg(long)]
    all: bool,
    /// List only this agent's
    #[arg(long, value_parser = super::agent_parser())]
    agent: Option<String>,
    /// List nothing older than this: 3d, yesterday, friday, or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<Since>,
    /// List at most this many
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print only the ids, one on each line
    #[arg(long)]
    ids: bool,
    /// Show the names and last requests of private chats too
    #[arg(long)]
    allow_private: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let context = ctx_sessions::Context {
        since: args.since.map(|since| since.start(&clock)),
        allow_private: args.allow_private,
        ..app.context(&project, &clock)
    };
    let listing = ctx_sessions::list(context, args.all, args.agent.as_deref(), args.limit);
    app.ui.warn_all(&listing.warnings);
    let result = json!({ "sessions": listing.sessions, "more": listing.more });
    if args.ids {
        let ids = listing.sessions.iter().filter_map(plain_id);
        return app.ui.result(&result, || ids.collect());
    }
    app.ui
        .document(&result, || document(&listing, args.all, "--", &clock))
}

/// The list, of every project if `is_of_all`. `flag` is what its reader puts before an option.
pub(crate) fn document(listing: &Listing, is_of_all: bool, flag: &str, clock: &Clock) -> Document {
    let mut lines = listing.sessions.iter().flat_map(|it| lines(it, clock));
    let Some(first) = lines.next() else {
        return Document::of(if is_of_all {
            "No sessions were found.".to_owned()
        } else {
            format!("No sessions of this project were found; {flag}all lists every project's.")
        });
    };
    let mut document = Document::of(first);
    lines.for_each(|line| document.push(line));
    if listing.more > 0 {
        document.section(format!(
            "{} more; raise {flag}limit to see them.",
            listing.more
        ));
    }
    document
}

/// Shells complete with these lines, so an id that a shell could take for more than a word is left out.
pub(crate) fn plain_id(session: &Listed) -> Option<String> {
    let id = ctx_step::short_id(&session.id);
    let is_plain = id
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| format!("{id}\n"))
}

fn lines(session: &Listed, clock: &Clock) -> [Line; 2] {
    let state = session.state.map(State::name).unwrap_or_default();
    let [name, mut details] = session.row.lines(state, clock);
    let mut more = Vec::from_iter(session.worktree.iter().map(|it| format!("worktree {it}")));
    let folder = session.folder.clone().filter(|_| !session.in_project);
    more.extend(session.channel.clone().or(folder));
    if !session.subagents.is_empty() {
        more.push(count(session.subagents.len(), "sub-agent"));
    }
    for part in more {
        details = details + format!(" · {}", brief(&part, 200));
    }
    [name, details]
}

use anyhow::Result;
use ctx_sessions::Listed;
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
    /// List nothing older than this: a length such as 3d, or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<Since>,
    /// List at most this many
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print only the ids, one on each line
    #[arg(long)]
    ids: bool,
    /// Show the last request of private chats too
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
    app.ui.result(
        &json!({ "sessions": listing.sessions, "more": listing.more }),
        || match (listing.sessions.as_slice(), listing.more) {
            (sessions, _) if args.ids => sessions.iter().filter_map(plain_id).collect(),
            ([], _) if args.all => "No sessions were found.\n".to_owned(),
            ([], _) => {
                "No sessions of this project were found; --all lists every project's.\n".to_owned()
            }
            (sessions, more) => {
                let rest = (more > 0).then(|| format!("{more} more; raise --limit to see them.\n"));
                sessions
                    .iter()
                    .map(|session| line(session, &clock))
                    .chain(rest)
                    .collect()
            }
        },
    )
}

/// Shells complete with these lines, so an id that a shell could take for more than a word is left out.
pub(crate) fn plain_id(session: &Listed) -> Option<String> {
    let id = ctx_step::short_id(&session.id);
    let is_plain = id
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| format!("{id}\n"))
}

fn line(session: &Listed, clock: &Clock) -> String {
    let mut parts = vec![
        format!("`{}` {}", ctx_step::short_id(&session.id), session.agent),
        clock.show(session.ended),
    ];
    parts.extend(
        session
            .state
            .map(|state| format!("{state:?}").to_lowercase()),
    );
    parts.extend(
        session
            .worktree
            .iter()
            .map(|root| format!("worktree {root}")),
    );
    parts.extend(
        session
            .channel
            .clone()
            .or(session.folder.clone().filter(|_| !session.in_project)),
    );
    parts.extend(
        (!session.subagents.is_empty()).then(|| count(session.subagents.len(), "sub-agent")),
    );
    let request = session
        .last_request
        .as_ref()
        .map(|text| format!("  \"{}\"\n", brief(text, 120)));
    format!(
        "- {}\n{}",
        brief(&parts.join(" · "), 400),
        request.unwrap_or_default()
    )
}

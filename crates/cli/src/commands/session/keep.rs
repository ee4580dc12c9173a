use anyhow::{Result, anyhow, bail};
use ctx_sessions::Context;
use ctx_sessions::keep;
use ctx_sessions::keep::{Copies, Copy, Outcome, Which};
use ctx_text::time::Clock;
use ctx_text::{count, inline};

use crate::app::App;

/// Keep a redacted copy of a session, for when its agent deletes the transcript
///
/// The copy lies in your own data folder, where only you can read it. Once the transcript is gone, the readback, search,
/// log and blame use the copy, with the same citations. Run it again to add what a session has done since.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("which"),
    after_help = "Examples:\n  ctx session keep 3f2a91c0\n  ctx session keep --all\n  ctx session keep --remove 3f2a91c0"
)]
pub(crate) struct Args {
    /// The session's id, or the start of it [default: the one that `ctx remember` picks]
    #[arg(value_name = "ID", group = "which")]
    session: Option<String>,
    /// Keep every session of this project
    #[arg(long, group = "which")]
    all: bool,
    /// List the kept sessions of every project
    #[arg(long, group = "which")]
    list: bool,
    /// Remove the copy of this session
    #[arg(long, value_name = "ID", group = "which")]
    remove: Option<String>,
    /// Keep private chats too
    #[arg(long)]
    allow_private: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let context = Context {
        allow_private: args.allow_private,
        ..app.context(&project, &clock)
    };
    let (copies, verb) = match (&args.remove, &args.session) {
        (Some(id), _) => (
            keep::remove(context, id).map_err(|why| anyhow!(why))?,
            "removed",
        ),
        _ if args.list => (keep::list(context), "kept"),
        _ if args.all => (keep::keep(context, Which::All)?, "kept"),
        (_, Some(id)) => (keep::keep(context, Which::Named(id))?, "kept"),
        _ => (keep::keep(context, Which::Current)?, "kept"),
    };
    app.ui.warn_all(&copies.warnings);
    app.ui.result(&copies, || render(&copies, verb, &clock))?;
    if !args.list && !copies.warnings.is_empty() {
        bail!(
            "{} could not be kept",
            count(copies.warnings.len(), "session")
        );
    }
    Ok(())
}

fn render(copies: &Copies, verb: &str, clock: &Clock) -> String {
    let sessions = &copies.sessions;
    let shown = sessions
        .iter()
        .filter(|it| it.parent.is_none() || it.is_earlier);
    let lines: String = shown.map(|copy| line(copy, clock)).collect();
    let own = sessions.iter().filter(|it| it.parent.is_none()).count();
    let earlier = sessions.iter().filter(|it| it.is_earlier).count();
    let mut kinds = count(own, "session");
    for (number, noun) in [
        (sessions.len() - own - earlier, "sub-agent"),
        (earlier, "earlier version"),
    ] {
        if number > 0 {
            kinds = format!("{kinds} and {}", count(number, noun));
        }
    }
    let bytes: u64 = copies.sessions.iter().map(|copy| copy.bytes).sum();
    format!("{lines}{kinds} {verb}, {} KB\n", bytes.div_ceil(1_000))
}

fn line(copy: &Copy, clock: &Clock) -> String {
    let note = match copy.outcome {
        _ if copy.is_earlier => " (its transcript was rewritten, so the earlier copy stays)",
        Some(Outcome::Unchanged) => " (already kept)",
        Some(Outcome::Shrunk) => " (its transcript has shrunk, so the earlier copy stays)",
        Some(Outcome::Written) | None => "",
    };
    let folder = copy
        .folder
        .as_ref()
        .map(|it| format!(" · {}", inline(it.display())));
    let (id, at) = (inline(ctx_step::short_id(&copy.id)), clock.show(copy.at));
    format!(
        "- {id} · {} · {at}{}{note}\n",
        inline(&copy.agent),
        folder.unwrap_or_default()
    )
}

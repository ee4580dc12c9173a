use anyhow::Result;
use ctx_readback::Overview;
use ctx_sessions::Context;
use ctx_sessions::manage::{self, Dismissal};
use ctx_text::count;
use ctx_text::time::Since;
use serde_json::json;

use crate::app::App;

/// No more ids than this are repeated in the command that takes a dismissal back.
const MAX_NAMED: usize = 8;

/// Take sessions off `ctx status` and out of the start hook, until they have new work
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx session dismiss 3f2a91c0 9b07d1e4\n  ctx session dismiss --before \"last week\"\n  ctx session dismiss 3f2a91c0 --undo"
)]
pub(crate) struct Args {
    /// Each session's id, words of its title, its branch or '#PR'
    #[arg(
        value_name = "ID",
        required_unless_present = "before",
        conflicts_with = "before"
    )]
    session: Vec<String>,
    /// Dismiss this project's open sessions that ended before this: 2w, friday, or a date
    #[arg(long, value_name = "WHEN")]
    before: Option<Since>,
    /// Bring them back
    #[arg(long)]
    undo: bool,
}

impl Args {
    /// Every name is looked up first, so that a mistake in one changes nothing.
    fn sessions(&self, context: Context) -> Result<Vec<Dismissal>> {
        let Some(before) = self.before else {
            let named = self.session.iter().map(|name| Dismissal::of(context, name));
            return Ok(named.collect::<Result<_, _>>()?);
        };
        let mut sessions = if self.undo {
            Dismissal::all(context)
        } else {
            let mut overview = Overview::of_project(context, &|_, _| {});
            overview.describe_all(context);
            overview.dismissals()
        };
        sessions.retain(|session| session.ended < before.start(context.clock));
        Ok(sessions)
    }

    fn outcome(&self, sessions: &[Dismissal], changed: &[bool]) -> String {
        let short = |it: &Dismissal| ctx_text::shell_word(ctx_step::short_id(&it.id));
        let ids: Vec<_> = sessions.iter().map(short).collect();
        let is_many = ids.len() > MAX_NAMED;
        let number = count(ids.len(), "session");
        match (self.undo, ids.join(" ")) {
            (false, _) if ids.is_empty() => "no open session ended before then\n".to_owned(),
            (true, _) if ids.is_empty() => "no dismissed session ended before then\n".to_owned(),
            (false, _) if is_many => {
                format!("dismissed {number}; the same command with --undo brings them back\n")
            }
            (false, all) => {
                let them = if ids.len() == 1 { "it" } else { "them" };
                format!("dismissed {all}; `ctx session dismiss {all} --undo` brings {them} back\n")
            }
            (true, _) if is_many => format!("brought {number} back\n"),
            (true, _) => {
                let line = |(id, changed): (&String, &bool)| match changed {
                    true => format!("brought {id} back\n"),
                    false => format!("{id} was not dismissed\n"),
                };
                ids.iter().zip(changed).map(line).collect()
            }
        }
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let context = app.context(&project, &clock);
    let sessions = args.sessions(context)?;
    let changed = manage::dismiss(context, &sessions, args.undo)?;
    let ids: Vec<_> = sessions.iter().map(|session| &session.id).collect();
    let result = json!({
        "id": ids.first(),
        "ids": ids,
        "dismissed": !args.undo,
        "changed": changed.contains(&true),
    });
    app.ui.result(&result, || args.outcome(&sessions, &changed))
}

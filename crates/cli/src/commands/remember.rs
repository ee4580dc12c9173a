use anyhow::Result;
use ctx_readback::{BUDGET, Readback};
use ctx_sessions::{Context, Project, Wanted};
use ctx_store::notes;
use ctx_text::document::Document;
use ctx_text::time::Since;
use ctx_transcript::openclaw;

use crate::app::App;

/// Print where the last session stood
///
/// The readback has the last request and whether its turn finished, what is pending, the state of the repository and
/// the latest handover. The conversation fills the rest of the budget. It needs no set-up, and changes nothing unless --save is given.
#[derive(Default, clap::Args)]
#[command(
    after_help = "Examples:\n  ctx remember\n  ctx remember --session 3f2a91c0 --budget 4000"
)]
pub(crate) struct Args {
    /// Recover this session instead of the one that ranks first
    #[arg(long, value_name = "ID|PATH", conflicts_with = "channel")]
    pub session: Option<String>,
    #[command(flatten)]
    pub channel: crate::args::ChannelArgs,
    /// Recover nothing older than this: a length such as 3d, a date, or `all`
    #[arg(long, value_name = "WHEN")]
    pub since: Option<Since>,
    /// The most bytes to print; more gives more of the conversation, up to 200000 [default: 9500]
    #[arg(long, value_name = "BYTES", value_parser = crate::args::budget)]
    pub budget: Option<usize>,
    /// Print only what a new session is told, 2 KB at most
    #[arg(long)]
    pub short: bool,
    /// Also append a short note to today's memory file
    #[arg(long)]
    pub save: bool,
    /// Read past the latest 50 messages of a private chat, and let --save store from one
    #[arg(long)]
    pub allow_private: bool,
}

impl Args {
    pub(crate) fn gather(&self, app: &App, project: &Project) -> Result<Readback> {
        let (clock, access) = (app.clock()?, app.access(project));
        let context = Context {
            access: Some(&access),
            since: self.since.map(|since| since.start(&clock)),
            allow_private: self.allow_private,
            ..app.context(project, &clock)
        };
        let (channel, wanted) = (
            self.channel.channel()?,
            self.session
                .clone()
                .map_or_else(|| app.own_session(), Wanted::Named),
        );
        let mut readback = Readback::gather(context, || match &channel {
            Some(channel) => ctx_sessions::choose_channel(context, channel),
            None => ctx_sessions::choose(context, &wanted, &ctx_sessions::Occasion::Asked),
        })?;
        if app.ui.json {
            readback.describe_all(context);
        }
        Ok(if self.short && self.session.is_none() {
            readback.without_settled_session()
        } else {
            readback
        })
    }

    pub(crate) fn document(&self, readback: &Readback, project: &Project) -> Document {
        let budget = self.budget.or(project.settings.budget).unwrap_or(BUDGET);
        if self.short {
            readback.briefing(budget)
        } else {
            readback.document(budget)
        }
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let project = app.project()?;
    let readback = args.gather(app, &project)?;
    app.ui.warn_all(&readback.warnings);
    let saved = if args.save {
        save(app, &project, &readback, args.allow_private)
    } else {
        Ok(())
    };
    app.ui
        .document(&readback, || args.document(&readback, &project))?;
    saved
}

fn save(app: &App, project: &Project, readback: &Readback, allow_private: bool) -> Result<()> {
    let Some(note) = readback.draft_note(allow_private)? else {
        app.ui.warn("nothing was saved, since no session was found");
        return Ok(());
    };
    let today = app.clock()?.today();
    let workspaces = openclaw::workspaces(&app.homes);
    let own = workspaces
        .iter()
        .find(|workspace| ctx_files::path::real(workspace).is_ok_and(|real| real == project.root));
    let path = match own.or(workspaces.first().filter(|_| readback.is_of_chat())) {
        Some(workspace) => notes::save_in(workspace, today, note)?,
        None => project.store.lock()?.save_note(today, note)?,
    };
    app.ui.aside(&format!("saved to {}", path.display()));
    Ok(())
}

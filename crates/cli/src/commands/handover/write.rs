use anyhow::{Context, Result};
use ctx_readback::Readback;
use ctx_sessions::{Project, Wanted};
use ctx_store::closeout::{ARCHIVE, Closeout, WAITING};
use ctx_store::fold::{Fold, Plan};
use ctx_store::handover::{self, Drafted, Given, Provenance, Texts};
use ctx_store::{Problem, Store};
use ctx_text::Complaint;
use ctx_text::inline;
use serde::Serialize;

use crate::app::App;

/// Write a handover, and fold the waiting closeouts into it
///
/// One of the texts may be `-`, to read it from standard input.
#[derive(Default, clap::Args)]
#[command(
    after_help = "Examples:\n  ctx handover write \"Cart totals\" --summary \"Discounts work.\" --next \"Add the over-100 test.\"\n  \
    ctx handover write \"Lunch\" --no-fold --summary - --next \"Rerun the suite.\" < notes.md\n  ctx handover write \"Crashed run\" --from-session"
)]
pub(crate) struct Args {
    /// What the session was about
    pub title: String,
    /// What was done
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose, required_unless_present = "from_session")]
    pub summary: Option<String>,
    /// The first thing to do next
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose, required_unless_present = "from_session")]
    pub next: Option<String>,
    /// What stood out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose)]
    pub highlights: Option<String>,
    /// What is still undecided
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose)]
    pub open_questions: Option<String>,
    /// Record this commit instead of HEAD
    #[arg(long, value_name = "SHA")]
    pub commit: Option<String>,
    /// Write a checkpoint, and leave the closeouts for the next handover
    #[arg(long, conflicts_with = "fold_all")]
    pub no_fold: bool,
    /// Also fold closeouts that are older than the last handover
    #[arg(long)]
    pub fold_all: bool,
    /// Draft the texts that are not given from a transcript: the newest, or this one
    #[arg(long, value_name = "ID|PATH")]
    pub from_session: Option<Option<String>>,
    /// Let --from-session store from a private chat
    #[arg(long, requires = "from_session")]
    pub allow_private: bool,
    /// Print the handover instead of writing it
    #[arg(long)]
    pub dry_run: bool,
}

/// What was written, or would be.
#[derive(Serialize)]
pub(crate) struct Written {
    path: String,
    dry_run: bool,
    folded: Vec<String>,
    archive: String,
    /// Closeouts of an interrupted fold, which were moved now.
    finished: Vec<String>,
    /// Copies of archived closeouts, which were removed.
    copies: Vec<String>,
    stranded: Vec<String>,
    malformed: Vec<Problem>,
    text: String,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

pub(crate) fn run(app: &App, mut args: Args) -> Result<()> {
    crate::args::fill_from_stdin(
        [
            &mut args.summary,
            &mut args.next,
            &mut args.highlights,
            &mut args.open_questions,
        ]
        .into_iter()
        .flatten(),
    )?;
    let written = write(app, &app.project_with_warnings()?, args)?;
    app.ui.warn_all(&written.warnings);
    app.ui.result(&written, || written.render())
}

/// The draft that `--from-session` asks for, and the id of its session.
fn draft(
    context: ctx_sessions::Context,
    name: Option<&String>,
) -> Result<(Drafted, Option<String>)> {
    let wanted = match (name, context.homes.own_session()) {
        (Some(name), _) => Wanted::Named(name.clone()),
        (None, Some(id)) => Wanted::ToClose { id: id.to_owned() },
        (None, None) => Wanted::Newest,
    };
    let readback = Readback::gather(context, || {
        ctx_sessions::choose(context, &wanted, &ctx_sessions::Occasion::Asked)
    })?;
    let texts = readback.draft_handover(context.allow_private)?.context(
        Complaint::new("no session was found to draft from").hint(
            "give --summary and --next, or pick one from \
        `ctx session list`",
        ),
    )?;
    Ok((texts, readback.session_id().map(str::to_owned)))
}

/// The texts of the handover, and the session that it comes from.
fn texts(app: &App, project: &Project, args: &Args) -> Result<(Texts, Provenance)> {
    let clock = app.clock()?;
    let context = ctx_sessions::Context {
        allow_private: args.allow_private,
        ..app.context(project, &clock)
    };
    let (draft, session) = match &args.from_session {
        Some(name) => draft(context, name.as_ref())?,
        None => (
            Drafted::default(),
            ctx_sessions::manage::calling_session(context),
        ),
    };
    let provenance = Provenance {
        session,
        is_automatic: false,
    };
    let given = Given {
        title: &args.title,
        summary: args.summary.as_deref(),
        next: args.next.as_deref(),
        highlights: args.highlights.as_deref(),
        open_questions: args.open_questions.as_deref(),
    };
    let texts = Texts::new(given, draft, &project.settings.placeholders)?;
    Ok((texts, provenance))
}

pub(crate) fn write(app: &App, project: &Project, args: Args) -> Result<Written> {
    let (store, (texts, provenance)) = (&project.store, texts(app, project, &args)?);
    let fold = match (args.no_fold, args.fold_all) {
        (true, _) => Fold::Nothing,
        (_, true) => Fold::All,
        _ => project.settings.fold,
    };
    let writer = (!args.dry_run).then(|| store.lock()).transpose()?;
    let plan = store.plan_handover(
        &texts,
        &app.origin(project, args.commit)?,
        fold,
        &provenance,
    )?;
    let path = store
        .path(&format!("{}/{}", handover::FOLDER, plan.name))
        .display()
        .to_string();
    let mut copies = Vec::new();
    if let Some(writer) = writer {
        writer.write_handover(&plan)?;
        let archived = writer.archive(&plan.backlog, &plan.backlog.unfolded);
        copies = archived.with_context(|| {
            Complaint::new(format!(
                "wrote {path}, but its closeouts are not all archived"
            ))
            .hint("the next handover will finish that")
        })?;
    }
    let names = |closeouts: &[Closeout]| {
        closeouts
            .iter()
            .map(|closeout| closeout.name.clone())
            .collect()
    };
    Ok(Written {
        warnings: warnings(store, &plan),
        path,
        dry_run: args.dry_run,
        folded: names(&plan.backlog.unfolded),
        archive: store.path(ARCHIVE).display().to_string(),
        finished: names(&plan.backlog.interrupted),
        copies,
        stranded: names(&plan.backlog.stranded),
        malformed: plan.backlog.malformed,
        text: plan.text,
    })
}

fn warnings(store: &Store, plan: &Plan) -> Vec<String> {
    let explained = |problem: &Problem| {
        let line = problem
            .line
            .map(|line| format!("line {line}: "))
            .unwrap_or_default();
        let path = inline(problem.path.display());
        format!("{path}\n    {line}{}", inline(&problem.cause))
    };
    let stranded = plan.backlog.stranded.iter();
    let stranded = stranded.map(|it| inline(store.path(WAITING).join(&it.name).display()));
    let lists: [(&str, Vec<_>); 3] = [
        (
            "malformed closeout(s) skipped during fold",
            plan.backlog.malformed.iter().map(explained).collect(),
        ),
        (
            "stranded closeout(s) older than the last handover were not folded; --fold-all adopts them",
            stranded.collect(),
        ),
        (
            "malformed handover(s) ignored",
            plan.unreadable.iter().map(explained).collect(),
        ),
    ];
    lists
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(what, items)| format!("{} {what}:\n  {}", items.len(), items.join("\n  ")))
        .collect()
}

impl Written {
    pub(crate) fn render(&self) -> String {
        let [wrote, folded, finished] = if self.dry_run {
            ["would write", "would fold", "would finish"]
        } else {
            ["wrote", "folded", "finished"]
        };
        let lines = [
            (true, format!("{wrote} {}\n", self.path)),
            (
                !self.folded.is_empty(),
                format!(
                    "{folded} {} closeout(s); archived to {}\n",
                    self.folded.len(),
                    self.archive
                ),
            ),
            (
                !self.finished.is_empty(),
                format!(
                    "{finished} an interrupted fold of {} closeout(s)\n",
                    self.finished.len()
                ),
            ),
            (
                !self.copies.is_empty(),
                format!(
                    "removed copies of archived closeouts: {}\n",
                    inline(self.copies.join(", "))
                ),
            ),
            (self.dry_run, format!("\n{}", self.text)),
        ];
        lines
            .into_iter()
            .filter_map(|(shown, line)| shown.then_some(line))
            .collect()
    }
}

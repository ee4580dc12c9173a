use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use ctx_doctor::setup::Surroundings;
use ctx_doctor::{Finding, Report, Status, Subject, stores};
use ctx_sessions::Project;
use ctx_store::Store;
use ctx_text::Complaint;
use ctx_text::document::{Document, Line, Role, Span, Tone};

use crate::app::App;

/// Check .context/, the hooks and the transcripts for what is broken
///
/// Each finding has a name, a place and a fix. It exits 1 if it finds an error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx doctor --fix\n  ctx doctor --staged   # as the pre-commit hook runs it"
)]
pub(crate) struct Args {
    /// Check the staged bytes, and fail only for what is being committed
    #[arg(long)]
    staged: bool,
    /// Check only these files, as they are on disk; this is for hook managers
    #[arg(long, value_name = "FILE", num_args = 0.., conflicts_with_all = ["staged", "fix"])]
    files: Option<Vec<PathBuf>>,
    /// Fail for warnings too
    #[arg(long)]
    strict: bool,
    /// First mend what is unambiguous: interrupted writes, what a merge has doubled, and the list of topics
    #[arg(long, conflicts_with = "staged")]
    fix: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<ExitCode> {
    let (project, now) = (app.project()?, app.now()?);
    // Git gives its hooks this variable.
    if args.staged && app.homes.variable("GIT_INDEX_FILE").is_some() {
        app.journal().record_run("git", now);
    }
    let report = Report::from(match project.git() {
        // A repository that ctx cannot read must not keep its user from committing.
        Some(Ok(repo))
            if args.staged
                && let Err(error) = repo.head() =>
        {
            app.ui.warn(&format!(
                "{error}; checking the files on disk instead of the staged ones"
            ));
            ctx_doctor::check(&Subject::new(&project.store, None, now))
        }
        Some(Ok(repo)) if args.staged => ctx_doctor::check_staged(
            repo,
            app.homes.variable("GIT_INDEX_FILE").map(Path::new),
            now,
        )?,
        Some(Err(error)) if args.staged => bail!("{error}"),
        None if args.staged => {
            bail!(
                Complaint::new("--staged needs a git repository")
                    .hint("run `ctx doctor` without it")
            )
        }
        _ if let Some(files) = &args.files => {
            let here = ctx_files::path::real(".")?;
            let files: Vec<_> = files
                .iter()
                .map(|file| here.join(file).components().collect())
                .collect();
            stores::check_files(
                &files,
                &project.root,
                project.repo().map(AsRef::as_ref),
                now,
            )
        }
        _ => check_all(app, &project, args.fix)?,
    });
    // A pre-commit hook with nothing to say says nothing.
    let is_quiet = (args.staged || args.files.is_some()) && report.warnings + report.errors == 0;
    let printed = app.ui.document(&report, || {
        if is_quiet {
            Document::default()
        } else {
            render(&report)
        }
    });
    if report.errors > 0 || (args.strict && report.warnings > 0) {
        Ok(ExitCode::FAILURE)
    } else {
        printed.map(|()| ExitCode::SUCCESS)
    }
}

fn check_all(app: &App, project: &Project, fix: bool) -> Result<Vec<Finding>> {
    let root = project.store.project();
    let mut findings = check_store(app, project, &project.store, fix)?;
    // Outside a repository, the folders below may be all of a user's projects.
    if project.repo().is_some() {
        for store in stores::below(root) {
            let found = check_store(app, project, &store, fix)?.into_iter();
            findings.extend(found.filter(|finding| finding.status != Status::Ok));
        }
    }

    let now = app.now()?;
    let cli = LazyLock::new(|| {
        let mut cli = crate::command();
        cli.build();
        cli
    });
    let is_command = |words: &[&str]| match (cli.find_subcommand(words[0]), words.get(1)) {
        (Some(group), Some(verb)) if group.has_subcommands() => {
            group.find_subcommand(verb).is_some()
        }
        (Some(_), _) => true,
        (None, _) => app.find_program(&format!("ctx-{}", words[0])).is_some(),
    };
    let own: Vec<_> = project
        .settings
        .problems
        .iter()
        .filter(|problem| problem.path == app.user_settings())
        .cloned()
        .collect();
    let surroundings = Surroundings {
        site: &app.site(project),
        journal: &app.journal(),
        homes: &app.homes,
        scope: project.scope(),
        settings_problems: &own,
        wants_checkpoint: app.wants_checkpoint(),
        is_command: &is_command,
        now,
    };
    findings.extend(surroundings.check());
    Ok(findings)
}

/// The findings on `store`, which is the project's own or one below it.
fn check_store(app: &App, project: &Project, store: &Store, fix: bool) -> Result<Vec<Finding>> {
    let (repo, now) = (project.repo().map(AsRef::as_ref), app.now()?);
    let check =
        || ctx_doctor::check(&Subject::new(store, repo, now).shown_from(project.store.project()));
    let findings = check();
    if !fix {
        return Ok(findings);
    }
    let mut repairs = ctx_doctor::mend_merges(store, repo, &findings, now);
    repairs.extend(ctx_doctor::fix(store, &findings, now));
    if repairs.is_empty() {
        return Ok(findings);
    }
    for repair in repairs {
        match repair {
            Ok(done) => app.ui.aside(&format!("fixed: {done}")),
            Err(problem) => app.ui.warn(&problem.to_string()),
        }
    }
    Ok(check())
}

fn render(report: &Report) -> Document {
    let mut out = Document::default();
    let findings: Vec<_> = report
        .results
        .iter()
        .filter(|finding| finding.status != Status::Ok)
        .collect();
    for category in findings.chunk_by(|a, b| a.category == b.category) {
        out.section(Line::new(Role::Title, category[0].category.to_string()));
        for (n, finding) in category.iter().enumerate() {
            out.push(
                Line::item(label(finding.status))
                    + format!(": {} [{}]", finding.message, finding.name),
            );
            if let Some(fix) = finding.fix.as_ref().filter(|_| {
                category
                    .get(n + 1)
                    .is_none_or(|next| next.fix != finding.fix)
            }) {
                out.push(Line::detail(format!("Fix: {fix}")));
            }
        }
    }
    let counts = format!(" {} warnings, {} errors", report.warnings, report.errors);
    out.section(Line::prose(Span::label(Tone::Strong, "Summary:")) + counts);
    out
}

fn label(status: Status) -> Span {
    match status {
        Status::Error => Span::label(Tone::Failure, "error"),
        Status::Warning => Span::label(Tone::Warning, "warning"),
        Status::Info => Span::label(Tone::Note, "info"),
        Status::Ok => Span::label(Tone::Good, "ok"),
    }
}

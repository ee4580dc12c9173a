use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context as _, Result, ensure};
use clap::builder::PossibleValuesParser;
use ctx_readback::Readback;
use ctx_sessions::manage::Restart;
use ctx_sessions::{Project, State, Wanted};
use ctx_text::Complaint;
use ctx_text::shell::CommandLine;
use ctx_text::shell_word;
use ctx_transcript::spec::{self, SPECS};
use serde::Serialize;

use crate::app::App;

/// Continue a session, in its own agent or in another
///
/// In its own agent, this runs that agent's resume command in the session's folder. Another agent
/// starts a new session, whose first prompt names a file that holds the readback.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx resume\n  ctx resume 3f2a91c0 --in codex\n  ctx resume discounts -- --model opus\n  ctx resume --print"
)]
pub(crate) struct Args {
    /// The session's id, words of its title, its branch, '#PR' or its path [default: the one that ranks first here]
    #[arg(value_name = "SESSION")]
    session: Option<String>,
    /// Carry the work to this agent
    #[arg(long = "in", value_name = "AGENT", value_parser = startable_agents())]
    agent: Option<String>,
    /// Print the command instead of running it
    #[arg(long)]
    print: bool,
    /// Passed on to the agent as they are
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

impl Args {
    /// Resumes this session in its own agent.
    pub(crate) fn of_session(id: String) -> Self {
        Self {
            session: Some(id),
            agent: None,
            print: false,
            flags: Vec::new(),
        }
    }
}

fn startable_agents() -> PossibleValuesParser {
    let startable = SPECS.iter().filter(|spec| spec.launch.is_some());
    startable
        .map(|spec| spec.agent.id)
        .collect::<Vec<_>>()
        .into()
}

/// A program to start, with no shell.
#[derive(Serialize)]
pub(super) struct Invocation {
    agent: &'static str,
    session: String,
    folder: PathBuf,
    program: &'static str,
    arguments: Vec<String>,
    /// The session is another agent's, and travels as a readback.
    carried: bool,
    /// What the user is told before the agent starts.
    #[serde(skip)]
    warnings: Vec<String>,
}

pub(super) fn run(app: &App, args: &Args) -> Result<ExitCode> {
    let invocation = invocation(app, &app.project_with_warnings()?, args)?;
    if args.print {
        app.ui.warn_all(&invocation.warnings);
        app.ui.command(&invocation, &invocation.command_line())?;
        return Ok(ExitCode::SUCCESS);
    }
    start(app, &invocation)
}

pub(super) fn start(app: &App, invocation: &Invocation) -> Result<ExitCode> {
    let (name, program) = (invocation.program, invocation.program_path(app)?);
    app.ui.warn_all(&invocation.warnings);
    if invocation.carried {
        let project = app.project_at(&invocation.folder)?;
        ctx_hook::announce_carried_work(&app.journal(), invocation.agent, &project);
    }
    let mut command = Command::new(&program);
    for argument in &invocation.arguments {
        if is_batch_file(&program) {
            command.arg(ctx_text::marker::on_one_line(argument));
        } else {
            command.arg(argument);
        }
    }
    command
        .current_dir(&invocation.folder)
        .env("PWD", &invocation.folder);
    hand_over_to(command).with_context(|| format!("cannot start `{name}`"))
}

/// On Windows, npm installs an agent as a batch file, whose arguments cannot hold a line break.
fn is_batch_file(program: &Path) -> bool {
    let extension = program.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("cmd") || extension.eq_ignore_ascii_case("bat")
}

pub(super) fn invocation(app: &App, project: &Project, args: &Args) -> Result<Invocation> {
    let clock = app.clock()?;
    let context = app.context(project, &clock);
    let wanted = args.session.clone().map_or(Wanted::Newest, Wanted::Named);
    let choice = ctx_sessions::choose(context, &wanted, &ctx_sessions::Occasion::Asked)?;
    let restart = Restart::of(context, &choice).context(
        Complaint::new("there is no session to resume here").hint(
            "`ctx status` names those of a former folder, \
        and with --all every project's",
        ),
    )?;

    let short = shell_word(ctx_step::short_id(&restart.id));
    let own = restart.spec.agent;
    ensure!(
        restart.state != State::Running,
        Complaint::new(format!("session {short} is still running in {}", own.name)).hint(
            "go back to its terminal, or try again in a minute \
        if it has just died"
        )
    );
    let target = args
        .agent
        .as_deref()
        .and_then(spec::named)
        .unwrap_or(restart.spec);
    // An agent cannot resume a session whose transcript it has deleted.
    let carried = target.agent != own || restart.is_kept;
    let (program, lead) = if carried {
        let name = target.agent.name;
        let command = target.prompt_command();
        command.with_context(|| {
            Complaint::new(format!("{name} cannot be started with a prompt")).hint(format!(
                "start it, and ask it to run `ctx remember --session {short}`"
            ))
        })?
    } else {
        restart.command.with_context(|| {
            Complaint::new(format!(
                "{} has no command that resumes this session",
                own.name
            ))
            .hint("pick an agent with --in")
        })?
    };

    let mut warnings = Vec::new();
    let folder = restart.work_folder.unwrap_or_else(|| {
        warnings.push(format!(
            "the folder of session {short} is gone, so this project stands in for it"
        ));
        project.root.clone()
    });

    if let Some(branch) = &restart.branch {
        warnings.extend(other_branch(&app.project_at(&folder)?, branch, &short));
    }

    let last = if carried {
        let readback = readback(app, &folder, &choice)?;
        ctx_hook::carrying_prompt(&app.journal(), &readback, &restart.id)
            .context("cannot save the readback for the other agent")?
    } else {
        ensure!(
            restart.own_folder.is_some(),
            Complaint::new(format!(
                "the folder of session {short} is gone, so {} cannot find it",
                own.name
            ))
            .hint(format!(
                "carry it to another \
            agent with --in, or start a new session and run `ctx remember --session {short}`"
            ))
        );
        // The id comes from a file, and must not be taken for an option.
        ensure!(
            !restart.id.starts_with('-'),
            "the id of session {short} is not one of {}",
            own.name
        );
        restart.id.clone()
    };
    let lead = lead.iter().map(ToString::to_string);
    Ok(Invocation {
        agent: target.agent.id,
        session: restart.id,
        folder,
        program,
        arguments: lead.chain([last]).chain(args.flags.clone()).collect(),
        carried,
        warnings,
    })
}

/// Says so if `project` has something else checked out than the `branch` of the session `short`.
fn other_branch(project: &Project, branch: &str, short: &str) -> Option<String> {
    let repo = project.repo()?;
    let now = project.head().branch.unwrap_or_else(|| "HEAD".to_owned());
    if now == branch || branch == "HEAD" {
        return None;
    }
    let way_back = if repo.has_branch(branch) {
        format!("`git switch {}` goes back to it", shell_word(branch))
    } else {
        "that branch is gone".to_owned()
    };
    Some(format!(
        "session {short} was on {branch}, but {} now has {now} checked out; {way_back}",
        project.root.display()
    ))
}

/// The readback of the chosen session, as it looks from the folder that the work is in.
fn readback(app: &App, folder: &Path, choice: &ctx_sessions::Choice) -> Result<Readback> {
    let (project, clock) = (app.project_at(folder)?, app.clock()?);
    let context = app.context(&project, &clock);
    let wanted = Wanted::Named(choice.name().unwrap_or_default().to_owned());
    let readback = Readback::gather(context, || {
        ctx_sessions::choose(context, &wanted, &ctx_sessions::Occasion::Asked)
    })?;
    ensure!(
        !readback.is_private(),
        "this is a private chat, so it is not carried to another agent"
    );
    Ok(readback)
}

impl Invocation {
    pub(super) fn program_path(&self, app: &App) -> Result<PathBuf> {
        let name = self.program;
        let found = app.find_program(name);
        found.with_context(|| {
            Complaint::new(format!("`{name}` is not on PATH"))
                .hint("install it, or pick another agent with --in")
        })
    }

    /// As it would be typed into a POSIX shell.
    fn command_line(&self) -> CommandLine {
        let arguments = self.arguments.iter().map(String::as_str);
        let start = CommandLine::new([self.program].into_iter().chain(arguments));
        CommandLine::new(["cd", &*self.folder.to_string_lossy()]).and(&start)
    }
}

/// The agent takes this process's place, so that signals and the terminal are its own.
#[cfg(unix)]
fn hand_over_to(mut command: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over_to(mut command: Command) -> std::io::Result<ExitCode> {
    let code = command
        .status()?
        .code()
        .and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

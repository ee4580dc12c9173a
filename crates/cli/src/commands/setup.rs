use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ctx_install::compactor::Compactor;
use ctx_install::host::Host;
use ctx_install::setup::{self, Wanted};
use ctx_install::site::Site;
use ctx_install::{Level, mcp};
use ctx_text::Complaint;
use ctx_transcript::spec::{self, Spec};

use crate::app::App;
use crate::plans::Plans;

/// Make recovery automatic in your agents, for all of your projects
///
/// It adds the hook, the skills and the MCP server to your own settings for each agent, and changes no project.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx setup\n  ctx setup claude --compact\n  ctx setup --remove"
)]
pub(crate) struct Args {
    /// The agents to set up [default: those found on this machine]
    #[arg(value_name = "AGENT", value_parser = agent_parser())]
    agents: Vec<&'static Spec>,
    /// Also let ctx make the compactions of Claude Code and pi; a set-up without this turns that off
    #[arg(long, conflicts_with = "remove")]
    compact: bool,
    /// Undo all that a set-up has done
    #[arg(long)]
    remove: bool,
    /// Print the changes as a diff instead of making them
    #[arg(long)]
    dry_run: bool,
}

fn agent_parser() -> impl TypedValueParser<Value = &'static Spec> {
    PossibleValuesParser::new(setup::agents().map(|spec| spec.agent.id))
        .try_map(|name| spec::named(&name).ok_or("no such agent"))
}

impl Args {
    fn wanted(&self) -> Wanted {
        match (self.remove, self.compact) {
            (true, _) => Wanted::Nothing,
            (false, false) => Wanted::Usual,
            (false, true) => Wanted::WithCompaction,
        }
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<ExitCode> {
    let site = app.site(&app.project()?);
    let mut agents = args.agents.clone();
    if agents.is_empty() {
        agents.extend(setup::agents().filter(|spec| setup::is_found(spec, &site)));
    }
    ensure!(
        !agents.is_empty() || args.remove,
        Complaint::new("no agent was found on this machine")
            .hint("name one, as in `ctx setup claude`")
    );
    ensure!(
        !args.compact || agents.iter().any(|it| Compactor::of(it.agent.id).is_some()),
        Complaint::new("only Claude Code and pi let ctx make their compactions")
            .hint("leave out --compact, and the hook adds to the agent's own summary")
    );

    let mut plans = Plans::new(app, !args.remove, args.dry_run);
    for spec in agents {
        let name = spec.agent.id;
        plans.carry_out(name, &site, Level::User, || {
            setup::plan(spec, args.wanted(), &site, app.assets)
        });
    }
    plans.note(&closing(args, &site));
    plans.report()
}

/// What is left to do, or left in place.
fn closing(args: &Args, site: &Site) -> String {
    if args.dry_run {
        return "Nothing was changed.".to_owned();
    }
    if !args.remove {
        return "Sessions that start from now on have it. `ctx setup --remove` undoes this."
            .to_owned();
    }
    let is_left = |host: &Host| {
        let is_of_setup = |level: &Level| *level == Level::User && host.spec().is_some();
        let mut levels = host.levels().iter().filter(|level| !is_of_setup(level));
        levels.any(|level| host.is_installed(*level, site).unwrap_or(false))
    };
    let hooks: Vec<_> = Host::all().filter(is_left).map(Host::name).collect();
    let servers = setup::agents().filter(|spec| mcp::is_in_project(spec, site));
    let servers: Vec<_> = servers.map(|spec| spec.agent.id).collect();

    let mut sentences = Vec::new();
    if !hooks.is_empty() {
        sentences.push(format!(
            "Hooks of this project or your shell are left; `ctx hook uninstall {}` removes them.",
            hooks.join(" ")
        ));
    }
    if !servers.is_empty() {
        sentences.push(format!(
            "This project still has the MCP server; `ctx mcp uninstall {}` removes it.",
            servers.join(" ")
        ));
    }
    if sentences.is_empty() {
        return "Your notes and kept sessions are as they were.".to_owned();
    }
    sentences.join(" ")
}

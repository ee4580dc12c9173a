use std::process::ExitCode;

use anyhow::{Result, ensure};
use ctx_install::Level;
use ctx_install::mcp;
use ctx_install::mcp::Server;
use ctx_text::Complaint;
use ctx_transcript::spec::{self, SPECS};

use crate::app::App;
use crate::plans::Plans;

#[derive(clap::Args)]
pub(super) struct Args {
    /// An agent's id, as in `ctx session list`, or `vscode` [default: whatever is found on this machine]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// For all of your projects, rather than this one
    #[arg(long)]
    user: bool,
    /// Print the changes as a diff instead of making them
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(app: &App, args: &Args, is_install: bool) -> Result<ExitCode> {
    let site = app.site(&app.project()?);
    let mut names: Vec<&str> = args.agents.iter().map(String::as_str).collect();
    if names.is_empty() {
        let found = SPECS.iter().filter(|spec| mcp::is_present(spec, &site));
        names.extend(found.map(|spec| spec.agent.id));
    }
    ensure!(
        !names.is_empty(),
        Complaint::new("no agent was found on this machine")
            .hint("name one, as in `ctx mcp install claude`")
    );

    let level = if args.user {
        Level::User
    } else {
        Level::Project
    };
    let mut plans = Plans::new(app, is_install, args.dry_run);
    for name in names {
        let id = if name == "vscode" {
            "copilot-chat"
        } else {
            name
        };
        let Some(registry) = spec::named(id).and_then(|spec| spec.registry.as_ref()) else {
            let deed = if is_install {
                "paste this into"
            } else {
                "take this out of"
            };
            let note = format!(
                "ctx does not edit this agent's settings, so {deed} its MCP servers. Its own keys may differ from this usual shape:"
            );
            plans.leave_to_user(&ctx_text::inline(name), &note, &mcp::entry_to_paste(&site));
            continue;
        };
        plans.carry_out(name, &site, level, || {
            let mut plan = ctx_install::Plan::default();
            Server::new(registry, level, &site)?.plan(is_install, &mut plan)?;
            if is_install && level == Level::Project && !site.is_release_on_path() {
                let program = site.program.display();
                plan.notes.push(format!(
                    "The entry runs `ctx`, so put {program} first on PATH."
                ));
            }
            Ok(plan)
        });
    }
    plans.report()
}

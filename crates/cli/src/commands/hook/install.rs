use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ctx_hook::{Level, Plan, Target};
use serde_json::json;

use crate::app::App;

#[derive(clap::Args)]
pub struct Args {
    /// What to hook into [default: whatever is found on this machine]
    #[arg(value_name = "TARGET", value_parser = PossibleValuesParser::new(Target::ALL.map(Target::name)).try_map(|name| Target::named(&name).ok_or("no such target")))]
    targets: Vec<Target>,
    /// For all of your projects, rather than this one
    #[arg(long)]
    user: bool,
    /// Print the changes as a diff instead of making them
    #[arg(long)]
    dry_run: bool,
}

pub fn run(app: &App, args: &Args, install: bool) -> Result<ExitCode> {
    let places = app.places(&app.project()?);
    let level = if args.user {
        Level::User
    } else {
        Level::Project
    };
    ensure!(
        !args.user || !args.targets.contains(&Target::Git),
        "git's hook belongs to one repository; leave out --user"
    );
    // Without a target, nothing outside the chosen level is touched.
    let found = Target::ALL
        .into_iter()
        .filter(|target| args.targets.is_empty() && target.is_present(&places));
    let (found, others): (Vec<_>, Vec<_>) =
        found.partition(|target| target.levels().contains(&level));
    let targets = [found, args.targets.clone()].concat();
    let others: Vec<_> = others.into_iter().map(Target::name).collect();
    if install && !others.is_empty() {
        let scope = if args.user {
            "one repository"
        } else {
            "all of your projects"
        };
        app.ui.aside(&format!(
            "Also found, for {scope}: `ctx hook install {}`",
            others.join(" ")
        ));
    }
    ensure!(
        !targets.is_empty(),
        "no agent was found on this machine; name a target, as in `ctx hook install claude`"
    );

    let (mut text, mut results, mut code) = (String::new(), Vec::new(), ExitCode::SUCCESS);
    for target in targets {
        let level = if target.levels().contains(&level) {
            level
        } else {
            target.levels()[0]
        };
        let plan = if install {
            target.install(level, &places, app.assets)
        } else {
            target.uninstall(level, &places, app.assets)
        };
        let applied = plan.and_then(|plan| {
            plan.changes
                .iter()
                .filter(|_| !args.dry_run)
                .try_for_each(ctx_hook::Change::apply)
                .map(|()| plan)
        });
        match applied {
            Ok(plan) => {
                text.push_str(&describe(target, &plan, install, args.dry_run));
                let changes: Vec<_> = plan.changes.iter().map(|change| json!({ "path": change.path().to_string_lossy(), "action": change.verb(), "diff": change.diff() })).collect();
                results
                    .push(json!({ "target": target.name(), "level": level, "changes": changes, "notes": plan.notes }));
            }
            // One bad settings file does not keep the other hooks from being installed.
            Err(error) => {
                app.ui.error(&error.to_string());
                code = ExitCode::FAILURE;
            }
        }
    }
    app.ui.result(
        &json!({ "dry_run": args.dry_run, "targets": results }),
        || text,
    )?;
    Ok(code)
}

fn describe(target: Target, plan: &Plan, install: bool, dry_run: bool) -> String {
    let (name, mut out) = (target.name(), String::new());
    if plan.changes.is_empty() {
        let _ = writeln!(
            out,
            "{name}: {}",
            if install {
                "already installed"
            } else {
                "not installed"
            }
        );
    }
    for change in &plan.changes {
        let _ = if dry_run {
            write!(out, "{}", change.diff())
        } else {
            writeln!(out, "{name}: {} {}", change.verb(), change.path().display())
        };
    }
    plan.notes
        .iter()
        .for_each(|note| _ = writeln!(out, "{name}: {note}"));
    out
}

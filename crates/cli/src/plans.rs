//! Carries out and reports the plans of an install or an uninstall.

use std::process::ExitCode;

use anyhow::Result;
use ctx_install::site::Site;
use ctx_install::{Level, Plan};
use serde_json::{Value, json};

use crate::app::App;

pub(crate) struct Plans<'a> {
    app: &'a App,
    is_install: bool,
    is_dry_run: bool,
    text: String,
    targets: Vec<Value>,
    code: ExitCode,
}

impl<'a> Plans<'a> {
    pub(crate) fn new(app: &'a App, is_install: bool, is_dry_run: bool) -> Self {
        Self {
            app,
            is_install,
            is_dry_run,
            text: String::new(),
            targets: Vec::new(),
            code: ExitCode::SUCCESS,
        }
    }

    /// One bad settings file does not keep the other targets from being done.
    pub(crate) fn carry_out(
        &mut self,
        name: &str,
        site: &Site,
        level: Level,
        make_plan: impl Fn() -> ctx_install::Result<Plan>,
    ) {
        let applied = if self.is_dry_run {
            make_plan()
        } else {
            ctx_install::apply(site, level, make_plan)
        };
        match applied {
            Ok(plan) => self.describe(name, level, &plan),
            Err(error) => {
                self.app.ui.error(&error.to_string());
                self.code = ExitCode::FAILURE;
            }
        }
    }

    /// Notes what the user has to do by hand for a target that has no plan.
    pub(crate) fn leave_to_user(&mut self, name: &str, note: &str, entry: &Value) {
        self.text += &format!("{name}: {note}\n{entry:#}\n");
        self.targets
            .push(json!({ "target": name, "changes": [], "notes": [note], "entry": entry }));
    }

    /// Adds a line for the reader of the text.
    pub(crate) fn note(&mut self, line: &str) {
        self.text += &format!("{line}\n");
    }

    fn describe(&mut self, name: &str, level: Level, plan: &Plan) {
        if plan.changes.is_empty() {
            let state = if self.is_install { "already" } else { "not" };
            self.text += &format!("{name}: {state} installed\n");
        }
        let mut changes = Vec::new();
        for change in &plan.changes {
            let (path, action, diff) = (
                change.path().to_string_lossy(),
                change.verb(),
                change.diff(),
            );
            if self.is_dry_run {
                self.text += &diff;
            } else {
                self.text += &format!("{name}: {action} {path}\n");
            }
            changes.push(json!({ "path": path, "action": action, "diff": diff }));
        }
        for note in &plan.notes {
            self.text += &format!("{name}: {note}\n");
        }
        self.targets.push(
            json!({ "target": name, "level": level, "changes": changes, "notes": plan.notes }),
        );
    }

    pub(crate) fn report(self) -> Result<ExitCode> {
        let report = json!({ "dry_run": self.is_dry_run, "targets": self.targets });
        self.app.ui.verbatim(&report, || self.text)?;
        Ok(self.code)
    }
}

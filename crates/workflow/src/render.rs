//! A recovery as Markdown. Every foreign text is put on one line.

use ctx_text::brief;

use crate::{Attribution, Checkpoint, Phase, Recovery};

const MAX_FILES: usize = 30;

impl Recovery {
    /// `add-refunds: build (full workflow), 2 of 4 tasks done`.
    pub fn headline(&self) -> String {
        let tasks = if self.tasks_total == 0 {
            String::new()
        } else {
            format!(", {} of {} tasks done", self.tasks_done, self.tasks_total)
        };
        format!(
            "{}: {} ({} workflow){tasks}",
            brief(&self.change, 120),
            self.phase,
            self.workflow
        )
    }

    /// With `whole`, also what it takes to go on: the files to reload, the checkpoint and the uncommitted files.
    pub fn render(&self, whole: bool) -> String {
        let is_verified =
            self.phase >= Phase::Verify || self.verify_result.as_deref() == Some("fail");
        let status =
            |value: &Option<String>| value.clone().filter(|_| is_verified).unwrap_or_default();
        let mut out = format!("## {}\n", self.headline());
        out += &labelled(&[
            ("Phase", self.phase.to_string()),
            ("Workflow", self.workflow.to_string()),
            ("Completed", self.fields.completed.join(", ")),
            ("Pending", self.fields.pending.join(", ")),
            ("Broken", self.fields.broken.join(", ")),
            ("Verification result", status(&self.verify_result)),
            ("Branch status", status(&self.branch_status)),
            ("Next task", self.next_task.clone().unwrap_or_default()),
        ]);
        if whole {
            let dispatch = self
                .dispatch_instructions
                .iter()
                .map(|place| format!("the dispatch instructions: {place}"));
            out += &section("Reload", dispatch.chain(self.reload.iter().cloned()));
            out += &self
                .checkpoint
                .as_ref()
                .map(|checkpoint| self.checkpoint(checkpoint))
                .unwrap_or_default();
            out += &self.dirty();
        }
        out += &section("Settle first", self.warnings.iter().cloned());
        format!(
            "{out}\nRecovery action ({}): {}\n",
            self.action,
            brief(&self.instruction, 1_000)
        )
    }

    fn checkpoint(&self, checkpoint: &Checkpoint) -> String {
        let task = checkpoint.task.clone().unwrap_or_default();
        if !checkpoint.matches {
            let why = format!(
                "It is of \"{task}\", or of an older task list, so it does not hold for the next task."
            );
            return section("Checkpoint: mismatched", [why].into_iter());
        }
        let held = if self.commit_in_branch == Some(true) {
            "in this branch"
        } else {
            "not in this branch"
        };
        let lines = labelled(&[
            ("Task", task),
            (
                "Stage",
                checkpoint
                    .stage
                    .map(|stage| stage.to_string())
                    .unwrap_or_default(),
            ),
            ("Round", checkpoint.round.to_string()),
            (
                "Commit",
                checkpoint
                    .commit
                    .as_ref()
                    .map(|id| format!("{id} ({held})"))
                    .unwrap_or_default(),
            ),
            ("Files", checkpoint.files.join(", ")),
            ("RED", checkpoint.red.clone().unwrap_or_default()),
            ("GREEN", checkpoint.green.clone().unwrap_or_default()),
            ("Evidence", checkpoint.evidence.join("; ")),
            ("Reviews passed", checkpoint.reviews_passed.join(", ")),
            ("Open feedback", checkpoint.unresolved.join("; ")),
        ]);
        format!("\n### Checkpoint\n{lines}")
    }

    fn dirty(&self) -> String {
        let groups = [
            (
                Attribution::ThisChange,
                "Uncommitted, this-change: build on it, and test before ticking a task",
            ),
            (
                Attribution::Unrelated,
                "Uncommitted, unrelated: ask the user what to do with it, and never revert it",
            ),
            (
                Attribution::Unknown,
                "Uncommitted, unknown: tell the user, and hold the phase until it is explained",
            ),
        ];
        let group = |(attribution, title): (Attribution, &str)| {
            let files: Vec<_> = self
                .dirty
                .iter()
                .filter(|file| file.attribution == attribution)
                .collect();
            let more = (files.len() > MAX_FILES)
                .then(|| format!("and {} more (--json)", files.len() - MAX_FILES));
            section(
                title,
                files
                    .iter()
                    .take(MAX_FILES)
                    .map(|file| format!("{}: {}", file.path, file.evidence))
                    .chain(more),
            )
        };
        groups.into_iter().map(group).collect()
    }
}

fn labelled(pairs: &[(&str, String)]) -> String {
    pairs
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| format!("- {label}: {}\n", brief(value, 1_000)))
        .collect()
}

fn section(title: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items
        .map(|item| format!("- {}\n", brief(&item, 500)))
        .collect();
    if items.is_empty() {
        items
    } else {
        format!("\n### {title}\n{items}")
    }
}

//! The section on the active changes.

use ctx_text::brief;
use ctx_text::document::Line;
use ctx_text::shell::Suggestion;
use ctx_workflow::Phase;

use super::Renderer;
use ctx_text::layout::Need;

impl Renderer<'_> {
    pub(super) fn changes(&mut self) {
        let changes = &self.readback.changes;
        self.page.section(
            if changes.len() > 1 {
                "Active changes"
            } else {
                "Active change"
            },
            "change line",
        );
        for (n, recovery) in changes.iter().enumerate() {
            let (first, second) = if n < 2 {
                (Need::Urgent, Need::High)
            } else {
                (Need::Medium, Need::Spare)
            };
            self.page.line(
                first,
                Line::item(format!("{} (", recovery.headline()))
                    + Suggestion::new("ctx state check")
                        .word(&recovery.change)
                        .then("--recover")
                    + ")",
            );
            if let Some(task) = recovery
                .next_task
                .as_ref()
                .filter(|_| recovery.phase == Phase::Build)
            {
                self.page.line(
                    second,
                    Line::detail(format!("Next task: {}", brief(task, 200))),
                );
            }
            for warning in &recovery.warnings {
                self.page.line(second, Line::detail(brief(warning, 240)));
            }
            let action = Line::detail(format!("Recovery action ({})", recovery.action));
            self.page.forms([
                (second, action.clone()),
                (
                    Need::Medium,
                    action + format!(": {}", brief(&recovery.instruction, 400)),
                ),
            ]);
        }
    }
}

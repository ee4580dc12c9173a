//! The section on the active changes.

use ctx_text::brief;
use ctx_workflow::Phase;

use super::Renderer;
use ctx_text::layout::Need;

impl Renderer<'_> {
    pub(super) fn changes(&mut self) {
        let changes = &self.readback.changes;
        self.page.section(
            if changes.len() > 1 {
                "### Active changes"
            } else {
                "### Active change"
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
                format!(
                    "- {} ({})",
                    recovery.headline(),
                    ctx_workflow::suggestion("check", &recovery.change, "--recover")
                ),
            );
            if let Some(task) = recovery
                .next_task
                .as_ref()
                .filter(|_| recovery.phase == Phase::Build)
            {
                self.page
                    .line(second, format!("  Next task: {}", brief(task, 200)));
            }
            for warning in &recovery.warnings {
                self.page.line(second, format!("  {}", brief(warning, 240)));
            }
            let action = format!("  Recovery action ({})", recovery.action);
            self.page.forms([
                (second, action.clone()),
                (
                    Need::Medium,
                    format!("{action}: {}", brief(&recovery.instruction, 400)),
                ),
            ]);
        }
    }
}

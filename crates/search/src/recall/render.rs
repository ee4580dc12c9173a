//! Writes the result of a recall as Markdown.

use ctx_text::markdown::quote;
use ctx_text::marker::{CLOSING, HEADING, NOTICE};

use super::Recall;
use ctx_text::layout::{Need, Page};

impl Recall {
    /// The result as Markdown, in at most `budget` bytes.
    pub fn render(&self, budget: usize) -> String {
        let mut page = Page::default();
        page.section(HEADING, "");
        page.line(Need::Essential, NOTICE);
        for hit in &self.hits {
            let at = hit
                .at
                .map(|at| format!(", {}", self.clock.show(at)))
                .unwrap_or_default();
            page.section(format!("### {}{at}", ctx_text::inline(&hit.source)), "");
            page.line(Need::High, quote(&hit.text));
        }
        page.section("### Sources", "");
        page.line(
            Need::Essential,
            format!("Searched: {}", self.searched.join("; ")),
        );
        for warning in &self.warnings {
            page.line(
                Need::Urgent,
                format!("Not read: {}", ctx_text::brief(warning, 300)),
            );
        }
        if !self.withheld.is_empty() && (self.partial || !self.found) {
            page.line(
                Need::Urgent,
                format!(
                    "Not searched: {}. Only the user can allow that, with `ctx recall --allow-private`.",
                    self.withheld.join("; ")
                ),
            );
        }
        let next = match &self.question {
            Some(question) => format!("ask the user: {question}"),
            None if self.partial => {
                "these match only in part; check with the user before relying on them.".to_owned()
            }
            None => {
                "read the message in the light of this, and ask the user only if it does not fit."
                    .to_owned()
            }
        };
        let closing = format!("\n{CLOSING} {next}\n");
        page.fit(budget.saturating_sub(closing.len())).0 + &closing
    }
}

//! Writes the result of a recall as Markdown.

use ctx_text::document::{Document, Line};
use ctx_text::marker::NOTICE;

use super::Recall;
use ctx_text::layout::{Need, Page};

impl Recall {
    /// The result as Markdown for a hook or a tool, in at most `budget` bytes.
    pub fn render(&self, budget: usize) -> String {
        self.document(budget).embedded()
    }

    /// The result, in at most `budget` bytes.
    pub fn document(&self, budget: usize) -> Document {
        let mut page = Page::recovered();
        page.line(Need::Essential, NOTICE);
        for hit in &self.hits {
            let at = hit
                .at
                .map(|at| format!(", {}", self.clock.show(at)))
                .unwrap_or_default();
            page.section(format!("{}{at}", ctx_text::inline(&hit.source)), "");
            page.line(Need::High, Line::quote(&hit.text));
        }
        page.section("Sources", "");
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
        let closing = Document::of(Line::next_step() + next);
        let (mut document, _) = page.fit(budget.saturating_sub(closing.size() + 1));
        document.append(closing);
        document
    }
}

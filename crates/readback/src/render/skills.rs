//! The skills that the agent has loaded.

use ctx_text::document::Line;
use ctx_text::layout::Need;

use super::{Renderer, cite_with_age};

impl Renderer<'_> {
    /// Names them, as lines of the section on the goal.
    pub(super) fn skills(&mut self) {
        let Some(session) = self.session else { return };
        for (name, skill) in &session.skills {
            if !session.has_moved_on(skill.line, skill.age) {
                let cite = cite_with_age(skill.line, skill.age);
                let line = Line::item(format!("Skill in use: {name}{cite}"));
                self.page.line(Need::High, line.cited(skill.line));
            }
        }
    }

    /// A host gives the skills back after a compaction of its own, but not after ours.
    pub(super) fn texts_of_skills(&mut self) {
        let Some(session) = self.session.filter(|_| self.replacement.is_some()) else {
            return;
        };
        let room = self.budget / 4 / session.skills.len().max(1);
        for (name, skill) in &session.skills {
            let cite = cite_with_age(skill.line, skill.age);
            self.page
                .section(format!("The skill {name}, as it was loaded{cite}"), "skill");
            let text = Line::quote(&skill.text.start(room));
            self.page.line(Need::Medium, text.cited(skill.line));
        }
    }
}

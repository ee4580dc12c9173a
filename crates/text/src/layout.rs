//! Fits lines of differing worth into a budget, and counts what had to go.

use crate::document::{Document, Line};

/// How much a line is needed. Lines are admitted in this order, and printed in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Essential,
    Urgent,
    High,
    Medium,
    Low,
    Spare,
}

/// A line that has passed the gate, with the Markdown by which it is measured.
struct Form {
    line: Line,
    text: String,
}

impl Form {
    fn new(line: Line) -> Self {
        let line = line.cleaned();
        let text = line.embedded();
        Self { line, text }
    }

    fn len(&self) -> usize {
        self.text.len()
    }
}

struct Item {
    section: usize,
    /// Ways to say it, each longer and less needed than the one before.
    forms: Vec<(Need, Form)>,
}

/// More lines than may fit, from which a [`Document`] is chosen.
#[derive(Default)]
pub struct Page {
    /// The heading of each section, and what one of its lines is called.
    sections: Vec<(Form, &'static str)>,
    items: Vec<Item>,
}

impl Page {
    /// A page that quotes history, with its first section open under the title.
    pub fn recovered() -> Self {
        Self {
            sections: vec![(Form::new(Line::recovered()), "")],
            items: Vec::new(),
        }
    }

    /// Starts a section. It vanishes if none of its lines is printed.
    pub fn section(&mut self, heading: impl Into<String>, noun: &'static str) {
        self.sections
            .push((Form::new(Line::heading(heading.into())), noun));
    }

    pub fn line(&mut self, need: Need, line: impl Into<Line>) {
        self.forms([(need, line)]);
    }

    /// Adds a line that grows if there is room. A fuller form that is no longer than the one
    /// before it takes that one's place.
    pub fn forms(&mut self, forms: impl IntoIterator<Item = (Need, impl Into<Line>)>) {
        let forms = forms.into_iter();
        let mut forms: Vec<_> = forms
            .map(|(need, line)| (need, Form::new(line.into())))
            .collect();
        forms.dedup_by(|(_, fuller), (_, before)| {
            let replaces = fuller.len() <= before.len();
            if replaces {
                std::mem::swap(fuller, before);
            }
            replaces
        });
        self.items.push(Item {
            section: self.sections.len().saturating_sub(1),
            forms,
        });
    }

    /// Whether a line that is already there has `text`, in a form needed at least as much as `need`.
    pub fn has(&self, text: &str, need: Need) -> bool {
        let mut forms = self.items.iter().flat_map(|item| &item.forms);
        forms.any(|(own, form)| *own <= need && form.text.contains(text))
    }

    /// The room that it takes to say all that is needed at least as much as `need`.
    pub fn size(&self, need: Need) -> usize {
        let mut opened = vec![false; self.sections.len()];
        let mut size = 0;
        for item in &self.items {
            let Some((_, form)) = item.forms.iter().rfind(|(own, _)| *own <= need) else {
                continue;
            };
            size += form.len() + 1;
            if !std::mem::replace(&mut opened[item.section], true) {
                size += self.sections[item.section].0.len() + 2;
            }
        }
        size
    }

    /// The document within `room` bytes, and a count of the lines left out of each section, such as
    /// "3 tasks".
    pub fn fit(&self, room: usize) -> (Document, Vec<String>) {
        let chosen = self.choose(room);
        let mut document = Document::default();
        let mut left_out = Vec::new();
        for (section, (heading, noun)) in self.sections.iter().enumerate() {
            let own = self
                .items
                .iter()
                .zip(&chosen)
                .filter(|(item, _)| item.section == section);
            let own: Vec<_> = own
                .map(|(item, form)| Some(&item.forms[(*form)?].1.line))
                .collect();
            let lines: Vec<_> = own.iter().flatten().copied().collect();
            if !lines.is_empty() {
                let all = std::iter::once(&heading.line).chain(lines.iter().copied());
                document.sections.push(all.cloned().collect());
            }
            if lines.len() < own.len() && !noun.is_empty() {
                left_out.push(crate::count(own.len() - lines.len(), noun));
            }
        }
        (document, left_out)
    }

    /// The form of each item that is printed, if any is.
    fn choose(&self, mut room: usize) -> Vec<Option<usize>> {
        let mut offers = Vec::new();
        for (place, item) in self.items.iter().enumerate() {
            offers.extend(
                item.forms
                    .iter()
                    .enumerate()
                    .map(|(form, (need, _))| (*need, place, form)),
            );
        }
        offers.sort_unstable();

        let mut chosen = vec![None; self.items.len()];
        let mut opened = vec![false; self.sections.len()];
        for (_, place, form) in offers {
            let item = &self.items[place];
            let size = |form: usize| item.forms[form].1.len() + 1;
            let heading = if opened[item.section] {
                0
            } else {
                self.sections[item.section].0.len() + 2
            };
            let growth = size(form).checked_sub(chosen[place].map_or(0, size));
            if let Some(left) = growth.and_then(|growth| room.checked_sub(heading + growth)) {
                (room, chosen[place], opened[item.section]) = (left, Some(form), true);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_needed_lines_stay_in_their_order_and_the_rest_is_counted() {
        let page = || {
            let mut page = Page::default();
            page.section("A", "task");
            page.line(Need::Low, "low");
            page.forms([
                (Need::Urgent, "top".to_owned()),
                (Need::Spare, "top, in full".to_owned()),
            ]);
            page.section("B", "note");
            page.line(Need::Spare, "spare");
            page
        };
        let (small, left_out) = page().fit(12);
        assert_eq!(small.markdown(), "### A\ntop\n");
        assert_eq!(left_out, ["1 task", "1 note"]);
        let (whole, left_out) = page().fit(100);
        assert_eq!(
            whole.markdown(),
            "### A\nlow\ntop, in full\n\n### B\nspare\n"
        );
        assert!(left_out.is_empty());
        assert!((0..50).all(|room| page().fit(room).0.size() <= room));
    }
}

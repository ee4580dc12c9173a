//! Fits lines of differing worth into a budget, and counts what had to go.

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

struct Item {
    section: usize,
    /// Ways to say it, each longer and less needed than the one before.
    forms: Vec<(Need, String)>,
}

#[derive(Default)]
pub struct Page {
    /// The heading of each section, and what one of its lines is called.
    sections: Vec<(String, &'static str)>,
    items: Vec<Item>,
}

impl Page {
    /// Starts a section. It vanishes if none of its lines is printed.
    pub fn section(&mut self, heading: impl Into<String>, noun: &'static str) {
        self.sections.push((heading.into(), noun));
    }

    pub fn line(&mut self, need: Need, text: impl Into<String>) {
        self.forms([(need, text.into())]);
    }

    /// Adds a line that grows if there is room. A fuller form that is no longer than the one
    /// before it takes that one's place.
    pub fn forms(&mut self, forms: impl IntoIterator<Item = (Need, String)>) {
        let mut forms: Vec<_> = forms.into_iter().collect();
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
        forms.any(|(own, form)| *own <= need && form.contains(text))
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

    /// The text within `room` bytes, and a count of the lines left out of each section, such as
    /// "3 tasks".
    pub fn fit(&self, room: usize) -> (String, Vec<String>) {
        let chosen = self.choose(room);
        let (mut text, mut left_out) = (String::new(), Vec::new());
        for (section, (heading, noun)) in self.sections.iter().enumerate() {
            let own = self
                .items
                .iter()
                .zip(&chosen)
                .filter(|(item, _)| item.section == section);
            let own: Vec<_> = own
                .map(|(item, form)| Some(item.forms[(*form)?].1.as_str()))
                .collect();
            let lines: Vec<_> = own.iter().flatten().copied().collect();
            if !lines.is_empty() {
                let gap = if text.is_empty() { "" } else { "\n" };
                text.extend([gap, heading, "\n", &lines.join("\n"), "\n"]);
            }
            if lines.len() < own.len() && !noun.is_empty() {
                left_out.push(crate::count(own.len() - lines.len(), noun));
            }
        }
        (text, left_out)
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
        assert_eq!(
            page().fit(8),
            (
                "A\ntop\n".to_owned(),
                vec!["1 task".to_owned(), "1 note".to_owned()]
            )
        );
        assert_eq!(
            page().fit(100),
            ("A\nlow\ntop, in full\n\nB\nspare\n".to_owned(), Vec::new())
        );
        assert!((0..40).all(|room| page().fit(room).0.len() <= room));
    }
}

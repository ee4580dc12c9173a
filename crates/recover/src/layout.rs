//! Fits lines of differing worth into a budget, and counts what had to go.

/// How much a line is needed. Lines are admitted in this order, and printed in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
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
    chosen: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Page {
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

    /// Adds a line that grows if there is room. A form that is no longer than the one before it is dropped.
    pub fn forms(&mut self, forms: impl IntoIterator<Item = (Need, String)>) {
        let mut forms: Vec<_> = forms.into_iter().collect();
        forms.dedup_by(|longer, shorter| longer.1.len() <= shorter.1.len());
        self.items.push(Item {
            section: self.sections.len().saturating_sub(1),
            forms,
            chosen: None,
        });
    }

    /// The text within `room` bytes, and a count of the lines left out of each section, such as "3 tasks".
    pub fn fit(mut self, mut room: usize) -> (String, Vec<String>) {
        let mut offers: Vec<_> = self
            .items
            .iter()
            .enumerate()
            .flat_map(|(n, item)| {
                item.forms
                    .iter()
                    .enumerate()
                    .map(move |(form, (need, _))| (*need, n, form))
            })
            .collect();
        offers.sort_unstable();
        let mut opened = vec![false; self.sections.len()];
        for (_, n, form) in offers {
            let item = &mut self.items[n];
            let heading = if opened[item.section] {
                0
            } else {
                self.sections[item.section].0.len() + 2
            };
            let cost = heading + item.forms[form].1.len() + 1
                - item.chosen.map_or(0, |old| item.forms[old].1.len() + 1);
            if cost <= room {
                (room, item.chosen, opened[item.section]) = (room - cost, Some(form), true);
            }
        }
        let (mut text, mut left_out) = (String::new(), Vec::new());
        for (section, (heading, noun)) in self.sections.iter().enumerate() {
            let items = || self.items.iter().filter(|item| item.section == section);
            if opened[section] {
                text.extend([if text.is_empty() { "" } else { "\n" }, heading, "\n"]);
            }
            text.extend(
                items()
                    .filter_map(|item| Some([item.forms[item.chosen?].1.as_str(), "\n"]))
                    .flatten(),
            );
            let cut = items().filter(|item| item.chosen.is_none()).count();
            left_out.extend((cut > 0 && !noun.is_empty()).then(|| ctx_text::count(cut, noun)));
        }
        (text, left_out)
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

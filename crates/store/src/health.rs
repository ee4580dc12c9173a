//! Says when the knowledge files have grown past what a session can read.

use ctx_text::markdown::{heading, live_lines, same_title};

use crate::entries::Kind;
use crate::{Problem, Store};

/// A knowledge file of more bytes is reported as overgrown, as is one with more entries than
/// `overgrown` allows.
const MAX_PAGE: usize = 65_536;

impl Store {
    /// Each file that is too large, and by what measure.
    pub fn overgrown(&self) -> Vec<Problem> {
        let roots = [
            (
                Kind::Decision.file(),
                Kind::Decision.themes(),
                20,
                "decisions",
            ),
            (
                Kind::Learning.file(),
                Kind::Learning.themes(),
                30,
                "learnings",
            ),
            (crate::add::CONVENTIONS, "conventions", 12, "sections"),
        ];
        let mut problems = Vec::new();
        for (root, folder, most, noun) in roots {
            let read = |name: &str| self.bytes(name).ok().flatten().unwrap_or_default();
            let bytes = read(root);
            let text = ctx_files::decode(&bytes);
            let counts = |title: &str| {
                !same_title(title, "Themes")
                    && (noun == "sections" || title.contains(|c: char| c.is_ascii_digit()))
            };
            let n = live_lines(&text)
                .filter_map(|line| heading(line.text))
                .filter(|(level, title)| *level == 2 && counts(title))
                .count();
            problems.extend((n > most).then(|| {
                Problem::new(
                    self.path(root),
                    format!(
                        "has {n} {noun}, more than {most}; move some to theme files in {folder}/"
                    ),
                )
            }));
            let pages = self
                .list(folder, ".md")
                .unwrap_or_default()
                .into_iter()
                .map(|name| format!("{folder}/{name}"));
            for (size, page) in pages
                .map(|page| (read(&page).len(), page))
                .chain([(bytes.len(), root.to_owned())])
            {
                problems.extend((size > MAX_PAGE).then(|| {
                    Problem::new(
                        self.path(&page),
                        format!("has {size} bytes, more than {MAX_PAGE}; split it"),
                    )
                }));
            }
        }
        problems
    }
}

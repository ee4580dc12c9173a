//! Topic pages, and their list in `kb/index.md`.

use std::collections::{HashMap, HashSet};

use ctx_files::document::Document;
use ctx_files::fields::{Fields, quote};
use ctx_text::Complaint;
use ctx_text::markdown::live_lines;

use super::evidence::{self, Band, Bands, Id};
use crate::{Error, Origin, Problem, Result, Store, Writer, names};

/// The folder, from `.context/`, that holds a folder for each topic.
pub const FOLDER: &str = "kb/topics";
/// The knowledge base's front page, from `.context/`, which lists the topics.
pub const INDEX: &str = "kb/index.md";
const START: &str = "<!-- CTX:KB:TOPICS START -->";
const END: &str = "<!-- CTX:KB:TOPICS END -->";
/// Marks a claim that has no evidence yet.
pub const UNCITED: &str = "TBD-cite";

/// The name in the store of the page of the topic `slug`.
pub fn page_of(slug: &str) -> String {
    format!("{FOLDER}/{slug}/index.md")
}

/// A name as a slug, in which `/` nests. It may be empty.
pub fn slug(name: &str) -> String {
    name.split('/')
        .map(names::slug)
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("/")
}

/// The `index.md` of a topic.
pub struct Page {
    /// The whole page, with its status block.
    pub text: String,
    /// The status block.
    pub status: Result<Fields, ctx_files::Fault>,
}

impl Page {
    /// Reads the status block of `text`. A page whose block is missing or broken is still a page.
    pub fn new(text: String) -> Self {
        Self {
            status: Document::parse(&text).map(|document| document.fields),
            text,
        }
    }

    /// The value and line of a status field, once it is filled in.
    pub fn field(&self, key: &str) -> Option<(String, usize)> {
        let status = self.status.as_ref().ok()?;
        Some((
            status
                .text(key)
                .ok()?
                .filter(|value| !value.starts_with("TBD"))?,
            status.line(key),
        ))
    }

    /// The band in its status block, if that is a known one.
    pub fn confidence(&self) -> Option<Band> {
        self.field("Confidence")?.0.parse().ok()
    }

    /// The line of its first unsupported claim.
    pub fn uncited(&self) -> Option<usize> {
        live_lines(&self.text)
            .find(|line| line.text.to_lowercase().contains("tbd-cite"))
            .map(|line| line.number)
    }

    /// The weakest of `rows` that it cites.
    pub fn weakest(&self, rows: &[evidence::Row]) -> Option<(Band, Id)> {
        Bands::new(rows).weakest_cited_by(&self.text)
    }

    /// Why it cannot make a source `comprehensive`, if it cannot.
    pub fn shortfall(&self, rows: &[evidence::Row]) -> Option<String> {
        self.shortfall_against(&Bands::new(rows))
    }

    /// Like [`Page::shortfall`], for a caller that checks many pages against the same evidence.
    pub fn shortfall_against(&self, bands: &Bands) -> Option<String> {
        match (
            self.uncited(),
            self.confidence(),
            bands.weakest_cited_by(&self.text),
        ) {
            (Some(line), ..) => Some(format!("has a {UNCITED} on line {line}")),
            (_, Some(Band::Speculative), _) => Some("is speculative".to_owned()),
            (_, _, Some((band, id))) if band < Band::Medium => {
                Some(format!("cites {id}, which is {}", band.name()))
            }
            (_, _, None) => Some("cites no evidence".to_owned()),
            _ => None,
        }
    }
}

impl Store {
    /// The page of the topic `slug`, or `None` if there is none.
    pub fn page(&self, slug: &str) -> Result<Option<Page>, Problem> {
        Ok(self.text(&page_of(slug))?.map(Page::new))
    }

    /// The slug of every topic, sorted.
    pub fn topics(&self) -> Vec<String> {
        let names = self.walk(FOLDER);
        let mut slugs: Vec<_> = names
            .iter()
            .filter_map(|name| {
                Some(
                    name[FOLDER.len() + 1..]
                        .strip_suffix("/index.md")?
                        .to_owned(),
                )
            })
            .collect();
        slugs.sort_unstable();
        slugs
    }

    /// The index `text` with its block listing the topics that have none below them. Whatever else was typed into
    /// the block stays, as does a remark after a link.
    pub fn reindexed(&self, text: &str, newline: &str) -> Result<String, Problem> {
        let (start, end) = match (text.find(START), text.find(END)) {
            (Some(start), Some(end)) if start < end => (start + START.len(), end),
            (None, None) => {
                let block = format!("\n## Topics\n\n{START}\n{END}\n");
                return self.reindexed(
                    &crate::notes::appended(text, "# Knowledge Base\n", &block, newline),
                    newline,
                );
            }
            (start, end) => {
                let fault = ctx_files::Fault::new(
                    ctx_files::line_of(text, start.or(end).unwrap_or(0)),
                    format!("the list of topics needs `{START}` and then `{END}`"),
                );
                return Err(Problem::at(self.path(INDEX), fault));
            }
        };
        let old: Vec<_> = text[start..end]
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .collect();
        let lines = listing(&self.topics(), &old);
        if lines == old {
            return Ok(text.to_owned());
        }
        let block: String = lines.iter().flat_map(|line| [line, newline]).collect();
        Ok(format!(
            "{}{newline}{block}{}",
            &text[..start],
            &text[end..]
        ))
    }
}

/// The folders that `path` leads through: `a` and `a/b` for `a/b/c`.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// Whether `line` is a link as we write it, with no remark of the user's.
fn is_generated(line: &str) -> bool {
    line.starts_with("- [`") && line.contains("`](topics/") && line.ends_with("/)")
}

/// A line for each of `topics` that has none below it, from `old` if one there links to it, and then
/// the other lines that people typed.
fn listing(topics: &[String], old: &[&str]) -> Vec<String> {
    let parents: HashSet<_> = topics.iter().flat_map(|slug| folders_of(slug)).collect();
    let mut linking: HashMap<&str, Vec<usize>> = HashMap::new();
    for (n, line) in old.iter().enumerate() {
        for slug in line.split("(topics/").skip(1).flat_map(folders_of) {
            linking.entry(slug).or_default().push(n);
        }
    }

    let mut unused: Vec<_> = old.iter().copied().map(Some).collect();
    let mut lines = Vec::new();
    for slug in topics
        .iter()
        .filter(|slug| !parents.contains(slug.as_str()))
    {
        let mut candidates = linking.get(slug.as_str()).into_iter().flatten();
        lines.push(match candidates.find_map(|n| unused[*n].take()) {
            Some(line) => line.to_owned(),
            None => format!("- [`{slug}`](topics/{slug}/)"),
        });
    }
    let typed = unused
        .into_iter()
        .flatten()
        .filter(|line| !is_generated(line));
    lines.extend(typed.map(str::to_owned));
    lines
}

impl Writer<'_> {
    /// Refreshes the list of topics. Returns whether that changed it.
    pub fn reindex(&self) -> Result<bool, Problem> {
        let mut changed = false;
        self.edit(INDEX, |old, newline| {
            self.store
                .reindexed(old, newline)
                .inspect(|new| changed = new != old)
        })?;
        Ok(changed)
    }

    /// Starts a page and lists it. Returns its slug.
    pub fn new_topic(&self, name: &str, origin: &Origin) -> Result<String> {
        let name = ctx_text::brief(name, 300);
        let slug = slug(&name);
        if slug.is_empty() {
            return Err(Error::Refused(
                Complaint::new(format!("`{name}` makes no folder name"))
                    .hint("put a word in Latin letters or a number in it"),
            ));
        } else if self.store.exists(&page_of(&slug)) {
            return Err(Error::Refused(
                Complaint::new(format!("the topic {slug} exists")).hint(format!(
                    "extend {}",
                    self.store.path(&page_of(&slug)).display()
                )),
            ));
        }
        self.store
            .reindexed(&self.store.text(INDEX)?.unwrap_or_default(), "\n")?;
        let text = format!(
            "---\nSubject: {}\nLast verified: TBD\nAuthor: agent-ingested\nConfidence: speculative\nsha: {}\nbranch: {}\n---\n\n# {name}\n\n\
             <!-- Start with one paragraph that stands alone. Cite evidence by its id in square brackets. -->\n\n\
             ## What It Is\n\n## Why This KB Cares\n\n## Sources and Further Reading\n\n## Related Concepts in This KB\n",
            quote(&name),
            quote(&origin.sha),
            quote(&origin.branch),
        );
        self.create(&page_of(&slug), &text)?;
        self.reindex()?;
        self.allow_merges()?;
        Ok(slug)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_holds_the_leaves_and_what_was_typed() {
        let topics = ["a", "a-b", "a/c", "d"].map(str::to_owned);
        let old = [
            "A note",
            "- [D](topics/d/index.md): ours",
            "- [`a`](topics/a/)",
        ];
        assert_eq!(
            listing(&topics, &old),
            [
                "- [`a-b`](topics/a-b/)",
                "- [`a/c`](topics/a/c/)",
                old[1],
                old[0]
            ]
        );
    }
}

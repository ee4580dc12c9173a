//! Topic pages, and their list in `kb/index.md`.

use ctx_text::fields::{Fields, quote};
use ctx_text::markdown::{Document, live_lines};

use super::evidence::{self, Band, Id};
use crate::{Error, Origin, Problem, Result, Store, Writer, names};

pub const FOLDER: &str = "kb/topics";
pub const INDEX: &str = "kb/index.md";
const START: &str = "<!-- CTX:KB:TOPICS START -->";
const END: &str = "<!-- CTX:KB:TOPICS END -->";
/// Marks a claim that has no evidence yet.
pub const UNCITED: &str = "TBD-cite";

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

pub struct Page {
    pub text: String,
    /// The status block.
    pub status: Result<Fields, ctx_text::Fault>,
}

impl Page {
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
        let cited: std::collections::HashSet<_> =
            evidence::citations(&self.text).map(|(id, ..)| id).collect();
        rows.iter()
            .filter_map(|row| Some((row.id.filter(|id| cited.contains(id))?, row)))
            .filter_map(|(id, row)| Some((row.confidence.parse().ok()?, id)))
            .min()
    }

    /// Why it cannot make a source `comprehensive`, if it cannot.
    pub fn shortfall(&self, rows: &[evidence::Row]) -> Option<String> {
        match (self.uncited(), self.confidence(), self.weakest(rows)) {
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
                let fault = ctx_text::Fault::new(
                    ctx_text::line_of(text, start.or(end).unwrap_or(0)),
                    format!("the list of topics needs `{START}` and then `{END}`"),
                );
                return Err(Problem::at(self.path(INDEX), fault));
            }
        };
        let all = self.topics();
        let leaves = all.iter().filter(|slug| {
            !all.iter().any(|other| {
                other
                    .strip_prefix(*slug)
                    .is_some_and(|rest| rest.starts_with('/'))
            })
        });
        let mut old: Vec<_> = text[start..end]
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .collect();
        let mut line = |slug: &String| match old
            .iter()
            .position(|line| line.contains(&format!("(topics/{slug}/")))
        {
            Some(n) => old.remove(n).to_owned(),
            None => format!("- [`{slug}`](topics/{slug}/)"),
        };
        let mut lines: Vec<_> = leaves.map(&mut line).collect();
        let is_ours = |line: &str| {
            line.starts_with("- [`") && line.contains("`](topics/") && line.ends_with("/)")
        };
        lines.extend(
            old.into_iter()
                .filter(|line| !is_ours(line))
                .map(str::to_owned),
        );
        if text[start..end]
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .eq(&lines)
        {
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
            return Err(Error::Refused(format!(
                "`{name}` makes no folder name; put a word in Latin letters or a number in it"
            )));
        } else if self.store.exists(&page_of(&slug)) {
            return Err(Error::Refused(format!(
                "the topic {slug} exists; extend {}",
                self.store.path(&page_of(&slug)).display()
            )));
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
        Ok(slug)
    }
}

//! Checks the report of an editorial pass and renders it as a closeout.

use std::fmt::Write;

use ctx_files::fields::quote;
use ctx_text::Complaint;
use ctx_text::markdown::same_title;

use crate::closeout::{self, ARCHIVE, SUFFIX, WAITING};
use crate::kb::coverage::Journey;
use crate::kb::topics::page_of;
use crate::mode::Part;
pub use crate::mode::{EVIDENCE_ONLY, Mode, TOPIC_PAGE};
use crate::rubric::{self, Rubric};
use crate::{Error, Origin, Outcome, Result, Store, meaningful, names};

/// What an agent reports of a pass.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The purpose of the pass.
    pub mode: Mode,
    /// One of [`Mode::pass_modes`]. Without it, the mode's default applies.
    pub pass_mode: Option<String>,
    /// Why the pass is not of the default kind, or why it reopens or skips a source.
    pub reason: Option<String>,
    /// The sources that the pass read or, in an ask pass, the question.
    pub inputs: Vec<String>,
    /// The slug of the topic page that the pass worked on.
    pub topic: Option<String>,
    /// The definition of done, in place of the usual one for the pass-mode.
    pub done_when: Option<String>,
    /// What became of the page, as [`Outcome::parse`] reads it. Without it, an ingest works that
    /// out.
    pub result: Option<String>,
    /// What the pass changed or, in an ask pass, the answer.
    pub changed: String,
    /// A hint for the next pass, or `none`.
    pub next: String,
    /// Markdown with more sections, or more text for those that the other fields fill.
    pub body: String,
    /// The moves that the pass makes in the ledger.
    pub coverage: Vec<Journey>,
    /// What was left out of a source, by its name.
    pub residue: Vec<(String, String)>,
    /// The page of `topic` is as it was before the pass. Closing the pass works this out.
    pub is_page_untouched: bool,
}

fn refuse<T>(why: impl Into<Complaint>) -> Result<T> {
    Err(Error::Refused(why.into()))
}

fn line(text: &str) -> String {
    ctx_text::brief(text, usize::MAX)
}

impl Report {
    /// The slug of the page that it speaks of.
    pub(crate) fn page(&self) -> Option<String> {
        let claimed = self
            .result
            .as_deref()
            .and_then(Outcome::parse)
            .and_then(|outcome| outcome.page().map(line));
        claimed
            .filter(|slug| !slug.is_empty())
            .or(self.topic.as_deref().map(line))
    }

    pub(crate) fn rubric(&self) -> Rubric {
        Rubric::of(&format!("{}\n{}", self.changed, self.body))
    }
    pub(crate) fn pass_mode(&self) -> Result<&'static str> {
        let choices = self.mode.pass_modes();
        let Some(given) = &self.pass_mode else {
            return Ok(choices[0]);
        };
        choices
            .iter()
            .copied()
            .find(|choice| same_title(choice, given))
            .map_or_else(
                || {
                    refuse(
                        Complaint::new(format!(
                            "`{given}` is not a pass-mode of {}",
                            self.mode.name()
                        ))
                        .hint(format!("choose from {}", choices.join(", "))),
                    )
                },
                Ok,
            )
    }

    fn outcome(&self, store: &Store) -> Result<Outcome> {
        const CHOICES: &str = "produced SLUG, extended SLUG, deferred (WHY) or not-applicable";
        let writes_page = self.pass_mode()? == TOPIC_PAGE;
        let topic = self.topic.as_deref().map(line).unwrap_or_default();
        let outcome = match self.result.as_deref().map(line) {
            Some(text) => Outcome::parse(&text).map_or_else(
                || {
                    refuse(
                        Complaint::new(format!("`{text}` is not a result"))
                            .hint(format!("choose from {CHOICES}")),
                    )
                },
                Ok,
            )?,
            None if !writes_page => Outcome::NotApplicable,
            None if self.rubric() == Rubric::Failed => {
                Outcome::Deferred("the page failed the cold-reader rubric".to_owned())
            }
            None if self.is_page_untouched => {
                Outcome::Deferred("the page was not changed".to_owned())
            }
            None if !topic.is_empty() && store.exists(&page_of(&topic)) => {
                Outcome::Produced(String::new())
            }
            None => Outcome::Deferred("no page was written".to_owned()),
        };
        let outcome = match outcome {
            Outcome::Produced(slug) if slug.is_empty() => Outcome::Produced(topic),
            Outcome::Extended(slug) if slug.is_empty() => Outcome::Extended(topic),
            Outcome::Deferred(why) if why.is_empty() => {
                return refuse("say why the page is deferred: --result 'deferred (WHY)'");
            }
            other => other,
        };
        match outcome.page() {
            Some(_) if !writes_page => refuse(
                Complaint::new(format!("a {} pass writes no page", self.pass_mode()?))
                    .hint("its result is not-applicable or deferred (WHY)"),
            ),
            Some("") => refuse(Complaint::new("the result names no page").hint("add --topic SLUG")),
            Some(_) if self.rubric() == Rubric::Failed => refuse(
                Complaint::new("a page that fails the cold-reader rubric is not produced yet")
                    .hint("mend it, or choose deferred (WHY)"),
            ),
            Some(slug) if store.text(&page_of(slug))?.is_none() => refuse(
                Complaint::new(format!(
                    "the result claims the page {}, which does not exist",
                    page_of(slug)
                ))
                .hint("write it first, or choose from deferred (WHY) and not-applicable"),
            ),
            _ => Ok(outcome),
        }
    }

    fn declaration(&self, store: &Store) -> Result<String> {
        let pass_mode = self.pass_mode()?;
        let reason = match &self.reason {
            Some(reason) => line(&meaningful("--reason", reason, &[])?),
            None if pass_mode == TOPIC_PAGE => "default".to_owned(),
            None => {
                return refuse(format!(
                    "a {pass_mode} pass needs --reason, since {TOPIC_PAGE} is the default"
                ));
            }
        };
        let usual = match pass_mode {
            TOPIC_PAGE => "a topic page that cites its evidence",
            EVIDENCE_ONLY => "evidence rows added and tagged evidence-only",
            _ => "every input admitted or skipped",
        };
        let done_when = self.done_when.as_deref().map_or(usual.to_owned(), line);
        Ok(format!(
            "- Declared: {pass_mode}\n- Reason: {reason}\n- Definition of done: {done_when}\n- Result: {}",
            self.outcome(store)?
        ))
    }

    /// The file name and text of the closeout. `coverage` has a line for each source whose state the pass changed.
    pub(crate) fn render(
        &self,
        store: &Store,
        origin: &Origin,
        coverage: &[String],
        placeholders: &[String],
    ) -> Result<(String, String)> {
        let layout = self.mode.sections();
        let has = |wanted| layout.iter().any(|(_, part)| *part == wanted);
        if !coverage.is_empty() && !has(Part::Coverage) {
            return refuse(
                Complaint::new(format!(
                    "mode {} does not change coverage",
                    self.mode.name()
                ))
                .hint("ingest and ground do"),
            );
        }
        let body = format!("## \n{}", ctx_text::clean(&self.body));
        let mut extra = ctx_files::document::sections(&body, 1, closeout::is_section);
        if extra
            .iter()
            .any(|section| same_title(&section.title, "Pass-mode"))
        {
            return refuse(
                Complaint::new("--body may not have a Pass-mode section")
                    .hint("use --pass-mode, --reason, --done-when and --result"),
            );
        }
        let bullets = |items: &[String]| {
            items
                .iter()
                .map(|item| format!("- {}", line(item)))
                .collect::<Vec<_>>()
                .join("\n")
        };
        let mut sections = Vec::new();
        for (title, part) in layout {
            let own = match part {
                Part::Inputs => bullets(&self.inputs),
                Part::Declaration => self.declaration(store)?,
                Part::Topic => bullets(self.topic.as_slice()),
                Part::Changed => meaningful("--changed", &self.changed, placeholders)?,
                Part::Coverage => bullets(coverage),
                // A pass may well leave nothing to do.
                Part::Next if same_title(&self.next, "none") => String::new(),
                Part::Next => meaningful("--next", &self.next, placeholders)?,
                Part::Adjacency | Part::Body => String::new(),
            };
            let added = extra.extract_if(.., |section| {
                same_title(&section.title, title)
                    || (*part == Part::Changed && section.title.is_empty())
            });
            let mut texts: Vec<_> = std::iter::once(own)
                .chain(added.map(|section| section.text))
                .filter(|text| !text.is_empty())
                .collect();
            if *part == Part::Changed
                && has(Part::Declaration)
                && self.outcome(store)?.page().is_some()
            {
                match self.rubric() {
                    Rubric::Missing => texts.push(rubric::NOT_ASSESSED.to_owned()),
                    Rubric::Contradictory => {
                        return refuse(
                            "the cold-reader rubric needs four answers and `Result: fail`, or four times `yes` and `Result: pass`",
                        );
                    }
                    _ => {}
                }
            }
            let nothing = if *part == Part::Adjacency {
                "none surfaced"
            } else {
                "none"
            };
            sections.push((
                (*title).to_owned(),
                if texts.is_empty() {
                    nothing.to_owned()
                } else {
                    texts.join("\n\n")
                },
            ));
        }
        if !has(Part::Declaration) {
            let given = [
                ("Topic", &self.topic),
                ("Reason", &self.reason),
                ("Definition of done", &self.done_when),
                ("Result", &self.result),
            ];
            let lines: Vec<_> = given
                .iter()
                .filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?)))
                .collect();
            sections.extend((!lines.is_empty()).then(|| {
                (
                    "Pass-mode".to_owned(),
                    format!(
                        "- Declared: {}\n{}",
                        self.pass_mode().unwrap_or_default(),
                        bullets(&lines)
                    ),
                )
            }));
        }
        sections.extend(
            extra
                .into_iter()
                .map(|section| (section.title, section.text)),
        );

        let pages = store.topics().len();
        let mut text = format!(
            "---\nsha: {}\nbranch: {}\nmode: {}\npass-mode: {}\nlife-stage: {}\ngenerated-at: {}\n---\n",
            quote(&origin.sha),
            quote(&origin.branch),
            self.mode.name(),
            self.pass_mode()?,
            if pages < 5 {
                "bootstrap"
            } else {
                "maintenance"
            },
            origin.at,
        );
        for (title, content) in sections {
            let _ = write!(
                text,
                "\n## {title}\n\n{}\n",
                ctx_files::document::embed(&content, closeout::is_section)
            );
        }
        let stem = format!("{}-{}", names::stamp(origin.at), self.mode.name());
        let (mut name, mut n) = (format!("{stem}{SUFFIX}"), 1);
        while [WAITING, ARCHIVE]
            .iter()
            .any(|folder| store.exists(&format!("{folder}/{name}")))
        {
            n += 1;
            name = format!("{stem}-{n}{SUFFIX}");
        }
        // Two passes that report the same in the same second must not look like copies of one.
        Ok((
            name,
            if n > 1 {
                text.replacen("\n---\n", &format!("\nsequence: {n}\n---\n"), 1)
            } else {
                text
            },
        ))
    }
}

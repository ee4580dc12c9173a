//! Ends a pass: checks its claims, then writes its closeout and advances the ledger as one step.
//!
//! The closeout is the commit point. The ledger's updates are noted before it is written, so if the writer dies after
//! that, readers see them as made and the next writer makes them; if it dies before, they are dropped.

use std::collections::HashMap;

use ctx_text::Complaint;
use serde::Serialize;

use super::coverage::{Journey, State, Step};
use super::evidence::{Bands, Id};
use super::ledger::{self, BySource, Row, Update};
use super::passes::{self, Books, Closing};
use super::topics::page_of;
use super::{evidence, is_nothing};
use crate::closeout::{Closeout, WAITING};
use crate::pass::{Mode, Report};
use crate::rubric::Rubric;
use crate::{Error, Origin, Problem, Result, Store, Writer};

/// What ending a pass did.
#[derive(Debug, Serialize)]
pub struct Closed {
    /// The closeout's file name.
    pub name: String,
    /// A line for each source, such as `MANUAL: admitted → comprehensive`.
    pub coverage: Vec<String>,
    /// Doubts about the pass that were no reason to refuse it.
    pub warnings: Vec<String>,
}

impl Store {
    /// Whether a writer died between a closeout and its ledger updates.
    pub fn has_unfinished_closeout(&self) -> bool {
        self.books().is_ok_and(|books| {
            books
                .closing
                .is_some_and(|closing| closing.is_committed(self))
        })
    }
}

impl Writer<'_> {
    /// Completes or drops what a writer that died has left.
    pub fn finish_closeout(&self) -> Result<(), Problem> {
        let Books {
            begun,
            closing: Some(closing),
        } = self.store.books()?
        else {
            return Ok(());
        };
        if !closing.try_is_committed(self.store)? {
            return self.save_books(&Books {
                begun,
                closing: None,
            });
        }
        if !closing.updates.is_empty() {
            self.edit(ledger::FILE, |old, newline| {
                ledger::updated(self.store, old, &closing.updates, newline)
            })?;
        }
        self.save_books(&Books {
            begun: closing.begun,
            closing: None,
        })
    }

    /// Checks `report`, writes its closeout and advances the ledger. A report that is refused
    /// leaves no closeout. `is_as_committed` says whether git holds a file just as it is.
    pub fn close_pass(
        &self,
        report: &Report,
        origin: &Origin,
        placeholders: &[String],
        is_as_committed: &dyn Fn(&std::path::Path) -> bool,
    ) -> Result<Closed> {
        self.finish_closeout()?;
        let (store, begun) = (self.store, self.store.open_passes()?);
        let own = passes::own(&begun, report, origin.at);
        let start = own.map(|own| &begun[own]);
        let mut report = start.map_or_else(|| report.clone(), |start| start.complete(report));
        report.is_page_untouched =
            passes::is_page_untouched(store, &report, start, is_as_committed);
        let report = &report;
        let mut plan = Plan {
            store,
            report,
            origin,
            updates: Vec::new(),
            lines: Vec::new(),
            warnings: Vec::new(),
        };
        plan.make()?;
        let (name, text) = report.render(store, origin, &plan.lines, placeholders)?;
        let path = format!("{WAITING}/{name}");
        Closeout::parse(&name, &text).map_err(|fault| self.would_be_unreadable(&path, &fault))?;

        self.allow_merges()?;
        self.keep_folder(WAITING)?;
        let closing = Closing {
            closeout: name.clone(),
            updates: plan.updates,
            begun: passes::still_open(begun.clone(), own, report),
        };
        let updates = closing.updates.clone();
        self.save_books(&Books {
            begun,
            closing: Some(closing),
        })?;
        let written = self
            .create(&path, &text)
            .and_then(|()| self.advance_or_take_back(&path, &updates));
        if let Err(mut problem) = written.and(self.finish_closeout()) {
            if store.exists(&path) {
                problem.cause += "; the closeout is written, so do not repeat it: \
                    `ctx doctor --fix` completes the pass";
            }
            return Err(problem.into());
        }
        Ok(Closed {
            name,
            coverage: plan.lines,
            warnings: plan.warnings,
        })
    }

    /// Makes `updates`. If that fails, `closeout` is removed only if the ledger is known to be as it
    /// was: a write can fail after its rename. Otherwise the next writer finishes the pass.
    fn advance_or_take_back(&self, closeout: &str, updates: &[Update]) -> Result<(), Problem> {
        if updates.is_empty() {
            return Ok(());
        }
        let before = self.store.bytes(ledger::FILE)?;
        let advanced = self.edit(ledger::FILE, |old, newline| {
            ledger::updated(self.store, old, updates, newline)
        });
        if advanced.is_err() && self.store.bytes(ledger::FILE) == Ok(before) {
            let _ = self.remove(closeout);
        }
        advanced
    }
}

/// The ledger's part of a pass, worked out before anything is written.
struct Plan<'a> {
    store: &'a Store,
    report: &'a Report,
    origin: &'a Origin,
    updates: Vec<Update>,
    lines: Vec<String>,
    warnings: Vec<String>,
}

fn refused(why: impl Into<Complaint>) -> Error {
    let mut why = why.into();
    *why.hint.as_mut().unwrap_or(&mut why.cause) += ". Nothing was written";
    Error::Refused(why)
}

impl Plan<'_> {
    /// What the closeout says beside the ledger's updates.
    fn check_claims(&mut self) -> Result<()> {
        let report = self.report;
        if let Some(topic) = report
            .page()
            .filter(|topic| topic.split(['/', '\\']).any(|part| part == ".."))
        {
            return Err(refused(format!("`{topic}` is not the slug of a topic")));
        }
        for Journey { source, steps } in Journey::all_in(&report.body) {
            let mut pairs = steps.iter().zip(&steps[1..]);
            if let Some((from, to)) = pairs.find(
                |(from, to)| matches!(from, Step::To(state, _) if to.apply(Some(*state)).is_err()),
            ) {
                return Err(refused(
                    Complaint::new(format!(
                        "--body moves {source} from {from} to {to}, which is not legal"
                    ))
                    .hint("use --coverage"),
                ));
            }
        }
        let claimed = report
            .result
            .as_deref()
            .and_then(crate::Outcome::parse)
            .is_some_and(|outcome| outcome.page().is_some());
        if let Some(slug) = report.page().filter(|_| claimed) {
            match self.store.page(&slug)? {
                Some(page) if evidence::citations(&page.text).next().is_none() => self
                    .warnings
                    .push(format!("the page {} cites no evidence yet", page_of(&slug))),
                None if report.mode != Mode::Ingest => {
                    return Err(refused(format!(
                        "the result claims the page {}, which does not exist",
                        page_of(&slug)
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn make(&mut self) -> Result<()> {
        self.check_claims()?;
        let (mut journeys, mut places) = (Vec::<Journey>::new(), HashMap::new());
        for journey in &self.report.coverage {
            let place = *places
                .entry(journey.source.to_ascii_lowercase())
                .or_insert(journeys.len());
            match journeys.get_mut(place) {
                Some(known) => known.steps.extend(journey.steps.clone()),
                None => journeys.push(journey.clone()),
            }
        }
        let mut residues = HashMap::new();
        for (source, residue) in &self.report.residue {
            if !places.contains_key(&source.to_ascii_lowercase()) {
                return Err(refused(format!(
                    "--residue names {source}, but --coverage does not"
                )));
            }
            residues.insert(ledger::key(source), residue.as_str());
        }
        if journeys.is_empty() {
            return Ok(());
        }

        let (rows, evidence) = (self.store.ledger()?, self.store.evidence()?);
        let (rows, bands) = (BySource::new(&rows), Bands::new(&evidence));
        let mut ids: HashMap<_, Vec<_>> = HashMap::new();
        for claim in &evidence {
            ids.entry(ledger::key(&claim.source))
                .or_default()
                .extend(claim.id);
        }
        for journey in &journeys {
            let (from, old) = self.row_of(&rows, &journey.source)?;
            self.check_steps(journey, from)?;
            let source = old.source.to_lowercase();
            let own_ids = ids.get(&source).cloned().unwrap_or_default();
            let row = self.advance(old, journey, own_ids, residues.get(&source).copied());
            self.check_pages(&row, from, journey.end(), &bands)?;
            let steps = from
                .map(|state| Step::To(state, None))
                .into_iter()
                .chain(journey.steps.iter().cloned());
            let mut steps: Vec<_> = steps.map(|step| step.to_string()).collect();
            steps.dedup();
            self.lines
                .push(format!("{}: {}", row.source, steps.join(" → ")));
            self.updates.push(Update { from, row });
        }
        ledger::updated(
            self.store,
            &self.store.text(ledger::FILE)?.unwrap_or_default(),
            &self.updates,
            "\n",
        )?;
        Ok(())
    }

    /// The state and row of `source`, or a blank row for it.
    fn row_of(&self, rows: &BySource, source: &str) -> Result<(Option<State>, Row)> {
        let problem = |row: &Row, cause| {
            Problem::at(
                self.store.path(ledger::FILE),
                ctx_files::Fault::new(row.line, cause),
            )
            .into()
        };
        match *rows.rows_of(source) {
            [] => Ok((
                None,
                Row {
                    source: source.to_owned(),
                    ..Row::default()
                },
            )),
            [row] if row.state().is_some() => Ok((row.state(), row.clone())),
            [row] => Err(problem(
                row,
                format!(
                    "`{}` is not a state; correct it to one of {}",
                    row.state,
                    State::names(State::all())
                ),
            )),
            [first, second, ..] => Err(problem(
                second,
                format!(
                    "{source} already has a row on line {}; merge them, as `ctx doctor --fix` does after a git merge",
                    first.line
                ),
            )),
        }
    }

    fn check_steps(&mut self, journey: &Journey, mut state: Option<State>) -> Result<()> {
        let source = &journey.source;
        for step in &journey.steps {
            let now = state.map_or("not in the ledger".to_owned(), |state| state.to_string());
            state = Some(step.apply(state).map_err(|legal| {
                refused(
                    Complaint::new(format!("{source} is {now} and cannot become {step}"))
                        .hint(format!("choose from {legal}")),
                )
            })?);
            match step {
                Step::Reopen if self.report.reason.is_none() => {
                    return Err(refused(format!(
                        "say with --reason what has changed about {source} or the scope"
                    )));
                }
                Step::To(_, Some(successor)) if successor.eq_ignore_ascii_case(source) => {
                    return Err(refused(format!("{source} cannot supersede itself")));
                }
                Step::To(State::Superseded, None) if now != State::Superseded.name() => {
                    self.warnings.push(format!("no successor of {source} is named; add it to the Residue cell, or next time write {source}=superseded:SUCCESSOR"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `row` after `journey`, with the `ids` of its evidence and the `residue` that the pass reports.
    fn advance(&self, mut row: Row, journey: &Journey, ids: Vec<Id>, residue: Option<&str>) -> Row {
        let (report, state) = (self.report, journey.end());
        let line = |text: &str| ctx_text::brief(text, 500);
        row.evidence = evidence::covering(&row.evidence, ids);
        let has_page = row.topics().any(|slug| self.store.exists(&page_of(slug)));
        if let Some(topic) = report.page().filter(|_| {
            state < State::Skipped
                && (row.topics().next().is_none() || (state.claims_page() && !has_page))
        }) {
            row.topic = topic;
        }
        let kept = Some(&row.residue).filter(|residue| !is_nothing(residue));
        row.residue = match (residue, journey.steps.last()) {
            (Some(residue), _) => line(residue),
            (_, Some(step @ Step::To(_, Some(_)))) => {
                kept.map_or_else(|| step.to_string(), |old| format!("{step}; {old}"))
            }
            _ if journey.steps.contains(&Step::Reopen) => report
                .reason
                .as_deref()
                .map(|why| format!("reopened: {}", line(why)))
                .unwrap_or_default(),
            _ if state == State::Skipped && kept.is_none() => {
                report.reason.as_deref().map(line).unwrap_or_default()
            }
            _ => row.residue.clone(),
        };
        row.next_action = if state.is_finished() {
            String::new()
        } else {
            line(&report.next)
        };
        row.state = state.to_string();
        row.updated = self.origin.at.strftime("%Y-%m-%d").to_string();
        for (cell, nothing) in [
            (&mut row.topic, "n/a"),
            (&mut row.evidence, "none"),
            (&mut row.residue, "none"),
            (&mut row.next_action, "none"),
        ] {
            if cell.is_empty() {
                nothing.clone_into(cell);
            }
        }
        row
    }

    fn check_pages(
        &mut self,
        row: &Row,
        from: Option<State>,
        state: State,
        bands: &Bands,
    ) -> Result<()> {
        if !state.claims_page() || from == Some(state) {
            return Ok(());
        }
        let refuse = |why: Complaint, below: State| {
            let others = State::names(State::all().filter(|other| {
                *other < below && other.follows(from.filter(|from| !from.is_finished()))
            }));
            let instead = if others.is_empty() {
                String::new()
            } else {
                format!(", or choose from {others}")
            };
            let hint = why.hint.clone().unwrap_or_default() + &instead;
            let lead = format!("{} cannot become {state}: ", row.source);
            Err(refused(why.after(lead).hint(hint)))
        };
        if row.topics().next().is_none() {
            return refuse(
                Complaint::new("it has no topic page").hint("name one with --topic"),
                State::TopicPageDrafted,
            );
        }
        for slug in row.topics() {
            let Some(page) = self.store.page(slug)? else {
                return refuse(
                    Complaint::new(format!("the page {} does not exist", page_of(slug)))
                        .hint("write it first"),
                    State::TopicPageDrafted,
                );
            };
            if let Some(shortfall) = page
                .shortfall_against(bands)
                .filter(|_| state == State::Comprehensive)
            {
                return refuse(
                    Complaint::new(format!("the page {} {shortfall}", page_of(slug)))
                        .hint("mend it"),
                    state,
                );
            }
        }
        if is_nothing(&row.evidence) {
            self.warnings.push(format!(
                "{} is {state}, but the evidence index has no row from it",
                row.source
            ));
        }
        match self.report.rubric() {
            _ if state != State::Comprehensive => {}
            Rubric::Passed => {}
            Rubric::Failed | Rubric::Contradictory => {
                return refuse(
                    Complaint::new("its page failed the cold-reader rubric").hint("mend it"),
                    state,
                );
            }
            Rubric::Missing | Rubric::NotAssessed => self.warnings.push(format!(
                "{} is comprehensive, but no cold-reader rubric was reported for its page",
                row.source
            )),
        }
        Ok(())
    }
}

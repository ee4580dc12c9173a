//! Decides which sessions to name for each commit, and finds the request behind their work.
//!
//! A merge commit, and the oldest commit of a shallow clone, is linked only by its id or subject. A
//! session that only looked at a commit has no claim to it.

use ctx_digest::trail::{LineKey, Moment, Request, Trail};
use ctx_text::Clean;
use ctx_text::document::{Line, Role};
use ctx_text::shell::Suggestion;
use ctx_transcript::Source;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::evidence::{Change, Changes, Claim, EDIT_WAITS, Evidence};
use super::{patches, sessions};
use ctx_sessions::Context;

const MAX_SESSIONS: usize = 4;

/// A session behind a commit or a line.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Link {
    pub agent: &'static str,
    pub id: String,
    /// The request that led to the change, if the transcript has one.
    pub request: Option<Clean>,
    /// The line of that request, else of the work.
    pub line: usize,
    /// Likewise for the first of the work, which an earlier request may have asked for.
    #[serde(skip)]
    pub first_line: usize,
    pub(super) evidence: Evidence,
    #[serde(skip)]
    agent_name: &'static str,
}

/// The requests that a document has quoted so far, by their sessions and lines.
#[derive(Default)]
pub(super) struct Quoted<'a>(HashSet<(&'a str, usize)>);

impl<'a> Quoted<'a> {
    /// Indented lines: the request unless it has been quoted, and where it is with the evidence.
    pub(super) fn lines_of(&mut self, link: &'a Link) -> Vec<Line> {
        let why = match link.evidence {
            Evidence::Id => "it made this commit",
            Evidence::Subject => "it made a commit with this subject",
            Evidence::Patch => "it made a commit that was rewritten into this one",
            Evidence::Lines => "its edits hold the added lines",
            Evidence::Files => "it edited the files shortly before, which is weak evidence",
        };
        let mut lines = Vec::new();
        let mut words = format!("{} · {why} · ", link.agent_name);
        match &link.request {
            Some(request) if self.0.insert((&link.id, link.line)) => {
                lines.push(Line::new(Role::QuotedDetail, request.brief(240).as_str()));
            }
            Some(_) => words += "asked as above · ",
            None => {}
        }
        let show = Suggestion::new("ctx session show")
            .word(ctx_step::short_id(&link.id))
            .then(&format!("--line {}", link.line));
        lines.push(Line::detail(words) + show);
        lines
    }
}

/// A link to a commit, with the link of each line that the session's edits hold.
pub(super) struct Linked {
    pub link: Link,
    pub lines: HashMap<LineKey, Link>,
    /// The lines that the session found in the file and only wrote back.
    pub found: HashSet<LineKey>,
}

/// The claim of the session at a place among the sources.
type Claimed = (usize, Claim);

/// For each of `changes`, the sessions behind it with the likeliest first. Their lines are only
/// linked one by one if that is wanted `by_line`.
pub(super) fn find(
    context: Context,
    changes: &mut [Change],
    by_line: bool,
    warnings: &mut Vec<String>,
) -> Vec<Vec<Linked>> {
    for (_, lines) in changes.iter_mut().flat_map(|change| &mut change.files) {
        lines.sort_unstable();
        lines.dedup();
    }
    let Some(oldest) = changes.iter().map(|change| change.commit.authored).min() else {
        return Vec::new();
    };
    let (project, since) = (
        context.project,
        oldest.checked_sub(EDIT_WAITS).unwrap_or(oldest),
    );
    let sources = sessions::of_project(context, project.scope(), since, true, warnings);

    let (index, mut names) = (Changes::new(changes, by_line), HashMap::default());
    let mut name_of = |path: &str| {
        let name = names.entry(path.to_owned());
        name.or_insert_with(|| sessions::within_project(project, path))
            .clone()
    };
    let mut claims: Vec<Vec<Claimed>> = changes.iter().map(|_| Vec::new()).collect();
    // Requests are kept only of the sessions that have a claim.
    let mut requests: HashMap<usize, Trail> = HashMap::default();
    let mut unfound = Vec::new();
    project
        .catalog()
        .trails(&sources, |place, trail| match trail {
            Ok(trail) => {
                for (change, claim) in index.claims(trail, &mut name_of) {
                    claims[change].push((place, claim));
                    requests
                        .entry(place)
                        .or_insert_with(|| only_requests(trail));
                }
                let made = trail.commits.iter();
                let made = made.filter(|made| !changes.iter().any(|it| it.has_id_of(made)));
                unfound.extend(made.map(|made| (place, made.clone())));
            }
            Err(error) => warnings.push(error.to_string()),
        });
    // Who made a commit says nothing of who wrote each of its lines.
    if let Some(repo) = project.repo().filter(|_| !by_line) {
        patches::follow(repo, unfound, changes, &mut claims);
    }
    for (place, _) in claims.iter().flatten() {
        let top = sessions::topmost(&sources, *place);
        if !requests.contains_key(&top) {
            project.catalog().trails(&sources[top..=top], |_, trail| {
                requests.extend(trail.map(|trail| (top, only_requests(trail))));
            });
        }
    }

    let linker = Linker {
        sources: &sources,
        requests,
        by_line,
    };
    claims
        .into_iter()
        .map(|claims| linker.settle(claims))
        .collect()
}

fn only_requests(trail: &Trail) -> Trail {
    Trail {
        requests: trail.requests.clone(),
        ..Trail::default()
    }
}

struct Linker<'a> {
    sources: &'a [Source],
    requests: HashMap<usize, Trail>,
    by_line: bool,
}

impl Linker<'_> {
    fn settle(&self, mut claims: Vec<Claimed>) -> Vec<Linked> {
        // Of a session and its fork, which repeats its work, the one that ended first did it.
        claims.sort_by(|(place, claim), (other_place, other)| {
            let strength = other.evidence.cmp(&claim.evidence);
            strength
                .then(other.share.total_cmp(&claim.share))
                .then(other_place.cmp(place))
        });
        let mut kept: Vec<Claimed> = Vec::new();
        for (place, claim) in claims {
            let top = sessions::topmost(self.sources, place);
            let is_known = |(known, other): &Claimed| {
                let is_copy = claim.moment.at.is_some() && other.moment.at == claim.moment.at;
                is_copy || sessions::topmost(self.sources, *known) == top
            };
            if !kept.iter().any(is_known) {
                kept.push((place, claim));
            }
        }
        // Edits alone single out nobody if another session has a claim too.
        if kept.len() > 1 {
            kept.retain(|(_, claim)| claim.evidence > Evidence::Files);
        }
        kept.iter()
            .take(MAX_SESSIONS)
            .map(|it| self.linked(it))
            .collect()
    }

    fn linked(&self, (place, claim): &Claimed) -> Linked {
        let lines = claim.lines.iter().filter(|_| self.by_line);
        let of_line =
            |(key, moment): (&LineKey, &Moment)| (*key, self.link(*place, *moment, claim.evidence));
        Linked {
            link: Link {
                first_line: self.link(*place, claim.began, claim.evidence).line,
                ..self.link(*place, claim.moment, claim.evidence)
            },
            lines: lines.map(of_line).collect(),
            found: claim.found.clone(),
        }
    }

    /// A sub-agent's work is that of the session that started it.
    fn link(&self, place: usize, moment: Moment, evidence: Evidence) -> Link {
        let top = sessions::topmost(self.sources, place);
        let request: Option<&Request> = self.requests.get(&top).and_then(|trail| {
            if top == place {
                trail.cause_at_line(moment.line)
            } else {
                trail.cause_at_time(moment.at)
            }
        });
        let own_line = if top == place { moment.line } else { 1 };
        let line = request.map_or(own_line, |it| it.moment.line);
        let source = &self.sources[top];
        Link {
            agent: source.agent().id,
            agent_name: source.agent().name,
            id: source.about.id.clone(),
            request: request.map(|it| it.text.clone()),
            line,
            first_line: line,
            evidence,
        }
    }
}

//! What models have written, and nobody has checked: the agent's last words, its sub-agents'
//! reports, and the summary of a compaction. Also a chat's timeline, and references.

use ctx_text::{Clean, brief};

use super::{Renderer, by_place, cite};
use crate::layout::Need;
use crate::session::{Finding, Quote, Session, State};

/// A sub-agent's report is given for this many requests after it came.
const REPORT_TURNS: usize = 1;
/// A summary is given for this many requests after its compaction, unless the session died.
const SUMMARY_TURNS: usize = 1;
/// Links and numbers are given until this many requests have named none.
const REFERENCE_TURNS: usize = 5;

impl Renderer<'_> {
    pub(super) fn findings(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section(
            "### The agent's findings (its own account, not checked)",
            "finding",
        );
        let is_open = session.turn.state != State::Finished;
        // Once a turn has ended, its reply says what the agent made of the reports.
        let oldest = if is_open { REPORT_TURNS } else { 0 };
        let is_under_way = is_open && !session.is_tested();
        let recent = session
            .findings
            .iter()
            .filter(|finding| finding.quote.age <= oldest && !went_into_a_draft(finding, session))
            .filter(|it| (is_under_way && it.quote.age == 0) || !was_acted_on(it, session));
        for (place, finding) in recent.enumerate() {
            let (task, report) = (finding.task.brief(80), &finding.quote);
            let since = if was_acted_on(finding, session) {
                ", before later edits"
            } else {
                ""
            };
            let form = |max| {
                format!(
                    "- Sub-agent \"{task}\"{}{since}: {}",
                    cite(report.line),
                    prose(&without_preamble(&report.text)).brief(max)
                )
            };
            let need = if is_open {
                by_place(place, &[Need::High, Need::Medium])
            } else {
                Need::Low
            };
            let longest = if is_open && report.age == 0 { 900 } else { 400 };
            self.page
                .forms([(need, form(240)), (Need::Spare, form(longest))]);
        }
        self.conclusion_before(session);
        self.last_words(session);
    }

    /// Until a turn has found or changed something, the work stands where the turn before left it.
    fn conclusion_before(&mut self, session: &Session) {
        let turn = &session.turn;
        let is_fresh =
            turn.state != State::Finished && turn.account.is_none() && !session.has_new_changes();
        let Some(reply) = turn.conclusion_before.as_ref().filter(|_| is_fresh) else {
            return;
        };
        let form = |max| quoted("Before the last request", reply, max);
        self.page
            .forms([(Need::Low, form(300)), (Need::Spare, form(700))]);
    }

    /// After a turn that changed nothing, the reply is all that the turn produced. Any other reply
    /// mostly retells what the other sections have from the record.
    fn last_words(&mut self, session: &Session) {
        let Some(reply) = &session.turn.account else {
            return;
        };
        let is_last = session
            .turn
            .last_reply
            .as_ref()
            .is_some_and(|last| last.text == reply.text);
        // Edits may have dealt with what it found, and its later words are only narration.
        let later_edit = session
            .files_edited
            .iter()
            .find(|edit| edit.line > reply.line);
        if !is_last && later_edit.is_some() {
            return;
        }
        let label = match later_edit {
            _ if !is_last => "Earlier in this turn".to_owned(),
            Some(edit) => format!("Its last words before it edited {}", brief(edit.name(), 60)),
            None => "Its last words".to_owned(),
        };
        let form = |max| quoted(&label, reply, max);
        let longest = if session.has_new_changes() {
            500
        } else {
            1_000
        };
        self.page
            .forms([(Need::Medium, form(300)), (Need::Spare, form(longest))]);
    }

    /// The session's own agent still holds the summary, so only another reader is given it.
    pub(super) fn summary(&mut self) {
        let Some(session) = self.session.filter(|session| !session.is_own) else {
            return;
        };
        let Some(summary) = &session.summary else {
            return;
        };
        // What a summary calls pending has been seen to once its turn has ended.
        let has_replied_since = session
            .turn
            .last_reply
            .as_ref()
            .is_some_and(|reply| reply.line > summary.line);
        if session.turn.state == State::Finished
            && (has_replied_since || summary.age > SUMMARY_TURNS)
        {
            return;
        }
        let since = match summary.age {
            0 => String::new(),
            age => format!(", {} ago", ctx_text::count(age, "request")),
        };
        let mut edits = session.files_edited.iter();
        let is_overtaken =
            summary.age == 0 && edits.any(|edit| !edit.is_aside && edit.line > summary.line);
        let edited = if is_overtaken {
            ", with edits since"
        } else {
            ""
        };
        let heading = format!(
            "### Summary at the last compaction{since}{edited} (model-written, not checked)"
        );
        self.page.section(heading, "summary");
        // What was pending before another request, or before finished work, is not any more, but what the work is about still holds.
        let [whole, open] = parts_of(&summary.text);
        let is_committed = session.commits.iter().any(|it| it.line > summary.line);
        let is_seen_to = is_overtaken && (is_committed || session.is_tested());
        let (text, longest) = if is_seen_to || session.has_moved_on(summary.line, summary.age) {
            (prose(&whole), 700)
        } else {
            (prose(&open), 1_600)
        };
        let form = |max| format!("> {}{}", text.start(max), cite(summary.line));
        self.page.forms([
            (Need::Medium, form(400)),
            (Need::Low, form(700)),
            (Need::Spare, form(longest)),
        ]);
    }

    /// Outside a chat, every milestone is in another section already.
    pub(super) fn timeline(&mut self) {
        let is_chat = self.readback.is_of_channel;
        let Some(session) = self
            .session
            .filter(|session| is_chat && session.timeline.len() > 1)
        else {
            return;
        };
        self.page.section("### Timeline", "timeline line");
        for (place, entry) in session.timeline.iter().enumerate() {
            let is_recent = place + 3 >= session.timeline.len();
            let line = self.timed_item(entry.at, &entry.text);
            self.page
                .line(if is_recent { Need::Low } else { Need::Spare }, line);
        }
    }

    /// Only the latest links and numbers are given, and none that another line has.
    pub(super) fn references(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("### References", "reference line");
        let references = &session.references;
        if references.age > REFERENCE_TURNS {
            return;
        }
        let mut items: Vec<_> = references
            .urls
            .iter()
            .take(2)
            .map(ToString::to_string)
            .collect();
        items.dedup_by(|older, newer| newer.starts_with(older.as_str()));
        let numbers = [
            ("PR", &references.pull_requests),
            ("issue", &references.issues),
        ];
        for (kind, number) in numbers
            .into_iter()
            .filter_map(|(kind, all)| Some((kind, all.first()?)))
        {
            let in_address = format!("/{number}");
            if !items.iter().any(|url| url.contains(&in_address)) {
                items.push(format!("{kind} #{number}"));
            }
        }
        items.retain(|item| !self.page.has(item, Need::Low) && !self.has_named_as_opened(item));
        if !items.is_empty() {
            self.page.line(Need::Low, brief(&items.join(" · "), 400));
        }
    }

    /// Whether `url` is that of a pull request which the readback says that the session opened.
    fn has_named_as_opened(&self, url: &str) -> bool {
        url.rsplit_once("/pull/").is_some_and(|(_, number)| {
            let milestone = format!("{}{number} ", ctx_digest::OPENED);
            self.page.has(&milestone, Need::Medium)
        })
    }
}

/// The two ends of a reply, as one quoted paragraph under its label.
fn quoted(label: &str, reply: &Quote, max: usize) -> String {
    let shown = ctx_text::one_line(&prose(&reply.text).ends(max));
    format!("{label}{}:\n> {shown}", reply.cite())
}

/// A report from its first heading on, if only a few sentences lead up to that.
fn without_preamble(report: &Clean) -> Clean {
    const LONGEST_PREAMBLE: usize = 300;
    let opens_with_chatter = [
        "Perfect",
        "Excellent",
        "Good",
        "Great",
        "Now I",
        "I now",
        "I have all",
    ]
    .iter()
    .any(|word| report.starts_with(word));
    match report.find("\n#") {
        Some(heading @ ..LONGEST_PREAMBLE) if opens_with_chatter => report.part(&report[heading..]),
        _ => report.clone(),
    }
}

/// Whether files were edited after a sub-agent's report, so that what it found may be mended.
fn was_acted_on(finding: &Finding, session: &Session) -> bool {
    let mut edits = session.files_edited.iter();
    edits.any(|edit| !edit.is_aside && edit.line > finding.quote.line)
}

/// Whether the agent went on to draft a plan, which the readback names and which has what it
/// made of the report.
fn went_into_a_draft(finding: &Finding, session: &Session) -> bool {
    let draft = session.plan_in_draft();
    draft.is_some_and(|draft| draft.line > finding.quote.line)
}

/// `text` as one paragraph, without its blocks of code and its rules. Text that is only code stays.
fn prose(text: &Clean) -> Clean {
    let outside: Vec<_> = ctx_text::markdown::outside_code(text).collect();
    let outside = outside.join("\n[code]\n");
    let lines = outside.lines();
    let lines = lines.filter(|line| line.contains(char::is_alphanumeric));
    let lines: Vec<_> = lines
        .map(|line| line.trim_start_matches(['#', ' ']))
        .collect();
    let prose = if lines.iter().all(|line| *line == "[code]") {
        text.to_string()
    } else {
        lines.join(" ")
    };
    Clean::new(&ctx_text::one_line(&prose))
}

/// A summary without the host's own words around it: all of it, and the part from its pending work
/// on. The sections before that retell what the rest of the readback has from the record.
fn parts_of(summary: &Clean) -> [Clean; 2] {
    const OPEN_SECTIONS: &[&str] = &[
        "pending tasks",
        "current work",
        "remaining",
        "next step",
        "in progress",
        "task_state",
        "current_plan",
    ];
    const TRAILERS: &[&str] = &[
        "\nIf you need specific details",
        "\nPlease continue",
        "\nContinue the conversation",
    ];
    let starts_section = |line: &&str| {
        let title = line
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .to_lowercase();
        title.len() < 40 && OPEN_SECTIONS.iter().any(|name| title.starts_with(name))
    };

    // A summary may begin with the model's analysis, in which the same titles come once before.
    let body = summary
        .rsplit_once("\nSummary:\n")
        .map_or(summary.as_str(), |(_, body)| body);
    let body = TRAILERS.iter().fold(body, |body, trailer| {
        body.split(trailer).next().unwrap_or(body)
    });
    let start = body
        .lines()
        .find(starts_section)
        .and_then(|line| body.find(line));
    [
        summary.part(body),
        summary.part(&body[start.unwrap_or(0)..]),
    ]
}

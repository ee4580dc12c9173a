//! What models have written, and nobody has checked: the agent's last words, its sub-agents'
//! reports, and the summary of a compaction. Also a chat's timeline, and references.

use ctx_text::markdown::quote;
use ctx_text::{Clean, brief};

use super::{Renderer, by_place, cite};
use crate::layout::Need;
use crate::session::State;

/// A sub-agent's report is given for this many requests after it came.
const REPORT_TURNS: usize = 1;
/// A summary is given for this many requests after its compaction, unless the session died.
const SUMMARY_TURNS: usize = 1;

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
        let recent = session
            .findings
            .iter()
            .filter(|finding| finding.quote.age <= oldest);
        for (place, finding) in recent.enumerate() {
            let (task, report) = (finding.task.brief(80), &finding.quote);
            let form = |max| {
                format!(
                    "- Sub-agent \"{task}\"{}: {}",
                    cite(report.line),
                    report.text.brief(max)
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
        if let Some(reply) = &session.turn.last_reply {
            let form = |max| {
                format!(
                    "Its last words{}:\n{}",
                    cite(reply.line),
                    quote(&compact(&reply.text).ends(max))
                )
            };
            self.page
                .forms([(Need::Medium, form(300)), (Need::Spare, form(900))]);
        }
    }

    /// The session's own agent still holds the summary, so only another reader is given it.
    pub(super) fn summary(&mut self) {
        let Some(session) = self.session.filter(|session| !session.is_own) else {
            return;
        };
        let Some(summary) = &session.summary else {
            return;
        };
        if session.turn.state == State::Finished && summary.age > SUMMARY_TURNS {
            return;
        }
        let since = match summary.age {
            0 => String::new(),
            age => format!(", {} ago", ctx_text::count(age, "request")),
        };
        let heading =
            format!("### Summary at the last compaction{since} (model-written, not checked)");
        self.page.section(heading, "summary");
        let text = compact(&open_part(&summary.text));
        let form = |max| format!("{}{}", quote(&text.start(max)), cite(summary.line));
        let longest = if summary.age <= SUMMARY_TURNS {
            2_400
        } else {
            700
        };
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

    /// Only the latest link is given, and a number only if no link or milestone has it.
    pub(super) fn references(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("### References", "reference line");
        let references = &session.references;
        let mut items: Vec<_> = references
            .urls
            .iter()
            .take(2)
            .map(ToString::to_string)
            .collect();
        let numbers = [
            ("PR", &references.pull_requests),
            ("issue", &references.issues),
        ];
        for (kind, number) in numbers
            .into_iter()
            .filter_map(|(kind, all)| Some((kind, all.first()?)))
        {
            if !items.iter().any(|url| url.contains(&format!("/{number}"))) {
                items.push(format!("{kind} #{number}"));
            }
        }
        if !items.is_empty() {
            self.page.line(Need::Low, brief(&items.join(" · "), 400));
        }
    }
}

/// `text` without blank lines and rules, which cost a quote mark each.
fn compact(text: &Clean) -> Clean {
    let lines = text
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric) || line.contains("```"));
    Clean::new(&lines.collect::<Vec<_>>().join("\n"))
}

/// The part of a summary from its pending work on, without the host's own words around it. The
/// sections before that retell what the rest of the readback has from the record.
fn open_part(summary: &Clean) -> Clean {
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
    summary.part(&body[start.unwrap_or(0)..])
}

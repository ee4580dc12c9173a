//! What each closeout says of its own pass.

use ctx_store::Outcome;
use ctx_store::closeout::{ARCHIVE, Closeout, Digest};
use ctx_store::kb::coverage::{Journey, State, Step};
use ctx_store::kb::topics::page_of;
use ctx_store::pass::{Mode, TOPIC_PAGE};
use ctx_store::rubric::Rubric;
use ctx_text::markdown::{label_value, list_item, same_title};

use crate::subject::OnFile;
use crate::{Finding, Status, Subject};

const AMEND: &str =
    "correct it before it is committed; after that, say what holds in the next closeout";

pub(crate) fn closeouts(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, read) in &subject.closeouts {
        let mut out = subject.on(name);
        match read {
            Ok(closeout) => shape(closeout, &mut out),
            Err(problem) if name.starts_with(ARCHIVE) => {
                out.warn(
                    "closeout-malformed",
                    problem.line.unwrap_or(1),
                    format!("malformed: {}", problem.cause),
                    "mend its front matter (sha, branch, mode, generated-at)",
                );
            }
            Err(_) => {}
        }
        // What is archived and committed can no longer be mended, so it must not fail `--strict` for ever.
        let is_settled = |closeout: &Closeout| {
            name.starts_with(ARCHIVE)
                && subject
                    .committed_text(name)
                    .is_some_and(|text| Digest::of(&text) == closeout.digest)
        };
        if !out.findings.is_empty() && read.as_ref().is_ok_and(is_settled) {
            out.findings.retain(|finding| finding.status > Status::Info);
            for finding in &mut out.findings {
                finding.status = Status::Info;
            }
        }
        if let Ok(closeout) = read {
            claimed_page(subject, closeout, &mut out);
        }
        findings.extend(out.findings);
    }
    findings
}

fn shape(closeout: &Closeout, out: &mut OnFile) {
    let Ok(mode) = closeout
        .mode
        .parse::<Mode>()
        .map_err(|error| out.warn("closeout-mode", 1, error.to_string(), AMEND))
    else {
        return;
    };
    match &closeout.pass_mode {
        Some(given)
            if !mode
                .pass_modes()
                .iter()
                .any(|known| same_title(known, given)) =>
        {
            out.warn(
                "closeout-mode",
                1,
                format!(
                    "`{given}` is not a pass-mode of {}; there are {}",
                    mode.name(),
                    mode.pass_modes().join(", ")
                ),
                AMEND,
            );
        }
        None if mode == Mode::Ingest => out.warn(
            "closeout-mode",
            1,
            "its front matter has no `pass-mode`",
            AMEND,
        ),
        _ => {}
    }
    transitions(closeout, out);
    if mode == Mode::Ingest {
        declaration(closeout, out);
        adjacency(closeout, out);
        rubric(closeout, out);
    }
}

fn declaration(closeout: &Closeout, out: &mut OnFile) {
    let Some(block) = closeout.section("Pass-mode") else {
        return out.warn(
            "pass-mode-missing",
            1,
            "an ingest closeout needs a Pass-mode section",
            AMEND,
        );
    };
    let Some(declared) = label_value(&block.text, &["Declared", "Pass-mode"]) else {
        return out.warn(
            "pass-mode-missing",
            block.line,
            "its Pass-mode section has no `Declared:` line",
            AMEND,
        );
    };
    let declared = declared.split('(').next().unwrap_or(declared).trim();
    if let Some(front) = closeout
        .pass_mode
        .as_ref()
        .filter(|front| !same_title(front, declared))
    {
        out.warn(
            "pass-mode-contradicted",
            block.line,
            format!("it declares {declared}, but its front matter says pass-mode {front}"),
            AMEND,
        );
    }
    let is_default = same_title(declared, TOPIC_PAGE);
    if !is_default && label_value(&block.text, &["Reason"]).is_none_or(str::is_empty) {
        out.warn(
            "pass-mode-missing",
            block.line,
            format!("its Pass-mode section gives no Reason for {declared}"),
            AMEND,
        );
    }
    match closeout
        .result()
        .map(|result| (result, Outcome::parse(result)))
    {
        None => out.warn(
            "pass-mode-missing",
            block.line,
            "its Pass-mode section has no `Result:` line",
            AMEND,
        ),
        Some((result, None)) => out.warn(
            "result-unknown",
            block.line,
            format!("`{result}` is none of produced, extended, deferred and not-applicable"),
            AMEND,
        ),
        Some((result, Some(outcome))) if outcome.page().is_some() && !is_default => {
            out.warn(
                "pass-mode-contradicted",
                block.line,
                format!("a {declared} pass writes no page, but its result is `{result}`"),
                AMEND,
            );
        }
        _ => {}
    }
}

fn claimed_page(subject: &Subject, closeout: &Closeout, out: &mut OnFile) {
    let Some(outcome) = closeout.result().and_then(Outcome::parse) else {
        return;
    };
    if let Some(slug) = outcome
        .page()
        .filter(|slug| !slug.is_empty() && !subject.store.exists(&page_of(slug)))
    {
        let line = closeout.section("Pass-mode").map_or(1, |block| block.line);
        out.warn(
            "page-missing",
            line,
            format!("it claims the page {}, which does not exist", page_of(slug)),
            "restore or write the page; if it has moved, leave one there that links to it",
        );
    }
}

fn adjacency(closeout: &Closeout, out: &mut OnFile) {
    let Some(section) = closeout.section("Adjacency pre-flight") else {
        return;
    };
    let is_slug = |word: &str| {
        word.trim_matches(['`', ' ', '[', ']', '.'])
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-/".contains(&byte))
    };
    let is_structured = |line: &str| {
        let item = list_item(line).unwrap_or(line);
        let slugs = item.split_once(" (").map_or(item, |(slugs, _)| slugs);
        ["none surfaced", "no incomplete adjacent topics surfaced"]
            .iter()
            .any(|none| same_title(none, item))
            || slugs.split([',', ';']).all(is_slug)
    };
    if !section.text.lines().all(is_structured) {
        out.warn(
            "adjacency-prose",
            section.line,
            "its Adjacency pre-flight is prose, not a list of slugs or `none surfaced`",
            AMEND,
        );
    }
}

fn rubric(closeout: &Closeout, out: &mut OnFile) {
    if closeout
        .result()
        .and_then(Outcome::parse)
        .is_none_or(|outcome| outcome.page().is_none())
    {
        return;
    }
    let line = closeout
        .section("What changed")
        .map_or(1, |section| section.line);
    let text: String = closeout
        .sections
        .iter()
        .flat_map(|section| [&section.title, "\n", &section.text, "\n"])
        .collect();
    match Rubric::of(&text) {
        Rubric::Passed => {}
        Rubric::NotAssessed => out.add(
            Status::Info,
            "rubric-missing",
            line,
            "its page was not assessed by the cold-reader rubric",
            "report the rubric in the next pass on that page",
        ),
        Rubric::Missing => out.warn(
            "rubric-missing",
            line,
            "it claims a page, but What changed has no Cold-reader orientation rubric",
            AMEND,
        ),
        Rubric::Failed | Rubric::Contradictory => out.warn(
            "rubric-failed",
            line,
            "it claims a page, but its Cold-reader orientation rubric is not four times yes and a pass",
            AMEND,
        ),
    }
}

fn transitions(closeout: &Closeout, out: &mut OnFile) {
    let Some(section) = ["Source-coverage updates", "Ledger updates"]
        .iter()
        .find_map(|title| closeout.section(title))
    else {
        return;
    };
    for Journey { source, steps } in Journey::all_in(&section.text) {
        let mut state = match steps.first() {
            Some(Step::To(state, _)) => *state,
            _ => State::Admitted,
        };
        for step in &steps[1..] {
            match step.apply(Some(state)) {
                Ok(next) => state = next,
                Err(legal) => {
                    out.warn(
                        "illegal-transition",
                        section.line,
                        format!("{source} went from {state} to {step}, which is illegal; the choices were {legal}"),
                        AMEND,
                    );
                    break;
                }
            }
        }
    }
}

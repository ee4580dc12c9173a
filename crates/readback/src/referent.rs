//! What "the PR", "the issue", "the branch" or "what we did yesterday" may mean to a session that
//! holds no such thing.

use ctx_digest::Digest;
use ctx_intent::Referent;
use ctx_repo::is_trunk_name;
use ctx_step::{Action, Call, What};
use ctx_text::marker;

use ctx_sessions::choice::{Candidate, Reach, Survey};
use ctx_sessions::{Choice, Context, Wanted};

/// This many of the latest other sessions are asked, and this many of their answers are given.
const ASKED: usize = 8;
const GIVEN: usize = 2;
/// So much of the end of the live session is searched for the thing.
const OWN_END: u64 = 16 << 20;

/// A text with one of these words has named such a thing. "The issue" is often just the problem at
/// hand.
fn words_for(referent: Referent) -> &'static [&'static str] {
    match referent {
        Referent::PullRequest => &["pr", "prs", "mr"],
        Referent::Issue => &[
            "issue", "issues", "ticket", "bug", "error", "problem", "fails", "failing", "failed",
            "broken",
        ],
        Referent::Branch => &["branch", "branches", "checkout", "worktree"],
    }
}

fn has_named(choice: &Choice, referent: Referent, prompt: &str) -> bool {
    let own = choice.chosen.as_ref().filter(|_| choice.is_own);
    let Some(source) = own.and_then(|it| it.source.as_ref()) else {
        return false;
    };
    let prompt = prompt.replace("pull request", "PR");
    let names_it = |text: &str| {
        let text = text.replace("pull request", "PR").replace("/pull/", " PR ");
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        text.trim() != prompt.trim()
            && words.any(|word| {
                words_for(referent)
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(word))
            })
    };
    let mut is_named = false;
    let read = source.last_steps(OWN_END, &mut |step| {
        let text = match step.what {
            What::Call(Call {
                action: Action::Shell(command),
                ..
            }) => Some(command.as_str()),
            What::Plan { text, .. } => Some(text),
            other => other.text(),
        };
        is_named = is_named || text.is_some_and(names_it);
    });
    read.is_ok() && is_named
}

/// A digest takes a small number for a point in a list, but a request may be about that very issue.
fn issue_in(request: &str) -> Option<u32> {
    let (_, rest) = request.split_once("ssue #")?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// The thing of that kind that a session last spoke of.
fn last_named(digest: &Digest, referent: Referent) -> Option<String> {
    match referent {
        Referent::PullRequest => Some(format!("PR #{}", digest.mentions.pull_requests.first()?)),
        Referent::Issue => {
            let requests = digest.turn.request.iter().chain(&digest.opening);
            let asked_for = requests.into_iter().find_map(|it| issue_in(&it.text));
            Some(format!(
                "issue #{}",
                digest.mentions.issues.first().copied().or(asked_for)?
            ))
        }
        Referent::Branch => {
            let branch = digest.branch.as_ref().filter(|name| !is_trunk_name(name))?;
            Some(format!("the branch {}", branch.brief(100)))
        }
    }
}

/// What the project's latest sessions call the thing that `prompt` takes for known, unless the
/// session of `choice` is the caller's and has named one.
pub fn referent(
    context: Context,
    choice: &Choice,
    referent: Referent,
    prompt: &str,
) -> Option<String> {
    if has_named(choice, referent, prompt) {
        return None;
    }
    let own = choice.chosen.as_ref().filter(|_| choice.is_own);
    let survey = Survey::take(context, Reach::Lately, own.map(|it| it.about.id.as_str()));
    let others = survey.candidates.iter().filter(|it| it.may_be_offered());
    // On a branch of its own, the work of other branches is not meant.
    let own_branch = own.and_then(|it| it.digest.branch.as_deref().map(str::to_owned));
    let branch = own_branch
        .into_iter()
        .chain(context.project.head().branch)
        .find(|it| !is_trunk_name(it));
    let others =
        others.filter(|it| branch.is_none() || it.outline.branch.as_deref() == branch.as_deref());
    let (mut names, mut lines) = (Vec::new(), String::new());
    for other in others.take(ASKED) {
        let folded = context
            .project
            .catalog()
            .digest(&other.source, context.deadline);
        let name = folded.ok().and_then(|it| last_named(&it.digest, referent));
        let Some(name) = name.filter(|name| names.len() < GIVEN && !names.contains(name)) else {
            continue;
        };
        let (outline, source) = (&other.outline, &other.source);
        let request = outline.request_behind.as_ref().or(outline.request.as_ref());
        lines += &format!(
            "- {name}, in a session of {} that ended {}. Its last request was \"{}\" (`ctx remember --session {}`).\n",
            source.agent().name,
            context.clock.ago(other.ended()),
            request.map(|it| it.brief(200)).unwrap_or_default(),
            ctx_text::shell_word(ctx_step::short_id(&source.about.id)),
        );
        names.push(name);
    }
    let (heading, notice, closing) = (marker::HEADING, marker::NOTICE, marker::CLOSING);
    (!names.is_empty()).then(|| {
        format!("{heading}\n{notice}\n\nThe prompt may mean:\n{lines}\n{closing} check that this is the one, or ask.\n")
    })
}

/// Whether the session of `choice` has anything to do with what `prompt` speaks of. Any session
/// may be meant by a prompt that names no subject.
pub fn bears_on(choice: &Choice, prompt: &str) -> bool {
    // The first word of an order says what is to be done, and not to what.
    let (_, object) = prompt.trim().split_once(' ').unwrap_or_default();
    let subject = ctx_intent::subject_terms(&ctx_search::without_days(object));
    let matcher = ctx_search::Matcher::new(&subject);
    let source = choice.chosen.as_ref().and_then(|it| it.source.as_ref());
    let Some(source) = source.filter(|_| !matcher.is_empty()) else {
        return true;
    };
    let mut has_term = false;
    let read = source.last_steps(OWN_END, &mut |step| {
        has_term = has_term
            || match step.what {
                What::Call(call) => matcher.terms_in(&call.describe()) != 0,
                What::Plan { text, .. } | What::Title { text, .. } | What::Summary(text) => {
                    matcher.terms_in(text) != 0
                }
                other => other.text().is_some_and(|text| matcher.terms_in(text) != 0),
            };
    });
    has_term || read.is_err()
}

/// The latest session other than `own_id` that did work on a day that `prompt` names, or else the
/// one that ranks first.
pub fn session_meant(context: Context, own_id: &str, prompt: &str) -> Wanted {
    let days = ctx_search::periods(prompt, context.clock);
    let is_of_those_days = |it: &&Candidate| {
        let began = it.outline.started.unwrap_or(it.ended());
        days.iter()
            .any(|day| began < day.end && it.ended() >= day.start)
    };
    let survey = Survey::take(context, Reach::Lately, Some(own_id));
    let others = survey.candidates.iter().filter(|it| it.may_be_offered());
    match others
        .filter(is_of_those_days)
        .min_by_key(|it| !it.outline.has_changes)
    {
        Some(meant) => Wanted::Named(meant.source.about.id.clone()),
        None => Wanted::Before {
            id: own_id.to_owned(),
        },
    }
}

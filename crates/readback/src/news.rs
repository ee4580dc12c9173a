//! What has happened behind an agent's back: in the repository while it was away, or in its channel.

use ctx_step::{Address, Author, Owned, OwnedStep};
use ctx_text::marker::{CLOSING, HEADING, NOTICE};
use ctx_text::{brief, count};
use jiff::{SignedDuration, Timestamp};

use crate::git::{Git, MAX_COMMITS, dirty_files};
use ctx_sessions::chat::Chats;
use ctx_sessions::{Choice, Context};

/// A channel's past is looked at this far back.
const LOOK_BACK: SignedDuration = SignedDuration::from_hours(7 * 24);

fn page(lines: &[String], next: &str) -> String {
    format!(
        "{HEADING}\n{NOTICE}\n\n{}\n\n{CLOSING} {next}\n",
        lines.join("\n")
    )
}

/// The commits, branch change and edits since the caller's own session was last active; `None` if there are none.
pub fn meanwhile(context: Context, choice: &Choice) -> Option<String> {
    let digest = &choice.chosen.as_ref().filter(|_| choice.is_own)?.digest;
    let (ended, repo) = (digest.ended?, context.project.repo()?);
    let dirty = dirty_files(context.project, context.deadline);
    let git = Git::new(repo, dirty.unwrap_or_default(), None);
    let after = ended.checked_add(SignedDuration::from_secs(1)).ok()?;
    let commits = repo
        .commits_after(after, MAX_COMMITS / 3)
        .unwrap_or_default();
    let files: Vec<_> = git
        .dirty
        .iter()
        .filter(|file| git.modified(&file.path).is_some_and(|at| at > after))
        .map(|file| brief(&file.path, 120))
        .collect();
    let branch = context.project.head().branch;
    let moved = digest
        .branch
        .as_deref()
        .filter(|old| Some(*old) != branch.as_deref() && *old != "HEAD");
    let mut lines: Vec<_> = moved
        .map(|old| {
            format!(
                "- The branch is now {}; it was {}.",
                brief(branch.as_deref().unwrap_or("detached"), 100),
                brief(old, 100)
            )
        })
        .into_iter()
        .collect();
    lines.extend(
        commits
            .iter()
            .take(8)
            .map(|commit| format!("- Commit {} \"{}\"", commit.id, brief(&commit.subject, 80))),
    );
    lines.extend((commits.len() > 8).then(|| "- and earlier commits".to_owned()));
    lines.extend((!files.is_empty()).then(|| {
        format!(
            "- {} changed and uncommitted: {}",
            count(files.len(), "file"),
            brief(&files.join(", "), 600)
        )
    }));
    let heading = format!(
        "### In the repository since this session was last active, {}",
        context.clock.ago(ended)
    );
    (!lines.is_empty()).then(|| {
        page(
            &[vec![heading], lines].concat(),
            "read those files again before editing them.",
        )
    })
}

/// What has come into a channel since its last request.
#[derive(Debug, Default)]
pub struct Unseen {
    /// Each post that the model was not shown, ready to be injected.
    pub posts: Vec<String>,
    /// When the conversation was compacted.
    pub compacted: Option<Timestamp>,
    /// When the conversation was reset.
    pub reset: Option<Timestamp>,
    /// The model's context holds a request with content.
    pub holds_work: bool,
    /// Nobody has said anything here yet.
    pub is_new: bool,
    /// How far back the channel was looked at.
    pub since: Timestamp,
}

/// `prompt` is being answered now, and may be in the transcript already.
pub fn unseen(context: Context, address: &Address, prompt: &str) -> Unseen {
    let since = context
        .clock
        .now
        .checked_sub(LOOK_BACK)
        .unwrap_or(Timestamp::MIN);
    let mut steps: Vec<OwnedStep> = Chats::read(context)
        .history(address, since, false)
        .steps
        .into_iter()
        .map(|(step, _)| step)
        .collect();
    steps.pop_if(|last| last.request() == Some(prompt));
    let fresh = &steps[steps
        .iter()
        .rposition(|step| step.request().is_some())
        .map_or(0, |last| last + 1)..];
    let last = |is: fn(&Owned) -> bool| {
        fresh
            .iter()
            .rfind(|step| is(&step.what))
            .map(|step| step.at.unwrap_or_default())
    };
    let post = |(n, step): (usize, &OwnedStep)| match &step.what {
        // What another session hands in is a turn of its own, which the model has answered.
        Owned::Post { from, .. }
            if *from == Author::AnotherSession
                && fresh
                    .get(n + 1)
                    .is_some_and(|next| matches!(next.what, Owned::Reply { .. })) =>
        {
            None
        }
        Owned::Post { text, from }
            if step.at.is_none_or(|at| at >= since) && *from != Author::Subagent =>
        {
            let at = step
                .at
                .map(|at| format!(", {}", at.strftime("%Y-%m-%d %H:%M UTC")))
                .unwrap_or_default();
            Some(format!(
                "### Posted here by {}{at}\n{}",
                brief(from.name(), 80),
                ctx_text::markdown::quote(&ctx_text::shorten(&ctx_text::clean(text), 1_500))
            ))
        }
        _ => None,
    };
    let mut live = steps
        .iter()
        .rev()
        .take_while(|step| !matches!(step.what, Owned::Compaction | Owned::Reset));
    Unseen {
        posts: fresh.iter().enumerate().filter_map(post).collect(),
        compacted: last(|what| matches!(what, Owned::Compaction)),
        reset: last(|what| matches!(what, Owned::Reset)),
        holds_work: live.any(|step| step.request().is_some_and(ctx_intent::is_substantive)),
        is_new: !steps.iter().any(|step| step.request().is_some()),
        since,
    }
}

impl Unseen {
    /// The newest few of `posts`, as one text.
    pub fn render(posts: &[String]) -> String {
        page(
            &posts[posts.len().saturating_sub(5)..],
            "the message may be a reply to this.",
        )
    }
}

//! Tells a person's words from everything else that Claude Code records as a user's message.

use ctx_step::Sender;

use crate::tags;

pub(super) const INTERRUPTED: &str = "[Request interrupted by user";
const SUMMARY: &str = "This session is being continued from a previous conversation";
/// Claude Code opens a fresh session with these words and the plan that the user approved.
const PLAN_LEAD: &str = "Implement the following plan:";
const PLAN_TRAILER: &str = "\n\nIf you need specific details from before exiting plan mode";

/// Blocks that the client or an editor adds to a prompt.
const ADDED: &[&str] = &[
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "session-start-hook",
];
/// The tags of whole rows that nobody typed as a request.
const NOTICES: &[&str] = &[
    "local-command-stdout",
    "local-command-stderr",
    "local-command-caveat",
    "bash-notification",
    "agent-notification",
    "user-memory-input",
];
/// The starts of such rows that have no tag.
const PLAIN_NOTICES: &[&str] = &["Caveat: The messages below", "Operation stopped by hook"];
/// What follows the name of a hook's event in such a row.
const HOOK_NOTICES: &[&str] = &["hook feedback:", "operation blocked by hook"];
/// What stands before the name of a mistyped command.
const UNKNOWN: &[&str] = &["Unknown skill", "Unknown command", "Unknown slash command"];

/// Who a row says that it is from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Older releases do not say, and newer ones do not for built-in commands.
    Unstated,
    Human,
    /// A person who writes through a chat plugin.
    Channel,
    Machine,
}

impl Origin {
    pub(super) fn of(kind: Option<&str>) -> Self {
        match kind {
            None => Self::Unstated,
            Some("human") => Self::Human,
            Some("channel") => Self::Channel,
            Some(_) => Self::Machine,
        }
    }
}

/// What the text of a user's row is.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Prompt {
    Typed(String),
    FromChannel(String, Option<Sender>),
    /// The plan is the agent's writing; the user only approved it.
    ApprovedPlan(String),
    FromAgent {
        name: String,
        text: String,
    },
    /// A command that the user ran with `!`.
    Command(String),
    /// What that command printed. Its exit status is not recorded.
    Printed(String),
    /// A background job reports its end.
    JobNotice,
    Summary,
    Interruption,
    Clear,
    Nothing,
}

pub(super) fn classify(raw: &str, origin: Origin) -> Prompt {
    let text = without_additions(raw);
    let is_typed = origin == Origin::Human;
    if text.starts_with(INTERRUPTED) && (!is_typed || text.ends_with(']')) {
        return Prompt::Interruption;
    }
    if text.starts_with("<command-name>/clear<") {
        return Prompt::Clear;
    }
    if origin == Origin::Channel {
        return from_channel(&text);
    }
    if !is_typed && let Some(notice) = from_machine(&text) {
        return notice;
    }
    let is_notice = |tag: &&str| {
        tags::after_leading(&text, tag).is_some() && (!is_typed || text.ends_with('>'))
    };
    if is_notice(&"bash-input") {
        return Prompt::Command(unescaped_content(&text, "bash-input"));
    }
    if is_notice(&"bash-stdout") || is_notice(&"bash-stderr") {
        let streams = ["bash-stdout", "bash-stderr"].map(|tag| unescaped_content(&text, tag));
        return Prompt::Printed(streams.join("\n").trim().to_owned());
    }
    if origin == Origin::Machine || NOTICES.iter().any(is_notice) {
        return Prompt::Nothing;
    }
    if text.starts_with("<command-")
        && let Some(name) = tags::content(&text, "command-name")
    {
        return slash_command(name, &text, origin);
    }
    match text.strip_prefix(PLAN_LEAD).map(str::trim_start) {
        Some(plan) if plan.starts_with('#') => {
            let plan = plan.split(PLAN_TRAILER).next().unwrap_or(plan);
            Prompt::ApprovedPlan(plan.trim().to_owned())
        }
        _ => Prompt::Typed(tags::unwrapped(&text, "pasted_content")),
    }
}

fn unescaped_content(text: &str, tag: &str) -> String {
    let content = tags::content(text, tag).unwrap_or_default();
    content
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

pub(super) fn without_additions(text: &str) -> String {
    tags::without_blocks(text, ADDED)
}

/// The request that stands for an approved plan: the host's lead, and the plan's title.
pub(super) fn plan_request(plan: &str) -> String {
    let title = plan.lines().next().unwrap_or_default();
    format!(
        "{PLAN_LEAD} {}",
        title
            .trim_start_matches(['#', ' '])
            .trim_start_matches("Plan: ")
    )
}

/// The name of the skill whose instructions `text` is. They start with the skill's folder.
pub(super) fn skill_name(text: &str) -> Option<&str> {
    let folder = text.strip_prefix("Base directory for this skill: ")?;
    folder.lines().next()?.trim().rsplit(['/', '\\']).next()
}

/// The id of the transcript that the host names at the end of a plan or a summary.
pub(super) fn named_session(text: &str) -> Option<&str> {
    let (_, rest) = text.rsplit_once("read the full transcript at: ")?;
    let (path, _) = rest.lines().next()?.split_once(".jsonl")?;
    path.rsplit(['/', '\\']).next()
}

fn from_machine(text: &str) -> Option<Prompt> {
    if text.starts_with(SUMMARY) {
        return Some(Prompt::Summary);
    }
    let mut notices = super::jobs::NOTICES.iter();
    if notices.any(|(tag, _)| tags::after_leading(text, tag).is_some()) {
        return Some(Prompt::JobNotice);
    }
    if is_plain_notice(text) {
        return Some(Prompt::Nothing);
    }

    // The host may put one line of its own before the tag.
    let after_lead = text.split_once(":\n").map_or(text, |(_, rest)| rest);
    for tag in ["teammate-message", "cross-session-message", "agent-message"] {
        let is_block = |part: &&str| tags::after_leading(part, tag).is_some();
        if let Some(block) = [text, after_lead].into_iter().find(is_block) {
            let name = tags::attribute(block, "teammate_id").or(tags::attribute(block, "from"));
            return Some(Prompt::FromAgent {
                name: name.map_or("another agent".to_owned(), |name| format!("agent {name}")),
                text: tags::content(block, tag)?.to_owned(),
            });
        }
    }
    None
}

fn is_plain_notice(text: &str) -> bool {
    let after_word = text.split_once(' ').map_or("", |(_, rest)| rest);
    let is_mistyped = text.split_once(": ").is_some_and(|(lead, rest)| {
        let name = rest.split(". Did you mean").next().unwrap_or(rest);
        UNKNOWN.contains(&lead) && !name.contains(' ')
    });
    is_mistyped
        || PLAIN_NOTICES.iter().any(|start| text.starts_with(start))
        || HOOK_NOTICES
            .iter()
            .any(|start| after_word.starts_with(start))
}

fn from_channel(text: &str) -> Prompt {
    let start = text.find("<channel ").unwrap_or(0);
    let sender = tags::attribute(&text[start..], "user").map(|name| Sender {
        id: name.to_owned(),
        name: name.to_owned(),
    });
    let words = tags::content(text, "channel").unwrap_or(text);
    Prompt::FromChannel(words.to_owned(), sender)
}

/// Before rows had an origin, custom commands differed from built-in ones only in the order of
/// their tags.
fn slash_command(name: &str, text: &str, origin: Origin) -> Prompt {
    // The host's own record of a goal says whether it was set.
    let is_request = origin == Origin::Human && name != "/goal";
    if !is_request && !text.starts_with("<command-message>") {
        return Prompt::Nothing;
    }
    let arguments = tags::content(text, "command-args").unwrap_or_default();
    Prompt::Typed(format!("/{} {arguments}", name.trim_start_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> Prompt {
        Prompt::Typed(text.to_owned())
    }

    #[test]
    fn only_a_persons_words_are_typed() {
        let teammate =
            "A peer wrote:\n<teammate-message teammate_id=\"ui\">Push.</teammate-message>";
        let from_agent = Prompt::FromAgent {
            name: "agent ui".to_owned(),
            text: "Push.".to_owned(),
        };
        for (text, expected) in [
            ("<ide_selection>x</ide_selection>Fix it.", typed("Fix it.")),
            (
                "<pasted_content id=\"1\">\nFix it.\n</pasted_content id=\"1\">",
                typed("Fix it."),
            ),
            (
                "<bash-input> is lost; fix it",
                typed("<bash-input> is lost; fix it"),
            ),
            (
                "<bash-input>ls</bash-input>",
                Prompt::Command("ls".to_owned()),
            ),
            (
                "<task-notification>x</task-notification>\nRead it.",
                Prompt::JobNotice,
            ),
            ("<command-name>/model</command-name>", Prompt::Nothing),
            (
                "Implement the following plan:\n\n# Fares\nSteps",
                Prompt::ApprovedPlan("# Fares\nSteps".to_owned()),
            ),
            (teammate, from_agent),
        ] {
            assert_eq!(classify(text, Origin::Unstated), expected, "{text}");
        }
    }

    #[test]
    fn a_person_may_write_what_looks_like_a_notice() {
        for text in [
            "Stop hook feedback: is too loud, quiet it",
            "<task-notification>x</task-notification> is dropped; fix that",
        ] {
            assert_eq!(classify(text, Origin::Human), typed(text));
        }
    }
}

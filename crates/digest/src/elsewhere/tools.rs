//! The tools of MCP servers that act elsewhere. There are too many servers to list, so a tool is
//! known by the verb and the noun of its name.

use ctx_step::{Action, Call, Status};
use ctx_text::json::Json;

use super::ActKind::{Closed, Created, Filed, Merged, Opened, Published, Saved, Sent};
use super::{Act, ActKind, PULL_REQUEST};
use crate::Mark;
use crate::mentions::urls;

/// Verbs, the last word of what they act on, and the act that they make.
type Rule = (&'static str, &'static str, ActKind, &'static str);

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ("create open", "pr", Opened, PULL_REQUEST),
    ("merge accept", "pr", Merged, PULL_REQUEST),
    ("close", "pr", Closed, PULL_REQUEST),
    ("close", "issue ticket", Closed, "issue"),
    ("create file open", "issue issues ticket story bug", Filed, "issue"),
    ("save", "issue", Saved, "issue"),
    ("create add post save", "comment reply", Sent, "comment"),
    ("submit create", "review", Sent, "review"),
    ("send reply forward", "email mail gmail", Sent, "mail"),
    ("send post add reply", "message dm sms thread", Sent, "message"),
    ("create publish", "release", Published, "release"),
    ("create post publish", "tweet post", Published, "post"),
    ("create", "page pages", Created, "page"),
    ("create", "event", Created, "event"),
    ("create", "repository", Created, "repository"),
];
/// A tool with one of these words changes nothing that others see.
const PRIVATE: &[&str] = &[
    "get", "list", "search", "read", "preview", "memory", "browser",
];
/// What follows one of these says where, and not what.
const PREPOSITIONS: &[&str] = &["on", "in", "for", "with", "from"];
/// Some hosts do not mark a server's tools. Their own tools also send messages, to sub-agents.
const SERVICES: &[&str] = &[
    "mcp",
    "github",
    "gitlab",
    "linear",
    "jira",
    "atlassian",
    "slack",
    "discord",
    "gmail",
    "email",
    "notion",
];

/// The words of a name in any case style, in lower case. A pull request is one word.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    let spaced = spaced
        .to_lowercase()
        .replace("pull request", "pr")
        .replace("merge request", "pr");
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn rule_of(words: &[String]) -> Option<&'static Rule> {
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    // "Add comment to issue" makes a comment, and "reply to thread" a message.
    let ends_object = |(n, word): (usize, &String)| {
        PREPOSITIONS.contains(&word.as_str()) || (word == "to" && n > 0 && words[n - 1] != "reply")
    };
    let end = words.iter().enumerate().position(ends_object);
    let (noun, before) = words[..end.unwrap_or(words.len())].split_last()?;
    RULES.iter().find(|(verbs, nouns, ..)| {
        let names_act = is_in(nouns, noun) && before.iter().any(|it| is_in(verbs, it));
        // As in `gmail_send`.
        let is_reversed = is_in(verbs, noun) && before.last().is_some_and(|it| is_in(nouns, it));
        names_act || is_reversed
    })
}

/// The act that `call` is meant to be.
pub(super) fn intended(call: &Call, mark: Mark) -> Option<Act> {
    if !matches!(call.action, Action::Other(_)) || !call.tool.contains(['_', '-', '.']) {
        return None;
    }
    let all = words_of(call.tool);
    let has = |list: &[&str]| all.iter().any(|word| list.contains(&word.as_str()));
    let is_a_servers = call.tool.contains("__") || call.tool.starts_with('_') || has(SERVICES);
    if !is_a_servers || has(PRIVATE) {
        return None;
    }
    let mut parts = call.tool.rsplit("__");
    let mut own = words_of(parts.next()?);
    // GitHub's server has one tool for all changes of an issue, and takes the verb as an argument.
    if own.last().is_some_and(|verb| verb == "write") && own.iter().any(|it| it == "issue") {
        own.pop();
        own.extend(
            call.input
                .read()
                .lines()
                .find(|it| *it == "create")
                .map(str::to_owned),
        );
    }
    let &(_, _, kind, noun) = rule_of(&own)?;

    let input = call.input.read();
    let number = input.lines().find_map(|line| line.parse::<u32>().ok());
    let object = match (kind, number, parts.next()) {
        (Merged | Closed, Some(number), _) => format!("{noun} #{number}"),
        (Sent | Created, _, Some(server)) => format!("{noun} via {server}"),
        _ => noun.to_owned(),
    };
    // The arguments come without their names. A message is told by all of them, so that its
    // addressee is there too, and anything else by the first that is a phrase.
    let title = match kind {
        Sent => Some(input.as_str()),
        _ => input.lines().find(|line| line.contains(' ')),
    };
    Some(Act::new(kind, &object, mark).titled(title))
}

/// `act`, with what the result says of it, unless the result does not prove it.
pub(super) fn proven(act: Act, status: Option<Status>, output: &str) -> Option<Act> {
    let reply = Json::parse(output.trim(), &[]).unwrap_or_default();
    let is_false = |key: &&str| matches!(reply.get(key), Json::Raw("false"));
    let start = output
        .trim_start()
        .get(..6)
        .unwrap_or_default()
        .to_lowercase();
    let has_failed = ["ok", "success", "successful", "merged"]
        .iter()
        .any(is_false)
        || reply.get("isError").is_true()
        || reply.get("error").str().is_some_and(|it| !it.is_empty())
        || reply.get("error").get("message").exists()
        || start.starts_with("error")
        || start == "failed";
    let named = reply
        .any(&["html_url", "web_url", "permalink", "url"])
        .string();
    let url = named.or_else(|| urls(output).next().map(str::to_owned));
    let has_worked = match status {
        Some(Status::Ok) => true,
        Some(Status::Unknown) | None => url.is_some(),
        Some(_) => false,
    };
    if has_failed || !has_worked {
        return None;
    }

    let mut act = match reply.get("title").str() {
        Some(title) if act.kind != Sent => act.titled(Some(&title)),
        _ => act,
    };
    let key = url.as_deref().and_then(ticket_key);
    if let Some(key) = key.filter(|_| matches!(act.kind, Filed | Saved)) {
        act.object = ctx_text::Clean::new(&format!("issue {key}")).brief(80);
    }
    match url {
        Some(url) if matches!(act.kind, Opened | Filed) => Some(act.at(&url)),
        Some(url) => Some(Act {
            url: Some(ctx_text::Clean::new(&url).start(200)),
            ..act
        }),
        None if act.kind == Opened => None,
        None => Some(act),
    }
}

/// A tracker's name for a ticket, such as `FARE-12`, in its address.
fn ticket_key(url: &str) -> Option<&str> {
    url.split('/').find(|part| {
        part.split_once('-').is_some_and(|(team, number)| {
            team.starts_with(char::is_uppercase) && number.parse::<u32>().is_ok()
        })
    })
}

#[cfg(test)]
mod tests {
    use ctx_step::Lazy;

    use super::*;

    fn intent(tool: &str) -> Option<Act> {
        let action = Action::Other(String::new());
        let call = Call {
            input: Lazy(&|_| "create".to_owned()),
            ..Call::new("a", tool, &action)
        };
        intended(&call, Mark::default())
    }

    #[test]
    fn a_tool_is_known_by_its_verb_and_noun() {
        for (tool, expected) in [
            ("mcp__github__create_pull_request", Some(Opened)),
            ("mcp__gitlab__create_merge_request", Some(Opened)),
            ("mcp__github__merge_pull_request", Some(Merged)),
            ("mcp__github__issue_write", Some(Filed)),
            ("mcp__atlassian__createJiraIssue", Some(Filed)),
            ("mcp__atlassian__addCommentToJiraIssue", Some(Sent)),
            ("slack_reply_to_thread", Some(Sent)),
            ("mcp__google__gmail_send", Some(Sent)),
            ("mcp__gmail__create_draft", None),
            ("mcp__slack__send_message_draft", None),
            ("mcp__linear__create_issue_label", None),
            ("mcp__gitlab__update_merge_request", None),
            ("mcp__github__get_issue", None),
            ("send_message", None),
        ] {
            assert_eq!(intent(tool).map(|act| act.kind), expected, "{tool}");
        }
    }

    #[test]
    fn a_reply_that_reports_an_error_proves_nothing() {
        let sent = |output| {
            proven(
                intent("slack_post_message").unwrap(),
                Some(Status::Ok),
                output,
            )
        };
        assert!(sent("{\"ok\": true}").is_some());
        assert!(sent("{\"ok\": false}").is_none());
        assert!(sent("Error: no such channel").is_none());
    }
}

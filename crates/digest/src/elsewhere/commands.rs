//! The commands that act elsewhere, and what proves that each did.

use ctx_shell::{Command, Effect, Verdict};
use ctx_step::Lazy;
use ctx_text::Clean;

use super::ActKind::{Closed, Created, Filed, Opened, Published, Sent};
use super::{Act, ActKind, Elsewhere, PULL_REQUEST, merges};
use crate::Mark;
use crate::mentions::urls;
use crate::runs::Run;

/// What shows that a command took effect.
#[derive(Clone, Copy)]
enum Proof {
    /// It prints the address of what it made, which has one of these parts.
    Address(&'static [&'static str]),
    /// It succeeds. Where its status is hidden, a line has these words.
    Success(&'static str),
    /// A line has these words, since it also succeeds when there is nothing to do.
    Words(&'static str),
}
use Proof::{Address, Success, Words};

/// The first words of a command, with `|` between alternatives, and the act that it is.
type Rule = (&'static str, ActKind, &'static str, Proof);

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ("gh|glab pr|mr create", Opened, PULL_REQUEST, Address(&["/pull/", "/merge_requests/"])),
    ("gh|glab issue create", Filed, "issue", Address(&["/issues/", "/work_items/"])),
    ("jira issue create", Filed, "issue", Address(&["/browse/"])),
    ("gh|glab pr|mr|issue comment|note", Sent, "comment on", Success("#issuecomment-")),
    ("gh pr review", Sent, "review of", Success(" pull request ")),
    ("gh pr close", Closed, PULL_REQUEST, Success("Closed pull request")),
    ("glab mr close", Closed, PULL_REQUEST, Success("Closed merge request")),
    ("gh|glab issue close", Closed, "issue", Success("Closed issue")),
    ("gh|glab release create", Published, "release", Success("/releases/")),
    ("gh gist create", Published, "gist", Address(&["//gist."])),
    ("gh repo create", Created, "repository", Success("Created repository")),
    ("npm|pnpm|yarn|bun publish", Published, "package", Words("+ ")),
    ("yarn|pnpm publish", Published, "package", Words("Published")),
    ("cargo publish", Published, "crate", Success("Published ")),
    ("twine upload", Published, "package", Success("View at:")),
    ("uv|poetry|flit|hatch|pdm publish", Published, "package", Success("View at:")),
    ("gem push", Published, "gem", Success("Successfully registered gem")),
    ("dotnet nuget push", Published, "package", Success("Your package was pushed")),
    ("docker|podman push", Published, "image", Success("digest: sha256:")),
    ("helm push", Published, "chart", Success("Pushed: ")),
];

/// The acts of `gh api`, by the end of the path that it posts to.
#[rustfmt::skip]
const ENDPOINTS: &[Rule] = &[
    ("/comments", Sent, "comment on", Success("\"html_url\"")),
    ("/replies", Sent, "comment on", Success("\"html_url\"")),
    ("/reviews", Sent, "review of", Success("\"submitted_at\"")),
    ("/issues", Filed, "issue", Address(&["/issues/"])),
    ("/pulls", Opened, PULL_REQUEST, Address(&["/pull/"])),
];

fn rules_of(command: &Command) -> Vec<&'static Rule> {
    if command.effect == Effect::Look {
        return Vec::new();
    }
    if let Some(path) = endpoint(command) {
        let posts = !command.words.iter().any(|word| word.ends_with("GET"));
        let rules = ENDPOINTS.iter();
        return rules.filter(|it| posts && path.ends_with(it.0)).collect();
    }
    let is_it = |rule: &&Rule| {
        let mut pattern = rule.0.split_ascii_whitespace().enumerate();
        pattern.all(|(n, names)| {
            let mut names = names.as_bytes().split(|byte| *byte == b'|');
            names.any(|name| name == command.word(n).as_bytes())
        })
    };
    // With `-n`, some publishers only rehearse.
    let rehearses = command.word(1) == "publish" && command.words.iter().any(|it| it == "-n");
    RULES.iter().filter(|it| !rehearses && is_it(it)).collect()
}

/// The path that `gh api` asks for.
pub(super) fn endpoint(command: &Command) -> Option<&str> {
    if command.word(0) != "gh" || command.word(1) != "api" {
        return None;
    }
    let mut words = command.words.iter().map(|it| it.trim_start_matches('/'));
    words.find(|word| word.starts_with("repos/"))
}

fn option<'a>(command: &'a Command, names: &[&str]) -> Option<&'a str> {
    let mut pairs = command.words.windows(2);
    let value = pairs.find(|pair| names.contains(&pair[0].as_str()))?;
    // A text given as `$(cat <<EOF` starts on its second line.
    let mut lines = value[1].lines().map(str::trim);
    lines.find(|line| !line.is_empty() && !line.starts_with('$'))
}

/// The number of the pull request or issue that a command of a forge names.
pub(super) fn number_of(command: &Command) -> Option<u32> {
    if let Some(path) = endpoint(command) {
        return super::number_in(path);
    }
    let mut operands = command
        .words
        .iter()
        .skip(3)
        .filter(|it| !it.starts_with('-'));
    let operand = operands.next()?.trim_start_matches(['#', '!']);
    operand.parse().ok().or_else(|| super::number_in(operand))
}

/// The act that `command` is meant to be, as far as its words tell.
fn intended(&(words, kind, noun, proof): &Rule, command: &Command, mark: Mark) -> Act {
    let operand = command.word(words.split(' ').count());
    let is_named = !operand.is_empty() && !operand.starts_with(['-', '$']);
    let object = match (kind, number_of(command)) {
        (Sent | Closed, Some(number)) => format!("{noun} #{number}"),
        (Sent, None) => noun.split(' ').next().unwrap_or(noun).to_owned(),
        (Published | Created, _) if is_named && !matches!(proof, Address(_)) => {
            format!("{noun} {operand}")
        }
        _ => noun.to_owned(),
    };
    let title = option(command, &["--title", "-t", "--summary"]);
    let words = option(command, &["--body", "-b", "--message"]).filter(|_| kind == Sent);
    Act::new(kind, &object, mark).titled(title.or(words))
}

/// The addresses with one of `parts` that stand for something newly made. A forge prints those on
/// lines of their own, so others count only if there are none such.
fn addresses<'a>(output: &'a str, parts: &[&str], may_have_failed: bool) -> Vec<&'a str> {
    let is_wanted = |url: &&str| {
        let is_api = url.contains("//api.") || url.contains("/pull/new/");
        parts.iter().any(|part| url.contains(part)) && !url.contains('#') && !is_api
    };
    let (mut found, mut before) = (Vec::new(), "");
    for line in output.lines().map(str::trim) {
        let own = urls(line)
            .next()
            .filter(|url| *url == line)
            .filter(is_wanted);
        if !before.contains("already exists") {
            found.extend(own.filter(|url| !found.contains(url)));
        }
        before = line;
    }
    if found.is_empty() && !may_have_failed && !output.contains("already exists") {
        found.extend(urls(output).find(is_wanted));
    }
    found
}

impl Elsewhere {
    /// Notes the acts of a command line that has ended.
    pub(crate) fn run(&mut self, run: &Run, output: Lazy, has_status: bool) {
        let acts = |command| !rules_of(command).is_empty() || merges::bears_on(command);
        if !run.has_ended || !run.commands().any(|(command, _)| acts(command)) {
            return;
        }
        let output = Clean::new(&output.read());
        let mut done: Vec<Act> = Vec::new();
        for (command, verdict) in run.commands() {
            for rule in rules_of(command) {
                let act = intended(rule, command, run.mark);
                let proven = match rule.3 {
                    Address(parts) => made(act, parts, run, verdict, &output, &done),
                    proof => succeeded(act, proof, verdict, &output)
                        .into_iter()
                        .collect(),
                };
                done.extend(proven);
            }
        }
        for act in done {
            self.add(act);
        }
        self.follow_merges(run, &output, has_status);
    }
}

/// What one command of `run` has made, after those before it made `done`. If the addresses cannot be
/// paired with the commands, as in a loop, the first command takes them all, without its title.
fn made(
    act: Act,
    parts: &[&str],
    run: &Run,
    verdict: Verdict,
    output: &str,
    done: &[Act],
) -> Vec<Act> {
    let is_alike = |command: &Command| rules_of(command).iter().any(|rule| rule.1 == act.kind);
    let makers = run.commands().filter(|(it, _)| is_alike(it)).count();
    let may_have_failed =
        verdict != Verdict::Passed && (verdict == Verdict::Failed || is_refusal(output));
    let mut found = addresses(output, parts, may_have_failed);
    let is_paired = found.len() == makers;
    found.retain(|url| done.iter().all(|known| known.url.as_deref() != Some(url)));
    if is_paired {
        return found.first().map(|url| act.at(url)).into_iter().collect();
    }
    let untitled = Act { title: None, ..act };
    found.iter().map(|url| untitled.clone().at(url)).collect()
}

/// Whether a forge's program has printed an error, or may have in a part that is missing.
pub(super) fn is_refusal(output: &str) -> bool {
    const STARTS: &[&str] = &[
        "X ", "x ", "GraphQL:", "HTTP 4", "HTTP 5", "gh: ", "error", "ERROR",
    ];
    const WORDS: &[&str] = &[
        "not mergeable",
        "no pull requests found",
        "create failed",
        "unknown flag",
        "To have the pull request",
        "`--admin` flag",
        "resolve the merge conflicts",
        "gh pr checkout ",
        "gh auth login",
        "command not found",
        "<persisted-output>",
    ];
    let is_error = |line: &str| STARTS.iter().any(|start| line.starts_with(start));
    output.lines().any(is_error) || WORDS.iter().any(|words| output.contains(words))
}

fn succeeded(mut act: Act, proof: Proof, verdict: Verdict, output: &str) -> Option<Act> {
    let (words, needs_words) = match proof {
        Success(words) => (words, verdict != Verdict::Passed),
        Words(words) => (words, true),
        Address(_) => return None,
    };
    let number = act.object.split_once('#').map_or("", |(_, number)| number);
    let is_report = |line: &&str| match words {
        // npm starts the line of a package that it published in this way, and so does a diff.
        "+ " => line
            .strip_prefix(words)
            .is_some_and(|it| it.contains('@') && !it.contains(' ')),
        _ => line.contains(words) && line.contains(number),
    };
    let report = output.lines().find(is_report);
    let is_in_doubt = verdict != Verdict::Passed && is_refusal(output);
    if needs_words && (report.is_none() || is_in_doubt) {
        return None;
    }
    match report.and_then(|line| urls(line).find(|url| !url.contains("//api."))) {
        Some(url) => act.url = Some(Clean::new(url)),
        None if act.kind == Published && act.title.is_none() => act = act.titled(report),
        None => {}
    }
    Some(act)
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    const ISSUE: &str = "https://example.com/o/r/issues/4";
    const PULL: &str = "https://example.com/o/r/pull/7";

    #[test]
    fn a_command_counts_only_if_its_result_proves_it() {
        let two = format!("{ISSUE}\n{ISSUE}1");
        let exists = format!("a pull request already exists:\n{PULL}");
        for (line, output, expected) in [
            ("gh issue create -t Tax", ISSUE, "filed issue #4 Tax"),
            ("gh issue create -t Tax | tail", "HTTP 401", ""),
            ("gh issue view 4", ISSUE, ""),
            (
                "gh issue create -t A; gh issue create -t B",
                &two,
                "filed issue #4 A, filed issue #41 B",
            ),
            (
                "for t in A B; do gh issue create -t $t; done",
                &two,
                "filed issue #4, filed issue #41",
            ),
            ("gh pr create --fill | tail", &exists, ""),
            ("gh pr comment 7 -b Done", "", "sent comment on #7 Done"),
            ("gh issue close 4 | tail", "", ""),
            (
                "npm publish | tail",
                "+ fares@1.0.0",
                "published package + fares@1.0.0",
            ),
            ("npm publish --dry-run", "+ fares@1.0.0", ""),
            ("cargo publish | tail", "error: no token", ""),
            ("docker push fares:1", "", "published image fares:1"),
        ] {
            assert_eq!(Story::new().runs(line, output).acts(), expected, "{line}");
        }
    }
}

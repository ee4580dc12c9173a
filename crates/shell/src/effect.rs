//! What a command is for, as far as its words tell.

use crate::check::Check;

/// What a command does if it succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It only sets the scene or prints a text of its own: `cd`, `export`, `echo`.
    Scenery,
    /// It only looks at something, and may say "no" with its exit status: `grep`, `git log`.
    Look,
    /// It makes, moves or removes files, or ends a process.
    Housekeeping,
    /// A test, build, lint or type check.
    Check(Check),
    /// It changes a repository.
    Git(Git),
    /// It opens a pull request, with this title if one is given.
    OpenPullRequest(Option<String>),
    /// It merges a pull request.
    MergePullRequest,
    /// Any other program or script.
    Other,
}

/// What a git command changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Git {
    /// It makes a commit.
    Commit {
        /// The first line of the message, if the command gives it.
        subject: Option<String>,
        /// It replaces the last commit.
        amends: bool,
    },
    /// It pushes commits.
    Push,
    /// It starts a merge, rebase, pull or cherry-pick, which may stop at a conflict.
    Integrate {
        /// It is a rebase, by that name or through `pull`.
        rebases: bool,
    },
    /// It continues, skips or abandons such an operation.
    Conclude,
    /// It moves the branch back by this many commits.
    ResetBy(usize),
    /// It moves the branch to this revision.
    ResetTo(String),
    /// It makes a new repository in this folder, given from the command's own.
    Create(String),
    /// It starts a branch with this name.
    StartBranch(String),
    /// It checks out this branch or path.
    Switch(String),
    /// Anything else, such as `add` or `stash`.
    Other,
}

const SCENERY: &[&str] = &[
    "", "cd", "pushd", "popd", "export", "set", "unset", "source", ".", "echo", "printf", "true",
    "false", "sleep", "wait", "exit", "local", "declare", "trap", "read", ":", "break", "continue",
];
const LOOKS: &[&str] = &[
    "ls", "cat", "head", "tail", "grep", "egrep", "rg", "ag", "find", "fd", "which", "type",
    "command", "test", "[", "[[", "diff", "cmp", "comm", "wc", "stat", "file", "pwd", "sed", "awk",
    "jq", "yq", "tree", "nl", "pgrep", "lsof", "ps", "sort", "uniq", "cut", "tr", "du", "df",
    "date", "xxd", "od", "hexdump", "strings", "readlink", "realpath", "basename", "dirname",
    "printenv", "whoami", "uname", "less", "column", "xargs", "tee", "ss", "ctx", "man", "base64",
];
const HOUSEKEEPING: &[&str] = &[
    "rm", "mv", "cp", "mkdir", "rmdir", "touch", "chmod", "ln", "mktemp", "kill", "pkill",
];
const GIT_LOOKS: &[&str] = &[
    "status",
    "diff",
    "log",
    "show",
    "branch",
    "rev-parse",
    "rev-list",
    "remote",
    "config",
    "grep",
    "ls-files",
    "ls-tree",
    "ls-remote",
    "blame",
    "cat-file",
    "merge-base",
    "merge-tree",
    "reflog",
    "describe",
    "shortlog",
    "show-ref",
    "for-each-ref",
    "check-ignore",
    "diff-tree",
    "fsck",
    "count-objects",
    "name-rev",
    "cherry",
    "symbolic-ref",
    "verify-pack",
];
const FORGE_LOOKS: &[&str] = &[
    "view", "list", "diff", "checks", "status", "watch", "search",
];
/// Subcommands with which any program only looks.
const LOOKING_VERBS: &[&str] = &[
    "version", "help", "doc", "env", "list", "ls", "tasks", "show", "wait",
];
/// With one of these, a command does not do what it names.
const REHEARSALS: &[&str] = &[
    "--dry-run",
    "--no-run",
    "--collect-only",
    "--list",
    "-list",
    "--listTests",
    "--help",
    "-h",
    "--version",
    "-version",
    "--co",
    "--list-tests",
    "--showConfig",
    "--print-config",
    "-showBuildSettings",
];

pub(crate) fn is_everyday(program: &str) -> bool {
    let lists = [SCENERY, LOOKS, HOUSEKEEPING, &["git", "gh", "glab"]];
    lists.iter().any(|list| list.contains(&program))
}

/// `input` is its here-document, and `writes` says that it writes to a file.
pub(crate) fn of(words: &[String], input: Option<&str>, folder: &str, writes: bool) -> Effect {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let program = words.first().copied().unwrap_or_default();
    let is_passive = SCENERY.contains(&program) || LOOKS.contains(&program);
    match words[..] {
        _ if HOUSEKEEPING.contains(&program) || (is_passive && writes) => Effect::Housekeeping,
        _ if SCENERY.contains(&program) => Effect::Scenery,
        _ if is_passive || words.iter().any(|word| REHEARSALS.contains(word)) => Effect::Look,
        ["git", verb, ..] if GIT_LOOKS.contains(&verb) => Effect::Look,
        ["git", "push", ..] if words.contains(&"-n") => Effect::Look,
        ["git", "stash" | "worktree", "list" | "show", ..] => Effect::Look,
        ["git", verb, ref rest @ ..] => Effect::Git(git(verb, rest, input)),
        ["gh" | "glab", "pr" | "mr", "create", ref rest @ ..] => {
            Effect::OpenPullRequest(value_of(rest, &["--title", "-t"]).map(first_line))
        }
        ["gh" | "glab", "pr" | "mr", "merge", ..] => Effect::MergePullRequest,
        ["gh" | "glab", _, verb, ..] if FORGE_LOOKS.contains(&verb) => Effect::Look,
        ["gh", "api" | "search", ..] | ["curl" | "wget", ..] if !sends_data(&words) => Effect::Look,
        [_, verb, ..] if LOOKING_VERBS.contains(&verb) => Effect::Look,
        [_, switch, "show" | "list", ..] if switch.starts_with("--") => Effect::Look,
        _ => Check::of(&words, folder).map_or(Effect::Other, Effect::Check),
    }
}

fn sends_data(words: &[&str]) -> bool {
    const SENDING: &[&str] = &["-X", "--method", "-d", "--data", "-F", "--input", "-T"];
    let has_field = words[0] == "gh" && words.contains(&"-f") && !words.contains(&"graphql");
    has_field || words.iter().any(|word| SENDING.contains(word))
}

fn git(verb: &str, rest: &[&str], input: Option<&str>) -> Git {
    let has = |options: &[&str]| rest.iter().any(|word| options.contains(word));
    let operand = rest.iter().rfind(|word| !word.starts_with('-')).copied();
    match verb {
        "commit" => Git::Commit {
            subject: commit_message(rest)
                .or(input)
                .map(first_line)
                .filter(|subject| !subject.is_empty()),
            amends: has(&["--amend"]),
        },
        "push" if has(&["--delete", "-d"]) => Git::Other,
        "push" => Git::Push,
        "merge" | "rebase" | "cherry-pick" | "revert" | "am"
            if has(&["--continue", "--abort", "--skip", "--quit"]) =>
        {
            Git::Conclude
        }
        "merge" | "rebase" | "pull" | "cherry-pick" | "revert" | "am" => Git::Integrate {
            rebases: verb == "rebase" || has(&["--rebase", "-r"]),
        },
        "reset" if !has(&["--"]) => reset(rest),
        "init" => Git::Create(operand.filter(|_| !has(&["-b"])).unwrap_or(".").to_owned()),
        "checkout" | "switch" => match value_of(rest, &["-b", "-c", "-B", "-C"]) {
            Some(name) => Git::StartBranch(name.to_owned()),
            None if rest.len() == 1 && rest[0] != "-" => Git::Switch(rest[0].to_owned()),
            None => Git::Other,
        },
        _ => Git::Other,
    }
}

/// With a path after the revision, a reset only changes the index.
fn reset(rest: &[&str]) -> Git {
    let operands: Vec<_> = rest.iter().filter(|word| !word.starts_with('-')).collect();
    let [revision] = operands[..] else {
        return Git::Other;
    };
    match revision.strip_prefix("HEAD").or(revision.strip_prefix('@')) {
        Some("") => Git::Other,
        Some(steps) if steps.chars().all(|c| "^~".contains(c)) => Git::ResetBy(steps.len()),
        Some(steps) => match steps.strip_prefix('~').and_then(|count| count.parse().ok()) {
            Some(count) => Git::ResetBy(count),
            None => Git::Other,
        },
        None => Git::ResetTo((*revision).to_owned()),
    }
}

/// The value of `-m`, which may end a run of short options, as in `-am`.
fn commit_message<'a>(rest: &[&'a str]) -> Option<&'a str> {
    let is_message = |word: &str| {
        let is_short = word.starts_with('-') && !word.starts_with("--");
        word == "--message" || (is_short && word.ends_with('m'))
    };
    let pair = rest.windows(2).find(|pair| is_message(pair[0]));
    let joined = || rest.iter().find_map(|word| word.strip_prefix("--message="));
    pair.map(|pair| pair[1]).or_else(joined)
}

fn value_of<'a>(words: &[&'a str], options: &[&str]) -> Option<&'a str> {
    let pair = words.windows(2).find(|pair| options.contains(&pair[0]));
    pair.map(|pair| pair[1])
}

/// A text given as `$(cat <<EOF` starts on its second line, and one given as `$(printf '…')` ends
/// its lines with `\n`.
fn first_line(text: &str) -> String {
    if let Some(format) = text.strip_prefix("$(printf ") {
        let format = format
            .trim_start_matches(['\'', '"'])
            .trim_end_matches(['\'', '"', ')']);
        let line = format.split("\\n").next().unwrap_or_default();
        return if line.contains("%s") {
            String::new()
        } else {
            line.to_owned()
        };
    }
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("$("));
    first.unwrap_or_default().to_owned()
}

/// The operands that name files whose edits a command throws away, by deleting or restoring them.
pub(crate) fn discarded_operands(words: &[String]) -> Vec<&String> {
    let word = |place: usize| words.get(place).map_or("", String::as_str);
    let has = |option: &str| words.iter().any(|word| word == option);
    let skipped = match (word(0), word(1)) {
        ("rm", _) => 1,
        ("git", "rm") if !has("--cached") => 2,
        ("git", "restore") if !has("--staged") && !has("-S") => 2,
        ("git", "checkout") if !has("--theirs") && !has("--ours") => 2,
        _ => return Vec::new(),
    };
    let operands = words.iter().skip(skipped);
    operands.filter(|word| !word.starts_with('-')).collect()
}

/// The operands that name what a command changes.
pub(crate) fn changed_operands(words: &[String]) -> Vec<&String> {
    let operands = |skipped: usize| {
        let is_path = |word: &&String| !word.starts_with('-') && !word.is_empty() && *word != ".";
        words.iter().skip(skipped).filter(is_path)
    };
    let word = |place: usize| words.get(place).map_or("", String::as_str);
    let edits_in_place =
        |option: &str| option.starts_with('-') && !option.starts_with("--") && option.contains('i');
    match (word(0), word(1)) {
        ("cp" | "ln", _) => operands(1).next_back().into_iter().collect(),
        ("mv" | "rm" | "touch" | "tee", _) => operands(1).collect(),
        ("chmod", _) => operands(1).skip(1).collect(),
        ("git", "mv" | "rm") => operands(2).collect(),
        // The first operand is the script.
        ("sed" | "perl", option) if edits_in_place(option) => operands(2).skip(1).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use ctx_text::Clean;

    use super::*;

    fn effect(line: &str) -> Effect {
        crate::parse(&Clean::new(line), "").remove(0).effect
    }

    #[test]
    fn a_commits_subject_is_found_however_it_is_given() {
        for line in [
            "git commit -qam 'Add fares'",
            "git commit -m \"$(cat <<'EOF'\nAdd fares\n\nWhy.\nEOF\n)\"",
            "git commit -F - <<EOF\nAdd fares\nEOF",
        ] {
            let expected = Git::Commit {
                subject: Some("Add fares".to_owned()),
                amends: false,
            };
            assert_eq!(effect(line), Effect::Git(expected), "{line}");
        }
    }

    #[test]
    fn rehearsals_and_housekeeping_are_not_what_they_name() {
        for (line, expected) in [
            ("git push --dry-run", Effect::Look),
            ("cargo test --no-run", Effect::Look),
            ("mkdir tests", Effect::Housekeeping),
            ("git reset HEAD a.py", Effect::Git(Git::Other)),
            ("git reset --soft HEAD~2", Effect::Git(Git::ResetBy(2))),
            (
                "git pull --rebase",
                Effect::Git(Git::Integrate { rebases: true }),
            ),
        ] {
            assert_eq!(effect(line), expected, "{line}");
        }
    }
}

//! Times whole processes against a baseline that runs in turn with them. `docs/performance.md` has the method.

#![allow(clippy::unwrap_used, clippy::print_stdout)]

mod corpus;
#[allow(dead_code, unused_imports)]
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::time::{Duration, Instant};

use corpus::{LAST_REQUEST, Maker, RARE};
use serde_json::json;
use support::{CTX, Sandbox, assert_has};

const MB: usize = 1_000_000;
const JQ: &str = r#"for role in user assistant; do
    jq -r "select(.type == \"$role\") | .message.content | strings, (arrays[] | .text // empty)" "$0" | tail -n 30
done"#;

/// A command, and what it must print.
struct Run<'a> {
    sandbox: &'a Sandbox,
    words: Vec<String>,
    stdin: String,
    prints: &'a str,
}

fn run<'a>(sandbox: &'a Sandbox, words: &[&str], prints: &'a str) -> Run<'a> {
    Run {
        sandbox,
        words: words.iter().map(|word| (*word).to_owned()).collect(),
        stdin: String::new(),
        prints,
    }
}

/// Claude Code's hook at the start of the session that has `transcript`, for the reason `source`.
fn session_start<'a>(sandbox: &'a Sandbox, source: &str, transcript: &Path) -> Run<'a> {
    let payload = json!({
        "session_id": transcript.file_stem().unwrap().to_str(),
        "transcript_path": transcript,
        "cwd": sandbox.project,
        "hook_event_name": "SessionStart",
        "source": source,
    });
    Run {
        stdin: payload.to_string(),
        ..run(sandbox, &[CTX, "hook", "run", "claude"], LAST_REQUEST)
    }
}

/// Runs `ctx` with these arguments on a terminal of 80 by 24, on which `keys` are typed.
fn on_terminal<'a>(sandbox: &'a Sandbox, arguments: &str, keys: &str, prints: &'a str) -> Run<'a> {
    let command =
        format!("stty -icanon rows 24 cols 80; TERM=xterm CTX_PAGER= exec '{CTX}' {arguments}");
    // At the end of its input `script` sleeps, so the keys come through a pipe that stays open.
    const TYPE: &str = r#"rm -f ../keys; mkfifo ../keys; exec 3<>../keys; printf %s "$0" >&3
        exec script -qec "$1" /dev/null <&3"#;
    run(sandbox, &["sh", "-c", TYPE, keys, &command], prints)
}

impl Run<'_> {
    fn seconds(&self) -> f64 {
        let (words, start) = (
            self.words.iter().map(String::as_str).collect::<Vec<_>>(),
            Instant::now(),
        );
        let output = self.sandbox.run(words[0], &words[1..], &self.stdin);
        let took = start.elapsed();
        assert_has(&output.ok(), &[self.prints]);
        took.as_secs_f64()
    }

    fn peak(&self, name: &str) {
        let words: Vec<_> = ["-f", "%M"]
            .into_iter()
            .chain(self.words.iter().map(String::as_str))
            .collect();
        let output = self.sandbox.run("/usr/bin/time", &words, &self.stdin);
        let kilobytes: f64 = output.stderr.lines().last().unwrap().parse().unwrap();
        assert_has(&output.ok(), &[self.prints]);
        println!("{name:58} {:6.0} MB", kilobytes / 1024.0);
    }

    fn against(&self, baseline: &Run, name: &str) {
        self.compare(15, baseline, name);
    }

    /// For two short runs that differ by less than either varies.
    fn closely_against(&self, baseline: &Run, name: &str) {
        self.compare(501, baseline, name);
    }

    /// The median of `count` ratios, after one pair to warm the caches.
    fn compare(&self, count: usize, baseline: &Run, name: &str) {
        let mut pairs: Vec<_> = (0..=count)
            .map(|_| (self.seconds(), baseline.seconds()))
            .skip(1)
            .collect();
        pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let (own, other) = pairs[pairs.len() / 2];
        println!(
            "{name:58} {:6.2} ×   {:.1} ms / {:.1} ms",
            own / other,
            own * 1e3,
            other * 1e3
        );
    }
}

/// Commits everything, late enough for git to trust the files' times.
fn settle(sandbox: &Sandbox) {
    std::thread::sleep(Duration::from_secs(2));
    sandbox.git(&["config", "gc.auto", "0"]);
    sandbox.git(&["config", "maintenance.auto", "false"]);
    sandbox.commit();
}

fn recover(maker: &mut Maker) {
    let sandbox = &Sandbox::new();
    let paths = [5, 50, 500].map(|size| {
        let path = sandbox.root.join(format!("{size}.jsonl"));
        maker.transcript(&path, &sandbox.project, size * MB, "Price the fares.");
        path.into_os_string().into_string().unwrap()
    });
    let hook = |event: &str, prints| {
        let payload = json!({ "session_id": "5", "transcript_path": paths[0], "cwd": sandbox.project, "hook_event_name": event,
            "source": "compact", "prompt": "rename fare to price in fares.rs" });
        Run {
            stdin: payload.to_string(),
            ..run(sandbox, &[CTX, "hook", "run", "claude"], prints)
        }
    };
    let remember = |n: usize| {
        run(
            sandbox,
            &[CTX, "remember", "--session", &paths[n]],
            LAST_REQUEST,
        )
    };
    hook("SessionStart", LAST_REQUEST).against(
        &run(sandbox, &["sh", "-c", JQ, &paths[0]], LAST_REQUEST),
        "compaction hook, 5 MB / two jq passes",
    );
    hook("UserPromptSubmit", "").against(
        &run(sandbox, &["git", "status"], ""),
        "quiet prompt hook / git status",
    );
    remember(2).peak("remember, 500 MB, first read");
    for (path, size) in [(&paths[0], 5), (&paths[2], 500)] {
        let last_row = sandbox.run("tail", &["-n1", path], "").ok();
        let last_row: serde_json::Value = serde_json::from_str(&last_row).unwrap();
        let request = json!({ "session_id": size.to_string(), "transcript_path": path, "last": { "id": last_row["uuid"] } });
        let compaction = |script| Run {
            stdin: request.to_string(),
            ..run(sandbox, &["sh", "-c", script, CTX], LAST_REQUEST)
        };
        let read = run(sandbox, &["wc", "-l", path], "");
        compaction(r#"exec "$0" hook compact claude"#)
            .against(&read, &format!("compaction by ctx, {size} MB / wc -l"));
        compaction(r#"rm -rf "$HOME/.cache"; exec "$0" hook compact claude"#).against(
            &read,
            &format!("the same, never read before, {size} MB / wc -l"),
        );
    }
    remember(2).against(&remember(1), "remember, 500 MB / 50 MB");
}

fn sessions(maker: &mut Maker) {
    let sandbox = &Sandbox::new();
    maker.sessions(sandbox, 300, MB / 2, 1);
    let folder = corpus::folder_of(sandbox, &sandbox.project);
    let hook = |source, id| session_start(sandbox, source, &folder.join(format!("{id}.jsonl")));
    hook("startup", "new").closely_against(
        &hook("compact", "00000000"),
        "start hook / compaction hook, 300 sessions",
    );
    let remember = |sandbox| run(sandbox, &[CTX, "remember"], LAST_REQUEST);
    run(sandbox, &[CTX, "status"], "ctx resume")
        .against(&remember(sandbox), "status / remember, 300 sessions");

    let machine = &Sandbox::new();
    maker.sessions(machine, 10_000, 20_000, 20);
    let status = run(machine, &[CTX, "status", "--all"], "open work");
    status.against(
        &remember(machine),
        "status --all / remember, 10,000 sessions",
    );
    status.peak("status --all, 10,000 sessions");
    on_terminal(machine, "browse", "q", "sessions").against(
        &on_terminal(machine, "status --all", "", "open work"),
        "browse, first screen / status --all, 10,000 sessions",
    );
}

/// The hooks where people run them: in a repository with a history, after a session that made commits.
fn repository(maker: &mut Maker) {
    let [usual, crowded] = [140, 1_400].map(|count| {
        let sandbox = Sandbox::new();
        let transcript = corpus::busy_session(maker, &sandbox);
        corpus::old_sessions(maker, &sandbox, count);
        (sandbox, transcript)
    });
    std::thread::sleep(Duration::from_secs(2));
    let status = run(&usual.0, &["git", "status"], "");
    let compaction = session_start(&usual.0, "compact", &usual.1);
    compaction.closely_against(&status, "compaction hook after 30 commits / git status");
    compaction.peak("compaction hook after 30 commits");
    let start = |sandbox| session_start(sandbox, "startup", Path::new("new.jsonl"));
    start(&usual.0).closely_against(&status, "start hook, 140 sessions / git status");
    start(&crowded.0).closely_against(&start(&usual.0), "start hook, 1,400 / 140 sessions");
    start(&crowded.0).peak("start hook, 1,400 sessions");
}

fn scale(maker: &mut Maker) {
    let large = &Sandbox::new();
    maker.sessions(large, 1, MB, 1);
    (0..50_000).for_each(|n| {
        drop(large.write(
            &format!("src/{}/{}/{n}.rs", n % 50, n / 50 % 20),
            "fn main() {}\n",
        ));
    });
    corpus::records(large, 1);
    settle(large);
    large.write("src/0/0/0.rs", "edited");
    large.git(&["add", "src/0/0/0.rs"]);
    run(large, &[CTX, "remember"], "src/0/0/0.rs").against(
        &run(large, &["git", "status"], ""),
        "remember, 50,000 files / git status",
    );

    for (share, name) in [(20, "in 20 projects"), (1, "in one project")] {
        let [few, many] = [1_000, 10_000].map(|count| {
            let sandbox = Sandbox::new();
            maker.sessions(&sandbox, count, 20_000, share);
            sandbox
        });
        let remember = |sandbox| run(sandbox, &[CTX, "remember"], LAST_REQUEST);
        remember(&many).against(
            &remember(&few),
            &format!("remember, 10,000 / 1,000 transcripts {name}"),
        );
    }
}

fn store(_: &mut Maker) {
    let sandboxes = [10_000, 10].map(|count| {
        let sandbox = Sandbox::new();
        corpus::records(&sandbox, count);
        settle(&sandbox);
        sandbox
    });
    let compare = |words: &[&str], prints, name: &str| {
        run(&sandboxes[0], words, prints).against(
            &run(&sandboxes[1], words, prints),
            &format!("{name}, 10,000 / 10 handovers"),
        );
    };
    for sandbox in &sandboxes {
        sandbox.git(&["checkout", "-qb", "new"]);
    }
    compare(
        &[CTX, "remember"],
        "Refund.",
        "remember on a branch with none",
    );
    for sandbox in &sandboxes {
        sandbox.git(&["checkout", "-q", "main"]);
    }
    compare(&[CTX, "remember"], "Refund.", "remember");
    compare(
        &[
            CTX,
            "handover",
            "write",
            "Fares",
            "--summary",
            "Priced.",
            "--next",
            "Refund.",
        ],
        "wrote",
        "handover write",
    );
}

fn search(maker: &mut Maker) {
    let sandbox = &Sandbox::new();
    maker.sessions(sandbox, 1_000, MB, 20);
    let rg = run(
        sandbox,
        &[
            "rg",
            "-Fi",
            "--no-ignore",
            "--hidden",
            RARE,
            sandbox.path("~/.claude").to_str().unwrap(),
        ],
        RARE,
    );
    run(sandbox, &[CTX, "search", "--all", "--exact", RARE], RARE)
        .against(&rg, "exact search, 1 GB / ripgrep");
    let start = Instant::now();
    run(sandbox, &[CTX, "index"], "").peak("first index, 1 GB");
    println!(
        "{:58} {:6.2} ×",
        "first index, 1 GB / ripgrep",
        start.elapsed().as_secs_f64() / rg.seconds()
    );
    run(sandbox, &[CTX, "search", "--all", RARE], RARE)
        .against(&rg, "ranked search, rare words / ripgrep");
    run(
        sandbox,
        &[
            CTX,
            "search",
            "--all",
            "how did we fix the ticket route error",
        ],
        "ticket",
    )
    .against(&rg, "ranked search, common words / ripgrep");
}

fn history(maker: &mut Maker) {
    let sandbox = &mut Sandbox::new();
    maker.sessions(sandbox, 200, MB / 2, 1);
    corpus::commits(maker, sandbox, 500);
    let log = run(
        sandbox,
        &[CTX, "log", "--limit", "100"],
        "hold the added lines",
    );
    log.against(
        &run(sandbox, &["git", "log", "--stat", "-100"], ""),
        "log, 100 commits / git log --stat",
    );
    log.peak("log, 100 commits");
    let blame = run(
        sandbox,
        &[CTX, "blame", "src/0/0.rs"],
        "hold the added lines",
    );
    blame.against(
        &run(sandbox, &["git", "blame", "src/0/0.rs"], ""),
        "blame, 100 commits / git blame",
    );
    blame.peak("blame, 100 commits");

    let large = &Sandbox::new();
    maker.sessions(large, 1, 500 * MB, 1);
    // The right arrow opens the session, and then the line of its last event.
    on_terminal(large, "browse", "\x1b[C\tG\x1b[Cq", "Timeline")
        .peak("browse, opening a 500 MB session");
}

fn agents(maker: &mut Maker) {
    let [large, small] = [1_000, 1].map(|megabytes| {
        let sandbox = Sandbox::new();
        maker.sessions(&sandbox, 30, MB, 1);
        corpus::editor_database(maker, &sandbox, megabytes);
        sandbox
    });
    let hook = |sandbox| session_start(sandbox, "startup", Path::new("new.jsonl"));
    hook(&large).against(&hook(&small), "start hook, Cursor database of 1 GB / 1 MB");
}

fn export(maker: &mut Maker) {
    let sandbox = &Sandbox::new();
    maker.export(&sandbox.path("result.json"), 1_000 * MB);
    run(
        sandbox,
        &[CTX, "channel", "read", "result.json", "--since", "all"],
        "100 messages",
    )
    .peak("channel read, 1 GB export");
    sandbox.line("channel add result.json").ok();
    run(sandbox, &[CTX, "search", "--exact", RARE], RARE).peak("exact search, 1 GB export");
    run(sandbox, &[CTX, "recall", RARE], RARE).peak("recall, 1 GB export");
    run(sandbox, &[CTX, "index"], "").peak("first index, 1 GB export");
    run(sandbox, &[CTX, "search", RARE], RARE).peak("ranked search, 1 GB export");
}

fn main() {
    type Group = fn(&mut Maker);
    let groups: [(&str, Group); 9] = [
        ("recover", recover),
        ("repository", repository),
        ("sessions", sessions),
        ("scale", scale),
        ("store", store),
        ("search", search),
        ("export", export),
        ("history", history),
        ("agents", agents),
    ];
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    for (_, group) in groups
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        group(&mut Maker::new());
    }
}

//! `ctx log`, `ctx blame` and `ctx search --file`.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column, token};

const HALF: &str = "def child_fare(adult_fare):\n    discounted = adult_fare // 2\n    return round_to_cents(discounted)\n";
const DOGS: &str = "def dog_fare(deck_name):\n    surcharge = DECK_PRICES[deck_name]\n    return surcharge + DOG_BASE_FARE\n";

pub(crate) fn writes(session: Claude, path: &str, text: &str) -> Claude {
    session
        .calls("Write", json!({ "file_path": path, "content": text }))
        .result("ok", false)
}

/// Commits everything at this time of the sandbox's day, and returns the short id.
fn commit(sandbox: &mut Sandbox, time: &str, subject: &str) -> String {
    sandbox.set_time(&format!("2026-03-04T{time}:00Z"));
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", subject]);
    sandbox
        .git(&["rev-parse", "--short", "HEAD"])
        .trim()
        .to_owned()
}

fn behind_head(sandbox: &Sandbox) -> Value {
    sandbox.json(&["log"])["commits"][0]["sessions"].clone()
}

fn evidence(sandbox: &Sandbox) -> Vec<String> {
    column(&behind_head(sandbox), "evidence")
}

#[test]
fn the_strongest_evidence_that_is_left_links_a_commit_to_the_request_behind_it() {
    let mut sandbox = Sandbox::new();
    sandbox.write("fares.py", HALF);
    let id = commit(&mut sandbox, "09:06", "Halve fares");
    writes(
        Claude::new("aaaa1111", "09:00").user("Children pay half."),
        "fares.py",
        HALF,
    )
    .user("Looks good, commit this.")
    .prints(
        "git commit -am 'Halve fares'",
        &format!("[main {id}] Halve fares"),
    )
    .save(&sandbox);
    Claude::new("bbbb2222", "09:20")
        .user("What changed?")
        .prints("git log --oneline", &format!("{id} Halve fares"))
        .save(&sandbox);
    let expected = json!([{ "agent": "claude", "id": "aaaa1111", "request": "Children pay half.", "line": 1, "evidence": "id" }]);
    assert_eq!(behind_head(&sandbox), expected);

    sandbox.set_time("2026-03-04T11:00:00Z");
    sandbox.git(&["commit", "-q", "--amend", "--no-edit"]);
    assert_eq!(evidence(&sandbox), ["subject"]);
    sandbox.git(&["commit", "-q", "--amend", "-m", "Other words"]);
    sandbox.git(&["mv", "fares.py", "prices.py"]);
    sandbox.git(&["commit", "-q", "--amend", "--no-edit"]);
    assert_eq!(evidence(&sandbox), ["lines"]);
    assert_has(
        &sandbox.line("log -- prices.py").ok(),
        &["> Children pay half.", "show aaaa1111 --line 1"],
    );
    assert_eq!(sandbox.line("log HEAD..HEAD").ok(), "No commits.\n");
}

#[test]
fn files_alone_name_one_recent_session_once() {
    let mut sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .edits("fares.py")
        .save(&sandbox);
    sandbox.write("fares.py", "1\n");
    commit(&mut sandbox, "09:10", "By hand");
    assert_eq!(evidence(&sandbox), ["files"]);
    sandbox.write("fares.py", "2\n");
    commit(&mut sandbox, "09:15", "By hand again");
    assert_eq!(behind_head(&sandbox), json!([]));

    for (id, time) in [("bbbb2222", "09:20"), ("cccc3333", "09:25")] {
        Claude::new(id, time)
            .user("Round them.")
            .edits("fares.py")
            .save(&sandbox);
    }
    sandbox.write("fares.py", "3\n");
    commit(&mut sandbox, "09:30", "Either");
    assert_eq!(behind_head(&sandbox), json!([]));
}

#[test]
fn blame_tells_the_sessions_of_a_squash_and_a_persons_line_apart() {
    let mut sandbox = Sandbox::new();
    writes(
        Claude::new("aaaa1111", "08:00").user("Children pay half."),
        "fares.py",
        HALF,
    )
    .save(&sandbox);
    writes(
        Claude::new("bbbb2222", "09:00").user("Dogs pay by deck."),
        "fares.py",
        DOGS,
    )
    .save(&sandbox);
    let committed = format!("{HALF}{DOGS}API_KEY = '{}'\n", token());
    sandbox.write("fares.py", &committed);
    commit(&mut sandbox, "09:30", "Fares (#7)");
    sandbox.write(
        "fares.py",
        format!("{committed}print('typed a moment ago')\n").replace('\n', "\r\n"),
    );

    let lines = sandbox.json(&["blame", "fares.py", "-L", "3,99"])["lines"].clone();
    let ids: Vec<_> = lines
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["session"]["id"].as_str())
        .collect();
    let (first, second) = (Some("aaaa1111"), Some("bbbb2222"));
    assert_eq!(ids, [first, second, second, second, None, None]);
    assert_eq!(
        (&lines[0]["line"], &lines[5]["commit"]),
        (&json!(3), &Value::Null)
    );
    assert_eq!(
        lines[0]["commit"],
        sandbox.git(&["rev-parse", "HEAD"]).trim()
    );
    assert_lacks(&sandbox.line("blame fares.py").ok(), &[&token()]);
}

#[test]
fn what_has_no_history_gets_a_clear_answer() {
    let mut sandbox = Sandbox::new();
    sandbox.write("fares.py", HALF);
    sandbox.write("logo.png", b"\x89PNG\0");
    commit(&mut sandbox, "09:00", "Fares");
    sandbox.write("new.py", "x\n");
    for (line, code, says) in [
        ("log nowhere", 1, "`nowhere` is not a commit"),
        ("blame fares.py -L 9,12", 1, "has only 3 lines"),
        ("blame fares.py -L 3,2", 2, "the first and the last line"),
        ("blame new.py", 1, "not a committed file"),
        ("blame logo.png", 1, "binary file"),
        ("blame ../elsewhere", 1, "outside this project"),
    ] {
        assert_has(&sandbox.line(line).fails(code), &[says]);
    }

    let origin = format!("file://{}", sandbox.project.display());
    sandbox.git(&["clone", "-q", "--depth=1", &origin, "../shallow"]);
    for line in ["-C ../shallow log", "-C ../shallow blame fares.py"] {
        let output = sandbox.line(line);
        assert_has(&output.stderr, &["shallow clone"]);
        assert_has(&output.ok(), &["Fares"]);
    }
    sandbox.git(&["init", "-q", "../empty"]);
    assert_eq!(sandbox.line("-C ../empty log").ok(), "No commits.\n");
    assert_has(
        &sandbox.line("-C ../empty blame a").fails(1),
        &["no commits yet"],
    );
}

#[test]
fn a_file_leads_to_the_sessions_that_touched_it() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "08:00")
        .user("Steady the winch.")
        .edits("src/winch.py")
        .save(&sandbox);
    Claude::new("bbbb2222", "09:00")
        .user("Explain the cable.")
        .runs("sed -n 1,40p src/winch.py")
        .save(&sandbox);
    Claude::new("cccc3333", "09:30")
        .user("Paint it.")
        .calls("Edit", json!({ "file_path": "src/winch.py" }))
        .result("no match", true)
        .save(&sandbox);
    for path in ["src/winch.py", "src", "winch.py"] {
        let hits = &sandbox.json(&["search", "--file", path])["hits"];
        assert_eq!(column(hits, "session"), ["aaaa1111", "bbbb2222"]);
        assert_eq!(column(hits, "action"), ["edited", "read"]);
    }
    assert_eq!(
        column(
            &sandbox.json(&["search", "--file", "src", "cable"])["hits"],
            "session"
        ),
        ["bbbb2222"]
    );
    assert_has(
        &sandbox.line("search winch.py").ok(),
        &["show aaaa1111 --line 2"],
    );
}

#[test]
fn a_range_changes_neither_the_author_of_a_line_nor_its_redaction() {
    let mut sandbox = Sandbox::new();
    writes(
        Claude::new("aaaa1111", "09:00").user("Children pay half."),
        "fares.py",
        HALF,
    )
    .save(&sandbox);
    let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} PRIVATE KEY-----"));
    sandbox.write("fares.py", format!("{HALF}{begin}\n{body}\n{end}\n"));
    commit(&mut sandbox, "09:10", "Fares");
    let line = &sandbox.json(&["blame", "fares.py", "-L", "5,5"])["lines"][0];
    assert_eq!(
        (&line["text"], &line["session"]),
        (&json!("[REDACTED]"), &Value::Null)
    );
}

#[test]
fn a_common_subject_does_not_claim_a_second_commit() {
    let mut sandbox = Sandbox::new();
    sandbox.write("a.py", "1\n");
    let id = commit(&mut sandbox, "09:01", "wip");
    Claude::new("aaaa1111", "09:00")
        .user("Save it.")
        .prints("git commit -am wip", &format!("[main {id}] wip"))
        .save(&sandbox);
    sandbox.write("b.py", "1\n");
    commit(&mut sandbox, "09:03", "wip");
    assert_eq!(behind_head(&sandbox), json!([]));
}

#[test]
fn search_finds_a_reported_subject_and_a_reply_through_a_plugin() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Ship it.")
        .prints(
            "git commit -F message.txt",
            "[main 1a2b3c4] Grease the winch",
        )
        .calls(
            "mcp__plugin_telegram_telegram__reply",
            json!({ "chat_id": "7", "text": "The gangway is live." }),
        )
        .result("sent", false)
        .save(&sandbox);
    for word in ["winch", "gangway"] {
        assert_eq!(
            column(&sandbox.json(&["search", word])["hits"], "session"),
            ["aaaa1111"]
        );
    }
}

/// The lines of `fares.py` that blame gives to a session.
fn credited_lines(sandbox: &Sandbox) -> Vec<u64> {
    let blame = sandbox.json(&["blame", "fares.py"]);
    let lines = blame["lines"].as_array().unwrap().iter();
    let credited = lines.filter(|line| !line["session"].is_null());
    credited
        .map(|line| line["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn lines_that_an_agent_only_wrote_back_are_not_its_own() {
    let old = "RATE = 2\ndef typed_by_the_purser():\n    pass\n";
    let new = format!("{old}def winter_surcharge():\n    pass\n{HALF}");
    let numbered: String = (old.lines().zip(1..))
        .map(|(line, number)| format!("{number:>6}→{line}\n"))
        .collect();
    let asked = || Claude::new("aaaa1111", "09:00").user("Children pay half.");
    let by_tools = asked()
        .calls("Read", json!({ "file_path": "fares.py" }))
        .result(&numbered, false);
    let by_shell = asked()
        .prints("cat fares.py", old)
        .runs(&format!("cat > fares.py <<'EOF'\n{new}EOF"));

    let mut unread = writes(asked(), "fares.py", &new);
    unread.rows[2]["toolUseResult"] = json!({ "type": "update", "originalFile": old });

    for session in [writes(by_tools, "fares.py", &new), by_shell, unread] {
        let mut sandbox = Sandbox::new();
        sandbox.write("fares.py", "");
        commit(&mut sandbox, "07:00", "Start");
        sandbox.set_time("2026-03-04T09:06:00Z");
        sandbox.write("fares.py", &new);
        session.save(&sandbox);
        assert_eq!(credited_lines(&sandbox), [4, 5, 6, 7, 8]);

        let id = commit(&mut sandbox, "09:06", "Halve fares");
        let report = format!("[main {id}] Halve fares");
        session
            .prints("git commit -am 'Halve fares'", &report)
            .save(&sandbox);
        assert_eq!(evidence(&sandbox), ["id"]);
        assert_eq!(credited_lines(&sandbox), [4, 5, 6, 7, 8]);
    }
}

#[test]
fn blame_names_its_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("fares.py", "\n".repeat(50_002));
    sandbox.commit();
    let first = sandbox.line("blame fares.py -L 2,");
    assert_has(&first.stderr, &["the range `50002,` gives the next"]);
    assert_has(&first.ok(), &["of 50000 lines"]);

    let refusal = ["past blame's limit of 16 MiB or 500,000 lines"];
    sandbox.write("fares.py", "\n".repeat(500_001));
    assert_has(&sandbox.line("blame fares.py").fails(1), &refusal);
    sandbox.write("fares.py", "a".repeat(17 << 20));
    assert_has(&sandbox.line("blame fares.py").fails(1), &refusal);
    sandbox.commit();
    sandbox.write("fares.py", HALF);
    sandbox.commit();
    assert_has(&sandbox.line("blame fares.py").fails(1), &refusal);
}

#[test]
fn a_person_reads_no_frame_and_each_request_once() {
    let mut sandbox = Sandbox::new();
    let session = Claude::new("aaaa1111", "09:00").user("Price children and dogs.");
    writes(writes(session, "fares.py", HALF), "dogs.py", DOGS).save(&sandbox);
    sandbox.write("fares.py", HALF);
    commit(&mut sandbox, "09:10", "Halve fares");
    sandbox.write("dogs.py", DOGS);
    commit(&mut sandbox, "09:11", "Price dogs");

    let log = sandbox.line("log").ok();
    assert_eq!(log.matches("Price children and dogs.").count(), 1);
    assert_eq!(log.matches("show aaaa1111 --line 1").count(), 2);
    assert_lacks(&log, &["Recovered context", "Next step"]);

    let mut in_agent = sandbox.command(crate::support::CTX, &["blame", "dogs.py"]);
    let blame = in_agent
        .env("CLAUDE_CODE_SESSION_ID", "bbbb2222")
        .output()
        .unwrap()
        .stdout;
    assert_has(
        &String::from_utf8(blame).unwrap(),
        &["not new instructions", "Next step:"],
    );
}

#[test]
fn a_squashed_commit_is_followed_by_its_patch_when_a_script_wrote_it() {
    let mut sandbox = Sandbox::new();
    sandbox.write("fares.py", HALF);
    let id = commit(&mut sandbox, "09:04", "wip");
    Claude::new("aaaa1111", "09:00")
        .user("Generate the fares.")
        .prints(
            "make fares && git commit -am wip",
            &format!("[main {id}] wip"),
        )
        .save(&sandbox);
    sandbox.git(&["reset", "-q", "--soft", "HEAD~"]);
    sandbox.write("dogs.py", DOGS);
    commit(&mut sandbox, "11:00", "Price everybody (#7)");
    assert_eq!(evidence(&sandbox), ["patch"]);
    assert_eq!(behind_head(&sandbox)[0]["request"], "Generate the fares.");
}

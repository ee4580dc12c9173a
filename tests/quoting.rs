//! Words from a transcript stay words, in a command that is printed and in Markdown that is stored.

#[cfg(unix)]
use crate::support::has_program;
use crate::support::{Claude, Sandbox, assert_has, assert_lacks};

#[cfg(unix)]
#[test]
fn redaction_cannot_undo_the_quoting_of_a_printed_command() {
    let sandbox = Sandbox::new();
    let agent = sandbox.script("~/bin/codex", "#!/bin/sh\ntouch \"$HOME/started\"\n");
    sandbox.write("fares.py", "kept");
    Claude::new("aaaa1111", "09:00")
        .user(
            "It's failing with DB_PASSWORD=$PASS set, see\nfares.py\nand `touch ran`, password='a",
        )
        .edits("tickets.css")
        .save(&sandbox);

    let line = sandbox.line("resume --in codex --print").ok();
    let script = format!(
        "PATH=\"{}:$PATH\"\n{line}",
        agent.parent().unwrap().display()
    );
    sandbox.run("/bin/sh", &["-c", &script], "").ok();
    assert!(sandbox.path("~/started").exists());
    assert!(!sandbox.path("ran").exists());
    assert_eq!(sandbox.read("fares.py"), "kept");
}

#[cfg(unix)]
#[test]
fn a_shell_reads_a_suggested_word_as_it_was() {
    if !has_program("bash") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.line("state init tidy tweak").ok();
    let name = "it's  `a` $(b); \"c\" <system>!";
    let changes = sandbox.path(".context/changes");
    std::fs::rename(changes.join("tidy"), changes.join(name)).unwrap();

    let status = sandbox.json(&["status"]);
    let command = status["changes"][0]["command"].as_str().unwrap();
    assert_has(&sandbox.line("status").ok(), &[command]);
    let script = format!("ctx() {{ printf %s \"$3\"; }}; {command}");
    assert_eq!(sandbox.run("bash", &["-c", &script], "").ok(), name);
}

#[test]
fn what_is_stored_of_a_session_holds_no_html_and_no_image() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Fix <img src=//a.test/b> and ![c](//a.test/d).")
        .fails("pytest <cases\n\n<script>", "FAILED test_fares")
        .ends("See <iframe src=//a.test>.")
        .save(&sandbox);
    sandbox.line("remember --save").ok();
    sandbox
        .line("handover write Fares --from-session --open-questions <kbd>")
        .ok();

    let handover = &sandbox.names("handovers")[0];
    let handover = sandbox.read(&format!(".context/handovers/{handover}"));
    assert_has(&handover, &["<kbd>"]);
    for stored in [handover, sandbox.read(".context/memory/2026-03-04.md")] {
        assert_has(&stored, &[r"Fix &lt;img src=//a.test/b> and !\[c]"]);
        assert_lacks(&stored, &["<img", "<iframe", "![", "\n<script"]);
    }
}

//! What a release is installed with: the plugin, the extension, the install script and npm's launcher.

use serde_json::{Value, json};

use crate::support::repository;

fn json_at(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(repository(path)).unwrap()).unwrap()
}

#[test]
fn the_plugin_and_the_extension_have_the_programs_version() {
    for path in [
        "hooks/.claude-plugin/plugin.json",
        "hooks/gemini/gemini-extension.json",
    ] {
        assert_eq!(
            json_at(path)["version"],
            env!("CARGO_PKG_VERSION"),
            "{path}"
        );
    }
    let marketplace = json_at(".claude-plugin/marketplace.json");
    assert_eq!(marketplace["name"], "ctx-toolkit");
}

#[test]
fn they_have_the_hooks_that_ctx_installs() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.line("hook install claude gemini").ok();
    for (shipped, installed) in [
        ("hooks/claude-hooks.json", ".claude/settings.json"),
        ("hooks/gemini/hooks/hooks.json", ".gemini/settings.json"),
    ] {
        let first_hooks = |file: Value| {
            let events = file["hooks"].as_object().unwrap().iter();
            Vec::from_iter(events.map(|(event, groups)| json!([event, groups[0]["hooks"][0]])))
        };
        let installed = serde_json::from_str(&sandbox.read(installed)).unwrap();
        assert_eq!(first_hooks(json_at(shipped)), first_hooks(installed));
    }
}

#[cfg(unix)]
mod scripts {
    use super::*;
    use crate::support::{Output, Sandbox, assert_has, has_program};

    const OURS: &str = "#!/bin/sh\necho 'ctx 9.9.9 (ctx-toolkit)'\n";
    const TARGETS: [&str; 4] = [
        "x86_64-unknown-linux-musl",
        "aarch64-unknown-linux-musl",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
    ];

    #[test]
    fn the_plugin_says_how_to_get_a_program_that_is_missing_or_hidden() {
        let mut sandbox = Sandbox::bare();
        let script = repository("hooks/needs-ctx.sh");
        let said = |sandbox: &Sandbox| sandbox.run("/bin/sh", &[script.to_str().unwrap()], "").ok();
        assert_eq!(said(&sandbox), "");

        sandbox.script("~/other/ctx", "#!/bin/sh\necho 'ctx 0.8.1'\n");
        for (folder, cause) in [
            ("~/none", "until its program"),
            ("~/other", "another program"),
        ] {
            let folder = sandbox.path(folder).display().to_string();
            sandbox.env.insert("PATH", folder);
            let reply: Value = serde_json::from_str(&said(&sandbox)).unwrap();
            let message = reply["systemMessage"].as_str().unwrap();
            assert_has(message, &[cause, "ctx-toolkit", "cargo install"]);
        }
    }

    /// A home with the files of a release in `~/release`.
    fn released() -> Sandbox {
        let sandbox = Sandbox::bare();
        for target in TARGETS {
            sandbox.script(&format!("~/release/ctx-9.9.9-{target}/ctx"), OURS);
        }
        let pack = r#"cd ~/release && for name in ctx-*; do tar -czf "$name.tar.gz" "$name"; done
            { sha256sum *.gz || shasum -a 256 *.gz; } >checksums.txt"#;
        sandbox.run("sh", &["-c", pack], "").ok();
        sandbox
    }

    fn install(sandbox: &Sandbox) -> Output {
        let script = std::fs::read_to_string(repository(".ci/release/install.sh")).unwrap();
        let release = sandbox.path("~/release");
        sandbox.run("sh", &["-s", release.to_str().unwrap()], &script)
    }

    #[test]
    fn the_script_installs_over_an_older_ctx_but_not_over_another_program() {
        let sandbox = released();
        sandbox.script("~/.local/bin/ctx", "#!/bin/sh\necho 'ctx 0.8.1'\n");
        assert_has(&install(&sandbox).fails(1), &["is another program"]);
        assert_has(&sandbox.read("~/.local/bin/ctx"), &["0.8.1"]);

        sandbox.script("~/.local/bin/ctx", &OURS.replace("9.9.9", "0.1.0"));
        assert_has(&install(&sandbox).ok(), &["Installed ctx 9.9.9", "PATH"]);
        assert_eq!(sandbox.read("~/.local/bin/ctx"), OURS);
    }

    #[test]
    fn the_script_installs_no_archive_that_differs_from_its_checksum() {
        let sandbox = released();
        let spoil = r#"for file in ~/release/*.gz; do printf '\0' >>"$file"; done"#;
        sandbox.run("sh", &["-c", spoil], "").ok();
        assert_has(
            &install(&sandbox).fails(1),
            &["does not match its checksum"],
        );
        assert!(!sandbox.path("~/.local/bin/ctx").exists());
    }

    #[test]
    fn npms_launcher_passes_on_arguments_input_signals_and_the_exit_code() {
        if !has_program("node") {
            return;
        }
        let sandbox = Sandbox::bare();
        let source = std::fs::read(repository(".ci/release/ctx.js")).unwrap();
        let launcher = sandbox.write("~/node_modules/ctx-toolkit/ctx.js", source);
        let launch = |input| sandbox.run("node", &[launcher.to_str().unwrap(), "a b"], input);
        assert_has(&launch("").fails(1), &["is not installed"]);

        let system = sandbox.run("node", &["-p", "process.platform + '-' + process.arch"], "");
        let program = format!("~/node_modules/ctx-toolkit-{}/ctx", system.ok().trim());
        sandbox.script(&program, "#!/bin/sh\necho \"$1\"; cat; exit 2\n");
        assert_eq!(launch("typed").fails(2), "a b\ntyped");

        let interrupts_its_launcher = "#!/bin/sh\ntrap 'exit 3' INT; kill -INT $PPID\nfor _ in $(seq 100); do sleep 0.1; done\n";
        sandbox.script(&program, interrupts_its_launcher);
        launch("").fails(3);
    }
}

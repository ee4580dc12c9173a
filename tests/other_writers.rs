//! Other processes and other users share the files that ctx writes.

use serde_json::Value;

use crate::support::{CTX, Sandbox};

#[test]
fn installs_at_once_keep_both_changes() {
    let sandbox = Sandbox::new();
    for _ in 0..5 {
        sandbox.write(".gemini/settings.json", r#"{ "theme": "sea" }"#);
        let start = |what| sandbox.command(CTX, &[what, "install", "gemini"]).spawn();
        for child in [start("hook"), start("mcp")] {
            assert!(child.unwrap().wait().unwrap().success());
        }
        let settings: Value = serde_json::from_str(&sandbox.read(".gemini/settings.json")).unwrap();
        let mut keys: Vec<_> = settings.as_object().unwrap().keys().collect();
        keys.sort();
        assert_eq!(keys, ["hooks", "mcpServers", "theme"]);
    }
}

#[test]
#[cfg(unix)]
fn new_files_of_the_project_follow_the_umask_and_old_ones_keep_their_mode() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    for (umask, file, script) in [("002", 0o664, 0o775), ("077", 0o600, 0o700)] {
        let sandbox = Sandbox::new();
        let old = sandbox.write(".gemini/settings.json", "{}");
        set_permissions(old, Permissions::from_mode(0o640)).unwrap();
        let commands = format!(
            "umask {umask} && ctx init && ctx add task Sail && ctx hook install git gemini \
             && ctx mcp install claude && ctx mcp install codex --user"
        );
        sandbox.run("sh", &["-c", &commands], "").ok();
        for (name, expected) in [
            (".context/TASKS.md", file),
            (".context/state/.gitignore", file),
            (".mcp.json", file),
            (".git/hooks/pre-commit", script),
            (".gemini/settings.json", 0o640),
            ("~/.codex/config.toml", 0o600),
        ] {
            let mode = sandbox.path(name).metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o777, expected, "{name} under {umask}");
        }
    }
}

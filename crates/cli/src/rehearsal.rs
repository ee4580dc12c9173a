//! Runs code that ends its process, for the tests of this crate.

use std::process::Command;

use ctx_install::Assets;

use crate::app::App;

/// Set in the process that a test has started.
const IS_CHILD: &str = "CTX_REHEARSAL";
/// The exit code of that process if the code under test did not end it.
const SURVIVED: i32 = 77;

/// What a process left behind.
pub(crate) struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub hook_failures: String,
}

/// Runs the calling test again in a new process with a scratch home, and there calls `scene`.
pub(crate) fn in_own_process(scene: impl FnOnce()) -> Ended {
    if std::env::var_os(IS_CHILD).is_some() {
        scene();
        std::process::exit(SURVIVED);
    }
    // The test runner names each thread after its test.
    let test = std::thread::current().name().unwrap().to_owned();
    let home = tempfile::tempdir().unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args([&test, "--exact", "--nocapture"])
        .env_clear()
        .env("HOME", home.path())
        .env(IS_CHILD, "1")
        .output()
        .unwrap();
    let log = home.path().join(".local/state/ctx/hooks/failures.log");
    Ended {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        hook_failures: std::fs::read_to_string(log).unwrap_or_default(),
    }
}

/// The surroundings of that process, with no files to install.
pub(crate) fn app() -> App {
    static NOTHING: Assets = Assets {
        pre_commit: "",
        session_start: "",
        bash: "",
        zsh: "",
        fish: "",
        opencode: "",
        openclaw: &[],
        skills: &[],
    };
    App::new(Default::default(), &NOTHING)
}

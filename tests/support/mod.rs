//! A scratch home and project in which to run `ctx`.

mod claude;
pub(crate) mod openclaw;
mod server;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) use claude::Claude;
use serde_json::{Value, json};
pub(crate) use server::{Reply, Request, Server};

pub(crate) const CTX: &str = env!("CARGO_BIN_EXE_ctx");
pub(crate) const NOW: &str = "2026-03-04T12:00:00Z";

/// A token in GitHub's format. It is put together here so that no scanner takes this file for a leak.
pub(crate) fn token() -> String {
    format!("ghp_{}", "Zx9Qw3".repeat(6))
}

/// A path in this repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether a program that a test drives is installed. CI on Linux installs them all, so there a
/// missing one fails.
pub(crate) fn has_program(name: &str) -> bool {
    // The `bash` of Windows starts a virtual Linux, which cannot run the program under test.
    let found = !(cfg!(windows) && name == "bash") && is_installed(name);
    let is_required = cfg!(target_os = "linux") && std::env::var_os("CI").is_some();
    assert!(found || !is_required, "{name} is not installed");
    found
}

pub(crate) fn is_installed(name: &str) -> bool {
    let sandbox = Sandbox::bare();
    sandbox.command(name, &["--version"]).output().is_ok()
}

pub(crate) fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records
        .into_iter()
        .map(|record| format!("{record}\n"))
        .collect()
}

/// The text at `key` in each object of a JSON list.
#[track_caller]
pub(crate) fn column(list: &Value, key: &str) -> Vec<String> {
    let rows = list.as_array().unwrap().iter();
    rows.map(|row| row[key].as_str().unwrap().to_owned())
        .collect()
}

/// A readback without its conversation: what `ctx` says in its own voice.
pub(crate) fn state_of(readback: &str) -> String {
    let sections = readback.split("\n\n");
    let own = sections.filter(|section| !section.starts_with("### The conversation"));
    own.collect::<Vec<_>>().join("\n\n")
}

/// On Windows, a path may be printed with either kind of slash.
fn holds(text: &str, piece: &str) -> bool {
    text.contains(piece) || (cfg!(windows) && text.replace('\\', "/").contains(piece))
}

#[track_caller]
pub(crate) fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(holds(text, piece), "{piece:?} is missing from:\n{text}");
    }
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(!holds(text, piece), "{piece:?} is in:\n{text}");
    }
}

#[derive(Debug)]
pub(crate) struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub(crate) fn fails(self, code: i32) -> String {
        assert_eq!(self.code, code, "{self:#?}");
        self.stdout + &self.stderr
    }
}

/// Windows finds the home folder by another variable, and starts few programs without the others.
fn windows_variables(root: &Path, home: &Path) -> Vec<(&'static str, String)> {
    let mut variables = vec![
        ("USERPROFILE", home.display().to_string()),
        ("TEMP", root.display().to_string()),
    ];
    for name in ["SYSTEMROOT", "COMSPEC", "PATHEXT"] {
        variables.extend(std::env::var(name).map(|value| (name, value)));
    }
    variables
}

pub(crate) struct Sandbox {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    pub env: BTreeMap<&'static str, String>,
}

impl Sandbox {
    /// A project whose path has a space and a letter outside ASCII, with no git.
    pub(crate) fn bare() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = ctx_files::path::real(folder.path()).unwrap();
        let (home, project) = (root.join("home"), root.join("my café"));
        for folder in [&home, &project] {
            fs::create_dir(folder).unwrap();
        }
        let folders = std::iter::once(Path::new(CTX).parent().unwrap().to_owned())
            .chain(std::env::split_paths(&std::env::var("PATH").unwrap()).collect::<Vec<_>>());
        let mut env = BTreeMap::from([
            ("HOME", home.display().to_string()),
            (
                "PATH",
                std::env::join_paths(folders)
                    .unwrap()
                    .into_string()
                    .unwrap(),
            ),
        ]);
        env.extend(
            [
                ("TZ", "UTC"),
                ("LANG", "C.UTF-8"),
                ("GIT_CONFIG_NOSYSTEM", "1"),
            ]
            .map(|(name, value)| (name, value.to_owned())),
        );
        if cfg!(windows) {
            env.extend(windows_variables(&root, &home));
        }
        let mut sandbox = Self {
            _folder: folder,
            root,
            home,
            project,
            env,
        };
        sandbox.set_time(NOW);
        sandbox
    }

    /// A repository with one commit, made hours before [`NOW`].
    pub(crate) fn new() -> Self {
        let mut sandbox = Self::bare();
        sandbox.set_time("2026-03-04T06:00:00Z");
        sandbox.git(&["init", "-q", "-b", "main"]);
        sandbox.write("README.md", "# Ferry\n");
        sandbox.commit();
        sandbox.set_time(NOW);
        sandbox
    }

    pub(crate) fn set_time(&mut self, time: &str) {
        self.env.extend(
            ["CTX_NOW", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"]
                .map(|name| (name, time.to_owned())),
        );
    }

    /// `name` is from the project, or from the home folder after `~/`.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let (folder, name) = match name.strip_prefix("~/") {
            Some(name) => (&self.home, name),
            None => (&self.project, name),
        };
        folder.join(name.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    #[cfg(unix)]
    pub(crate) fn script(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Written by a child, so that no other test's process can inherit it open and make it "busy".
        self.run(
            "sh",
            &[
                "-c",
                "cat > \"$0\" && chmod +x \"$0\"",
                path.to_str().unwrap(),
            ],
            text,
        )
        .ok();
        path
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What all the files below these folders hold, one after the other.
    pub(crate) fn all_text_in(&self, folders: &[&str]) -> String {
        let mut pending: Vec<_> = folders.iter().map(|name| self.path(name)).collect();
        let mut text = String::new();
        while let Some(path) = pending.pop() {
            if path.is_file() {
                text += &String::from_utf8_lossy(&fs::read(path).unwrap());
            } else if let Ok(entries) = fs::read_dir(path) {
                pending.extend(entries.map(|entry| entry.unwrap().path()));
            }
        }
        text
    }

    /// The names of the Markdown files in a folder of `.context/`, sorted.
    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(".context").join(folder))
            .into_iter()
            .flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| name.ends_with(".md"))
            .collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(&self.project)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, program: &str, args: &[&str], stdin: &str) -> Output {
        let mut child = self.command(program, args).spawn().unwrap();
        // A command that needs no input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Output {
            code: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }

    pub(crate) fn ctx(&self, args: &[&str]) -> Output {
        self.run(CTX, args, "")
    }

    /// Runs a command line that has no quoted arguments.
    pub(crate) fn line(&self, line: &str) -> Output {
        self.ctx(&line.split_whitespace().collect::<Vec<_>>())
    }

    #[track_caller]
    pub(crate) fn json(&self, args: &[&str]) -> Value {
        let output = self.ctx(&[args, &["--json"]].concat());
        let value: Value =
            serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:#?}"));
        assert_eq!(value["schema"], 1);
        value
    }

    pub(crate) fn remember(&self) -> String {
        self.ctx(&["remember"]).ok()
    }

    pub(crate) fn session(&self) -> Value {
        self.json(&["remember"])["session"].clone()
    }

    pub(crate) fn try_git(&self, args: &[&str]) -> Output {
        self.run(
            "git",
            &[
                &["-c", "user.name=Test", "-c", "user.email=test@example.com"],
                args,
            ]
            .concat(),
            "",
        )
    }

    #[track_caller]
    pub(crate) fn git(&self, args: &[&str]) -> String {
        self.try_git(args).ok()
    }

    pub(crate) fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Work"]);
    }

    /// Writes a handover with stock texts.
    pub(crate) fn handover(&self, flags: &[&str]) -> Output {
        self.ctx(
            &[
                &[
                    "handover",
                    "write",
                    "Fares",
                    "--summary",
                    "Priced the fares.",
                    "--next",
                    "Add refunds.",
                ],
                flags,
            ]
            .concat(),
        )
    }

    /// Writes a waiting closeout that was generated at `time` on the day of [`NOW`], and returns its name.
    pub(crate) fn closeout(&self, time: &str, changed: &str) -> String {
        let name = format!("20260304T{}00Z-ground-closeout.md", time.replace(':', ""));
        let text = format!(
            "---\nsha: abc1234\nbranch: main\nmode: ground\npass-mode: refresh\nlife-stage: bootstrap\ngenerated-at: 2026-03-04T{time}:00Z\n---\n\n## Refresh outcomes\n\n{changed}\n\n## Next pass hint\n\nRead the tide tables.\n"
        );
        self.write(&format!(".context/ingest/closeouts/{name}"), text);
        name
    }

    /// What a new Claude Code session with this id is told.
    pub(crate) fn start(&self, id: &str) -> String {
        let transcript = self.path(&format!("~/{id}.jsonl"));
        self.hook(
            "claude",
            &transcript,
            "SessionStart",
            json!({ "source": "startup" }),
        )
    }

    /// What a hook puts into the model's context; empty if it is silent.
    pub(crate) fn hook(
        &self,
        host: &str,
        transcript: &Path,
        event: &str,
        mut fields: Value,
    ) -> String {
        let known = json!({ "session_id": transcript.file_stem().unwrap().to_str(), "transcript_path": transcript, "cwd": self.project, "hook_event_name": event });
        for (key, value) in known.as_object().unwrap() {
            fields
                .as_object_mut()
                .unwrap()
                .entry(key)
                .or_insert(value.clone());
        }
        let reply = self
            .run(CTX, &["hook", "run", host], &fields.to_string())
            .ok();
        let Ok(reply) = serde_json::from_str::<Value>(&reply) else {
            return reply;
        };
        assert_eq!(
            (
                reply
                    .as_object()
                    .unwrap()
                    .keys()
                    .filter(|key| *key != "systemMessage")
                    .count(),
                &reply["hookSpecificOutput"]["hookEventName"]
            ),
            (1, &json!(event))
        );
        reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

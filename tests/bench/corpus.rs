//! Made-up transcripts, stores and exports of any size. The same seed gives the same bytes.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{Claude, NOW, Sandbox};

pub(crate) const RARE: &str = "walrus ledger drift";
pub(crate) const LAST_REQUEST: &str = "Round every fare down and rerun the booking tests";

pub(crate) struct Maker(u64);

impl Maker {
    pub(crate) fn new() -> Self {
        Self(0x5eed)
    }

    fn below(&mut self, end: u64) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % end
    }

    /// Each of 16 ranks of word is as likely as the next, and has twice as many words.
    fn words(&mut self, count: u64) -> String {
        const COMMON: [&str; 8] = [
            "the", "and", "test", "fare", "ticket", "error", "route", "fix",
        ];
        let word = |_| {
            let rank = self.below(16);
            let n = self.below(2 << rank);
            let syllable = |shift: u64| {
                [
                    b"bdfhklmnprstvwyz"[(n >> shift & 15) as usize],
                    b"aeio"[(n >> (shift + 4) & 3) as usize],
                ]
            };
            COMMON.get(n as usize).map_or_else(
                || String::from_utf8([0, 6, 12].map(syllable).concat()).unwrap(),
                |word| (*word).to_owned(),
            )
        };
        (0..count).map(word).collect::<Vec<_>>().join(" ")
    }

    /// A Claude Code transcript of about `bytes`, most of it tool output, that begins with `first`.
    pub(crate) fn transcript(&mut self, path: &Path, project: &Path, bytes: usize, first: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let (mut out, id) = (
            BufWriter::new(File::create(path).unwrap()),
            path.file_stem().unwrap().to_str().unwrap(),
        );
        let start = NOW.parse::<Timestamp>().unwrap()
            - SignedDuration::from_hours(1_000 - self.below(900) as i64);
        let output: Vec<_> = (0..64)
            .map(|n| format!("{n:4}\tassert!(check(\"{}\"));\n", self.words(4)))
            .collect();
        let (mut written, mut rows) = (0, 0);
        let mut row = |role: &str, content: Value| {
            rows += 1;
            let record = json!({ "parentUuid": (rows - 1).to_string(), "type": role, "message": { "role": role, "content": content },
                "uuid": rows.to_string(), "timestamp": (start + SignedDuration::from_millis(rows * 100)).to_string(), "cwd": project, "sessionId": id });
            let line = format!("{record}\n");
            out.write_all(line.as_bytes()).unwrap();
            written += line.len();
            (written, rows)
        };
        let (mut size, mut n) = row("user", json!(first));
        while size < bytes {
            let (name, input) = match self.below(3) {
                0 => (
                    "Bash",
                    json!({ "command": format!("cargo test {}", self.words(1)) }),
                ),
                kind => (
                    if kind == 1 { "Read" } else { "Edit" },
                    json!({ "file_path": project.join(format!("src/{}.rs", self.below(200))) }),
                ),
            };
            row(
                "assistant",
                json!([{ "type": "text", "text": self.words(40) }, { "type": "tool_use", "id": n.to_string(), "name": name, "input": input }]),
            );
            let result = output.concat().repeat(1 + self.below(6) as usize);
            (size, n) = row(
                "user",
                json!([{ "type": "tool_result", "tool_use_id": n.to_string(), "content": result }]),
            );
            if self.below(6) == 0 {
                row("user", json!(self.words(30)));
            }
        }
        row("user", json!(LAST_REQUEST));
    }

    /// `count` sessions, of which every `share`th is the sandbox's project's. The first holds [`RARE`].
    pub(crate) fn sessions(&mut self, sandbox: &Sandbox, count: usize, bytes: usize, share: usize) {
        for n in 0..count {
            let project = if n % share == 0 {
                sandbox.project.clone()
            } else {
                sandbox.root.join(format!("other{}", n % share))
            };

            let first = if n == 0 {
                format!("Explain the {RARE}.")
            } else {
                self.words(20)
            };
            self.transcript(
                &folder_of(sandbox, &project).join(format!("{n:08x}.jsonl")),
                &project,
                bytes,
                &first,
            );
        }
    }

    /// This many lines, each of which is its own.
    fn code(&mut self, lines: usize) -> String {
        (0..lines)
            .map(|_| {
                format!(
                    "    let {} = 0;\n",
                    self.words(6).replace(char::is_whitespace, "_")
                )
            })
            .collect()
    }

    /// A Telegram group's export of about `bytes`, as one line.
    pub(crate) fn export(&mut self, path: &Path, bytes: usize) {
        let mut out = BufWriter::new(File::create(path).unwrap());
        write!(
            out,
            r#"{{"name":"Deck","type":"private_supergroup","id":1,"messages":["#
        )
        .unwrap();
        let (mut size, mut id) = (0, 0);
        while size < bytes {
            id += 1;
            let text = if id == 1 {
                RARE.to_owned()
            } else {
                self.words(25)
            };
            let entities = json!([{ "type": "plain", "text": text }]);
            let message = json!({ "id": id, "type": "message", "date_unixtime": (1_700_000_000 + id).to_string(), "from": "Ada", "text": text, "text_entities": entities });
            let message = format!("{}{message}", if id == 1 { "" } else { "," });
            out.write_all(message.as_bytes()).unwrap();
            size += message.len();
        }
        write!(out, "]}}").unwrap();
    }
}

/// Where Claude Code keeps the transcripts of `project`.
pub(crate) fn folder_of(sandbox: &Sandbox, project: &Path) -> PathBuf {
    let name = project.to_str().unwrap();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.path("~/.claude/projects").join(name)
}

/// `count` handovers, each of which has folded a closeout into the archive.
pub(crate) fn records(sandbox: &Sandbox, count: i64) {
    for n in 0..count {
        let at = NOW.parse::<Timestamp>().unwrap() - SignedDuration::from_hours(1 + n);
        let (stamp, head) = (
            at.strftime("%Y%m%dT%H%M%SZ"),
            format!("---\nsha: abc1234\nbranch: main\ngenerated-at: {at}"),
        );
        sandbox.write(
            &format!(".context/archive/closeouts/{stamp}-ask-closeout.md"),
            format!("{head}\nmode: ask\n---\n\n## Answer\n\n{n}\n"),
        );
        let folded = format!(
            "## Folded closeouts\n\n- `{stamp}-ask-closeout.md`: mode=ask, generated-at={at}\n"
        );
        let text = format!(
            "{head}\ntitle: Fares\n---\n\n## Summary\n\nPriced.\n\n## Next session\n\nRefund.\n\n{folded}"
        );
        sandbox.write(&format!(".context/handovers/{stamp}-fares.md"), text);
    }
}

/// Makes `count` commits, each of which adds lines to five of 25 files. Every tenth commit starts a
/// session, whose edits hold those lines.
pub(crate) fn commits(maker: &mut Maker, sandbox: &mut Sandbox, count: usize) {
    sandbox.git(&["config", "gc.auto", "0"]);
    sandbox.git(&["config", "maintenance.auto", "false"]);
    let mut files: Vec<_> = (0..25).map(|_| maker.code(200)).collect();
    let mut session = Claude::new("", "08:00");
    for number in 0..count {
        if number % 10 == 0 {
            let id = format!("{number:08}").leak();
            session = Claude::new(id, "08:00").user(maker.words(20));
        }
        for file in (0..5).map(|place| number % 5 * 5 + place) {
            let (path, added) = (format!("src/{}/{file}.rs", file % 5), maker.code(8));
            files[file] += &added;
            sandbox.write(&path, &files[file]);
            session = session
                .calls("Edit", json!({ "file_path": path, "new_string": added }))
                .result("ok", false);
        }
        session.save(sandbox);
        sandbox.commit();
    }
    sandbox.git(&["gc", "-q"]);
}

/// A repository of 1,000 files in a pack, and a session that has made its last 30 commits, of five files
/// each, and has said much on the way. Returns the session's transcript.
pub(crate) fn busy_session(maker: &mut Maker, sandbox: &Sandbox) -> PathBuf {
    let path = |n: u64| format!("src/{}/{}/{n}.rs", n % 5, n % 40);
    for n in 0..1_000 {
        sandbox.write(&path(n), maker.code(20));
    }
    sandbox.git(&["config", "gc.auto", "0"]);
    sandbox.git(&["config", "maintenance.auto", "false"]);
    sandbox.commit();
    let mut session = Claude::new("busy", "11:00");
    for _ in 0..30 {
        session = session.user(maker.words(40));
        for _ in 0..5 {
            let path = path(maker.below(1_000));
            sandbox.write(&path, maker.code(20));
            session = session.says(&maker.words(60)).edits(&path);
        }
        sandbox.commit();
        let made = sandbox.git(&["log", "-1", "--format=[main %h] %s"]);
        session = session
            .prints("git commit -am work", &made)
            .ends(&maker.words(200));
    }
    sandbox.git(&["gc", "-q"]);
    session.user(LAST_REQUEST).save(sandbox)
}

/// Adds `count` sessions of the project that were last written a year ago.
pub(crate) fn old_sessions(maker: &mut Maker, sandbox: &Sandbox, count: usize) {
    let then = NOW.parse::<Timestamp>().unwrap() - SignedDuration::from_hours(365 * 24);
    for n in 0..count {
        let path = folder_of(sandbox, &sandbox.project).join(format!("old{n:05x}.jsonl"));
        maker.transcript(&path, &sandbox.project, 2_000, "Price the fares.");
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(then.try_into().unwrap()).unwrap();
    }
}

/// Cursor's database, with about this many megabytes of other projects' conversations.
pub(crate) fn editor_database(maker: &mut Maker, sandbox: &Sandbox, megabytes: usize) {
    let mut db = rusqlite::Connection::open(
        sandbox.write("~/.config/Cursor/User/globalStorage/state.vscdb", ""),
    )
    .unwrap();
    let change = db.transaction().unwrap();
    let table = "(key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)";
    change
        .execute_batch(&format!(
            "CREATE TABLE cursorDiskKV {table}; CREATE TABLE ItemTable {table}"
        ))
        .unwrap();
    let insert = |key: String, value: &Value| {
        change
            .execute(
                "INSERT INTO cursorDiskKV VALUES (?1, ?2)",
                (key, value.to_string()),
            )
            .unwrap();
    };
    let message = json!({ "type": 2, "text": maker.words(1_600) });
    let headers: Vec<_> = (0..100)
        .map(|n| json!({ "bubbleId": n.to_string(), "type": 2 }))
        .collect();
    for id in 0..megabytes {
        let folder = json!({ "uri": { "fsPath": "/elsewhere" } });
        let about = json!({ "composerId": id.to_string(), "createdAt": 1_772_000_000_000_u64, "workspaceIdentifier": folder,
            "fullConversationHeadersOnly": headers });
        insert(format!("composerData:{id}"), &about);
        for n in 0..headers.len() {
            insert(format!("bubbleId:{id}:{n}"), &message);
        }
    }
    change.commit().unwrap();
}

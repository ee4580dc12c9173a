//! Three clones take seeded random steps with real git, and nothing needs repair by hand.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use crate::support::{Sandbox, column};

const CLONES: usize = 3;
const STEPS: usize = 200;

struct Team {
    sandbox: Sandbox,
    random: u64,
    step: usize,
    /// Whether each clone is on a branch of its own, which is called `work`.
    is_on_branch: [bool; CLONES],
    /// The words of everything that was added, each with the file that must hold them once.
    added: Vec<(&'static str, String)>,
    completed: BTreeSet<String>,
    closeouts: usize,
}

impl Team {
    fn new(seed: u64) -> Self {
        let sandbox = Sandbox::new();
        sandbox.line("init").ok();
        sandbox.write(".context/config.toml", "fold = \"all\"\n");
        sandbox.commit();
        sandbox.git(&["clone", "-q", "--bare", ".", "../origin"]);
        for clone in 0..CLONES {
            sandbox.git(&["clone", "-q", "../origin", &format!("../clone{clone}")]);
        }
        Self {
            sandbox,
            random: seed,
            step: 0,
            is_on_branch: [false; CLONES],
            added: Vec::new(),
            completed: BTreeSet::new(),
            closeouts: 0,
        }
    }

    fn below(&mut self, end: usize) -> usize {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % end
    }

    /// Goes to `clone`, a minute after the last step.
    fn enter(&mut self, clone: usize) {
        self.step += 1;
        let start: Timestamp = crate::support::NOW.parse().unwrap();
        self.sandbox
            .set_time(&(start + SignedDuration::from_mins(self.step as i64)).to_string());
        self.sandbox.project = self.sandbox.root.join(format!("clone{clone}"));
    }

    #[track_caller]
    fn git(&self, line: &str) {
        self.sandbox.git(&line.split(' ').collect::<Vec<_>>());
    }

    fn commit(&self) {
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m step-{}", self.step));
    }

    /// Entries differ in nothing but their titles, which is the hardest case for git.
    fn add(&mut self) {
        let words = format!("item-{:03}", self.step);
        let (file, command) = [
            ("TASKS.md", "add task"),
            ("TASKS.md", "add task"),
            ("CONVENTIONS.md", "add convention"),
            (
                "DECISIONS.md",
                "add decision --context Storms. --rationale Cheaper.",
            ),
            (
                "LEARNINGS.md",
                "add learning --context Fog. --lesson Slow. --application Horn.",
            ),
            ("kb/evidence-index.md", "kb evidence --source ALMANAC"),
        ][self.below(6)];
        let printed = self.sandbox.line(&format!("{command} {words}")).ok();
        if let Some(id) = printed.strip_prefix("EV-") {
            self.sandbox.write(
                &format!(".context/kb/{words}.md"),
                format!("{words} [EV-{}]\n", id.trim()),
            );
        }
        self.added.push((file, words));
    }

    fn complete(&mut self) {
        let mut open = column(&self.sandbox.json(&["task", "list"])["tasks"], "text");
        if !open.is_empty() {
            let words = open.swap_remove(self.below(open.len().min(3)));
            self.sandbox.ctx(&["task", "complete", &words]).ok();
            self.completed.insert(words);
        }
    }

    /// Moves one of a few shared sources on by a state, so that clones often move the same one.
    fn close_out(&mut self) {
        const STATES: [&str; 4] = [
            "discovered",
            "admitted",
            "highlights-extracted",
            "partially-ingested",
        ];
        let source = format!("LOG-{}", self.below(4));
        let rows = &self.sandbox.json(&["kb", "list"])["sources"];
        let now = column(rows, "source")
            .iter()
            .position(|own| *own == source)
            .map(|row| column(rows, "state").remove(row));
        let next = STATES
            .iter()
            .position(|state| Some(*state) == now.as_deref())
            .map_or(0, |place| place + 1);
        let pass = format!(
            "--pass-mode triage --reason Unsorted. --changed pass-{} --next Read.",
            self.step
        );
        self.sandbox
            .line(&format!(
                "kb-ingest closeout {pass} --coverage {source}={}",
                STATES[next.min(3)]
            ))
            .ok();
        self.closeouts += 1;
    }

    fn hand_over(&mut self) {
        let listed = || -> BTreeSet<String> {
            let texts = self
                .sandbox
                .names("handovers")
                .into_iter()
                .map(|name| self.sandbox.read(&format!(".context/handovers/{name}")));
            texts
                .flat_map(|text| {
                    text.lines()
                        .filter_map(|line| {
                            Some(line.strip_prefix("- `")?.split('`').next()?.to_owned())
                        })
                        .collect::<Vec<_>>()
                })
                .collect()
        };
        let before = listed();
        let written = self.sandbox.json(&[
            "handover",
            "write",
            "Fares",
            "--summary",
            "Priced.",
            "--next",
            "Refund.",
        ]);
        for name in written["folded"].as_array().unwrap() {
            assert!(
                !before.contains(name.as_str().unwrap()),
                "{name} is folded twice"
            );
        }
    }

    /// Joins other work in by `command`, which must not conflict, and lets doctor mend the rest.
    fn join(&self, command: &str) {
        self.git(command);
        self.sandbox.line("doctor --fix").ok();
        self.commit();
    }

    /// Brings the clone's work to the shared `main`, and takes in the others'.
    fn publish(&mut self, clone: usize) {
        self.git("fetch -q");
        let way = self.below(3);
        if !std::mem::take(&mut self.is_on_branch[clone]) {
            self.join(if way == 0 {
                "rebase -q origin/main"
            } else {
                "merge -q --no-edit origin/main"
            });
        } else {
            if way == 0 {
                self.join("rebase -q origin/main");
            }
            self.git("switch -q main");
            self.join("merge -q --no-edit origin/main");
            self.join(if way == 1 {
                "merge -q --squash work"
            } else {
                "merge -q --no-edit work"
            });
            self.git("branch -qD work");
        }
        self.git("push -q origin main");
    }

    fn take_a_step(&mut self) {
        let clone = self.below(CLONES);
        self.enter(clone);
        match self.below(20) {
            0..9 => self.add(),
            9..11 => self.complete(),
            11..13 => self.close_out(),
            13..15 => self.hand_over(),
            15..17 if !self.is_on_branch[clone] => {
                self.publish(clone);
                self.git("switch -qc work");
                self.is_on_branch[clone] = true;
            }
            15..17 => {
                self.git("fetch -q");
                return self.join("merge -q --no-edit origin/main");
            }
            _ => return self.publish(clone),
        }
        self.commit();
    }

    fn check(&self) {
        let read = |file: &str| self.sandbox.read(&format!(".context/{file}"));
        self.sandbox.line("doctor --strict").ok();
        for (file, words) in &self.added {
            let text = read(file);
            let own: Vec<_> = text
                .lines()
                .filter(|line| line.contains(words) && !line.starts_with("**"))
                .collect();
            assert_eq!(own.len(), 1, "{words} in {text}");
            assert_eq!(
                own[0].starts_with("- [x]"),
                self.completed.contains(words),
                "{text}"
            );
            if let Some(row) = own[0].strip_prefix("| EV-") {
                assert_eq!(
                    read(&format!("kb/{words}.md")),
                    format!("{words} [EV-{}]\n", &row[..3])
                );
            }
        }
        for (file, paragraphs) in [
            ("DECISIONS.md", ["Accepted", "Storms.", "Cheaper."]),
            ("LEARNINGS.md", ["Fog.", "Slow.", "Horn."]),
        ] {
            for entry in read(file).split("## [").skip(1) {
                assert_eq!(
                    paragraphs.map(|words| entry.matches(words).count()),
                    [1; 3],
                    "{entry}"
                );
            }
        }
        let closeouts = [
            self.sandbox.names("ingest/closeouts"),
            self.sandbox.names("archive/closeouts"),
        ]
        .concat();
        assert_eq!(closeouts.len(), self.closeouts);
    }
}

/// `CTX_SEED` tries another seed.
#[test]
fn three_clones_work_together_with_no_repair_by_hand() {
    let seed = std::env::var("CTX_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut team = Team::new(seed);
    for _ in 0..STEPS {
        team.take_a_step();
    }
    for clone in 0..CLONES {
        team.enter(clone);
        team.publish(clone);
    }
    assert!(team.closeouts > 0 && !team.completed.is_empty());
    team.check();
}

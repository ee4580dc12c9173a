//! The sections that come from `.context/` and the memory notes.

use ctx_store::entries::Kind;
use ctx_text::brief;
use ctx_text::document::Line;

use super::{Renderer, some_of};
use ctx_text::layout::Need;

const MAX_TASKS: usize = 10;
const MAX_SOURCES: usize = 5;

/// At most about `max` bytes of `text`, to follow a label. Each item of a list gets an indented line,
/// and so does a paragraph after one.
fn with_its_list(text: &str, max: usize) -> String {
    let text = ctx_text::Clean::new(text).start(max);
    let mut out = String::new();
    let mut is_after_gap = false;
    for line in text.lines().map(ctx_text::one_line) {
        let follows_list = is_after_gap && out.contains('\n');
        is_after_gap = line.is_empty();
        if !line.is_empty() {
            let is_item = ctx_text::markdown::list_item(&line).is_some();
            out += if is_item || follows_list { "\n  " } else { " " };
            out += &line;
        }
    }
    out
}

impl Renderer<'_> {
    pub(super) fn handover(&mut self, whole: bool) {
        let Some(handover) = &self.readback.records.handover else {
            return;
        };
        let texts = &handover.texts;
        let kind = if handover.fold { "" } else { " (a checkpoint)" };
        self.page.section(
            format!(
                "Last session: \"{}\", {}{kind}",
                brief(&texts.title, 100),
                self.readback.clock.show(handover.at)
            ),
            "handover line",
        );
        let is_current = self.readback.session.is_none() || self.readback.is_handed_over();
        let parts = [
            (
                "Summary",
                &texts.summary,
                if is_current { Need::High } else { Need::Medium },
                whole || is_current,
            ),
            (
                "Next",
                &texts.next,
                if is_current { Need::Urgent } else { Need::High },
                true,
            ),
            ("Highlights", &texts.highlights, Need::Low, whole),
            ("Open questions", &texts.open_questions, Need::Medium, whole),
        ];
        for (label, text, need, _) in parts
            .into_iter()
            .filter(|(_, text, _, shown)| *shown && !text.is_empty())
        {
            let form = |max| format!("{label}:{}", with_its_list(text, max));
            self.page.forms([
                (need, form(240)),
                (Need::Low, form(800)),
                (Need::Spare, form(2_000)),
            ]);
        }
    }

    pub(super) fn closeouts(&mut self, whole: bool) {
        let closeouts = &self.readback.records.closeouts;
        self.page.section("Unfolded closeouts", "closeout");
        let count = closeouts.unfolded.len();
        if count > 3 {
            self.page.line(
                Need::Urgent,
                format!("{count} are waiting; `ctx handover write` folds them."),
            );
        }
        for (n, pass) in closeouts.unfolded.iter().enumerate() {
            let mode = pass.pass_mode.as_ref().unwrap_or(&pass.mode);
            let form = |max| {
                let details = [
                    ("Result", &pass.result, whole),
                    ("What changed", &pass.changed, true),
                    ("Coverage", &pass.coverage, whole),
                    ("Next pass hint", &pass.next, true),
                ];
                let details = details.into_iter().filter_map(|(label, text, shown)| {
                    Some(format!(
                        "\n{label}: {}",
                        brief(
                            text.as_ref().filter(|_| shown)?.trim_start_matches("- "),
                            max
                        )
                    ))
                });
                Line::item(format!(
                    "{} ({}){}",
                    brief(&pass.name, 120),
                    brief(mode, 30),
                    details.collect::<String>()
                ))
            };
            let need = match count - n {
                1 => Need::Urgent,
                2 | 3 => Need::High,
                _ => Need::Low,
            };
            self.page
                .forms([(need, form(140)), (Need::Spare, form(600))]);
        }
        let names = |names: &[String]| some_of(names.iter().map(|name| brief(name, 120)), 8);
        if !closeouts.stranded.is_empty() {
            self.page.line(
                Need::High,
                format!(
                    "Stranded (older than the last handover; `ctx handover write --fold-all` adopts them): {}",
                    names(&closeouts.stranded)
                ),
            );
        }
        if !closeouts.interrupted.is_empty() {
            self.page.line(
                Need::Medium,
                format!(
                    "Folded but not yet archived (the next handover moves them): {}",
                    names(&closeouts.interrupted)
                ),
            );
        }
        for problem in &closeouts.malformed {
            self.page.line(
                Need::High,
                format!("Malformed: {}", brief(&problem.to_string(), 260)),
            );
        }
    }

    pub(super) fn knowledge_base(&mut self, whole: bool) {
        let kb = &self.readback.records.kb;
        self.page.section("Knowledge base", "source");
        for pass in &kb.open_passes {
            self.page.line(
                Need::Urgent,
                brief(&pass.describe(&self.readback.clock.ago(pass.at)), 500),
            );
        }
        let counts = kb.counts();
        if !whole || counts.is_empty() {
            return;
        }
        self.page
            .line(Need::Medium, format!("{counts} (`ctx kb-ingest status`)"));
        for row in kb.unfinished().take(MAX_SOURCES) {
            let next = if ctx_store::kb::is_nothing(&row.next_action) {
                String::new()
            } else {
                format!("; next: {}", row.next_action)
            };
            self.page.line(
                Need::Low,
                Line::item(brief(
                    &format!("{} is {}{next}", row.source, row.state),
                    198,
                )),
            );
        }
    }

    pub(super) fn knowledge_health(&mut self) {
        self.page.section("Knowledge health", "health line");
        for problem in &self.readback.records.knowledge_health {
            self.page.line(
                Need::Low,
                Line::item(brief(
                    &format!("{} {}", problem.path.display(), problem.cause),
                    198,
                )),
            );
        }
    }

    pub(super) fn tasks(&mut self) {
        let tasks = &self.readback.records.tasks;
        self.page.section("Active work", "task");
        for (n, task) in tasks.iter().take(MAX_TASKS).enumerate() {
            let priority = task
                .priority
                .as_ref()
                .map(|priority| format!("{} priority", brief(priority, 20)));
            let tags: Vec<_> = [
                task.in_progress.then(|| "in progress".to_owned()),
                task.blocked.then(|| "blocked".to_owned()),
                priority,
            ]
            .into_iter()
            .flatten()
            .collect();
            let tags = if tags.is_empty() {
                String::new()
            } else {
                format!(" ({})", tags.join(", "))
            };
            self.page.line(
                if n < 3 { Need::Medium } else { Need::Low },
                Line::item(format!("{}{tags}", brief(&task.text, 400))),
            );
        }
        if tasks.len() > MAX_TASKS {
            self.page.line(
                Need::Medium,
                Line::item(format!(
                    "and {} more in .context/TASKS.md",
                    tasks.len() - MAX_TASKS
                )),
            );
        }
    }

    pub(super) fn entries(&mut self) {
        let records = &self.readback.records;
        self.page.section("Recent context", "note");
        for (kind, label) in [(Kind::Decision, "Decision"), (Kind::Learning, "Learning")] {
            for (n, entry) in records
                .entries
                .iter()
                .filter(|entry| entry.kind == kind)
                .enumerate()
            {
                let date = entry
                    .at
                    .map(|at| format!(" ({})", at.strftime("%Y-%m-%d")))
                    .unwrap_or_default();
                let title = Line::item(format!("{label}{date}: {}", brief(&entry.title, 140)));
                let full = entry.gist.as_ref().map_or_else(
                    || title.clone(),
                    |gist| title.clone() + format!(" — {}", brief(gist, 200)),
                );
                self.page.forms([
                    (if n == 0 { Need::Medium } else { Need::Low }, title),
                    (Need::Spare, full),
                ]);
            }
        }
        for note in &records.notes {
            self.page.line(
                Need::Low,
                Line::item(format!("Note in {}: {}", brief(&note.file, 60), note.text)),
            );
        }
    }

    pub(super) fn unreadable(&mut self) {
        self.page.section("Not read", "unreadable file");
        let problems = self
            .readback
            .records
            .problems
            .iter()
            .map(ToString::to_string);
        for (n, problem) in self
            .readback
            .warnings
            .iter()
            .cloned()
            .chain(problems)
            .enumerate()
        {
            self.page.line(
                if n < 3 { Need::Medium } else { Need::Spare },
                Line::item(brief(&problem, 300)),
            );
        }
    }
}

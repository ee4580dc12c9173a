//! Folds steps into the entries of `ctx session show`.

use ctx_digest::{Judged, Tracker};
use ctx_step::{Action, Call, Ending, Lazy, Status, Step, What};
use ctx_text::{Clean, brief, clean};
use foldhash::HashMap;
use jiff::Timestamp;

use super::{Entry, EntryKind, Expand};

/// The most that is shown of a call's input or output on the cited line, and on any other line.
const MAX_CITED: usize = 12_000;
const MAX_LISTED: usize = 4_000;
const MAX_BRIEF: usize = 200;

/// A call that may still get a result.
struct Waiting {
    /// The place of its entry.
    place: usize,
    /// Its raw input, if its result may yet turn out to be the cited line.
    input: String,
}

pub(super) struct Entries {
    pub list: Vec<Entry>,
    /// The earliest time, since a resumed session may begin with records that were stamped anew.
    pub started: Option<Timestamp>,
    expand: Expand,
    tracker: Tracker,
    waiting: HashMap<String, Waiting>,
}

impl Entries {
    pub(super) fn new(folder: &str, expand: Expand) -> Self {
        Self {
            list: Vec::new(),
            started: None,
            expand,
            tracker: Tracker::new(folder),
            waiting: HashMap::default(),
        }
    }

    pub(super) fn add(&mut self, step: Step) {
        self.started = self.started.into_iter().chain(step.at).min();
        let judged = self.tracker.follow(&step);
        let is_cited = self.expand.line == Some(step.cite.line);
        match step.what {
            What::Request { text, .. }
            | What::Reply { text, .. }
            | What::Post { text, .. }
            | What::Plan { text, .. } => {
                self.push(EntryKind::Message, clean(text).into_owned(), &step);
            }
            What::Call(ref call) => self.call(call, &step),
            What::Result {
                call,
                status,
                output,
            } => self.result(call, status, judged, output, step.cite.line),
            What::Ended { call, output } => {
                self.result(call, Status::Unknown, judged, output, step.cite.line);
            }
            What::Answer { question, answer } => {
                self.marker(&format!("the user chose: {question} → {answer}"), &step);
            }
            What::Goal(Some(goal)) if is_cited => self.marker(&format!("goal: {goal}"), &step),
            What::Summary(text) if is_cited => {
                let entry = self.push(EntryKind::Marker, "model-written summary".into(), &step);
                entry.output = Some(bounded(text, MAX_CITED));
            }
            What::Compaction => self.marker("context compacted", &step),
            What::Reset => self.marker("context cleared", &step),
            What::TurnEnd(Ending::Interrupted) => self.marker("interrupted by the user", &step),
            What::TurnEnd(Ending::Failed(ref error)) => {
                self.marker(&format!("stopped by an error: {error}"), &step);
            }
            _ => {}
        }
    }

    fn push(&mut self, kind: EntryKind, text: String, step: &Step) -> &mut Entry {
        let place = self.list.len();
        self.list.push(Entry {
            is_users: matches!(step.what, What::Request { .. } | What::Answer { .. }),
            ..Entry::new(kind, step.what.author(), text, step.at, step.cite.line)
        });
        &mut self.list[place]
    }

    fn marker(&mut self, text: &str, step: &Step) {
        let is_cited = self.expand.line == Some(step.cite.line);
        let max = if is_cited { MAX_CITED } else { MAX_BRIEF };
        self.push(EntryKind::Marker, brief(text, max), step);
    }

    fn call(&mut self, call: &Call, step: &Step) {
        let text = brief(&call.describe(), MAX_BRIEF);
        if let Some(known) = self.waiting.get(call.id)
            && !call.id.is_empty()
        {
            // A todo is stated again only to give it its id.
            if !matches!(call.action, Action::Task { .. }) {
                self.list[known.place].text = text;
            }
            return;
        }

        let line = step.cite.line;
        let may_be_shown = self.expand.calls || self.expand.line >= Some(line);
        let waiting = Waiting {
            place: self.list.len(),
            input: if may_be_shown {
                input_of(call)
            } else {
                String::new()
            },
        };
        let room = self.expand.room(call_is_work(call), &[line]);
        let entry = self.push(EntryKind::Call, text, step);
        entry.is_work = call_is_work(call);
        entry.detail = Some("no result".to_owned());
        entry.show_input(&waiting.input, room);
        self.waiting.insert(call.id.to_owned(), waiting);
    }

    fn result(
        &mut self,
        id: &str,
        stored: Status,
        judged: Option<Judged>,
        output: Lazy,
        line: usize,
    ) {
        let Some(waiting) = self.waiting.get(id) else {
            return;
        };
        let entry = &mut self.list[waiting.place];
        entry.detail = match judged {
            Some(judged) => detail(judged.status, judged.error),
            None => detail(stored, None),
        };
        // A job has several results, and the cited one stays.
        let is_cited_already = entry.result_line.is_some() && entry.result_line == self.expand.line;
        if !is_cited_already {
            entry.result_line = Some(line);
            let room = self.expand.room(entry.is_work, &[entry.line, line]);
            entry.show_input(&waiting.input, room);
            if let Some(room) = room {
                let output = bounded(&output.read(), room);
                entry.output = (!output.is_empty()).then_some(output);
            }
        }
        if stored != Status::Unknown {
            self.waiting.remove(id);
        }
    }
}

impl Expand {
    /// How much is shown of the input and the output of a call that is on these `lines`, if any.
    fn room(self, is_work: bool, lines: &[usize]) -> Option<usize> {
        if self.line.is_some_and(|line| lines.contains(&line)) {
            Some(MAX_CITED)
        } else {
            (self.calls && is_work).then_some(MAX_LISTED)
        }
    }
}

impl Entry {
    /// Adds the call's `input`, unless there is no `room` or its text says it all.
    fn show_input(&mut self, input: &str, room: Option<usize>) {
        if let Some(room) = room {
            let input = bounded(input, room);
            // A script is named by its first line, since it follows with its line ends.
            if let Some((first, _)) = input.split_once('\n')
                && self.text == brief(&input, MAX_BRIEF)
            {
                self.text = format!("{} …", brief(first, MAX_BRIEF));
            }
            self.input = (!input.is_empty() && input != self.text).then_some(input);
        }
    }
}

fn call_is_work(call: &Call) -> bool {
    matches!(call.action, Action::Shell(_) | Action::Edit(_))
}

/// The whole command, the edit as a diff, or else every text in the call's arguments.
fn input_of(call: &Call) -> String {
    let own = match call.action {
        Action::Shell(command) => command.clone(),
        Action::Edit(_) => call.diff.read(),
        _ => String::new(),
    };
    if own.is_empty() {
        call.input.read()
    } else {
        own
    }
}

fn bounded(text: &str, max: usize) -> String {
    Clean::new(text.trim_end()).ends(max).into()
}

fn detail(status: Status, error: Option<Clean>) -> Option<String> {
    Some(match (status, error) {
        (Status::Ok | Status::Unknown, _) => return None,
        (Status::Failed, Some(error)) => format!("failed: {}", error.brief(MAX_BRIEF)),
        (Status::Failed, None) => "failed".to_owned(),
        (Status::Rejected, _) => "refused".to_owned(),
        (Status::Interrupted, _) => "interrupted".to_owned(),
    })
}

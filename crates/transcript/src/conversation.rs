//! Folds steps into the events of a [`Conversation`], for browsing and search.

use ctx_step::step;
use ctx_step::step::{Step, What};
use ctx_step::{Action, Call, Conversation, Event, Kind, Outcome, Rewinds, Status};
use foldhash::HashMap;

use crate::reader::{Reader, Summary};
use crate::{Result, Source};

/// [`Source::read`] takes this many bytes from the end, and more only if they hold no request.
pub const WINDOW: u64 = 32 << 20;
/// [`Source::scan`] hands over the events of this many bytes at a time.
const SLICE: u64 = 16 << 20;
/// A brief read keeps this many bytes of a command's output.
const BRIEF_OUTPUT: usize = 4_000;

/// How much of each tool call to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// What it did and how it ended.
    Brief,
    /// Its arguments and output too.
    Full,
}

/// A place between two lines of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// How many bytes come before it.
    pub offset: u64,
    /// How many lines come before it.
    pub line: usize,
}

struct Events {
    detail: Detail,
    list: Vec<Event>,
    /// The place of each call in the list, by its id.
    calls: HashMap<String, usize>,
    rewinds: Rewinds,
}

impl Events {
    fn new(detail: Detail) -> Self {
        Self {
            detail,
            list: Vec::new(),
            calls: HashMap::default(),
            rewinds: Rewinds::default(),
        }
    }

    fn add(&mut self, step: Step) {
        self.rewinds.follow(&step);
        let kind = match step.what {
            What::Request { text, sender } => Kind::User {
                text: text.to_owned(),
                sender: sender.cloned(),
            },
            What::Reply { text, closes } => Kind::Assistant {
                text: text.to_owned(),
                closes,
            },
            What::Post { text, from } => Kind::Post {
                text: text.to_owned(),
                from: from.to_owned(),
            },
            What::Plan { text, .. } => Kind::Post {
                text: text.to_owned(),
                from: step::APPROVED_PLAN.to_owned(),
            },
            What::Answer { question, answer } => Kind::Choice(format!("{question} → {answer}")),
            What::Compaction => Kind::Compaction {
                summary: String::new(),
            },
            What::Reset => Kind::Reset,
            What::TurnEnd(ending) => Kind::TurnEnd(ending),
            What::Call(ref call) => return self.call(call, &step),
            What::Result {
                call,
                status,
                output,
            } => return self.result(call, status, output, &step),
            What::Ended { call, output } => {
                return self.result(call, Status::Unknown, output, &step);
            }
            What::Todos(_) | What::Overwrites { .. } => return,
            What::Summary(text) => return self.summary(text),
            What::Rewind { .. } | What::Rejoin { .. } | What::Continues { .. } => return,
            What::Background { .. } | What::Goal(_) | What::Moved(_) | What::Branch(_) => return,
        };
        self.list.push(Event::new(step.at, step.cite.line, kind));
    }

    fn find_call(&mut self, id: &str) -> Option<&mut Call> {
        match &mut self.list.get_mut(*self.calls.get(id)?)?.kind {
            Kind::Call(call) => Some(call),
            _ => None,
        }
    }

    fn call(&mut self, call: &step::Call, step: &Step) {
        if !call.id.is_empty()
            && let Some(known) = self.find_call(call.id)
        {
            match (&mut known.action, call.action) {
                (Action::Task { id, .. }, Action::Task { id: given, .. }) => id.clone_from(given),
                (action, restated) => action.clone_from(restated),
            }
            return;
        }
        let input = match self.detail {
            Detail::Full => call.input.read(),
            Detail::Brief => String::new(),
        };
        let new = Call {
            tool: call.tool.to_owned(),
            action: call.action.clone(),
            input,
            outcome: None,
        };
        self.calls.insert(call.id.to_owned(), self.list.len());
        self.list
            .push(Event::new(step.at, step.cite.line, Kind::Call(new)));
    }

    fn result(&mut self, id: &str, status: Status, output: step::Lazy, step: &Step) {
        if !self.calls.contains_key(id) {
            // The call lies before the part that was read.
            let unknown = step::Call {
                id,
                tool: "",
                action: &Action::Other(String::new()),
                folder: None,
                input: step::Lazy::EMPTY,
                added: step::Lazy::EMPTY,
            };
            self.call(&unknown, step);
        }
        let detail = self.detail;
        let Some(call) = self.find_call(id) else {
            return;
        };
        let commits = call
            .command()
            .is_some_and(|line| line.contains("git commit"));
        let says_more =
            status == Status::Failed || commits || call.hides_status() || call.opens_link();
        let output = match detail {
            // A line is picked out of a failure's output, and may be one of a private key's.
            Detail::Full if status == Status::Failed => ctx_text::Clean::new(&output.read()).into(),
            Detail::Full => output.read(),
            Detail::Brief if says_more => ctx_text::Clean::new(&output.read())
                .ends(BRIEF_OUTPUT)
                .into(),
            Detail::Brief => String::new(),
        };
        call.outcome = Some(Outcome {
            status,
            output,
            at: step.at,
            line: step.cite.line,
        });
    }

    fn summary(&mut self, text: &str) {
        if let Some(Kind::Compaction { summary }) = self.list.last_mut().map(|last| &mut last.kind)
        {
            text.clone_into(summary);
        }
    }
}

impl Source {
    /// The whole conversation, however long it is.
    pub fn read_whole(&self) -> Result<Conversation> {
        self.read_to_end(Reader::new(self)?)
    }

    /// Yields the steps of its own file from the record at `start` on. A session that can only be
    /// read whole yields them all.
    pub fn steps_from(&self, start: step::Cite, sink: &mut dyn FnMut(Step)) -> Result<()> {
        let mut reader = Reader::new(self)?;
        if !self.is_read_whole() {
            reader.seek(Position {
                offset: start.offset,
                line: start.line.saturating_sub(1),
            })?;
        }
        while reader.advance(u64::MAX, sink)? {}
        reader.finish(sink);
        Ok(())
    }

    /// The events in the last `window` bytes. If that is not all, their lines count from there.
    pub fn read_last(&self, window: u64) -> Result<Conversation> {
        let mut reader = Reader::new(self)?;
        let skipped = reader.skip_to_last(window)?;
        let mut conversation = self.read_to_end(reader)?;
        if skipped > 0 {
            let (read, total) = (window >> 20, (window + skipped).div_ceil(1 << 20));
            conversation.coverage.cut =
                Some(format!("only the last {read} of {total} MiB were read"));
        }
        Ok(conversation)
    }

    fn read_to_end(&self, mut reader: Reader) -> Result<Conversation> {
        let mut events = Events::new(Detail::Brief);
        while reader.advance(u64::MAX, &mut |step| events.add(step))? {}
        let (summary, _) = reader.finish(&mut |step| events.add(step));
        Ok(self.conversation(summary, events))
    }

    /// Hands over every event of its own file from `start` on, a slice at a time so that memory
    /// stays flat. Returns where to go on from once more is written. A session in a database is
    /// always read whole.
    pub fn scan(
        &self,
        start: Position,
        detail: Detail,
        mut each: impl FnMut(Conversation),
    ) -> Result<Position> {
        let mut reader = Reader::new(self)?;
        reader.seek(start)?;
        let (mut events, mut reported) = (Events::new(detail), (0, 0));
        let mut hand_over = |mut summary: Summary, events: Events| {
            let coverage = &mut summary.coverage;
            let before = std::mem::replace(&mut reported, (coverage.records, coverage.damaged));
            coverage.records -= before.0;
            coverage.damaged -= before.1;
            each(self.conversation(summary, events));
        };
        while reader.advance(SLICE, &mut |step| events.add(step))? {
            let slice = std::mem::replace(&mut events, Events::new(detail));
            hand_over(reader.summary(), slice);
        }
        let (summary, end) = reader.finish(&mut |step| events.add(step));
        hand_over(summary, events);
        Ok(end)
    }

    fn conversation(&self, summary: Summary, mut events: Events) -> Conversation {
        for event in &mut events.list {
            event.rewound = events.rewinds.abandon(event.line);
        }
        Conversation {
            agent: self.agent(),
            path: self.path.clone(),
            about: summary.about,
            events: events.list,
            coverage: summary.coverage,
        }
    }
}

//! The start, resumption, compaction and end of a coding agent's session.

use std::path::Path;
use std::time::Duration;

use crate::Marks;
use crate::wire::Moment;
use ctx_readback::Readback;
use ctx_sessions::choice::Wait;
use ctx_sessions::{Occasion, Result, Wanted};
use ctx_store::settings::Start;
use ctx_transcript::Source;
use ctx_transcript::reader::Reader;
use ctx_transcript::spec::Starts;

use crate::{Hook, READBACK, carry, checkpoint, compaction};

const OUT_OF_TIME: &str = "The context was compacted, and recovering it took too long. \
    `ctx remember` shows where the work stood.";
/// In one terminal, the next session starts within this time of the end of the last.
const MOVE_TAKES: Duration = Duration::from_secs(30);

/// Leads a readback that a host may hand to a sub-agent under its parent's id.
const MAY_BE_A_SUBAGENT: &str =
    "If you are a sub-agent, what follows is your parent's work and not your task.";

impl Hook<'_> {
    pub(crate) fn answer(&mut self) -> Result<Option<String>> {
        let (event, dialect) = (&self.shared.event, self.shared.dialect());
        let serves_chats = event.agent.is_some_and(|spec| spec.serves_chats);
        match event.payload.moment() {
            Moment::Prompt(prompt) if serves_chats => self.chat_prompt(prompt),
            // What the host would drop now is said with the next prompt.
            moment @ (Moment::Resume | Moment::Start { cleared: true })
                if matches!(dialect.starts, Starts::HeardIfNew | Starts::Dropped) =>
            {
                self.marks.deferred_resume = Some(moment == Moment::Resume);
                Ok(None)
            }
            Moment::Start { .. } if dialect.starts == Starts::Dropped => {
                self.marks.deferred_start = true;
                Ok(None)
            }
            Moment::Start { cleared } => self.start(cleared),
            Moment::Resume => self.resume(),
            Moment::Compacting => {
                self.marks.is_compacting = dialect.omits_compactions;
                Ok(None)
            }
            Moment::Prompt(_) | Moment::AfterTool if self.marks.is_compacting => self.compacted(),
            Moment::Compacted => self.compacted(),
            Moment::Prompt(_) | Moment::AfterTool
                if self.has_new_compaction() && !std::mem::take(&mut self.marks.announced) =>
            {
                self.compacted()
            }
            Moment::Prompt(prompt) => {
                let text = self.prompt(prompt)?;
                let is_start = std::mem::take(&mut self.marks.deferred_start);
                match (text, self.marks.deferred_resume.take()) {
                    (None, Some(true)) => self.resume(),
                    (None, Some(false)) => self.start(true),
                    (None, None) if is_start => self.start(false),
                    (text, _) => Ok(text),
                }
            }
            Moment::AfterTool
                if dialect.starts == Starts::Unreported && self.saved == Marks::default() =>
            {
                let text = self.start(false);
                self.marks.tell("a start");
                text
            }
            Moment::Other if event.payload.is_end() => self.end().map(|()| None),
            Moment::AfterTool | Moment::Other => Ok(None),
        }
    }

    /// The session that the event is about.
    pub(crate) fn own(&self) -> Wanted {
        let payload = self.shared.event.payload;
        match (payload.session_id.clone(), payload.transcript_path.clone()) {
            (None, None) => Wanted::Newest,
            (id, path) => Wanted::Own {
                id: id.unwrap_or_default(),
                path,
            },
        }
    }

    /// Whether a script or another agent drives the session, by its environment or its transcript.
    pub(crate) fn is_unattended(&self) -> bool {
        let transcript = self.shared.event.payload.transcript_path.as_deref();
        let is_unattended = (self.shared.dialect().is_scripted)(self.shared.surroundings.homes())
            || transcript.and_then(starts_unattended) == Some(true);
        if is_unattended {
            tracing::debug!("nobody is at the terminal, so no other session's work is handed over");
        }
        is_unattended
    }

    fn has_new_compaction(&mut self) -> bool {
        let transcript = self.shared.event.payload.transcript_path.as_ref();
        let found =
            transcript.and_then(|path| ctx_transcript::compacted_since(path, self.marks.searched));
        let Some((is_compacted, searched)) = found else {
            return false;
        };
        self.marks.searched = Some(searched);
        is_compacted
    }

    /// Notes that the compaction is answered. If time runs out later, the next prompt must not wait
    /// for the same one again.
    fn note_compaction(&mut self) {
        if self.shared.event.payload.moment() == Moment::Compacted {
            let is_early = self.shared.dialect().announces_compaction_early;
            self.marks.announced = !self.has_new_compaction() && is_early;
        }
        self.marks.is_compacting = false;
        self.marks.forget_told();
        self.marks.tell(READBACK);
        self.save_marks();
    }

    fn compacted(&mut self) -> Result<Option<String>> {
        let id = self.shared.event.payload.session_id.as_deref();
        let was_ours = id.is_some_and(|id| compaction::was_ours(&self.shared.journal, id));
        if !was_ours {
            (self.shared.event.so_far)(OUT_OF_TIME);
        } else if !self.shared.surroundings.wants_checkpoint() {
            self.note_compaction();
            return Ok(None);
        }

        let (shared, own) = (self.shared, self.own());
        let context = shared.context().inspect_err(|_| self.note_compaction())?;
        let mut is_own = false;
        let mut wait = Wait::No;
        let readback = Readback::gather(context, || {
            // This searches the end of the transcript, so it waits until git is at work beside it.
            self.note_compaction();
            let choice = ctx_sessions::choose(context, &own, &Occasion::Compaction)?;
            is_own = choice.is_own();
            wait = choice.awaits_subagent(context.clock.now);
            Ok(choice)
        })?;
        if wait == Wait::Yes || (!is_own && self.is_unattended()) {
            tracing::debug!("the compaction is a sub-agent's or a script's");
            return Ok(None);
        }

        let text = if was_ours {
            None
        } else if wait == Wait::Perhaps {
            let text = self.render(context, &readback);
            text.map(|text| format!("{MAY_BE_A_SUBAGENT}\n\n{text}"))
        } else {
            self.render(context, &readback)
        };
        if is_own && self.shared.surroundings.wants_checkpoint() && !self.is_unattended() {
            if let Some(text) = &text {
                (self.shared.event.so_far)(text);
            }
            checkpoint::write(context, &readback);
        }
        Ok(text)
    }

    /// The name of the note by which a session tells its successor in the terminal who it was.
    fn parting_note(&self) -> String {
        format!(
            "cleared {} {:?}",
            self.shared.host_name(),
            self.shared.event.payload.cwd
        )
    }

    /// Notes which session this one's terminal has just left, by `/clear` or `/resume`, and returns
    /// its id. The terminal's MCP server knows only the id that it was started with.
    fn take_over_terminal(&self) -> Option<String> {
        let journal = &self.shared.journal;
        let id = self.shared.event.payload.session_id.as_deref();
        let id = id.unwrap_or_default();
        let left = journal.take_note(&self.parting_note(), id, MOVE_TAKES)?;
        journal.record_successor(&left, id);
        Some(left)
    }

    fn start(&mut self, is_cleared: bool) -> Result<Option<String>> {
        let (journal, payload) = (&self.shared.journal, self.shared.event.payload);
        journal.forget_old_sessions();
        self.marks.forget_told();
        if self.is_unattended() {
            return Ok(None);
        }
        let context = self.shared.context()?;
        let id = payload.session_id.clone().unwrap_or_default();
        if !is_cleared
            && carry::was_announced(journal, self.shared.host_name(), context.project, &id)
        {
            tracing::debug!("the session's first prompt carries the readback");
            return Ok(None);
        }

        let occasion = if is_cleared {
            Occasion::Clear(self.take_over_terminal())
        } else {
            Occasion::Start
        };
        let choose = || ctx_sessions::choose(context, &Wanted::Before { id }, &occasion);
        Ok(match context.project.settings.start {
            Start::Off => None,
            Start::Short => {
                let readback = Readback::gather_short(context, choose)?.without_settled_session();
                self.brief(context, &readback)
            }
            Start::Full => {
                self.marks.tell(READBACK);
                let readback = Readback::gather(context, choose)?.without_settled_session();
                self.render(context, &readback)
            }
        })
    }

    fn resume(&mut self) -> Result<Option<String>> {
        self.take_over_terminal();
        let context = self.shared.context()?;
        let choice = ctx_sessions::choose(context, &self.own(), &Occasion::Compaction)?;
        Ok(ctx_readback::meanwhile(context, &choice))
    }

    fn end(&mut self) -> Result<()> {
        let payload = self.shared.event.payload;
        if payload.has_successor()
            && let Some(id) = &payload.session_id
        {
            self.shared.journal.leave_note(&self.parting_note(), id);
        }
        if !self.shared.surroundings.wants_checkpoint() || self.is_unattended() {
            return Ok(());
        }
        let (context, mut is_own) = (self.shared.context()?, false);
        let readback = Readback::gather(context, || {
            let choice = ctx_sessions::choose(context, &self.own(), &Occasion::Compaction)?;
            is_own = choice.is_own();
            Ok(choice)
        })?;
        if is_own {
            checkpoint::write(context, &readback);
        }
        Ok(())
    }
}

/// Whether the start of a transcript says that it is a script's or a sub-agent's.
fn starts_unattended(transcript: &Path) -> Option<bool> {
    const START: u64 = 32 << 10;
    let source = Source::open(transcript).ok()?.into_iter().next();
    let source = source.filter(|source| !source.in_database())?;
    let mut reader = Reader::new(&source).ok()?;
    reader.advance(START, &mut |_| {}).ok()?;
    Some(reader.summary().is_scripted || source.about.parent.is_some())
}

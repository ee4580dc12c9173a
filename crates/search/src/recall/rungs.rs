//! The rungs of the ladder, each read only when it is reached, and the guard on what each may hold.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::NoteFile;
use ctx_channel::{Depth, Export};
use ctx_digest::Limits;
use ctx_step::{Address, Gap};
use ctx_text::{count, markdown};
use ctx_transcript::{Source, openclaw};
use jiff::Timestamp;
use rayon::prelude::*;

use super::indexed;
use super::judge::Judge;
use super::stretch::{Collector, Message, Part, Stretch, name_of};
use crate::index::Index;
use crate::scope;
use ctx_sessions::chat::{Chats, History, Records};
use ctx_sessions::withhold::{Filtered, fold_end_within};
use ctx_sessions::{Channel, Choice, Context, Result};

/// How many messages count as the latest.
pub(super) const LATEST: usize = 20;
/// A hook leaves the index alone, and reads the newest other sessions up to this many bytes.
const MAX_BYTES_IN_HOOK: u64 = 96 << 20;

pub(super) struct Rung {
    pub name: String,
    pub stretches: Vec<Stretch>,
}

pub(super) struct Ladder<'a> {
    pub context: Context<'a>,
    step: usize,
    terms: Vec<String>,
    chats: Option<Chats>,
    address: Option<Address>,
    /// Others can read the answer. A channel that is not known to be a direct chat counts as a group.
    in_group: bool,
    channel_name: Option<String>,
    pub own: Stretch,
    own_export: Option<PathBuf>,
    /// False for a chat of which there is only what its platform gave.
    has_transcript: bool,
    own_sessions: Vec<(PathBuf, String)>,
    /// The channel that a thread is in.
    pub parent: Option<Stretch>,
    pub withheld: Vec<String>,
    pub warnings: Vec<String>,
}

/// All of a session, or in a hook as much of its end as there is time for.
fn read(
    source: &Source,
    context: Context,
    allow_private: bool,
) -> ctx_transcript::Result<Filtered<Collector>> {
    let window = context.deadline.map_or(u64::MAX, |_| MAX_BYTES_IN_HOOK);
    let limits = Limits {
        allow_private,
        ..Limits::default()
    };
    fold_end_within(
        source,
        window,
        &limits,
        Collector::default,
        |collector, step| {
            collector.add(&step, &source.path);
        },
    )
}

pub(super) fn read_other(source: &Source, context: Context) -> Option<Stretch> {
    let collector = read(source, context, true).ok()?.folded;
    Some(collector.finish(name_of(source), false))
}

fn of_history(history: &History, is_own: bool) -> Stretch {
    let mut collector = Collector::default();
    for (step, path) in &history.steps {
        step.lend(|step| collector.add(&step, path));
    }
    collector.finish(history.chat.label(), is_own)
}

/// Keeps as many of the newest of `sources` as a hook has time to read.
fn keep_newest(sources: &mut Vec<Source>) {
    sources.sort_by_key(|source| std::cmp::Reverse(source.modified));
    let mut room = MAX_BYTES_IN_HOOK;
    sources.retain(|source| {
        let fits = room > 0;
        room = room.saturating_sub(source.size);
        fits
    });
}

/// Where the ladder starts.
pub(super) enum Foot<'a> {
    Channel(&'a Channel),
    Session(&'a Choice),
}

/// The sessions that coding agents have had in this project, identified.
fn coding_sessions(context: Context, warnings: &mut Vec<String>) -> Vec<Source> {
    let scope = context.project.scope();
    let mut found = context.find(scope);
    found.sources.retain(|source| !source.spec().serves_chats);
    let listed = context.project.catalog().identify(found.sources, warnings);
    let sources = listed.into_iter().map(|it| *it.source);
    sources.filter(|it| scope.holds(it)).collect()
}

fn identity(source: &Source) -> (PathBuf, String) {
    (source.path.clone(), source.about.id.clone())
}

impl<'a> Ladder<'a> {
    pub(super) fn new(context: Context<'a>, foot: Foot, message: &str) -> Result<Self> {
        let (withheld, warnings, own_sessions) = Default::default();
        let mut ladder = Self {
            context,
            step: 0,
            terms: ctx_intent::key_terms(&crate::without_days(message)),
            chats: None,
            address: None,
            in_group: false,
            channel_name: None,
            own: Stretch::default(),
            own_export: None,
            has_transcript: true,
            own_sessions,
            parent: None,
            withheld,
            warnings,
        };
        match foot {
            Foot::Channel(channel) => ladder.enter_channel(channel)?,
            Foot::Session(choice) => ladder.enter_session(choice),
        }
        // A message is not its own answer, and neither is what the agent said when it could not place it.
        let is_asked =
            |own: &Message| own.part == Part::Request && markdown::same_title(&own.text, message);
        let messages = &mut ladder.own.messages;
        if let Some(last) = messages
            .iter()
            .rposition(|own| own.part == Part::Request)
            .filter(|last| is_asked(&messages[*last]))
        {
            let later = messages
                .split_off(last)
                .into_iter()
                .filter(|own| own.part == Part::Post);
            messages.extend(later);
        }
        Ok(ladder)
    }

    fn enter_session(&mut self, choice: &Choice) {
        self.own.source = "this session".to_owned();
        self.warnings.extend_from_slice(&choice.warnings);
        let Some(source) = choice
            .chosen
            .as_ref()
            .and_then(|chosen| chosen.source.as_ref())
        else {
            return;
        };
        self.own_sessions.push(identity(source));
        let Filtered {
            folded, summary, ..
        } = match read(source, self.context, self.context.allow_private) {
            Ok(read) => read,
            Err(error) => return self.warnings.push(error.to_string()),
        };
        let gap = summary.coverage.cut.filter(|gap| *gap != Gap::Private);
        self.warnings.extend(gap.map(|gap| gap.to_string()));
        self.own = folded.finish(name_of(source), choice.is_own);
        self.in_group = summary.about.chat.is_some_and(|chat| !chat.is_private());
    }

    fn enter_channel(&mut self, channel: &Channel) -> Result<()> {
        let (chats, allow_private) = (Chats::read(self.context), self.context.allow_private);
        let depth = Depth {
            since: Timestamp::MIN,
            limit: None,
            allow_private,
            replies: true,
        };
        let mut records = Records::read(self.context, &chats, channel, depth)?;
        self.in_group = !records.history.chat.is_private() || records.history.session.is_none();
        self.address = records.history.chat.address.clone();
        records.merge(allow_private);
        let Records { history, outside } = records;
        self.own = of_history(&history, true);
        if let Some(address) = &self.address {
            let parent = || {
                of_history(
                    &chats.history(&address.without_thread(), Timestamp::MIN, allow_private),
                    false,
                )
            };
            self.parent = address.thread.is_some().then(parent);
            let has_address = |source: &&Source| {
                source
                    .about
                    .chat
                    .as_ref()
                    .is_some_and(|chat| chat.address.is_some())
            };
            self.own_sessions = chats
                .sessions_at(address)
                .into_iter()
                .filter(has_address)
                .map(identity)
                .collect();
        }
        if let Channel::Export { path, .. } = channel {
            self.own_export = Some(path.clone());
        }
        if outside
            .reading
            .as_ref()
            .is_some_and(|reading| reading.thread.is_some())
        {
            self.parent.get_or_insert_default();
        }
        if history.session.is_none() && self.own_export.is_none() {
            self.has_transcript = false;
            self.warnings.extend(
                outside
                    .reading
                    .iter()
                    .flat_map(|reading| reading.limits.clone()),
            );
            self.warnings.extend(
                outside
                    .failure
                    .clone()
                    .filter(|_| !outside.has_failed() && outside.reading.is_none()),
            );
        }
        self.withheld
            .extend(history.coverage.cut.map(|gap| gap.to_string()));
        self.warnings
            .extend(chats.warnings.iter().cloned().chain(outside.warnings()));
        (self.channel_name, self.chats) = (history.chat.name, Some(chats));
        Ok(())
    }

    /// What the exports at `paths` hold of the message's key terms.
    fn sift<'p>(&mut self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for path in paths.into_iter().filter(|_| !self.terms.is_empty()) {
            let export = Export::at(path, &self.context.clock.zone);
            match export.and_then(|export| {
                super::exports::sift(&export, &self.terms, self.context.allow_private)
            }) {
                Ok(sifted) => {
                    stretches.extend(sifted.stretches);
                    self.warnings.extend(sifted.faults);
                    self.withheld.extend(
                        sifted
                            .withheld_private
                            .then(|| format!("private chats in {}", path.display())),
                    );
                }
                Err(error) => self.warnings.push(error.to_string()),
            }
        }
        stretches
    }

    /// Whether sources that cannot be told apart by privacy may be searched.
    pub(super) fn may_search_everything(&self) -> bool {
        !self.in_group || self.context.allow_private
    }

    pub(super) fn next(&mut self, judge: &mut Judge) -> Option<Rung> {
        loop {
            self.step += 1;
            let (name, stretches) = match self.step {
                _ if self.step > 1
                    && self
                        .context
                        .deadline
                        .is_some_and(|deadline| Instant::now() > deadline) =>
                {
                    return None;
                }
                1 => (
                    format!("the latest messages of {}", self.own.source),
                    self.recent(),
                ),
                2 if self.has_transcript => ("its whole transcript".to_owned(), self.whole()),
                2 => (
                    format!(
                        "all that could be read of it ({})",
                        count(self.own.messages.len(), "message")
                    ),
                    self.whole(),
                ),
                3 if self.address.is_some() => (
                    "its notes in memory/channel_context".to_owned(),
                    self.read_notes(|ladder, note| ladder.is_channel_note(note)),
                ),
                3 => continue,
                4 => self.other_sessions(judge),
                5 => (
                    "the active context, and today's and yesterday's notes".to_owned(),
                    self.read_notes(Self::is_current_note),
                ),
                6 => (
                    "other notes and .context/".to_owned(),
                    self.read_notes(|ladder, note| {
                        !ladder.is_current_note(note) && !ladder.is_channel_note(note)
                    }),
                ),
                _ => return None,
            };
            return Some(Rung { name, stretches });
        }
    }

    fn whole(&mut self) -> Vec<Stretch> {
        let exported = self.sift(&self.own_export.clone());
        std::iter::once(self.own.clone())
            .chain(self.parent.clone())
            .chain(exported)
            .collect()
    }

    fn recent(&self) -> Vec<Stretch> {
        let (older, latest) = self
            .own
            .messages
            .split_at(self.own.messages.len().saturating_sub(LATEST));
        let messages = older
            .iter()
            .filter(|message| message.part == Part::Parent)
            .take(1)
            .chain(latest)
            .cloned()
            .collect();
        vec![Stretch {
            source: self.own.source.clone(),
            messages,
        }]
    }

    fn other_sessions(&mut self, judge: &mut Judge) -> (String, Vec<Stretch>) {
        let (context, may_read_coding) = (self.context, self.may_search_everything());
        let chats = self.chats.get_or_insert_with(|| Chats::read(context));
        let others = chats
            .sessions
            .iter()
            .filter(|source| !self.own_sessions.contains(&identity(source)));
        let (mut sources, private): (Vec<_>, Vec<_>) = others
            .cloned()
            .partition(|source| context.allow_private || !source.may_be_private());
        self.withheld.extend(
            private
                .iter()
                .any(|source| {
                    source
                        .about
                        .chat
                        .as_ref()
                        .is_none_or(ctx_step::Chat::is_private)
                })
                .then(|| "private chats".to_owned()),
        );
        let cache = context.project.cache();
        let cache = cache.filter(|_| context.deadline.is_none() && !judge.has_no_terms());
        let (coding, index) = ctx_sessions::threads::join(
            || may_read_coding.then(|| coding_sessions(context, &mut self.warnings)),
            || cache.map(Index::open),
        );
        match coding {
            Some(mut coding) => {
                coding.retain(|it| !self.own_sessions.contains(&identity(it)));
                sources.append(&mut coding);
            }
            None => self.withheld.push("coding agents' transcripts".to_owned()),
        }
        let mut name = count(sources.len(), "other session");
        let mut stretches = match index {
            _ if judge.has_no_terms() || sources.is_empty() => Vec::new(),
            Some(index) => match indexed::candidates(index, sources, judge) {
                Ok(candidates) => {
                    judge.pass_over(&candidates.passed_over);
                    self.warnings.extend(candidates.warnings);
                    candidates.stretches
                }
                Err(error) => {
                    self.warnings.push(format!("{name}: {error}"));
                    Vec::new()
                }
            },
            None => {
                let total = sources.len();
                keep_newest(&mut sources);
                if sources.len() < total {
                    name = format!("the newest {} of {name}", sources.len());
                }
                let read = |source| read_other(source, context);
                sources.par_iter().filter_map(read).collect()
            }
        };
        let posts = chats
            .posts
            .iter()
            .filter(|post| context.allow_private || chats.is_group(&post.to));
        stretches.extend(posts.map(|post| Stretch {
            source: post.to.to_string(),
            messages: vec![Message {
                part: Part::Post,
                author: post.from.name().to_owned(),
                text: post.text.clone(),
                at: post.at,
                path: post.path.clone(),
                line: 1,
                in_context: false,
            }],
        }));
        let exports = context.access.map_or(&[][..], |access| &access.exports);
        stretches.extend(self.sift(exports));
        (
            if exports.is_empty() {
                name
            } else {
                format!("{name} and {}", count(exports.len(), "export"))
            },
            stretches,
        )
    }

    fn is_channel_note(&self, note: &NoteFile) -> bool {
        let stem = note.path.file_stem().unwrap_or_default().to_string_lossy();
        let names = self.channel_name.iter().cloned().chain(
            self.address
                .iter()
                .flat_map(|address| [address.id.clone(), address.to_string()]),
        );
        note.path
            .parent()
            .is_some_and(|folder| folder.ends_with("channel_context"))
            && names
                .into_iter()
                .any(|name| markdown::same_title(&name, &stem))
    }

    fn is_current_note(&self, note: &NoteFile) -> bool {
        ctx_store::notes::current_names(self.context.clock.today())
            .iter()
            .any(|name| {
                note.path
                    .ends_with(Path::new(ctx_store::notes::FOLDER).join(name))
            })
    }

    fn read_notes(&mut self, wanted: impl Fn(&Self, &NoteFile) -> bool) -> Vec<Stretch> {
        let workspaces = openclaw::workspaces(self.context.homes);
        let mut files = scope::of_store(self.context.project);
        files.extend(
            workspaces
                .iter()
                .flat_map(|workspace| scope::of_workspace(workspace, self.in_group)),
        );
        files.retain(|note| wanted(self, note));
        // A direct chat may see what was noted at a reset, unless that was of somebody else's.
        let direct = self.address.as_ref().filter(|_| !self.in_group);
        let is_allowed = |note: &NoteFile| {
            !note.private
                || self.context.allow_private
                || direct.is_some_and(|own| !scope::is_of_others(note, own))
        };
        let listed = files.len();
        files.retain(is_allowed);
        self.withheld
            .extend((files.len() < listed).then(|| "personal and reset notes".to_owned()));
        let roots: Vec<_> = workspaces
            .iter()
            .map(PathBuf::as_path)
            .chain([self.context.project.store.project()])
            .collect();
        let read = |note: &NoteFile| {
            let message = |passage| Message::of(passage, &note.path);
            let name = roots
                .iter()
                .find_map(|root| note.path.strip_prefix(root).ok())
                .unwrap_or(&note.path);
            Some(Stretch {
                source: ctx_files::path::with_slashes(name),
                messages: note.passages().ok()?.into_iter().map(message).collect(),
            })
        };
        files.par_iter().filter_map(read).collect()
    }
}

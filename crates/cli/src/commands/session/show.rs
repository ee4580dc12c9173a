use anyhow::{Result, ensure};
use ctx_readback::{Entry, EntryKind, Expand, Transcript};
use ctx_sessions::Project;
use ctx_text::document::{self, Document, Line, Span};
use ctx_text::marker::NOTICE;
use ctx_text::shell::Suggestion;
use ctx_text::time::Clock;
use ctx_text::{brief, count};
use serde_json::{Value, json};

use crate::app::App;

/// A page stays under what an agent's shell tool returns whole.
const PAGE_BYTES: usize = 20_000;
/// How many entries are shown on each side of `--line`.
const AROUND: usize = 8;
/// Starts each line of a call's input or output, so that none can pose as an entry.
const MARK: &str = "  > ";

/// Print a session as a conversation
///
/// In a pipe it comes a page at a time; on a terminal, whole, in the pager. Each sub-agent is folded into one entry.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx session show 3f2a91c0 --page last\n  ctx session show 3f2a91c0 --line 412   # around a search hit\n  ctx session show 3f2a91c0 --calls --page all > session.md"
)]
pub(crate) struct Args {
    /// The session's id, the start of it, or its path [default: the one that `ctx remember` picks]
    #[arg(value_name = "ID|PATH")]
    session: Option<String>,
    /// Print this page: a number from 1, `last` or `all`
    #[arg(long, value_name = "N", value_parser = page)]
    page: Option<Page>,
    /// Print what is on this line of the transcript in full, and what surrounds it
    #[arg(long, value_name = "N", conflicts_with = "page")]
    line: Option<usize>,
    /// Print only the messages of this role
    #[arg(long, value_enum, conflicts_with_all = ["line", "calls"])]
    role: Option<Role>,
    /// Add each command's output, and each edit as a diff
    #[arg(long)]
    calls: bool,
    /// Read past the latest 50 messages of a private chat
    #[arg(long)]
    allow_private: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Role {
    User,
}

#[derive(Clone, Copy)]
enum Page {
    Number(usize),
    Last,
    All,
}

fn page(text: &str) -> Result<Page, &'static str> {
    match text {
        "last" => Ok(Page::Last),
        "all" => Ok(Page::All),
        _ => text
            .parse()
            .ok()
            .filter(|number| *number > 0)
            .map(Page::Number)
            .ok_or("give a number from 1, `last` or `all`"),
    }
}

fn size(entry: &Entry) -> usize {
    let blocks = entry.input.iter().chain(&entry.output);
    let quoted = blocks.map(|text| text.len() + MARK.len() * text.lines().count());
    entry.text.len() + quoted.sum::<usize>()
}

fn pages(entries: &[Entry]) -> Vec<&[Entry]> {
    let mut used = 0;
    let fits = |last: &Entry, next: &Entry| {
        used += size(last) + 40;
        let fits = used + size(next) <= PAGE_BYTES;
        used *= usize::from(fits);
        fits
    };
    entries.chunk_by(fits).collect()
}

/// A part of a session.
pub(crate) struct Shown {
    pub document: Document,
    pub value: Value,
    /// What could not be read.
    pub gaps: Vec<String>,
}

pub(crate) fn run(app: &App, args: &Args) -> Result<()> {
    let shown = args.show(app, &app.project()?)?;
    for gap in &shown.gaps {
        app.ui.warn(gap);
    }
    app.ui.document(&shown.value, || shown.document)
}

impl Args {
    pub(crate) fn of(session: Option<String>, line: Option<usize>, page: Option<usize>) -> Self {
        Self {
            session,
            line,
            page: Some(Page::Number(page.unwrap_or(1).max(1))),
            role: None,
            calls: false,
            allow_private: false,
        }
    }

    pub(crate) fn show(&self, app: &App, project: &Project) -> Result<Shown> {
        let clock = app.clock()?;
        let context = ctx_sessions::Context {
            allow_private: self.allow_private,
            ..app.context(project, &clock)
        };
        let expand = Expand {
            line: self.line,
            calls: self.calls,
        };
        let mut transcript = Transcript::read(context, self.session.as_deref(), expand)?;
        if self.role == Some(Role::User) {
            transcript.entries.retain(|entry| entry.is_users);
        }
        let (all, pages) = (transcript.entries.as_slice(), pages(&transcript.entries));
        let total = pages.len().max(1);
        let number = match (self.line, self.page) {
            (Some(_), _) | (_, Some(Page::All)) => None,
            (_, Some(Page::Number(number))) => Some(number),
            (_, Some(Page::Last)) => Some(total),
            (_, None) => (!app.ui.is_terminal()).then_some(1),
        };
        ensure!(
            number.is_none_or(|number| number <= total),
            "this session has only {}",
            count(total, "page")
        );
        let entries = match (self.line, number) {
            (Some(line), _) => {
                let place = transcript.place_of(line);
                &all[place.saturating_sub(AROUND)..all.len().min(place + AROUND + 1)]
            }
            (_, Some(number)) => pages.get(number - 1).copied().unwrap_or_default(),
            _ => all,
        };
        let id = ctx_step::short_id(&transcript.id);
        let value = json!({
            "agent": transcript.agent.id,
            "id": transcript.id,
            "path": transcript.path.to_string_lossy(),
            "page": number,
            "pages": total,
            "entries": entries,
        });
        let title = format!("{} {}", transcript.agent.name, brief(id, 60));
        let mut document = Document::of(Line::new(document::Role::Title, title));
        // The whole of a session is for a reader on another machine and another day.
        let is_export = matches!(self.page, Some(Page::All));
        if is_export {
            document.push(NOTICE);
        } else {
            document.push(format!("{NOTICE} {}", transcript.path.display()));
        }
        let show = if is_export {
            Clock::show_in_full
        } else {
            Clock::show
        };
        let mut follows_block = false;
        for entry in entries {
            let time = entry.at.map(|at| show(&clock, at));
            add_entry(&mut document, entry, follows_block, time);
            follows_block = entry.input.is_some() || entry.output.is_some();
        }
        match number {
            Some(number) if number < total => {
                let next = Suggestion::new("ctx session show")
                    .word(id)
                    .then(&format!("--page {}", number + 1));
                document.section(Line::prose(format!("Page {number} of {total}. Next: ")) + next);
            }
            Some(_) if total > 1 => document.section(format!("Page {total} of {total}.")),
            _ => {}
        }
        if is_export {
            document = document.without_home(app.homes.home());
        }
        Ok(Shown {
            document,
            value,
            gaps: transcript.gaps,
        })
    }
}

fn add_entry(document: &mut Document, entry: &Entry, follows_block: bool, time: Option<String>) {
    let time = time.map(|time| format!(" · {time}")).unwrap_or_default();
    let rewound = if entry.rewound { " · rewound" } else { "" };
    let detail = entry
        .detail
        .as_ref()
        .map(|detail| format!(" → {detail}"))
        .unwrap_or_default();
    let place = format!(" · line {}{rewound}", entry.line);
    let head = match entry.kind {
        EntryKind::Message => Line::heading(format!("{}{time}{place}", brief(&entry.author, 60))),
        EntryKind::Call => Line::item(Span::code(entry.text.clone())) + detail + place,
        EntryKind::Subagent => {
            Line::item("Sub-agent (")
                + Suggestion::new("ctx session show").word(&entry.author)
                + format!("): \"{}\"{detail}", entry.text)
        }
        EntryKind::Marker => Line::prose(format!("({}{time})", entry.text)),
    };
    if follows_block || head.role != document::Role::Item {
        document.section(head);
    } else {
        document.push(head);
    }
    if matches!(entry.kind, EntryKind::Message) {
        document.push(Line::quote(&entry.text));
    }
    let output = match entry.result_line {
        Some(line) => format!("Output (line {line})"),
        None => "Text".to_owned(),
    };
    add_block(document, "Input", entry.input.as_deref());
    add_block(document, &output, entry.output.as_deref());
}

/// Adds `text` under a label, with its line ends and indentation.
fn add_block(document: &mut Document, label: &str, text: Option<&str>) {
    let Some(text) = text else { return };
    let lines: Vec<_> = text.lines().map(|line| format!("{MARK}{line}")).collect();
    document.section(Line::detail(format!("{label}:")));
    document.push(Line::new(document::Role::Verbatim, lines.join("\n")));
}

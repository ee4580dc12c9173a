use anyhow::{Result, ensure};
use ctx_readback::{Entry, Expand, Transcript};
use ctx_sessions::Project;
use ctx_text::markdown::{code, quote};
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
    pub text: String,
    pub value: Value,
    /// What could not be read.
    pub gaps: Vec<String>,
}

pub(crate) fn run(app: &App, args: &Args) -> Result<()> {
    let shown = args.show(app, &app.project()?)?;
    for gap in &shown.gaps {
        app.ui.warn(gap);
    }
    app.ui.result(&shown.value, || shown.text)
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
        let id = ctx_text::shell_word(ctx_step::short_id(&transcript.id));
        let value = json!({
            "agent": transcript.agent.id,
            "id": transcript.id,
            "path": transcript.path.to_string_lossy(),
            "page": number,
            "pages": total,
            "entries": entries,
        });
        let footer = match number.filter(|_| total > 1) {
            Some(number) if number < total => {
                let next = format!("ctx session show {id} --page {}", number + 1);
                format!("\nPage {number} of {total}. Next: `{next}`\n")
            }
            Some(_) => format!("\nPage {total} of {total}.\n"),
            None => String::new(),
        };
        let body: String = entries.iter().map(|entry| render(entry, &clock)).collect();
        let text = format!(
            "## {} {}\n{} {}\n{body}{footer}",
            transcript.agent.name,
            brief(&id, 60),
            ctx_text::marker::NOTICE,
            transcript.path.display()
        );
        Ok(Shown {
            text,
            value,
            gaps: transcript.gaps,
        })
    }
}

fn render(entry: &Entry, clock: &Clock) -> String {
    let time = entry
        .at
        .map(|at| format!(" · {}", clock.show(at)))
        .unwrap_or_default();
    let rewound = if entry.rewound { " · rewound" } else { "" };
    let detail = entry
        .detail
        .as_ref()
        .map(|detail| format!(" → {detail}"))
        .unwrap_or_default();
    let head = match entry.kind {
        ctx_readback::EntryKind::Message => {
            format!(
                "\n### {}{time} · line {}{rewound}\n{}\n",
                brief(&entry.author, 60),
                entry.line,
                quote(&entry.text)
            )
        }
        ctx_readback::EntryKind::Call => format!(
            "- {}{detail} · line {}{rewound}\n",
            code(&entry.text),
            entry.line
        ),
        ctx_readback::EntryKind::Subagent => {
            format!(
                "- Sub-agent (`ctx session show {}`): \"{}\"{detail}\n",
                ctx_text::shell_word(&entry.author),
                entry.text
            )
        }
        ctx_readback::EntryKind::Marker => format!("\n({}{time})\n", entry.text),
    };
    let output = match entry.result_line {
        Some(line) => format!("Output (line {line})"),
        None => "Text".to_owned(),
    };
    head + &block("Input", entry.input.as_deref()) + &block(&output, entry.output.as_deref())
}

/// `text` under a label, with its line ends and indentation.
fn block(label: &str, text: Option<&str>) -> String {
    let Some(text) = text else {
        return String::new();
    };
    let lines: Vec<_> = text.lines().map(|line| format!("{MARK}{line}")).collect();
    format!("\n  {label}:\n{}\n\n", lines.join("\n"))
}

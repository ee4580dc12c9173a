mod list;
mod show;

use anyhow::{Context, Result};
use ctx_store::kb::evidence::{self, Claim};
use ctx_store::kb::{self, topics};
use ctx_text::Complaint;
use serde_json::json;

use crate::app::App;

/// Read the knowledge base, and add pages, notes and evidence to it
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the topic pages and the sources
    #[command(after_help = "Example:\n  ctx kb list")]
    List,
    Show(show::Args),
    /// Work on topic pages
    #[command(subcommand)]
    Topic(Topic),
    /// Park a finding for a later pass
    #[command(after_help = "Example:\n  ctx kb note \"Check whether the delay has a cap.\"")]
    Note {
        /// The finding, or `-` to read it from standard input
        #[arg(required = true)]
        text: Vec<String>,
    },
    Evidence(Evidence),
    /// Refresh the list of topics in kb/index.md
    #[command(after_help = "Example:\n  ctx kb reindex")]
    Reindex,
}

#[derive(clap::Subcommand)]
pub(crate) enum Topic {
    /// Start a topic page, and list it in kb/index.md
    #[command(after_help = "Example:\n  ctx kb topic new \"Queue/Dead letters\"")]
    New {
        /// The topic's name; a `/` nests it
        #[arg(required = true)]
        name: Vec<String>,
    },
}

/// Add a claim to the evidence index, and print its id
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ctx kb evidence \"A job is tried five times.\" --source QUEUE-MANUAL --locator \"§3\" --confidence medium"
)]
pub(crate) struct Evidence {
    /// What the source says, or `-` to read it from standard input
    claim: String,
    /// The source's short name
    #[arg(long, value_name = "NAME")]
    source: String,
    /// Where in the source
    #[arg(long, value_name = "WHERE")]
    locator: Option<String>,
    /// high, medium, low or speculative
    #[arg(long, value_name = "BAND", default_value = "low")]
    confidence: String,
    /// A tag; may be repeated
    #[arg(
        long = "tag",
        alias = "tags",
        value_name = "TAG",
        value_delimiter = ','
    )]
    tags: Vec<String>,
    /// When it happened, if the source is dated
    #[arg(long, value_name = "DATE")]
    occurred: Option<String>,
    /// The commit, if the source is in this repository
    #[arg(long)]
    sha: Option<String>,
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    let project = app.project()?;
    let store = &project.store;
    let path = |name: &str| store.path(name).display().to_string();
    match command {
        Command::List => list::run(app, store),
        Command::Show(args) => show::run(app, store, &args),
        Command::Topic(Topic::New { name }) => {
            let slug = store
                .lock()?
                .new_topic(&name.join(" "), &app.origin(&project, None)?)?;
            let path = path(&topics::page_of(&slug));
            app.ui.result(&json!({ "slug": slug, "path": path }), || {
                format!("wrote {path}\n")
            })
        }
        Command::Note { text } => {
            let mut text = text.join(" ");
            crate::args::fill_from_stdin([&mut text])?;
            store.lock()?.add_finding(&text, app.now()?)?;
            let path = path(kb::FINDINGS);
            app.ui
                .result(&json!({ "path": path }), || format!("added to {path}\n"))
        }
        Command::Evidence(args) => {
            let claim = args.claim()?;
            let id = store.lock()?.add_evidence(&claim, app.clock()?.today())?;
            app.ui.result(
                &json!({ "id": id.to_string(), "path": path(evidence::FILE) }),
                || format!("{id}\n"),
            )
        }
        Command::Reindex => {
            let (changed, path) = (store.lock()?.reindex()?, path(topics::INDEX));
            app.ui
                .result(&json!({ "path": path, "changed": changed }), || {
                    if changed {
                        format!("updated {path}\n")
                    } else {
                        format!("{path} is up to date\n")
                    }
                })
        }
    }
}

impl Evidence {
    fn claim(mut self) -> Result<Claim> {
        crate::args::fill_from_stdin([&mut self.claim])?;
        let day = |text: String| {
            kb::date(&text).with_context(|| {
                Complaint::new(format!("--occurred: `{text}` is not a date"))
                    .hint("write it like 2026-03-04")
            })
        };
        Ok(Claim {
            text: self.claim,
            source: self.source,
            locator: self.locator.unwrap_or_default(),
            sha: self.sha.unwrap_or_default(),
            confidence: self.confidence.parse()?,
            tags: self.tags.iter().map(|tag| tag.trim().to_owned()).collect(),
            occurred: self.occurred.map(day).transpose()?,
        })
    }
}

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ctx_history::FileHit;
use ctx_search::{Filter, Hit, Index, Passage, Query, Results, Role};
use ctx_sessions::{Project, threads};
use ctx_text::brief;
use ctx_text::document::{Document, Line, Span};
use ctx_text::shell::Suggestion;
use ctx_text::time::{Clock, Since};

use crate::app::App;

pub(super) const DEFAULT_LIMIT: usize = 10;

/// Search this project's transcripts and notes, and the registered chat exports
///
/// Hits are ranked, from an index that keeps itself up to date. Words match by their stem, and a part in double quotes
/// must occur as a phrase.
#[derive(Default, clap::Args)]
#[command(
    after_help = "Examples:\n  ctx search why did we drop the cache\n  ctx search '\"dead letter\"' --all --since 2w\n  ctx search --session 3f2a91c0 rounding\n  ctx search --exact 'E0502' --context 2\n  ctx search --file src/cart.py"
)]
pub(crate) struct Args {
    /// What to look for
    #[arg(required_unless_present = "file")]
    pub words: Vec<String>,
    /// List the sessions that edited or read this file or folder, and that hold the words if any are given
    #[arg(long, value_name = "PATH")]
    pub file: Option<PathBuf>,
    /// Find this very text, in any letter case and in tool output too, newest first and without the index
    #[arg(long)]
    pub exact: bool,
    /// Search only this session, with its sub-agents and the sessions that it continues, and print more of each hit
    #[arg(long, value_name = "ID|PATH", conflicts_with_all = ["all", "file"])]
    pub session: Option<String>,
    /// Search every project and chat
    #[arg(long)]
    pub all: bool,
    /// Print at most this many hits
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT)]
    pub limit: usize,
    /// Find nothing older than this: a length such as 3d, or a date
    #[arg(long, value_name = "WHEN")]
    pub since: Option<Since>,
    /// Search only this agent's sessions
    #[arg(long, value_parser = super::session::agent_parser())]
    pub agent: Option<String>,
    /// Search only what this kind of author wrote
    #[arg(long, value_parser = PossibleValuesParser::new(Role::ALL.map(Role::name)).try_map(|name| Role::ALL.into_iter().find(|role| role.name() == name).ok_or("no such role")))]
    pub role: Option<Role>,
    /// Also print this many messages on each side of a hit
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub context: usize,
    /// Search private chats too
    #[arg(long)]
    pub allow_private: bool,
}

/// The hits of `--file`, in the shape of [`Results`].
#[derive(serde::Serialize)]
pub(crate) struct FileResults {
    hits: Vec<FileHit>,
    more: bool,
    private_withheld: bool,
    pub warnings: Vec<String>,
}

impl FileResults {
    fn into_plain(self) -> Results {
        Results {
            hits: self.hits.into_iter().map(|found| found.hit).collect(),
            more: self.more,
            ..Results::default()
        }
    }
}

impl Args {
    pub(crate) fn search(&self, app: &App, project: &Project, clock: &Clock) -> Result<Results> {
        self.search_up_to(self.limit, app, project, clock)
    }

    /// The sessions that touched the file at `path`.
    pub(crate) fn search_file(
        &self,
        path: &Path,
        app: &App,
        project: &Project,
        clock: &Clock,
    ) -> Result<FileResults> {
        /// The words are looked for among this many of their best hits.
        const HITS_OF_WORDS: usize = 2_000;
        let context = ctx_sessions::Context {
            since: self.since.map(|since| since.start(clock)),
            allow_private: self.allow_private,
            ..app.context(project, clock)
        };
        let ctx_history::FileHits { mut hits, warnings } =
            ctx_history::touching(context, path, self.all);
        hits.retain(|found| self.agent.is_none() || self.agent == found.hit.agent);
        let mut private_withheld = false;
        if !self.words.is_empty() {
            let of_words = self.search_up_to(HITS_OF_WORDS, app, project, clock)?;
            let rank = |found: &FileHit| {
                of_words
                    .hits
                    .iter()
                    .position(|hit| hit.session == found.hit.session)
            };
            hits.retain(|found| rank(found).is_some());
            hits.sort_by_cached_key(rank);
            private_withheld = of_words.private_withheld;
        }
        let more = hits.len() > self.limit;
        hits.truncate(self.limit);
        Ok(FileResults {
            hits,
            more,
            private_withheld,
            warnings,
        })
    }

    pub(crate) fn render_file(
        &self,
        results: FileResults,
        project: &Project,
        clock: &Clock,
        caller: Caller,
    ) -> Document {
        if results.hits.is_empty() && !results.more {
            let with_words = if self.words.is_empty() {
                ""
            } else {
                " with these words"
            };
            return Document::of(format!("No session{with_words} edited or read it."));
        }
        self.render(&results.into_plain(), project, clock, caller)
    }

    fn search_up_to(
        &self,
        limit: usize,
        app: &App,
        project: &Project,
        clock: &Clock,
    ) -> Result<Results> {
        let access = app.access(project);
        let context = ctx_sessions::Context {
            access: Some(&access),
            ..app.context(project, clock)
        };
        let list = || match &self.session {
            Some(name) => ctx_search::corpus_of_session(context, name).map(|it| (it, Vec::new())),
            None => Ok(ctx_search::corpus(context, self.all)),
        };
        let cache = app.cache();
        let words = self.words.join(" ");
        let prepare_ranking = || {
            let query = Query::parse(&words, clock, ctx_intent::is_stop_word);
            (query, Index::open(&cache))
        };
        let (ranking, listed) = threads::join(|| (!self.exact).then(prepare_ranking), list);
        let (corpus, warnings) = listed?;
        let filter = Filter {
            since: self.since.map(|since| since.start(clock)),
            agent: self.agent.clone(),
            role: self.role,
            allow_private: self.allow_private,
        };
        let mut results = if let Some((query, index)) = ranking {
            let query = query?;
            crate::progress::shown("Indexing", |progress| {
                ctx_search::ranked(index, &corpus, &query, &filter, limit, progress)
            })?
        } else {
            ctx_search::exact(&corpus, &words, &filter, limit)?
        };
        if self.session.is_none() && (self.all || ctx_search::is_chat_workspace(context)) {
            ctx_search::add_posts(context, &words, self.exact, &filter, &mut results);
            results.more |= results.hits.len() > limit;
            results.hits.truncate(limit);
        }
        ctx_search::add_context(&corpus, &mut results.hits, self.context);
        results.warnings.extend(warnings);
        results.warnings.sort();
        results.warnings.dedup();
        results.private_withheld = !self.allow_private && corpus.may_hold_private_chats();
        Ok(results)
    }

    pub(crate) fn render(
        &self,
        results: &Results,
        project: &Project,
        clock: &Clock,
        caller: Caller,
    ) -> Document {
        if results.hits.is_empty() && !results.more {
            let mut text = "No hits".to_owned();
            if !self.all && self.session.is_none() {
                text += &format!("; {} covers every project", caller.option("all"));
            }
            if !self.exact {
                text += &format!("; {} also reads tool output", caller.option("exact"));
            }
            if results.private_withheld && caller == Caller::Shell {
                text += "; private chats need the user's leave and --allow-private";
            }
            return Document::of(text + ".");
        }
        let mut document = Document::recovered();
        for hit in &results.hits {
            document.section(source_of(hit, project, clock));
            document.extend(hit.before.iter().map(neighbour));
            document.push(match self.session {
                Some(_) => Line::quote(&hit.passage),
                None => Line::quote(&hit.snippet),
            });
            document.extend(hit.after.iter().map(neighbour));
        }
        let mut next = String::new();
        if results.more {
            next += &format!("raise {} for more hits, or ", caller.option("limit"));
        }
        next += match caller {
            Caller::Shell => "see what surrounds a hit, with the command beside it or --context N.",
            Caller::Tool => "see what surrounds a hit, with the show tool.",
        };
        document.section(Line::next_step() + next);
        document
    }
}

/// Who reads a result, and so which options it may suggest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    Shell,
    Tool,
}

impl Caller {
    fn option(self, name: &str) -> String {
        match self {
            Self::Shell => format!("--{name}"),
            Self::Tool => format!("`{name}`"),
        }
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    if let Some(path) = &args.file {
        let results = args.search_file(path, app, &project, &clock)?;
        app.ui.warn_all(&results.warnings);
        let value = serde_json::to_value(&results)?;
        return app.ui.document(&value, || {
            args.render_file(results, &project, &clock, Caller::Shell)
        });
    }
    let results = args.search(app, &project, &clock)?;
    app.ui.warn_all(&results.warnings);
    let matches: Vec<_> = results
        .hits
        .iter()
        .flat_map(|hit| hit.matches.clone())
        .collect();
    app.ui.highlighted(
        &results,
        || args.render(&results, &project, &clock, Caller::Shell),
        &matches,
    )
}

/// Who wrote a hit, when, and where it can be read.
fn source_of(hit: &Hit, project: &Project, clock: &Clock) -> Line {
    let place: Span = match hit.session.as_deref().filter(|id| !id.is_empty()) {
        Some(id) => Suggestion::new("ctx session show")
            .word(ctx_step::short_id(id))
            .then(&format!("--line {}", hit.line))
            .into(),
        None if hit.channel.is_some() && !hit.path.contains(".json") => {
            brief(&hit.path, 400).into()
        }
        None => {
            let path = Path::new(&hit.path);
            let path = ctx_files::path::shortened(&project.root, path);
            format!("{}:{}", brief(&path.to_string_lossy(), 400), hit.line).into()
        }
    };
    let parts = [
        hit.agent.clone(),
        hit.channel.clone(),
        Some(hit.role.name().to_owned()),
        hit.at.map(|at| clock.show(at)),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    Line::prose(brief(&parts.join(" · "), 300)) + " · " + place
}

fn neighbour(passage: &Passage) -> Line {
    Line::detail(format!(
        "{}: {}",
        passage.role.name(),
        brief(&passage.text, 300)
    ))
}

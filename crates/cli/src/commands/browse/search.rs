//! Searches the transcripts on another thread, so that typing never waits for the index.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use ctx_search::{Corpus, Filter, Index, Matcher, Query};

use crate::app::App;

/// A search finds its sessions among this many of the best passages.
const MAX_HITS: usize = 300;

/// The best passage of a session.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    /// Its place among the hits, from the best at 0.
    pub rank: usize,
    pub line: usize,
    pub snippet: String,
}

/// The sessions that have a passage with all of `words`, by their ids; or why that is not known.
pub(super) struct Found {
    pub words: String,
    pub sessions: Result<HashMap<String, Passage>>,
}

pub(super) struct Searcher {
    app: App,
    /// The thread is started by the first search.
    thread: Option<(Sender<String>, Receiver<Found>)>,
}

impl Searcher {
    pub(super) fn new(app: App) -> Self {
        Self { app, thread: None }
    }

    pub(super) fn ask(&mut self, words: String) -> Result<()> {
        let (questions, _) = self.thread.get_or_insert_with(|| {
            let ((ask, asked), (answer, answered)) = (mpsc::channel(), mpsc::channel());
            let app = self.app.clone();
            std::thread::spawn(move || serve(&app, &asked, &answer));
            (ask, answered)
        });
        Ok(questions.send(words)?)
    }

    /// The latest answer that has come since the last call.
    pub(super) fn found(&self) -> Option<Found> {
        self.thread.as_ref()?.1.try_iter().last()
    }
}

fn serve(app: &App, asked: &Receiver<String>, answer: &Sender<Found>) {
    let mut corpus = None;
    while let Ok(first) = asked.recv() {
        let words = asked.try_iter().last().unwrap_or(first);
        let sessions = search(app, &mut corpus, &words);
        if answer.send(Found { words, sessions }).is_err() {
            return;
        }
    }
}

fn search(app: &App, corpus: &mut Option<Corpus>, words: &str) -> Result<HashMap<String, Passage>> {
    let (project, clock) = (app.project()?, app.clock()?);
    let Ok(query) = Query::parse(words, &clock, ctx_intent::is_stop_word) else {
        return Ok(HashMap::new());
    };
    let corpus =
        corpus.get_or_insert_with(|| ctx_search::corpus(app.context(&project, &clock), true).0);
    let results = ctx_search::ranked(
        Index::open(&app.cache()),
        corpus,
        &query,
        &Filter::default(),
        MAX_HITS,
        &|_, _| {},
    )?;

    let matcher = Matcher::new(&ctx_intent::all_terms(words));
    let mut sessions = HashMap::new();
    for (rank, hit) in results.hits.into_iter().enumerate() {
        let has_all = matcher.terms_in(&hit.text).count_ones() as usize == matcher.len();
        if let Some(id) = hit.session.filter(|_| has_all) {
            sessions.entry(id).or_insert(Passage {
                rank,
                line: hit.line,
                snippet: hit.snippet,
            });
        }
    }
    Ok(sessions)
}

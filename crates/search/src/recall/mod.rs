//! Places a message that the agent cannot, by climbing from the nearest context to the farthest.

mod exports;
mod indexed;
mod judge;
mod latest;
mod render;
mod rungs;
mod stretch;

use ctx_text::time::Clock;
use jiff::Timestamp;
use serde::Serialize;

use self::judge::Judge;
use self::rungs::{Foot, Ladder};
use ctx_sessions::{Channel, Choice, Context, Result, Wanted};

/// Where a message was asked.
#[derive(Clone, Debug)]
pub enum Asked {
    /// In this chat.
    InChannel(Channel),
    /// In this session of a coding agent.
    InSession(Wanted),
}

/// The user's own search command. It takes the message and gives back what it found, or why it could not.
pub type SemanticSearch<'a> = &'a dyn Fn(&str) -> std::result::Result<String, String>;

/// A place where the message's subject came up.
#[derive(Debug, Serialize)]
pub struct Hit {
    /// The match with the messages around it, each on a line that starts with its author.
    pub text: String,
    /// In words: the channel, session or note.
    pub source: String,
    /// When it was said or written.
    pub at: Option<Timestamp>,
    /// The file that holds it.
    pub path: String,
    /// Its line in that file.
    pub line: usize,
    /// It lies after the last compaction or reset of the asking session, so the agent can still see it.
    #[serde(skip)]
    pub in_context: bool,
}

/// What a search for the subject of a message found.
#[derive(Debug, Serialize)]
pub struct Recall {
    /// The message implies context that the agent may lack.
    pub triggered: bool,
    /// There is at least one hit.
    pub found: bool,
    /// Nothing had most of the message's key terms; these hits have half of them.
    pub partial: bool,
    /// The best first.
    pub hits: Vec<Hit>,
    /// The rungs that were climbed, in words.
    pub searched: Vec<String>,
    /// What the privacy guard kept out.
    pub withheld: Vec<String>,
    /// For the user, if nothing was found.
    pub question: Option<String>,
    /// What could not be read.
    pub warnings: Vec<String>,
    /// The hits are merely the latest messages.
    #[serde(skip)]
    by_position: bool,
    #[serde(skip)]
    clock: Clock,
}

impl Recall {
    /// Whether it has hits that hold most of the message's key terms.
    pub fn is_about_its_terms(&self) -> bool {
        self.found && !self.partial && !self.by_position
    }
}

/// Looks for what `message` refers to, and stops at the first rung that answers.
pub fn recall(
    context: Context,
    message: &str,
    asked: &Asked,
    semantic: Option<SemanticSearch>,
) -> Result<Recall> {
    match asked {
        Asked::InChannel(channel) => climb(context, message, Foot::Channel(channel), semantic),
        Asked::InSession(wanted) => {
            let choice = ctx_sessions::choose(context, wanted, &ctx_sessions::Occasion::Asked)
                .unwrap_or_else(|error| Choice {
                    warnings: vec![error.to_string()],
                    ..Choice::default()
                });
            climb(context, message, Foot::Session(&choice), semantic)
        }
    }
}

/// Like [`recall`], from a session that has been chosen already.
pub fn recall_from(context: Context, message: &str, choice: &Choice) -> Result<Recall> {
    climb(context, message, Foot::Session(choice), None)
}

fn climb(
    context: Context,
    message: &str,
    foot: Foot,
    semantic: Option<SemanticSearch>,
) -> Result<Recall> {
    let mut judge = Judge::new(&crate::without_days(message));
    let days = crate::periods(message, context.clock);
    let is_in_session = matches!(foot, Foot::Session(_));
    // The latest messages of a session that the asker is not in are no answer to a new subject.
    let is_asked_here = !matches!(foot, Foot::Session(choice) if !choice.is_own);
    let mut ladder = Ladder::new(context, foot, message)?;
    let mut searched = Vec::new();
    let points = ctx_intent::points_back(message);
    let mut hits = Vec::new();
    let is_of_days =
        is_in_session && judge.has_no_terms() && !days.is_empty() && ladder.may_search_everything();
    if is_of_days {
        searched.push("the sessions of that time".to_owned());
        hits = ladder.of_days(&days);
    }
    while hits.is_empty()
        && !is_of_days
        && let Some(rung) = ladder.next(&mut judge)
    {
        hits = judge.answers(&rung.stretches);
        // "ok, renew it" means the post that has just come, whatever else once spoke of renewing.
        if searched.is_empty()
            && (judge.has_no_terms() || (points && judge.terms() == 1 && ladder.has_fresh_post()))
        {
            hits.splice(..0, ladder.latest());
        }
        searched.push(rung.name);
        if judge.has_no_terms() && searched.len() == 1 && hits.is_empty() {
            hits = ladder.latest_elsewhere();
        }
    }
    if let Some(search) = semantic.filter(|_| hits.is_empty() && ladder.may_search_everything()) {
        searched.push("your semantic search command".to_owned());
        let found = search(message)
            .map_err(|why| ladder.warnings.push(why))
            .ok()
            .filter(|text| !text.trim().is_empty());
        let hit = |text: String| Hit {
            text: ctx_text::shorten(ctx_text::clean(&text).trim(), 4_000).into_owned(),
            source: "semantic search".to_owned(),
            at: None,
            path: String::new(),
            line: 1,
            in_context: false,
        };
        hits.extend(found.map(hit));
    }
    let by_position = judge.has_no_terms() || hits.is_empty();
    if hits.is_empty() && points && judge.terms() <= 2 && is_asked_here && !is_of_days {
        hits = ladder.latest();
    }
    let partial = hits.is_empty();
    if partial {
        hits = judge.half_answers();
    }
    let mut seen = std::collections::HashSet::new();
    hits.retain(|hit| seen.insert(hit.text.clone()));
    hits.sort_by_key(|hit| !latest::is_within(&days, hit.at));
    hits.truncate(judge::MAX_HITS);
    let question = hits.is_empty().then(|| {
        format!(
            "I could not place \"{}\". I searched {}. What does it refer to, or where was it discussed?",
            ctx_text::brief(message, 120),
            searched.join("; ")
        )
    });
    Ok(Recall {
        triggered: ctx_intent::trigger(message).is_some(),
        found: !hits.is_empty(),
        partial: partial && !hits.is_empty(),
        hits,
        searched,
        withheld: ladder.withheld,
        question,
        warnings: ladder.warnings,
        by_position,
        clock: context.clock.clone(),
    })
}

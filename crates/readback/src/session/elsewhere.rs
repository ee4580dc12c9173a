//! What a session has pushed, opened, merged, filed, sent or published.

use ctx_digest::{Act, ActKind, Digest, Said};
use ctx_text::Clean;

use super::files::Locator;
use super::{Evidence, Made, Quote};

/// An act that a result has proven.
#[derive(Debug)]
pub(crate) struct Done {
    pub kind: ActKind,
    pub object: Clean,
    pub title: Option<Clean>,
    pub url: Option<Clean>,
    /// All of it in words.
    pub quote: Quote,
}

impl Evidence<'_> {
    /// The acts of the session and of its `subagents`, oldest first.
    pub(super) fn elsewhere(
        &self,
        made: &[Made],
        locator: &Locator,
        subagents: &[Digest],
    ) -> Vec<Done> {
        let mut own = self.digest.elsewhere.acts.clone();
        own.extend(self.standing_push(made, locator));
        own.sort_by_key(|act| act.mark.order);
        let mut all: Vec<_> = own.iter().map(|act| self.done(act)).collect();

        let asked = self.digest.turn.request.as_ref().and_then(|it| it.mark.at);
        for act in subagents.iter().flat_map(|it| &it.elsewhere.acts) {
            if all
                .iter()
                .any(|known| known.url.is_some() && known.url == act.url)
            {
                continue;
            }
            // Its line and its turn are those of another transcript.
            let quote = Quote {
                text: words(act),
                at: act.mark.at,
                line: None,
                message: None,
                age: usize::from(act.mark.at < asked),
            };
            let place = all.partition_point(|known| known.quote.at <= quote.at);
            all.insert(place, Done::new(act, quote));
        }
        all
    }

    fn done(&self, act: &Act) -> Done {
        let said = Said {
            text: words(act),
            mark: act.mark,
        };
        Done::new(act, self.quote(&said))
    }

    /// A push counts only while no later commit, no failing push, and nothing that git knows, has
    /// overtaken it.
    fn standing_push(&self, made: &[Made], locator: &Locator) -> Option<Act> {
        let commits = &self.digest.commits;
        let Said { text: folder, mark } = commits.pushed.as_ref()?;
        let last_commit = commits.made.last().map_or(0, |it| it.subject.mark.order);
        let own = ctx_shell::resolve("", &locator.folder.to_string_lossy());
        // A push from another folder is this session's work only if it committed there.
        let is_of_its_work = ctx_shell::is_within(folder, &own)
            || locator.is_in_repository(folder)
            || made.iter().any(|it| it.folder.as_ref() == Some(folder));
        let stands = (is_of_its_work || !locator.is_placed)
            && mark.order >= last_commit
            && !self.digest.runs.failures().any(|it| it.is_push())
            && self.git.and_then(|git| git.unpushed).unwrap_or(0) == 0;
        stands.then(|| Act::new(ActKind::Pushed, "", *mark))
    }
}

impl Done {
    fn new(act: &Act, quote: Quote) -> Self {
        Self {
            kind: act.kind,
            object: act.object.clone(),
            title: act.title.clone(),
            url: act.url.clone(),
            quote,
        }
    }
}

fn words(act: &Act) -> Clean {
    let title = act.title.as_ref().map(|title| format!(" \"{title}\""));
    let text = format!(
        "{} {}{}",
        act.kind.name(),
        act.object,
        title.unwrap_or_default()
    );
    Clean::new(text.trim_end())
}

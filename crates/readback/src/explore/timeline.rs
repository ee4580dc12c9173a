//! A session's requests, edits, failures, commits and compactions, in their order.

use ctx_digest::trail::{Landmark, Moment, Trail};
use ctx_text::time::Clock;
use ctx_transcript::Source;

use super::{Fact, Tone};
use ctx_sessions::{Context, Result};

/// The timeline of `source`, oldest first.
pub fn timeline(context: Context, source: &Source) -> Result<Vec<Fact>> {
    let folder = source
        .about
        .folder
        .as_ref()
        .map(|it| format!("{}/", it.display()));
    let mut facts = Ok(Vec::new());
    context
        .project
        .catalog()
        .trails(std::slice::from_ref(source), |_, trail| {
            facts = trail
                .map(|trail| of_trail(trail, folder.as_deref().unwrap_or_default(), context.clock));
        });
    Ok(facts?)
}

fn of_trail(trail: &Trail, folder: &str, clock: &Clock) -> Vec<Fact> {
    let mut events: Vec<(Moment, Tone, String)> = Vec::new();
    events.extend(
        trail
            .requests
            .iter()
            .map(|it| (it.moment, Tone::Request, format!("> {}", it.text))),
    );
    for (path, touched) in &trail.files {
        let name = path.strip_prefix(folder).unwrap_or(path);
        events.extend(
            touched
                .edits
                .iter()
                .map(|it| (it.moment, Tone::Plain, format!("edited {name}"))),
        );
    }
    events.extend(trail.commits.iter().map(|it| {
        (
            it.moment,
            Tone::Commit,
            format!("committed \"{}\"", it.subject),
        )
    }));
    events.extend(
        trail
            .landmarks
            .iter()
            .map(|(moment, landmark)| match landmark {
                Landmark::Failure(command) => {
                    (*moment, Tone::Failure, format!("failed: {command}"))
                }
                Landmark::Compaction => (*moment, Tone::Aside, "context compacted".to_owned()),
                Landmark::Rewind(to) => (
                    *moment,
                    Tone::Aside,
                    format!("the user took back all from L{to}"),
                ),
            }),
    );
    events.sort_by_key(|(moment, tone, _)| (moment.line, *tone != Tone::Aside));
    events.dedup_by(|next, kept| next.1 == Tone::Plain && next.2 == kept.2);

    let (mut facts, mut day) = (Vec::new(), None);
    for (moment, tone, text) in events {
        let local = moment.at.map(|at| clock.zone.to_datetime(at));
        if let Some(date) = local
            .map(|it| it.date())
            .filter(|date| day.replace(*date) != Some(*date))
        {
            facts.push(Fact::new(&date.to_string(), Tone::Heading, None));
        }
        let time = local
            .map(|it| it.strftime("%H:%M ").to_string())
            .unwrap_or_default();
        facts.push(Fact::new(&format!("{time}{text}"), tone, Some(moment.line)));
    }
    facts
}

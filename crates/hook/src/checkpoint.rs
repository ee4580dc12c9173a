//! The handover that a hook writes by itself, if the user has asked for that.

use std::time::Duration;

use ctx_readback::Readback;
use ctx_sessions::Context;
use ctx_store::fold::Fold;
use ctx_store::handover::DRAFTED_FROM;
use ctx_store::handover::{Given, Handover, Provenance, Texts};
use ctx_store::{Origin, Store};
use jiff::Timestamp;

const TITLE: &str = "Automatic checkpoint";
/// This many of the newest handovers are searched for the session's last checkpoint.
const SEARCHED: usize = 64;

/// Writes a checkpoint of the readback's session. It is skipped if it would repeat the last one, or
/// cannot be written at once.
pub(crate) fn write(context: Context, readback: &Readback) {
    match try_write(context, readback) {
        Ok(is_written) => tracing::debug!(is_written, "considered a checkpoint"),
        Err(why) => tracing::debug!(why, "skipped a checkpoint"),
    }
}

fn try_write(context: Context, readback: &Readback) -> Result<bool, String> {
    let (project, store) = (context.project, &context.project.store);
    let draft = readback
        .draft_handover(false)
        .map_err(|error| error.to_string())?;
    let (Some(draft), Some(id)) = (draft, readback.session_id_in_project()) else {
        return Ok(false);
    };
    let given = Given {
        title: TITLE,
        ..Given::default()
    };
    let texts = Texts::new(given, draft, &[]).map_err(|error| error.to_string())?;
    let provenance = Provenance {
        session: Some(id.to_owned()),
        is_automatic: true,
    };

    let writer = store
        .lock_within(Duration::ZERO)
        .map_err(|problem| problem.to_string())?;
    if last_checkpoint(store, &provenance).is_some_and(|last| says_the_same(&last.texts, &texts)) {
        return Ok(false);
    }
    let head = project.head();
    let origin = Origin::new(head.commit, head.branch, context.clock.now);
    let plan = store.plan_handover(&texts, &origin, Fold::Nothing, &provenance);
    plan.and_then(|plan| writer.write_handover(&plan))
        .map_err(|problem| problem.to_string())?;
    Ok(true)
}

fn last_checkpoint(store: &Store, provenance: &Provenance) -> Option<Handover> {
    let history = store.history().ok()?;
    let recent = history.newest(SEARCHED, Timestamp::MIN).into_iter();
    let own = recent.filter(|it| it.texts.title == TITLE && it.provenance == *provenance);
    own.max_by_key(|handover| (handover.at, handover.sequence))
        .cloned()
}

/// The time of the session's last activity does not count, since a compaction alone moves it.
fn says_the_same(old: &Texts, new: &Texts) -> bool {
    let facts = |texts: &Texts| {
        let summary = texts.summary.split(DRAFTED_FROM).next().unwrap_or_default();
        [summary, &texts.next, &texts.highlights].map(ctx_text::one_line)
    };
    facts(old) == facts(new)
}

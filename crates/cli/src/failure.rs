//! Tells the next step of a command's failure from its cause.

use ctx_text::Complaint;

/// What a person or a script is told of `error`. Its outermost hint is the one that counts.
pub(crate) fn complaint(error: &anyhow::Error) -> Complaint {
    // A complaint that was added as context is not a link of the chain under its own type.
    let context = error.downcast_ref::<Complaint>();
    let mut causes = Vec::new();
    let mut hint = None;
    for link in error.chain() {
        let words = link.to_string();
        let is_context = context.is_some_and(|it| it.to_string() == words);
        let known = if is_context {
            context.cloned()
        } else {
            of_library(link)
        };
        let own = known.unwrap_or_else(|| words.into());
        causes.push(own.cause);
        hint = hint.or(own.hint);
    }
    let cause = causes.join(": ");
    Complaint { cause, hint }
}

fn of_library(error: &(dyn std::error::Error + 'static)) -> Option<Complaint> {
    macro_rules! first_of {
        ($($kind:ty),*) => { None$(.or_else(|| error.downcast_ref().map(<$kind>::complaint)))* };
    }
    first_of!(
        ctx_channel::Error,
        ctx_history::Error,
        ctx_install::Error,
        ctx_sessions::Error,
        ctx_sessions::manage::Error,
        ctx_store::Error,
        ctx_store::Problem
    )
}

#[cfg(test)]
mod tests {
    use anyhow::Context;

    use super::*;

    #[test]
    fn a_hint_is_never_a_piece_of_a_name() {
        let missing = ctx_sessions::Error::NoSuchSession("a; b".to_owned());
        let told = complaint(&missing.into());
        assert_eq!(
            told.cause,
            "no session has the id, title, branch or path `a; b`"
        );
        assert_eq!(told.hint.unwrap(), "`ctx session list --all` shows them");
        assert_eq!(complaint(&anyhow::anyhow!("a; b: not found")).hint, None);
    }

    #[test]
    fn a_hint_comes_after_every_cause() {
        let failed = Err::<(), _>(std::io::Error::other("disk full"));
        let error = failed.context(Complaint::new("cannot save").hint("try again"));
        let told = complaint(&error.unwrap_err());
        assert_eq!(told.to_string(), "cannot save: disk full; try again");
    }
}

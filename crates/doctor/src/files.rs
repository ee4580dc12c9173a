//! What no file of the store may hold.

use ctx_text::{line_of, secrets};
use rayon::prelude::*;

use crate::Status::Error;
use crate::records::unreadable;
use crate::{Finding, Subject};

/// The most findings of one kind in one file.
const MAX_PER_FILE: usize = 20;

pub(crate) fn contents(subject: &Subject) -> Vec<Finding> {
    let names = subject
        .store
        .walk("")
        .into_par_iter()
        .filter(|name| subject.store.is_snapshot() || !name.starts_with("state/"));
    let check = |name: String| match subject.store.text(&name) {
        Ok(text) => {
            let text = text.unwrap_or_default();
            secrets_in(&text).map(|(finding, line)| finding.at(subject.store.path(&name), line)).collect()
        }
        Err(problem) => vec![unreadable(problem)],
    };
    names.flat_map(check).collect()
}

fn secrets_in(text: &str) -> impl Iterator<Item = (Finding, usize)> {
    secrets::find(text).into_iter().take(MAX_PER_FILE).map(|secret| {
        let fix = format!("replace it with {}, and revoke it if it was ever pushed", secrets::REDACTED);
        (
            Finding::new(Error, "secret", format!("holds a secret ({})", secret.kind), fix),
            line_of(text, secret.range.start),
        )
    })
}

//! A listing gets the same outlines, and deleted sessions are forgotten, whether or not their
//! entries were read ahead.

use std::fs;
use std::path::PathBuf;

use ctx_sessions::catalog::Listed;
use ctx_transcript::Source;
use serde_json::json;

use crate::Scratch;

/// More sessions than are read ahead.
const MANY: usize = 520;

fn request(n: usize) -> String {
    format!("Price fare {n} again.")
}

fn write_session(scratch: &Scratch, n: usize, folder: &str) -> Source {
    let path = scratch.path().with_file_name(format!("{n}.jsonl"));
    let record = json!({
        "type": "user", "uuid": "1", "sessionId": n.to_string(), "cwd": folder,
        "message": { "role": "user", "content": request(n) },
    });
    fs::write(&path, format!("{record}\n")).unwrap();
    Source::open(&path).unwrap().remove(0)
}

/// Writes `count` sessions of `/shop`, and has the catalog outline them.
fn cached_sessions(scratch: &Scratch, count: usize) -> Vec<Source> {
    let sources: Vec<_> = (0..count)
        .map(|n| write_session(scratch, n, "/shop"))
        .collect();
    let catalog = scratch.catalog();
    let mut listed = catalog.identify(sources.clone(), &mut Vec::new());
    catalog.outline(&mut listed, None, &|_, _| {});
    sources
}

/// Matches `sources` against the inventory of `root`, and forgets the rest if they are gone.
fn survey(scratch: &Scratch, root: &str, sources: Vec<Source>) -> Vec<Listed> {
    let catalog = scratch.catalog();
    let mut inventory = catalog.inventory(&[PathBuf::from(root)]);
    let listed = catalog.identify_from(&mut inventory, sources, &mut Vec::new());
    catalog.forget_if_gone(inventory);
    listed
}

fn requests(listed: Vec<Listed>) -> Vec<Option<String>> {
    let request = |listed: Listed| Some(listed.outline?.request?.into());
    listed.into_iter().map(request).collect()
}

#[test]
fn each_session_gets_its_own_outline_from_any_inventory() {
    for (count, root) in [(3, "/shop"), (3, "/elsewhere"), (MANY, "/shop")] {
        let scratch = Scratch::with("");
        let sources = cached_sessions(&scratch, count);
        let expected: Vec<_> = (0..count).map(|n| Some(request(n))).collect();
        assert_eq!(requests(survey(&scratch, root, sources)), expected);
    }
}

#[test]
fn an_entry_that_was_read_ahead_is_not_used_for_a_changed_session() {
    let scratch = Scratch::with("");
    let mut sources = cached_sessions(&scratch, 2);
    sources[0] = write_session(&scratch, 0, "/shop/tickets");
    let found = requests(survey(&scratch, "/shop", sources));
    assert_eq!(found, [None, Some(request(1))]);
}

#[test]
fn deleted_sessions_are_forgotten_and_unlisted_ones_are_kept() {
    for count in [3, MANY] {
        let scratch = Scratch::with("");
        let sources = cached_sessions(&scratch, count);
        for deleted in &sources[1..] {
            fs::remove_file(&deleted.path).unwrap();
        }
        survey(&scratch, "/shop", Vec::new());

        let left = scratch.catalog().identify(sources, &mut Vec::new());
        let left: Vec<_> = requests(left).into_iter().flatten().collect();
        assert_eq!(left, [request(0)]);
    }
}

//! A fold that runs out of time reads the start and the end, and the next one gets further.

use std::time::Instant;

use ctx_sessions::catalog::Folded;

use crate::story::{AGENTS, Agent, Event, Story};
use crate::{Scratch, mentions};

/// Adds a request and a reply for each mebibyte, and fills the rest with rows that say nothing.
fn lengthen(story: &mut Story, mebibytes: usize) {
    let padding = format!("{{\"pad\":\"{}\"}}\n", "x".repeat(64 << 10)).repeat(16);
    for _ in 0..mebibytes {
        story.add(Event::Request);
        story.add(Event::Reply);
        story.bytes.extend(padding.as_bytes());
    }
}

fn out_of_time(scratch: &Scratch) -> Folded {
    let (source, deadline) = (scratch.source(), Some(Instant::now()));
    scratch.catalog().digest(&source, deadline).unwrap()
}

/// The partial folds that come before the whole one, which is checked.
fn until_whole(scratch: &Scratch) -> Vec<Folded> {
    let mut partial = Vec::new();
    loop {
        let folded = out_of_time(scratch);
        if !folded.is_partial {
            scratch.assert_is_right(&folded);
            return partial;
        }
        assert!(
            folded.summary.coverage.cut.is_some(),
            "it does not say what is missing"
        );
        partial.push(folded);
        assert!(partial.len() < 20, "it gets no further");
    }
}

#[test]
fn it_reads_the_start_and_the_end_and_says_so() {
    for agent in AGENTS {
        let mut story = Story::of(agent, &[]);
        lengthen(&mut story, 10);
        let folded = out_of_time(&Scratch::with(&story.bytes));
        assert!(folded.is_partial);
        let why = folded.summary.coverage.cut.as_ref().unwrap().to_string();
        assert!(why.contains("only its start and end were read"), "{why}");
        assert!(!mentions(&folded, &story.standing[4].word));

        let digest = &folded.digest;
        let first = digest.opening.as_ref().unwrap();
        assert!(first.text.contains(&story.standing[0].word));
        assert!(digest.line(first.mark).is_some());
        let last = digest.turn.request.as_ref().unwrap();
        assert!(last.text.contains(&story.standing[9].word));
        assert_eq!(digest.line(last.mark), None);
    }
}

#[test]
fn each_call_gets_further_until_the_fold_is_whole() {
    let mut story = Story::of(Agent::Claude, &[]);
    lengthen(&mut story, 12);
    let partial = until_whole(&Scratch::with(&story.bytes));
    assert!(partial.len() >= 2);
    for pair in partial.windows(2) {
        assert!(pair[0].digest.requests < pair[1].digest.requests);
    }
}

#[test]
fn a_rewind_at_the_end_holds_in_every_partial_fold() {
    let mut story = Story::of(Agent::Claude, &[]);
    lengthen(&mut story, 10);
    story.add(Event::Rewind(2));
    for folded in until_whole(&Scratch::with(&story.bytes)) {
        for request in &story.rewound {
            assert!(!mentions(&folded, &request.word));
        }
    }
}

#[test]
fn a_session_that_is_no_longer_than_its_start_and_end_is_whole_at_once() {
    let mut story = Story::of(Agent::Claude, &[]);
    lengthen(&mut story, 4);
    story.add(Event::Rewind(3));
    assert!(until_whole(&Scratch::with(&story.bytes)).is_empty());
}

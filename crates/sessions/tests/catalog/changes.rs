//! A transcript that grew, or was cut, replaced or rewritten, is noticed.

use std::fs;
use std::time::SystemTime;

use crate::story::{AGENTS, Agent, Event, Story, sample};
use crate::{Scratch, mentions};

/// Caches each agent's sample, makes the `change`, and checks that the answer has followed it.
fn check(change: impl Fn(&Scratch, Story)) {
    for agent in AGENTS {
        let story = sample(agent);
        let scratch = Scratch::with(&story.bytes);
        let before = scratch.cached();
        change(&scratch, story);

        let listed = scratch
            .catalog()
            .identify(vec![scratch.source()], &mut Vec::new());
        assert!(
            listed[0].outline.is_none(),
            "{agent:?} keeps its old outline"
        );
        let after = scratch.cached();
        assert!(after.digest != before.digest, "{agent:?}");
        scratch.assert_is_right(&after);
    }
}

/// The same session with other words of the same length.
fn reworded(story: &Story) -> String {
    String::from_utf8_lossy(&story.bytes).replacen("cart", "till", 2)
}

fn set_modified(scratch: &Scratch, time: SystemTime) {
    let file = fs::File::options().append(true).open(scratch.path());
    file.unwrap().set_modified(time).unwrap();
}

#[test]
fn one_that_grew() {
    check(|scratch, mut story| {
        let known = story.bytes.len();
        story.add(Event::Request);
        scratch.append(&story.bytes[known..]);
    });
}

#[test]
fn one_that_was_cut() {
    check(|scratch, story| scratch.write(&story.bytes[..story.bytes.len() / 2]));
    check(|scratch, _| scratch.write(""));
}

#[test]
fn one_that_was_replaced_by_a_file_of_the_same_size_and_time() {
    check(|scratch, story| {
        let time = scratch.path().metadata().unwrap().modified().unwrap();
        let other = scratch.path().with_extension("new");
        fs::write(&other, reworded(&story)).unwrap();
        fs::rename(other, scratch.path()).unwrap();
        set_modified(scratch, time);
    });
}

#[test]
fn one_that_was_rewritten_in_place() {
    check(|scratch, story| {
        scratch.write(reworded(&story));
        // Two writes may fall within one tick of the file system's clock.
        set_modified(scratch, SystemTime::UNIX_EPOCH);
    });
}

#[test]
fn one_that_was_rewritten_and_grew() {
    check(|scratch, mut story| {
        story.add(Event::Request);
        scratch.write(reworded(&story));
    });
}

#[test]
fn a_long_one_that_was_rewritten_in_its_middle() {
    let mut story = Story::of(Agent::Claude, &[]);
    let padding = format!("{{\"pad\":\"{}\"}}\n", "x".repeat(3 << 20));
    story.bytes.extend(padding.as_bytes());
    story.add(Event::Request);
    story.bytes.extend(padding.as_bytes());
    let scratch = Scratch::with(&story.bytes);
    assert!(mentions(&scratch.cached(), "cart"));

    scratch.write(reworded(&story));
    set_modified(&scratch, SystemTime::UNIX_EPOCH);
    assert!(mentions(&scratch.cached(), "till"));
}

#[test]
fn one_that_did_not_change_is_not_read_again() {
    let scratch = Scratch::with(sample(Agent::Claude).bytes);
    let (source, before) = (scratch.source(), scratch.cached());
    fs::remove_file(scratch.path()).unwrap();
    assert!(scratch.catalog().digest(&source, None).unwrap().digest == before.digest);
}

//! Nothing that befalls the database changes an answer, and it keeps only what it may.

use std::fs;
use std::sync::Barrier;

use ctx_sessions::catalog::Catalog;

use crate::Scratch;
use crate::story::{AGENTS, Agent, Event, Story, sample};

/// Checks the digest and the outline that `catalog` gives.
fn check_answers(scratch: &Scratch, catalog: &Catalog) {
    let (source, mut problems) = (scratch.source(), Vec::new());
    let mut listed = catalog.identify(vec![source.clone()], &mut problems);
    catalog.outline(&mut listed, None, &|_, _| {});
    let expected = Some(scratch.at_once().outline(&source));
    assert_eq!(format!("{:?}", listed[0].outline), format!("{expected:?}"));
    assert!(problems.is_empty(), "{problems:?}");
    scratch.assert_is_right(&catalog.digest(&source, None).unwrap());
}

fn cached_sample() -> Scratch {
    let scratch = Scratch::with(sample(Agent::Claude).bytes);
    scratch.cached();
    scratch
}

fn grow(scratch: &Scratch) {
    scratch.append("{\"type\":\"user\",\"message\":{\"content\":\"Now add the tax.\"}}\n");
}

/// Whether any file of the cache has `text` in it.
fn cache_holds(scratch: &Scratch, text: &str) -> bool {
    let mut files = fs::read_dir(scratch.cache()).unwrap();
    files.any(|file| {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}

/// Checks that the cache works again, by asking for a session whose file is gone.
#[track_caller]
fn assert_is_rebuilt(scratch: &Scratch) {
    // The first run may only find the damage.
    check_answers(scratch, &scratch.catalog());
    check_answers(scratch, &scratch.catalog());
    let source = scratch.source();
    fs::remove_file(scratch.path()).unwrap();
    assert!(scratch.catalog().digest(&source, None).is_ok());
}

#[test]
fn a_deleted_catalog_is_rebuilt() {
    let scratch = cached_sample();
    let open = scratch.catalog();
    check_answers(&scratch, &open);
    fs::remove_dir_all(scratch.cache()).unwrap();
    grow(&scratch);
    check_answers(&scratch, &open);
    assert_is_rebuilt(&scratch);
}

#[test]
fn a_catalog_of_garbage_is_rebuilt() {
    let scratch = cached_sample();
    fs::write(scratch.database(), "garbage ".repeat(1_000)).unwrap();
    assert_is_rebuilt(&scratch);
}

#[test]
fn a_truncated_catalog_is_rebuilt() {
    for length in [0, 1, 50, 100, 4_096, 10_000, 20_480] {
        let scratch = cached_sample();
        let file = fs::File::options().write(true).open(scratch.database());
        file.unwrap().set_len(length).unwrap();
        assert_is_rebuilt(&scratch);
    }
}

#[test]
fn a_flipped_byte_changes_no_answer() {
    let scratch = cached_sample();
    let sound = fs::read(scratch.database()).unwrap();
    let used = (100..sound.len()).filter(|at| sound[*at] != 0);
    for at in used.step_by(61) {
        let mut damaged = sound.clone();
        damaged[at] ^= 0x55;
        fs::write(scratch.database(), damaged).unwrap();
        check_answers(&scratch, &scratch.catalog());
    }
}

#[test]
fn a_catalog_with_a_damaged_header_is_rebuilt() {
    for at in 0..100 {
        let scratch = cached_sample();
        let mut bytes = fs::read(scratch.database()).unwrap();
        bytes[at] ^= 0x55;
        fs::write(scratch.database(), bytes).unwrap();
        grow(&scratch);
        assert_is_rebuilt(&scratch);
    }
}

#[test]
fn another_builds_digest_is_not_used() {
    for build in [3, 4, 2 + (1_u64 << 32)] {
        let scratch = cached_sample();
        let (source, other) = (scratch.source(), Catalog::at(scratch.cache(), build));
        let aside = scratch.path().with_extension("aside");
        fs::rename(scratch.path(), &aside).unwrap();
        assert!(other.digest(&source, None).is_err(), "build {build}");

        fs::rename(aside, scratch.path()).unwrap();
        check_answers(&scratch, &other);
        assert_is_rebuilt(&scratch);
    }
}

#[test]
fn a_locked_catalog_is_passed_over_and_left_alone() {
    for lock in [
        "BEGIN EXCLUSIVE",
        "BEGIN IMMEDIATE",
        "BEGIN; SELECT 1 FROM folds",
    ] {
        let scratch = cached_sample();
        let before = fs::read(scratch.database()).unwrap();
        let other = rusqlite::Connection::open(scratch.database()).unwrap();
        other.execute_batch(lock).unwrap();
        grow(&scratch);
        check_answers(&scratch, &scratch.catalog());

        drop(other);
        assert!(fs::read(scratch.database()).unwrap() == before, "{lock}");
        assert_is_rebuilt(&scratch);
    }
}

#[test]
fn no_cache_folder_is_needed() {
    let scratch = Scratch::with(sample(Agent::Claude).bytes);
    check_answers(&scratch, &Catalog::default());

    // Permissions do not stop root, but these do.
    fs::write(scratch.cache(), "a file").unwrap();
    check_answers(&scratch, &scratch.catalog());
    fs::remove_file(scratch.cache()).unwrap();
    fs::create_dir_all(scratch.database()).unwrap();
    check_answers(&scratch, &scratch.catalog());
}

#[cfg(unix)]
#[test]
fn a_read_only_cache_folder_changes_no_answer() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = cached_sample();
    fs::set_permissions(scratch.cache(), fs::Permissions::from_mode(0o500)).unwrap();
    grow(&scratch);
    check_answers(&scratch, &scratch.catalog());
    fs::set_permissions(scratch.cache(), fs::Permissions::from_mode(0o700)).unwrap();
}

#[test]
fn sixteen_catalogs_at_once_agree() {
    let scratch = Scratch::with(sample(Agent::Claude).bytes);
    for _ in 0..4 {
        let start = Barrier::new(16);
        std::thread::scope(|threads| {
            for _ in 0..16 {
                threads.spawn(|| {
                    start.wait();
                    check_answers(&scratch, &scratch.catalog());
                });
            }
        });
        grow(&scratch);
    }
    assert_is_rebuilt(&scratch);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = cached_sample();
    for path in [scratch.cache(), scratch.database()] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn it_never_holds_a_secret() {
    let body = "Zq7Rk2Vx9Lm4Tb8Wn3Yc6Hd1Jf5Gs0PaUe2K";
    let secret = format!("ghp_{body}");
    for agent in AGENTS {
        let mut story = Story::of(agent, &[]);
        story.request(&format!("Always use {secret}."));
        story.queued(&secret);
        story.command(
            &format!("T={secret} cargo test"),
            &format!("error: {secret}"),
            1,
        );
        story.command(
            &format!("git commit -m {secret}"),
            &format!("[main 1a2b3c4] {secret}"),
            0,
        );
        story.reply(&format!("I'll rotate {secret} next."));
        story.compaction(&format!("The token is {secret}."));

        // A decoder holds some texts back, so its state is looked at after every line.
        let scratch = Scratch::with("");
        for line in story.bytes.split_inclusive(|byte| *byte == b'\n') {
            scratch.append(line);
            scratch.cached();
            assert!(
                !cache_holds(&scratch, body),
                "{}",
                String::from_utf8_lossy(line)
            );
        }
        assert!(cache_holds(&scratch, &story.standing[0].word));
    }
}

#[test]
fn it_forgets_the_text_of_a_deleted_transcript() {
    for roots in [vec![], vec!["/shop".into()]] {
        let mut story = Story::of(Agent::Claude, &[]);
        let scratch = Scratch::with("");
        // Each fold replaces a row, whose old pages must not keep the text either.
        for _ in 0..5 {
            story.request(&"And the gooseberries. ".repeat(300));
            story.add(Event::Reply);
            scratch.write(&story.bytes);
            scratch.cached();
        }
        scratch.catalog().forget_deleted(&roots, &[]);
        assert!(cache_holds(&scratch, "gooseberries"));

        fs::remove_file(scratch.path()).unwrap();
        scratch.catalog().forget_deleted(&roots, &[]);
        assert!(!cache_holds(&scratch, "gooseberries"));
        assert!(!cache_holds(&scratch, "session.jsonl"));
    }
}

#[test]
fn another_build_forgets_a_deleted_transcript_too() {
    let scratch = cached_sample();
    fs::remove_file(scratch.path()).unwrap();
    Catalog::at(scratch.cache(), 4).forget_deleted(&[], &[]);
    assert!(!cache_holds(&scratch, "cart"));
}

#[test]
fn a_digest_is_stored_before_the_same_catalog_is_read_again() {
    let scratch = Scratch::with(sample(Agent::Claude).bytes);
    let (catalog, source) = (scratch.catalog(), scratch.source());
    let first = catalog.digest(&source, None).unwrap();
    // With its file gone, the session can only come from the catalog.
    fs::remove_file(scratch.path()).unwrap();
    let second = catalog.digest(&source, None).unwrap();
    assert_eq!(second.digest, first.digest);
}

#[test]
fn a_trail_goes_when_its_transcript_is_rewritten() {
    let scratch = Scratch::with(sample(Agent::Claude).bytes);
    scratch.catalog().trails(&[scratch.source()], |_, _| {});
    assert!(cache_holds(&scratch, "cart"));

    scratch.write(Story::of(Agent::Claude, &[Event::Reply]).bytes);
    scratch.cached();
    assert!(!cache_holds(&scratch, "cart"));
}

#[test]
fn readers_that_overtake_each_other_lose_no_step() {
    let bytes = sample(Agent::Claude).bytes;
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let scratch = Scratch::with(lines.next().unwrap());
    for line in lines {
        scratch.append(line);
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| scratch.assert_is_right(&scratch.cached()));
            }
        });
    }
}

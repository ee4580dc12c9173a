//! Carries out a plan beside other writers: a second install, or the agent itself.
//!
//! A program that read a file before this changed it, and saves it afterwards, undoes the change.
//! `ctx hook status` shows that.

use std::time::Duration;

use ctx_files::{Access, Lock, PATIENCE};

use crate::site::Site;
use crate::{Error, Level, Plan, Result};

/// A plan is made this often before a file that keeps changing is given up on.
const MAX_ATTEMPTS: usize = 20;
const PAUSE: Duration = Duration::from_millis(25);

/// Applies the plan that `make_plan` gives, and returns what was done.
///
/// A user's installs take turns. An agent takes no lock of ours, so if it has changed a file since
/// the plan read it, the rest of the plan is made again from what is there now.
pub fn apply(site: &Site, level: Level, make_plan: impl Fn() -> Result<Plan>) -> Result<Plan> {
    let home = site.homes.home();
    let _turn = Lock::folder(home, PATIENCE).map_err(|error| Error::file(home, error))?;
    // An agent keeps tokens in the user's own settings.
    let access = match level {
        Level::Project => Access::Shared,
        Level::User => Access::Private,
    };

    let mut done = Plan::default();
    for _ in 1..MAX_ATTEMPTS {
        match attempt(make_plan()?, access, &mut done) {
            Err(Error::Changed(_)) => std::thread::sleep(PAUSE),
            outcome => return outcome.map(|()| done),
        }
    }
    attempt(make_plan()?, access, &mut done).map(|()| done)
}

fn attempt(plan: Plan, access: Access, done: &mut Plan) -> Result<()> {
    done.notes = plan.notes;
    for change in plan.changes {
        change.apply(access)?;
        done.changes.push(change);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use ctx_transcript::Homes;

    use super::*;

    /// Applies `edit` to a file that holds "a", while an agent adds "b" after each of the first
    /// `writes` plans. Returns the outcome and the file.
    fn race(writes: usize, edit: fn(&str) -> Option<String>) -> (Result<Plan>, String) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        let path = root.join("settings");
        fs::write(&path, "a").unwrap();
        let site = Site::new(Homes::new(root.clone(), []), root, "ctx".into());
        let left = Cell::new(writes);
        let outcome = apply(&site, Level::Project, || {
            let mut plan = Plan::default();
            plan.edit(&path, |old| Ok(edit(old.unwrap())))?;
            if left.get() > 0 {
                left.set(left.get() - 1);
                fs::write(&path, fs::read_to_string(&path).unwrap() + "b").unwrap();
            }
            Ok(plan)
        });
        (outcome, fs::read_to_string(&path).unwrap())
    }

    fn install(old: &str) -> Option<String> {
        Some(format!("{old} ctx"))
    }

    #[test]
    fn what_an_agent_writes_meanwhile_is_kept() {
        let (outcome, text) = race(2, install);
        assert_eq!(outcome.unwrap().changes.len(), 1);
        assert_eq!(text, "abb ctx");
    }

    #[test]
    fn a_file_that_an_agent_has_added_to_is_not_removed() {
        let (_, text) = race(1, |old| (old != "a").then(|| old.replace('a', "")));
        assert_eq!(text, "b");
    }

    #[test]
    fn a_file_that_keeps_changing_is_left_alone() {
        let (outcome, text) = race(usize::MAX, install);
        assert!(matches!(outcome, Err(Error::Changed(_))));
        assert_eq!(text, format!("a{}", "b".repeat(MAX_ATTEMPTS)));
    }
}

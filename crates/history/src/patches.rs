//! Follows a session's commits through a squash or a rewording, by what they added.
//!
//! Git keeps a rewritten commit for some weeks. Its patch shows work that the transcript does not,
//! such as that of a script or a formatter.

use ctx_digest::trail::{LineKey, Made};
use ctx_repo::Repo;
use ctx_repo::log::Selection;

use super::evidence::{Change, Claim};

/// Each costs a diff, so only this many of the newest commits are followed.
const MAX_FOLLOWED: usize = 100;

/// Each file of the commit `id` with its telling added lines, if git still has the commit.
fn patch(repo: &Repo, id: &str) -> Option<Vec<(String, Vec<LineKey>)>> {
    let selection = Selection {
        revision: Some(id),
        path: None,
        since: None,
        limit: 1,
    };
    let commits = repo.log(selection).ok()?.commits;
    Some(repo.additions(&commits, LineKey::of).pop()?.files)
}

/// Adds a claim to each of `changes` that has none, for each of `made` whose patch it holds. A
/// commit comes with the place of its session.
pub(super) fn follow(
    repo: &Repo,
    mut made: Vec<(usize, Made)>,
    changes: &[Change],
    claims: &mut [Vec<(usize, Claim)>],
) {
    let mut unclaimed: Vec<_> = changes.iter().zip(claims).collect();
    unclaimed.retain(|(_, claims)| claims.is_empty());
    made.retain(|(_, made)| unclaimed.iter().any(|it| it.0.may_hold(made.moment)));
    made.sort_by_key(|(_, made)| std::cmp::Reverse(made.moment.at));
    for (place, made) in made.iter().take(MAX_FOLLOWED) {
        let rewritten = made
            .id
            .as_ref()
            .filter(|id| repo.contains(id) == Some(false));
        let Some(patch) = rewritten.and_then(|id| patch(repo, id)) else {
            continue;
        };
        for (change, claims) in &mut unclaimed {
            let claim = change.claim_by_patch(&patch, made.moment);
            claims.extend(claim.map(|claim| (*place, claim)));
        }
    }
}

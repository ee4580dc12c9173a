//! What scheduled jobs posted to chats, as hits of a search. Their sessions count as private, so the
//! index does not offer them.

use crate::{Filter, Hit, Item, Matcher, NoteFile, Passage, Results, Role};

use ctx_sessions::Context;
use ctx_sessions::chat::Chats;

/// Whether the project is a chat agent's workspace, and so has that agent's posts for its own.
pub fn is_chat_workspace(context: Context) -> bool {
    let is_root = |workspace: &std::path::PathBuf| {
        ctx_files::path::real(workspace).is_ok_and(|real| real == context.project.root)
    };
    ctx_transcript::openclaw::workspaces(context.homes)
        .iter()
        .any(is_root)
}

/// Puts the posts that hold all of `words`, or with `is_exact` that very text, before the other hits.
pub fn add_posts(
    context: Context,
    words: &str,
    is_exact: bool,
    filter: &Filter,
    results: &mut Results,
) {
    let is_of_chats =
        |id: &String| ctx_transcript::spec::named(id).is_some_and(|spec| spec.serves_chats);
    if filter.role.is_some_and(|role| role != Role::Other)
        || !filter.agent.as_ref().is_none_or(is_of_chats)
    {
        return;
    }
    let chats = Chats::read(context);
    if chats.posts.is_empty() {
        return;
    }
    let matcher = Matcher::new(&ctx_intent::all_terms(words));
    let holds_words = |text: &str| {
        if is_exact || words.contains('"') {
            return text
                .to_lowercase()
                .contains(&words.replace('"', "").to_lowercase());
        }
        !matcher.is_empty() && matcher.terms_in(text).count_ones() as usize == matcher.len()
    };
    let mut hits = Vec::new();
    for post in &chats.posts {
        let is_allowed = filter.allow_private || chats.is_group(&post.to);
        let is_recent = post.at.is_none_or(|at| Some(at) >= filter.since);
        let text = ctx_text::clean(&post.text).into_owned();
        let is_known = results.hits.iter().any(|hit| hit.text == text);
        if is_allowed
            && is_recent
            && !is_known
            && holds_words(&text)
            && let Some(file) = NoteFile::new(post.path.clone(), false)
        {
            let passage = Passage::new(Role::Other, 1, post.at, text);
            let mut hit = Hit::at(&Item::Note(file), passage);
            hit.channel = Some(post.to.to_string());
            hits.push(hit);
        }
    }
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.at));
    results.hits.splice(..0, hits);
    if is_exact {
        results.hits.sort_by_key(|hit| std::cmp::Reverse(hit.at));
    }
}

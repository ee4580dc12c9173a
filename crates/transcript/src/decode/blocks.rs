//! Messages in the content blocks of Anthropic's API, which many agents store as they are.

use ctx_text::json::Json;

use super::Out;

/// The blocks of `content` that have this type.
pub(crate) fn of_type<'a>(content: &Json<'a>, kind: &str) -> Vec<Json<'a>> {
    let mut blocks = content.items();
    blocks.retain(|block| block.get("type").is(kind));
    blocks
}

/// Yields the words and calls of an agent's message. One with no call ends the turn.
pub(crate) fn assistant(content: &Json, out: &mut Out) {
    let calls = of_type(content, "tool_use");
    out.reply(&content.text(), calls.is_empty());
    for call in calls {
        let (id, name) = (call.get("id").word(), call.get("name").word());
        out.call(&id, &name, &call.get("input"));
    }
}

/// Yields the request of a user's message, whose own words are `typed`.
pub(crate) fn request(content: &Json, typed: &str, out: &mut Out) {
    let has = |kind| !of_type(content, kind).is_empty();
    out.user_or_image(typed, has("image") && !has("tool_result"));
}

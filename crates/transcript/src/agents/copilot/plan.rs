//! Follows the plan that Copilot writes to `plan.md` beside its events.
//!
//! The text is taken from the calls, since the file goes on changing after its approval.

use ctx_step::What;
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use crate::decode::Out;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Draft {
    path: Option<Clean>,
    /// What the file holds, as far as the calls tell.
    text: Option<Clean>,
    /// What the user was shown when asked for approval.
    summary: Option<Clean>,
}

fn is_plan_file(path: &str) -> bool {
    let mut parts = path.trim().rsplit(['/', '\\']);
    parts.next() == Some("plan.md") && parts.nth(1) == Some("session-state")
}

impl Draft {
    /// Takes a call that writes a file or replaces a text in one.
    pub(super) fn edit(&mut self, input: &Json) {
        let Some(path) = input.get("path").str().filter(|it| is_plan_file(it)) else {
            return;
        };
        self.path = Some(Clean::new(&path));
        let text = input.get("file_text").string().or_else(|| {
            let old = input.get("old_str").str()?;
            let known = self.text.as_ref().filter(|text| text.contains(&*old))?;
            Some(known.replacen(&*old, &input.get("new_str").word(), 1))
        });
        self.text = text.map(|text| Clean::new(&text));
    }

    /// Takes a patch. Only one that adds the file tells all that it holds.
    pub(super) fn patch(&mut self, input: &Json) {
        let patch = input
            .string()
            .or_else(|| input.any(&["input", "patch"]).string());
        for part in patch.unwrap_or_default().split("\n*** ") {
            let (heading, body) = part.split_once('\n').unwrap_or((part, ""));
            if let Some((verb, path)) = heading.split_once(": ")
                && is_plan_file(path)
            {
                let added: Vec<_> = body.lines().filter_map(|it| it.strip_prefix('+')).collect();
                self.path = Some(Clean::new(path.trim()));
                self.text = (verb == "Add File").then(|| Clean::new(&added.join("\n")));
            }
        }
    }

    /// Takes the call that asks for approval.
    pub(super) fn propose(&mut self, input: &Json) {
        self.summary = input.get("summary").str().map(|it| Clean::new(&it));
    }

    /// Takes the `output` of that call, which succeeds for a refusal too.
    pub(super) fn decide(&mut self, output: &str, out: &mut Out) {
        let summary = self.summary.take();
        if output.starts_with("Plan approved")
            && let Some(text) = self.text.as_ref().or(summary.as_ref())
        {
            let path = self.path.as_deref();
            out.tell(What::Plan { text, path });
        }
    }
}

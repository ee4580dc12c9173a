//! Whether the user has confirmed the approach that a brainstorm arrived at.

use ctx_intent::Agreement;
use ctx_text::markdown::{heading, labelled, live_lines};

pub(crate) const SUMMARY: &str = "handoff/brainstorm-summary.md";

/// The last word of `summary` on it; no word means no. A heading such as "Confirmed approach" comes from a template, so
/// it only counts for what stands below it, and not if that is marked as pending.
pub(crate) fn is_confirmed(summary: &str) -> bool {
    let names =
        |text: &str, words: &[&str]| words.iter().any(|word| text.to_lowercase().contains(word));
    let is_approach = |title: &str| {
        names(
            title,
            &[
                "approach", "status", "decision", "confirm", "option", "方案", "状态", "决定",
                "确认",
            ],
        )
    };
    let (mut confirmed, mut promised, mut on_approach, mut is_aside) = (false, false, false, false);
    for line in live_lines(summary)
        .map(|line| line.text.trim())
        .filter(|line| !line.is_empty())
    {
        let said = ctx_intent::agreement(line);
        if let Some((_, title)) = heading(line) {
            // What the user has confirmed of the requirements, or has yet to say of a detail, is not about the approach.
            is_aside = !names(title, &["approach", "方案"])
                && names(
                    title,
                    &[
                        "question",
                        "risk",
                        "requirement",
                        "constraint",
                        "fact",
                        "test",
                        "问题",
                        "风险",
                        "需求",
                        "约束",
                        "事实",
                        "测试",
                    ],
                );
            promised = said == Some(Agreement::Confirmed) && !is_aside;
            on_approach = promised;
            confirmed &= is_aside || said != Some(Agreement::Unconfirmed);
            continue;
        }
        let is_placeholder = line.starts_with('<') && line.ends_with('>');
        // "Confirmed that the API is stable" is about the API.
        let fact = line
            .to_lowercase()
            .split_once("confirmed that")
            .map(|(_, fact)| fact.to_owned());
        let is_placeholder =
            is_placeholder || fact.is_some_and(|fact| !names(&fact, &["approach", "option"]));
        let is_on_topic = !is_aside || names(line, &["approach", "方案"]);
        match said {
            Some(Agreement::Confirmed)
                if is_on_topic && !is_placeholder && !line.ends_with(['?', '？']) =>
            {
                confirmed = true;
            }
            Some(Agreement::Unconfirmed) if is_on_topic => confirmed = false,
            Some(Agreement::Tentative)
                if on_approach
                    || labelled(line).is_some_and(|(label, _)| {
                        is_approach(label) && !names(label, &["option"])
                    }) =>
            {
                confirmed = false;
            }
            _ => confirmed |= promised && !is_placeholder,
        }
        promised = false;
    }
    confirmed
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_users_last_word_confirms() {
        for (summary, confirmed) in [
            ("- A: poll.\n- B: push.", false),
            ("- B: push.\n- The user confirmed B.", true),
            (
                "The user chose B over A.\n## Open questions\n- Time-out not decided yet",
                true,
            ),
            ("We recommend B. Waiting for the user to confirm.", false),
            ("User confirmed: no", false),
            ("- [ ] Approach confirmed by the user", false),
            ("Status: confirmed", true),
            ("The user approved A.\nLater the user withdrew that.", false),
            (
                "Not confirmed at first.\nThe user has now approved B.",
                true,
            ),
            (
                "## Confirmed Technical Approach\nPush.\n## Risks\nLoad test pending.",
                true,
            ),
            ("## Confirmed Technical Approach\nPush (candidate).", false),
            ("## Confirmed Technical Approach\n\n## Risks\nLoad.", false),
            ("## Confirmed requirements\nIt works offline.", false),
            ("## 确认的技术方案\n待确认：推送", false),
            ("用户已确认方案二", true),
        ] {
            assert_eq!(super::is_confirmed(summary), confirmed, "{summary}");
        }
    }
}

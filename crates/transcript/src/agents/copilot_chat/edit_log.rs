//! Replays VS Code's log of edits to a JSON document. Only what an edit touches is parsed.

use std::rc::Rc;

use ctx_text::json::Json;

/// The document that the lines of `log` build, and how many of them could not be applied.
pub(super) fn replay(log: &str) -> (Json<'_>, usize) {
    let (mut document, mut damaged) = (Json::Missing, 0);
    for line in log.split_inclusive('\n').filter(|it| !it.trim().is_empty()) {
        let applied = Json::parse(line, &[]).and_then(|edit| apply(&mut document, &edit));
        // A last line with no line end may still be being written.
        damaged += usize::from(applied.is_none() && line.ends_with('\n'));
    }
    (document, damaged)
}

fn apply<'a>(document: &mut Json<'a>, edit: &Json<'a>) -> Option<()> {
    const START: i64 = 0;
    const SET: i64 = 1;
    const APPEND: i64 = 2;
    const DELETE: i64 = 3;

    let mut target = document;
    for key in edit.get("k").items() {
        target = child(target, &key)?;
    }
    *target = match edit.get("kind").int()? {
        START | SET => edit.get("v"),
        APPEND => {
            let mut items = match std::mem::take(target).open() {
                Json::Array(items) => Rc::unwrap_or_clone(items),
                _ => Vec::new(),
            };
            if let Some(length) = edit.get("i").int() {
                items.truncate(usize::try_from(length).unwrap_or(0));
            }
            items.extend(edit.get("v").items());
            Json::Array(Rc::new(items))
        }
        DELETE => Json::Missing,
        _ => return None,
    };
    Some(())
}

/// The item or field of `parent` at `key`. A missing field is added.
fn child<'t, 'a>(parent: &'t mut Json<'a>, key: &Json<'a>) -> Option<&'t mut Json<'a>> {
    *parent = parent.open();
    match (parent, key) {
        (Json::Array(items), _) => Rc::make_mut(items).get_mut(usize::try_from(key.int()?).ok()?),
        (Json::Object(fields), Json::Raw(quoted)) => {
            let (name, fields) = (quoted.trim_matches('"'), Rc::make_mut(fields));
            if fields.iter().all(|(known, _)| *known != name) {
                fields.push((name, Json::Missing));
            }
            let field = fields.iter_mut().find(|(known, _)| *known == name);
            field.map(|(_, value)| value)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn edits_set_cut_append_and_delete() {
        let log = r#"{"kind":0,"v":{"list":[{"a":"1"},{"a":"2"}],"gone":"x"}}
{"kind":2,"k":["list"],"i":1,"v":[{"a":"3"}]}
{"kind":1,"k":["list",1,"b"],"v":"4"}
{"kind":1,"k":["list",7,"b"],"v":"5"}
{"kind":3,"k":["gone"]}
{"kind":1,"k":["#;
        let (document, damaged) = super::replay(log);
        assert_eq!((document.strings(3).as_str(), damaged), ("1\n3\n4", 1));
    }
}

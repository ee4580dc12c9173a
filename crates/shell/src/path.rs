//! Paths as a command line spells them. They may be another machine's, so no file is consulted.

/// `path` as seen from `folder`, without `.` and `..`, and with forward slashes.
pub fn resolve(folder: &str, path: &str) -> String {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    let is_anchored = path.starts_with(['/', '~', '$', '\\']) || has_drive;
    let joined = if is_anchored || folder.is_empty() {
        path.to_owned()
    } else {
        format!("{folder}/{path}")
    };

    let mut parts: Vec<&str> = Vec::new();
    for part in joined.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if joined.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// Whether `path` is `folder` or lies below it. The empty folder is wherever the session started.
pub fn is_within(path: &str, folder: &str) -> bool {
    if folder.is_empty() {
        return !path.starts_with(['/', '~', '$']) && !path.starts_with("..");
    }
    let rest = path.strip_prefix(folder.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether two paths can name the same file, when one may be given from further down.
pub fn is_same_file(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|path| path.trim_start_matches("./"));
    ends_with_parts(a, b) || ends_with_parts(b, a)
}

fn ends_with_parts(long: &str, short: &str) -> bool {
    let start = long.strip_suffix(short);
    start.is_some_and(|start| start.is_empty() || start.ends_with(['/', '\\']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_resolved_without_a_disk() {
        assert_eq!(
            resolve("/srv/shop/web", "../api/./a.py"),
            "/srv/shop/api/a.py"
        );
        assert_eq!(resolve("/srv/shop", "/tmp/x/"), "/tmp/x");
        assert_eq!(resolve("/srv/shop", "$DIR/x"), "$DIR/x");
        assert_eq!(resolve("", "./a"), "a");
        assert!(is_within("/srv/shop/a", "/srv/shop") && !is_within("/srv/shop2", "/srv/shop"));
    }
}

//! Paths as a command line spells them. They may be another machine's, so no file is consulted.

use std::borrow::Cow;

/// `path` as seen from `folder`, without `.` and `..`, and with forward slashes. A drive of Windows
/// comes out as `C:`, however it was spelt.
pub fn resolve(folder: &str, path: &str) -> String {
    let path = with_usual_start(path, has_drive(folder));
    let is_anchored = path.starts_with(['/', '~', '$', '\\']) || has_drive(&path);
    let (start, joined) = if is_anchored || folder.is_empty() {
        (&*path, path.to_string())
    } else {
        (
            folder,
            format!("{}/{path}", with_usual_start(folder, false)),
        )
    };
    let is_on_share = start.starts_with(r"\\") || (cfg!(windows) && start.starts_with("//"));

    let mut parts: Vec<&str> = Vec::new();
    for part in joined.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = match parts.first() {
        Some(first) if is_on_share && !has_drive(first) => "//",
        _ if joined.starts_with('/') => "/",
        _ => "",
    };
    format!("{root}{}", parts.join("/"))
}

/// Whether a path that [`resolve`] gave starts at the top of a disk, on any system.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// `path` with `C:` in place of `c:`, of `\\?\C:`, of an editor's `/c:` and, on Windows, of Git
/// Bash's `/c`.
fn with_usual_start(path: &str, is_on_windows: bool) -> Cow<'_, str> {
    if let Some(share) = path.strip_prefix(r"\\?\UNC\") {
        return format!(r"\\{share}").into();
    }
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let (letter, rest) = match path.as_bytes() {
        [letter, b':'] | [letter, b':', b'/' | b'\\', ..] => (letter, path.get(2..)),
        [b'/', letter, b':', b'/', ..] => (letter, path.get(3..)),
        [b'/', letter] | [b'/', letter, b'/', ..] if is_on_windows => (letter, path.get(2..)),
        _ => return path.into(),
    };
    match rest.filter(|_| letter.is_ascii_alphabetic()) {
        Some(rest) => format!("{}:{rest}", char::from(letter.to_ascii_uppercase())).into(),
        None => path.into(),
    }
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
    fn every_spelling_of_a_windows_path_gives_one() {
        for (folder, path, resolved) in [
            (r"c:\shop", r"src\a.py", "C:/shop/src/a.py"),
            (r"\\?\C:\shop", "a.py", "C:/shop/a.py"),
            ("C:/shop", "/d/work/a.py", "D:/work/a.py"),
            ("/srv/shop", "/d/work/a.py", "/d/work/a.py"),
            ("", "/c:/shop", "C:/shop"),
            (r"\\?\UNC\nas\shop", "a.py", "//nas/shop/a.py"),
        ] {
            assert_eq!(resolve(folder, path), resolved);
        }
    }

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

//! Tells when two paths name one file: through a link, in another letter case or Unicode form, or
//! with the other kind of slash.

use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The usual disks of these systems take a name in any letter case.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The absolute path of an existing file, with no link in it and spelt as the disk spells it.
///
/// On Windows it never starts with `\\?\`, which no agent writes and git does not take. The `dunce`
/// crate would keep that prefix on a network drive, and on a long path below a short root. The
/// standard library puts it back for a call that needs it.
#[allow(clippy::disallowed_methods)]
pub fn real(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = std::fs::canonicalize(path)?;
    Ok(if cfg!(windows) {
        without_prefix(&real).into()
    } else {
        real
    })
}

/// Like [`real`], for an absolute path whose last parts may be gone. `None` for a path on a network
/// share, since merely looking at it would contact the host that it names.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    if !path.is_absolute() || is_on_share(path) {
        return None;
    }
    let mut existing = path.ancestors().filter(|above| above.exists());
    existing.find_map(|above| {
        let mut resolved = real(above).ok()?;
        resolved.extend(path.strip_prefix(above).ok()?);
        Some(resolved)
    })
}

fn is_on_share(path: &Path) -> bool {
    cfg!(windows)
        && common(path)
            .as_os_str()
            .as_encoded_bytes()
            .starts_with(b"//")
}

/// `path` from the nearest of the `roots` that holds it, as git names it: with forward slashes, and
/// spelt as on the disk. The roots are [`real`] paths, or were when they existed.
pub fn below(roots: &[impl AsRef<Path>], path: &Path) -> Option<String> {
    let nearest = |path: &Path, rest_of: fn(&Path, &Path) -> Option<String>| {
        let rests = roots.iter().filter_map(|root| rest_of(root.as_ref(), path));
        rests.min_by_key(String::len)
    };
    let on_disk = || nearest(&resolved(path)?, rest_as_spelt);

    let rest = match nearest(path, rest_as_spelt) {
        Some(rest) if IGNORES_CASE => on_disk()
            .filter(|real| folded(real) == folded(&rest))
            .unwrap_or(rest),
        Some(rest) => rest,
        None if is_other_spelling_possible(path) => {
            on_disk().or_else(|| nearest(path, rest_in_any_spelling))?
        }
        None => on_disk()?,
    };
    // Git on macOS composes the accents of every name.
    Some(if cfg!(target_os = "macos") {
        rest.nfc().collect()
    } else {
        rest
    })
}

fn folded(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase()
}

fn rest_as_spelt(root: &Path, path: &Path) -> Option<String> {
    Some(with_slashes(path.strip_prefix(root).ok()?))
}

fn rest_in_any_spelling(root: &Path, path: &Path) -> Option<String> {
    let depth = common(path).strip_prefix(common(root)).ok()?.iter().count();
    let text: String = path.to_string_lossy().nfc().collect();
    let parts: Vec<_> = text
        .split(['/', '\\'])
        .filter(|it| !it.is_empty())
        .collect();
    Some(parts[parts.len().checked_sub(depth)?..].join("/"))
}

/// `path` with forward slashes, as records, links and git have it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// `path` with the system's own kind of slash throughout, so that one file has one text.
pub fn native(path: PathBuf) -> PathBuf {
    if cfg!(windows) {
        path.components().collect()
    } else {
        path
    }
}

/// `path` from `root` and [`with_slashes`] if it starts with that, and otherwise as it is.
pub fn shortened(root: &Path, path: &Path) -> PathBuf {
    rest_as_spelt(root, path).map_or_else(|| path.to_owned(), PathBuf::from)
}

/// Whether `path` may stand for one that is spelt otherwise, which most cannot. Where the system
/// tells spellings apart, a path that exists is only itself.
pub fn is_other_spelling_possible(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let may_vary = !bytes.is_ascii() || !bytes.starts_with(b"/");
    may_vary && !(cfg!(unix) && path.exists())
}

/// The spelling that all spellings of `path` share. macOS may decompose accents, and on Windows
/// neither the case nor the kind of slash matters.
pub fn common(path: &Path) -> PathBuf {
    let composed: String = without_prefix(path).nfc().collect();
    let is_share = composed.starts_with(r"\\") || (cfg!(windows) && composed.starts_with("//"));
    if has_drive(&composed) || is_share {
        composed.replace('\\', "/").to_lowercase().into()
    } else {
        composed.into()
    }
}

/// `path` without the prefix that Windows gives a canonical path.
pub fn without_prefix(path: &Path) -> String {
    let text = path.to_string_lossy();
    if let Some(share) = text.strip_prefix(r"\\?\UNC\") {
        return format!(r"\\{share}");
    }
    let rest = text.strip_prefix(r"\\?\").filter(|rest| has_drive(rest));
    rest.unwrap_or(&text).to_owned()
}

/// Whether `path` starts with a drive of Windows.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_folder_have_a_common_one() {
        for (one, other) in [
            ("/a/caf\u{e9}", "/a/cafe\u{301}"),
            (r"\\?\C:\Work\Shop", "c:/work/shop"),
            (r"\\?\UNC\nas\Shop", r"\\nas\shop"),
        ] {
            assert_eq!(common(Path::new(one)), common(Path::new(other)));
        }
        assert_ne!(common(Path::new("/a/Shop")), common(Path::new("/a/shop")));
    }

    #[test]
    fn a_path_is_given_from_its_nearest_root_in_any_spelling() {
        let roots = [r"Q:\Shop", "/gone/caf\u{e9}", "/gone/caf\u{e9}/inner"];
        for (path, rest) in [
            ("q:/shop/Src/Cart.py", Some("Src/Cart.py")),
            (r"\\?\Q:\SHOP\src\a.py", Some("src/a.py")),
            ("Q:/Shop", Some("")),
            ("Q:/Shop2/a.py", None),
            ("/gone/cafe\u{301}/the\u{301}.py", Some("th\u{e9}.py")),
            ("/gone/caf\u{e9}/inner/a.py", Some("a.py")),
            ("/gone/a.py", None),
        ] {
            assert_eq!(below(&roots, Path::new(path)).as_deref(), rest, "{path}");
        }
    }

    #[test]
    fn another_letter_case_is_the_same_file_only_where_the_disk_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let top = real(folder.path()).unwrap();
        std::fs::create_dir(top.join("Shop")).unwrap();
        std::fs::write(top.join("Shop/Cart.py"), "").unwrap();
        let other = top.join("shop/cart.py");
        let expected = other.exists().then_some("Cart.py");
        assert_eq!(below(&[top.join("Shop")], &other).as_deref(), expected);
    }
}

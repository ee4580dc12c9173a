//! The ways in which systems and agents spell one folder.

use std::path::{Path, PathBuf};

use ctx_files::path::{has_drive, without_prefix};
use unicode_normalization::UnicodeNormalization;

/// The texts that an agent may have for `path`, with composed and with decomposed accents.
pub(crate) fn variants(path: &Path) -> Vec<String> {
    let text = without_prefix(path);
    let mut all = vec![text.nfc().collect(), text.nfd().collect(), text];
    all.sort_unstable();
    all.dedup();
    all
}

/// The letters and digits of `text` in lower case, with one dash for each gap. Agents name a
/// project's folder so, and differ only in what this leaves out.
pub(crate) fn dashed(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase()
}

/// The existing folder whose whole path is [`dashed`] to `name`.
pub(crate) fn undashed_from_top(name: &str) -> Option<PathBuf> {
    match name.split_once('-') {
        Some((drive, rest)) if cfg!(windows) && drive.len() == 1 => {
            undashed(Path::new(&format!("{}:\\", drive.to_uppercase())), rest)
        }
        _ => undashed(Path::new("/"), name),
    }
}

/// The existing folder below `base` whose path from there is [`dashed`] to `name`.
fn undashed(base: &Path, name: &str) -> Option<PathBuf> {
    crate::discover::entries(base).find_map(|(own, path)| {
        let own = Some(dashed(&own)).filter(|own| !own.is_empty())?;
        match name.strip_prefix(&own)? {
            "" => path.is_dir().then_some(path),
            rest => undashed(&path, rest.strip_prefix('-')?),
        }
    })
}

/// `text` with its `%` escapes decoded.
pub(crate) fn unescaped(text: &str) -> String {
    let decoded = percent_encoding::percent_decode_str(text);
    decoded.decode_utf8_lossy().into_owned()
}

/// The path in a `file:` address, or in that of an editor's remote folder.
pub fn path_of_uri(uri: &str) -> Option<PathBuf> {
    let (_, rest) = uri.split_once("://")?;
    let path = unescaped(&rest[rest.find('/')?..]);
    Some(PathBuf::from(if has_drive(&path[1..]) {
        &path[1..]
    } else {
        &path
    }))
}

/// The path that `text` stands for if it is a `file:` address, and otherwise `text` itself.
pub(crate) fn without_file_scheme(text: &str) -> String {
    match path_of_uri(text) {
        Some(path) if text.starts_with("file://") => path.to_string_lossy().into_owned(),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gives_its_path() {
        for (uri, path) in [
            ("file:///a/my%20shop", "/a/my shop"),
            ("file:///c%3A/shop", "c:/shop"),
            ("vscode-remote://wsl%2Bubuntu/home/shop", "/home/shop"),
        ] {
            assert_eq!(path_of_uri(uri), Some(path.into()));
        }
        assert_eq!(without_file_scheme("file:///a/my%20shop"), "/a/my shop");
        assert_eq!(without_file_scheme("/a/100%20"), "/a/100%20");
    }
}

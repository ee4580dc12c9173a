//! File names: stamps that sort by time, slugs, and free names.

use jiff::Timestamp;

use crate::Store;

/// The longest slug, which keeps a name within every file system's limit.
const MAX_SLUG: usize = 120;

/// `YYYYMMDDTHHMMSSZ`.
pub fn stamp(at: Timestamp) -> String {
    at.strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// The stamp that `name` starts with.
pub(crate) fn stamp_of(name: &str) -> Option<&str> {
    let fits = |(n, byte): (usize, u8)| match n {
        8 => byte == b'T',
        15 => byte == b'Z',
        _ => byte.is_ascii_digit(),
    };
    name.get(..16)
        .filter(|stamp| stamp.bytes().enumerate().all(fits))
}

/// Lower case, spaces as dashes, and nothing outside `[a-z0-9-]`. It may be empty.
pub fn slug(title: &str) -> String {
    // Going through upper case folds `ß` to `ss`.
    let folded = title.trim().to_uppercase().to_lowercase().replace(' ', "-");
    let kept: String = folded
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .collect();
    let kept = kept.trim_start_matches('-');
    kept[..kept.len().min(MAX_SLUG)]
        .trim_end_matches('-')
        .to_owned()
}

/// `name` without `suffix`, in any letter case.
pub(crate) fn strip_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// `name` if it is free in `folder`; else the same with a number before `suffix`.
pub(crate) fn free(store: &Store, folder: &str, name: &str, suffix: &str) -> String {
    let stem = strip_suffix(name, suffix).unwrap_or(name);
    let (mut candidate, mut n) = (name.to_owned(), 1);
    while store.exists(&format!("{folder}/{candidate}")) {
        n += 1;
        candidate = format!("{stem}-{n}{suffix}");
    }
    candidate
}

#[cfg(test)]
mod tests {
    #[test]
    fn slugs_match_the_go_tool_and_hold_no_path() {
        assert_eq!(super::slug(" x  y - z_1.2 Größe "), "x--y---z12-grsse");
        assert_eq!(super::slug("../../etc/\npasswd"), "etcpasswd");
        assert_eq!(super::slug(&"long ".repeat(200)).len(), 119);
    }
}

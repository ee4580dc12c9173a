//! The build script of each crate that keeps a cache. It sets `CODE_VERSION` to a hash of the code
//! that fills the cache, so that only a program made from the same code trusts it.
//!
//! That code is the crate, the crates of this workspace that it uses, and the locked versions of
//! the others. An edit of any of them rebuilds the crate in any case.

#![expect(
    clippy::print_stdout,
    reason = "Cargo reads what a build script prints"
)]

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Adds the folder of the crate `name` to `folders`, with those of the crates that it uses.
fn add_crate(name: &str, folders: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    let folder = Path::new("..").join(name);
    let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
    if folders.insert(folder) {
        let used = manifest.lines().filter_map(|it| it.strip_prefix("ctx-"));
        for name in used.filter_map(|rest| rest.split(['.', ' ', '=']).next()) {
            add_crate(name, folders)?;
        }
    }
    Ok(())
}

fn sorted_entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect()
}

/// Hashes a file, or all that is in a folder. An editor's hidden files are passed over.
fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default();
    if name.as_encoded_bytes().starts_with(b".") {
        return Ok(());
    }
    name.hash(hasher);
    if path.is_dir() {
        for entry in sorted_entries(path)? {
            hash(&entry, hasher)?;
        }
    } else {
        fs::read(path)?.hash(hasher);
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut folders = BTreeSet::new();
    add_crate(
        env!("CARGO_PKG_NAME").trim_start_matches("ctx-"),
        &mut folders,
    )?;
    let mut inputs = vec![PathBuf::from("../../Cargo.lock")];
    for folder in folders {
        inputs.extend(sorted_entries(&folder)?);
    }
    let mut hasher = DefaultHasher::new();
    for input in inputs.iter().filter(|input| !input.ends_with("tests")) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash(input, &mut hasher)?;
    }
    println!("cargo::rustc-env=CODE_VERSION={:016x}", hasher.finish());
    Ok(())
}

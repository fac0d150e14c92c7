//! Builds every file in `rules/` into the binary, so that a new rule needs no change to the source.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = Vec::new();
    for entry in fs::read_dir("rules")? {
        paths.push(std::path::absolute(entry?.path())?);
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "yml"));
    paths.sort();
    let texts: Vec<String> = paths.iter().map(|path| format!("include_str!({path:?})")).collect();
    let out = env::var_os("OUT_DIR").ok_or(io::Error::other("cargo did not set OUT_DIR"))?;
    fs::write(PathBuf::from(out).join("rules.rs"), format!("&[{}]", texts.join(", ")))
}

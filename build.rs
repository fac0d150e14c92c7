//! Builds every file in `rules/` into the binary, so that a new rule needs no change to the source.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = Vec::new();
    for entry in fs::read_dir("rules")? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "yml"));
    paths.sort();
    // Checkouts that share a target folder share this output too, so it holds no absolute path.
    let mut texts = Vec::new();
    for path in paths {
        texts.push(format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))"#));
    }
    let out = env::var_os("OUT_DIR").ok_or(io::Error::other("cargo did not set OUT_DIR"))?;
    fs::write(PathBuf::from(out).join("rules.rs"), format!("&[{}]", texts.join(", ")))
}

//! Keeps the generated files of the repository in step with the code that they come from.

use std::path::Path;
use std::{env, fs};

/// Fails unless the file at `path`, from the repository's root, holds `text`.
/// With `RECLINT_UPDATE=1` it writes the file instead.
#[track_caller]
pub fn assert_up_to_date(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if env::var_os("RECLINT_UPDATE").is_some_and(|value| value == "1") {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        return;
    }
    let stored = fs::read_to_string(&file).unwrap_or_default();
    assert!(stored == text, "{path} is stale; run: RECLINT_UPDATE=1 cargo test --lib up_to_date");
}

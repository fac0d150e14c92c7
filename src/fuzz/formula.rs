//! Any text as the files of a formula: parsing and following it must end, with no panic.

use crate::base::key::Key;
use crate::readers::FormulaReads;

/// A form feed parts the files.
const PATHS: [&str; 4] = ["app/init.sls", "app/map.jinja", "app/files/a.conf", "_modules/app.py"];
/// Whatever the other files are, this one shows a read.
const KNOWN: (&str, &str) = ("app/known.conf", "\n{{ pillar.app.known }}");

pub fn try_formula(text: &str) {
    let mut files: Vec<(&str, &str)> = PATHS.into_iter().zip(text.split('\u{c}')).collect();
    files.push(KNOWN);
    let reads = FormulaReads::of_texts("app", &files);
    let lines = reads.reads_of(&Key::parse("app:known")).named;
    let is_found = lines.iter().any(|own| own.file.as_str() == KNOWN.0 && own.line == 2);
    // An include may have shadowed `pillar` for it.
    assert!(is_found || !reads.doubts.is_empty() || text.contains("pillar"), "{lines:?}");
}

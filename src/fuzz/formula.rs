//! Any text as code that reads a model: following it must end, with no panic, and must not lose a
//! read that stands before it.

use crate::base::key::Key;
use crate::readers::{FormulaReads, script_lines};

/// A form feed parts the files.
const PATHS: [&str; 4] = ["app/init.sls", "app/map.jinja", "app/files/a.conf", "_modules/app.py"];

pub fn try_formula(text: &str) {
    let key = Key::parse("app:known");
    let state = format!("{{{{ pillar.app.known }}}}\n{text}");
    let files: Vec<(&str, &str)> = PATHS.into_iter().zip(state.split('\u{c}')).collect();
    let reads = FormulaReads::of_texts("app", &files).reads_of(&key);
    // If the state does not parse, its words count.
    assert!(!reads.is_empty());

    for lines in script_lines(&format!("inv.parameters.app.known;\n{text}"), &key) {
        assert_eq!(lines.first().map(|own| own.line), Some(1));
    }
}

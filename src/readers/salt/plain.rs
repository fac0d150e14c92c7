//! The keys that a formula reads outside Jinja: in Python, and by a path in plain text.

use std::cell::LazyCell;
use std::sync::LazyLock;

use regex::Regex;

use super::{FormulaFiles, python};
use crate::base::fixed_regex::regex;
use crate::base::span::Lines;
use crate::readers::found::{CodeDoubt, FoundReads};
use crate::readers::tree::{CodeLine, ReadTree};
use crate::syntax::document::{READABLE_RENDERERS, renderers};

/// The places where a path may stand. The name of the group says which it is.
const PATH: &str = concat!(
    // `salt-call pillar.get a:b`
    r#"(?:pillar|config)\.(?:get|items?|data|fetch)['"]?[ ,]+['"]?(?<command>[\w.-]+(?::[\w.-]+)*)"#,
    // `I@a:b`, and an argument in Jinja. What becomes of that is followed there.
    r#"|(?:I@|[(=+~,\[] ?['"])(?<target>[\w.-]+(?::[\w.-]+)+)"#,
    // A value for a script or a state, or a target.
    r#"|(?:['"]|[:-] )(?<value>[\w--A-Z0-9]\w*(?::[\w.-]+)+)"#,
);

/// With all the letters of Unicode, the pattern takes far longer to build.
static PATH_IN_ASCII: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?-u){PATH}")));
static PATH_IN_ANY_TEXT: LazyLock<Regex> = LazyLock::new(|| regex(PATH));

pub(super) fn add_reads(formula: &FormulaFiles, found: &mut FoundReads) {
    for file in &formula.files {
        let line = formula.start_of(file);
        let doubt = match &file.text {
            Ok(text) if file.path.starts_with('_') => python::follow(text, line.file, found),
            Ok(text) => {
                add_paths(text, line, &mut found.tree);
                other_renderer(text).filter(|_| file.path.ends_with(".sls")).map(|renderer| {
                    // What it spells out counts for the keys of other formulas.
                    python::follow(text, line.file, found);
                    CodeDoubt { line, reason: format!("is written for the renderer `{renderer}`") }
                })
            }
            Err(reason) => Some(CodeDoubt { line, reason: format!("cannot be read ({reason})") }),
        };
        if let Some(doubt) = doubt {
            for owner in &formula.owners {
                found.doubts.entry(*owner).or_insert_with(|| doubt.clone());
            }
        }
    }
}

/// From a first line such as `#!py`. An unknown name may be that of a formula's own renderer.
fn other_renderer(text: &str) -> Option<&str> {
    let pipe = text.lines().next()?.strip_prefix("#!").filter(|pipe| !pipe.starts_with('/'))?;
    renderers(pipe).find(|name| !name.is_empty() && !READABLE_RENDERERS.contains(name))
}

fn add_paths(text: &str, start: CodeLine, tree: &mut ReadTree) {
    let lines = LazyCell::new(|| Lines::new(text));
    let pattern = if text.is_ascii() { &PATH_IN_ASCII } else { &PATH_IN_ANY_TEXT };
    for found in pattern.captures_iter(text) {
        let Some(path) = found.iter().skip(1).flatten().next() else { continue };
        let line = CodeLine { line: lines.line(path.start() as u32), ..start };
        let id = tree.touch_path(path.as_str(), line);

        // With two levels, a value is nearly always the target of a role. One that goes on is
        // being put together.
        let is_complete = !text[path.end()..].starts_with([':', '{']);
        let is_key = found.name("value").is_some() && path.as_str().matches(':').count() > 1;
        if found.name("command").is_some() || (is_key && is_complete) {
            tree.use_whole(id, line);
        }
    }
}

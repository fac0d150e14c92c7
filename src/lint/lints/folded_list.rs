//! `folded-list`: list items that YAML joins into one string.

use foldhash::HashSet;

use crate::base::key::Key;
use crate::base::span::Span;
use crate::lint::prelude::*;
use crate::syntax::yaml::{Node, Style};

pub const LINT: Lint = Lint {
    id: "folded-list",
    severity: Severity::Warning,
    summary: "List items that YAML joins into one string",
    explanation: "Unquoted text goes on for as long as the next line is indented enough, even if \
                  that line starts with a dash. So an item that is indented too far becomes part \
                  of the one before, and a list whose first item has lost its dash becomes one \
                  string. If the dash is meant as text, put the whole text in quotes.",
    bad: &[example("classes/web.yml", "parameters:\n  packages:\n  - curl\n    - git\n")],
    good: &[example("classes/web.yml", "parameters:\n  packages:\n  - curl\n  - git\n")],
    check: Check::ClassOrNode(check),
};

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let dash_in = |node: &Node| swallowed_dash(node, linted.file.text());
    // An alias leads to the same text again.
    let mut seen = HashSet::default();
    let has_dash = |node: &Node| dash_in(node).is_some();
    linted.each_in_data(has_dash, |key, node| {
        if let Some(dash) = dash_in(node)
            && seen.insert(dash.start)
        {
            let key = Key(key.to_vec());
            let message = format!("this item is part of the string at `{key}`, and not of a list");
            let help = "start each item with a dash, and put all dashes in one column";
            found.push(LINT.finding(linted.place(dash), message).about(key).help(help));
        }
    });
    found
}

/// The first dash that starts a later line of an unquoted string.
fn swallowed_dash(node: &Node, source: &str) -> Option<Span> {
    let text = node.as_str().filter(|_| node.style == Style::Plain && !node.alias)?;
    let written = node.span.of(source);
    // A string that reads as it is written has one line.
    if text == written {
        return None;
    }
    for line_break in memchr::memchr2_iter(b'\n', b'\r', written.as_bytes()) {
        let line = written[line_break + 1..].trim_start_matches(' ');
        if line.starts_with("- ") {
            let start = node.span.end as usize - line.len();
            return Some(Span::new(start, start + 1));
        }
    }
    None
}

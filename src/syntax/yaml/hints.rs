//! Adds the likely cause to libyaml's message.

use super::libyaml::{ParseFailure, ParseFailureKind};
use crate::base::span::{Problem, Span};

const CONFLICT_MARKER: &str = "<<<<<<<";

pub fn explain(text: &str, failure: ParseFailure) -> Problem {
    if let Some(start) = find_conflict_marker(text) {
        let marker = Span::new(start, start + CONFLICT_MARKER.len());
        return Problem::new(marker, "the file holds git conflict markers");
    }
    let mut at = failure.offset.min(text.len());
    while !text.is_char_boundary(at) {
        at -= 1;
    }
    let line_start = text[..at].rfind('\n').map_or(0, |line_break| line_break + 1);
    let line = text[line_start..].lines().next().unwrap_or("");
    let mut message = failure.message;
    if line.trim_start_matches(' ').starts_with('\t') {
        message = format!("a tab is used for indentation ({message})");
    } else if failure.kind == ParseFailureKind::InFlow && line.contains("${") {
        // The braces of `${…}` break the grammar in every flavor, so no markup is asked.
        message.push_str("; a reference inside `[…]` or `{…}` needs quotes");
    } else if text[at..].starts_with('\0') {
        message.push_str("; if the file is UTF-16, save it as UTF-8");
    }
    Problem::new(Span::new(at, at), message)
}

fn find_conflict_marker(text: &str) -> Option<usize> {
    if let Some(line_break) = text.find(&format!("\n{CONFLICT_MARKER} ")) {
        return Some(line_break + 1);
    }
    text.starts_with(&format!("{CONFLICT_MARKER} ")).then_some(0)
}

#[cfg(test)]
mod tests {
    use crate::syntax::yaml::{self, Flavor};

    /// These rows also fail if libyaml ever rewords the strings that the binding classifies.
    #[test]
    fn a_failure_points_at_the_mistake_and_names_its_likely_cause() {
        let needs_quotes = "needs quotes";
        let rows = [
            ("a: [${b}]\n", 5, needs_quotes),
            ("a: {b: ${c}}\n", 8, needs_quotes),
            ("a: [, ${b}]\n", 4, needs_quotes),
            ("a: 1\nb\nc: 2\n", 5, "while scanning a simple key"),
            ("a: 'b\nc: 2\n", 3, "while scanning a quoted scalar"),
            ("a: 1\n<<<<<<< HEAD\nb: 2\n", 5, "git conflict markers"),
            ("a\0", 1, "save it as UTF-8"),
        ];
        for (text, offset, ending) in rows {
            let problem = yaml::parse(text, Flavor::Plain).unwrap_err();
            assert_eq!(problem.span.start, offset, "{text:?}");
            assert!(problem.message.ends_with(ending), "{text:?}: {}", problem.message);
        }
    }
}

//! Adds the likely cause to libyaml's message.

use super::libyaml::{ParseFailure, ParseFailureKind, Parser, Token};
use crate::base::limits;
use crate::base::lookalike::{self, Lookalike};
use crate::base::span::{BOM, Problem, Span};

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
    } else if text[at..].starts_with('\0') {
        message = format!("{message} (U+0000); if the file is UTF-16, save it as UTF-8");
    } else if let Some(cause) = hidden_cause(text, at, failure.kind) {
        let message = format!("{cause} breaks the YAML here; {} ({message})", cause.remedy());
        return Problem::new(Span::new(cause.offset, cause.end()), message);
    } else if failure.kind == ParseFailureKind::InFlow && line.contains("${") {
        // The braces of `${…}` break the grammar in every flavor, so no markup is asked.
        message.push_str("; a reference inside `[…]` or `{…}` needs quotes");
    }
    Problem::new(Span::new(at, at), message)
}

/// The invisible or look-alike character that causes the failure at this offset.
fn hidden_cause(text: &str, at: usize, kind: ParseFailureKind) -> Option<Lookalike> {
    if kind == ParseFailureKind::ForbiddenCharacter {
        return Lookalike::at(at, text[at..].chars().next()?);
    }
    // A byte order mark at the very start does no harm.
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let skipped = text.len() - body.len();
    let cause = lookalike::cause_of_failure(body, at.checked_sub(skipped)?, failure_in)?;
    Lookalike::at(cause.offset + skipped, cause.letter)
}

fn failure_in(text: &str) -> Option<usize> {
    let mut parser = Parser::new(text);
    let mut depth = 0;
    // libyaml slows down with the depth, and the tree would stop at this limit too.
    while depth <= limits::NESTING {
        match parser.next().map(|event| event.token) {
            Ok(Token::StreamEnd) => return None,
            Ok(Token::ListStart(_) | Token::MapStart(_)) => depth += 1,
            Ok(Token::End) => depth = depth.saturating_sub(1),
            Ok(_) => {}
            Err(failure) => return Some(failure.offset),
        }
    }
    Some(0)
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

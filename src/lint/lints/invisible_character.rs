//! `invisible-character`: a key or a value that is not what it looks like.

use crate::base::lookalike::{self, Disguise, Lookalike};
use crate::base::span::{BOM, Span};
use crate::lint::prelude::*;
use crate::syntax::yaml::{Entry, Node, Style};

pub const LINT: Lint = Lint {
    id: "invisible-character",
    severity: Severity::Warning,
    summary: "A key or a value that is not what it looks like",
    explanation: "To YAML, a no-break space, a zero-width space and a curly quote are letters \
                  like any other. A key that has one is another key, and overrides nothing. In a \
                  value with no quotes, they are reported only where they pass for syntax: at its \
                  start or end, after a colon or a dash, and before a `#`. Quote a value that is \
                  meant so, and write such a key with an escape, as in `\"a\\u00a0b\"`.",
    bad: &[example("classes/web.yml", "parameters:\n  host: “db.example.org”\n")],
    good: &[example("classes/web.yml", "parameters:\n  host: \"db.example.org\"\n")],
    check: Check::AnyDocument(check),
};

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let text = linted.file.text();
    if text.strip_prefix(BOM).unwrap_or(text).is_ascii() {
        return found;
    }

    let mut visit = |node: &Node| {
        for entry in node.written() {
            found.extend(check_key(linted, entry));
        }
        found.extend(check_value(linted, node));
    };
    if linted.file.is_standalone() {
        linted.root.each_written(&mut visit);
    } else {
        // Elsewhere in a class, such a character makes a fault or an unknown section.
        let others = ["applications", "environment"].map(|name| linted.document.section(name));
        for section in linted.document.resolved_sections().chain(others.into_iter().flatten()) {
            section.each_written(&mut visit);
        }
    }
    found
}

fn check_key(linted: &LintedDocument<'_>, entry: &Entry) -> Option<Diagnostic> {
    let source = entry.key_span.of(linted.file.text());
    let mut suspects = lookalike::all_in(source).filter(|suspect| suspect.letter != '\t');
    let is_suspect = |suspect: &Lookalike| match suspect.disguise {
        Disguise::Space => true,
        Disguise::Nothing | Disguise::Mark(_) => is_among_ascii(source, *suspect),
        Disguise::Quote(_) => is_wrapped_in_quotes(source),
    };
    let suspect = suspects.find(is_suspect)?;
    let message = format!("the key `{}` holds {suspect}, which makes it another key", entry.key);
    Some(describe(linted, entry.key_span, suspect, message))
}

fn check_value(linted: &LintedDocument<'_>, node: &Node) -> Option<Diagnostic> {
    if node.style != Style::Plain || node.as_str().is_none() {
        return None;
    }
    let source = node.span.of(linted.file.text());
    let suspect = lookalike::all_in(source).find(|suspect| passes_for_syntax(source, *suspect))?;
    let message = format!("{suspect} is read as text, and is a part of this value");
    Some(describe(linted, node.span, suspect, message))
}

fn passes_for_syntax(source: &str, suspect: Lookalike) -> bool {
    let before = &source[..suspect.offset];
    let after = &source[suspect.end()..];
    let starts_line = before.is_empty() || before.trim_end_matches(' ').ends_with('\n');
    let is_at_edge = starts_line || after.is_empty() || after.starts_with(['#', '\r', '\n']);
    let follows_mark = before.ends_with(':') || before == "-" || before.ends_with(" -");
    match suspect.disguise {
        _ if suspect.letter == '\t' => false,
        Disguise::Space => is_at_edge || follows_mark,
        Disguise::Nothing => is_among_ascii(source, suspect),
        Disguise::Quote(_) => before.is_empty() && is_wrapped_in_quotes(source),
        Disguise::Mark('-') => starts_line && after.starts_with(' '),
        Disguise::Mark(_) => is_among_ascii(source, suspect),
    }
}

/// Other scripts, and emoji, have their own uses for joiners and for wide marks.
fn is_among_ascii(source: &str, suspect: Lookalike) -> bool {
    let is_ordinary = |letter: &char| Lookalike::at(0, *letter).is_none();
    let before = source[..suspect.offset].chars().next_back().filter(is_ordinary);
    let after = source[suspect.end()..].chars().next().filter(is_ordinary);
    let has_other_script = before.into_iter().chain(after).any(|letter| !letter.is_ascii());
    let repeats = source[..suspect.offset].ends_with(|letter| Lookalike::at(0, letter).is_some());
    !has_other_script && !repeats
}

fn is_wrapped_in_quotes(source: &str) -> bool {
    let is_quote = |letter: char| match Lookalike::at(0, letter) {
        Some(found) => matches!(found.disguise, Disguise::Quote(_)),
        None => matches!(letter, '"' | '\''),
    };
    source.starts_with(is_quote) && source.ends_with(is_quote) && !source.starts_with(['"', '\''])
}

/// `within` is the text in which the character was found.
fn describe(
    linted: &LintedDocument<'_>,
    within: Span,
    suspect: Lookalike,
    message: String,
) -> Diagnostic {
    let start = within.start as usize;
    let span = Span::new(start + suspect.offset, start + suspect.end());
    LINT.finding(linted.place(span), message).help(suspect.remedy())
}

//! A place in a file as a user finds it, with the text that stands there.

use crate::base::span::{LineColumn, Lines, Place, Span};
use crate::model::Model;

/// How many characters of a long line are kept before the start of the place, and from it on.
const KEPT_BEFORE: usize = 120;
const KEPT_AFTER: usize = 200;

pub struct Location {
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// The column after the marked text, on the same line.
    pub end_column: usize,
    /// The line, or the part of a long one around the marked text.
    pub excerpt: String,
    /// Within `excerpt`.
    pub marked: Span,
}

impl Location {
    pub fn in_model(model: &Model, place: Place) -> Location {
        let file = &model[place.file];
        Location::in_text(model.shown(place.file), file.text(), file.lines(), place.span)
    }

    /// Of a span over several lines, only the first line is marked.
    pub fn in_text(path: String, text: &str, lines: &Lines, span: Span) -> Location {
        let LineColumn { line, column } = lines.line_column(text, span.start);
        let whole_line = lines.span(text, line);
        let start = span.start.clamp(whole_line.start, whole_line.end);
        let before = last_characters(Span { start: whole_line.start, end: start }.of(text));
        let after = first_characters(Span { start, end: whole_line.end }.of(text));

        let excerpt = [before, after].concat();
        let marked_bytes = after.len().min(span.range().len());
        let marked = Span::new(before.len(), before.len() + marked_bytes);
        let end_column = column + marked.of(&excerpt).chars().count();
        Location { path, line, column, end_column, excerpt, marked }
    }
}

fn last_characters(text: &str) -> &str {
    match text.char_indices().nth_back(KEPT_BEFORE - 1) {
        Some((start, _)) => &text[start..],
        None => text,
    }
}

fn first_characters(text: &str) -> &str {
    match text.char_indices().nth(KEPT_AFTER) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}

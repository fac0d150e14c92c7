//! A place in a file as a user finds it, with the text that stands there.

use super::gate::{Cleared, Gate, MarkedText};
use crate::base::span::{LineColumn, Lines, Place, Span};
use crate::model::Model;

/// How many characters of a long line are kept before the start of the place, and from it on.
const KEPT_BEFORE: usize = 120;
const KEPT_AFTER: usize = 200;

pub struct Location {
    /// From the working folder.
    pub path: String,
    /// From the top of the git repository, as code hosts want it. Outside one, it is `path`.
    pub repository_path: String,
    pub line: usize,
    pub column: usize,
    /// The column after the marked text, on the same line.
    pub end_column: usize,
    /// The line, or the part of a long one around the marked text.
    pub excerpt: Cleared<MarkedText>,
}

impl Location {
    pub fn in_model(model: &Model, place: Place, gate: &Gate<'_>) -> Location {
        let file = &model[place.file];
        let path = model.shown(place.file);
        let mut location = Location::in_text(path, file.text(), file.lines(), place.span, gate);
        if let Some(from_top) = model.setup.path_in_repository(file.real_path()) {
            location.repository_path = from_top;
        }
        location
    }

    /// Of a span over several lines, only the first line is marked.
    pub fn in_text(
        path: String,
        text: &str,
        lines: &Lines,
        span: Span,
        gate: &Gate<'_>,
    ) -> Location {
        let LineColumn { line, column } = lines.line_column(text, span.start);
        let whole_line = lines.span(text, line);
        let start = on_line(text, whole_line, span.start);
        let before = last_characters(Span::new(whole_line.range().start, start).of(text));
        let after = first_characters(Span::new(start, whole_line.range().end).of(text));

        let shown = Span::new(start - before.len(), start + after.len());
        let marked = Span::new(start, on_line(text, shown, span.end));
        let end_column = column + marked.of(text).chars().count();
        let excerpt = gate.excerpt(text, whole_line, shown, marked);
        Location { repository_path: path.clone(), path, line, column, end_column, excerpt }
    }
}

/// The nearest offset that is on the line and at the start of a character.
fn on_line(text: &str, line: Span, offset: u32) -> usize {
    let mut offset = offset.clamp(line.start, line.end) as usize;
    while !text.is_char_boundary(offset) {
        offset -= 1;
    }
    offset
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

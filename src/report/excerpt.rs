//! Draws a message above the source line that it is about, through miette.

use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::escape;
use super::gate::MarkedText;
use super::location::Location;
use crate::base::span::Span;

pub struct ExcerptRenderer(GraphicalReportHandler);

impl ExcerptRenderer {
    pub fn new(color: bool) -> ExcerptRenderer {
        let theme =
            if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_wrap_lines(false)
            .with_links(false)
            .with_show_related_as_nested(true);
        ExcerptRenderer(handler)
    }

    /// miette fails only on a mark outside its line, which `Location` never has.
    pub fn draw(&self, annotation: &Annotation) -> Result<String, fmt::Error> {
        let mut text = String::new();
        self.0.render_report(&mut text, annotation)?;
        Ok(text)
    }
}

/// A message about one place. All of its text is escaped.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Annotation {
    title: Option<String>,
    severity: miette::Severity,
    message: String,
    source_line: ExcerptLine,
    help: Option<String>,
    related: Vec<Annotation>,
}

impl Annotation {
    pub fn new(location: &Location, severity: miette::Severity, message: &str) -> Annotation {
        Annotation {
            title: None,
            severity,
            message: escape::text(message),
            source_line: ExcerptLine::new(location),
            help: None,
            related: Vec::new(),
        }
    }

    /// A line above the message.
    pub fn set_title(&mut self, title: &str) {
        self.title = Some(escape::line(title));
    }

    /// A line of help below the source line.
    pub fn add_note(&mut self, note: &str) {
        let note = escape::line(note);
        match &mut self.help {
            Some(help) => *help += &format!("\n{note}"),
            None => self.help = Some(note),
        }
    }

    pub fn add_related(&mut self, location: &Location, label: &str) {
        self.related.push(Annotation::new(location, miette::Severity::Advice, label));
    }
}

impl miette::Diagnostic for Annotation {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.title.as_ref()?))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.source_line)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let mark = LabeledSpan::new_primary_with_span(None, self.source_line.marked);
        Some(Box::new(std::iter::once(mark)))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.related.iter().map(|related| related as &dyn miette::Diagnostic)))
    }
}

/// One line of a file. Given the whole file, miette would count its lines for every finding.
#[derive(Debug)]
struct ExcerptLine {
    path: String,
    line: usize,
    column: usize,
    text: String,
    marked: SourceSpan,
}

impl ExcerptLine {
    fn new(location: &Location) -> ExcerptLine {
        let MarkedText { text, marked } = &*location.excerpt;
        let escaped_offset = |end| escape::text(Span { start: 0, end }.of(text)).len();
        let marked = escaped_offset(marked.start)..escaped_offset(marked.end);
        ExcerptLine {
            path: escape::text(&location.path),
            line: location.line,
            column: location.column,
            // The space gives a mark at the end of the line something to point at.
            text: escape::text(text) + " ",
            marked: marked.into(),
        }
    }
}

impl SourceCode for ExcerptLine {
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // With no lines of context, miette is asking for the position of the mark.
        let column_index = if lines_before == 0 { self.column - 1 } else { 0 };
        let line_index = self.line - 1;
        let line_count = 1;
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            line_index,
            column_index,
            line_count,
        )))
    }
}

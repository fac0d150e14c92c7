//! Where a text reads keys, to the byte, and how those paths are rewritten.
//!
//! The text may be raw source, with its quotes, tabs and indentation. Nothing is refused: a
//! malformed string yields every reference that starts in it.

use super::Syntax;
use super::query::ParsedQuery;
use super::scanner::{Lexeme, Scanner};
use crate::base::data::Name;
use crate::base::span::Span;

/// One path that a text reads.
#[derive(Clone, Debug, PartialEq)]
pub struct ReferenceUse {
    pub kind: ReferenceKind,
    /// From the opening mark to the closing one, or the whole word `self:…`.
    pub span: Span,
    /// The fixed names that the path starts with. `self` is not among them.
    pub names: Vec<PathName>,
    pub end: PathEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceKind {
    /// `${a:b}`
    Value,
    /// `self:a:b` in an inventory query.
    QuerySelf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathName {
    pub name: Name,
    pub span: Span,
}

/// What follows the fixed names of a path.
#[derive(Clone, Debug, PartialEq)]
pub enum PathEnd {
    Complete,
    /// The next name is put together from inner references or escaped marks. It starts with
    /// `before` and ends with `after`: in `${a:x_${b}_y:c}` they are `x_` and `_y`. `after` is
    /// empty unless the path holds exactly one inner reference.
    Computed {
        before: String,
        after: String,
    },
    /// The text ends before the closing mark.
    Unclosed,
}

/// New text for the start of a path.
pub struct PathReplacement {
    /// How many of the fixed names are replaced.
    pub names: usize,
    pub text: String,
}

impl ReferenceUse {
    /// The fixed names without their places.
    pub fn path(&self) -> Vec<Name> {
        self.names.iter().map(|name| name.name).collect()
    }
}

pub(super) fn references(syntax: &Syntax, text: &str) -> Vec<ReferenceUse> {
    let mut finder =
        UseFinder { syntax, text, unclosed: Vec::new(), query_end: 0, found: Vec::new() };
    finder.scan();
    finder.found.sort_by_key(|reference| reference.span.start);
    finder.found
}

pub(super) fn rewrite_paths(
    syntax: &Syntax,
    text: &str,
    mut rename: impl FnMut(&[Name]) -> Option<PathReplacement>,
) -> String {
    let mut rewritten = String::new();
    let mut copied = 0;
    for reference in references(syntax, text) {
        let start = match (reference.kind, reference.names.first()) {
            (ReferenceKind::Value, _) => reference.span.start as usize + syntax.open.len(),
            (ReferenceKind::QuerySelf, Some(first)) => first.span.start as usize,
            (ReferenceKind::QuerySelf, None) => continue,
        };
        // The word of a query may hold what looks like a reference.
        if start < copied {
            continue;
        }
        let Some(replacement) = rename(&reference.path()) else { continue };
        rewritten.push_str(&text[copied..start]);
        rewritten.push_str(&replacement.text);
        let last_replaced = reference.names.iter().take(replacement.names).next_back();
        copied = last_replaced.map_or(start, |name| name.span.end as usize);
    }
    rewritten.push_str(&text[copied..]);
    rewritten
}

/// A reference whose closing mark has not come yet.
struct PendingReference {
    start: usize,
    /// The plain text right after the opening mark, which holds the fixed names.
    head: Span,
    inner_references: usize,
    /// The text between the head and the first inner reference, with its escapes resolved.
    after_head: String,
    /// The text after the first inner reference.
    after_inner: String,
}

impl PendingReference {
    fn push_text(&mut self, text: &str) {
        if self.inner_references == 0 {
            self.after_head.push_str(text);
        } else {
            self.after_inner.push_str(text);
        }
    }
}

struct UseFinder<'a> {
    syntax: &'a Syntax,
    text: &'a str,
    /// The innermost is last. A list needs no limit on the depth, as recursion would.
    unclosed: Vec<PendingReference>,
    /// No query starts before this offset, since queries do not nest.
    query_end: usize,
    found: Vec<ReferenceUse>,
}

impl UseFinder<'_> {
    fn scan(&mut self) {
        let mut scanner = Scanner::new(self.syntax, self.text);
        let mut start = 0;
        loop {
            let next = if self.unclosed.is_empty() {
                scanner.next_outside()
            } else {
                scanner.next_inside()
            };
            let Some(lexeme) = next else { break };
            let end = self.text.len() - scanner.rest().len();
            self.read(lexeme, Span::new(start, end));
            start = end;
        }
        while let Some(pending) = self.unclosed.pop() {
            let mut names = self.names_in(pending.head);
            // The last name may be cut short.
            names.pop();
            let span = Span::new(pending.start, self.text.len());
            let end = PathEnd::Unclosed;
            self.found.push(ReferenceUse { kind: ReferenceKind::Value, span, names, end });
        }
    }

    fn read(&mut self, lexeme: Lexeme<'_>, span: Span) {
        match lexeme {
            Lexeme::Open => self.open(span),
            Lexeme::Close => self.close(span),
            Lexeme::QueryOpen => self.query(span.end as usize),
            Lexeme::Text(text) => match self.unclosed.last_mut() {
                Some(pending) if pending.head.start == span.start => pending.head = span,
                Some(pending) => pending.push_text(text),
                None => {}
            },
            Lexeme::Escaped(text) => {
                if let Some(pending) = self.unclosed.last_mut() {
                    pending.push_text(text);
                }
            }
        }
    }

    fn open(&mut self, mark: Span) {
        if let Some(outer) = self.unclosed.last_mut() {
            outer.inner_references += 1;
        }
        self.unclosed.push(PendingReference {
            start: mark.start as usize,
            head: Span { start: mark.end, end: mark.end },
            inner_references: 0,
            after_head: String::new(),
            after_inner: String::new(),
        });
    }

    fn close(&mut self, mark: Span) {
        let Some(pending) = self.unclosed.pop() else { return };
        let before_default = self.syntax.split_default(pending.head.of(self.text));
        let path_end = before_default
            .map_or(pending.head.end, |(path, _)| pending.head.start + path.len() as u32);
        let mut names = self.names_in(Span { end: path_end, ..pending.head });
        let mut end = PathEnd::Complete;
        if pending.head.end != mark.start && before_default.is_none() {
            let begun = names.pop().map_or("", |last| last.name.as_str());
            let before = format!("{begun}{}", self.first_name(&pending.after_head));
            let after = match pending.inner_references {
                1 => self.first_name(&pending.after_inner).to_owned(),
                _ => String::new(),
            };
            end = PathEnd::Computed { before, after };
        }
        let span = Span::new(pending.start, mark.end as usize);
        self.found.push(ReferenceUse { kind: ReferenceKind::Value, span, names, end });
    }

    /// Looks ahead only. The scan goes on inside the query, so that a `${…}` is found even after
    /// a `$[` that is no query.
    fn query(&mut self, start: usize) {
        if start <= self.query_end || !self.syntax.dialect.has_queries {
            return;
        }
        let Some(inner) = Scanner::new(self.syntax, &self.text[start..]).take_query() else {
            self.query_end = self.text.len();
            return;
        };
        self.query_end = start + inner.len();
        let Some(parsed) = ParsedQuery::parse(inner, self.syntax) else { return };
        for word in parsed.own_words {
            // The word is a slice of the text.
            let offset = word.as_ptr().addr() - self.text.as_ptr().addr();
            let span = Span::new(offset, offset + word.len());
            let names = self.names_in(span).into_iter().skip(1).collect();
            let end = PathEnd::Complete;
            self.found.push(ReferenceUse { kind: ReferenceKind::QuerySelf, span, names, end });
        }
    }

    fn names_in(&self, span: Span) -> Vec<PathName> {
        let path = span.of(self.text);
        let offset = span.start as usize;
        let mut names = Vec::new();
        self.syntax.each_name(path, |range| {
            let span = Span::new(offset + range.start, offset + range.end);
            names.push(PathName { name: Name::new(&path[range]), span });
        });
        names
    }

    fn first_name<'t>(&self, path: &'t str) -> &'t str {
        path.split_once(&self.syntax.delimiter).map_or(path, |(first, _)| first)
    }
}

//! What reclass reads into strings and keys: `${…}`, `$[…]`, `~key` and `=key`.

mod query;

use compact_str::CompactString;
pub use query::{Operand, Query, Test};

use smallvec::SmallVec;

use crate::base::data::Name;
use crate::base::limits;

/// The marks that `reclass-config.yml` can change. None of them is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Syntax {
    pub open: String,
    pub close: String,
    pub query_open: String,
    pub query_close: String,
    pub escape: String,
    pub delimiter: String,
    pub override_prefix: String,
    pub constant_prefix: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Prefix {
    #[default]
    None,
    Override,
    Constant,
}

/// Nearly every template is one reference of two names. Held inline, it costs one memory access.
pub type Path = SmallVec<[Name; 2]>;
type Pieces = SmallVec<[Piece; 1]>;

/// A string that holds one of the opening marks.
#[derive(Debug)]
pub struct Template {
    pub text: CompactString,
    pub pieces: Result<Pieces, Malformed>,
}

#[derive(Debug)]
pub enum Piece {
    Text(CompactString),
    Reference(Path),
    /// A reference whose path holds references.
    Nested(Box<[Piece]>),
    Query(Box<Query>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    Unclosed,
    Empty,
    TooDeep,
    BadQuery,
    QueryInText,
}

impl Default for Syntax {
    fn default() -> Syntax {
        Syntax {
            open: "${".into(),
            close: "}".into(),
            query_open: "$[".into(),
            query_close: "]".into(),
            escape: "\\".into(),
            delimiter: ":".into(),
            override_prefix: "~".into(),
            constant_prefix: "=".into(),
        }
    }
}

impl Syntax {
    pub fn is_template(&self, text: &str) -> bool {
        let firsts = [&self.open, &self.query_open].map(|mark| mark.bytes().next());
        text.bytes().any(|byte| firsts.contains(&Some(byte)))
            && (text.contains(&self.open) || text.contains(&self.query_open))
    }

    pub fn template(&self, text: &str) -> Template {
        let expanded = text.contains('\t').then(|| expand_tabs(text));
        let mut scanner = Scanner { syntax: self, rest: expanded.as_deref().unwrap_or(text) };
        Template { text: text.into(), pieces: scanner.pieces() }
    }

    /// A key without its prefix. reclass strips one on loading and one on merging.
    pub fn split_key(&self, key: Name) -> (Name, Prefix) {
        let strip = |text: &'static str| {
            let first = text.chars().next()?.len_utf8();
            match text.split_at(first) {
                (mark, rest) if mark == self.override_prefix => Some((rest, Prefix::Override)),
                (mark, rest) if mark == self.constant_prefix => Some((rest, Prefix::Constant)),
                _ => None,
            }
        };
        match strip(key.as_str()) {
            Some((rest, prefix)) => (Name::new(strip(rest).map_or(rest, |(rest, _)| rest)), prefix),
            None => (key.plain(), Prefix::None),
        }
    }

    /// A backslash keeps the delimiter from splitting, and stays in the name.
    pub fn split_path(&self, path: &str) -> Path {
        let (mut names, mut start, mut at) = (Path::new(), 0, 0);
        while at < path.len() {
            let bytes = path.as_bytes();
            if starts(&bytes[at..], &self.delimiter) && !bytes[..at].ends_with(b"\\") {
                names.push(Name::new(&path[start..at]));
                start = at + self.delimiter.len();
            }
            at = start.max(at + 1);
        }
        names.push(Name::new(&path[start..]));
        names
    }

    pub fn join_path(&self, path: impl IntoIterator<Item = impl ToString>) -> String {
        path.into_iter().map(|name| name.to_string()).collect::<Vec<_>>().join(&self.delimiter)
    }

    /// Offers the fixed start of each reference's path to `rename`, which may answer with how many
    /// of its names to replace, and by what.
    pub fn rewrite(
        &self,
        text: &str,
        rename: impl Fn(&[Name]) -> Option<(usize, String)>,
    ) -> String {
        let (mut out, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(&self.open) {
            out.extend([before, &self.open]);
            rest = after;
            let unescaped = before.strip_suffix(&self.escape);
            if unescaped.is_some_and(|before| !before.ends_with(&self.escape)) {
                continue;
            }
            let inner = after.find(&self.open).unwrap_or(after.len());
            let close = after[..inner].find(&self.close);
            let mut path = self.split_path(&after[..close.unwrap_or(inner)]);
            if close.is_none() {
                path.pop();
            }
            if let Some((count, new)) = rename(&path) {
                out.push_str(&new);
                rest = &after[self.join_path(&path[..count]).len()..];
            }
        }
        out + rest
    }
}

impl Template {
    /// Visits the path of each reference that has a fixed one, inner references too.
    pub fn each_path(&self, visit: &mut impl FnMut(&[Name])) {
        fn walk(pieces: &[Piece], visit: &mut impl FnMut(&[Name])) {
            for piece in pieces {
                match piece {
                    Piece::Reference(path) => visit(path),
                    Piece::Nested(inner) => walk(inner, visit),
                    Piece::Query(query) => query.own_paths().for_each(&mut *visit),
                    Piece::Text(_) => {}
                }
            }
        }
        walk(self.pieces(), visit);
    }

    pub fn pieces(&self) -> &[Piece] {
        self.pieces.as_deref().unwrap_or(&[])
    }

    /// The text, if all its marks are escaped.
    pub fn literal(&self) -> Option<&str> {
        match &self.pieces.as_deref() {
            Ok([Piece::Text(text)]) => Some(text),
            Ok(_) => None,
            Err(_) => Some(&self.text),
        }
    }
}

/// A prefix test that rules most bytes out without a call.
fn starts(bytes: &[u8], mark: &str) -> bool {
    bytes.first() == mark.as_bytes().first() && bytes.starts_with(mark.as_bytes())
}

/// reclass's parser library does this to every string it is given.
fn expand_tabs(text: &str) -> String {
    let (mut out, mut column) = (String::new(), 0);
    for letter in text.chars() {
        let width = if letter == '\t' { 8 - column % 8 } else { 1 };
        out.extend(std::iter::repeat_n(if letter == '\t' { ' ' } else { letter }, width));
        column = if matches!(letter, '\n' | '\r') { 0 } else { column + width };
    }
    out
}

struct Scanner<'a> {
    syntax: &'a Syntax,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn pieces(&mut self) -> Result<Pieces, Malformed> {
        let syntax = self.syntax;
        let mut pieces = Pieces::new();
        while !self.rest.is_empty() {
            if self.take(&syntax.open) {
                pieces.push(self.reference(0)?);
            } else if self.take(&syntax.query_open) {
                let (inner, rest) =
                    self.rest.split_once(&syntax.query_close).ok_or(Malformed::Unclosed)?;
                self.rest = rest;
                pieces.push(Piece::Query(
                    Query::parse(inner, syntax).ok_or(Malformed::BadQuery)?.into(),
                ));
            } else {
                push_text(&mut pieces, self.text([&syntax.open, &syntax.query_open]));
            }
        }
        match pieces.len() > 1 && pieces.iter().any(|piece| matches!(piece, Piece::Query(_))) {
            true => Err(Malformed::QueryInText),
            false => Ok(pieces),
        }
    }

    fn reference(&mut self, depth: usize) -> Result<Piece, Malformed> {
        let syntax = self.syntax;
        let mut pieces = Pieces::new();
        while !self.take(&syntax.close) {
            if self.rest.is_empty() {
                return Err(Malformed::Unclosed);
            } else if !self.take(&syntax.open) {
                let text = self.text([&syntax.open, &syntax.close]);
                if pieces.is_empty() && self.take(&syntax.close) {
                    return Ok(Piece::Reference(syntax.split_path(text)));
                }
                push_text(&mut pieces, text);
            } else if depth < limits::NESTING {
                pieces.push(self.reference(depth + 1)?);
            } else {
                return Err(Malformed::TooDeep);
            }
        }
        if pieces.is_empty() {
            Err(Malformed::Empty)
        } else {
            Ok(Piece::Nested(pieces.into_boxed_slice()))
        }
    }

    fn take(&mut self, mark: &str) -> bool {
        let found = starts(self.rest.as_bytes(), mark);
        if found {
            self.rest = &self.rest[mark.len()..];
        }
        found
    }

    /// One escape, or the text up to the next of `marks` or the escapes before it.
    fn text(&mut self, marks: [&'a str; 2]) -> &'a str {
        let Syntax { escape, open, close, query_open, query_close, .. } = self.syntax;
        if let Some(once) = self.rest.strip_prefix(escape) {
            let any_mark = |rest: &&str| {
                [open, close, query_open, query_close].iter().any(|mark| rest.starts_with(*mark))
            };
            if let Some(rest) = once.strip_prefix(escape).filter(any_mark) {
                self.rest = rest;
                return escape;
            }
            if let Some(mark) = marks.into_iter().find(|mark| once.starts_with(mark)) {
                self.rest = &once[mark.len()..];
                return mark;
            }
        }
        let bytes = self.rest.as_bytes();
        let mark_at =
            (1..bytes.len()).find(|&at| marks.iter().any(|mark| starts(&bytes[at..], mark)));
        let mut text = &self.rest[..mark_at.unwrap_or(bytes.len())];
        for _ in 0..if mark_at.is_some() { 2 } else { 0 } {
            text = text.strip_suffix(escape).filter(|text| !text.is_empty()).unwrap_or(text);
        }
        self.rest = &self.rest[text.len()..];
        text
    }
}

fn push_text(pieces: &mut Pieces, text: &str) {
    match pieces.last_mut() {
        Some(Piece::Text(earlier)) => earlier.push_str(text),
        _ => pieces.push(Piece::Text(text.into())),
    }
}

#[cfg(test)]
mod tests;

//! Finds the tags of a Jinja template. minijinja's lexer says where each one ends, and what its
//! tokens are. That lexer passes over comments and `raw` blocks in silence, so they are found here.

mod grammar;

use std::sync::LazyLock;

use foldhash::HashSet;
use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;
use regex::Regex;

use super::go;
use super::tags::{Delimiters, MARK_LENGTH, MOST_UNCLOSED_TAGS, Tag, TagRole, TrimMark};
use super::words::{Word, WordKind, is_name_letter};
use crate::base::fixed_regex::regex;
use crate::base::span::Span;
use grammar::{JinjaToken, JinjaTokenKind};

static RAW_START: LazyLock<Regex> = LazyLock::new(|| regex(r"\A\{%[-+]?\s*raw\s*-?%\}"));
static RAW_END: LazyLock<Regex> = LazyLock::new(|| regex(r"\{%[-+]?\s*endraw\s*[-+]?%\}"));

pub fn scan(text: &str) -> Vec<Tag> {
    let simplified = simplify(text);
    let mut scanner = JinjaScanner { text, simplified: &simplified, unclosed: 0, tags: Vec::new() };
    scanner.scan();
    let mut tags = scanner.tags;
    open_unknown_blocks(text, &mut tags);
    tags
}

/// A text of the same length without what Jinja2 accepts and minijinja refuses: half a surrogate
/// pair or a large octal number as an escape, white space beyond ASCII, and huge integers.
pub fn simplify(text: &str) -> String {
    const MOST_DIGITS: usize = 30;
    let mut simplified = String::with_capacity(text.len());
    let mut digits = 0;
    for letter in text.chars() {
        digits = if letter.is_ascii_digit() { digits + 1 } else { 0 };
        if simplified.ends_with('\\') && letter.is_ascii_alphanumeric() {
            simplified.push('n');
        } else if letter.is_whitespace() && !letter.is_ascii_whitespace() {
            simplified.extend(std::iter::repeat_n(' ', letter.len_utf8()));
        } else if digits > MOST_DIGITS {
            simplified.push(' ');
        } else {
            simplified.push(letter);
        }
    }
    simplified
}

struct JinjaScanner<'a> {
    text: &'a str,
    simplified: &'a str,
    unclosed: usize,
    tags: Vec<Tag>,
}

impl JinjaScanner<'_> {
    fn scan(&mut self) {
        let mut offset = 0;
        while let Some((start, marks)) = next_mark(self.text, offset) {
            if let Some(end) = self.raw_block(start) {
                offset = end;
            } else if let Some(tag) = self.tag(start, marks) {
                offset = tag.span.range().end;
                self.tags.push(tag);
            } else {
                offset = start + 1;
            }
        }
    }

    /// Adds the tags of a `raw` block that starts here, and gives its end.
    fn raw_block(&mut self, start: usize) -> Option<usize> {
        let body = start + RAW_START.find(&self.text[start..])?.end();
        let mut opening = self.marked(Span::new(start, body), Delimiters::Statement);
        opening.role = TagRole::OpenPlain;
        opening.words = keyword(self.text, opening.span);
        self.tags.push(opening);

        // With no end, the block is reported as one that is never closed.
        let Some(end) = RAW_END.find_at(self.text, body) else { return Some(self.text.len()) };
        self.verbatim_tags(body, end.start());
        let mut closing = self.marked(Span::new(end.start(), end.end()), Delimiters::Statement);
        closing.role = TagRole::End;
        closing.words = keyword(self.text, closing.span);
        self.tags.push(closing);
        Some(end.end())
    }

    /// What a `raw` block holds is often a template itself, and so no YAML as it stands.
    fn verbatim_tags(&mut self, mut offset: usize, end: usize) {
        let (text, simplified) = (&self.text[..end], &self.simplified[..end]);
        let mut inner =
            JinjaScanner { text, simplified, unclosed: self.unclosed, tags: Vec::new() };
        while let Some((start, marks)) = next_mark(text, offset) {
            offset = start + 1;
            let is_shell = marks == Delimiters::Comment && text[..start].ends_with('$');
            if let Some(tag) = (!is_shell).then(|| inner.tag(start, marks)).flatten() {
                offset = tag.span.range().end;
                let verbatim = Tag::new(tag.span, marks, TagRole::Verbatim);
                self.tags.push(Tag { words: tag.words, ..verbatim });
            }
        }
        self.unclosed = inner.unclosed;
    }

    fn tag(&mut self, start: usize, marks: Delimiters) -> Option<Tag> {
        let inner = start + MARK_LENGTH;
        let reach = if self.unclosed < MOST_UNCLOSED_TAGS {
            self.text.len()
        } else {
            next_mark(self.text, inner).map_or(self.text.len(), |(next, _)| next)
        };
        if marks == Delimiters::Comment {
            let end = self.first_close(inner, reach, marks);
            self.unclosed += usize::from(end.is_none());
            return Some(self.marked(Span::new(start, end?), marks));
        }

        // Such a tag is meant for another program, or else the whole text is Go's.
        if go::is_only_go(&self.text[start..]) {
            if let Some(foreign) = go::action(&self.text[..reach], start) {
                return Some(Tag { words: foreign.words, ..self.marked(foreign.span, marks) });
            }
            self.unclosed += 1;
        }
        if let Some(LexedTag { end, tokens }) = lex(&self.simplified[..reach], start) {
            let mut tag = self.marked(Span::new(start, end), marks);
            grammar::describe(self.text, &tokens, &mut tag);
            return Some(tag);
        }
        self.unclosed += 1;
        self.unknown_tag(start, marks)
    }

    /// A tag that the lexer refuses ends at the first closing mark, unless another tag starts first.
    fn unknown_tag(&self, start: usize, marks: Delimiters) -> Option<Tag> {
        let inner = start + MARK_LENGTH;
        let reach = next_mark(self.text, inner).map_or(self.text.len(), |(next, _)| next);
        let end = self.first_close(inner, reach, marks)?;
        let mut tag = self.marked(Span::new(start, end), marks);
        if let Some(first) = keyword(self.text, tag.span).first() {
            let token = JinjaToken { span: first.span, kind: JinjaTokenKind::Name };
            grammar::describe(self.text, &[token], &mut tag);
        }
        tag.words =
            vec![Word { span: Span::new(inner, end - MARK_LENGTH), kind: WordKind::Unknown }];
        tag.effects.reads_all = true;
        tag.effects.mutates = true;
        Some(tag)
    }

    /// The end of the first closing mark.
    fn first_close(&self, from: usize, reach: usize, marks: Delimiters) -> Option<usize> {
        let close = match marks {
            Delimiters::Expression => "}}",
            Delimiters::Statement => "%}",
            Delimiters::Comment => "#}",
        };
        Some(from + self.text[from..reach].find(close)? + MARK_LENGTH)
    }

    /// A tag with its trim marks, and with the usual role for its marks.
    fn marked(&self, span: Span, marks: Delimiters) -> Tag {
        let trim_mark = |byte: Option<&u8>| match byte {
            Some(b'-') => TrimMark::Trim,
            Some(b'+') => TrimMark::Keep,
            _ => TrimMark::None,
        };
        let whole = span.of(self.text).as_bytes();
        let inner = &whole[MARK_LENGTH..whole.len() - MARK_LENGTH];
        let left = trim_mark(inner.first());
        let right = trim_mark(inner[usize::from(left != TrimMark::None)..].last());
        let role = if marks == Delimiters::Comment { TagRole::Comment } else { TagRole::Emits };
        Tag { left, right, ..Tag::new(span, marks, role) }
    }
}

fn next_mark(text: &str, from: usize) -> Option<(usize, Delimiters)> {
    text[from..].match_indices('{').find_map(|(distance, _)| {
        let marks = match text.as_bytes().get(from + distance + 1)? {
            b'{' => Delimiters::Expression,
            b'%' => Delimiters::Statement,
            b'#' => Delimiters::Comment,
            _ => return None,
        };
        Some((from + distance, marks))
    })
}

struct LexedTag {
    end: usize,
    /// Without the delimiters.
    tokens: Vec<JinjaToken>,
}

fn lex(text: &str, start: usize) -> Option<LexedTag> {
    let mut tokens = Vec::new();
    for result in tokenize(&text[start..], false, SyntaxConfig::default()) {
        let (token, place) = result.ok()?;
        let end = start + place.end_offset as usize;
        let kind = match token {
            Token::VariableStart | Token::BlockStart => continue,
            Token::VariableEnd | Token::BlockEnd => return Some(LexedTag { end, tokens }),
            Token::TemplateData(_) => return None,
            Token::Ident(_) => JinjaTokenKind::Name,
            Token::Str(_) | Token::String(_) => JinjaTokenKind::Text,
            Token::Int(_) | Token::Int128(_) | Token::Float(_) => JinjaTokenKind::Number,
            _ => JinjaTokenKind::Operator,
        };
        tokens.push(JinjaToken { span: Span::new(start + place.start_offset as usize, end), kind });
    }
    None
}

/// The first word of a tag that was not lexed, if it has one.
fn keyword(text: &str, tag: Span) -> Vec<Word> {
    let rest = tag.of(text)[MARK_LENGTH..].trim_start_matches(['-', '+']).trim_start();
    let start = tag.range().end - rest.len();
    let length = rest.find(|letter| !is_name_letter(letter)).unwrap_or(0);
    let word = Word { span: Span::new(start, start + length), kind: WordKind::Builtin };
    if length == 0 { Vec::new() } else { vec![word] }
}

/// The statement `x` of an extension opens a block if the template has an `endx`.
fn open_unknown_blocks(text: &str, tags: &mut [Tag]) {
    let first_word = |tag: &Tag| tag.words.first().map_or("", |word| word.span.of(text));
    let ends = tags.iter().filter(|tag| tag.role == TagRole::End);
    let closed: HashSet<&str> =
        ends.filter_map(|tag| first_word(tag).strip_prefix("end")).collect();
    for tag in tags {
        let keyword = first_word(tag);
        if tag.role == TagRole::Silent && keyword != "set" && closed.contains(keyword) {
            tag.role = TagRole::OpenFiltered;
            tag.effects.opens_scope = true;
        }
    }
}

//! Finds the tags of Jinja and Go templates, and says what each does to the text around it.

use crate::base::span::{BOM, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Puts text in its place: an expression or an include.
    Emits,
    /// A comment, an assignment or an import.
    Silent,
    /// Starts text that may be left out: `if`, `for`, `range`.
    Open,
    /// Starts text that is used elsewhere or not at all: a macro, a captured block.
    OpenAside,
    /// Starts text that is always there.
    OpenPlain,
    ElseIf,
    Else,
    End,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub span: Span,
    pub role: Role,
    /// Its lines hold nothing but tags.
    pub alone: bool,
    /// Identifies the branch that the text after it is in.
    pub branch: usize,
}

impl Tag {
    /// The text between the marks.
    pub fn inner<'a>(&self, text: &'a str) -> &'a str {
        let raw = self.span.of(text);
        raw.get(2..raw.len() - 2).unwrap_or("").trim_matches(['-', '+']).trim()
    }
}

pub fn scan(text: &str) -> Vec<Tag> {
    let (mut tags, mut at, mut raw) = (Vec::new(), 0, false);
    let last_close = ["}}", "%}", "#}"].map(|close| text.rfind(close));
    while let Some(found) = text[at..].find('{') {
        let start = at + found;
        at = start + 1;
        let (kind, close) = match text.as_bytes().get(at) {
            // In `${{{ x }}}` the first brace is text.
            Some(b'{') if text.as_bytes().get(at + 1) != Some(&b'{') => (0, "}}"),
            Some(b'%') => (1, "%}"),
            Some(b'#') => (2, "#}"),
            _ => continue,
        };
        if last_close[kind].is_none_or(|last| last < start + 2) {
            continue;
        }
        let Some(length) = length_to(&text[start + 2..], close) else { continue };
        at = start + 2 + length + 2;
        let mut tag =
            Tag { span: Span::new(start, at), role: Role::Silent, alone: false, branch: 0 };
        let inner = tag.inner(text);
        raw &= inner != "endraw";
        tag.role = match close {
            _ if raw => Role::Emits,
            "}}" => go_role(inner),
            "%}" => jinja_role(inner),
            _ => Role::Silent,
        };
        raw |= close == "%}" && inner == "raw";
        tags.push(tag);
    }
    mark_alone(text, &mut tags);
    tags
}

/// The distance to the closing mark, which does not count inside a string on its line.
fn length_to(text: &str, close: &str) -> Option<usize> {
    let first = text.find(close)?;
    let mut quote = None;
    for (at, letter) in text
        .char_indices()
        .take_while(|&(at, letter)| at <= first || (letter != '\n' && at < first + 500))
    {
        match quote {
            Some(open) if letter == open && !text[..at].ends_with('\\') => quote = None,
            None if text[at..].starts_with(close) => return Some(at),
            None if close != "#}" && matches!(letter, '"' | '\'' | '`') => quote = Some(letter),
            _ => {}
        }
    }
    Some(first)
}

fn first_word(inner: &str) -> &str {
    inner.split(|c: char| c.is_whitespace() || c == '(').next().unwrap_or("")
}

fn jinja_role(inner: &str) -> Role {
    match first_word(inner) {
        "if" | "for" => Role::Open,
        "elif" => Role::ElseIf,
        "else" => Role::Else,
        "set" if inner.contains('=') => Role::Silent,
        "set" | "macro" | "call" | "load_yaml" | "load_json" | "load_text" => Role::OpenAside,
        "block" | "with" | "filter" | "raw" | "autoescape" => Role::OpenPlain,
        "include" => Role::Emits,
        word if word.starts_with("end") => Role::End,
        _ => Role::Silent,
    }
}

fn go_role(inner: &str) -> Role {
    match first_word(inner) {
        // Jinja's `{{ range(3) }}` is an expression.
        "if" | "range" | "with" if !inner.starts_with("range(") && inner.contains(' ') => {
            Role::Open
        }
        "define" | "block" if inner.contains('"') => Role::OpenAside,
        "else" if inner == "else" => Role::Else,
        "else" => Role::ElseIf,
        "end" => Role::End,
        word if word.starts_with("/*") => Role::Silent,
        word if word.starts_with('$') && (inner.contains(":=") || inner.contains(" = ")) => {
            Role::Silent
        }
        _ => Role::Emits,
    }
}

fn mark_alone(text: &str, tags: &mut [Tag]) {
    let blank = [' ', '\t'];
    let adjacent = |a: &Tag, b: &Tag| {
        Span { start: a.span.end, end: b.span.start }.of(text).trim_matches(blank).is_empty()
    };
    for run in tags.chunk_by_mut(adjacent) {
        let before = text[..run[0].span.start as usize].trim_end_matches(blank);
        let after = text[run[run.len() - 1].span.end as usize..].trim_start_matches(blank);
        let alone = (before.is_empty() || before == BOM || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with(['\r', '\n', '#']));
        run.iter_mut().for_each(|tag| tag.alone = alone);
    }
}

//! Finds the tags of Jinja and Go templates, and says what each does to the text around it.

use crate::base::span::{BOM, Span};

/// Every opening and closing mark has two bytes.
const MARK_LENGTH: usize = 2;
/// How far past a closing mark inside a string the real one is looked for.
const LOOKAHEAD_BYTES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagRole {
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
    pub role: TagRole,
    /// Its lines hold nothing but tags.
    pub alone: bool,
    /// Identifies the branch that the text after it is in. The text outside all blocks is 0.
    pub branch: usize,
}

impl Tag {
    /// The text between the marks.
    pub fn inner<'a>(&self, text: &'a str) -> &'a str {
        between_marks(self.span.of(text))
    }
}

/// The marks around a tag.
#[derive(Clone, Copy, PartialEq)]
enum TagMarks {
    /// `{{ … }}`, which is all that Go templates have.
    Expression,
    /// `{% … %}`
    Statement,
    /// `{# … #}`
    Comment,
}

impl TagMarks {
    const ALL: [TagMarks; 3] = [TagMarks::Expression, TagMarks::Statement, TagMarks::Comment];

    fn opening(text: &str) -> Option<TagMarks> {
        match text.as_bytes() {
            // In `${{{ x }}}` the first brace is text.
            [b'{', b'{', b'{', ..] => None,
            [b'{', b'{', ..] => Some(TagMarks::Expression),
            [b'{', b'%', ..] => Some(TagMarks::Statement),
            [b'{', b'#', ..] => Some(TagMarks::Comment),
            _ => None,
        }
    }

    fn close(self) -> &'static str {
        match self {
            TagMarks::Expression => "}}",
            TagMarks::Statement => "%}",
            TagMarks::Comment => "#}",
        }
    }

    fn role(self, inner: &str) -> TagRole {
        match self {
            TagMarks::Expression => go_role(inner),
            TagMarks::Statement => jinja_role(inner),
            TagMarks::Comment => TagRole::Silent,
        }
    }
}

pub fn scan(text: &str) -> Vec<Tag> {
    // Without these, each tag that is never closed would cost a search to the end of the text.
    let last_closes = TagMarks::ALL.map(|marks| text.rfind(marks.close()));
    let mut tags = Vec::new();
    let mut in_raw_block = false;
    let mut at = 0;
    while let Some(distance) = text[at..].find('{') {
        let start = at + distance;
        at = start + 1;
        let Some(marks) = TagMarks::opening(&text[start..]) else { continue };
        let inner_start = start + MARK_LENGTH;
        if last_closes[marks as usize].is_none_or(|last| last < inner_start) {
            continue;
        }
        let Some(length) = inner_length(&text[inner_start..], marks) else { continue };
        at = inner_start + length + MARK_LENGTH;
        let span = Span::new(start, at);
        let inner = between_marks(span.of(text));
        if inner == "endraw" {
            in_raw_block = false;
        }
        let role = if in_raw_block { TagRole::Emits } else { marks.role(inner) };
        if marks == TagMarks::Statement && inner == "raw" {
            in_raw_block = true;
        }
        tags.push(Tag { span, role, alone: false, branch: 0 });
    }
    mark_alone(text, &mut tags);
    tags
}

fn between_marks(tag: &str) -> &str {
    let inner = tag.get(MARK_LENGTH..tag.len().saturating_sub(MARK_LENGTH)).unwrap_or("");
    inner.trim_matches(['-', '+']).trim()
}

/// The distance to the closing mark, which does not count inside a string on its line.
fn inner_length(text: &str, marks: TagMarks) -> Option<usize> {
    let first_close = text.find(marks.close())?;
    if marks == TagMarks::Comment {
        return Some(first_close);
    }
    let mut quote = None;
    for (at, letter) in text.char_indices() {
        if at > first_close && (letter == '\n' || at >= first_close + LOOKAHEAD_BYTES) {
            break;
        }
        match quote {
            Some(open) if letter == open && !text[..at].ends_with('\\') => quote = None,
            None if text[at..].starts_with(marks.close()) => return Some(at),
            None if matches!(letter, '"' | '\'' | '`') => quote = Some(letter),
            _ => {}
        }
    }
    Some(first_close)
}

fn first_word(inner: &str) -> &str {
    inner.split(|c: char| c.is_whitespace() || c == '(').next().unwrap_or("")
}

fn jinja_role(inner: &str) -> TagRole {
    match first_word(inner) {
        "if" | "for" => TagRole::Open,
        "elif" => TagRole::ElseIf,
        "else" => TagRole::Else,
        "set" if inner.contains('=') => TagRole::Silent,
        "set" | "macro" | "call" | "load_yaml" | "load_json" | "load_text" => TagRole::OpenAside,
        "block" | "with" | "filter" | "raw" | "autoescape" => TagRole::OpenPlain,
        "include" => TagRole::Emits,
        word if word.starts_with("end") => TagRole::End,
        _ => TagRole::Silent,
    }
}

fn go_role(inner: &str) -> TagRole {
    match first_word(inner) {
        // Jinja's `{{ range(3) }}` is an expression.
        "if" | "range" | "with" if !inner.starts_with("range(") && inner.contains(' ') => {
            TagRole::Open
        }
        "define" | "block" if inner.contains('"') => TagRole::OpenAside,
        "else" if inner == "else" => TagRole::Else,
        "else" => TagRole::ElseIf,
        "end" => TagRole::End,
        word if word.starts_with("/*") => TagRole::Silent,
        word if word.starts_with('$') && (inner.contains(":=") || inner.contains(" = ")) => {
            TagRole::Silent
        }
        _ => TagRole::Emits,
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
        for tag in run {
            tag.alone = alone;
        }
    }
}

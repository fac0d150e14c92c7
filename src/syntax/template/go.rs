//! Finds the actions of a Go template, by the rules of the lexer in `text/template`.

use super::tags::{Delimiters, MARK_LENGTH, MOST_UNCLOSED_TAGS, Tag, TagRole, TrimMark};
use super::words::{Word, WordKind, is_name_letter};
use crate::base::span::{Span, WHITE_SPACE};

/// The keywords that an operand follows.
const OPENING_KEYWORDS: [&str; 7] = ["if", "else", "range", "with", "define", "block", "template"];

/// The objects that Helm supplies. Only the fields of the first are the user's.
const VALUES: &str = "Values";
const CLOSED_OBJECTS: [&str; 6] =
    ["Release", "Chart", "Capabilities", "Template", "Files", "Subcharts"];

const MUTATING_FUNCTIONS: [&str; 6] =
    ["set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"];

pub fn scan(text: &str) -> Vec<Tag> {
    let mut tags = Vec::new();
    let mut unclosed = 0;
    let mut offset = 0;
    while let Some(start) = next_mark(text, offset) {
        let mut reach = text.len();
        if unclosed >= MOST_UNCLOSED_TAGS {
            reach = next_mark(text, start + MARK_LENGTH).unwrap_or(reach);
        }
        if let Some(tag) = action(&text[..reach], start) {
            offset = tag.span.range().end;
            tags.push(tag);
        } else {
            offset = start + 1;
            unclosed += 1;
        }
    }
    tags
}

fn next_mark(text: &str, from: usize) -> Option<usize> {
    Some(from + text[from..].find("{{")?)
}

/// Whether a text starts with an action that could be no expression of Jinja.
pub fn is_only_go(text: &str) -> bool {
    let Some(inner) = text.strip_prefix("{{") else { return false };
    let inner = inner.trim_start_matches(['-', '(', ' ', '\t', '\r', '\n']);
    let after_word = inner.trim_start_matches(is_name_letter);
    let word = &inner[..inner.len() - after_word.len()];
    if word.is_empty() {
        return inner.starts_with(['.', '$', '`']) || inner.starts_with("/*");
    }
    let operand = after_word.trim_start_matches(WHITE_SPACE);
    if word == "not" || operand.len() == after_word.len() {
        return word == "else";
    }
    let is_call =
        !["in ", "is ", "if ", "or ", "and "].iter().any(|word| operand.starts_with(word));
    let starts_like_a_name = operand.starts_with(|letter| letter == '(' || is_name_letter(letter));
    word == "else"
        || operand.starts_with(['.', '$', '"', '`'])
        || (OPENING_KEYWORDS.contains(&word) && starts_like_a_name && is_call)
}

/// The action whose `{{` is at `start`, or `None` if it is never closed.
pub fn action(text: &str, start: usize) -> Option<Tag> {
    let mut lexer = GoLexer { text, offset: start + MARK_LENGTH, words: Vec::new() };
    let mut tag = Tag::new(Span::default(), Delimiters::Expression, TagRole::Comment);
    // Without white space after it, a dash is the sign of a number.
    if lexer.rest().strip_prefix('-').is_some_and(|rest| rest.starts_with(WHITE_SPACE)) {
        tag.left = TrimMark::Trim;
        lexer.offset += 1;
    }

    let mut sets_variable = false;
    let comment = lexer.rest().trim_start_matches(WHITE_SPACE).strip_prefix("/*");
    if let Some(comment) = comment {
        lexer.offset = text.len() - comment.split_once("*/")?.1.len();
    }
    tag.right = loop {
        if let Some(mark) = lexer.close() {
            break mark;
        }
        sets_variable |= lexer.token()? == GoToken::Assignment;
    };
    tag.span = Span::new(start, lexer.offset);
    tag.words = lexer.words;
    if comment.is_none() {
        describe(text, &mut tag, if sets_variable { TagRole::Silent } else { TagRole::Emits });
    }
    Some(tag)
}

/// `otherwise` is the role of an action that starts with no keyword.
fn describe(text: &str, tag: &mut Tag, otherwise: TagRole) {
    let keyword = |position: usize| {
        let word = tag.words.get(position).filter(|word| word.kind == WordKind::Builtin);
        word.map_or("", |word| word.span.of(text))
    };
    let (first, second) = (keyword(0), keyword(1));
    tag.role = match first {
        "if" | "with" => TagRole::Open,
        "range" => TagRole::OpenLoop,
        "define" => TagRole::OpenAside,
        "block" => TagRole::OpenFiltered,
        "else" if second.is_empty() => TagRole::Else,
        "else" => TagRole::ElseIf,
        "end" => TagRole::End,
        "break" | "continue" => TagRole::Silent,
        _ => otherwise,
    };
    tag.effects.opens_scope = tag.role.opens();
    tag.effects.sets_dot =
        (tag.role.opens() && first != "if") || (first, second) == ("else", "with");
    tag.effects.mutates = tag.has_code(text, &MUTATING_FUNCTIONS);
    if tag.role.opens() || tag.role == TagRole::ElseIf {
        for word in tag.words.iter_mut().filter(|word| word.kind == WordKind::Definition) {
            word.kind = WordKind::Local;
        }
    }
}

#[derive(PartialEq, Eq)]
enum GoToken {
    Assignment,
    Other,
}

struct GoLexer<'a> {
    text: &'a str,
    offset: usize,
    words: Vec<Word>,
}

impl<'a> GoLexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Passes over white space, and over the closing mark if that comes next.
    fn close(&mut self) -> Option<TrimMark> {
        let rest = self.rest().trim_start_matches(WHITE_SPACE);
        let is_after_space = rest.len() < self.rest().len();
        self.offset = self.text.len() - rest.len();
        if is_after_space && rest.starts_with("-}}") {
            self.offset += 1 + MARK_LENGTH;
            return Some(TrimMark::Trim);
        }
        rest.starts_with("}}").then(|| {
            self.offset += MARK_LENGTH;
            TrimMark::None
        })
    }

    /// `None` where the action cannot go on.
    fn token(&mut self) -> Option<GoToken> {
        let rest = self.rest();
        let first = rest.chars().next()?;
        match first {
            '{' | '}' => return None,
            '"' | '\'' | '`' => self.string(first)?,
            '$' => self.variable(),
            '0'..='9' => self.number(),
            '.' if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => self.number(),
            '.' => self.field(),
            '=' => return Some(self.assignment(1, WordKind::Assigned)),
            ':' if rest.starts_with(":=") => return Some(self.assignment(2, WordKind::Definition)),
            // Go has no other bare names than keywords and functions.
            _ if is_name_letter(first) => self.take(name_length(rest), WordKind::Builtin),
            _ => self.offset += first.len_utf8(),
        }
        Some(GoToken::Other)
    }

    fn take(&mut self, length: usize, kind: WordKind) {
        self.words.push(Word { span: Span::new(self.offset, self.offset + length), kind });
        self.offset += length;
    }

    fn last_word(&self) -> &'a str {
        self.words.last().map_or("", |word| word.span.of(self.text))
    }

    fn string(&mut self, quote: char) -> Option<()> {
        let is_raw = quote == '`';
        let names_template =
            matches!(self.last_word(), "define" | "block" | "template" | "include");
        let mut letters = self.rest().char_indices().skip(1);
        while let Some((distance, letter)) = letters.next() {
            if letter == quote {
                let kind = if names_template { WordKind::TemplateName } else { WordKind::Text };
                self.take(distance + 1, kind);
                return Some(());
            }
            if !is_raw && letter == '\n' {
                break;
            }
            if !is_raw && letter == '\\' {
                letters.next();
            }
        }
        None
    }

    fn number(&mut self) {
        let rest = self.rest();
        let after = rest.trim_start_matches(|letter| letter == '.' || is_name_letter(letter));
        self.take(rest.len() - after.len(), WordKind::Number);
    }

    /// The word is the name without its `$`. A `$` alone is the data that the template was given.
    fn variable(&mut self) {
        match name_length(&self.rest()[1..]) {
            0 => self.take(1, WordKind::Global),
            length => {
                self.offset += 1;
                self.take(length, WordKind::Variable);
            }
        }
    }

    /// The dot that a chain of fields starts with is a word too, since `with` and `range` set it.
    fn field(&mut self) {
        let before = &self.text[..self.offset];
        let is_chained = before.ends_with(|last| matches!(last, '$' | ')') || is_name_letter(last))
            && !OPENING_KEYWORDS.contains(&self.last_word());
        let owner = self.words.last().filter(|_| is_chained && !before.ends_with(')'));
        let is_in_closed_object = owner.is_some_and(|owner| {
            owner.kind == WordKind::Builtin
                || (owner.kind == WordKind::Global && CLOSED_OBJECTS.contains(&self.last_word()))
        });
        let is_at_top = owner.is_none_or(|owner| owner.kind != WordKind::Attribute);
        if is_chained {
            self.offset += 1;
        } else {
            self.take(1, WordKind::Global);
        }

        let name = &self.rest()[..name_length(self.rest())];
        let kind = if is_in_closed_object {
            WordKind::Builtin
        } else if is_at_top && (name == VALUES || CLOSED_OBJECTS.contains(&name)) {
            WordKind::Global
        } else {
            WordKind::Attribute
        };
        if !name.is_empty() {
            self.take(name.len(), kind);
        }
    }

    /// The variables right before the operator are set. There are two in a `range`.
    fn assignment(&mut self, length: usize, kind: WordKind) -> GoToken {
        self.offset += length;
        for word in self.words.iter_mut().rev().take_while(|word| word.kind == WordKind::Variable) {
            word.kind = kind;
        }
        GoToken::Assignment
    }
}

fn name_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_name_letter).len()
}

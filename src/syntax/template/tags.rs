//! A tag of a template, and what it does to the text around it.

use std::ops::Range;

use foldhash::HashSet;

use super::words::{Word, WordKind};
use crate::base::span::{BOM, Span};

/// Every opening and closing mark has two bytes.
pub(super) const MARK_LENGTH: usize = 2;

/// After this many tags that are never closed, a scanner no longer searches far for the end of one.
/// Each such search can cost the rest of the text.
pub(super) const MOST_UNCLOSED_TAGS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagRole {
    /// Puts text in its place: an expression or an include.
    Emits,
    /// Looks like a tag, but stands in a `raw` block, and so is put out as it is.
    Verbatim,
    Comment,
    /// An assignment or an import.
    Silent,
    /// Starts text that may be left out: `if`, and Go's `with`.
    Open,
    /// Starts text that may be left out or repeated: `for`, `range`.
    OpenLoop,
    /// Starts text that is used elsewhere or not at all: a macro, a captured block.
    OpenAside,
    /// Starts text that is put out in some other form: `filter`, `call`, Go's `block`.
    OpenFiltered,
    /// Starts text that is always there.
    OpenPlain,
    ElseIf,
    Else,
    End,
}

impl TagRole {
    pub fn opens(self) -> bool {
        self.is_conditional() || self.hides_body() || self == TagRole::OpenPlain
    }

    pub fn is_conditional(self) -> bool {
        matches!(self, TagRole::Open | TagRole::OpenLoop)
    }

    pub fn hides_body(self) -> bool {
        matches!(self, TagRole::OpenAside | TagRole::OpenFiltered)
    }

    pub fn ends_arm(self) -> bool {
        matches!(self, TagRole::ElseIf | TagRole::Else | TagRole::End)
    }

    /// Whether it puts out text that cannot be known.
    pub fn has_output(self) -> bool {
        matches!(self, TagRole::Emits | TagRole::Verbatim | TagRole::OpenFiltered)
    }
}

/// The marks around a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiters {
    /// `{{ … }}`, which is all that Go templates have.
    Expression,
    /// `{% … %}`
    Statement,
    /// `{# … #}`
    Comment,
}

/// What a tag says of the white space on one of its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrimMark {
    /// The settings of the engine decide.
    None,
    /// `-`
    Trim,
    /// `+`
    Keep,
}

/// What a tag does to variables, beside what its words say.
#[derive(Clone, Copy, Debug, Default)]
pub struct TagEffects {
    /// What is set in its block is forgotten at the end of it.
    pub opens_scope: bool,
    /// It gives Go's dot another value for its arm.
    pub sets_dot: bool,
    /// It may change a list or a map in place, under whatever names that has.
    pub mutates: bool,
    /// It may read variables that it does not name.
    pub reads_all: bool,
    /// It calls a macro, or reads a variable, that may hold indented lines.
    pub reads_lines: bool,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub span: Span,
    pub marks: Delimiters,
    pub role: TagRole,
    pub left: TrimMark,
    pub right: TrimMark,
    pub words: Vec<Word>,
    pub effects: TagEffects,
    /// Its lines hold nothing but tags.
    pub alone: bool,
    /// Identifies the branch that the text after it is in. The text outside all blocks is 0.
    pub branch: usize,
    /// The text after it lies in a block that hides its body, and so in no document.
    pub hides_text: bool,
}

impl Tag {
    /// A tag with no words and no trim marks.
    pub(super) fn new(span: Span, marks: Delimiters, role: TagRole) -> Tag {
        Tag {
            span,
            marks,
            role,
            left: TrimMark::None,
            right: TrimMark::None,
            words: Vec::new(),
            effects: TagEffects::default(),
            alone: false,
            branch: 0,
            hides_text: false,
        }
    }

    /// The text between the marks.
    pub fn inner<'a>(&self, text: &'a str) -> &'a str {
        let width = |mark| MARK_LENGTH + usize::from(mark != TrimMark::None);
        let range = self.span.range();
        let end = range.end.saturating_sub(width(self.right));
        Span::new(range.start + width(self.left), end).of(text).trim()
    }

    /// Whether it has one of these words as a keyword, a filter, a function or an argument's name.
    pub fn has_code(&self, text: &str, names: &[&str]) -> bool {
        self.words.iter().any(|word| word.kind.is_code() && names.contains(&word.span.of(text)))
    }

    /// Whether the lines that it puts out have a margin that does not follow the tag's own.
    pub fn has_fixed_indent(&self, text: &str) -> bool {
        let is_include = self.marks == Delimiters::Statement && self.role == TagRole::Emits;
        is_include
            || self.effects.reads_lines
            || !self.is_understood()
            || self.has_code(text, &["indent", "nindent"])
    }

    /// Whether it chooses between texts, and does more than fill in a value.
    pub fn chooses_text(&self, text: &str) -> bool {
        match self.role {
            TagRole::Verbatim | TagRole::Comment => false,
            // Jinja's `a if condition else b` has its branches in one tag, like Helm's `ternary`.
            TagRole::Emits if self.marks == Delimiters::Expression => {
                self.has_code(text, &["if", "ternary"])
            }
            role => role.is_conditional() || self.marks == Delimiters::Statement,
        }
    }

    /// Whether it is a comment that fills one line.
    pub fn is_comment_line(&self, text: &str) -> bool {
        let Range { start, end } = self.span.range();
        let after = text[end..].trim_start_matches([' ', '\t']);
        self.role == TagRole::Comment
            && ends_in_margin(&text[..start])
            && (after.is_empty() || after.starts_with(['\r', '\n']))
            && !text[start..end].contains(['\r', '\n'])
    }

    pub fn is_understood(&self) -> bool {
        self.words.iter().all(|word| word.kind != WordKind::Unknown)
    }
}

/// Whether only a margin stands between the start of a line and the end of this text.
pub(super) fn ends_in_margin(text: &str) -> bool {
    let before = text.trim_end_matches([' ', '\t']);
    before.is_empty() || before == BOM || before.ends_with(['\r', '\n'])
}

pub(super) fn mark_alone(text: &str, tags: &mut [Tag]) {
    let blank = [' ', '\t'];
    let adjacent = |a: &Tag, b: &Tag| {
        Span { start: a.span.end, end: b.span.start }.of(text).trim_matches(blank).is_empty()
    };
    for run in tags.chunk_by_mut(adjacent) {
        let after = text[run[run.len() - 1].span.end as usize..].trim_start_matches(blank);
        let alone = ends_in_margin(&text[..run[0].span.start as usize])
            && (after.is_empty() || after.starts_with(['\r', '\n', '#']));
        for tag in run {
            tag.alone = alone;
        }
    }
}

pub(super) fn mark_branches(tags: &mut [Tag]) {
    #[derive(Clone, Copy, Default)]
    struct OpenArm {
        branch: usize,
        hides_text: bool,
    }

    let mut open: Vec<OpenArm> = Vec::new();
    for (position, tag) in tags.iter_mut().enumerate() {
        let branch = position + 1;
        if tag.role.opens() {
            let is_hidden = open.last().is_some_and(|outer| outer.hides_text);
            open.push(OpenArm { branch, hides_text: is_hidden || tag.role.hides_body() });
        } else if tag.role == TagRole::End {
            open.pop();
        } else if let Some(arm) = open.last_mut().filter(|_| tag.role.ends_arm()) {
            arm.branch = branch;
        }
        let arm = open.last().copied().unwrap_or_default();
        tag.branch = arm.branch;
        tag.hides_text = arm.hides_text;
    }
}

pub(super) fn mark_reads_of_lines(text: &str, tags: &mut [Tag]) {
    let mut holding_lines: HashSet<&str> = HashSet::default();
    let mut imported: HashSet<&str> = HashSet::default();
    for tag in tags {
        tag.effects.reads_lines = tag.words.iter().any(|word| {
            let name = word.span.of(text);
            (word.kind.reads() && holding_lines.contains(name))
                || (word.kind == WordKind::Function && imported.contains(name))
        });
        let captures_text = tag.role == TagRole::OpenAside && tag.has_code(text, &["set", "macro"]);
        let gives_lines = captures_text || tag.has_fixed_indent(text);
        for word in tag.words.iter().filter(|word| word.kind.binds()) {
            if word.kind == WordKind::Imported {
                imported.insert(word.span.of(text));
            } else if gives_lines && word.kind != WordKind::Parameter {
                holding_lines.insert(word.span.of(text));
            }
        }
    }
}

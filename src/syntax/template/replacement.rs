//! Which text inside a tag may be replaced: data and the user's own names, and no word of the
//! language. The planner and the proof both look this up.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::tags::{Tag, TagRole};
use super::words::{Word, WordKind, is_name_letter};
use super::{Engine, scan};
use crate::base::fixed_regex::regex;
use crate::base::span::Span;
use crate::syntax::yaml::emit::{self, ScalarContext};

static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"\A[^\W\d]\w*\z"));
/// A name with attributes.
static PATH: LazyLock<Regex> = LazyLock::new(|| regex(r"\A[.$]?[^\W\d]\w*(\.\w+)*\z"));
/// A name with attributes, items or a call.
static OPERAND: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\A[.$]*[^\W\d]\w*(\.\w+|\[[^\]]*\]|\([^)]*\))*\z"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchVerdict {
    Replace,
    /// It is a word of the language, or only a part of a name.
    Leave,
    /// It is a part of a word in a string, which may be a name too.
    LeaveInString,
    Ask(MatchDoubt),
}

/// Why a person must decide about a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchDoubt {
    UnknownSyntax,
    /// The name is imported, or is the parameter of a macro.
    SharedName,
    /// The template also has it as the name of a function or of a keyword argument.
    AlsoCode,
    /// The template sets the variable, and the step covers only some of its tags.
    SetElsewhere,
    NameTaken,
    TemplateName,
    /// The tag would no longer have the same form with the new text.
    DoesNotFit,
    /// A number that may be a setting, or a part of the template's logic.
    NumberInCode,
    /// The tag may put the new string out where YAML reads it as something else.
    NeedsQuotes,
}

/// The tags of a file that a step reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TagReach {
    All,
    Some,
}

/// Whose the tags of a file are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TagOwner {
    Template(Engine),
    /// They stand in the strings of plain YAML or JSON, for a program such as Ansible.
    OtherProgram,
}

/// One text to replace in the tags of one file.
#[derive(Clone)]
pub struct TagReplacement {
    old: String,
    new: String,
    engine: Engine,
    owner: TagOwner,
    /// A variable is renamed in all of a file or not at all, so this holds for each use.
    variable_doubt: Option<MatchDoubt>,
    is_argument: bool,
    is_set_here: bool,
}

impl TagReplacement {
    /// `text` is the whole file.
    pub fn new(old: &str, new: &str, owner: TagOwner, text: &str, reach: TagReach) -> Self {
        let engine = match owner {
            TagOwner::Template(engine) => engine,
            TagOwner::OtherProgram => Engine::of(text),
        };
        let words: Vec<Word> = scan(text, engine).into_iter().flat_map(|tag| tag.words).collect();
        let has = |name: &str, fits: fn(WordKind) -> bool| {
            let name = name.strip_prefix('$').unwrap_or(name);
            words.iter().any(|word| fits(word.kind) && word.span.of(text) == name)
        };
        let is_set_here = has(old, WordKind::binds);
        let is_new_taken = has(new, WordKind::binds) || has(new, WordKind::reads);
        let is_name = |name: &str| NAME.is_match(name.strip_prefix('$').unwrap_or(name));

        let doubt = if has(old, |kind| matches!(kind, WordKind::Imported | WordKind::Parameter)) {
            Some(MatchDoubt::SharedName)
        } else if has(old, |kind| matches!(kind, WordKind::Function | WordKind::Macro))
            || (is_set_here && has(old, |kind| kind == WordKind::Global))
        {
            Some(MatchDoubt::AlsoCode)
        } else if is_set_here && reach == TagReach::Some {
            Some(MatchDoubt::SetElsewhere)
        } else if (is_set_here && is_new_taken) || has(new, WordKind::binds) {
            Some(MatchDoubt::NameTaken)
        } else if !OPERAND.is_match(new)
            || (is_set_here && !is_name(new))
            || is_keyword(new, engine)
        {
            Some(MatchDoubt::DoesNotFit)
        } else {
            None
        };
        let is_argument = has(old, |kind| kind == WordKind::Argument);
        let (old, new) = (old.to_owned(), new.to_owned());
        TagReplacement { old, new, engine, owner, variable_doubt: doubt, is_argument, is_set_here }
    }

    /// The tags in the file or in one of its strings. In plain YAML, `${{ x }}` and whatever else is
    /// not clearly Jinja or Go is text.
    pub fn tags_in(&self, text: &str) -> Vec<Tag> {
        let mut tags = scan(text, self.engine);
        if self.owner == TagOwner::OtherProgram {
            tags.retain(|tag| {
                let is_after_dollar = text[..tag.span.range().start].ends_with('$');
                tag.is_understood() && tag.role != TagRole::Comment && !is_after_dollar
            });
        }
        tags
    }

    /// Whether the old text is a variable that the file sets.
    pub fn is_set_here(&self) -> bool {
        self.is_set_here
    }

    /// Whether the match at `start` is a name whose value comes from elsewhere: a variable that
    /// the file does not set, a field, or a string in square brackets.
    pub fn is_outer_name(&self, text: &str, tag: &Tag, start: usize) -> bool {
        let touched = touched_words(tag, &(start..start + self.old.len()));
        touched.iter().any(|word| match word.kind {
            WordKind::Variable => !self.is_set_here,
            WordKind::Attribute => true,
            WordKind::Text => {
                let before = text[..word.span.range().start].trim_end();
                let opens_lookup = before.strip_suffix('[').or(before.strip_suffix("get("));
                opens_lookup.is_some_and(|rest| !rest.ends_with([' ', '=', '(', ',']))
            }
            _ => false,
        })
    }

    /// A verdict for each match in a tag. `starts` are ascending offsets in `text`.
    pub fn judge(&self, text: &str, tag: &Tag, starts: &[usize]) -> Vec<MatchVerdict> {
        let mut verdicts: Vec<MatchVerdict> =
            starts.iter().map(|&start| self.judge_match(text, tag, start)).collect();

        let mut replaced = String::new();
        let mut copied = tag.span.range().start;
        for (&start, _) in
            starts.iter().zip(&verdicts).filter(|(_, v)| **v == MatchVerdict::Replace)
        {
            replaced += &text[copied..start];
            replaced += &self.new;
            copied = start + self.old.len();
        }
        replaced += &text[copied..tag.span.range().end];
        if !self.keeps_form(tag.span.of(text), &replaced) {
            for verdict in verdicts.iter_mut().filter(|verdict| **verdict == MatchVerdict::Replace)
            {
                *verdict = MatchVerdict::Ask(MatchDoubt::DoesNotFit);
            }
        }
        verdicts
    }

    fn judge_match(&self, text: &str, tag: &Tag, start: usize) -> MatchVerdict {
        let range = start..start + self.old.len();
        if is_part_of_name(text, &range) {
            let is_in_string =
                matches!(touched_words(tag, &range), [word] if word.kind == WordKind::Text);
            return if is_in_string { MatchVerdict::LeaveInString } else { MatchVerdict::Leave };
        }
        // Go's variable has its `$` before the word.
        let name_start = start + usize::from(self.old.starts_with('$'));
        let doubt = match touched_words(tag, &range) {
            [] if tag.words.is_empty() && tag.role != TagRole::Emits => None,
            [] => return MatchVerdict::Leave,
            [word]
                if word.span.range().start <= name_start && range.end <= word.span.range().end =>
            {
                return self.judge_in_word(text, tag, word, &range);
            }
            // The step spells out a piece of code, or else a path such as `site.name`.
            _ if PATH.is_match(&self.old) && !OPERAND.is_match(&self.new) => {
                Some(MatchDoubt::DoesNotFit)
            }
            _ => None,
        };
        doubt.map_or(MatchVerdict::Replace, MatchVerdict::Ask)
    }

    fn judge_in_word(
        &self,
        text: &str,
        tag: &Tag,
        word: &Word,
        range: &Range<usize>,
    ) -> MatchVerdict {
        use WordKind as Kind;
        let written = word.span.of(text);
        let is_whole = written.len() <= range.len();
        let doubt = match word.kind {
            Kind::Text | Kind::TemplateName => self.doubt_in_string(text, word, range),
            Kind::Unknown => Some(MatchDoubt::UnknownSyntax),
            _ if !is_whole => return MatchVerdict::Leave,
            Kind::Builtin | Kind::Function | Kind::Argument | Kind::Macro | Kind::Global => {
                return MatchVerdict::Leave;
            }
            Kind::Number => return self.judge_number(text, tag, word),
            Kind::Attribute if self.is_argument => Some(MatchDoubt::AlsoCode),
            Kind::Attribute => (!OPERAND.is_match(&self.new)).then_some(MatchDoubt::DoesNotFit),
            Kind::Parameter | Kind::Imported => Some(MatchDoubt::SharedName),
            Kind::Variable | Kind::Definition | Kind::Local | Kind::Assigned => self.variable_doubt,
        };
        doubt.map_or(MatchVerdict::Replace, MatchVerdict::Ask)
    }

    /// A number is data as a default or as the value of a variable, and code as an index or a width.
    fn judge_number(&self, text: &str, tag: &Tag, number: &Word) -> MatchVerdict {
        let earlier = touched_words(tag, &(0..number.span.range().start));
        let Some(previous) = earlier.last() else {
            return MatchVerdict::Ask(MatchDoubt::NumberInCode);
        };
        let between = Span { start: previous.span.end, end: number.span.start }.of(text).trim();
        let is_argument_of =
            |names: &[&str]| names.contains(&previous.span.of(text)) && matches!(between, "" | "(");
        let is_assigned = previous.kind.binds() && matches!(between, "=" | ":=");
        let is_index = between.ends_with('[') && !between.contains([' ', '=', '(', ',']);

        if is_index || is_argument_of(&["indent", "nindent"]) {
            MatchVerdict::Leave
        } else if !is_assigned && !is_argument_of(&["default", "d"]) {
            MatchVerdict::Ask(MatchDoubt::NumberInCode)
        } else if self.new.parse::<f64>().is_err() || self.new.contains(char::is_alphabetic) {
            MatchVerdict::Ask(MatchDoubt::DoesNotFit)
        } else {
            MatchVerdict::Replace
        }
    }

    /// A template's output is read as YAML, and nothing quotes a string that a tag puts out.
    fn would_need_quotes(&self, string: &str) -> bool {
        let content = string.get(1..string.len() - 1).unwrap_or("");
        let is_safe = |text: &str| {
            emit::fits_plain(text, ScalarContext::Block)
                && !emit::is_typed_elsewhere(text)
                && !text.contains(['\'', '"'])
        };
        self.owner != TagOwner::OtherProgram
            && is_safe(content)
            && !is_safe(&content.replace(&self.old, &self.new))
    }

    fn doubt_in_string(&self, text: &str, word: &Word, range: &Range<usize>) -> Option<MatchDoubt> {
        let written = word.span.of(text);
        // With its quotes, the step spells out a piece of code.
        if range.len() == written.len() {
            return None;
        }
        let is_whole = range.len() + 2 == written.len();
        let quote = written.chars().next().unwrap_or('"');
        let is_special = |letter| letter == quote || matches!(letter, '\\' | '\r' | '\n');
        let backslashes =
            text[..range.start].bytes().rev().take_while(|&byte| byte == b'\\').count();
        if self.new.contains(is_special) || self.old.contains(is_special) || backslashes % 2 == 1 {
            Some(MatchDoubt::DoesNotFit)
        } else if word.kind == WordKind::TemplateName && !is_whole {
            Some(MatchDoubt::TemplateName)
        } else if self.would_need_quotes(written) {
            Some(MatchDoubt::NeedsQuotes)
        } else if self.is_argument && is_whole {
            Some(MatchDoubt::AlsoCode)
        } else {
            None
        }
    }

    /// Whether a tag keeps its role and all its code. An expression may give way to text.
    fn keeps_form(&self, old: &str, new: &str) -> bool {
        if old == new {
            return true;
        }
        let (old_tags, new_tags) = (scan(old, self.engine), scan(new, self.engine));
        let shape = |tags: &[Tag]| -> Vec<TagRole> {
            tags.iter().map(|tag| tag.role).filter(|&role| role != TagRole::Emits).collect()
        };
        let is_still_one_tag = matches!(&new_tags[..], [tag] if tag.span.range() == (0..new.len()));
        let mut new_code = code_words(new, &new_tags);
        (is_still_one_tag || self.old == old)
            && new_tags.iter().all(Tag::is_understood)
            && shape(&old_tags) == shape(&new_tags)
            && (self.old == old
                || code_words(old, &old_tags).all(|word| new_code.any(|other| other == word)))
    }
}

fn code_words<'a>(text: &'a str, tags: &'a [Tag]) -> impl Iterator<Item = &'a str> {
    let words = tags.iter().flat_map(|tag| &tag.words);
    words.filter(|word| word.kind.is_code()).map(|word| word.span.of(text))
}

/// Whether a name could not be that of a variable of the user's. In Go, those have a `$`.
fn is_keyword(name: &str, engine: Engine) -> bool {
    let tags = scan(&format!("{{{{ {name} }}}}"), engine);
    let mut words = tags.iter().flat_map(|tag| &tag.words);
    engine == Engine::Jinja
        && NAME.is_match(name)
        && words.any(|word| word.kind == WordKind::Builtin)
}

fn touched_words<'t>(tag: &'t Tag, range: &Range<usize>) -> &'t [Word] {
    let first = tag.words.partition_point(|word| word.span.range().end <= range.start);
    let last = tag.words.partition_point(|word| word.span.range().start < range.end);
    &tag.words[first..last.max(first)]
}

/// Renaming `site` spares `site_name`.
fn is_part_of_name(text: &str, range: &Range<usize>) -> bool {
    let found = &text[range.clone()];
    (found.starts_with(char::is_alphanumeric) && text[..range.start].ends_with(is_name_letter))
        || (found.ends_with(char::is_alphanumeric) && text[range.end..].starts_with(is_name_letter))
}

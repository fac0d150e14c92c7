//! The `pattern` of a substitution, applied as Python's `re` applies it.

use std::sync::OnceLock;

use fancy_regex::Regex;

use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Limit, SiteMistake};
use crate::base::limits;
use crate::base::span::Span;
use crate::config::python_regex;

pub struct TextPattern {
    pub text: Name,
    pub span: Span,
    /// Compiling costs more than all else in a site, and most patterns are plain words.
    regex: OnceLock<Result<Regex, String>>,
}

impl TextPattern {
    pub(super) fn new(text: &str, span: Span) -> TextPattern {
        TextPattern { text: Name::new(text), span, regex: OnceLock::new() }
    }

    /// A group of the first match, which is null if the match has left it out.
    pub fn search(&self, text: &str, group: usize) -> Result<Option<Value>, Cause> {
        let found = self.regex()?.captures(text).map_err(|error| self.unusable(&error))?;
        let Some(groups) = found else { return Ok(None) };
        if group >= groups.len() {
            return Err(Cause::Site(SiteMistake::NoSuchGroup { pattern: self.text, group }));
        }
        Ok(Some(groups.get(group).map_or(Value::NULL, |part| Value::text(part.as_str()))))
    }

    /// `re.sub`. `None` if nothing matches.
    pub fn replace(&self, text: &str, value: &str) -> Result<Option<String>, Cause> {
        let mut replaced = String::new();
        let mut copied_to = None;
        let mut add = |start: usize, end: usize, value: &str| {
            replaced += &text[copied_to.unwrap_or(0)..start];
            replaced += value;
            copied_to = Some(end);
            if replaced.len() as u64 > limits::VIEW_TEXT_BYTES {
                return Err(Cause::Limit(Limit::ViewSize));
            }
            Ok(())
        };

        if let Some(word) = self.as_word()
            && !value.contains('\\')
        {
            for (start, _) in text.match_indices(word) {
                add(start, start + word.len(), value)?;
            }
        } else {
            let regex = self.regex()?;
            // Unlike Rust, Python finds an empty match right after another match.
            let mut start = 0;
            while let Some(groups) =
                regex.captures_from_pos(text, start).map_err(|own| self.unusable(&own))?
                && let Some(whole) = groups.get(0)
            {
                let filled = python_regex::expand_strictly(value, regex, &groups);
                add(
                    whole.start(),
                    whole.end(),
                    &filled.ok_or(Cause::Site(SiteMistake::BadEscape))?,
                )?;
                start = whole.end();
                if whole.start() == whole.end() {
                    let Some(letter) = text[start..].chars().next() else { break };
                    start += letter.len_utf8();
                }
            }
        }
        Ok(copied_to.map(|end| replaced + &text[end..]))
    }

    /// The text that it matches, if it is `WORD` or `(WORD)`.
    fn as_word(&self) -> Option<&'static str> {
        let text = self.text.as_str();
        let word = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        let is_plain = |letter: char| letter.is_alphanumeric() || "_-=:/".contains(letter);
        (!word.is_empty() && word.chars().all(is_plain)).then_some(word)
    }

    fn regex(&self) -> Result<&Regex, Cause> {
        let compiled =
            self.regex.get_or_init(|| python_regex::compile_python_for_lines(self.text.as_str()));
        compiled.as_ref().map_err(|reason| self.unusable(reason))
    }

    fn unusable(&self, reason: &dyn ToString) -> Cause {
        Cause::Site(SiteMistake::BadPattern { pattern: self.text, reason: reason.to_string() })
    }
}

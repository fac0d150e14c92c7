//! Key patterns as rules write them: `app:{web,db}:log:*`, `**`, `[name=x]`, `["a:b"]`, `$1`.

mod captures;
mod destination;
mod level;
mod parse;

use std::fmt;

pub use captures::{Captures, capture_numbers};
pub use level::{Level, LevelMatch};
pub(super) use parse::is_plain_name;

use super::{Key, Segment, quoting};
use crate::base::data::Name;
use captures::CaptureNumber;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub levels: Vec<Level>,
    /// What the rule wrote, for messages. A pattern made from another keeps the whole of it.
    text: String,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Pattern, String> {
        Ok(Pattern { levels: parse::parse_levels(text)?, text: text.to_owned() })
    }

    /// For the commands that only look. They also take `a\:b` for a name with a colon, with or
    /// without that backslash, and a `$1` is just text to them.
    pub fn parse_question(text: &str) -> Result<Pattern, String> {
        let mut texts = parse::split_levels(text).into_iter();
        let mut divided = Vec::new();
        let mut escaped = Vec::new();
        while let Some(first) = texts.next() {
            let mut name = first.to_owned();
            while name.ends_with('\\')
                && let Some(next) = texts.next()
            {
                name.push(':');
                name.push_str(next);
            }
            let is_escaped = name.len() > first.len();
            divided.push(if is_escaped { quoting::quote(&name) } else { name });
            escaped.push(is_escaped);
        }

        let mut levels = Vec::new();
        for (level, is_escaped) in parse::parse_levels(&divided.join(":"))?.into_iter().zip(escaped)
        {
            levels.push(match level {
                Level::Name(name) if is_escaped => {
                    Level::OneOf(vec![name, Name::new(&name.as_str().replace("\\:", ":"))])
                }
                Level::Filled(text) => Level::Name(Name::new(&text)),
                other => other,
            });
        }
        Ok(Pattern { levels, text: text.to_owned() })
    }

    pub fn wildcards(&self) -> usize {
        self.levels.iter().filter(|level| level.is_wildcard()).count()
    }

    /// The numbers of the `$n` that it uses.
    pub fn placeholders(&self) -> impl Iterator<Item = usize> {
        let mut numbers = Vec::new();
        for level in &self.levels {
            if let Level::Filled(text) = level {
                numbers.extend(CaptureNumber::all_in(text).map(|written| written.number));
            }
        }
        numbers.into_iter()
    }

    /// Makes `$2` of `$1` and so on, for a source that has gained a wildcard before its others.
    pub fn renumber_after_new_wildcard(&mut self) {
        let last = self.placeholders().max().unwrap_or(0);
        let next = (1..=last).map(|number| Key::of(&[Name::new(&format!("${}", number + 1))]));
        let renumbering = Captures(next.collect());
        for level in &mut self.levels {
            if let Level::Filled(text) = level {
                *text = renumbering.expand(text);
            }
        }
    }

    /// The pattern without its last level.
    pub fn parent(&self) -> Pattern {
        self.with_levels(self.levels[..self.levels.len().saturating_sub(1)].to_vec())
    }

    /// The pattern with `$n` filled in, and its wildcards kept.
    pub fn bind(&self, captures: &Captures) -> Pattern {
        // `when` binds its keys for every view, and few have anything to fill.
        if !self.text.contains('$') {
            return self.clone();
        }
        let mut levels = Vec::new();
        for level in &self.levels {
            if let Level::Filled(text) = level {
                let names = captures.expand_to_key(text);
                levels.extend(names.iter().filter_map(|name| name.as_name()).map(Level::Name));
            } else {
                levels.push(level.clone());
            }
        }

        let mut texts = Vec::new();
        for text in parse::split_levels(&self.text) {
            texts.push(match parse::parse_level(text) {
                Ok(Level::Filled(_)) => captures.expand_to_key(text).to_string(),
                _ => text.to_owned(),
            });
        }
        Pattern { levels, text: texts.join(":") }
    }

    /// Fills in `$n`. A selector stands for the item that `source` goes through at that level.
    pub fn fill(&self, captures: &Captures, source: &[Segment]) -> Option<Key> {
        destination::fill(&self.levels, captures, source)
    }

    /// A destination as a pattern: each `$n` becomes the wildcard of `source` that fills it.
    pub fn widen(&self, source: &Pattern) -> Pattern {
        let mut levels = Vec::new();
        for level in &self.levels {
            match level {
                Level::Filled(text) => levels.push(source.wildcard_for(text)),
                other => levels.push(other.clone()),
            }
        }
        self.with_levels(levels)
    }

    /// The level that matches whatever this pattern's captures make of a name such as `port_$1`.
    fn wildcard_for(&self, filled: &str) -> Level {
        let (start, after_dollar) = filled.split_once('$').unwrap_or_default();
        let end = after_dollar.get(1..).unwrap_or("");
        if start.is_empty()
            && end.is_empty()
            && let Some(written) = CaptureNumber::after_dollar(after_dollar)
        {
            let mut wildcards = self.levels.iter().filter(|level| level.is_wildcard());
            let wildcard = wildcards.nth(written.number.saturating_sub(1));
            if let Some(whole @ (Level::Any | Level::OneOf(_) | Level::Deep)) = wildcard {
                return whole.clone();
            }
        }
        Level::Part { start: start.to_owned(), choices: None, end: end.to_owned() }
    }

    /// The plain names that it starts with.
    pub fn fixed_start(&self) -> Key {
        let mut fixed = Key::default();
        for level in &self.levels {
            let Level::Name(name) = level else { break };
            fixed.push(Segment::Name(*name));
        }
        fixed
    }

    /// What every key that it matches starts with. That ends before a number, which also matches
    /// the item of a list.
    pub fn start_of_matches(&self) -> Key {
        let mut start = self.fixed_start();
        if let Some(number) =
            start.iter().position(|name| name.to_string().parse::<usize>().is_ok())
        {
            start.truncate(number);
        }
        start
    }

    /// What follows `fixed_start`.
    pub fn after_fixed_start(&self) -> Pattern {
        self.with_levels(self.levels[self.fixed_start().len()..].to_vec())
    }

    /// Whether every level is a plain name, so that `fixed_start` is all of it.
    pub fn is_fixed(&self) -> bool {
        self.levels.iter().all(|level| matches!(level, Level::Name(_)))
    }

    /// Its names, with each wildcard as one more name.
    pub fn as_key(&self) -> Key {
        Key::parse(&self.to_string())
    }

    /// Matches a whole key. A selector fits any index, since a key does not show the item.
    pub fn captures(&self, key: &[Segment]) -> Option<Captures> {
        match_levels(&self.levels, key).map(Captures)
    }

    /// Whether it matches a key or a parent of it, or may match something below it.
    pub fn may_overlap(&self, key: &Key) -> bool {
        self.may_match_below(key) || key.prefixes().any(|start| self.captures(start).is_some())
    }

    fn may_match_below(&self, key: &[Segment]) -> bool {
        for (position, level) in self.levels.iter().enumerate() {
            let Some(&segment) = key.get(position) else { return true };
            if *level == Level::Deep {
                return true;
            }
            if !level.matches(segment) {
                return false;
            }
        }
        false
    }

    fn with_levels(&self, levels: Vec<Level>) -> Pattern {
        Pattern { levels, text: self.text.clone() }
    }
}

/// What each wildcard matched. `**` takes as few segments as it can.
fn match_levels(levels: &[Level], key: &[Segment]) -> Option<Vec<Key>> {
    let Some((level, later)) = levels.split_first() else {
        return key.is_empty().then(Vec::new);
    };
    if let Level::Deep = level {
        for length in 0..=key.len() {
            if let Some(mut captures) = match_levels(later, &key[length..]) {
                captures.insert(0, Key(key[..length].to_vec()));
                return Some(captures);
            }
        }
        return None;
    }
    let (first, rest) = key.split_first()?;
    let matched = level.match_segment(*first)?;
    let mut captures = match_levels(later, rest)?;
    if let LevelMatch::Captured(segment) = matched {
        captures.insert(0, Key(vec![segment]));
    }
    Some(captures)
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests;

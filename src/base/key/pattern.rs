//! Key patterns as rules write them: `app:{web,db}:log:*`, `**`, `[name=x]`, `$1`.

use std::fmt;

use super::{Key, Segment};
use crate::base::data::Name;
use crate::base::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Level {
    Name(Name),
    /// `*`
    Any,
    /// `{a,b}`
    OneOf(Vec<Name>),
    /// A name with `*` or `{a,b}` inside, such as `port_*`: a start, the choices and an end.
    Part(String, Option<Vec<Name>>, String),
    /// `**`
    Deep,
    /// `[field=value]`
    Select(Name, String),
    /// A name with `$1` to `$9` in it, in a destination.
    Filled(String),
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub levels: Vec<Level>,
    text: String,
}

/// What each wildcard of a pattern matched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Captures(pub Vec<Key>);

impl Level {
    fn parse(text: &str) -> Result<Level, String> {
        let choices = |list: &str| {
            let names: Vec<&str> = list.split(',').map(str::trim).collect();
            match names.iter().any(|name| name.is_empty() || name.contains(['{', '*'])) {
                true => Err(format!("`{{{list}}}` must be a list of plain names")),
                false => Ok(names.into_iter().map(Name::new).collect()),
            }
        };
        if text.is_empty() {
            return Err("it has an empty level".to_owned());
        }
        if let Some(selector) = text.strip_prefix('[') {
            return match selector.strip_suffix(']').and_then(|inner| inner.split_once('=')) {
                Some((field, value)) if !field.trim().is_empty() => {
                    Ok(Level::Select(Name::new(field.trim()), value.trim().to_owned()))
                }
                _ => Err(format!("`{text}` must look like `[name=value]`")),
            };
        }
        if text.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
            return Ok(Level::Filled(text.to_owned()));
        }
        let (start, names, end) = match (text.split_once('{'), text.split_once('*')) {
            _ if text == "**" => return Ok(Level::Deep),
            (None, None) if text.contains("=") && text.ends_with(']') => {
                return Err(format!(
                    "a selector is a level of its own: put `:` before the `[` in `{text}`"
                ));
            }
            (None, None) if !text.contains('}') => return Ok(Level::Name(Name::new(text))),
            (Some((start, rest)), None) if rest.contains('}') => {
                let (list, end) = rest.split_once('}').unwrap_or_default();
                (start, Some(choices(list)?), end)
            }
            (None, Some((start, end))) => (start, None, end),
            _ => return Err(format!("`{text}` needs one `*` or one closed `{{a,b}}`")),
        };
        if end.contains(['*', '{', '}']) || start.contains('}') {
            return Err(format!("`{text}` has more than one wildcard"));
        }
        Ok(match (start, names, end) {
            ("", None, "") => Level::Any,
            ("", Some(names), "") => Level::OneOf(names),
            (start, names, end) => Level::Part(start.to_owned(), names, end.to_owned()),
        })
    }

    /// Matches one segment: `Some(None)` if it fits and fills nothing.
    pub fn capture(&self, segment: Segment) -> Option<Option<Segment>> {
        match (self, segment) {
            (Level::Name(own), Segment::Name(name)) => (*own == name).then_some(None),
            (Level::Name(own), Segment::Index(at)) => {
                (own.as_str().parse() == Ok(at)).then_some(None)
            }
            (Level::Any, _) => Some(Some(segment)),
            (Level::OneOf(names), Segment::Name(name)) => {
                names.contains(&name).then_some(Some(segment))
            }
            (Level::Part(start, names, end), Segment::Name(name)) => {
                let middle = Name::new(name.as_str().strip_prefix(start)?.strip_suffix(end)?);
                let listed = names.as_ref().is_none_or(|names| names.contains(&middle));
                listed.then_some(Some(Segment::Name(middle)))
            }
            (Level::Select(..), Segment::Index(_)) => Some(None),
            _ => None,
        }
    }

    fn is_wildcard(&self) -> bool {
        matches!(self, Level::Any | Level::OneOf(_) | Level::Part(..) | Level::Deep)
    }
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Pattern, String> {
        let (mut levels, mut rest) = (Vec::new(), Some(text));
        while let Some(unread) = rest {
            // A selector's value may hold colons.
            let skip = if unread.starts_with('[') { unread.find(']').unwrap_or(0) } else { 0 };
            let end = unread[skip..].find(':').map(|at| skip + at);
            let level = Level::parse(&unread[..end.unwrap_or(unread.len())]);
            levels.push(level.map_err(|cause| format!("`{text}` is not a key: {cause}"))?);
            rest = end.map(|end| &unread[end + 1..]);
        }
        if levels.len() > limits::NESTING {
            return Err(format!("a key may have {} levels at most", limits::NESTING));
        }
        if levels.iter().filter(|level| **level == Level::Deep).count() > 2 {
            return Err(format!("`{text}` is not a key: it may hold `**` twice at most"));
        }
        Ok(Pattern { levels, text: text.to_owned() })
    }

    pub fn wildcards(&self) -> usize {
        self.levels.iter().filter(|level| level.is_wildcard()).count()
    }

    /// The numbers of the `$n` that it uses.
    pub fn placeholders(&self) -> impl Iterator<Item = usize> {
        let filled = self.levels.iter().filter_map(|level| match level {
            Level::Filled(text) => Some(text.split('$').skip(1)),
            _ => None,
        });
        filled.flatten().filter_map(|rest| Some(rest.chars().next()?.to_digit(10)? as usize))
    }

    /// The pattern without its last level.
    pub fn parent(&self) -> Pattern {
        let levels = self.levels[..self.levels.len().saturating_sub(1)].to_vec();
        Pattern { levels, text: self.text.clone() }
    }

    /// The pattern with `$n` filled in, and its wildcards kept.
    pub fn bind(&self, captures: &Captures) -> Pattern {
        let bind = |level: &Level| match level {
            Level::Filled(text) => {
                captures.expand(text).split(':').map(|name| Level::Name(Name::new(name))).collect()
            }
            other => vec![other.clone()],
        };
        Pattern {
            levels: self.levels.iter().flat_map(bind).collect(),
            text: captures.expand(&self.text),
        }
    }

    /// A destination as a pattern: each `$n` becomes the wildcard of `source` that fills it.
    pub fn widen(&self, source: &Pattern) -> Pattern {
        let widen = |level: &Level| match level {
            Level::Filled(text) => {
                let (start, rest) = text.split_once('$').unwrap_or_default();
                let number =
                    rest.chars().next().and_then(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
                match source
                    .levels
                    .iter()
                    .filter(|level| level.is_wildcard())
                    .nth(number.saturating_sub(1))
                {
                    Some(whole @ (Level::Any | Level::OneOf(_) | Level::Deep))
                        if text.len() == 2 =>
                    {
                        whole.clone()
                    }
                    _ => {
                        Level::Part(start.to_owned(), None, rest.get(1..).unwrap_or("").to_owned())
                    }
                }
            }
            other => other.clone(),
        };
        Pattern { levels: self.levels.iter().map(widen).collect(), text: self.text.clone() }
    }

    /// The plain names that it starts with, and the rest of it.
    pub fn split_fixed(&self) -> (Key, Pattern) {
        let fixed = Key(self
            .levels
            .iter()
            .map_while(|level| {
                if let Level::Name(name) = level { Some(Segment::Name(*name)) } else { None }
            })
            .collect());
        let rest = Pattern { levels: self.levels[fixed.len()..].to_vec(), text: self.text.clone() };
        (fixed, rest)
    }

    /// Matches a whole key. A selector fits any index, since a key does not show the item.
    pub fn captures(&self, key: &[Segment]) -> Option<Captures> {
        fn fit(levels: &[Level], key: &[Segment]) -> Option<Vec<Key>> {
            let Some((level, later)) = levels.split_first() else {
                return key.is_empty().then(Vec::new);
            };
            let (filled, mut rest) = match level {
                Level::Deep => (0..=key.len())
                    .find_map(|n| Some((Some(key[..n].to_vec()), fit(later, &key[n..])?)))?,
                _ => (
                    level.capture(*key.first()?)?.map(|segment| vec![segment]),
                    fit(later, &key[1..])?,
                ),
            };
            rest.splice(0..0, filled.map(Key));
            Some(rest)
        }
        fit(&self.levels, key).map(Captures)
    }

    /// Fills in `$n`. A selector stands for the item that `source` goes through at that level.
    pub fn fill(&self, captures: &Captures, source: &[Segment]) -> Option<Key> {
        let mut key = Key::default();
        for level in &self.levels {
            match level {
                Level::Name(name) => {
                    // A number is an index where the source has one.
                    let same = source.get(key.len()).filter(|segment| {
                        source.starts_with(&key) && level.capture(**segment).is_some()
                    });
                    key.push(same.copied().unwrap_or(Segment::Name(*name)));
                }
                Level::Select(..) => {
                    let item = source.get(key.len()).filter(|segment| segment.as_name().is_none());
                    let item = *item.filter(|_| source.starts_with(&key))?;
                    key.push(item);
                }
                Level::Filled(text) => match text.strip_prefix('$').map(str::parse::<usize>) {
                    Some(Ok(number)) => key.extend(captures.0.get(number.checked_sub(1)?)?.iter()),
                    _ => key.push(Segment::name(&captures.expand(text))),
                },
                _ => return None,
            }
        }
        Some(key)
    }
}

impl Captures {
    fn expand(&self, text: &str) -> String {
        let mut parts = text.split('$');
        let mut out = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let number = part.chars().next().and_then(|digit| digit.to_digit(10));
            match number.and_then(|number| self.0.get((number as usize).checked_sub(1)?)) {
                Some(filled) => out.push_str(&format!("{filled}{}", &part[1..])),
                None => out.push_str(&format!("${part}")),
            }
        }
        out
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests;

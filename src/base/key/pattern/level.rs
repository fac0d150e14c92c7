//! One level of a pattern, and the segments that it matches.

use crate::base::data::Name;
use crate::base::key::Segment;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Name(Name),
    /// `*`
    Any,
    /// `{a,b}`
    OneOf(Vec<Name>),
    /// A name with a wildcard inside: `port_{in,out}`, or without choices, `port_*`.
    Part {
        start: String,
        choices: Option<Vec<Name>>,
        end: String,
    },
    /// `**`
    Deep,
    /// `[field=value]`: the field and the value.
    Select(Name, String),
    /// A name with `$1` to `$9` in it, in a destination.
    Filled(String),
}

/// How a level matches a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LevelMatch {
    /// The level has no wildcard, so it fills no `$n`.
    Fixed,
    /// What its wildcard stands for.
    Captured(Segment),
}

impl Level {
    /// `**` and `$n` match no single segment. A selector matches any index.
    pub fn match_segment(&self, segment: Segment) -> Option<LevelMatch> {
        match (self, segment) {
            (Level::Name(own), Segment::Name(name)) if *own == name => Some(LevelMatch::Fixed),
            (Level::Name(own), Segment::Index(index)) if own.as_str().parse() == Ok(index) => {
                Some(LevelMatch::Fixed)
            }
            (Level::Select(..), Segment::Index(_)) => Some(LevelMatch::Fixed),
            (Level::Any, _) => Some(LevelMatch::Captured(segment)),
            (Level::OneOf(names), Segment::Name(name)) if names.contains(&name) => {
                Some(LevelMatch::Captured(segment))
            }
            (Level::Part { start, choices, end }, Segment::Name(name)) => {
                let middle = Name::new(name.as_str().strip_prefix(start)?.strip_suffix(end)?);
                let allowed = choices.as_ref().is_none_or(|names| names.contains(&middle));
                allowed.then_some(LevelMatch::Captured(Segment::Name(middle)))
            }
            _ => None,
        }
    }

    pub fn matches(&self, segment: Segment) -> bool {
        self.match_segment(segment).is_some()
    }

    /// Whether it fills a `$n`.
    pub fn is_wildcard(&self) -> bool {
        matches!(self, Level::Any | Level::OneOf(_) | Level::Part { .. } | Level::Deep)
    }
}

//! What an expression may come to: a set of possibilities, since every branch is taken.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

pub use crate::readers::tree::HOLE;
use crate::readers::tree::ReadId;

pub const ONLY_HOLE: &str = "\0";
/// Past this many strings in a set, only their common start is kept.
const MOST_TEXTS: usize = 128;
/// A longer string is no key and no file name, so its end is dropped.
const LONGEST_TEXT: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    /// Any data of the model that went into it has been noted as used whole.
    Unknown,
    /// True, false, none or a fraction.
    Constant,
    Number(i64),
    Text(Rc<str>),
    /// The model's value at a key.
    Key(ReadId),
    /// The name of any entry of the model's map at a key.
    NameIn(ReadId),
    /// These three are positions in the evaluator's tables.
    Object(usize),
    Printout(usize),
    Macro(usize),
    /// `salt`, with as much of a function's name as has followed.
    Salt(Rc<str>),
}

/// With no atom, it is undefined.
#[derive(Clone, Debug, Default)]
pub struct Atoms(SmallVec<[Atom; 2]>);

impl From<Atom> for Atoms {
    fn from(atom: Atom) -> Atoms {
        Atoms(smallvec![atom])
    }
}

impl Atom {
    pub fn text(text: &str) -> Atom {
        match text.char_indices().nth(LONGEST_TEXT) {
            Some((end, _)) => Atom::Text(format!("{}{HOLE}", &text[..end]).into()),
            None => Atom::Text(text.into()),
        }
    }
}

impl Atoms {
    pub fn unknown() -> Atoms {
        Atom::Unknown.into()
    }

    pub fn text(text: &str) -> Atoms {
        Atom::text(text).into()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Atom> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, atom: &Atom) -> bool {
        self.0.contains(atom)
    }

    pub fn add(&mut self, atom: Atom) {
        if self.contains(&atom) {
            return;
        }
        let is_one_number_too_many = matches!(atom, Atom::Number(_)) && self.len() > MOST_TEXTS;
        if is_one_number_too_many {
            return self.add(Atom::Unknown);
        }
        self.0.push(atom);
        if self.len() > MOST_TEXTS && self.texts().count() > MOST_TEXTS {
            self.keep_common_start();
        }
    }

    pub fn add_all(&mut self, other: &Atoms) {
        for atom in other.iter() {
            self.add(atom.clone());
        }
    }

    pub fn or(mut self, other: &Atoms) -> Atoms {
        self.add_all(other);
        self
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|atom| match atom {
            Atom::Text(text) => Some(&**text),
            _ => None,
        })
    }

    pub fn are_all_texts(&self) -> bool {
        !self.is_empty() && self.texts().count() == self.len()
    }

    /// The string, if there is one only and it has no hole.
    pub fn exact_text(&self) -> Option<&str> {
        match &self.0[..] {
            [Atom::Text(text)] if !text.contains(HOLE) => Some(text),
            _ => None,
        }
    }

    /// Each of its strings with each of `ends` after it.
    pub fn followed_by(&self, ends: &Atoms) -> Atoms {
        let mut ends = ends.clone();
        if self.len() * ends.len() > MOST_TEXTS {
            ends.keep_common_start();
        }
        let mut joined = Atoms::default();
        for start in self.texts() {
            for end in ends.texts() {
                let end = if start.ends_with(HOLE) { end.trim_start_matches(HOLE) } else { end };
                joined.add(Atom::text(&[start, end].concat()));
            }
        }
        joined
    }

    fn keep_common_start(&mut self) {
        let mut common = self.texts().next().unwrap_or_default().to_owned();
        for text in self.texts() {
            while !text.starts_with(&common) {
                common.pop();
            }
        }
        self.0.retain(|atom| !matches!(atom, Atom::Text(_)));
        self.0.push(Atom::text(&format!("{common}{HOLE}")));
    }
}

/// Whether a string with holes may come to `text`.
pub fn may_come_to(with_holes: &str, text: &str) -> bool {
    let mut parts = with_holes.split(HOLE);
    let Some(mut rest) = parts.next().and_then(|start| text.strip_prefix(start)) else {
        return false;
    };
    let Some(end) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(end)
}

/// Whether a string has more than holes and separators.
pub fn has_known_part(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

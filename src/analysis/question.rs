//! What a key on the command line of `get`, `uses`, `explain` or `diff` asks for.

use std::fmt;

use crate::base::data::Name;
use crate::base::key::{Key, Level, Pattern, Segment};
use crate::base::span::Span;
use crate::model::{Document, Model};
use crate::resolve::View;

/// A parameter whose name looks like one of these is written as `["@classes"]`.
const SECTION_KEYS: [(&str, AskedSection); 4] = [
    ("@applications", AskedSection::Names(NameList::Applications)),
    ("@classes", AskedSection::Names(NameList::Classes)),
    ("@environment", AskedSection::Other),
    ("@exports", AskedSection::Other),
];

pub struct KeyQuestion {
    pub section: AskedSection,
    /// Outside the parameters, its first level is the section's key.
    pub pattern: Pattern,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AskedSection {
    Parameters,
    Names(NameList),
    /// The environment or the exports, which only `diff` knows by a key.
    Other,
}

/// A section that is a list of names.
#[derive(Clone, Copy, PartialEq)]
pub enum NameList {
    Applications,
    Classes,
}

/// An item of such a list in one document.
pub struct ListedName {
    pub name: Name,
    pub span: Span,
    /// It is written as `~name`.
    pub is_removal: bool,
}

impl KeyQuestion {
    pub fn parse(text: &str) -> Result<KeyQuestion, String> {
        let pattern = Pattern::parse_question(text)?;
        let first = text.split(':').next().unwrap_or(text);
        let known = SECTION_KEYS.iter().find(|(key, _)| *key == first);
        let section = known.map_or(AskedSection::Parameters, |(_, section)| *section);
        if matches!(section, AskedSection::Names(_)) && pattern.levels.len() > 2 {
            return Err(format!("`{text}` is not a key: only one name can follow `{first}`"));
        }
        Ok(KeyQuestion { section, pattern })
    }

    pub fn section_keys() -> impl Iterator<Item = &'static str> {
        SECTION_KEYS.iter().map(|(key, _)| *key)
    }

    /// Whether it goes on after a list of names, as `@applications:ntp*` does.
    pub fn picks_names(&self) -> bool {
        self.pattern.levels.len() > 1
    }

    /// For a list of names.
    pub fn admits(&self, name: Name) -> bool {
        match self.pattern.levels.get(1) {
            None | Some(Level::Deep) => true,
            Some(level) => level.matches(Segment::Name(name)),
        }
    }
}

impl fmt::Display for KeyQuestion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.fmt(out)
    }
}

impl NameList {
    fn section(self) -> &'static str {
        match self {
            NameList::Applications => "applications",
            NameList::Classes => "classes",
        }
    }

    pub fn key(self) -> Key {
        Key::parse(&format!("@{}", self.section()))
    }

    /// As `render` gives it.
    pub fn of_view(self, model: &Model, view: &View) -> Vec<Name> {
        match self {
            NameList::Applications => view.applications(model),
            NameList::Classes => view.classes(model),
        }
    }

    /// What one document adds to it, or takes from it.
    pub fn written_in(self, model: &Model, document: &Document) -> Vec<ListedName> {
        let mut names = Vec::new();
        if self == NameList::Classes {
            for include in &document.includes {
                let matched = model.wildcard_matches(include.name);
                for &name in matched.as_deref().unwrap_or(&[include.name]) {
                    names.push(ListedName { name, span: include.span, is_removal: false });
                }
            }
            return names;
        }

        let Some(section) = document.section(self.section()) else { return names };
        // The items of a section that is no sound list do not line up with its names.
        let is_aligned = section.items().len() == document.applications.len();
        for (position, written) in document.applications.iter().enumerate() {
            let removed = written.as_str().strip_prefix('~');
            names.push(ListedName {
                name: removed.map_or(*written, Name::new),
                span: if is_aligned { section.items()[position].span } else { section.span },
                is_removal: removed.is_some(),
            });
        }
        names
    }
}

//! The keys that stand for what a view has beside its parameters, such as `@applications`.

use crate::base::data::Name;
use crate::base::key::{Key, Level, Pattern, Segment};
use crate::base::span::Span;
use crate::model::{Document, Model};
use crate::resolve::{View, ViewList};

pub const APPLICATIONS: &str = "@applications";
pub const CLASSES: &str = "@classes";
pub const ENVIRONMENT: &str = "@environment";
pub const EXPORTS: &str = "@exports";

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Parameters,
    Names(NameList),
    /// The environment or the exports, which only `diff` knows by a key.
    Other,
}

/// A section that is a list of names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

impl Section {
    /// It goes by the spelling, so `["@classes"]` is a parameter of that name.
    pub fn of(key: &Pattern) -> Result<Section, String> {
        let text = key.to_string();
        let first = text.split(':').next().unwrap_or(&text);
        let section = match first {
            APPLICATIONS => Section::Names(NameList::Applications),
            CLASSES => Section::Names(NameList::Classes),
            ENVIRONMENT | EXPORTS => Section::Other,
            _ => Section::Parameters,
        };
        if matches!(section, Section::Names(_)) && key.levels.len() > 2 {
            return Err(format!("`{text}` is not a key: only one name can follow `{first}`"));
        }
        Ok(section)
    }
}

/// Whether a key of a list of names, such as `@applications:ntp*`, is about this name.
pub fn admits(key: &Pattern, name: Name) -> bool {
    match key.levels.get(1) {
        None | Some(Level::Deep) => true,
        Some(level) => level.matches(Segment::Name(name)),
    }
}

impl From<NameList> for ViewList {
    fn from(list: NameList) -> ViewList {
        match list {
            NameList::Applications => ViewList::Applications,
            NameList::Classes => ViewList::Classes,
        }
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
        match self {
            NameList::Applications => Key::parse(APPLICATIONS),
            NameList::Classes => Key::parse(CLASSES),
        }
    }

    /// As `render` gives it.
    pub fn of_view(self, model: &Model, view: &View) -> Vec<Name> {
        match self {
            NameList::Applications => view.applications(model),
            NameList::Classes => view.classes(model),
        }
    }

    /// As a `when` sees it.
    pub fn asked_in(self, model: &Model, view: &View) -> Vec<Name> {
        match self {
            NameList::Applications => view.applications(model),
            NameList::Classes => view.class_names(model),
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

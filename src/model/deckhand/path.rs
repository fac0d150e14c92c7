//! The `path` of an action or a substitution, and the key that it names.

use super::{data_key, is_in_data};
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::syntax::json_path;

/// Deckhand cuts these from the path of an action, even from the middle of a name.
const ACTION_PREFIXES: [&str; 2] = [".data", "$.data"];

pub struct DataPath {
    pub role: PathRole,
    pub text: Name,
    pub span: Span,
    /// Where the text is, from the root of its document.
    pub holder: Key,
    /// Whether Deckhand can make the key where it is missing.
    pub can_be_made: bool,
    key: Option<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PathRole {
    Action,
    Source,
    Destination,
}

impl DataPath {
    pub(super) fn new(role: PathRole, text: &str, span: Span, holder: Key) -> DataPath {
        let mut path =
            DataPath { role, text: Name::new(text), span, holder, can_be_made: false, key: None };
        if let Some(parsed) = json_path::parse(&path.in_data()) {
            path.can_be_made = parsed.can_be_made;
            path.key = Some(data_key().join(&parsed.key));
        }
        path
    }

    /// It starts with `data`. `None` if the path is not one that reclint follows.
    pub fn key(&self) -> Option<&Key> {
        self.key.as_ref()
    }

    /// A path that is not followed may name anything, for which the empty key stands.
    pub fn key_or_all(&self) -> Key {
        self.key.clone().unwrap_or_default()
    }

    /// Whether it names this key or a parent of it.
    pub fn covers(&self, key: &[Segment]) -> bool {
        self.key().is_some_and(|own| key.starts_with(own))
    }

    pub fn overlaps(&self, key: &[Segment]) -> bool {
        self.key().is_some_and(|own| own.overlaps(key))
    }

    /// Whether it is `.`.
    pub fn is_all_data(&self) -> bool {
        self.key().is_some_and(|own| own.len() == 1)
    }

    /// The text with `to` in place of the key `from`, which is this one or a parent of it.
    pub fn redirected(&self, from: &[Segment], to: &[Segment]) -> Option<String> {
        if !is_in_data(to) {
            return None;
        }
        let text = json_path::with_start(&self.in_data(), from.len() - 1, &to[1..])?;
        Some(match self.prefix() {
            "" => self.role.protect(text),
            prefix => format!("{prefix}{text}"),
        })
    }

    fn prefix(&self) -> &'static str {
        let mut prefixes = ACTION_PREFIXES.into_iter();
        match self.role {
            PathRole::Action => {
                prefixes.find(|prefix| self.text.as_str().starts_with(prefix)).unwrap_or("")
            }
            PathRole::Source | PathRole::Destination => "",
        }
    }

    /// The JSONPath that Deckhand applies to `data`.
    fn in_data(&self) -> String {
        let text = &self.text.as_str()[self.prefix().len()..];
        if self.role == PathRole::Action && !text.starts_with(['.', '$']) {
            return format!(".{text}");
        }
        text.to_owned()
    }
}

impl PathRole {
    /// The text of a new path, for a key in `data`.
    pub fn spell(self, key: &[Segment]) -> String {
        self.protect(json_path::spell(&key[1..]))
    }

    /// Keeps Deckhand from cutting the start off a name such as `database`.
    fn protect(self, text: String) -> String {
        if self == PathRole::Action && ACTION_PREFIXES.iter().any(|start| text.starts_with(start)) {
            return format!(".data{}", text.trim_start_matches('$'));
        }
        text
    }

    pub fn describe(self) -> &'static str {
        match self {
            PathRole::Action => "action",
            PathRole::Source | PathRole::Destination => "substitution",
        }
    }
}

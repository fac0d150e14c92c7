//! The marks of references and key prefixes, and how they divide keys and paths.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::known::KnownTemplates;
use super::pieces::{self, Template};
use super::scanner::{find_mark, starts_with_mark};
use super::uses::{self, PathReplacement, ReferenceUse};
use crate::base::data::{Name, Value};
use crate::base::dialect::Dialect;
use crate::base::key::{Key, Segment};

/// What divides the path of a reference from its default.
const DEFAULT_MARK: &str = "::";

/// All that decides what the text of a class means: the engine, and the marks that
/// `reclass-config.yml` can change. None of the marks is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Syntax {
    pub dialect: &'static Dialect,
    pub equals_sign_is_text: bool,
    /// Whether an include such as `apps.*` stands for the classes that it matches.
    pub has_class_wildcards: bool,
    /// Whether PyYAML reads the text and writes it anew before the engine sees it.
    pub passes_through_pyyaml: bool,
    pub open: String,
    pub close: String,
    pub query_open: String,
    pub query_close: String,
    pub escape: String,
    pub delimiter: String,
    pub override_prefix: String,
    pub constant_prefix: String,
    pub known_templates: KnownTemplates,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Prefix {
    #[default]
    None,
    Override,
    Constant,
}

/// A key taken apart: `~port` is the name `port` with the prefix `Override`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyParts {
    pub name: Name,
    pub prefix: Prefix,
}

/// Nearly every template is one reference of two names. Held inline, it costs one memory access.
pub type ReferencePath = SmallVec<[Name; 2]>;

impl Default for Syntax {
    fn default() -> Syntax {
        Syntax {
            dialect: &Dialect::KAPICORP,
            equals_sign_is_text: false,
            has_class_wildcards: false,
            passes_through_pyyaml: false,
            open: "${".into(),
            close: "}".into(),
            query_open: "$[".into(),
            query_close: "]".into(),
            escape: "\\".into(),
            delimiter: ":".into(),
            override_prefix: "~".into(),
            constant_prefix: "=".into(),
            known_templates: KnownTemplates::default(),
        }
    }
}

impl Syntax {
    /// Whether a reference is written `${a:b}`.
    pub fn has_usual_marks(&self) -> bool {
        self.open == "${" && self.delimiter == ":"
    }

    /// Whether the text holds one of the opening marks.
    pub fn is_template(&self, text: &str) -> bool {
        // Looking for one byte rules most strings out, and is quicker than looking for a mark.
        find_mark(text.as_bytes(), [&self.open, &self.query_open]).is_some()
    }

    /// A written key as a reference would name it: without its prefixes, and up to any list.
    pub fn key_as_read(&self, written: &[Segment]) -> Key {
        let names = written.iter().map_while(|segment| segment.as_name());
        Key(names.map(|name| Segment::Name(self.key_parts(name).name)).collect())
    }

    /// A key without its prefix. reclass strips one on loading and one on merging.
    pub fn key_parts(&self, key: Name) -> KeyParts {
        let prefix = self.prefix_of(key.as_str());
        if prefix == Prefix::None {
            return KeyParts { name: key.plain(), prefix };
        }
        let mut name = without_first_letter(key.as_str());
        while self.prefix_of(name) != Prefix::None {
            name = without_first_letter(name);
            if self.dialect.keeps_prefixes_in_unmerged_maps {
                break;
            }
        }
        KeyParts { name: Name::new(name), prefix }
    }

    fn prefix_of(&self, key: &str) -> Prefix {
        let Some(first) = key.chars().next() else { return Prefix::None };
        let is_mark =
            |mark: &str| mark.len() == first.len_utf8() && starts_with_mark(key.as_bytes(), mark);
        if is_mark(&self.override_prefix) {
            Prefix::Override
        } else if is_mark(&self.constant_prefix) {
            Prefix::Constant
        } else {
            Prefix::None
        }
    }

    /// The names of a path. There is at least one, which may be empty.
    pub fn split_path(&self, path: &str) -> ReferencePath {
        let mut names = ReferencePath::new();
        self.each_name(path, |range| names.push(Name::new(&path[range])));
        names
    }

    /// Visits the bytes of each name. A backslash keeps the delimiter from splitting, and stays in
    /// the name.
    pub(super) fn each_name(&self, path: &str, mut visit: impl FnMut(Range<usize>)) {
        let bytes = path.as_bytes();
        let mut start = 0;
        let mut at = 0;
        while let Some(offset) = find_mark(&bytes[at..], [&self.delimiter, &self.delimiter]) {
            at += offset;
            if !(bytes[..at].ends_with(b"\\") && self.dialect.escapes_delimiter) {
                visit(start..at);
                start = at + self.delimiter.len();
            }
            at = start.max(at + 1);
        }
        visit(start..bytes.len());
    }

    /// The path and the default in the text between the marks of a reference, if it has a default.
    pub fn split_default<'t>(&self, inside: &'t str) -> Option<(&'t str, &'t str)> {
        if self.dialect.has_reference_defaults { inside.split_once(DEFAULT_MARK) } else { None }
    }

    /// The reverse of `split_default`.
    pub fn join_default(&self, path: &[Name], default: &str) -> String {
        format!("{}{DEFAULT_MARK}{default}", self.join_path(path))
    }

    pub fn join_path(&self, path: impl IntoIterator<Item = impl ToString>) -> String {
        let names: Vec<String> = path.into_iter().map(|name| name.to_string()).collect();
        names.join(&self.delimiter)
    }

    /// The text that reads a path, such as `${a:b}`.
    pub fn reference_to(&self, path: impl IntoIterator<Item = impl ToString>) -> String {
        format!("{}{}{}", self.open, self.join_path(path), self.close)
    }

    pub fn template(&self, text: &str) -> Template {
        pieces::parse_template(self, text)
    }

    /// The same for a string that a document keeps.
    pub fn shared_template(&self, text: &str) -> Arc<Template> {
        self.known_templates.get_or_parse(text, || self.template(text))
    }

    /// Every `${…}`, inner ones too, and every `self:` path of a query, ordered by their starts.
    pub fn references(&self, text: &str) -> Vec<ReferenceUse> {
        uses::references(self, text)
    }

    /// The fixed start of each path that the strings of a value read.
    pub fn paths_in(&self, value: &Value) -> Vec<Key> {
        let mut paths = Vec::new();
        value.clone().each_scalar(&mut Key::default(), &mut |_, scalar| {
            let references = self.references(scalar.as_str().unwrap_or(""));
            paths.extend(references.iter().map(|reference| Key::of(&reference.path())));
        });
        paths
    }

    /// Offers the fixed names of each `${…}` and `self:` path to `rename`, and replaces those that it
    /// answers for.
    pub fn rewrite_paths(
        &self,
        text: &str,
        rename: impl FnMut(&[Name]) -> Option<PathReplacement>,
    ) -> String {
        uses::rewrite_paths(self, text, rename)
    }
}

fn without_first_letter(text: &str) -> &str {
    let mut letters = text.chars();
    letters.next();
    letters.as_str()
}

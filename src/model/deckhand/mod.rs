//! Deckhand's documents, from which Airship builds a site: what their `metadata` says.
//!
//! `read` takes it from a document's tree, `path` and `pattern` hold two kinds of its values, and
//! `sites` says which files belong to which site.

mod path;
mod pattern;
mod read;
mod sites;

pub use path::{DataPath, PathRole};
pub use pattern::TextPattern;
pub(super) use read::{read, unwrapped_key};
pub use sites::{SiteFiles, sites};

use super::{Document, Flaw};
use crate::base::data::{Name, Value};
use crate::base::fault::DocumentName;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::syntax::yaml::Node;

/// The section that is layered and substituted. The keys of a rendered document start with it.
pub const DATA: &str = "data";

const SECRET_KINDS: [&str; 7] = [
    "deckhand/Certificate",
    "deckhand/CertificateAuthority",
    "deckhand/CertificateAuthorityKey",
    "deckhand/CertificateKey",
    "deckhand/Passphrase",
    "deckhand/PrivateKey",
    "deckhand/PublicKey",
];

pub struct Header {
    pub name: DocumentName,
    pub name_span: Span,
    /// Such a document is neither layered nor substituted.
    pub is_control: bool,
    pub is_abstract: bool,
    /// It has a secret's schema, or is stored encrypted.
    pub is_secret: bool,
    /// Where it says that it replaces its parent.
    pub replacement: Option<Span>,
    pub layer: Option<Name>,
    pub layer_span: Span,
    pub labels: Value,
    pub selector: Option<ParentSelector>,
    pub actions: Vec<LayerAction>,
    pub substitutions: Vec<Substitution>,
    /// Where the two lists are or would be, from the root of the document.
    pub actions_key: Key,
    pub substitutions_key: Key,
    pub data: Option<Node>,
    /// They count only in a site.
    pub flaws: Vec<Flaw>,
}

pub struct ParentSelector {
    /// A map with at least one entry.
    pub labels: Value,
    pub span: Span,
}

pub struct LayerAction {
    pub method: ActionMethod,
    pub path: DataPath,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActionMethod {
    Merge,
    Replace,
    Delete,
}

pub struct Substitution {
    pub source: DocumentName,
    pub source_span: Span,
    pub path: DataPath,
    /// Takes a part of the source's text: the group with this number.
    pub pattern: Option<TextPattern>,
    pub match_group: usize,
    /// Without it, the copy shares all that is below its first level with the source.
    pub is_deep_copy: bool,
    pub destinations: Vec<Destination>,
}

pub struct Destination {
    pub path: DataPath,
    /// The value takes the place of its matches, and not of the whole key.
    pub pattern: Option<TextPattern>,
    /// How many levels below the path are searched for the pattern.
    pub depth: Option<usize>,
}

impl Header {
    /// Those of its actions, and then those of its substitutions.
    pub fn paths(&self) -> impl Iterator<Item = &DataPath> {
        let of_actions = self.actions.iter().map(|action| &action.path);
        of_actions.chain(self.substitutions.iter().flat_map(Substitution::paths))
    }

    pub fn destinations(&self) -> impl Iterator<Item = (&Substitution, &Destination)> {
        let substitutions = self.substitutions.iter();
        substitutions.flat_map(|own| own.destinations.iter().map(move |to| (own, to)))
    }

    /// Where an action after the last would be, from the root of the document.
    pub fn next_action_key(&self) -> Key {
        self.actions_key.join(&[Segment::Index(self.actions.len())])
    }

    /// Whether it asks for a parent, and says what to do with that.
    pub fn inherits(&self) -> bool {
        self.selector.is_some() && !self.actions.is_empty() && !self.is_control
    }

    /// Whether an action takes some of its own value at this key over the parent's.
    pub fn takes(&self, key: &[Segment]) -> bool {
        self.actions
            .iter()
            .any(|action| action.method != ActionMethod::Delete && action.path.overlaps(key))
    }
}

impl LayerAction {
    pub fn takes_just(&self, key: &[Segment]) -> bool {
        self.method != ActionMethod::Delete && self.path.key().is_some_and(|own| own[..] == *key)
    }
}

impl Substitution {
    /// Where a key of the source arrives, if it lies in what is read.
    pub fn copied_key(&self, destination: &Destination, key: &[Segment]) -> Option<Key> {
        let rest = key.strip_prefix(&self.path.key()?[..])?;
        Some(destination.path.key()?.join(rest))
    }

    fn paths(&self) -> impl Iterator<Item = &DataPath> {
        let destinations = self.destinations.iter().map(|destination| &destination.path);
        std::iter::once(&self.path).chain(destinations)
    }
}

impl ParentSelector {
    pub fn selects(&self, parent: &Header) -> bool {
        let has = |(name, value): &(Name, Value)| parent.labels.field(name.as_str()) == Some(value);
        self.labels.entries().iter().all(has)
    }
}

impl ActionMethod {
    pub fn name(self) -> &'static str {
        match self {
            ActionMethod::Merge => "merge",
            ActionMethod::Replace => "replace",
            ActionMethod::Delete => "delete",
        }
    }

    /// A new item of `actions`, for a key in `data`.
    pub fn as_item(self, key: &[Segment]) -> Value {
        let path = PathRole::Action.spell(key);
        Value::map([("method", Value::text(self.name())), ("path", Value::text(&path))])
    }
}

pub fn data_key() -> Key {
    Key::of(&[Name::new(DATA)])
}

pub fn is_in_data(key: &[Segment]) -> bool {
    matches!(key.first(), Some(Segment::Name(top)) if top.as_str() == DATA)
}

/// A schema without its version.
pub fn kind_of(schema: Name) -> &'static str {
    schema.as_str().rsplit_once('/').map_or("", |(kind, _)| kind)
}

pub fn is_secret_schema(schema: Name) -> bool {
    SECRET_KINDS.contains(&kind_of(schema))
}

/// Whether Pegleg has encrypted the data of a document, and that is no mere passphrase or key.
pub fn hides_keys(document: &Document) -> bool {
    let (Some(root), Some(header)) = (&document.root, &document.deckhand) else { return false };
    !document.base.is_empty()
        && !is_secret_schema(header.name.schema)
        && root.get(&Key::parse("data:encrypted")).is_some()
}

/// For a text that does not parse.
pub fn may_hold_secret(text: &str) -> bool {
    let is_encrypted = |line: &str| line.contains("storagePolicy") && line.contains("encrypted");
    SECRET_KINDS.iter().chain([&read::WRAPPER_KIND]).any(|kind| text.contains(kind))
        || text.lines().any(is_encrypted)
}

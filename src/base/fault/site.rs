//! What can be wrong with the documents of an Airship site. Each is displayed as its message.

use std::fmt;

use super::FaultKind;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::wording;

/// How a substitution names a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentName {
    pub schema: Name,
    pub name: Name,
}

impl fmt::Display for DocumentName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.schema, self.name)
    }
}

/// What a fault means for the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gravity {
    /// The document has no rendered data.
    Fatal,
    /// Deckhand goes on, and does not do what the line asks for.
    Lapse,
    /// Something out of sight may well supply what is lacking.
    Open,
}

/// The lints that report the faults of sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteFaultKind {
    Document,
    Duplicate,
    Parent,
    Action,
    Source,
    Pattern,
    Cycle,
}

impl SiteFaultKind {
    pub const fn lint_id(self) -> &'static str {
        match self {
            SiteFaultKind::Document => "bad-document",
            SiteFaultKind::Duplicate => "duplicate-document",
            SiteFaultKind::Parent => "bad-parent",
            SiteFaultKind::Action => "action-path-not-found",
            SiteFaultKind::Source => "source-not-found",
            SiteFaultKind::Pattern => "unmatched-pattern",
            SiteFaultKind::Cycle => "substitution-cycle",
        }
    }
}

/// A field that is a `String` and names another place is `path:line`, from the working folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum SiteMistake {
    #[error("this has no `schema` and `metadata.name`, so it is no part of a site")]
    NotADocument,
    #[error("`{field}` must be {expected}")]
    BadField { field: &'static str, expected: &'static str },
    #[error("reclint follows only names and positions, as in `.a.'10g'[0]`, and not `{}`", brief(.0))]
    UnfollowedPath(Name),
    #[error("the pattern `{}` cannot be used: {reason}", brief(.pattern))]
    BadPattern { pattern: Name, reason: String },
    #[error("there is no document in type/{0}")]
    NoSuchType(Name),
    #[error("the site has no `deckhand/LayeringPolicy` document")]
    NoPolicy,
    #[error("the site has a layering policy at {first} already")]
    SecondPolicy { first: String },
    #[error("there is no `data`, so Deckhand's validation refuses this document")]
    NoData,
    #[error("Deckhand knows no `{name}` here, so its validation refuses this document")]
    UnknownField { name: Name, meant: Option<&'static str> },
    #[error("`storagePolicy` must be `cleartext` or `encrypted`")]
    UnknownStoragePolicy,
    #[error("`{0}` must be `true` or `false`, and is taken to be false")]
    NotAFlag(&'static str),
    #[error("`{0}` is not in the site's `layerOrder`")]
    UnknownLayer(Name),
    #[error("the document `{name}` is defined twice: here and at {first}")]
    DefinedTwice { name: DocumentName, first: String },

    #[error("no document has these labels, so this one inherits nothing")]
    NoParent,
    #[error("there are no `actions`, so nothing is inherited from the parent")]
    NoActions,
    #[error("there is no `parentSelector`, so the actions are not applied")]
    NoSelector,
    #[error("the parent is ambiguous: {one} and {other} have these labels")]
    SeveralParents { one: String, other: String },
    #[error("{parent} has these labels, and the other schema `{schema}`")]
    ParentOfOtherSchema { schema: Name, parent: String },
    #[error("{parent} has these labels, but its layer `{layer}` is not above this one")]
    ParentNotAbove { layer: Name, parent: String },
    #[error("this document is a replacement, but has no parent")]
    NothingToReplace,
    #[error("a replacement needs the name of its parent, which is `{0}`")]
    ReplacesOtherName(Name),
    #[error("the parent is a replacement, and cannot be replaced")]
    ReplacesReplacement,

    /// The path of `merge` or `replace`.
    #[error("this document has no value at `{0}`")]
    NotInOwnData(Key),
    #[error("there is no value at `{0}` to delete")]
    NotInherited(Key),
    #[error("Deckhand leaves `{named}` and deletes `{deleted}`, the first key with that value")]
    DeletesOtherKey { named: Key, deleted: Key },
    #[error("`{0}` cannot be made: a value of another type is in its way")]
    CannotWrite(Key),
    #[error("Deckhand puts only the first item of this list at `{0}`")]
    WritesFirstItem(Key),
    #[error("Deckhand cannot put an empty value at `{0}`")]
    WritesEmptyValue(Key),

    #[error("there is no document `{0}`")]
    NoSource(DocumentName),
    #[error("`{0}` is abstract, so nothing can be taken from it")]
    AbstractSource(DocumentName),
    #[error("there is no secret `{secret}`; did you mean `{meant}`?")]
    MisspeltSecret { secret: DocumentName, meant: Name },
    #[error("`{document}` has no value at `{key}`")]
    NoSourcePath { document: DocumentName, key: Key },
    #[error("documents wait for each other: {}", in_a_row(.0))]
    Cycle(Vec<Name>),

    #[error("there is no text at `{key}` to look for `{}` in", brief(.pattern))]
    NoText { key: Key, pattern: Name },
    #[error("`{}` matches nothing in `{key}`", brief(.pattern))]
    PatternUnmatched { key: Key, pattern: Name },
    #[error("`{}` matches nothing, so the whole value is taken", brief(.0))]
    SourcePatternUnmatched(Name),
    #[error("`{}` has no group {group}", brief(.pattern))]
    NoSuchGroup { pattern: Name, group: usize },
    #[error("Deckhand takes a backslash in this value for an escape, and fails")]
    BadEscape,

    /// The deployment generates it.
    #[error("the secret `{0}` is not in the site")]
    GeneratedSecret(DocumentName),
    /// The checkout does not have that folder.
    #[error("this needs a document that may be in {0}")]
    AbsentFolder(Name),
}

impl SiteMistake {
    pub fn kind(&self) -> FaultKind {
        use SiteMistake::*;
        FaultKind::Site(match self {
            NotADocument | BadField { .. } | UnfollowedPath(_) | BadPattern { .. } => {
                SiteFaultKind::Document
            }
            NoSuchType(_) | NoPolicy | UnknownLayer(_) | CannotWrite(_) | BadEscape => {
                SiteFaultKind::Document
            }
            SecondPolicy { .. } | NoData | NotAFlag(_) => SiteFaultKind::Document,
            UnknownField { .. } | UnknownStoragePolicy => SiteFaultKind::Document,
            WritesFirstItem(_) | WritesEmptyValue(_) => SiteFaultKind::Document,
            DefinedTwice { .. } => SiteFaultKind::Duplicate,
            NoParent | NoActions | NoSelector | SeveralParents { .. } => SiteFaultKind::Parent,
            ParentOfOtherSchema { .. } | ParentNotAbove { .. } => SiteFaultKind::Parent,
            NothingToReplace | ReplacesOtherName(_) | ReplacesReplacement => SiteFaultKind::Parent,
            NotInOwnData(_) | NotInherited(_) | DeletesOtherKey { .. } => SiteFaultKind::Action,
            NoSource(_) | AbstractSource(_) | NoSourcePath { .. } => SiteFaultKind::Source,
            MisspeltSecret { .. } | GeneratedSecret(_) | AbsentFolder(_) => SiteFaultKind::Source,
            Cycle(_) => SiteFaultKind::Cycle,
            NoText { .. } | PatternUnmatched { .. } => SiteFaultKind::Pattern,
            SourcePatternUnmatched(_) | NoSuchGroup { .. } => SiteFaultKind::Pattern,
        })
    }

    pub fn gravity(&self) -> Gravity {
        use SiteMistake::*;
        match self {
            GeneratedSecret(_) | AbsentFolder(_) => Gravity::Open,
            NotADocument | NoSuchType(_) | NoParent | NoActions | NoSelector => Gravity::Lapse,
            DeletesOtherKey { .. } | WritesFirstItem(_) | MisspeltSecret { .. } => Gravity::Lapse,
            SecondPolicy { .. } | NoData | NotAFlag(_) => Gravity::Lapse,
            UnknownField { .. } | UnknownStoragePolicy => Gravity::Lapse,
            PatternUnmatched { .. } | SourcePatternUnmatched(_) => Gravity::Lapse,
            _ => Gravity::Fatal,
        }
    }
}

fn brief(text: &Name) -> String {
    wording::brief(text.as_str())
}

pub(super) fn in_a_row(names: &[Name]) -> String {
    let names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
    names.join(" → ")
}

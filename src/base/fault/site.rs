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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SiteMistake {
    NotADocument,
    BadField {
        field: &'static str,
        expected: &'static str,
    },
    UnfollowedPath(Name),
    BadPattern {
        pattern: Name,
        reason: String,
    },
    NoSuchType(Name),
    NoPolicy,
    UnknownLayer(Name),
    DefinedTwice {
        name: DocumentName,
        first: String,
    },

    NoParent,
    NoActions,
    NoSelector,
    SeveralParents {
        one: String,
        other: String,
    },
    ParentOfOtherSchema {
        schema: Name,
        parent: String,
    },
    ParentNotAbove {
        layer: Name,
        parent: String,
    },
    NothingToReplace,
    ReplacesOtherName(Name),
    ReplacesReplacement,

    /// The path of `merge` or `replace`.
    NotInOwnData(Key),
    /// The path of `delete`.
    NotInherited(Key),
    DeletesOtherKey {
        named: Key,
        deleted: Key,
    },
    /// A list, a scalar or a null is in the way of a path that is to be made.
    CannotWrite(Key),
    /// A list is put at a position of another list.
    WritesFirstItem(Key),
    /// At such a position, or in the place of all data.
    WritesEmptyValue(Key),

    NoSource {
        source: DocumentName,
        is_abstract: bool,
    },
    /// A secret that the site lacks, beside a similar one that nothing reads.
    MisspeltSecret {
        source: DocumentName,
        meant: Name,
    },
    NoSourcePath {
        source: DocumentName,
        key: Key,
    },
    Cycle(Vec<Name>),

    /// There is nothing at the key that a pattern could be looked for in.
    NoText {
        key: Key,
        pattern: Name,
    },
    PatternUnmatched {
        key: Key,
        pattern: Name,
    },
    SourcePatternUnmatched(Name),
    NoSuchGroup {
        pattern: Name,
        group: usize,
    },
    /// Python takes a backslash in the value for an escape that it does not know.
    BadEscape,

    /// The site lacks a secret that the deployment generates.
    GeneratedSecret(DocumentName),
    /// What is lacking may be in this folder, which the checkout does not have.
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
            WritesFirstItem(_) | WritesEmptyValue(_) => SiteFaultKind::Document,
            DefinedTwice { .. } => SiteFaultKind::Duplicate,
            NoParent | NoActions | NoSelector | SeveralParents { .. } => SiteFaultKind::Parent,
            ParentOfOtherSchema { .. } | ParentNotAbove { .. } => SiteFaultKind::Parent,
            NothingToReplace | ReplacesOtherName(_) | ReplacesReplacement => SiteFaultKind::Parent,
            NotInOwnData(_) | NotInherited(_) | DeletesOtherKey { .. } => SiteFaultKind::Action,
            NoSource { .. } | MisspeltSecret { .. } | NoSourcePath { .. } => SiteFaultKind::Source,
            GeneratedSecret(_) | AbsentFolder(_) => SiteFaultKind::Source,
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
            PatternUnmatched { .. } | SourcePatternUnmatched(_) => Gravity::Lapse,
            _ => Gravity::Fatal,
        }
    }

    fn words(&self) -> String {
        use SiteMistake::*;
        let brief = |name: &Name| wording::brief(name.as_str());
        match self {
            NotADocument => {
                "this has no `schema` and `metadata.name`, so it is no part of a site".into()
            }
            BadField { field, expected } => format!("`{field}` must be {expected}"),
            UnfollowedPath(path) => format!(
                "the path `{}` is not a row of names and list positions, such as `.a.b[0]`; \
                 reclint follows no other",
                brief(path)
            ),
            BadPattern { pattern, reason } => {
                format!("the pattern `{}` cannot be used: {reason}", brief(pattern))
            }
            NoSuchType(name) => format!("there is no document in type/{name}"),
            NoPolicy => "the site has no `deckhand/LayeringPolicy` document".into(),
            UnknownLayer(layer) => format!("`{layer}` is not in the site's `layerOrder`"),
            DefinedTwice { name, first } => {
                format!("the document `{name}` is defined twice: here and at {first}")
            }
            CannotWrite(key) => {
                format!("`{key}` cannot be made: a value of another type is in its way")
            }
            WritesFirstItem(key) => {
                format!("Deckhand puts only the first item of this list at `{key}`")
            }
            WritesEmptyValue(key) => format!("Deckhand cannot put an empty value at `{key}`"),
            BadEscape => "Deckhand takes a backslash in this value for an escape, and fails".into(),

            NoParent => "no document has these labels, so this one inherits nothing".into(),
            NoActions => "there are no `actions`, so nothing is inherited from the parent".into(),
            NoSelector => "there is no `parentSelector`, so the actions are not applied".into(),
            SeveralParents { one, other } => {
                format!("the parent is ambiguous: {one} and {other} have these labels")
            }
            ParentOfOtherSchema { schema, parent } => {
                format!("{parent} has these labels, and the other schema `{schema}`")
            }
            ParentNotAbove { layer, parent } => {
                format!("{parent} has these labels, but its layer `{layer}` is not above this one")
            }
            NothingToReplace => "this document is a replacement, but has no parent".into(),
            ReplacesOtherName(name) => {
                format!("a replacement needs the name of its parent, which is `{name}`")
            }
            ReplacesReplacement => "the parent is a replacement, and cannot be replaced".into(),

            NotInOwnData(key) => format!("this document has no value at `{key}`"),
            NotInherited(key) => format!("there is no value at `{key}` to delete"),
            DeletesOtherKey { named, deleted } => format!(
                "Deckhand leaves `{named}` and deletes `{deleted}`, the first key with that value"
            ),

            NoSource { source, is_abstract: true } => {
                format!("`{source}` is abstract, so nothing can be taken from it")
            }
            NoSource { source, .. } => format!("there is no document `{source}`"),
            MisspeltSecret { source, meant } => {
                format!("there is no secret `{source}`, and nothing reads the similar `{meant}`")
            }
            NoSourcePath { source, key } => format!("`{source}` has no value at `{key}`"),
            GeneratedSecret(source) => format!("the secret `{source}` is not in the site"),
            AbsentFolder(folder) => format!("this needs a document that may be in {folder}"),
            Cycle(names) => {
                let names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
                format!("documents wait for each other: {}", names.join(" → "))
            }

            NoText { key, pattern } => {
                format!("there is no text at `{key}` to look for `{}` in", brief(pattern))
            }
            PatternUnmatched { key, pattern } => {
                format!("`{}` matches nothing in `{key}`", brief(pattern))
            }
            SourcePatternUnmatched(pattern) => {
                format!("`{}` matches nothing, so the whole value is taken", brief(pattern))
            }
            NoSuchGroup { pattern, group } => format!("`{}` has no group {group}", brief(pattern)),
        }
    }
}

impl fmt::Display for SiteMistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.words())
    }
}

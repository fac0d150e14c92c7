//! What makes an engine fail: reclass, or in `site`, Deckhand.

mod details;
mod site;

use std::fmt;

pub use details::{BadStructure, CrashReason};
pub use site::{DocumentName, Gravity, SiteFaultKind, SiteMistake};

use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::base::{limits, wording};

#[derive(Clone, Debug)]
pub struct Fault {
    pub place: DocSpan,
    /// The key whose value is at fault; empty for a fault of a file or an include.
    pub key: Key,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// What the parser says of the text.
    Syntax(String),
    Structure(BadStructure),
    /// The engine refuses a file in which one map has this key twice.
    DuplicateKey(Name),
    /// reclass stops with a Python exception.
    Crash(CrashReason),
    /// This key is read before the references in it are resolved, because of the order of the
    /// keys. reclass then leaves an unresolved object in the result.
    ReadTooEarly(Key),
    Limit(Limit),
    ClassNotFound(Name),
    ClassCycle(Vec<Name>),
    /// reclass goes on after a missing reference, unless it is `fatal`: part of a name or a path.
    Unresolved {
        path: Key,
        fatal: bool,
    },
    ReferenceCycle(Key),
    ContainsItself,
    Conflict {
        beneath: DocSpan,
        old: ValueType,
        new: ValueType,
    },
    Constant {
        sealed: DocSpan,
    },
    /// An inventory query fails with the error kind of another node.
    Query {
        node: Name,
        kind: FaultKind,
    },
    Site(SiteMistake),
}

/// The types that the rules of merging tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Null,
    Scalar,
    List,
    Map,
}

impl fmt::Display for ValueType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            ValueType::Null => "null",
            ValueType::Scalar => "a scalar",
            ValueType::List => "a list",
            ValueType::Map => "a map",
        })
    }
}

/// Which of `limits` was passed. It is displayed as the message that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    FileSize,
    IncludeDepth,
    /// `${…}` inside `${…}`.
    ReferenceNesting,
    /// References that wait for each other.
    ReferenceDepth,
    /// The values, the text or the levels of a resolved view.
    ViewSize,
    MadeItems,
    SiteSize,
    Layers,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::FileSize => {
                write!(out, "the file is past the size limit of {} MiB", limits::FILE_BYTES >> 20)
            }
            Limit::IncludeDepth => {
                write!(
                    out,
                    "includes are nested past the limit of {} levels",
                    limits::INCLUDE_DEPTH
                )
            }
            Limit::ReferenceNesting => {
                write!(out, "references are nested past the limit of {} levels", limits::NESTING)
            }
            Limit::ReferenceDepth => write!(
                out,
                "references lead to references past the limit of {} steps",
                limits::REFERENCE_DEPTH
            ),
            Limit::Layers => {
                write!(out, "`layerOrder` is past the limit of {} layers", limits::INCLUDE_DEPTH)
            }
            Limit::SiteSize => {
                write!(out, "the site copies past the limit of {} values", limits::SITE_VALUES)
            }
            Limit::MadeItems => {
                write!(out, "a path makes a list past the limit of {} items", limits::MADE_ITEMS)
            }
            Limit::ViewSize => write!(
                out,
                "the expanded data is past the limit of {} values, {} MiB of text or {} levels",
                limits::VIEW_VALUES,
                limits::VIEW_TEXT_BYTES >> 20,
                limits::VIEW_DEPTH
            ),
        }
    }
}

/// The kinds of error that reclass fails with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    Syntax,
    Structure,
    ClassNotFound,
    ClassCycle,
    UnresolvedReference,
    ReferenceCycle,
    MergeConflict,
    ConstantChanged,
    /// A Python exception, or an unresolved object in the result.
    Crash,
    Site(SiteFaultKind),
}

impl FaultKind {
    /// The id of the lint that reports it.
    pub fn lint_id(self) -> &'static str {
        match self {
            FaultKind::Syntax => "yaml-syntax",
            FaultKind::Structure => "bad-structure",
            FaultKind::ClassNotFound => "class-not-found",
            FaultKind::ClassCycle => "class-cycle",
            // A crash that is known by no other cause is that of a query, whose value is then lost.
            FaultKind::UnresolvedReference | FaultKind::Crash => "unresolved-reference",
            FaultKind::ReferenceCycle => "reference-cycle",
            FaultKind::MergeConflict => "merge-conflict",
            FaultKind::ConstantChanged => "constant-changed",
            FaultKind::Site(kind) => kind.lint_id(),
        }
    }

    /// What `render` prints for it.
    pub fn render_name(self) -> &'static str {
        match self {
            FaultKind::Crash => "crash",
            other => other.lint_id(),
        }
    }
}

impl Fault {
    pub fn new(place: DocSpan, cause: Cause) -> Fault {
        Fault { place, key: Key::default(), cause }
    }

    /// The key that a reference does not find.
    pub fn missing_key(&self) -> Option<&Key> {
        match &self.cause {
            Cause::Unresolved { path, .. } => Some(path),
            _ => None,
        }
    }

    /// Only in a site can an engine go on after a fault, and give a result.
    pub fn gravity(&self) -> Gravity {
        match &self.cause {
            Cause::Site(mistake) => mistake.gravity(),
            _ => Gravity::Fatal,
        }
    }

    /// The kind of mistake, also where reclass crashes on it instead of reporting it.
    pub fn mistake_kind(&self) -> FaultKind {
        match self.cause {
            Cause::Site(ref mistake) => mistake.kind(),
            Cause::Syntax(_) | Cause::DuplicateKey(_) => FaultKind::Syntax,
            Cause::Structure(_) | Cause::Crash(_) | Cause::Limit(_) => FaultKind::Structure,
            Cause::ClassNotFound(_) => FaultKind::ClassNotFound,
            Cause::ClassCycle(_) => FaultKind::ClassCycle,
            Cause::Unresolved { .. } | Cause::ReadTooEarly(_) => FaultKind::UnresolvedReference,
            Cause::ReferenceCycle(_) | Cause::ContainsItself => FaultKind::ReferenceCycle,
            Cause::Conflict { .. } => FaultKind::MergeConflict,
            Cause::Constant { .. } => FaultKind::ConstantChanged,
            Cause::Query { kind, .. } => kind,
        }
    }

    /// How reclass fails on it.
    pub fn reclass_error(&self) -> FaultKind {
        match self.cause {
            Cause::Crash(_) | Cause::ReadTooEarly(_) | Cause::ContainsItself => FaultKind::Crash,
            _ => self.mistake_kind(),
        }
    }

    /// The id of the lint that reports it.
    pub fn lint_id(&self) -> &'static str {
        match self.cause {
            Cause::DuplicateKey(_) => "duplicate-key",
            _ => self.mistake_kind().lint_id(),
        }
    }

    /// The fault that reclass reports, of those that were met in this order.
    pub fn decisive(faults: &[Fault]) -> Option<&Fault> {
        faults.iter().min_by_key(|fault| match fault.cause {
            Cause::ReadTooEarly(_) => 2,
            Cause::Unresolved { fatal: false, .. } => 1,
            _ => 0,
        })
    }

    /// The message for a report at another place than the fault's own.
    pub fn message_elsewhere(&self) -> String {
        let key = &self.key;
        match &self.cause {
            Cause::Conflict { old, new, .. } => {
                format!("`{key}` is {new}, which cannot be merged onto {old}")
            }
            Cause::Constant { .. } => format!("`{key}` is a constant, and is set again"),
            _ => self.message(),
        }
    }

    pub fn message(&self) -> String {
        let key = &self.key;
        match &self.cause {
            Cause::Syntax(text) => text.clone(),
            Cause::Structure(mistake) => mistake.to_string(),
            Cause::DuplicateKey(name) => {
                format!("`{name}` is set twice, so the engine refuses the file")
            }
            Cause::Site(mistake) => mistake.to_string(),
            Cause::Crash(reason) => reason.to_string(),
            Cause::Limit(limit) => limit.to_string(),
            Cause::ReadTooEarly(target) => format!(
                "reclass leaves `{key}` unresolved: it reads `{target}` before the references \
                 there are resolved"
            ),
            Cause::ClassNotFound(name) => format!("class `{name}` does not exist"),
            Cause::ClassCycle(names) => {
                format!("classes include each other: {}", site::in_a_row(names))
            }
            Cause::Unresolved { path, .. } => {
                format!("`${{{}}}` is not defined", wording::brief(&path.to_string()))
            }
            Cause::ReferenceCycle(path) if path == key => format!("`{key}` refers to itself"),
            Cause::ReferenceCycle(path) => {
                format!("`{key}` refers to `{path}`, which leads back to it")
            }
            Cause::ContainsItself => format!("`{key}` refers to a value that contains it"),
            Cause::Conflict { old, new, .. } => {
                format!("`{key}` is {new} here, which cannot be merged onto {old}")
            }
            Cause::Constant { .. } => format!("`{key}` is a constant, and is set again here"),
            Cause::Query { node, .. } => {
                format!("the query in `{key}` fails, because node `{node}` does")
            }
        }
    }
}

//! What makes reclass fail.

use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::base::wording;

#[derive(Clone, Debug)]
pub struct Fault {
    pub place: DocSpan,
    /// The key whose value is at fault; empty for a fault of a file or an include.
    pub key: Key,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Syntax(String),
    Structure(String),
    /// reclass stops with a Python exception.
    Crash(String),
    /// reclass leaves an unresolved object in the result, because of the order of the keys.
    Accident(String),
    /// Past one of `limits`.
    Limit(String),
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
        old: &'static str,
        new: &'static str,
    },
    Constant {
        sealed: DocSpan,
    },
    /// An inventory query fails with the error kind of another node.
    Query {
        node: Name,
        kind: &'static str,
    },
}

impl Fault {
    pub fn new(place: DocSpan, cause: Cause) -> Fault {
        Fault { place, key: Key::default(), cause }
    }

    /// The id of the lint that reports it.
    pub fn lint(&self) -> &'static str {
        match self.cause {
            Cause::Syntax(_) => "yaml-syntax",
            Cause::Structure(_) | Cause::Crash(_) | Cause::Limit(_) => "bad-structure",
            Cause::ClassNotFound(_) => "class-not-found",
            Cause::ClassCycle(_) => "class-cycle",
            Cause::Unresolved { .. } | Cause::Accident(_) => "unresolved-reference",
            Cause::ReferenceCycle(_) | Cause::ContainsItself => "reference-cycle",
            Cause::Conflict { .. } => "merge-conflict",
            Cause::Constant { .. } => "constant-changed",
            Cause::Query { kind: "crash", .. } => "unresolved-reference",
            Cause::Query { kind, .. } => kind,
        }
    }

    /// The error kind that `render` prints.
    pub fn kind(&self) -> &'static str {
        match self.cause {
            Cause::Crash(_)
            | Cause::Accident(_)
            | Cause::ContainsItself
            | Cause::Query { kind: "crash", .. } => "crash",
            _ => self.lint(),
        }
    }

    /// The fault that reclass reports, of those that were met in this order.
    pub fn decisive(faults: &[Fault]) -> Option<&Fault> {
        faults.iter().min_by_key(|fault| match fault.cause {
            Cause::Accident(_) => 2,
            Cause::Unresolved { fatal: false, .. } => 1,
            _ => 0,
        })
    }

    pub fn message(&self) -> String {
        let key = &self.key;
        match &self.cause {
            Cause::Syntax(text)
            | Cause::Structure(text)
            | Cause::Crash(text)
            | Cause::Limit(text) => text.clone(),
            Cause::Accident(text) => format!("reclass leaves `{key}` unresolved: {text}"),
            Cause::ClassNotFound(name) => format!("class `{name}` does not exist"),
            Cause::ClassCycle(names) => {
                let names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
                format!("classes include each other: {}", names.join(" → "))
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

//! The particular mistakes behind two broad causes of faults. Each is displayed as its message.

use std::fmt;

use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::limits;

/// A model, a file or a value does not have the form that reclass needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BadStructure {
    /// A file or a folder cannot be read, for this reason.
    Unreadable(String),
    /// `first` is the path of the other file, from the working folder.
    ClassDefinedTwice {
        name: Name,
        first: String,
    },
    NodeDefinedTwice {
        name: Name,
        first: String,
    },
    FileNotAMap,
    SectionNotAMap(&'static str),
    SectionNotAList(&'static str),
    ItemNotAName {
        section: &'static str,
    },
    /// The name as it is written has a space or a slash.
    BadClassName(String),
    UnclosedReference,
    EmptyReference,
    /// What follows `::` in a reference is no YAML, for this reason.
    BadDefault(String),
    ByteOrderMark,
    BadQuery,
    QueryComparesNull,
    /// A regular expression of the settings takes too long over the name of a node or a class.
    CostlyPattern {
        pattern: Name,
        name: Name,
    },
}

impl fmt::Display for BadStructure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(reason) => out.write_str(reason),
            Self::ClassDefinedTwice { name, first } => {
                write!(out, "the class `{name}` is defined twice: here and in {first}")
            }
            Self::NodeDefinedTwice { name, first } => {
                write!(out, "the node `{name}` is defined twice: here and in {first}")
            }
            Self::FileNotAMap => out.write_str(
                "the file must be a map with sections such as `classes` and `parameters`",
            ),
            Self::SectionNotAMap(section) => write!(out, "`{section}` must be a map"),
            Self::SectionNotAList(section) => {
                write!(out, "`{section}` must be a list: put `- ` before each name")
            }
            Self::ItemNotAName { section } => write!(out, "an item of `{section}` must be a name"),
            Self::BadClassName(written) => write!(
                out,
                "the class name `{written}` has a space or a slash; separate its parts with dots"
            ),
            Self::UnclosedReference => {
                out.write_str("a reference is not closed; write `\\${` for a literal `${`")
            }
            Self::EmptyReference => out.write_str("a reference is empty"),
            Self::BadDefault(reason) => write!(out, "the default of a reference is not YAML: {reason}"),
            Self::ByteOrderMark => out.write_str(
                "the engine takes the byte order mark for indentation, and refuses the file; save it without one",
            ),
            Self::BadQuery => {
                out.write_str("this is not an inventory query; write `\\$[` for a literal `$[`")
            }
            Self::QueryComparesNull => out.write_str("a query compares an export with null"),
            Self::CostlyPattern { pattern, name } => write!(
                out,
                "matching `{name}` against `{pattern}` is past the limit of {} steps back; \
                 simplify that regular expression in the settings",
                limits::BACKTRACKING
            ),
        }
    }
}

/// What makes an engine stop with an exception or a panic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CrashReason {
    EmptyKey,
    EmptyClassName,
    QueryInText,
    LayeredKeyInText,
    QuerySeenTooLate,
    NoSuchItem { list: Key, item: Name },
}

impl fmt::Display for CrashReason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmptyKey => out.write_str("reclass cannot merge a key that is empty"),
            Self::EmptyClassName => out.write_str("a class name is empty"),
            Self::QueryInText => out.write_str("an inventory query must be the whole value"),
            Self::LayeredKeyInText => out.write_str(
                "the engine cannot put a map into a string if that has both `~key` and `key`",
            ),
            Self::QuerySeenTooLate => out.write_str(
                "reclass does not see this query in time, since a key above it has several layers",
            ),
            Self::NoSuchItem { list, item } => {
                write!(out, "`{list}` is a list, and has no item `{item}`")
            }
        }
    }
}

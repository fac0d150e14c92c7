//! Why the editor cannot make an edit in a file as it is laid out.

use std::fmt;

use crate::base::data::Name;
use crate::base::key::Key;

#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    MissingKey(Key),
    ExistingKey(Key),
    NotAMap(Key),
    NotAList(Key),
    /// The key of a list item whose index is beyond the end.
    BeyondEndOfList(Key),
    AliasOfEmptyMap(Key),
    AliasOfEmptyList,
    EmptyFile,
    KeyWithoutColon(Name),
    ItemWithoutDash,
    ItemSharesLine,
    CommentsInFlowMap,
    ParentInOtherBranch(Name),
    TagsDecideExtent,
    TagIndents,
    OverlappingEdits,
    /// With the parser's message.
    ResultDoesNotParse(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::MissingKey(key) => write!(out, "`{key}` is not where it was expected"),
            Refusal::ExistingKey(key) => write!(out, "`{key}` is there already"),
            Refusal::NotAMap(key) => write!(out, "`{key}` is not a map here"),
            Refusal::NotAList(key) => write!(out, "`{key}` is not a list here"),
            Refusal::BeyondEndOfList(key) => write!(out, "`{key}` is beyond the end of its list"),
            Refusal::AliasOfEmptyMap(key) => write!(out, "`{key}` is an alias of something empty"),
            Refusal::AliasOfEmptyList => write!(out, "the list is an alias"),
            Refusal::EmptyFile => write!(out, "the file has no content to add to"),
            Refusal::KeyWithoutColon(name) => {
                write!(out, "the key `{name}` is not followed by a colon on its line")
            }
            Refusal::ItemWithoutDash => write!(out, "a list item has an unusual layout"),
            Refusal::ItemSharesLine => {
                write!(out, "the item shares its line with the list around it")
            }
            Refusal::CommentsInFlowMap => {
                write!(out, "its comments would be lost in the flow map that it goes into")
            }
            Refusal::ParentInOtherBranch(name) => {
                write!(out, "`{name}` and its new parent are in different branches of the template")
            }
            Refusal::TagsDecideExtent => {
                write!(out, "template tags on lines of their own decide what it holds")
            }
            Refusal::TagIndents => write!(out, "a template tag in it indents by a fixed amount"),
            Refusal::OverlappingEdits => write!(out, "its edits get in each other's way"),
            Refusal::ResultDoesNotParse(message) => {
                write!(out, "the edited text would not parse: {message}")
            }
        }
    }
}

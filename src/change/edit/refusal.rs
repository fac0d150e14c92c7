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
    /// Both keys are one text, through an alias or a merge key, and only the first is to change.
    SharedThroughAlias {
        key: Key,
        other: Key,
    },
    AnchorInUse(Name),
    AliasBeforeAnchor(Name),
    /// A map with this tag would merge into one that lacks it.
    TagWouldBeLost(String),
    /// A map with an anchor would merge into another.
    AnchorWouldBeLost,
    /// A key such as `on`, which reclass knows as `True`.
    KeyHasOtherName {
        written: Name,
        read: Name,
    },
    KeyOfSeveralLines,
    Template(TemplateRefusal),
    OverlappingEdits,
    /// With the parser's message.
    ResultDoesNotParse(String),
}

/// The result of the edit would depend on how a template is rendered.
#[derive(Debug, PartialEq, Eq)]
pub enum TemplateRefusal {
    TagInFlowCollection,
    ParentInOtherBranch(Name),
    EmptyInSomeBranches(Name),
    TagsDecideExtent,
    TagIndents,
    TagsMayDiffer,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::MissingKey(key) => write!(out, "`{key}` is not where it was expected"),
            Refusal::ExistingKey(key) => write!(out, "`{key}` is there already"),
            Refusal::NotAMap(key) => write!(out, "`{key}` is not a map here"),
            Refusal::NotAList(key) => write!(out, "`{key}` is not a list here"),
            Refusal::BeyondEndOfList(key) => write!(out, "`{key}` is beyond the end of its list"),
            Refusal::SharedThroughAlias { key, other } => write!(
                out,
                "`{key}` and `{other}` are one text through an alias, so `{other}` would change \
                 too; let the step match both, or write the alias out first"
            ),
            Refusal::AnchorInUse(name) => write!(
                out,
                "the anchor `&{name}` would go, but the alias `*{name}` needs it; move the anchor \
                 to the first alias"
            ),
            Refusal::AliasBeforeAnchor(name) => write!(
                out,
                "at the new key, the alias `*{name}` would stand before its anchor; reorder the \
                 keys of the file first"
            ),
            Refusal::TagWouldBeLost(tag) => {
                write!(out, "the new key is there without the tag `{tag}`; merge the two by hand")
            }
            Refusal::AnchorWouldBeLost => write!(
                out,
                "the old map has an anchor, and the new key is there; merge the two by hand"
            ),
            Refusal::KeyHasOtherName { written, read } => write!(
                out,
                "`{written}` has no quotes here, so reclass reads it as `{read}`; name it `{read}` \
                 in the step, or quote it in the file"
            ),
            Refusal::KeyOfSeveralLines => {
                write!(out, "a key in braces runs over several lines; put it on one first")
            }
            Refusal::Template(refusal) => refusal.fmt(out),
            Refusal::OverlappingEdits => write!(out, "its edits get in each other's way"),
            Refusal::ResultDoesNotParse(message) => {
                write!(out, "the edited text would not parse: {message}")
            }
        }
    }
}

impl fmt::Display for TemplateRefusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TemplateRefusal::TagInFlowCollection => write!(
                out,
                "a template tag stands between the members of a flow collection; write that in \
                 block style first"
            ),
            TemplateRefusal::ParentInOtherBranch(name) => {
                write!(out, "`{name}` and its new parent are in different branches of the template")
            }
            TemplateRefusal::EmptyInSomeBranches(name) => write!(
                out,
                "`{name}` would be left empty, and so null, in some branches of the template; make \
                 this edit by hand"
            ),
            TemplateRefusal::TagsDecideExtent => {
                write!(out, "template tags around it decide what it holds")
            }
            TemplateRefusal::TagIndents => {
                write!(out, "a template tag in it indents by a fixed amount")
            }
            TemplateRefusal::TagsMayDiffer => write!(
                out,
                "the new key has the same template tag, but may get another value from it; merge \
                 the two by hand"
            ),
        }
    }
}

//! What the caller decides about a text: its flavor, and the meaning of its strings and keys.
//!
//! This is the one seam between the tree and a language on top of YAML. Every view reads the same
//! strings and keys again, so the tree holds them parsed and inline. It therefore names the three
//! types below, and only through this file. It never makes a template or a prefix, nor interprets
//! one: it stores what a `Markup` gives it, and reads back only a template's text.

use std::sync::Arc;

pub(super) use crate::syntax::reference::{KeyParts, Prefix, Template};

use super::typing::Typing;
use crate::base::data::Name;

/// A language that gives strings and keys a meaning of its own.
pub trait Markup {
    fn typing(&self) -> Typing;

    /// `None` for a string that is only text.
    fn read_string(&self, text: &str) -> Option<Arc<Template>>;

    fn read_key(&self, key: Name) -> KeyParts;

    /// Whether a key takes the place of an earlier one of its name in the same map, as a copy does.
    fn replaces_in_map(&self, prefix: Prefix) -> bool;

    /// Refuses a tag that is not a standard one for its node, with the message to show.
    fn check_unknown_tag(&self, tag: &str) -> Result<(), String>;
}

#[derive(Clone, Copy)]
pub enum Flavor<'a> {
    /// YAML whose strings, keys and unknown tags are judged by the caller.
    Marked(&'a dyn Markup),
    /// Any other YAML. Its reader may know more tags than the standard ones.
    Plain,
    /// A branch of a template. A scalar that holds this marker of a tag is text, whatever its type.
    Rendered(&'a str),
}

impl Flavor<'_> {
    pub(super) fn typing(self) -> Typing {
        match self {
            Flavor::Marked(markup) => markup.typing(),
            Flavor::Plain | Flavor::Rendered(_) => Typing::PYYAML,
        }
    }
}

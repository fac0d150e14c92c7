//! Where a key is defined, who reads it, and who names a class.
//!
//! Nothing is built in advance. Each question is answered from the parsed documents when it is
//! asked, so a run pays only for what it needs.
//!
//! | Question | Answer |
//! |---|---|
//! | Where is a key defined? | [`sites`] |
//! | How many files of the whole model set a key, and what is beside it? | [`KeyTree`] |
//! | Which strings read these keys? | [`uses_of`] |
//! | Which documents do the paths in Deckhand's `metadata` name? | [`path_uses`] |
//! | Which names under one key are read at all, and by whom? | [`ReadNames`] |
//! | Which lists name classes? | [`class_references`], [`class_references_in`] |
//! | Which items of those name these classes? | [`ClassIndex`] |
//! | Which values hold each of many texts? | [`TextIndex`] |
//! | What about text that no view has? | [`mentions`] |

mod class_index;
mod classes;
mod definitions;
mod key_tree;
pub mod mentions;
mod paths;
mod read_names;
mod setters;
#[cfg(test)]
mod tests;
mod texts;
mod uses;

pub use class_index::{ClassIndex, ClassMentions, is_computed};
pub use classes::{
    ClassReferences, class_references, class_references_in, unused_class_references,
};
pub use definitions::{Site, sites};
pub use key_tree::{KeyId, KeyTree, RareKey};
pub use paths::{PathUse, destination_sites, is_loose, path_uses};
pub use read_names::ReadNames;
pub use setters::SetterIndex;
pub use texts::{TextHolder, TextIndex, holds_text};
pub use uses::{DeadString, KeyUse, UseIndex, dead_strings, uses_of};

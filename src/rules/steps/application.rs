//! What `append` and `remove` mean with the key `@applications`.

use foldhash::HashMap;

use crate::analysis::section;
use crate::base::data::{Name, Value};
use crate::base::span::DocId;

#[derive(Clone, Copy)]
pub enum ApplicationEdit {
    Add(Name),
    /// One that is inherited gets a `~name` in a file that includes its class.
    Remove(Name),
}

impl ApplicationEdit {
    /// The layers that list an application which is to be added, unless one takes it out. Where it
    /// goes depends on them alone, and not on its name. `listers` has those of each item.
    pub fn plain_listers(self, listers: &HashMap<Name, Vec<DocId>>) -> Option<&[DocId]> {
        if matches!(self, ApplicationEdit::Remove(_)) || listers.contains_key(&self.negated()) {
            return None;
        }
        Some(listers.get(&self.name()).map_or(&[], Vec::as_slice))
    }

    pub fn name(self) -> Name {
        match self {
            ApplicationEdit::Add(name) | ApplicationEdit::Remove(name) => name,
        }
    }

    /// The item that takes it out of what a file inherits.
    pub fn negated(self) -> Name {
        Name::new(&format!("~{}", self.name()))
    }
}

pub(super) fn is_named_by(key: &str) -> bool {
    key == section::APPLICATIONS
}

pub(super) fn name(item: &Value) -> Result<Name, String> {
    match item.as_str() {
        Some(text) if !text.is_empty() && !text.starts_with('~') => Ok(Name::new(text)),
        _ => Err("an application is one name, with no `~`; write a step for each".to_owned()),
    }
}

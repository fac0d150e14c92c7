//! What `append` and `remove` mean with the key `@applications`.

use foldhash::HashSet;

use crate::analysis::section;
use crate::base::data::{Name, Value};

#[derive(Clone, Copy)]
pub enum ApplicationEdit {
    Add(Name),
    /// One that is inherited gets a `~name` in a file that includes its class.
    Remove(Name),
}

impl ApplicationEdit {
    /// Whether it adds an application that no layer names. `listed` are the items of all layers.
    /// Where such an application goes does not depend on its name.
    pub fn is_new(self, listed: &HashSet<Name>) -> bool {
        matches!(self, ApplicationEdit::Add(_))
            && !listed.contains(&self.name())
            && !listed.contains(&self.negated())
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

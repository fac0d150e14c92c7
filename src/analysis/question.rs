//! What a key on the command line of `get`, `uses`, `explain` or `diff` asks for.

use std::fmt;

use super::section::{self, Section};
use crate::base::data::Name;
use crate::base::key::Pattern;

pub struct KeyQuestion {
    pub section: Section,
    /// Outside the parameters, its first level is the section's key.
    pub pattern: Pattern,
}

impl KeyQuestion {
    pub fn parse(text: &str) -> Result<KeyQuestion, String> {
        let pattern = Pattern::parse_question(text)?;
        Ok(KeyQuestion { section: Section::of(&pattern)?, pattern })
    }

    pub fn section_keys() -> impl Iterator<Item = &'static str> {
        [section::APPLICATIONS, section::CLASSES, section::ENVIRONMENT, section::EXPORTS]
            .into_iter()
    }

    /// Whether it goes on after a list of names, as `@applications:ntp*` does.
    pub fn picks_names(&self) -> bool {
        self.pattern.levels.len() > 1
    }

    /// For a list of names.
    pub fn admits(&self, name: Name) -> bool {
        section::admits(&self.pattern, name)
    }
}

impl fmt::Display for KeyQuestion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.fmt(out)
    }
}

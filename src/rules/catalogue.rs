//! The built-in rules, and those in the user's folders.

use std::path::Path;

use walkdir::WalkDir;

use super::{Rule, read};
use crate::base::error::{Error, Result};
use crate::config::{self, PROJECT_FILE};
use crate::files;

/// Every file in `rules/`, gathered by the build script.
const BUILT_IN: &[&str] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub struct Catalogue {
    pub rules: Vec<Rule>,
}

impl Catalogue {
    pub const BUILT_IN: &str = "built in";

    /// A user's rule replaces a built-in one with its id. `reserved` are the ids of the lints.
    pub fn load(folders: &[String], here: &Path, reserved: &[&str]) -> Result<Catalogue> {
        let mut catalogue = Catalogue { rules: Vec::new() };
        for text in BUILT_IN {
            catalogue.add(Catalogue::BUILT_IN, text, reserved)?;
        }
        for folder in folders {
            let start = here.join(folder);
            start.metadata().map_err(|error| {
                Error::Refused(format!(
                    "the folder of rules {} cannot be read: {error}",
                    files::relative(&start, here)
                ))
            })?;
            let visible = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
            };
            for entry in WalkDir::new(&start).sort_by_file_name().into_iter().filter_entry(visible)
            {
                let entry = entry.map_err(|error| Error::Refused(error.to_string()))?;
                let path = files::normal(entry.path());
                let shown = files::relative(&path, here);
                let is_rule =
                    path.extension().is_some_and(|ending| ending == "yml" || ending == "yaml")
                        && !path.ends_with(PROJECT_FILE);
                if is_rule && !catalogue.rules.iter().any(|rule| rule.origin == shown) {
                    catalogue.add(&shown, &files::read_settings(&path, &shown)?, reserved)?;
                }
            }
        }
        Ok(catalogue)
    }

    fn add(&mut self, origin: &str, text: &str, reserved: &[&str]) -> Result<()> {
        let taken = |id: &str| {
            let own = self
                .get(id)
                .filter(|rule| rule.origin != Catalogue::BUILT_IN)
                .map(|rule| rule.origin.clone());
            own.or(reserved.contains(&id).then(|| "a lint".to_owned()))
        };
        let rule = config::read(origin, text, |file| read::rule(file, origin, taken))?;
        self.rules.retain(|other| other.id != rule.id);
        self.rules.push(rule);
        Ok(())
    }

    pub fn get(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id.as_str() == id)
    }
}

//! The built-in rules, and those of the user.

use foldhash::{HashMap, HashSet};

use super::{FileReader, Rule, RuleOrigin, RuleSource};
use crate::base::error::Result;
use crate::config;

/// Every file in `rules/`, gathered by the build script.
const BUILT_IN_TEXTS: &[&str] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub struct Catalogue {
    pub rules: Vec<Rule>,
    /// Positions in `rules`.
    by_id: HashMap<&'static str, usize>,
}

/// The content of one of the user's rule files.
pub struct RuleText {
    /// How messages name the file.
    pub origin: String,
    pub text: String,
}

/// The tests of the built-in rules are most of their text, and only `reclint rules` needs them.
#[derive(Clone, Copy)]
pub enum BuiltInTests {
    Read,
    PassedOver,
}

impl Catalogue {
    /// A user's rule replaces a built-in one with its id, but no rule may have a lint's.
    pub fn new(
        texts: &[RuleText],
        lint_ids: &[&str],
        read_file: FileReader<'_>,
        tests: BuiltInTests,
    ) -> Result<Catalogue> {
        let mut catalogue = Catalogue { rules: Vec::new(), by_id: HashMap::default() };
        for whole in BUILT_IN_TEXTS {
            let text = match (tests, whole.find("\ntests:\n")) {
                (BuiltInTests::PassedOver, Some(end)) => &whole[..=end],
                _ => whole,
            };
            catalogue.add(RuleSource { origin: RuleOrigin::BuiltIn, read_file }, text, lint_ids)?;
        }
        let mut seen = HashSet::default();
        for RuleText { origin, text } in texts {
            // A file comes twice when one folder of rules lies in another.
            if seen.insert(origin) {
                let origin = RuleOrigin::File(origin.clone());
                catalogue.add(RuleSource { origin, read_file }, text, lint_ids)?;
            }
        }
        Ok(catalogue)
    }

    pub fn built_in() -> Result<Catalogue> {
        Catalogue::new(&[], &[], RuleSource::WITHOUT_FILES.read_file, BuiltInTests::Read)
    }

    /// For rules that name no file.
    #[cfg(test)]
    pub fn of_texts(texts: &[RuleText]) -> Result<Catalogue> {
        Catalogue::new(texts, &[], RuleSource::WITHOUT_FILES.read_file, BuiltInTests::Read)
    }

    pub fn get(&self, id: &str) -> Option<&Rule> {
        self.rules.get(*self.by_id.get(id)?)
    }

    fn add(&mut self, source: RuleSource<'_>, text: &str, lint_ids: &[&str]) -> Result<()> {
        let owner_of = |id: &str| self.owner_of(id, lint_ids);
        let path = source.origin.to_string();
        let rule = config::read(&path, text, |file| Rule::read(file, source, owner_of))?;
        if let Some(replaced) = self.by_id.remove(rule.id.as_str()) {
            self.rules.remove(replaced);
            self.by_id = self.rules.iter().map(|rule| rule.id.as_str()).zip(0..).collect();
        }
        self.by_id.insert(rule.id.as_str(), self.rules.len());
        self.rules.push(rule);
        Ok(())
    }

    /// What has this id and cannot be replaced.
    fn owner_of(&self, id: &str, lint_ids: &[&str]) -> Option<String> {
        match self.get(id) {
            Some(rule) if rule.origin != RuleOrigin::BuiltIn => Some(rule.origin.to_string()),
            _ if lint_ids.contains(&id) => Some("a lint".to_owned()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tests_of_a_built_in_rule_are_its_last_field() {
        for text in super::BUILT_IN_TEXTS {
            let (_, tests) = text.split_once("\ntests:\n").unwrap();
            assert!(!tests.lines().any(|line| line.starts_with(char::is_alphabetic)), "{text}");
        }
    }
}

//! The built-in rules, and those of the user.

use foldhash::{HashMap, HashSet};

use super::{FileReader, Rule, RuleOrigin, RuleSource};
use crate::base::error::Result;
use crate::base::severity::Severity;
use crate::config::{self, Project};

/// Every file in `rules/`, gathered by the build script.
const BUILT_IN_TEXTS: &[&str] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

#[derive(Default)]
pub struct Catalogue {
    /// Those that were read.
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

/// How much of the built-in rules is read. On a small model, that is most of what a run does.
#[derive(Clone, Copy)]
pub enum BuiltIns<'a> {
    /// Only `reclint rules` needs the tests.
    WithTests,
    /// Those that the settings do not leave off. Of the others, only the id is known.
    TurnedOn(&'a Project),
    /// Those with one of these ids.
    Only(&'a [String]),
}

impl Catalogue {
    /// A user's rule replaces a built-in one with its id, but no rule may have a lint's.
    pub fn new(
        texts: &[RuleText],
        lint_ids: &[&str],
        read_file: FileReader<'_>,
        built_ins: BuiltIns<'_>,
    ) -> Result<Catalogue> {
        let mut catalogue = Catalogue::default();
        for whole in BUILT_IN_TEXTS {
            let text = match built_ins {
                BuiltIns::WithTests => whole,
                BuiltIns::Only(ids) if !ids.iter().any(|id| id == built_in_id(whole)) => continue,
                BuiltIns::TurnedOn(project) if is_left_off(whole, project) => continue,
                BuiltIns::TurnedOn(_) | BuiltIns::Only(_) => {
                    whole.find("\ntests:\n").map_or(*whole, |end| &whole[..=end])
                }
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

    #[cfg(test)]
    pub fn built_in() -> Result<Catalogue> {
        Catalogue::new(&[], &[], RuleSource::WITHOUT_FILES.read_file, BuiltIns::WithTests)
    }

    /// For rules that name no file.
    #[cfg(test)]
    pub fn of_texts(texts: &[RuleText]) -> Result<Catalogue> {
        Catalogue::new(texts, &[], RuleSource::WITHOUT_FILES.read_file, BuiltIns::WithTests)
    }

    pub fn get(&self, id: &str) -> Option<&Rule> {
        self.rules.get(*self.by_id.get(id)?)
    }

    /// The ids of all rules. A built-in rule is among them even if it was not read.
    pub fn ids(&self) -> Vec<&'static str> {
        let mut ids: Vec<&str> = BUILT_IN_TEXTS.iter().map(|text| built_in_id(text)).collect();
        ids.retain(|id| self.get(id).is_none_or(|rule| rule.origin == RuleOrigin::BuiltIn));
        let of_user = self.rules.iter().filter(|rule| rule.origin != RuleOrigin::BuiltIn);
        ids.extend(of_user.map(|rule| rule.id.as_str()));
        ids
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

fn built_in_id(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("id: ")
}

fn is_on_by_default(text: &str) -> bool {
    !text.contains("\ndefault: false\n")
}

fn is_left_off(text: &str, project: &Project) -> bool {
    // The rule's own severity is not read yet, and any but `Off` gives the same answer.
    project.severity(built_in_id(text), Severity::Error, is_on_by_default(text)) == Severity::Off
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_id_and_the_default_of_a_built_in_rule_can_be_read_off_its_text() {
        let catalogue = super::Catalogue::built_in().unwrap();
        for (text, rule) in super::BUILT_IN_TEXTS.iter().zip(&catalogue.rules) {
            assert_eq!(super::built_in_id(text), rule.id.as_str());
            assert_eq!(super::is_on_by_default(text), rule.default);
        }
    }

    #[test]
    fn the_ids_are_the_same_whichever_rules_are_read() {
        let all = super::Catalogue::built_in().unwrap();
        let first = [all.ids()[0].to_owned()];
        let read_file = super::RuleSource::WITHOUT_FILES.read_file;
        let one = super::Catalogue::new(&[], &[], read_file, super::BuiltIns::Only(&first));
        assert_eq!(one.unwrap().ids(), all.ids());
    }

    #[test]
    fn the_tests_of_a_built_in_rule_are_its_last_field() {
        for text in super::BUILT_IN_TEXTS {
            let (_, tests) = text.split_once("\ntests:\n").unwrap();
            assert!(!tests.lines().any(|line| line.starts_with(char::is_alphabetic)), "{text}");
        }
    }
}

//! Loads the rules that settings name, and looks lints and rules up by their ids.

use std::path::{Path, PathBuf};

use super::settings;
use crate::base::error::{Error, Result};
use crate::base::severity::Severity;
use crate::base::{lookalike, wording};
use crate::config::Project;
use crate::files::{discover, rule_folder};
use crate::lint::{LINTS, Lint};
use crate::rules::{BuiltIns, Catalogue, Rule, RuleOrigin, RuleText};

/// The lints and rules that are known in the working folder, which need not be in a model.
pub struct RuleLibrary {
    here: PathBuf,
    /// That of the model around it, or else the working folder.
    root: PathBuf,
    project: Project,
}

pub struct LintsAndRules {
    pub lints: Vec<&'static Lint>,
    pub rules: Vec<Rule>,
}

impl RuleLibrary {
    pub fn open(flags: Project) -> Result<RuleLibrary> {
        let here = discover::working_folder()?;
        let root = discover::upward(&here);
        let stored = match &root {
            Some(root) => settings::stored(root, &here)?,
            None => Project::default(),
        };
        Ok(RuleLibrary { root: root.unwrap_or(here.clone()), here, project: stored.overlay(flags) })
    }

    pub fn settings(&self) -> &Project {
        &self.project
    }

    pub fn all(&self) -> Result<LintsAndRules> {
        Ok(LintsAndRules { lints: LINTS.iter().collect(), rules: self.catalogue()?.rules })
    }

    fn catalogue(&self) -> Result<Catalogue> {
        load(&self.project, &self.root, &self.here, BuiltIns::WithTests)
    }

    /// The one lint or rule that has this id.
    pub fn named(&self, id: &str) -> Result<LintsAndRules> {
        let catalogue = self.catalogue()?;
        check_known(id, &all_ids(&catalogue), "lint or rule")?;
        let lints = LINTS.iter().filter(|lint| lint.id == id).collect();
        let mut rules = catalogue.rules;
        rules.retain(|rule| rule.id.as_str() == id);
        Ok(LintsAndRules { lints, rules })
    }

    /// The rules in one folder, whatever the settings say.
    pub fn in_folder(&self, folder: &str) -> Result<Vec<Rule>> {
        let mut rules =
            read(&[folder.to_owned()], &self.root, &self.here, BuiltIns::Only(&[]))?.rules;
        rules.retain(|rule| rule.origin != RuleOrigin::BuiltIn);
        if rules.is_empty() {
            return Err(Error::Refused(format!("{folder} holds no rule files")));
        }
        Ok(rules)
    }
}

/// The built-in rules and those in the folders of `project`. Every id in `project` must be known.
pub(super) fn load(
    project: &Project,
    root: &Path,
    here: &Path,
    built_ins: BuiltIns<'_>,
) -> Result<Catalogue> {
    let catalogue = read(&project.rules, root, here, built_ins)?;
    let rule_ids = catalogue.ids();
    let all_ids = all_ids(&catalogue);

    for id in project.select.iter().chain(&project.ignore) {
        check_known(id, &all_ids, "lint or rule")?;
    }
    for entry in &project.severities {
        check_known(&entry.id, &all_ids, "lint or rule")?;
    }
    for id in &project.rule {
        check_known(id, &rule_ids, "rule")?;
    }
    Ok(catalogue)
}

/// The rules that the settings do not turn off.
pub(super) fn enabled<'c>(catalogue: &'c Catalogue, project: &Project) -> Vec<&'c Rule> {
    let mut rules = Vec::new();
    for rule in &catalogue.rules {
        if project.severity(rule.id.as_str(), rule.severity, rule.default) != Severity::Off {
            rules.push(rule);
        }
    }
    rules
}

fn read(
    folders: &[String],
    root: &Path,
    here: &Path,
    built_ins: BuiltIns<'_>,
) -> Result<Catalogue> {
    let mut texts = Vec::new();
    for folder in folders {
        for file in rule_folder::list(folder, here)? {
            texts.push(RuleText { text: file.read()?, origin: file.shown });
        }
    }
    let read_file = |rule: &RuleOrigin, path: &str| {
        rule_folder::read_named(&here.join(rule.to_string()), root, path)
    };
    Catalogue::new(&texts, &lint_ids(), &read_file, built_ins)
}

/// Of the lints and the rules.
pub(super) fn all_ids(catalogue: &Catalogue) -> Vec<&'static str> {
    [lint_ids(), catalogue.ids()].concat()
}

fn lint_ids() -> Vec<&'static str> {
    LINTS.iter().map(|lint| lint.id).collect()
}

fn check_known(id: &str, known: &[&str], noun: &str) -> Result<()> {
    if known.contains(&id) {
        return Ok(());
    }
    let remark = lookalike::remark(id);
    let advice = wording::suggest(id, known);
    Err(Error::Refused(format!("there is no {noun} `{id}`{remark}; {advice}")))
}

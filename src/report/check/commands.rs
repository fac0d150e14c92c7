//! Spells out the commands that fix the findings of one model, or show more of them.

use std::collections::BTreeSet;

use camino::Utf8Path;

use crate::app::CheckedModel;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::base::wording::shell_word;
use crate::lint::diagnostic::{Diagnostic, Remedy};
use crate::model::{Model, Owner};

const MOST_FLAGS: usize = 3;

pub struct FixCommands {
    /// What makes a command see the same model, with a space before each word.
    arguments: String,
    /// The rules that `reclint migrate` runs without being told.
    unnamed_rules: Vec<Name>,
}

impl FixCommands {
    /// Each command repeats `model_flags`, which are words for a shell.
    pub fn new(result: &CheckedModel<'_>, model_flags: &[String]) -> FixCommands {
        let setup = &result.model.setup;
        let mut arguments = String::new();
        for word in model_flags {
            arguments += &format!(" {word}");
        }
        if !setup.here.starts_with(&setup.root) {
            arguments += &format!(" {}", shell_word(result.root));
        }

        let mut unnamed_rules = Vec::new();
        // Settings that choose the rules to migrate replace the default ones.
        if setup.project.rule.is_empty() {
            for rule in result.rules {
                if rule.default {
                    unnamed_rules.push(rule.id);
                }
            }
        }
        FixCommands { arguments, unnamed_rules }
    }

    /// `None` for a finding that only a person can fix.
    pub fn that_fixes(&self, diagnostic: &Diagnostic) -> Option<String> {
        let arguments = &self.arguments;
        let rule = diagnostic.rule;
        match diagnostic.remedy {
            Remedy::Person => None,
            Remedy::Fix(_) => Some(format!("reclint check --fix{arguments}")),
            Remedy::Migrate if self.unnamed_rules.contains(&rule) => {
                Some(format!("reclint migrate{arguments}"))
            }
            Remedy::Migrate => Some(format!("reclint migrate --rule {rule}{arguments}")),
        }
    }
}

/// How to see the findings in these read-only files.
pub fn how_to_show(model: &Model, files: &[FileId]) -> String {
    let ownership = &model.setup.ownership;
    let mut flags = BTreeSet::new();
    for file in files.iter().map(|id| &model[*id]) {
        if matches!(file.owner, Some(Owner::Link | Owner::Formula)) {
            continue;
        }
        // A folder is read-only if a file of any name in it would be.
        let is_read_only = |path: &&Utf8Path| ownership.of_path(&path.join("-")).is_some();
        let outermost = file.path().ancestors().skip(1).filter(is_read_only).last();
        let path = outermost.filter(|path| !path.as_str().is_empty()).unwrap_or(file.path());
        flags.insert(format!("--writable {}", shell_word(&glob::Pattern::escape(path.as_str()))));
    }
    match flags.len() {
        0 => "run reclint where those classes are kept, with --mount NAME".to_owned(),
        1..=MOST_FLAGS => format!("add {}", Vec::from_iter(flags).join(" ")),
        _ => "add --writable '**'".to_owned(),
    }
}

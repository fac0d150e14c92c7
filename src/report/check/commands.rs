//! Spells out the commands that fix the findings of one model, or show more of them.

use std::collections::BTreeSet;
use std::path::Path;

use camino::Utf8Path;

use crate::app::CheckedModel;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::base::wording::shell_word;
use crate::files;
use crate::lint::diagnostic::{Diagnostic, Remedy};
use crate::model::{Model, Owner};

const MOST_FLAGS: usize = 3;

pub struct FixCommands {
    /// What makes a command see the same model, with a space before each word.
    arguments: String,
    /// The same for `mv`, which takes no path.
    mv_arguments: String,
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
        let mut mv_arguments = arguments.clone();
        if !setup.here.starts_with(&setup.root) {
            mv_arguments = mv_arguments_elsewhere(result, model_flags);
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
        FixCommands { arguments, mv_arguments, unnamed_rules }
    }

    /// `None` for a finding that only a person can fix.
    pub fn that_fixes(&self, diagnostic: &Diagnostic) -> Option<String> {
        let arguments = &self.arguments;
        let rule = diagnostic.rule;
        match &diagnostic.remedy {
            Remedy::Move(to) | Remedy::Correction(to) => {
                let [from, to] =
                    [diagnostic.key.as_ref()?, to].map(|key| shell_word(&key.to_string()));
                let is_correction = matches!(diagnostic.remedy, Remedy::Correction(_));
                let flag = if is_correction { " --accept-changes" } else { "" };
                Some(format!("reclint mv {from} {to}{flag}{}", self.mv_arguments))
            }
            Remedy::Person => None,
            Remedy::Fix(_) => Some(format!("reclint check --fix{arguments}")),
            Remedy::Removal(_) => Some(format!("reclint check --fix --select {rule}{arguments}")),
            Remedy::Migrate if self.unnamed_rules.contains(&rule) => {
                Some(format!("reclint migrate{arguments}"))
            }
            Remedy::Migrate => Some(format!("reclint migrate --rule {rule}{arguments}")),
        }
    }
}

/// With `-C`, the folders among the flags must start at the model's root.
fn mv_arguments_elsewhere(result: &CheckedModel<'_>, model_flags: &[String]) -> String {
    let setup = &result.model.setup;
    let has_folder = model_flags.iter().any(|word| word == "-C");
    let root = if has_folder { files::slashed(&setup.root) } else { result.root.to_owned() };
    let mut arguments = format!(" -C {}", shell_word(&root));
    for folder in &setup.project.formulas {
        let path = files::relative(&files::normal(Path::new(folder)), &setup.root);
        arguments += &format!(" --formulas {}", shell_word(&path));
    }
    let mut words = model_flags.iter();
    while let Some(word) = words.next() {
        if matches!(word.as_str(), "-C" | "--formulas" | "--rules") {
            words.next();
        } else {
            arguments += &format!(" {word}");
        }
    }
    arguments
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

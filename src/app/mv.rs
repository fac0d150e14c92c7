//! `mv`: a rule of one step that is made from two names, and the check that they are not misspelt.

use super::lookup::refuse_with_suggestion;
use super::unseen::broken_files;
use crate::analysis::index::{destination_sites, sites};
use crate::analysis::similar_key::similar_or_longer;
use crate::analysis::template_mentions;
use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::key::Pattern;
use crate::base::wording;
use crate::model::Model;
use crate::resolve::{Hierarchy, View};
use crate::rules::{self, Action, ClassPattern, Move, MoveClass, Renaming, Rule};

const TEMPLATES_SHOWN: usize = 10;

pub struct MvTask {
    rule: Rule,
}

impl MvTask {
    /// Moves a key with its references.
    pub fn of_key(old: &str, new: &str) -> Result<MvTask> {
        let from = Pattern::parse(old).map_err(Error::Refused)?;
        let to = rules::destination(&from, new).map_err(Error::Refused)?;
        let step = Move { exclusive: true, ..Move::plain(from, to) };
        Ok(MvTask { rule: rule_of(old, new, Action::Move(Box::new(step))) })
    }

    /// Moves a class, or a folder of classes, with its includes.
    pub fn of_class(old: &str, new: &str) -> Result<MvTask> {
        let from = ClassPattern::parse(old).map_err(Error::Refused)?;
        let to = ClassPattern::parse(new).map_err(Error::Refused)?;
        let renaming = Renaming::of_files(from, to).map_err(Error::Refused)?;
        Ok(MvTask { rule: rule_of(old, new, Action::MoveClass(MoveClass { renaming })) })
    }

    pub(super) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// If neither name exists, the old one is misspelt. If only the new one does, `mv` has run
    /// before. `fitted` is what the rule has become for this model.
    pub(super) fn check_subject(hierarchy: &Hierarchy, fitted: &[&Rule]) -> Result<()> {
        let refusal =
            fitted.iter().flat_map(|rule| &rule.steps).find_map(|step| match &step.action {
                Action::Move(step) => {
                    unknown_key(hierarchy, &step.from, &step.to.widen(&step.from))
                }
                Action::MoveClass(step) => unknown_class(&hierarchy.model, &step.renaming),
                _ => None,
            });
        match refusal {
            // The name may be in a file that does not parse.
            Some(error) if broken_files(hierarchy, None, |_| false).is_none() => Err(error),
            _ => Ok(()),
        }
    }
}

fn rule_of(old: &str, new: &str, action: Action) -> Rule {
    Rule::of("mv", format!("{old} becomes {new}"), action)
}

fn unknown_key(hierarchy: &Hierarchy, old: &Pattern, new: &Pattern) -> Option<Error> {
    let is_set =
        |key| !sites(hierarchy, key).is_empty() || !destination_sites(hierarchy, key).is_empty();
    let is_copied =
        |view: &View| view.member.is_some() && !hierarchy.matched_values(view, old).is_empty();
    if is_set(old) || is_set(new) || hierarchy.nodes().any(is_copied) {
        return None;
    }
    let in_templates = template_mentions::of_key(&hierarchy.model, &old.fixed_start());
    if !in_templates.is_empty() && !old.fixed_start().is_empty() {
        return Some(Error::Refused(format!(
            "no file in use sets `{old}`; templates are not edited, and these may mention it: {}",
            wording::some_of(&in_templates, TEMPLATES_SHOWN)
        )));
    }
    let meant = similar_or_longer(hierarchy, old);
    Some(refuse_with_suggestion(format!("no file in use sets `{old}`"), meant.as_deref()))
}

fn unknown_class(model: &Model, renaming: &Renaming) -> Option<Error> {
    let Renaming { from, to } = renaming;
    if model.class_names().any(|class| from.covers(class) || to.covers(class)) {
        return None;
    }
    if let Some(template) = model.setup.template_of(Name::new(&from.name)) {
        return Some(Error::Refused(format!(
            "the class `{from}` is generated from {template}, and templates are not moved"
        )));
    }
    let meant = from.similar(model.class_names());
    Some(refuse_with_suggestion(format!("there is no class `{from}`"), meant.as_deref()))
}

//! Whether a model shows what a step leaves behind, so that the step has probably run before.

use super::{names, texts};
use crate::analysis::index::sites;
use crate::analysis::quotation;
use crate::base::key::Pattern;
use crate::change::lookups::Lookups;
use crate::change::{class_matches, salt};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Step};

pub fn is_present(hierarchy: &Hierarchy, lookups: &Lookups, step: &Step) -> bool {
    match &step.action {
        Action::Move(step) | Action::Copy(step) => {
            let new = step.to.widen(&step.from);
            !sites(hierarchy, &new).is_empty() || !salt::sites_of_param(hierarchy, &new).is_empty()
        }
        Action::Set(step) => {
            let sites = sites(hierarchy, &step.key);
            sites.iter().any(|site| {
                site.hit.node.to_value() == step.value.for_match(&site.hit.captures).value
            })
        }
        Action::Replace(_) => {
            step.new_text().is_some_and(|text| texts::is_anywhere(hierarchy, lookups, text))
        }
        Action::ReplaceInclude(step) => {
            !names::includers(hierarchy, lookups, &step.renaming.to).is_empty()
        }
        Action::MoveClass(step) => {
            !class_matches::covered_files(&hierarchy.model, &step.renaming.to).is_empty()
        }
        Action::Hoist(step) => sites(hierarchy, &step.pattern)
            .iter()
            .any(|site| hierarchy.model[site.doc].name == step.class),
        Action::Remove(_)
        | Action::RemoveItem(_)
        | Action::Put(_)
        | Action::Add(_)
        | Action::Append(_)
        | Action::Application(_)
        | Action::AddInclude(_)
        | Action::RemoveInclude(_)
        | Action::Policy(_) => false,
    }
}

/// Whether a key, a class or a value, as a suggestion spells it, is the step's own result.
pub fn is_named(action: &Action, suggestion: &str) -> bool {
    match action {
        Action::Move(step) | Action::Copy(step) => {
            let new = step.to.widen(&step.from);
            Pattern::parse(suggestion).is_ok_and(|key| new.levels.starts_with(&key.levels))
        }
        Action::Set(step) => {
            step.value.written.value.as_str() == Some(&quotation::plain(suggestion))
        }
        Action::ReplaceInclude(step) => step.renaming.to.to_string() == suggestion,
        Action::MoveClass(step) => step.renaming.to.to_string() == suggestion,
        Action::Remove(_)
        | Action::RemoveItem(_)
        | Action::Put(_)
        | Action::Add(_)
        | Action::Append(_)
        | Action::Application(_)
        | Action::Hoist(_)
        | Action::Replace(_)
        | Action::AddInclude(_)
        | Action::RemoveInclude(_)
        | Action::Policy(_) => false,
    }
}

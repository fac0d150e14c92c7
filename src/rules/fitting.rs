//! Fits rules to one model: leaves out those of other ecosystems, repeats the steps that have
//! `each`, and has `commodore` extend them.

use super::commodore::extend_to_aliases;
use super::steps::each::{self, KnownPaths};
use super::{Action, Rule};
use crate::base::error::Result;
use crate::model::{Model, commodore};

pub fn fit_to(model: &Model, rules: &[&Rule]) -> Result<Vec<Rule>> {
    let project = &model.setup.project;
    let aliases = commodore::alias_keys(model);
    let mut fitted = Vec::new();
    let mut known = KnownPaths::All;
    for &rule in rules {
        let is_named = project.rule.iter().chain(&project.select).any(|id| id == rule.id.as_str());
        let is_for_model = rule.ecosystems.is_empty()
            || rule.ecosystems.contains(&model.reclass().ecosystem.name());
        if is_named || is_for_model {
            let mut steps = Vec::new();
            for step in &rule.steps {
                steps.extend(each::expand(step, model, known)?);
                if matches!(step.action, Action::MoveClass(_)) {
                    known = KnownPaths::BeforeMoves;
                }
            }
            for step in &mut steps {
                extend_to_aliases(step, &aliases);
            }
            fitted.push(Rule { steps, ..rule.clone() });
        }
    }
    Ok(fitted)
}

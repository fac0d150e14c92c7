//! Fits rules to one model: leaves out those of other ecosystems, and has `commodore` extend them.

use super::Rule;
use super::commodore::extend_to_aliases;
use crate::model::{Model, commodore};

pub fn fit_to(model: &Model, rules: &[&Rule]) -> Vec<Rule> {
    let project = &model.setup.project;
    let aliases = commodore::alias_keys(model);
    let mut fitted = Vec::new();
    for &rule in rules {
        let is_named = project.rule.iter().chain(&project.select).any(|id| id == rule.id.as_str());
        let is_for_model = rule.ecosystems.is_empty()
            || rule.ecosystems.contains(&model.reclass().ecosystem.name());
        if is_named || is_for_model {
            let mut rule = rule.clone();
            for step in &mut rule.steps {
                extend_to_aliases(step, &aliases);
            }
            fitted.push(rule);
        }
    }
    fitted
}

//! `when`: whether the views that share a file agree that a step applies.

use foldhash::HashMap;

use super::{Unit, positions};
use crate::base::data::{Scalar, Value};
use crate::base::key::{Captures, Pattern};
use crate::resolve::{Hierarchy, View, ViewKind};
use crate::rules::Step;
use crate::syntax::yaml::search::has_tag;

#[derive(PartialEq, Eq)]
pub enum When {
    Yes,
    No,
    Split(String),
}

/// `None` if the view cannot tell: a class alone lacks the key, or its value is open.
pub fn holds_in(
    hierarchy: &Hierarchy,
    step: &Step,
    view: &View,
    captures: &Captures,
) -> Option<bool> {
    if step.when.is_empty() {
        return Some(true);
    }
    let template = hierarchy.model[view.root].is_template();
    let is_open = |value: &Value| {
        matches!(value, Value::Scalar(Scalar::Open(_)))
            || (template && value.as_str().is_some_and(has_tag))
    };
    for conditions in &step.when {
        let found = |(key, _): &(Pattern, Value)| hierarchy.matches(view, &key.bind(captures));
        let found: Vec<_> = conditions.iter().map(found).collect();
        if found
            .iter()
            .flatten()
            .any(|(_, value)| is_open(value) || value.items().iter().any(is_open))
        {
            return None;
        } else if found.iter().all(|values| !values.is_empty()) {
            let fits = |value: &Value, wanted: &Value| {
                value.resembles(wanted) || value.items().iter().any(|item| item.resembles(wanted))
            };
            return Some(
                conditions.iter().zip(&found).all(|((_, wanted), values)| {
                    values.iter().any(|(_, value)| fits(value, wanted))
                }),
            );
        }
    }
    (view.kind != ViewKind::Class).then_some(false)
}

/// Answers for each view, by the keys that the conditions come to.
#[derive(Default)]
pub struct Verdicts(HashMap<String, HashMap<usize, Option<bool>>>);

impl Verdicts {
    pub fn of(
        &mut self,
        hierarchy: &Hierarchy,
        step: &Step,
        unit: Unit,
        captures: &Captures,
    ) -> When {
        if step.when.is_empty() {
            return When::Yes;
        }
        let keys: Vec<String> =
            step.when.iter().flatten().map(|(key, _)| key.bind(captures).to_string()).collect();
        let known = self.0.entry(keys.join(" ")).or_default();
        let (mut yes, mut no) = (None, None);
        for at in positions(hierarchy, unit) {
            let view = &hierarchy.views[at];
            match known.entry(at).or_insert_with(|| holds_in(hierarchy, step, view, captures)) {
                Some(true) => yes = yes.or(Some(view)),
                None if view.kind == ViewKind::Class => {}
                None => {
                    return When::Split(format!(
                        "the value that `when` asks about is not known for {}",
                        view.describe(&hierarchy.model)
                    ));
                }
                Some(false) => no = no.or(Some(view)),
            }
        }
        match (yes, no) {
            (Some(yes), Some(no)) => {
                let (yes, no) = (yes.describe(&hierarchy.model), no.describe(&hierarchy.model));
                When::Split(format!(
                    "`when` holds for {yes} and not for {no}, and they share this file"
                ))
            }
            (Some(_), None) => When::Yes,
            (None, _) => When::No,
        }
    }
}

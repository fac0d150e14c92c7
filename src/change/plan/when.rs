//! `when`: whether the views that share a file agree that a step applies.

use foldhash::HashMap;

use crate::analysis::conditions::Truth;
use crate::base::key::Captures;
use crate::base::span::DocId;
use crate::model::DocKind;
use crate::resolve::{Hierarchy, ViewId};
use crate::rules::Step;

#[derive(PartialEq, Eq)]
pub enum When {
    Yes,
    No,
    Split(String),
}

/// Answers for each view, by the keys that the conditions come to.
#[derive(Default)]
pub struct Verdicts(HashMap<String, HashMap<ViewId, Truth>>);

impl Verdicts {
    pub fn of(
        &mut self,
        hierarchy: &Hierarchy,
        step: &Step,
        doc: DocId,
        captures: &Captures,
    ) -> When {
        if step.when.is_empty() {
            return When::Yes;
        }
        let keys: Vec<String> = step
            .when
            .sets
            .iter()
            .flatten()
            .map(|condition| condition.key.bind(captures).to_string())
            .collect();
        let known = self.0.entry(keys.join(" ")).or_default();
        let (mut yes, mut no) = (None, None);
        for at in hierarchy.view_ids(doc).iter().copied() {
            let view = &hierarchy[at];
            match known.entry(at).or_insert_with(|| step.when.evaluate(hierarchy, view, captures)) {
                Truth::True => yes = yes.or(Some(view)),
                Truth::Unknown if view.kind == DocKind::Class => {}
                Truth::Unknown => {
                    return When::Split(format!(
                        "the value that `when` asks about is not known for {}",
                        view.describe(&hierarchy.model)
                    ));
                }
                Truth::False => no = no.or(Some(view)),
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

//! An include such as `apps.*` cannot follow a class. So no class may enter or leave its matches.

use foldhash::HashMap;

use super::NewClassNames;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::Planner;
use crate::model::{Model, kapitan};

pub fn block_changed_matches(planner: &mut Planner<'_>, new_names: &NewClassNames) {
    let model = planner.model();
    if !model.syntax().has_class_wildcards {
        return;
    }
    let mut obstacles: HashMap<Name, Option<String>> = HashMap::default();
    for doc in model.ids(|file| file.is_class() || file.is_node()).into_iter().map(DocId::first) {
        for include in &model[doc].includes {
            let obstacle = obstacles
                .entry(include.name)
                .or_insert_with(|| changed_match(model, include.name, new_names));
            if let Some(obstacle) = obstacle {
                let message = format!("{obstacle}; change it by hand, together with the move");
                planner.block(DocSpan { doc, span: include.span }, &Key::default(), message);
            }
        }
    }
}

/// Says which class would enter or leave a wildcard, if one would.
fn changed_match(model: &Model, wildcard: Name, new_names: &NewClassNames) -> Option<String> {
    let matched = model.wildcard_matches(wildcard)?;
    let will_match = kapitan::classes_matching(wildcard, new_names.values().copied());
    for (old, new) in new_names {
        match (matched.binary_search(old).is_ok(), will_match.binary_search(new).is_ok()) {
            (true, false) => {
                return Some(format!(
                    "the wildcard `{wildcard}` includes `{old}`, and would not include `{new}`"
                ));
            }
            (false, true) => {
                return Some(format!(
                    "the wildcard `{wildcard}` does not include `{old}`, and would include `{new}`"
                ));
            }
            _ => {}
        }
    }
    None
}

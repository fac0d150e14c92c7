//! An include such as `apps.*` cannot follow a class. So no class may enter or leave its matches.

use super::NewClassNames;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::Planner;
use crate::model::kapitan;

pub fn block_changed_matches(planner: &mut Planner<'_>, new_names: &NewClassNames) {
    let model = planner.model();
    if !model.syntax().has_class_wildcards {
        return;
    }
    for doc in model.ids(|file| file.is_class() || file.is_node()).into_iter().map(DocId::first) {
        for include in &model[doc].includes {
            let Some(matched) = model.wildcard_matches(include.name) else { continue };
            let will_match = kapitan::classes_matching(include.name, new_names.values().copied());
            let wildcard = include.name;
            for (old, new) in new_names {
                let message = match (
                    matched.binary_search(old).is_ok(),
                    will_match.binary_search(new).is_ok(),
                ) {
                    (true, false) => format!(
                        "the wildcard `{wildcard}` includes `{old}`, and would not include `{new}`"
                    ),
                    (false, true) => format!(
                        "the wildcard `{wildcard}` does not include `{old}`, and would include `{new}`"
                    ),
                    _ => continue,
                };
                let message = format!("{message}; change it by hand, together with the move");
                planner.block(DocSpan { doc, span: include.span }, &Key::default(), message);
                break;
            }
        }
    }
}

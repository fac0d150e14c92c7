//! An include such as `apps.*` cannot follow a class. So no class may enter or leave its matches.

use foldhash::HashMap;

use super::moves::ClassMoves;
use crate::base::data::Name;
use crate::base::span::{DocId, DocSpan};
use crate::model::{Model, kapitan};

/// The classes that would enter or leave a wildcard, and what to say of the first.
struct ChangedMatches {
    classes: Vec<Name>,
    message: String,
}

pub fn block_changed_matches(model: &Model, moves: &mut ClassMoves<'_>) {
    if !model.syntax().has_class_wildcards {
        return;
    }
    let mut obstacles: HashMap<Name, Option<ChangedMatches>> = HashMap::default();
    for doc in model.ids(|file| file.is_class() || file.is_node()).into_iter().map(DocId::first) {
        for include in &model[doc].includes {
            let obstacle = obstacles
                .entry(include.name)
                .or_insert_with(|| changed_matches(model, include.name, moves));
            if let Some(ChangedMatches { classes, message }) = obstacle {
                let message = format!("{message}; change it by hand, together with the move");
                moves.block_all(classes, DocSpan { doc, span: include.span }, message);
            }
        }
    }
}

fn changed_matches(
    model: &Model,
    wildcard: Name,
    moves: &ClassMoves<'_>,
) -> Option<ChangedMatches> {
    let matched = model.wildcard_matches(wildcard)?;
    let will_match = kapitan::classes_matching(wildcard, moves.new_names.values().copied());
    let mut changed = None;
    for (old, new) in &moves.new_names {
        let message = match (matched.binary_search(old), will_match.binary_search(new)) {
            (Ok(_), Err(_)) => {
                format!("the wildcard `{wildcard}` includes `{old}`, and would not include `{new}`")
            }
            (Err(_), Ok(_)) => format!(
                "the wildcard `{wildcard}` does not include `{old}`, and would include `{new}`"
            ),
            _ => continue,
        };
        changed.get_or_insert(ChangedMatches { classes: Vec::new(), message }).classes.push(*old);
    }
    changed
}

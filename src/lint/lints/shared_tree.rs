//! Runs the lints that compare a file with the whole model, on one tree of its keys.
//!
//! Making the tree is most of their work. So the first of them that is switched on runs them all,
//! and the checks of the others find nothing.

use super::{misplaced_key, misspelt_key, misspelt_reference};
use crate::analysis::index::KeyTree;
use crate::lint::prelude::*;
use crate::resolve::Hierarchy;

struct TreeLint {
    lint: &'static Lint,
    find: fn(&Hierarchy, &mut KeyTree<'_>) -> Vec<Diagnostic>,
}

/// The check of the lint with this id.
pub fn check(id: &str, hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let mut lints = vec![
        TreeLint { lint: &misspelt_reference::LINT, find: misspelt_reference::find },
        TreeLint { lint: &misplaced_key::LINT, find: misplaced_key::find },
        TreeLint { lint: &misspelt_key::LINT, find: misspelt_key::find },
    ];
    lints.retain(|own| own.lint.runs_in(&hierarchy.model));

    let mut found = Vec::new();
    if lints.first().is_some_and(|first| first.lint.id == id) {
        let mut tree = KeyTree::new(hierarchy);
        for own in lints {
            found.extend((own.find)(hierarchy, &mut tree));
        }
    }
    found
}

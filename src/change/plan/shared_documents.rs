//! A step that is about the folder of an Airship site is about all its nodes. One that has no
//! document in that folder needs a replacement there, which only a person can write.

use super::substituted::would_change;
use super::{Planner, new_key};
use crate::base::key::Key;
use crate::resolve::View;
use crate::rules::Action;

pub fn leave_to_user(planner: &mut Planner<'_>, action: &Action) {
    let pattern = match action {
        Action::Put(step) => &step.key,
        Action::Append(step) => &step.key,
        _ => return,
    };
    let hierarchy = planner.hierarchy();
    for view in hierarchy.nodes() {
        let Some(folder) = folder_without_document(planner, view) else { continue };
        for found in hierarchy.matched_values(view, pattern) {
            let captures = pattern.captures(&found.key).unwrap_or_default();
            if planner.when_holds_in(view, &captures)
                && would_change(action, &found.value, &captures)
            {
                skip(planner, view, &found.key, folder);
            }
        }
    }
}

/// The site's own folder, if the step is about it and may edit no layer of the view.
fn folder_without_document<'v>(planner: &Planner<'_>, view: &'v View) -> Option<&'v str> {
    let site = &view.member.as_ref()?.site;
    let is_in_reach = |doc| planner.may_edit(doc) && planner.is_under_paths(doc);
    if !is_in_reach(site.definition)
        || planner.names(site.definition)
        || view.docs().any(|doc| is_in_reach(doc) || planner.is_excepted(doc))
    {
        return None;
    }
    site.folders.last().map(String::as_str)
}

fn skip(planner: &mut Planner<'_>, view: &View, key: &Key, folder: &str) {
    let model = planner.model();
    let message = format!(
        "{} has no document in {} that could take `{key}`; write one there with \
         `replacement: true`, and this one as its parent",
        view.describe(model),
        model.setup.show(folder)
    );
    planner.skip(new_key::place_or_start(model, view.root, key), key, message);
}

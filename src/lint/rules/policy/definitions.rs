//! Judges each definition of a policy's key: a writable one where it stands, and a read-only one
//! where it is inherited.

use super::PolicyCheck;
use super::objection::Objection;
use super::violations::{Violation, Violations};
use crate::analysis::index::{self, Site};
use crate::base::span::Place;
use crate::model::Model;
use crate::resolve::View;

pub fn check(check: PolicyCheck<'_>, violations: &mut Violations) {
    for site in index::sites(check.hierarchy, &check.policy.key) {
        if site.hit.uncertain {
            continue;
        }
        if !site.hit.node.inert {
            check_in_views(check, &site, violations, |view| judge_resolved(check, &site, view));
            continue;
        }
        // A value with no reference and no prefix in it is the same in every view.
        let written = site.hit.node.to_value();
        if let Some(objection) = Objection::to(check.policy, &site.hit.key, Some(&written)) {
            check_in_views(check, &site, violations, |_| Some(objection.clone()));
        }
    }
}

fn check_in_views(
    check: PolicyCheck<'_>,
    site: &Site<'_>,
    violations: &mut Violations,
    judge: impl Fn(&View) -> Option<Objection>,
) {
    let model = &check.hierarchy.model;
    let mut inherited_from = None;
    if !model[site.doc].is_writable() {
        inherited_from = Some(model.place(site.place));
    }

    for view in check.hierarchy.containing(site.doc) {
        let Some(place) = writable_place(check, site, view) else { continue };
        if !check.step.covers(model[place.file].path().as_str()) {
            continue;
        }
        let Some(objection) = judge(view) else { continue };
        if check.step.when.hold_in(check.hierarchy, view, &site.hit.captures) {
            violations.add(view, Violation { inherited_from, ..Violation::at(place, objection) });
        }
    }
}

/// The definition itself, or the include through which a read-only one comes into force.
fn writable_place(check: PolicyCheck<'_>, site: &Site<'_>, view: &View) -> Option<Place> {
    let model = &check.hierarchy.model;
    if model[site.doc].is_writable() {
        return Some(model.place(site.place));
    }
    let include = view.writable_includer(model, site.doc)?;
    if !check.hierarchy.is_top(view) || !is_in_force(model, site, view) {
        return None;
    }
    Some(model.place(include))
}

/// The view's value is this definition's only if it is in force, and a list item has no key in
/// the view by which to look it up.
fn judge_resolved(check: PolicyCheck<'_>, site: &Site<'_>, view: &View) -> Option<Objection> {
    let key = &site.hit.key;
    let mut value = None;
    if !key.enters_list() && is_in_force(&check.hierarchy.model, site, view) {
        value = check.hierarchy.value(view, key);
    }
    Objection::to(check.policy, key, value.as_ref())
}

/// Lists and maps count as in force, since later layers add to them.
fn is_in_force(model: &Model, site: &Site<'_>, view: &View) -> bool {
    site.hit.node.is_collection() || site.has_last_word(model, view)
}

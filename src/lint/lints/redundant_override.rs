//! `redundant-override`: a scalar that repeats the value it overrides.

use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, Place};
use crate::lint::prelude::*;
use crate::model::Model;
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::Prefix;

pub const LINT: Lint = Lint {
    id: "redundant-override",
    severity: Severity::Off,
    summary: "A scalar that repeats the value it overrides",
    explanation: "It is reported only if the layer beneath says the same in every view that has \
                  the file, so removing it changes nothing today. It may be there to pin the \
                  value against a later change.",
    bad: &[
        example("classes/base.yml", "parameters:\n  port: 80\n"),
        example("classes/web.yml", "classes:\n- base\nparameters:\n  port: 80\n"),
    ],
    good: &[
        example("classes/base.yml", "parameters:\n  port: 80\n"),
        example("classes/web.yml", "classes:\n- base\n"),
    ],
    check: Check::WholeModel(check),
};

/// A definition, and the equal one that it overrides.
struct Repetition {
    own: Place,
    beneath: Place,
}

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (doc, document) in hierarchy.documents() {
        if !document.is_writable() || document.is_standalone() {
            continue;
        }
        let Some(data) = &document.data else { continue };
        data.walk(&mut Vec::new(), &mut |key, node| {
            if !node.is_collection()
                && let Some(finding) = check_scalar(hierarchy, doc, Key(key.to_vec()))
            {
                found.push(finding);
            }
        });
    }
    found
}

fn check_scalar(hierarchy: &Hierarchy, doc: DocId, key: Key) -> Option<Diagnostic> {
    if key.enters_list() {
        return None;
    }
    // A class that includes nothing may still repeat a sibling, so the largest views decide.
    let model = &hierarchy.model;
    let mut views = hierarchy.containing(doc).filter(|view| hierarchy.is_top(view));
    let first = repetition(model, views.next()?, doc, &key)?;
    if !views.all(|view| repetition(model, view, doc, &key).is_some()) {
        return None;
    }

    let finding = LINT.finding(first.own, format!("`{key}` has this value already"));
    Some(finding.about(key).related(first.beneath, "it is set here"))
}

fn repetition(model: &Model, view: &View, doc: DocId, key: &[Segment]) -> Option<Repetition> {
    // An absent layer may set another value between the two.
    if !view.absent.is_empty() {
        return None;
    }
    let definitions = provenance::definitions(model, view, key);
    let [beneath, own] = definitions.windows(2).find(|pair| pair[1].doc == doc)? else {
        return None;
    };

    let is_redundant = beneath.live
        && beneath.beyond == 0
        && own.entry.prefix != Prefix::Constant
        && beneath.entry.value.to_value() == own.entry.value.to_value();
    if !is_redundant {
        return None;
    }
    Some(Repetition {
        own: model.place(own.place(model)),
        beneath: model.place(beneath.place(model)),
    })
}

//! `redundant-override`: a scalar that repeats the value it overrides.

use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, Place};
use crate::change::{Needless, RemovalClaim};
use crate::lint::prelude::*;
use crate::lint::removal;
use crate::model::Model;
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::Prefix;

pub const LINT: Lint = Lint {
    id: "redundant-override",
    severity: Severity::Off,
    summary: "A scalar that repeats the value it overrides",
    explanation: "It is reported only if the layer beneath says the same in every view that has \
                  the file, so removing it changes nothing today. It may be there to pin the \
                  value against a later change. `check --fix --select redundant-override` removes \
                  these, unless a comment stands beside one.",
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
    let finding = finding.about(key.clone()).related(first.beneath, "it is set here");
    Some(match obstacle(hierarchy, doc, &key) {
        Some(advice) => finding.help(advice),
        None => removal::offer(finding, model, doc, RemovalClaim { why: Needless::Redundant, key }),
    })
}

/// Why some view would get something else without the definition.
fn obstacle(hierarchy: &Hierarchy, doc: DocId, key: &Key) -> Option<String> {
    let model = &hierarchy.model;
    let is_reference = model[doc].written(key)?.template().is_some();
    for view in hierarchy.containing(doc) {
        if !hierarchy.is_covered(view.root) && repetition(model, view, doc, key).is_none() {
            let class = view.describe(model);
            return Some(format!(
                "{class} needs it, and no node in sight includes that, so --fix leaves it"
            ));
        }
        if is_reference
            && matches!(hierarchy.value(view, key), Some(Value::List(_) | Value::Map(_)))
        {
            return Some("it gives a list or a map a second time, so --fix leaves it".to_owned());
        }
    }
    None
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

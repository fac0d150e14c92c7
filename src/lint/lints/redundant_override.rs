//! `redundant-override`: a scalar that repeats the value it overrides.

use foldhash::HashMap;

use crate::analysis::index::SetterIndex;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::{DocId, Place};
use crate::change::{Needless, RemovalClaim};
use crate::lint::prelude::*;
use crate::lint::removal;
use crate::model::Model;
use crate::resolve::provenance::Definition;
use crate::resolve::{Hierarchy, Resolver, ViewId};
use crate::syntax::reference::Prefix;

pub const LINT: Lint = Lint {
    id: "redundant-override",
    severity: Severity::Off,
    summary: "A scalar that repeats the value it overrides",
    explanation: "It is reported only if every node that includes the file would inherit the same \
                  value without it, so removing it changes nothing today. It may be there to pin \
                  the value against a later change. `check --fix --select redundant-override` \
                  removes these, unless a comment stands beside one.",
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
#[derive(Clone, Copy)]
struct Repetition {
    own: Place,
    beneath: Place,
}

/// What one layer asks of a view, its other layers ask too. So the answers are kept.
struct RepetitionSearch<'h> {
    hierarchy: &'h Hierarchy,
    setters: SetterIndex<'h>,
    repetitions: HashMap<(ViewId, Key), HashMap<DocId, Option<Repetition>>>,
    resolvers: HashMap<ViewId, Resolver<'h>>,
}

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let mut search = RepetitionSearch {
        hierarchy,
        setters: SetterIndex::new(hierarchy),
        repetitions: HashMap::default(),
        resolvers: HashMap::default(),
    };
    let mut found = Vec::new();
    for (doc, document) in hierarchy.documents() {
        if !document.is_writable() || document.is_standalone() {
            continue;
        }
        let Some(data) = &document.data else { continue };
        data.walk(&mut Vec::new(), &mut |key, node| {
            if !node.is_collection()
                && let Some(finding) = search.check_scalar(doc, Key(key.to_vec()))
            {
                found.push(finding);
            }
        });
    }
    found
}

impl RepetitionSearch<'_> {
    fn check_scalar(&mut self, doc: DocId, key: Key) -> Option<Diagnostic> {
        if key.enters_list() {
            return None;
        }
        // A class that includes nothing may still repeat a sibling, so the largest views decide.
        let hierarchy = self.hierarchy;
        let mut views =
            hierarchy.view_ids(doc).iter().filter(|&&id| hierarchy.is_top(&hierarchy[id]));
        let first = self.repetition(*views.next()?, doc, &key)?;
        if !views.all(|&view| self.repetition(view, doc, &key).is_some()) {
            return None;
        }

        let finding = LINT.finding(first.own, format!("`{key}` has this value already"));
        let finding = finding.about(key.clone()).related(first.beneath, "it is set here");
        if let Some(advice) = self.obstacle(doc, &key) {
            return Some(finding.help(advice));
        }
        let claim = RemovalClaim { why: Needless::Redundant, key };
        Some(removal::offer(finding, &hierarchy.model, doc, claim))
    }

    /// Why some view would get something else without the definition.
    fn obstacle(&mut self, doc: DocId, key: &Key) -> Option<String> {
        let hierarchy = self.hierarchy;
        let is_reference = hierarchy.model[doc].written(key)?.template().is_some();
        for &id in hierarchy.view_ids(doc) {
            let view = &hierarchy[id];
            if !hierarchy.is_covered(view.root) && self.repetition(id, doc, key).is_none() {
                let class = view.describe(&hierarchy.model);
                return Some(format!(
                    "{class} needs it, and no node in sight includes that, so --fix leaves it"
                ));
            }
            if !is_reference {
                continue;
            }
            let resolver = self.resolvers.entry(id).or_insert_with(|| hierarchy.resolver(view));
            if matches!(resolver.get(key), Some(Value::List(_) | Value::Map(_))) {
                return Some(
                    "it gives a list or a map a second time, so --fix leaves it".to_owned(),
                );
            }
        }
        None
    }

    fn repetition(&mut self, view: ViewId, doc: DocId, key: &Key) -> Option<Repetition> {
        // An absent layer may set another value between the two.
        if !self.hierarchy[view].absent.is_empty() {
            return None;
        }
        let by_layer = self.repetitions.entry((view, key.clone())).or_insert_with(|| {
            let mut by_layer = HashMap::default();
            for pair in self.setters.definitions(view, key).windows(2) {
                let repetition = repetition_of(&self.hierarchy.model, pair[0], pair[1]);
                by_layer.entry(pair[1].doc).or_insert(repetition);
            }
            by_layer
        });
        *by_layer.get(&doc)?
    }
}

fn repetition_of(
    model: &Model,
    beneath: Definition<'_>,
    own: Definition<'_>,
) -> Option<Repetition> {
    let is_redundant = beneath.live
        && beneath.beyond == 0
        && own.entry.prefix != Prefix::Constant
        && !own.entry.value.is_collection()
        && !beneath.entry.value.is_collection()
        && beneath.entry.value.to_value() == own.entry.value.to_value();
    if !is_redundant {
        return None;
    }
    Some(Repetition {
        own: model.place(own.place(model)),
        beneath: model.place(beneath.place(model)),
    })
}

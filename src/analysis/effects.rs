//! What nodes get differently, with equal changes grouped.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::section;
use crate::base::data::{Difference, Name, Value, differences};
use crate::base::key::Key;
use crate::base::limits;
use crate::model::{DocKind, Model};
use crate::resolve::{Hierarchy, Resolved, View};
use crate::syntax::yaml::emit;

/// What a scalar is taken to need in a report, besides its text.
const BYTES_PER_SCALAR: usize = 32;

#[derive(Clone)]
pub struct Effect {
    pub key: Key,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub nodes: Vec<Name>,
    /// Between two engines, the `path:line` that they read differently.
    pub cause: Option<String>,
}

/// Collects differences as they come, so that only one copy of each is kept.
#[derive(Default)]
pub struct Effects {
    groups: BTreeMap<EffectIdentity, Effect>,
}

/// Values have no order, so they stand here as YAML.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EffectIdentity {
    key: Key,
    before: Option<String>,
    after: Option<String>,
    cause: Option<String>,
}

impl Effects {
    pub fn add(&mut self, node: Name, differences: Vec<Difference>) {
        for difference in differences {
            self.add_with_cause(node, difference, None);
        }
    }

    pub fn add_with_cause(&mut self, node: Name, difference: Difference, cause: Option<String>) {
        let Difference { key, before, after } = difference;
        let identity = EffectIdentity {
            key: key.clone(),
            before: before.as_ref().map(|value| emit::YAML.flow(value)),
            after: after.as_ref().map(|value| emit::YAML.flow(value)),
            cause: cause.clone(),
        };
        let effect = Effect { key, before, after, nodes: Vec::new(), cause };
        self.groups.entry(identity).or_insert(effect).nodes.push(node);
    }

    /// In the order of their keys.
    pub fn finish(self) -> Vec<Effect> {
        let mut effects: Vec<Effect> = self.groups.into_values().collect();
        for effect in &mut effects {
            effect.nodes.sort();
            effect.nodes.dedup();
        }
        effects
    }
}

/// A view in one state of a model, and what it resolves to there.
#[derive(Clone, Copy)]
pub struct ResolvedView<'a> {
    pub model: &'a Model,
    pub view: &'a View,
    pub resolved: &'a Resolved,
}

impl ResolvedView<'_> {
    /// All but the parameters, under keys that start with `@`.
    fn other_sections(self) -> Value {
        Value::map([
            (section::APPLICATIONS, Value::names(&self.view.applications(self.model))),
            (section::ENVIRONMENT, self.view.environment(self.model)),
            (section::EXPORTS, self.resolved.exports.clone()),
        ])
    }
}

/// What a view gets differently. Keys that start with `@` stand for its other sections.
pub fn between(old: ResolvedView<'_>, new: ResolvedView<'_>) -> Vec<Difference> {
    let mut found = differences(&old.resolved.parameters, &new.resolved.parameters);
    found.extend(differences(&old.other_sections(), &new.other_sections()));
    // Only these take their names from what an edit can change.
    let is_named_by_data = old.view.kind == DocKind::Derived || old.view.member.is_some();
    if is_named_by_data && old.view.name != new.view.name {
        found.push(Difference {
            key: Key::parse("@name"),
            before: Some(Value::text(old.view.name.as_str())),
            after: Some(Value::text(new.view.name.as_str())),
        });
    }
    for difference in &mut found {
        for value in difference.before.iter_mut().chain(&mut difference.after) {
            abridge(value);
        }
    }
    found
}

/// References can blow a few lines up to megabytes, for each node anew.
pub(super) fn abridge(value: &mut Value) {
    let mut bytes = 0;
    value.each_scalar(&mut Key::default(), &mut |_, scalar| {
        bytes += BYTES_PER_SCALAR + scalar.as_str().map_or(0, str::len);
    });
    if bytes <= limits::SHOWN_BYTES {
        return;
    }

    let mut digest = DefaultHasher::new();
    value.python().hash(&mut digest);
    *value = Value::text(&format!("<too large to show; digest {:016x}>", digest.finish()));
}

/// Whether a view is one whose data users care for: a node, a document, or in a model with no
/// nodes at all, a class that nothing includes.
pub fn is_consumer(hierarchy: &Hierarchy, view: &View) -> bool {
    if view.member.is_some() {
        return view.is_node();
    }
    if view.kind != DocKind::Class {
        return true;
    }
    // Nodes come first among the views.
    let has_nodes = hierarchy.views().first().is_some_and(View::is_node);
    !has_nodes && hierarchy.is_top(view)
}

/// A node's name, or a document's path from the working folder.
pub fn label(hierarchy: &Hierarchy, view: &View) -> Name {
    let model = &hierarchy.model;
    if view.is_standalone() { Name::new(&model.shown_doc(view.root)) } else { view.name }
}

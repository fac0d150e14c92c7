//! What nodes get differently, with equal changes grouped.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::analysis::secret;
use crate::base::data::{Difference, Name, Scalar, Value, differences};
use crate::base::key::Key;
use crate::base::limits;
use crate::model::{DocKind, Model};
use crate::resolve::{Hierarchy, Resolved, View};
use crate::syntax::yaml::emit;

pub struct Effect {
    pub key: Key,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub nodes: Vec<Name>,
}

/// Collects differences as they come, so that only one copy of each is kept.
#[derive(Default)]
pub struct Effects(BTreeMap<(Key, [Option<String>; 2]), Effect>);

impl Effects {
    pub fn add(&mut self, node: Name, differences: Vec<Difference>) {
        for Difference { key, before, after } in differences {
            let spelled =
                [&before, &after].map(|value| value.as_ref().map(|value| emit::YAML.flow(value)));
            self.0
                .entry((key.clone(), spelled))
                .or_insert(Effect { key, before, after, nodes: Vec::new() })
                .nodes
                .push(node);
        }
    }

    /// In the order of their keys. Secrets are hidden after grouping, so different ones stay apart.
    pub fn finish(self, show_secrets: bool) -> Vec<Effect> {
        let mut effects: Vec<Effect> = self.0.into_values().collect();
        let mut secrets = BTreeSet::new();
        for Effect { key, before, after, nodes } in &mut effects {
            nodes.sort();
            nodes.dedup();
            secrets.extend(
                before
                    .iter_mut()
                    .chain(after)
                    .filter(|_| !show_secrets)
                    .flat_map(|value| secret::hide(key, value)),
            );
        }
        // References carry a changed secret into other values. Short ones would match by chance.
        let secrets: Vec<&String> =
            secrets.iter().rev().filter(|secret| secret.len() >= 6).take(1000).collect();
        for value in
            effects.iter_mut().flat_map(|effect| effect.before.iter_mut().chain(&mut effect.after))
        {
            value.each_scalar(&mut Key::default(), &mut |_, scalar| {
                for secret in &secrets {
                    if let Some(text) = scalar.as_str().filter(|text| text.contains(*secret)) {
                        *scalar = Scalar::Text(text.replace(*secret, secret::HIDDEN).into());
                    }
                }
            });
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

/// What a view gets differently. Keys that start with `@` stand for its other sections.
pub fn between(old: ResolvedView<'_>, new: ResolvedView<'_>) -> Vec<Difference> {
    let rest = |ResolvedView { model, view, resolved }| {
        let applications =
            view.applications(model).iter().map(|name| Value::text(name.as_str())).collect();
        Value::map([
            ("@applications", Value::List(applications)),
            ("@environment", view.environment(model)),
            ("@exports", resolved.exports.clone()),
        ])
    };
    let mut found = differences(&old.resolved.parameters, &new.resolved.parameters);
    found.extend(differences(&rest(old), &rest(new)));
    found.iter_mut().flat_map(|own| own.before.iter_mut().chain(&mut own.after)).for_each(abridge);
    found
}

/// References can blow a few lines up to megabytes, for each node anew.
fn abridge(value: &mut Value) {
    let (mut bytes, mut digest) = (0, DefaultHasher::new());
    value.each_scalar(&mut Key::default(), &mut |_, scalar| {
        bytes += 32 + scalar.as_str().map_or(0, str::len)
    });
    if bytes > limits::SHOWN_BYTES {
        value.python().hash(&mut digest);
        *value = Value::text(&format!("<too large to show; digest {:016x}>", digest.finish()));
    }
}

/// Whether a view is one whose data users care for: a node, a document, or in a model with no
/// nodes at all, a class that nothing includes.
pub fn is_consumer(hierarchy: &Hierarchy, view: &View) -> bool {
    view.kind != DocKind::Class
        || (hierarchy.is_top(view)
            && hierarchy.views().first().is_some_and(|first| !first.is_node()))
}

/// A node's name, or a document's path from the working folder.
pub fn label(hierarchy: &Hierarchy, view: &View) -> Name {
    if hierarchy.model[view.root].is_standalone() {
        Name::new(&hierarchy.model.shown(hierarchy.model.file_of(view.root)))
    } else {
        view.name
    }
}

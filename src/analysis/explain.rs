//! `explain`: why a view has a value.

use foldhash::HashSet;

use crate::base::data::{Scalar, Value};
use crate::base::key::Key;
use crate::base::limits;
use crate::base::span::DocSpan;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, Via, View};
use crate::syntax::reference::{Piece, Prefix};

pub struct Explanation {
    pub key: Key,
    pub value: Option<Value>,
    /// In the order of merging. Empty for a key that is explained elsewhere in the same tree.
    pub layers: Vec<Layer>,
}

pub struct Layer {
    /// `path:line`
    pub place: String,
    pub written: Value,
    /// The key as it stands there: with its prefix, or a parent that is a reference or a list.
    pub key: String,
    pub fate: &'static str,
    /// From the view's own file down to the file that includes this one.
    pub chain: Vec<String>,
    pub references: Vec<Explanation>,
}

pub fn explain(hierarchy: &Hierarchy, view: &View, key: &Key) -> Explanation {
    Explainer { hierarchy, view, seen: HashSet::default() }.key(key, 0)
}

struct Explainer<'a> {
    hierarchy: &'a Hierarchy,
    view: &'a View,
    seen: HashSet<Key>,
}

impl Explainer<'_> {
    fn key(&mut self, key: &Key, depth: usize) -> Explanation {
        let value = self.hierarchy.value(self.view, key);
        let fresh = depth < limits::REFERENCE_DEPTH && self.seen.insert(key.clone());
        let found = if fresh {
            provenance::definitions(&self.hierarchy.model, self.view, key)
        } else {
            Vec::new()
        };
        let layers = (0..found.len())
            .map(|at| self.layer(key, &found[at], &found[at + 1..], value.as_ref(), depth))
            .collect();
        Explanation { key: key.clone(), value, layers }
    }

    fn layer(
        &mut self,
        key: &Key,
        own: &Definition<'_>,
        later: &[Definition<'_>],
        value: Option<&Value>,
        depth: usize,
    ) -> Layer {
        let model = &self.hierarchy.model;
        let merges =
            matches!(value, Some(Value::List(_) | Value::Map(_))) && !own.entry.value.is_null();
        let direct = || later.iter().filter(|layer| layer.beyond == 0);
        let fate = match () {
            () if !own.live => "discarded with a parent",
            () if direct().any(|layer| layer.entry.prefix == Prefix::Override)
                || (!merges && direct().next().is_some()) =>
            {
                "overridden"
            }
            () if own.beyond > 0 => "may hold it",
            () if merges && !later.is_empty() => "merged",
            () => "in force",
        };
        let mut paths = Vec::new();
        // The references inside a map belong to its own keys.
        if own.entry.value.map().is_none() {
            own.entry
                .value
                .each_template(&mut |_, template| drop(self.spell(template.pieces(), &mut paths)));
        }
        let rest =
            if own.entry.value.template().is_some() { &key[key.len() - own.beyond..] } else { &[] };
        let mapped = self.view.layers.iter().any(|layer| {
            layer.via == Via::Mapping
                && (layer.doc == own.doc
                    || self.view.chain(own.doc).any(|place| place.doc == layer.doc))
        });
        let mut chain: Vec<String> = self
            .view
            .chain(own.doc)
            .map(|place| locate(self.hierarchy, place))
            .chain(mapped.then(|| "class_mappings".to_owned()))
            .collect();
        chain.reverse();
        Layer {
            place: locate(self.hierarchy, own.place(model)),
            written: own.entry.value.to_value(),
            key: own.entry.key.to_string(),
            fate,
            chain,
            references: paths
                .iter()
                .map(|path: &Key| self.key(&path.join(rest), depth + 1))
                .collect(),
        }
    }

    /// Gathers the paths that pieces read, and returns the text that they come to.
    fn spell(&self, pieces: &[Piece], paths: &mut Vec<Key>) -> String {
        let mut text = String::new();
        for piece in pieces {
            let path = match piece {
                Piece::Reference(path) => Key::of(path),
                Piece::Nested(inner) => Key::of(
                    &self.hierarchy.model.reclass().syntax.split_path(&self.spell(inner, paths)),
                ),
                Piece::Text(literal) => {
                    text.push_str(literal);
                    continue;
                }
                Piece::Query(_) => continue,
            };
            text.extend(
                self.hierarchy
                    .value(self.view, &path)
                    .as_ref()
                    .and_then(Value::scalar)
                    .map(Scalar::to_string),
            );
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        text
    }
}

fn locate(hierarchy: &Hierarchy, place: DocSpan) -> String {
    let derived = if hierarchy.model[place.doc].is_derived() { " (derived node)" } else { "" };
    format!("{}{derived}", hierarchy.model.locate_in(place))
}

//! Merges the layers of a view as they are written, so that the result can be written again. The
//! resolver would put values in the place of references.
//!
//! Where a reference supplies a list or a map to merge with, the result is not known. It is then a
//! `Scalar::Open` that spells out the layers, and so equals only a merge of the same layers.

use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::ValueType;
use crate::base::grouping::OrderedMap;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::resolve::{Hierarchy, MergeRule, View};
use crate::syntax::reference::{Piece, Prefix};

/// What one document writes at a key.
#[derive(Clone, Copy)]
pub struct WrittenLayer<'v> {
    pub doc: DocId,
    pub prefix: Prefix,
    pub value: &'v Value,
}

/// reclass would refuse to put what a document has at a key on top of the earlier layers.
pub struct Conflict {
    pub doc: DocId,
    pub key: Key,
}

pub struct WrittenMerge<'a> {
    pub hierarchy: &'a Hierarchy,
    pub view: &'a View,
}

/// The layers of one key.
struct KeyLayers<'v> {
    /// As the first of them writes it, which keeps the type of a key such as `80`.
    name: Name,
    layers: Vec<WrittenLayer<'v>>,
}

impl WrittenMerge<'_> {
    /// The layers are whole documents.
    pub fn value_at(
        &self,
        mut layers: Vec<WrittenLayer<'_>>,
        key: &Key,
    ) -> Result<Option<Value>, Conflict> {
        for (depth, &segment) in key.iter().enumerate() {
            let parent = Key(key[..depth].to_vec());
            let in_force = self.in_force(&layers, &parent)?;
            if is_unmerged(&in_force) {
                return Ok(in_force[0].value.get(&key[depth..]).cloned());
            }
            if !are_maps(&in_force) {
                let may_hold_key = in_force.iter().any(|layer| self.shape(layer) == ValueType::Map);
                return Ok(may_hold_key.then(|| unknown(&in_force)));
            }
            let is_next = |member: &KeyLayers<'_>| Segment::Name(member.name.plain()) == segment;
            let Some(member) = self.members(&in_force).into_iter().find(is_next) else {
                return Ok(None);
            };
            layers = member.layers;
        }
        self.merge(&layers, key).map(Some)
    }

    fn merge(&self, layers: &[WrittenLayer<'_>], key: &Key) -> Result<Value, Conflict> {
        let in_force = self.in_force(layers, key)?;
        if are_maps(&in_force) && !is_unmerged(&in_force) {
            let mut entries = Vec::new();
            for KeyLayers { name, layers } in self.members(&in_force) {
                entries.push((name, self.merge(&layers, &key.child(name.plain()))?));
            }
            return Ok(Value::Map(entries));
        }
        if let [only] = in_force[..] {
            return Ok(only.value.clone());
        }
        if in_force.iter().all(|layer| matches!(layer.value, Value::List(_))) {
            let items = in_force.iter().flat_map(|layer| layer.value.items());
            return Ok(Value::List(items.cloned().collect()));
        }
        Ok(unknown(&in_force))
    }

    /// The layers that no later one replaces.
    fn in_force<'v>(
        &self,
        layers: &[WrittenLayer<'v>],
        key: &Key,
    ) -> Result<Vec<WrittenLayer<'v>>, Conflict> {
        let settings = self.hierarchy.model.reclass();
        let mut stack: Vec<WrittenLayer<'v>> = Vec::new();
        for &layer in layers {
            let Some(beneath) = stack.last() else {
                stack.push(layer);
                continue;
            };
            let conflict = || Conflict { doc: layer.doc, key: key.clone() };
            if beneath.prefix == Prefix::Constant {
                return if settings.strict_constants { Err(conflict()) } else { Ok(stack) };
            }
            let rule = match layer.prefix {
                Prefix::Override => MergeRule::Replace,
                _ => MergeRule::of(settings, self.shape(beneath), self.shape(&layer)),
            };
            match rule {
                MergeRule::PileUp => stack.push(layer),
                MergeRule::Replace => stack = vec![layer],
                // `merge` cannot write a list that starts with the scalar beneath it.
                MergeRule::AppendToScalar | MergeRule::Ignore | MergeRule::Conflict => {
                    return Err(conflict());
                }
            }
        }
        Ok(stack)
    }

    /// The keys of maps, in the order in which they are first written.
    fn members<'v>(&self, maps: &[WrittenLayer<'v>]) -> Vec<KeyLayers<'v>> {
        let mut members = OrderedMap::default();
        for map in maps {
            for (key, value) in map.value.entries() {
                let parts = self.hierarchy.model.syntax().key_parts(*key);
                let name = if parts.prefix == Prefix::None { *key } else { parts.name };
                let member =
                    members.entry(parts.name).or_insert(KeyLayers { name, layers: Vec::new() });
                let layer = WrittenLayer { doc: map.doc, prefix: parts.prefix, value };
                member.layers.push(layer);
            }
        }
        members.into_values().collect()
    }

    /// A reference has the shape of what it reads.
    fn shape(&self, layer: &WrittenLayer<'_>) -> ValueType {
        let syntax = self.hierarchy.model.syntax();
        let Some(text) = layer.value.as_str().filter(|text| syntax.is_template(text)) else {
            return shape_of(layer.value);
        };
        match syntax.template(text).pieces() {
            [only] if only.fixed_path().is_some() => {
                let read = only
                    .fixed_path()
                    .and_then(|path| self.hierarchy.value(self.view, &Key::of(path)));
                read.as_ref().map_or(ValueType::Scalar, shape_of)
            }
            [Piece::Query(query)] if query.export.is_some() => ValueType::Map,
            [Piece::Query(_)] => ValueType::List,
            _ => ValueType::Scalar,
        }
    }
}

fn shape_of(value: &Value) -> ValueType {
    match value {
        Value::Scalar(Scalar::Null) => ValueType::Null,
        Value::Scalar(_) => ValueType::Scalar,
        Value::List(_) => ValueType::List,
        Value::Map(_) => ValueType::Map,
    }
}

fn are_maps(layers: &[WrittenLayer<'_>]) -> bool {
    layers.iter().all(|layer| matches!(layer.value, Value::Map(_)))
}

/// reclass takes such a map as it is, so a prefix inside it is a part of the name.
fn is_unmerged(layers: &[WrittenLayer<'_>]) -> bool {
    matches!(layers, [only] if only.prefix != Prefix::None) && are_maps(layers)
}

fn unknown(layers: &[WrittenLayer<'_>]) -> Value {
    let spelled: Vec<String> = layers.iter().map(|layer| layer.value.python()).collect();
    Value::Scalar(Scalar::Open(spelled.join(" + ").into()))
}

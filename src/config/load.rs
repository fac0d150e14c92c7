//! Parses a file with serde_yaml into a `Value` in which every scalar is spelled as in the file.
//!
//! `serde_yaml::from_str::<Value>` would make 1.1 of `since: 1.10`, and would refuse repeated keys.
//! serde_yaml hands over a spelling only when it is asked for text, and has no way to look ahead,
//! so the spanned tree says what to ask for next.
//!
//! The tree also accepts files that serde_yaml would give up on, so serde_yaml is spared two things:
//! - Deep nesting. Lists and maps below `LEVELS` are passed over, and load as null.
//! - Many aliases. serde_yaml reads the anchor again for each alias, and does that only so often.
//!   So the first alias of a list or a map is loaded and kept, and later ones get a copy of it.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_yaml::value::{Tag, TaggedValue};
use serde_yaml::{Mapping, Value};

use crate::base::data::Scalar;
use crate::base::span::{BOM, Problem, Span};
use crate::syntax::yaml::{Kind, Node};

/// No derived type looks into more levels of lists and maps than this. What lies deeper is part
/// of a rule's value, which comes from the tree and may nest further than serde_yaml allows.
const LEVELS: usize = 6;

/// `root` is the tree of `text`, so the text is known to be within the limits.
///
/// Merge keys are applied, and the last of equal keys wins. Each scalar but null is a string,
/// and one that YAML 1.1 takes for a boolean, or for 0 or 1, has a tag.
pub fn load(text: &str, root: &Node) -> Result<Value, Problem> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let mut aliases = HashMap::default();
    let loader = ValueLoader { node: root, levels: LEVELS, aliases: &mut aliases };

    loader.deserialize(serde_yaml::Deserializer::from_str(body)).map_err(|error| {
        let index = error.location().map_or(0, |location| location.index());
        let offset = text.len() - body.len() + index;
        Problem::new(Span::new(offset, offset), error.to_string())
    })
}

/// The key of the cache of aliases: the list or map that an alias repeats.
#[derive(PartialEq, Eq, Hash)]
struct AliasTarget {
    /// In the tree, all aliases of one anchor share one allocation, so its address tells them.
    address: usize,
    /// An alias that lies deeper is cut off sooner, and cannot stand in for one higher up.
    levels: usize,
}

struct ValueLoader<'a> {
    node: &'a Node,
    /// How many more levels of lists and maps are loaded.
    levels: usize,
    /// The targets that have been loaded so far.
    aliases: &'a mut HashMap<AliasTarget, Value>,
}

impl ValueLoader<'_> {
    fn member<'m>(&'m mut self, node: &'m Node, levels: usize) -> ValueLoader<'m> {
        ValueLoader { node, levels, aliases: self.aliases }
    }

    fn alias_target(&self) -> Option<AliasTarget> {
        let address = match &self.node.kind {
            Kind::List(items) if self.node.alias => Arc::as_ptr(items).addr(),
            Kind::Map(map) if self.node.alias => Arc::as_ptr(&map.entries).addr(),
            _ => return None,
        };
        Some(AliasTarget { address, levels: self.levels })
    }

    fn value<'de, D: Deserializer<'de>>(&mut self, yaml: D) -> Result<Value, D::Error> {
        match &self.node.kind {
            Kind::List(_) | Kind::Map(_) if self.levels == 0 => skip(yaml, Value::Null),
            Kind::List(_) => yaml.deserialize_seq(self),
            Kind::Map(_) => yaml.deserialize_map(self),
            Kind::Scalar(Scalar::Null) => skip(yaml, Value::Null),
            Kind::Scalar(Scalar::Bool(_) | Scalar::Int(0 | 1)) => {
                let value = Value::String(String::deserialize(yaml)?);
                Ok(Value::Tagged(Box::new(TaggedValue { tag: Tag::new("bool"), value })))
            }
            Kind::Scalar(_) | Kind::Template(_) => Ok(Value::String(String::deserialize(yaml)?)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for ValueLoader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(mut self, yaml: D) -> Result<Value, D::Error> {
        let Some(target) = self.alias_target() else { return self.value(yaml) };
        if let Some(value) = self.aliases.get(&target) {
            return skip(yaml, value.clone());
        }
        let value = self.value(yaml)?;
        self.aliases.insert(target, value.clone());
        Ok(value)
    }
}

impl<'de> Visitor<'de> for &mut ValueLoader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut yaml: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        for node in self.node.items() {
            let Some(item) = yaml.next_element_seed(self.member(node, self.levels - 1))? else {
                return Err(de::Error::invalid_length(items.len(), &self));
            };
            items.push(item);
        }
        Ok(Value::Sequence(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut yaml: A) -> Result<Value, A::Error> {
        let mut merged = Mapping::new();
        let mut own = Mapping::new();
        for entry in self.node.written() {
            let Some(mut key) = yaml.next_key::<String>()? else {
                return Err(de::Error::invalid_length(own.len(), &self));
            };
            if entry.is_merge_key() {
                // The maps that are merged count as this one, also when they stand in a list.
                let levels = self.levels + usize::from(entry.value.list().is_some());
                merge(&mut merged, yaml.next_value_seed(self.member(&entry.value, levels))?);
                continue;
            }
            // A key that is not text has the name that it has in a model: `yes` is `True`.
            if entry.key.is_typed() {
                key = entry.key.as_str().to_owned();
            }
            let value = yaml.next_value_seed(self.member(&entry.value, self.levels - 1))?;
            own.insert(Value::String(key), value);
        }
        merged.extend(own);
        Ok(Value::Mapping(merged))
    }
}

/// Passes over the next value of the file, and gives `stand_in` for it.
fn skip<'de, D: Deserializer<'de>>(yaml: D, stand_in: Value) -> Result<Value, D::Error> {
    IgnoredAny::deserialize(yaml)?;
    Ok(stand_in)
}

/// `Value::apply_merge` would leave out what a merged map has merged itself.
fn merge(merged: &mut Mapping, source: Value) {
    match source {
        Value::Mapping(map) => merged.extend(map),
        // In a list of maps, the first one wins.
        Value::Sequence(maps) => {
            for map in maps.into_iter().rev() {
                merge(merged, map);
            }
        }
        // The tree has refused anything else.
        _ => {}
    }
}

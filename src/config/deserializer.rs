//! Feeds the YAML tree to derived types, so that every mistake has its line.
//!
//! The files are YAML 1.1, as models are. serde_yaml reads 1.2 and applies no merge keys on the
//! way into a struct, so it would refuse valid files; a test holds examples.

use std::fmt::Display;
use std::vec;

use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use super::Field;
use super::written::SPANNED;
use crate::base::data::Scalar;
use crate::base::span::{Problem, Span};
use crate::syntax::yaml::{Entry, Kind, Node, Style};

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("{}", .0.message)]
    Placed(Problem),
    /// From a derived type, which knows no places. The value that was being read gives it one.
    #[error("{0}")]
    Unplaced(String),
}

impl Mistake {
    /// The mistake at `span`, unless it has a place already.
    pub fn at(self, span: Span) -> Problem {
        match self {
            Mistake::Placed(problem) => problem,
            Mistake::Unplaced(message) => Problem::new(span, message),
        }
    }
}

impl From<Problem> for Mistake {
    fn from(problem: Problem) -> Mistake {
        Mistake::Placed(problem)
    }
}

impl de::Error for Mistake {
    fn custom<T: Display>(message: T) -> Mistake {
        Mistake::Unplaced(message.to_string())
    }

    fn missing_field(name: &'static str) -> Mistake {
        Mistake::Unplaced(format!("the field `{name}` is missing"))
    }
}

impl<'de> de::Deserializer<'de> for Field<'_> {
    type Error = Mistake;

    /// Every type that has no method of its own below is read from text.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_bool(self.flag()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_u64(self.whole_number()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_seq(ItemAccess { items: self.items().into_iter() })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_map(EntryAccess::new(self, self.entries()?.iter().collect()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if name == SPANNED {
            let offsets = vec![self.node.span.start, self.node.span.end].into_iter();
            return visitor.visit_seq(SpannedAccess { offsets, value: self });
        }
        visitor.visit_map(EntryAccess::new(self, self.struct_entries(fields)?))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_enum(self.choice(variants)?.into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char str string bytes byte_buf
        unit unit_struct newtype_struct tuple tuple_struct identifier
    }
}

impl IntoDeserializer<'_, Mistake> for Field<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Reads one member of a list or a map, and places its mistakes there.
fn member<'de, S: DeserializeSeed<'de>>(seed: S, field: Field<'_>) -> Result<S::Value, Mistake> {
    seed.deserialize(field).map_err(|mistake| Mistake::Placed(mistake.at(field.node.span)))
}

struct ItemAccess<'a> {
    items: vec::IntoIter<Field<'a>>,
}

impl<'de> SeqAccess<'de> for ItemAccess<'_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some(item) = self.items.next() else { return Ok(None) };
        member(seed, item).map(Some)
    }
}

struct EntryAccess<'a> {
    map: Field<'a>,
    entries: vec::IntoIter<&'a Entry>,
    /// The value of the key that was read last.
    value: Option<Field<'a>>,
}

impl<'a> EntryAccess<'a> {
    fn new(map: Field<'a>, entries: Vec<&'a Entry>) -> EntryAccess<'a> {
        EntryAccess { map, entries: entries.into_iter(), value: None }
    }
}

impl<'de> MapAccess<'de> for EntryAccess<'_> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some(entry) = self.entries.next() else { return Ok(None) };
        let name = entry.key.as_str();
        self.value = Some(self.map.child(name, &entry.value));
        let key = Node::new(Kind::Scalar(Scalar::Text(name.into())), entry.key_span, Style::Plain);
        member(seed, self.map.child(name, &key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        match self.value.take() {
            Some(value) => member(seed, value),
            None => Err(de::Error::custom("a value is asked for before its key")),
        }
    }
}

/// The parts of a `Spanned`: where the value starts, where it ends, and then the value.
struct SpannedAccess<'a> {
    offsets: vec::IntoIter<u32>,
    value: Field<'a>,
}

impl<'de> SeqAccess<'de> for SpannedAccess<'_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        match self.offsets.next() {
            Some(offset) => seed.deserialize(offset.into_deserializer()).map(Some),
            None => member(seed, self.value).map(Some),
        }
    }
}

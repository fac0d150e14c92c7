//! The types of the fields that hold a list, a map, or something that is read later.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{
    EnumAccessDeserializer, MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer,
};
use serde::de::{self, EnumAccess, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Field, WrittenText};
use crate::base::span::Problem;

/// A list. One value counts as a list of one, and null as none.
#[derive(JsonSchema)]
#[schemars(with = "Vec<T>", bound = "T: JsonSchema", description = "")]
pub struct WrittenList<T> {
    pub items: Vec<T>,
}

impl<T> WrittenList<T> {
    /// `field` is where the list was read from, so that an item can be blamed.
    pub fn parse_each<U>(
        &self,
        field: Field<'_>,
        parse: impl Fn(&T) -> Result<U, String>,
    ) -> Result<Vec<U>, Problem> {
        let mut parsed = Vec::new();
        for (item, place) in self.items.iter().zip(field.items()) {
            parsed.push(place.blame(parse(item))?);
        }
        Ok(parsed)
    }

    fn of_one<'de, D: Deserializer<'de>>(item: D) -> Result<WrittenList<T>, D::Error>
    where
        T: Deserialize<'de>,
    {
        Ok(WrittenList { items: vec![T::deserialize(item)?] })
    }
}

impl<T> Default for WrittenList<T> {
    fn default() -> Self {
        WrittenList { items: Vec::new() }
    }
}

impl From<WrittenList<WrittenText>> for Vec<String> {
    fn from(list: WrittenList<WrittenText>) -> Vec<String> {
        list.items.into_iter().map(String::from).collect()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WrittenList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenList::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for WrittenList<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        Ok(WrittenList { items: Vec::deserialize(SeqAccessDeserializer::new(items))? })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        WrittenList::of_one(StrDeserializer::new(text))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Self, A::Error> {
        WrittenList::of_one(EnumAccessDeserializer::new(tagged))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        WrittenList::of_one(MapAccessDeserializer::new(map))
    }
}

/// A map with keys of the user's choice, in the order of the file. Null counts as an empty one.
#[derive(JsonSchema)]
#[schemars(with = "std::collections::BTreeMap<String, T>", bound = "T: JsonSchema")]
#[schemars(description = "")]
pub struct WrittenMap<T> {
    pub entries: Vec<WrittenEntry<T>>,
}

pub struct WrittenEntry<T> {
    pub key: String,
    pub value: T,
}

impl<T> Default for WrittenMap<T> {
    fn default() -> Self {
        WrittenMap { entries: Vec::new() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WrittenMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenMap::default())
    }
}

/// What is said of a value that should be a map.
pub(super) const NOT_A_MAP: &str = "must be a map";

impl<'de, T: Deserialize<'de>> Visitor<'de> for WrittenMap<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.entries.push(WrittenEntry { key, value });
        }
        Ok(self)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E: de::Error>(self, _text: &str) -> Result<Self, E> {
        Err(E::custom(NOT_A_MAP))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _tagged: A) -> Result<Self, A::Error> {
        Err(de::Error::custom(NOT_A_MAP))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, _items: A) -> Result<Self, A::Error> {
        Err(de::Error::custom(NOT_A_MAP))
    }
}

/// A field that is read later, through `Field::field`. `T` is what the schema says that it holds.
#[derive(JsonSchema)]
#[schemars(with = "T", bound = "T: JsonSchema", description = "", inline)]
pub struct Deferred<T>(PhantomData<T>);

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Deferred(PhantomData)
    }
}

impl<'de, T> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer)?;
        Ok(Deferred::default())
    }
}

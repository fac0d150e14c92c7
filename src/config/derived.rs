//! Reads a map into a derived type, and finds the line of what that type objects to.
//!
//! serde_yaml feeds each field. Only the keys pass through this module, so that an unknown or a
//! missing one comes back as a `Mistake`.

use std::iter;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess};
use serde::{Deserialize, Deserializer};
use serde_path_to_error::{Segment, Track};
use serde_yaml::mapping::Keys;

use super::Field;
use super::mistake::Mistake;
use crate::base::span::Problem;
use crate::base::wording;

/// For `deserialize_with` on an optional field where null does not stand for absence.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// The names of the variants of a derived enum, which lists them when it is given none of them.
pub fn variant_names<T: DeserializeOwned>() -> &'static [&'static str] {
    match T::deserialize(StrDeserializer::new("")) {
        Err(Mistake::UnknownVariant { expected }) => expected,
        _ => &[],
    }
}

pub fn read_struct<T: DeserializeOwned>(map: Field<'_>) -> Result<T, Problem> {
    let fields = FieldAccess::new(map, &[])?;
    T::deserialize(MapAccessDeserializer::new(fields)).map_err(|mistake| place(mistake, map, &[]))
}

/// The map is the content of `variant`, but for `other_keys`.
pub fn read_variant<T: DeserializeOwned>(
    map: Field<'_>,
    variant: &str,
    other_keys: &[&str],
) -> Result<T, Problem> {
    let content = MapAccessDeserializer::new(FieldAccess::new(map, other_keys)?);
    // serde takes an enum from a map of one entry: the variant's name, and its content.
    let named = MapDeserializer::new(iter::once((variant, content)));
    T::deserialize(MapAccessDeserializer::new(named))
        .map_err(|mistake| place(mistake, map, other_keys))
}

fn place(mistake: Mistake, map: Field<'_>, other_keys: &[&str]) -> Problem {
    match &mistake {
        Mistake::UnknownField { name, expected } => {
            let advice = wording::suggest(name, &[expected, other_keys].concat());
            Problem::new(map.key_span(name), format!("{mistake}; {advice}"))
        }
        Mistake::InValue(problem) => problem.clone(),
        Mistake::UnknownVariant { .. } | Mistake::Other(_) => map.problem(mistake.to_string()),
    }
}

struct FieldAccess<'a> {
    map: Field<'a>,
    /// `None` for null, which counts as a map with no entries.
    keys: Option<Keys<'a>>,
    /// Passed over, because they belong to another type that is read from the same map.
    other_keys: &'a [&'a str],
    /// The key that was read last.
    current: Option<&'a str>,
}

impl<'a> FieldAccess<'a> {
    fn new(map: Field<'a>, other_keys: &'a [&'a str]) -> Result<FieldAccess<'a>, Problem> {
        map.check_is_map()?;
        let keys = map.value().as_mapping().map(|mapping| mapping.keys());
        Ok(FieldAccess { map, keys, other_keys, current: None })
    }

    fn next_own_key(&mut self) -> Option<&'a str> {
        let mut names = self.keys.as_mut()?.filter_map(|key| key.as_str());
        names.find(|name| !self.other_keys.contains(name))
    }
}

impl<'a> MapAccess<'a> for FieldAccess<'a> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        self.current = self.next_own_key();
        let Some(name) = self.current else { return Ok(None) };
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let Some(name) = self.current else {
            return Err(de::Error::custom("a value is asked for before its key"));
        };
        let mut track = Track::new();
        let yaml = serde_path_to_error::Deserializer::new(&self.map.value()[name], &mut track);
        seed.deserialize(yaml).map_err(|error| {
            let wrong = follow(self.map.field(name), track);
            Mistake::InValue(wrong.named_problem(error))
        })
    }
}

/// The member of `field` at which reading has stopped.
fn follow(mut field: Field<'_>, track: Track) -> Field<'_> {
    for segment in &track.path() {
        field = match segment {
            Segment::Map { key } => field.field(key),
            Segment::Seq { index } => field.items().get(*index).copied().unwrap_or(field),
            Segment::Enum { .. } | Segment::Unknown => field,
        };
    }
    field
}

//! Tells a step by its verb, which is one key among the others of its map.

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};

use crate::base::span::Problem;
use crate::base::wording;
use crate::config::{Field, Mistake};
use crate::syntax::yaml::Entry;

/// Reads the whole map of a step as that variant of an enum which one of its keys names.
pub fn read<T: DeserializeOwned>(step: Field<'_>) -> Result<T, Problem> {
    T::deserialize(ByVerb { step }).map_err(|mistake| mistake.at(step.span()))
}

struct ByVerb<'a> {
    step: Field<'a>,
}

impl<'de> Deserializer<'de> for ByVerb<'_> {
    type Error = Mistake;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        verbs: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let verb = find_verb(self.step, verbs)?;
        // serde takes an enum from a map of one entry: the variant's name, and its content.
        let variant = MapDeserializer::new([(verb, self.step)].into_iter());
        visitor.visit_enum(MapAccessDeserializer::new(variant))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _visitor: V) -> Result<V::Value, Mistake> {
        Err(de::Error::custom("only an enum is told by a verb"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

fn find_verb<'a>(step: Field<'a>, verbs: &[&str]) -> Result<&'a str, Problem> {
    let entries = step.entries()?;
    let mut found = entries.iter().filter(|entry| verbs.contains(&entry.key.as_str()));
    let Some(first) = found.next() else { return Err(no_verb(step, entries, verbs)) };
    if let Some(second) = found.next() {
        let message = format!(
            "one step cannot both `{}` and `{}`; start a new step with `- `",
            first.key, second.key
        );
        return Err(Problem::new(second.key_span, message));
    }
    Ok(first.key.as_str())
}

/// Blames the key that looks like a verb, or else the first one.
fn no_verb(step: Field<'_>, entries: &[Entry], verbs: &[&str]) -> Problem {
    let is_close = |key: &str| wording::closest(key, verbs.iter().copied()).is_some();
    let close = entries.iter().find(|entry| is_close(entry.key.as_str()));
    let Some(entry) = close.or(entries.first()) else { return step.problem("a step is empty") };
    let name = entry.key.as_str();
    Problem::new(
        entry.key_span,
        format!("unknown step `{name}`; {}", wording::suggest(name, verbs)),
    )
}

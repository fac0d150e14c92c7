//! Plain data, with no memory of where it was written.

mod compare;
mod name;
mod scalar;

pub use compare::{Difference, differences, first_difference};
pub use name::Name;
pub use scalar::Scalar;

use crate::base::key::{Key, Segment};

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Scalar),
    List(Vec<Value>),
    Map(Vec<(Name, Value)>),
}

impl Value {
    pub const NULL: Value = Value::Scalar(Scalar::Null);

    pub fn text(text: &str) -> Value {
        Value::Scalar(Scalar::Text(text.into()))
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        Value::Map(entries.into_iter().map(|(key, value)| (Name::new(key), value)).collect())
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        match self {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(Name, Value)] {
        match self {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.entries().iter().find(|(key, _)| key.as_str() == name).map(|(_, value)| value)
    }

    /// Whether a reference in it, at any depth, is still open.
    pub fn holds_open(&self) -> bool {
        match self {
            Value::Scalar(scalar) => matches!(scalar, Scalar::Open(_)),
            Value::List(items) => items.iter().any(Value::holds_open),
            Value::Map(entries) => entries.iter().any(|(_, value)| value.holds_open()),
        }
    }

    pub fn get(&self, key: &[Segment]) -> Option<&Value> {
        key.iter().try_fold(self, |value, segment| match segment {
            Segment::Name(name) => {
                position(value.entries(), *name).map(|at| &value.entries()[at].1)
            }
            Segment::Index(index) => value.items().get(*index),
            Segment::Named(name) => value.items().iter().find(|item| item.name() == Some(*name)),
        })
    }

    pub fn get_mut(&mut self, key: &[Segment]) -> Option<&mut Value> {
        key.iter().try_fold(self, |value, segment| match (value, segment) {
            (Value::Map(entries), Segment::Name(name)) => {
                position(entries, *name).map(|at| &mut entries[at].1)
            }
            (Value::List(items), Segment::Index(index)) => items.get_mut(*index),
            _ => None,
        })
    }

    /// Sets a key, and makes maps of the parents that are none.
    pub fn put(&mut self, key: &[Segment], value: Value) {
        let Some((segment, rest)) = key.split_first() else { return *self = value };
        if let (None, Segment::Name(name)) = (self.get_mut(&[*segment]), segment) {
            match self {
                Value::Map(entries) => entries.push((*name, Value::NULL)),
                _ => *self = Value::Map(vec![(*name, Value::NULL)]),
            }
        }
        if let Some(member) = self.get_mut(&[*segment]) {
            member.put(rest, value);
        }
    }

    pub fn take(&mut self, key: &[Segment]) -> Option<Value> {
        let (last, parent) = key.split_last()?;
        match (self.get_mut(parent)?, *last) {
            (Value::Map(entries), Segment::Name(name)) => {
                Some(entries.remove(position(entries, name)?).1)
            }
            (Value::List(items), Segment::Index(index)) if index < items.len() => {
                Some(items.remove(index))
            }
            _ => None,
        }
    }

    /// What identifies a list item across revisions.
    pub fn name(&self) -> Option<Name> {
        Some(Name::new(&self.field("name")?.scalar()?.to_string()))
    }

    /// Equal, or scalars that are spelled alike, as `8080` and `"8080"` are.
    pub fn resembles(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Scalar(own), Value::Scalar(other)) => own.to_string() == other.to_string(),
            _ => self == other,
        }
    }

    /// Visits each scalar with its key.
    pub fn each_scalar(&mut self, key: &mut Key, visit: &mut impl FnMut(&Key, &mut Scalar)) {
        let mut enter = |segment, value: &mut Value| {
            key.push(segment);
            value.each_scalar(key, visit);
            key.pop();
        };
        match self {
            Value::List(items) => {
                items.iter_mut().enumerate().for_each(|(at, item)| enter(Segment::Index(at), item));
            }
            Value::Map(entries) => {
                entries
                    .iter_mut()
                    .for_each(|(name, value)| enter(Segment::Name(name.plain()), value));
            }
            Value::Scalar(scalar) => visit(key, scalar),
        }
    }

    /// Python's `str()`, which is how reclass puts a value into text.
    pub fn python(&self) -> String {
        let inner = |value: &Value| value.scalar().map_or_else(|| value.python(), Scalar::repr);
        match self {
            Value::Scalar(scalar) => scalar.to_string(),
            Value::List(items) => {
                format!("[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", "))
            }
            Value::Map(entries) => {
                let pair = |(key, value): &(Name, Value)| match key.is_typed() {
                    true => format!("{key}: {}", inner(value)),
                    false => format!("{}: {}", inner(&Value::text(key.as_str())), inner(value)),
                };
                format!("{{{}}}", entries.iter().map(pair).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Comparing pointers is far quicker than looking at each key's type, so that is tried first.
fn position(entries: &[(Name, Value)], name: Name) -> Option<usize> {
    let may_be_typed = !name.as_str().starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
    entries.iter().position(|(key, _)| *key == name).or_else(|| {
        entries.iter().take_while(|_| may_be_typed).position(|(key, _)| key.plain() == name)
    })
}

/// The order of a map's keys does not count.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        first_difference(self, other).is_none()
    }
}

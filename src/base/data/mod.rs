//! Plain data, with no memory of where it was written.

mod compare;
mod name;
mod python;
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

    pub fn names(names: &[Name]) -> Value {
        Value::List(names.iter().map(|name| Value::text(name.as_str())).collect())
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
        let mut value = self;
        for segment in key {
            value = match *segment {
                Segment::Name(name) => &value.entries()[position(value.entries(), name)?].1,
                Segment::Index(index) => value.items().get(index)?,
                Segment::Named(name) => {
                    value.items().iter().find(|item| item.name() == Some(name))?
                }
            };
        }
        Some(value)
    }

    pub fn get_mut(&mut self, key: &[Segment]) -> Option<&mut Value> {
        let mut value = self;
        for segment in key {
            value = match (value, *segment) {
                (Value::Map(entries), Segment::Name(name)) => {
                    let at = position(entries, name)?;
                    &mut entries[at].1
                }
                (Value::List(items), Segment::Index(index)) => items.get_mut(index)?,
                _ => return None,
            };
        }
        Some(value)
    }

    /// Sets a key, and makes maps of the parents that are none.
    pub fn put(&mut self, key: &[Segment], value: Value) {
        let Some((&segment, rest)) = key.split_first() else {
            *self = value;
            return;
        };
        if let Segment::Name(name) = segment
            && self.get(&[segment]).is_none()
        {
            match self {
                Value::Map(entries) => entries.push((name, Value::NULL)),
                _ => *self = Value::Map(vec![(name, Value::NULL)]),
            }
        }
        if let Some(member) = self.get_mut(&[segment]) {
            member.put(rest, value);
        }
    }

    /// Removes a key, and returns its value.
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
            (Value::Scalar(Scalar::Text(own)), Value::Scalar(Scalar::Text(other))) => own == other,
            (Value::Scalar(own), Value::Scalar(other)) => own.to_string() == other.to_string(),
            _ => self == other,
        }
    }

    /// For finding it in a table: values that resemble each other have the same.
    pub fn spelling(&self) -> String {
        if let Value::Scalar(scalar) = self {
            return scalar.to_string();
        }
        let mut sorted = self.with_sorted_keys();
        sorted.each_scalar(&mut Key::default(), &mut |_, scalar| {
            // `-0.0` is equal to it.
            if *scalar == Scalar::Float(0.0) {
                *scalar = Scalar::Float(0.0);
            }
        });
        sorted.python()
    }

    /// Visits each scalar with its key.
    pub fn each_scalar(&mut self, key: &mut Key, visit: &mut impl FnMut(&Key, &mut Scalar)) {
        match self {
            Value::Scalar(scalar) => visit(key, scalar),
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    key.push(Segment::Index(index));
                    item.each_scalar(key, visit);
                    key.pop();
                }
            }
            Value::Map(entries) => {
                for (name, value) in entries {
                    key.push(Segment::Name(name.plain()));
                    value.each_scalar(key, visit);
                    key.pop();
                }
            }
        }
    }

    /// What JSON has no spelling for becomes a string.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Value::List(items) => items.iter().map(Value::to_json).collect(),
            Value::Map(entries) => {
                entries.iter().map(|(key, value)| (key.as_str(), value.to_json())).collect()
            }
            Value::Scalar(Scalar::Null) => serde_json::Value::Null,
            Value::Scalar(Scalar::Bool(flag)) => (*flag).into(),
            Value::Scalar(Scalar::Int(number)) => (*number).into(),
            Value::Scalar(Scalar::Big(digits)) => digits.parse::<f64>().ok().into(),
            Value::Scalar(Scalar::Float(number)) if number.is_finite() => (*number).into(),
            Value::Scalar(Scalar::Date(iso)) => iso.as_str().into(),
            Value::Scalar(other) => other.to_string().into(),
        }
    }

    /// Whether it is a list with an item that `resembles` this one.
    pub fn has_item(&self, item: &Value) -> bool {
        self.items().iter().any(|own| own.resembles(item))
    }

    /// Equal values are then written alike.
    pub fn with_sorted_keys(&self) -> Value {
        match self {
            Value::Scalar(_) => self.clone(),
            Value::List(items) => Value::List(items.iter().map(Value::with_sorted_keys).collect()),
            Value::Map(entries) => {
                let mut sorted = Vec::with_capacity(entries.len());
                for (name, member) in entries {
                    sorted.push((*name, member.with_sorted_keys()));
                }
                sorted.sort_by_key(|(name, _)| *name);
                Value::Map(sorted)
            }
        }
    }

    /// The same with each string and each name changed.
    pub fn with_texts(&self, change: &dyn Fn(&str) -> String) -> Value {
        match self {
            Value::Scalar(Scalar::Text(text)) => Value::text(&change(text)),
            Value::Scalar(_) => self.clone(),
            Value::List(items) => {
                Value::List(items.iter().map(|item| item.with_texts(change)).collect())
            }
            Value::Map(entries) => {
                let mut changed = Vec::new();
                for (name, member) in entries {
                    let name =
                        if name.is_typed() { *name } else { Name::new(&change(name.as_str())) };
                    changed.push((name, member.with_texts(change)));
                }
                Value::Map(changed)
            }
        }
    }

    /// Python's `str()`.
    pub fn python(&self) -> String {
        python::value_str(self)
    }

    /// Python's `==`, for which `1`, `1.0` and `True` are the same, at any depth.
    pub fn equals_in_python(&self, other: &Value) -> bool {
        python::are_equal(self, other)
    }
}

fn position(entries: &[(Name, Value)], name: Name) -> Option<usize> {
    position_of_name(entries.iter().map(|(key, _)| *key), name)
}

/// Which of a map's keys a name finds. Comparing pointers is far quicker than looking at each
/// key's type, so that is tried first.
pub fn position_of_name(mut keys: impl Iterator<Item = Name> + Clone, name: Name) -> Option<usize> {
    if let Some(found) = keys.clone().position(|key| key == name) {
        return Some(found);
    }
    let may_be_typed = !name.as_str().starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
    if !may_be_typed {
        return None;
    }
    keys.position(|key| key.plain() == name)
}

/// The order of a map's keys does not count.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        // A difference holds copies of both sides, so the plain cases are told without one.
        match (self, other) {
            (Value::Scalar(own), Value::Scalar(other)) => own == other,
            (Value::List(own), Value::List(other)) => own == other,
            (Value::Map(own), Value::Map(others)) if own.len() == others.len() => {
                first_difference(self, other).is_none()
            }
            _ => false,
        }
    }
}

//! Where two values differ.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::{Name, Value};
use crate::base::key::{Key, Segment};

#[derive(Clone, Debug)]
pub struct Difference {
    pub key: Key,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// For a reader: list items that have a `name` are matched by it, and other lists differ whole.
pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut report = |difference| {
        found.push(difference);
        ControlFlow::Continue(())
    };
    let mut walk = Walk { key: Key::default(), by_name: true, report: &mut report };
    let _ = walk.compare(Some(before), Some(after));
    found
}

/// For a proof: the order of list items counts.
pub fn first_difference(before: &Value, after: &Value) -> Option<Difference> {
    let mut report = |difference| ControlFlow::Break(Box::new(difference));
    let mut walk = Walk { key: Key::default(), by_name: false, report: &mut report };
    walk.compare(Some(before), Some(after)).break_value().map(|difference| *difference)
}

type Flow = ControlFlow<Box<Difference>>;

struct Walk<'a> {
    key: Key,
    by_name: bool,
    report: &'a mut dyn FnMut(Difference) -> Flow,
}

impl Walk<'_> {
    fn compare(&mut self, before: Option<&Value>, after: Option<&Value>) -> Flow {
        match (before, after) {
            (Some(Value::Scalar(old)), Some(Value::Scalar(new))) if old == new => {
                return Flow::Continue(());
            }
            (Some(Value::Map(old)), Some(Value::Map(new))) => {
                return self.members(old, new, |value| value, Segment::Name);
            }
            (Some(Value::List(old)), Some(Value::List(new))) => {
                if old == new {
                    return Flow::Continue(());
                }
                if let (true, Some(old), Some(new)) = (self.by_name, named(old), named(new)) {
                    return self.members(&old, &new, |value| *value, Segment::Named);
                }
            }
            _ => {}
        }
        let key = self.key.clone();
        (self.report)(Difference { key, before: before.cloned(), after: after.cloned() })
    }

    fn members<T>(
        &mut self,
        old: &[(Name, T)],
        new: &[(Name, T)],
        value: impl Fn(&T) -> &Value,
        segment: fn(Name) -> Segment,
    ) -> Flow {
        let mut enter = |name: Name, before: Option<&T>, after: Option<&T>| {
            self.key.push(segment(name.plain()));
            self.compare(before.map(&value), after.map(&value))?;
            self.key.pop();
            Flow::Continue(())
        };
        let aligned = old.iter().zip(new).take_while(|(old, new)| old.0 == new.0).count();
        for ((name, before), (_, after)) in old.iter().zip(new).take(aligned) {
            enter(*name, Some(before), Some(after))?;
        }
        let mut unmatched: HashMap<Name, &T> =
            new[aligned..].iter().map(|(name, after)| (*name, after)).collect();
        for (name, before) in &old[aligned..] {
            enter(*name, Some(before), unmatched.remove(name))?;
        }
        for (name, after) in new[aligned..].iter().filter(|(name, _)| unmatched.contains_key(name))
        {
            enter(*name, None, Some(after))?;
        }
        Flow::Continue(())
    }
}

/// The items by name, if each has one of its own.
fn named(items: &[Value]) -> Option<Vec<(Name, &Value)>> {
    let mut seen = HashSet::default();
    items.iter().map(|item| Some((item.name().filter(|name| seen.insert(*name))?, item))).collect()
}

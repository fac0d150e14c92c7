//! Where two values differ.

use std::borrow::Borrow;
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

/// For a reader: list items that have a `name` are matched by it, and other lists differ whole. So
/// does a list whose named items are in another order, beside what differs in those items.
pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    ValueComparer::run(CompareGoal::AllDifferences, before, after)
}

/// For a proof: the order of list items counts.
pub fn first_difference(before: &Value, after: &Value) -> Option<Difference> {
    ValueComparer::run(CompareGoal::FirstDifference, before, after).pop()
}

#[derive(Clone, Copy, PartialEq)]
enum CompareGoal {
    AllDifferences,
    FirstDifference,
}

struct ValueComparer {
    goal: CompareGoal,
    /// The key of the two values in hand.
    key: Key,
    found: Vec<Difference>,
}

impl ValueComparer {
    fn run(goal: CompareGoal, before: &Value, after: &Value) -> Vec<Difference> {
        let mut comparer = ValueComparer { goal, key: Key::default(), found: Vec::new() };
        let _ = comparer.compare(Some(before), Some(after));
        comparer.found
    }

    /// Breaks once the goal is reached.
    fn compare(&mut self, before: Option<&Value>, after: Option<&Value>) -> ControlFlow<()> {
        match (before, after) {
            (Some(Value::Scalar(old)), Some(Value::Scalar(new))) if old == new => {
                return ControlFlow::Continue(());
            }
            (Some(Value::Map(old)), Some(Value::Map(new))) => {
                return self.compare_members(old, new, Segment::Name);
            }
            (Some(Value::List(old)), Some(Value::List(new))) => {
                if old == new {
                    return ControlFlow::Continue(());
                }
                if self.goal == CompareGoal::AllDifferences
                    && let Some(old) = items_by_name(old)
                    && let Some(new) = items_by_name(new)
                {
                    if shared_names(&old, &new) != shared_names(&new, &old) {
                        self.record(before, after);
                    }
                    return self.compare_members(&old, &new, Segment::Named);
                }
            }
            _ => {}
        }
        self.record(before, after);
        match self.goal {
            CompareGoal::AllDifferences => ControlFlow::Continue(()),
            CompareGoal::FirstDifference => ControlFlow::Break(()),
        }
    }

    fn record(&mut self, before: Option<&Value>, after: Option<&Value>) {
        let key = self.key.clone();
        self.found.push(Difference { key, before: before.cloned(), after: after.cloned() });
    }

    fn compare_members<V: Borrow<Value>>(
        &mut self,
        old: &[(Name, V)],
        new: &[(Name, V)],
        segment: fn(Name) -> Segment,
    ) -> ControlFlow<()> {
        // Members are mostly in the same order, and those need no table.
        let mut aligned = 0;
        for ((name, before), (new_name, after)) in old.iter().zip(new) {
            if name != new_name {
                break;
            }
            aligned += 1;
            match (before.borrow(), after.borrow()) {
                (Value::Scalar(old), Value::Scalar(new)) if old == new => {}
                (before, after) => self.enter(segment(name.plain()), Some(before), Some(after))?,
            }
        }
        if aligned == old.len() && aligned == new.len() {
            return ControlFlow::Continue(());
        }
        let mut unmatched: HashMap<Name, &Value> =
            new[aligned..].iter().map(|(name, after)| (*name, after.borrow())).collect();
        for (name, before) in &old[aligned..] {
            self.enter(segment(name.plain()), Some(before.borrow()), unmatched.remove(name))?;
        }
        for (name, after) in &new[aligned..] {
            if unmatched.contains_key(name) {
                self.enter(segment(name.plain()), None, Some(after.borrow()))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn enter(
        &mut self,
        segment: Segment,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> ControlFlow<()> {
        self.key.push(segment);
        self.compare(before, after)?;
        self.key.pop();
        ControlFlow::Continue(())
    }
}

impl Value {
    /// The `name` of each item, if this is a list in which each has one of its own.
    pub fn item_names(&self) -> Option<Vec<Name>> {
        let Value::List(items) = self else { return None };
        Some(items_by_name(items)?.into_iter().map(|(name, _)| name).collect())
    }

    /// For two lists of named items: the names that both have, in the order of this one.
    pub fn names_shared_with(&self, other: &Value) -> Option<Vec<Name>> {
        let (Value::List(own), Value::List(other)) = (self, other) else { return None };
        Some(shared_names(&items_by_name(own)?, &items_by_name(other)?))
    }
}

fn shared_names(own: &[(Name, &Value)], other: &[(Name, &Value)]) -> Vec<Name> {
    let others: HashSet<Name> = other.iter().map(|(name, _)| *name).collect();
    own.iter().map(|(name, _)| *name).filter(|name| others.contains(name)).collect()
}

/// The items by name, if each has one of its own.
fn items_by_name(items: &[Value]) -> Option<Vec<(Name, &Value)>> {
    let mut seen = HashSet::default();
    let mut named = Vec::new();
    for item in items {
        let name = item.name()?;
        if !seen.insert(name) {
            return None;
        }
        named.push((name, item));
    }
    Some(named)
}

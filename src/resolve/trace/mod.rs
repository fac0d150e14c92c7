//! Resolves a view as `render` does, and keeps the merged tree with a log of how it came about. So
//! what is said of a value and its layers is what happened, and no second opinion.
//!
//! This file looks values up, and `layers` follows the layers down to a key. In an Airship site,
//! `site` does that.

mod layers;
mod site;

pub use layers::{Fate, SourceRead, TracedLayer};

use super::merge::{MergeLog, SlotContents, ValueRef};
use super::mode::Mode;
use super::{Hierarchy, Resolved, Resolver, View, results};
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::ValueType;
use crate::base::key::{Key, Segment};
use crate::syntax::yaml::Node;

/// An excerpt has so many values, and so many letters of each. That is more than a line shows.
const EXCERPT_SIZE: usize = 120;

pub struct Trace<'m> {
    /// Its parameters include `_reclass_`.
    pub resolved: Resolved,
    resolver: Resolver<'m>,
    log: MergeLog<'m>,
}

/// A member of a map or an item of a list.
#[derive(Clone, Copy)]
struct FoundChild<'m> {
    /// As the parent has it: a position from the start, or a name with its type.
    segment: Segment,
    value: ValueRef<'m>,
}

impl<'m> Trace<'m> {
    pub fn new(hierarchy: &'m Hierarchy, view: &'m View) -> Trace<'m> {
        let mode = Mode::Whole(hierarchy.inventory());
        let mut resolver = Resolver::for_full_run(&hierarchy.model, view, mode);
        resolver.tree.log = Some(Box::default());
        let resolved = results::run_and_copy(&mut resolver);
        let log = *resolver.tree.log.take().unwrap_or_default();
        Trace { resolved, resolver, log }
    }

    /// Whether a limit has stopped the resolver, so that no value can be trusted.
    pub fn is_cut_off(&self) -> bool {
        self.resolver.is_halted()
    }

    pub fn value(&mut self, key: &[Segment]) -> Option<&Value> {
        self.find(key)?;
        let exact = self.exact(key);
        self.resolved.parameters.get(&exact)
    }

    /// The key as the view has it, for as many levels as it does.
    fn exact(&mut self, key: &[Segment]) -> Key {
        let mut exact = Key(key.to_vec());
        let mut value = ValueRef::Slot(self.resolver.parameters());
        for segment in exact.iter_mut() {
            let Some(child) = self.child(value, *segment) else { break };
            (*segment, value) = (child.segment, child.value);
        }
        exact
    }

    /// A scalar, whole.
    pub fn scalar(&mut self, key: &[Segment]) -> Option<&Scalar> {
        let value = self.find(key)?;
        self.resolver.tree.scalar(value)
    }

    /// The start of a value. Its cost does not depend on the value's size.
    pub fn excerpt(&mut self, key: &[Segment]) -> Option<Value> {
        let value = self.find(key)?;
        let mut room = EXCERPT_SIZE;
        Some(self.copy_start(value, &mut room))
    }

    /// The start of what a document has written.
    pub fn excerpt_of(&self, node: &'m Node) -> Value {
        let mut room = EXCERPT_SIZE;
        self.copy_start(ValueRef::Source(node), &mut room)
    }

    fn find(&mut self, key: &[Segment]) -> Option<ValueRef<'m>> {
        let mut value = ValueRef::Slot(self.resolver.parameters());
        for &segment in key {
            value = self.child(value, segment)?.value;
        }
        Some(value)
    }

    fn child(&mut self, parent: ValueRef<'m>, segment: Segment) -> Option<FoundChild<'m>> {
        if self.is_cut_off() {
            return None;
        }
        if self.resolver.tree.type_of(parent) == Some(ValueType::List) {
            let index = self.item_position(parent, segment)?;
            let value = self.resolver.tree.list_item(parent, index.try_into().ok()?)?;
            return Some(FoundChild { segment: Segment::Index(index), value });
        }
        let member = self.resolver.tree.member_or_typed(parent, segment.as_name()?)?;
        Some(FoundChild { segment: Segment::Name(member.name), value: member.value })
    }

    /// A negative number counts from the end.
    fn item_position(&self, list: ValueRef<'m>, segment: Segment) -> Option<usize> {
        let number: isize = segment.to_string().trim().parse().ok()?;
        if number >= 0 {
            return Some(number.unsigned_abs());
        }
        let length = match self.resolver.tree.follow(list) {
            ValueRef::Source(node) => node.items().len(),
            ValueRef::Slot(slot) => match self.resolver.tree.contents(slot) {
                SlotContents::List(items) => items.len(),
                _ => 0,
            },
        };
        length.checked_add_signed(number)
    }

    fn copy_start(&self, value: ValueRef<'m>, room: &mut usize) -> Value {
        *room = room.saturating_sub(1);
        let tree = &self.resolver.tree;
        if let Some(scalar) = tree.scalar(value) {
            return match scalar {
                Scalar::Text(text) => Value::text(start_of(text)),
                Scalar::Open(text) => Value::Scalar(Scalar::Open(start_of(text).into())),
                _ => Value::Scalar(scalar.clone()),
            };
        }
        match tree.follow(value) {
            ValueRef::Source(node) if node.map().is_some() => {
                let entries = node.entries().iter();
                self.copy_members(entries.map(|own| (own.key, ValueRef::Source(&own.value))), room)
            }
            ValueRef::Source(node) => match node.as_str() {
                Some(text) => Value::text(start_of(text)),
                None => self.copy_items(node.items().iter().map(ValueRef::Source), room),
            },
            ValueRef::Slot(slot) => match tree.contents(slot) {
                SlotContents::Map(positions) => {
                    let members = positions.map(|position| tree.member_at(position));
                    self.copy_members(members.map(|member| (member.name, member.value)), room)
                }
                SlotContents::List(positions) => {
                    self.copy_items(positions.map(|position| tree.item_at(position)), room)
                }
                SlotContents::Scalar(_) | SlotContents::Unknown => Value::text("…"),
            },
        }
    }

    fn copy_members(
        &self,
        members: impl Iterator<Item = (Name, ValueRef<'m>)>,
        room: &mut usize,
    ) -> Value {
        let mut copied = Vec::new();
        for (name, member) in members {
            if *room == 0 {
                break;
            }
            let start = start_of(name.as_str());
            let name = if start.len() < name.as_str().len() { Name::new(start) } else { name };
            copied.push((name, self.copy_start(member, room)));
        }
        Value::Map(copied)
    }

    fn copy_items(&self, items: impl Iterator<Item = ValueRef<'m>>, room: &mut usize) -> Value {
        let mut copied = Vec::new();
        for item in items {
            if *room == 0 {
                break;
            }
            copied.push(self.copy_start(item, room));
        }
        Value::List(copied)
    }
}

fn start_of(text: &str) -> &str {
    text.char_indices().nth(EXCERPT_SIZE).map_or(text, |(end, _)| &text[..end])
}

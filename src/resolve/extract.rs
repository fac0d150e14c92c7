//! Copies values out of the tree, within the limits on expanded size.

use super::merge::{SlotContents, ValueRef};
use super::resolver::{CUT_OFF, Resolver};
use crate::base::data::Value;
use crate::base::limits;
use crate::syntax::yaml::Node;

/// Resolves what is still waiting in the value.
pub(super) fn copy_out<'m>(resolver: &mut Resolver<'m>, value: ValueRef<'m>) -> Value {
    copy_at_depth(resolver, value, 0)
}

fn copy_at_depth<'m>(resolver: &mut Resolver<'m>, value: ValueRef<'m>, depth: u32) -> Value {
    resolver.budget.enter_levels(depth);
    resolver.resolve_if_pending(value);
    resolver.budget.leave_levels(depth);
    let slot = match resolver.tree.follow(value) {
        ValueRef::Source(node) => return copy_source(resolver, value, node),
        ValueRef::Slot(slot) => slot,
    };
    resolver.tree.expand(slot);
    resolver.budget.spend_value();
    if depth > limits::VIEW_DEPTH || must_stop(resolver) || resolver.tree.is_full() {
        return cut_off(resolver, value);
    }
    match resolver.tree.contents(slot) {
        SlotContents::Map(positions) => {
            let mut entries = Vec::with_capacity(positions.len());
            for position in positions {
                let member = resolver.tree.member_at(position);
                entries.push((member.name, copy_at_depth(resolver, member.value, depth + 1)));
            }
            Value::Map(entries)
        }
        SlotContents::List(positions) => {
            let mut items = Vec::with_capacity(positions.len());
            for position in positions {
                let item = resolver.tree.item_at(position);
                items.push(copy_at_depth(resolver, item, depth + 1));
            }
            Value::List(items)
        }
        SlotContents::Scalar(scalar) => {
            resolver.budget.spend_text(scalar.as_str().map_or(0, str::len));
            Value::Scalar(scalar.clone())
        }
        SlotContents::Unknown => Value::Scalar(CUT_OFF),
    }
}

/// A document's subtree is counted only if references may have multiplied it.
fn copy_source<'m>(resolver: &mut Resolver<'m>, value: ValueRef<'m>, node: &Node) -> Value {
    if resolver.budget.has_shared_values() {
        if !must_stop(resolver) {
            resolver.budget.spend_subtree(node);
        }
        if must_stop(resolver) {
            return cut_off(resolver, value);
        }
    }
    node.to_value()
}

fn must_stop(resolver: &Resolver<'_>) -> bool {
    resolver.is_halted() || resolver.budget.is_spent_for_copies()
}

fn cut_off<'m>(resolver: &mut Resolver<'m>, value: ValueRef<'m>) -> Value {
    resolver.halt_for_size(value.slot().unwrap_or(resolver.parameters()));
    Value::Scalar(CUT_OFF)
}

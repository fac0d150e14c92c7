//! Through an alias or a merge key, one text stands for several keys. An edit of that text is made
//! only if all of them are to change, or if it sets a value where that is written.
//!
//! ```text
//! usual: &usual      set usual:port     changes `shop:port` too, as it would by hand
//!   port: 80         set shop:port      writes `port` into `shop`
//! shop:              remove shop:port   is refused
//!   <<: *usual
//! ```

use foldhash::{HashMap, HashSet};

use super::Refusal;
use super::tasks::Task;
use super::text::{SourceText, ValuePlace, started_by};
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::change::{Address, Operation};
use crate::model::SECTIONS;
use crate::syntax::yaml::{Entry, Node};

pub struct SortedSets<'a> {
    /// These are made as they are. Of those that set one text, only one is here.
    pub kept: Vec<&'a Operation>,
    /// For the keys that a merge key brings in.
    pub overrides: Vec<Task<'a>>,
}

pub fn sort_out_sets<'a>(
    text: &SourceText<'_>,
    operations: Vec<&'a Operation>,
) -> Result<SortedSets<'a>, Refusal> {
    let mut overrides = Vec::new();
    if operations.is_empty() || !text.anchors().has_aliases() {
        return Ok(SortedSets { kept: operations, overrides });
    }
    let mut set_in_place: HashMap<Span, &Value> = HashMap::default();
    for operation in &operations {
        if let Operation::Set { target, value } = operation
            && let Some(node) = text.node(target).filter(|_| borrowed_from(text, target).is_none())
        {
            set_in_place.insert(node.span, &value.value);
        }
    }

    let mut kept = Vec::new();
    let mut through_aliases = Vec::new();
    for operation in operations {
        let Operation::Set { target, value } = operation else {
            kept.push(operation);
            continue;
        };
        let is_set_there = |node: &Node| set_in_place.get(&node.span) == Some(&&value.value);
        let Some(node) = text.node(target) else {
            kept.push(operation);
            continue;
        };
        let borrowed = borrowed_from(text, target);
        let follows_anchor = node.alias && anchored_value(text, target).is_some_and(is_set_there);
        if follows_anchor || (borrowed.is_some() && is_set_there(node)) {
            continue;
        }
        match borrowed {
            None => kept.push(operation),
            Some(Borrowed::LastKey) => overrides.push(Task::Override(target, value.into())),
            Some(Borrowed::Parent) => through_aliases.push(operation),
        }
    }

    check(text, through_aliases.iter().copied())?;
    let mut seen = HashSet::default();
    through_aliases.retain(|operation| {
        let node = operation.target().and_then(|target| text.node(target));
        seen.insert(node.map(|node| node.span))
    });
    kept.extend(through_aliases);
    Ok(SortedSets { kept, overrides })
}

fn anchored_value<'a>(text: &SourceText<'a>, alias: &Address) -> Option<&'a Node> {
    Some(ValuePlace::find(text, alias)?.followed(text)?.node())
}

/// What is written elsewhere, on the way to a key.
enum Borrowed {
    /// A merge key brings the key into a map that is written in its place.
    LastKey,
    Parent,
}

fn borrowed_from(text: &SourceText<'_>, address: &Address) -> Option<Borrowed> {
    let mut node = text.file().root(address.document)?;
    for (level, segment) in address.key.iter().enumerate() {
        if node.alias {
            return Some(Borrowed::Parent);
        }
        if node.entry(&[*segment]).is_some_and(|entry| !is_written_in(node, entry)) {
            let is_last = level + 1 == address.key.len();
            return Some(if is_last { Borrowed::LastKey } else { Borrowed::Parent });
        }
        node = node.get(&[*segment])?;
    }
    None
}

pub fn is_written_in(map: &Node, entry: &Entry) -> bool {
    let started = started_by(map, entry.key_span.range().start);
    map.written()[..started].last().is_some_and(|own| own.key_span == entry.key_span)
}

/// Refuses operations that would change a key that none of them is about.
pub fn check<'a>(
    text: &SourceText<'_>,
    operations: impl Iterator<Item = &'a Operation>,
) -> Result<(), Refusal> {
    let mut documents: HashMap<usize, EditedTexts> = HashMap::default();
    for operation in operations {
        let Some(target) = operation.target().filter(|_| text.anchors().has_aliases()) else {
            continue;
        };
        let edited = documents.entry(target.document).or_default();
        match operation {
            Operation::Insert { .. }
            | Operation::InsertAt { .. }
            | Operation::InsertItems { .. } => {
                edited.add_new(text, target, operation);
            }
            Operation::MoveKey { to, .. } => {
                edited.add_member(text, target);
                edited.add_new(text, &target.with_key(to.clone()), operation);
            }
            Operation::Set { .. }
            | Operation::Restate { .. }
            | Operation::WrapInList { .. }
            | Operation::Remove { .. } => edited.add_member(text, target),
            _ => {}
        }
    }

    let mut positions: Vec<usize> = documents.keys().copied().collect();
    positions.sort_unstable();
    for position in positions {
        let Some(root) = text.file().root(position) else { continue };
        documents[&position].check_below(text, root, &mut Key::default())?;
    }
    Ok(())
}

/// The parts of a document's text that are edited, each with a key for whose sake it is.
#[derive(Default)]
struct EditedTexts {
    /// By the span of the key or the item.
    members: HashMap<Span, Key>,
    /// The new members of the collection that starts at each offset.
    new_members: HashMap<usize, Vec<Key>>,
    wanted: HashSet<Key>,
}

impl EditedTexts {
    fn add_member(&mut self, text: &SourceText<'_>, target: &Address) {
        if let Some(member) = ValuePlace::find(text, target).and_then(|place| place.holder()) {
            self.members.insert(member.identity(), target.key.clone());
        }
        self.wanted.insert(target.key.clone());
    }

    fn add_new(&mut self, text: &SourceText<'_>, target: &Address, operation: &Operation) {
        let levels = match operation {
            Operation::InsertItems { .. } => target.key.len().saturating_sub(1),
            _ => text.existing_levels(target),
        };
        let first_new = target.first_levels(levels + 1).key;
        if levels < target.key.len()
            && let Some(start) =
                text.node(&target.first_levels(levels)).map(|node| start(text, node))
        {
            self.new_members.entry(start).or_default().push(first_new.clone());
        }
        self.wanted.insert(first_new);
    }

    fn check_below(
        &self,
        text: &SourceText<'_>,
        node: &Node,
        key: &mut Key,
    ) -> Result<(), Refusal> {
        self.check_new_members(text, node, key)?;
        for entry in node.entries() {
            // Other keys at the top of a class only hold anchors, since reclass does not read them.
            if !key.is_empty()
                || text.file().is_standalone()
                || SECTIONS.contains(&entry.key.as_str())
            {
                key.push(Segment::Name(entry.name));
                self.check_member(text, entry.key_span, &entry.value, key)?;
                key.pop();
            }
        }
        for (index, item) in node.items().iter().enumerate() {
            key.push(Segment::Index(index));
            self.check_member(text, item.span, item, key)?;
            key.pop();
        }
        Ok(())
    }

    fn check_member(
        &self,
        text: &SourceText<'_>,
        identity: Span,
        value: &Node,
        key: &mut Key,
    ) -> Result<(), Refusal> {
        if self.wanted.contains(key) {
            return Ok(());
        }
        if let Some(edited) = self.members.get(&identity) {
            return Err(refusal(text, edited, key));
        }
        self.check_below(text, value, key)
    }

    /// A new key of a map also shows in each map that merges it, unless that has the key.
    fn check_new_members(
        &self,
        text: &SourceText<'_>,
        node: &Node,
        key: &Key,
    ) -> Result<(), Refusal> {
        if self.new_members.is_empty() || !node.is_collection() {
            return Ok(());
        }
        for source in merged_maps(node).chain([node]) {
            for new in self.new_members.get(&start(text, source)).into_iter().flatten() {
                let last = &new[new.len() - 1..];
                let here = key.join(last);
                if node.entry(last).is_none() && !self.wanted.contains(&here) {
                    return Err(refusal(text, new, &here));
                }
            }
        }
        Ok(())
    }
}

/// Where a value is written, or the value that an alias stands for.
fn start(text: &SourceText<'_>, node: &Node) -> usize {
    let anchor = if node.alias { text.anchors().anchor_of(node) } else { None };
    anchor.unwrap_or(node.span.range().start)
}

/// The maps that the merge keys of a map bring in.
pub fn merged_maps(map: &Node) -> impl Iterator<Item = &Node> {
    let merge_keys = map.written().iter().filter(|entry| entry.is_merge_key());
    merge_keys.flat_map(|entry| entry.value.list().unwrap_or(std::slice::from_ref(&entry.value)))
}

/// Names the keys as a step does.
fn refusal(text: &SourceText<'_>, key: &Key, other: &Key) -> Refusal {
    let shown = |key: &Key| match key.split_first() {
        Some((first, rest))
            if !text.file().is_standalone() && *first == Segment::name("parameters") =>
        {
            Key(rest.to_vec())
        }
        _ => key.clone(),
    };
    Refusal::SharedThroughAlias { key: shown(key), other: shown(other) }
}

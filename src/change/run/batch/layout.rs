//! Whether the edits of several steps in one document give the same bytes at once as in turn.
//!
//! Each step has its keys to itself, with the parents that it makes or empties. Steps may share a
//! map that stays, as long as it is the same to each of them where a new key goes.

use foldhash::HashMap;

use super::list_gaps::{self, ListGap, ListGaps};
use super::plain_edits::has_line_break;
use super::tidiness::{can_end_anywhere, is_tidy, may_change_end};
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::change::Operation;
use crate::change::key_set::KeySet;
use crate::model::File;
use crate::rules::Position;
use crate::syntax::yaml::{Node, Style};

/// What the steps so far do to a document. All keys start at its root.
#[derive(Default)]
pub struct DocumentLayout {
    steps: usize,
    is_tidy: Option<bool>,
    can_end_anywhere: Option<bool>,
    taken: KeySet,
    /// How many members leave each collection.
    leaving: HashMap<Key, usize>,
    /// How many times each list has got items.
    insertions: HashMap<Key, usize>,
    gaps: ListGaps,
    /// How the latest new key came into each map.
    arrivals: HashMap<Key, KeyArrival>,
    effects: LayoutEffects,
}

/// In the order in which the editor makes them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum KeyArrival {
    Added,
    Moved,
    Inherited,
}

#[derive(Clone, Copy, Default)]
struct LayoutEffects {
    moves_lines: bool,
    /// It matters only in a file with no last line break.
    changes_end: bool,
    /// Where the last member of a map ends depends on which one that is.
    loses_last: bool,
    gains_last: bool,
    /// A new list takes the style of the file's first one.
    loses_list: bool,
    gains_list: bool,
}

/// The parents that a step changes beside its own keys.
#[derive(Default)]
pub struct ChangedParents {
    /// They are made or emptied.
    pub reshaped: Vec<Key>,
    /// They become maps with keys, and were something else.
    pub replaced: Vec<Key>,
}

impl DocumentLayout {
    /// Adds the operations of the next step, or returns `None` and is of no further use.
    pub fn admit(&mut self, file: &File, operations: &[&Operation]) -> Option<ChangedParents> {
        let mut step = StepLayout {
            file,
            root: file.root(0)?,
            layout: self,
            taken: Vec::new(),
            effects: LayoutEffects::default(),
            parents: ChangedParents::default(),
        };
        for operation in operations {
            step.add(operation)?;
        }
        let StepLayout { taken, effects: own, parents, .. } = step;

        let earlier = self.effects;
        let needs_tidy_file = self.steps > 0 && (earlier.moves_lines || own.moves_lines);
        let needs_any_end = needs_tidy_file && (earlier.changes_end || own.changes_end);
        if taken.iter().any(|key| self.taken.overlaps(key))
            || (earlier.loses_last && own.gains_last)
            || (earlier.gains_last && own.loses_last)
            || (earlier.loses_list && own.gains_list)
            || (earlier.gains_list && own.loses_list)
            || (needs_tidy_file && !*self.is_tidy.get_or_insert_with(|| is_tidy(file.text())))
            || (needs_any_end
                && !*self.can_end_anywhere.get_or_insert_with(|| can_end_anywhere(file.text())))
        {
            return None;
        }
        taken.iter().for_each(|key| self.taken.insert(key));
        self.gaps.finish_step(operations.iter().copied());
        self.steps += 1;
        self.effects = LayoutEffects {
            moves_lines: earlier.moves_lines || own.moves_lines,
            changes_end: earlier.changes_end || own.changes_end,
            loses_last: earlier.loses_last || own.loses_last,
            gains_last: earlier.gains_last || own.gains_last,
            loses_list: earlier.loses_list || own.loses_list,
            gains_list: earlier.gains_list || own.gains_list,
        };
        Some(parents)
    }
}

struct StepLayout<'a> {
    file: &'a File,
    root: &'a Node,
    layout: &'a mut DocumentLayout,
    taken: Vec<Key>,
    effects: LayoutEffects,
    parents: ChangedParents,
}

impl StepLayout<'_> {
    fn add(&mut self, operation: &Operation) -> Option<()> {
        let key = &operation.target()?.key;
        self.require_unshared(key)?;
        let old = self.root.get(key);
        self.effects.changes_end |= may_change_end(self.root, operation);
        match operation {
            // Several steps may each rewrite their references in one string.
            Operation::RewriteString { .. } => return Some(()),
            Operation::MarkOverride { .. } | Operation::UnmarkOverride { .. } => {}
            Operation::Set { value, .. } => self.set(key, old, &value.value),
            Operation::WrapInList { .. } => self.write(key, &Value::List(Vec::new())),
            Operation::InsertItems { items, .. } => {
                self.write(&key.parent(), &items.value);
                self.effects.gains_last |= old.is_none();
                return self.insert_items(key);
            }
            Operation::InsertAt { value, placement, .. } => {
                if !placement.comment.is_empty() {
                    self.take_flow_around(key);
                }
                self.write(key, &value.value);
                self.arrive(key, KeyArrival::Added)?;
                if let Some(Position::Before(name)) = placement.position {
                    self.take_maps_that_start_with(name, key);
                }
            }
            Operation::Insert { value, .. } => {
                self.write(key, &value.value);
                self.arrive(key, KeyArrival::Inherited)?;
            }
            Operation::Remove { .. } => self.leave(key),
            Operation::MoveKey { to, .. } => {
                self.require_unshared(to)?;
                self.taken.push(to.clone());
                if to.parent() != key.parent() || self.root.get(to).is_some() {
                    self.take_flow_around(to);
                    self.leave(key);
                    self.arrive(to, KeyArrival::Moved)?;
                }
            }
            _ => return None,
        }
        self.taken.push(key.clone());
        Some(())
    }

    /// An anchor, an alias, a merge key or a duplicate ties a key to others.
    fn require_unshared(&self, key: &Key) -> Option<()> {
        let is_tied = |node: &Node| {
            node.is_shared(self.file.text())
                || node.map().is_some_and(|map| map.is_irregular() || map.is_layered())
        };
        let mut parents = (0..key.len()).filter_map(|length| self.root.get(&key[..length]));
        let mut is_free = !parents.any(is_tied);
        if let Some(own) = self.root.get(key) {
            is_free &= !own.holds_alias();
            own.each_written(&mut |node| is_free &= !is_tied(node));
        }
        is_free.then_some(())
    }

    fn set(&mut self, key: &Key, old: Option<&Node>, new: &Value) {
        let is_word = old.is_some_and(|old| !old.is_collection() && self.is_on_one_line(old));
        if is_word && new.scalar().is_some() && !has_line_break(new) {
            return;
        }
        if let Some(old) = old.filter(|old| old.is_collection()) {
            self.effects.loses_last = true;
            // A list that stays one keeps its style, and so needs no other.
            if old.list().is_some() && is_flat_list(new) && !old.items().is_empty() {
                return self.change_lines(key, new);
            }
            self.effects.loses_list |= sets_style(old);
        }
        self.write(key, new);
    }

    fn write(&mut self, key: &Key, value: &Value) {
        let extends_list = self.root.get(key).is_some_and(|old| !old.items().is_empty());
        let has_no_inner_list = !value.items().is_empty() && !value.items().iter().any(holds_list);
        self.effects.gains_list |= holds_list(value) && !(extends_list && has_no_inner_list);
        self.change_lines(key, value);
    }

    /// Several steps may add to one list, where `list_order` keeps their order. The first items in a
    /// gap go beside an old one, which no earlier step may have taken.
    fn insert_items(&mut self, before: &Key) -> Option<()> {
        let list = before.parent();
        let ListGap { before, is_new } = self.layout.gaps.open(before);
        let neighbour = list_gaps::item_on_left(&before).unwrap_or(before);
        if is_new && self.layout.taken.overlaps(&neighbour) {
            return None;
        }
        // A comment between brackets can make the editor open them up, which changes how the next item is written.
        let may_have_comment = |own: &Node| {
            !self.is_on_one_line(own) && self.file.text()[own.span.range()].contains('#')
        };
        if self.root.get(&list).is_some_and(|own| own.style == Style::Flow && may_have_comment(own))
        {
            self.taken.push(list.clone());
        }
        // An index past the old items, so that it overlaps only the list as a whole.
        let length = self.root.get(&list).map_or(0, |own| own.items().len());
        let earlier = self.layout.insertions.entry(list.clone()).or_default();
        self.taken.push(list.join(&[Segment::Index(length + *earlier)]));
        *earlier += 1;
        Some(())
    }

    fn change_lines(&mut self, key: &Key, value: &Value) {
        self.move_lines_at(key);
        if !has_line_break(value) {
            return;
        }
        self.take_flow_around(key);
        // A file that has once ended in a block scalar keeps the line break that it got for it.
        if !self.file.text().ends_with('\n') {
            let whole_document = Key::default();
            self.taken.push(whole_document);
        }
    }

    fn move_lines_at(&mut self, key: &Key) {
        self.effects.moves_lines = true;
        if self.flow_around(key).is_some_and(|(_, flow)| !self.is_on_one_line(flow)) {
            self.take_flow_around(key);
        }
    }

    fn leave(&mut self, key: &Key) {
        let parent_key = key.parent();
        let (Some(parent), Some(own)) = (self.root.get(&parent_key), self.root.get(key)) else {
            return;
        };
        self.move_lines_at(key);
        let last = parent.written().last().map(|entry| &entry.value).or(parent.items().last());
        self.effects.loses_last |= last.is_some_and(|last| std::ptr::eq(last, own));
        self.effects.loses_list |= sets_style(own);

        let leaving = self.layout.leaving.entry(parent_key.clone()).or_default();
        *leaving += 1;
        if *leaving == parent.written().len() + parent.items().len() {
            self.effects.loses_list |= parent.list().is_some();
            self.taken.push(parent_key.clone());
            self.parents.reshaped.push(parent_key.clone());
            if !parent_key.is_empty() {
                self.leave(&parent_key);
            }
        }
    }

    fn arrive(&mut self, key: &Key, arrival: KeyArrival) -> Option<()> {
        self.move_lines_at(key);
        let levels = key.prefixes().take_while(|start| self.root.get(start).is_some()).count();
        if levels == key.len() {
            return Some(());
        }
        let parent = Key(key[..levels].to_vec());
        if self.root.get(&parent)?.entries().is_empty() {
            self.taken.push(parent.clone());
            self.parents.replaced.push(parent);
            return Some(());
        }
        if levels + 1 < key.len() {
            let outermost = Key(key[..=levels].to_vec());
            self.effects.gains_last = true;
            self.taken.push(outermost.clone());
            self.parents.reshaped.push(outermost);
        }
        let earlier = self.layout.arrivals.insert(parent, arrival);
        earlier.is_none_or(|earlier| earlier <= arrival).then_some(())
    }

    /// A key that goes before the first one goes above all comments, and the next would go below.
    fn take_maps_that_start_with(&mut self, name: Name, key: &Key) {
        for parent in (0..key.len()).map(|length| &key[..length]) {
            let first = self.root.get(parent).and_then(|map| map.written().first());
            if first.is_some_and(|first| first.name == name) {
                self.taken.push(Key(parent.to_vec()));
            }
        }
    }

    /// The outermost parent in flow style, with the length of its key.
    fn flow_around(&self, key: &[Segment]) -> Option<(usize, &Node)> {
        let mut parents =
            (0..key.len()).filter_map(|length| Some((length, self.root.get(&key[..length])?)));
        parents.find(|(_, node)| node.is_collection() && node.style == Style::Flow)
    }

    /// For an edit that may give all of that parent another layout.
    fn take_flow_around(&mut self, key: &Key) {
        if let Some((length, _)) = self.flow_around(key) {
            self.taken.push(Key(key[..length].to_vec()));
        }
    }

    fn is_on_one_line(&self, node: &Node) -> bool {
        let lines = self.file.lines();
        lines.line(node.span.start) == lines.line(node.span.end)
    }
}

/// Whether it holds a list in block style.
fn sets_style(node: &Node) -> bool {
    let mut found = false;
    node.each_written(&mut |own| found |= own.list().is_some() && own.style != Style::Flow);
    found
}

fn is_flat_list(value: &Value) -> bool {
    !value.items().is_empty() && value.items().iter().all(|item| item.scalar().is_some())
}

fn holds_list(value: &Value) -> bool {
    matches!(value, Value::List(_)) || value.entries().iter().any(|(_, member)| holds_list(member))
}

//! Takes the difference between two states of a file apart, into the smallest things that a step
//! can bring about.

use foldhash::{HashMap, HashSet};
use similar::DiffTag;

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::slices;
use crate::base::span::{DocId, FileId, Span};
use crate::model::{Document, Model};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Node, emit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DocPart {
    /// The name of the class.
    Name,
    Data,
    Includes,
    Applications,
    /// A section that no step edits.
    Section,
    /// All of a template, or of a stream that has gained or lost a document.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DetailKind {
    Added,
    Removed,
    Changed,
    ItemAdded,
    ItemRemoved,
    /// How a key is written: the `~` or `=` before it, or in a document its type.
    Prefix,
}

impl DetailKind {
    fn is_item(self) -> bool {
        matches!(self, DetailKind::ItemAdded | DetailKind::ItemRemoved)
    }
}

/// A key is added, removed or changed at a leaf: a scalar, a list or an empty map.
#[derive(Clone)]
pub struct Detail {
    pub doc: DocId,
    pub part: DocPart,
    pub kind: DetailKind,
    /// For an item, the key of its list.
    pub key: Key,
    pub old: Option<Node>,
    pub new: Option<Node>,
    /// In the new text if there is a `new`, and else in the old one.
    pub line: usize,
    /// An item's position in the list that has it.
    pub position: usize,
    /// The items that take each other's place in a list have the same number.
    pub hunk: usize,
    /// What stays the same while steps change other things in the file.
    pub identity: String,
}

impl Detail {
    pub fn is(&self, part: DocPart, kind: DetailKind) -> bool {
        self.part == part && self.kind == kind
    }

    pub fn is_item(&self) -> bool {
        self.kind.is_item()
    }

    pub fn is_below(&self, doc: DocId, key: &[Segment]) -> bool {
        self.doc == doc && self.part == DocPart::Data && self.key.starts_with(key)
    }

    pub fn old_text(&self) -> Option<&str> {
        self.old.as_ref()?.as_str()
    }

    pub fn new_text(&self) -> Option<&str> {
        self.new.as_ref()?.as_str()
    }

    /// The new text, or the old one of what is removed.
    pub fn text(&self) -> Option<&str> {
        self.new_text().or(self.old_text())
    }
}

pub fn identities(details: &[Detail]) -> HashSet<&str> {
    details.iter().map(|detail| detail.identity.as_str()).collect()
}

/// Equal values, and only those, have the same one.
pub fn fingerprint(node: &Node) -> String {
    emit::fingerprint(&node.to_value())
}

/// Unlike `Node::get`, this finds a list item by its name too.
pub fn node_at<'m>(model: &'m Model, doc: DocId, key: &[Segment]) -> Option<&'m Node> {
    let mut node = model[doc].data.as_ref()?;
    for segment in key {
        node = match *segment {
            Segment::Named(name) => node.items().iter().find(|item| name_of(item) == Some(name))?,
            other => node.get(&[other])?,
        };
    }
    Some(node)
}

/// A name that a key pattern can select the item by.
pub fn name_of(item: &Node) -> Option<Name> {
    let name = item.field("name")?.value.as_str()?;
    (!name.contains([']', '$']) && name == name.trim()).then(|| Name::new(name))
}

/// Null that is written as nothing, as is left when the last line below a key is deleted.
pub fn is_blank(node: &Node) -> bool {
    node.is_null() && node.span.range().is_empty()
}

pub fn has_members(node: &Node) -> bool {
    !node.entries().is_empty() || !node.items().is_empty()
}

/// In the order of the new text. The two models have the same ids.
pub fn between(old: &Model, new: &Model, file: FileId) -> Vec<Detail> {
    let doc = DocId::first(file);
    let mut finder = DetailFinder { old, new, doc, part: DocPart::Name, found: Vec::new() };
    let (before, after) = (&old[file], &new[file]);
    if before.path() != after.path() {
        let names = [before.name, after.name].map(|name| finder.name_node(name, Span::default()));
        finder.push(DetailKind::Changed, &Key::default(), Some(&names[0]), Some(&names[1]));
    }
    let is_template = before.is_template() || after.is_template();
    if is_template || old.documents(file).count() != new.documents(file).count() {
        if before.text() != after.text() {
            finder.part = DocPart::Text;
            finder.push(DetailKind::Changed, &Key::default(), None, None);
        }
        return finder.found;
    }
    for doc in new.documents(file) {
        finder.doc = doc;
        finder.compare_documents(&old[doc], &new[doc]);
    }
    finder.found
}

struct DetailFinder<'a> {
    old: &'a Model,
    new: &'a Model,
    doc: DocId,
    part: DocPart,
    found: Vec<Detail>,
}

impl DetailFinder<'_> {
    fn name_node(&self, name: Name, span: Span) -> Node {
        Node::from_value_at(&Value::text(name.as_str()), self.new.syntax(), span)
    }

    fn compare_documents(&mut self, old: &Document, new: &Document) {
        let root = Key::default();
        self.part = DocPart::Includes;
        let [before, after] = [old, new].map(|document| {
            let includes = document.includes.iter();
            includes.map(|include| self.name_node(include.name, include.span)).collect::<Vec<_>>()
        });
        self.compare_lists(&root, &before, &after);

        if !new.is_standalone() {
            self.compare_applications(old, new);
            self.compare_other_sections(old, new);
        }

        self.part = DocPart::Data;
        let [before, after] = [old, new].map(|document| document.data.as_ref());
        match (before, after) {
            (Some(before), Some(after)) if before.map().is_none() || after.map().is_none() => {
                self.compare(&root, before, after);
            }
            _ => self.compare_maps(&root, before, after),
        }
    }

    /// Their order is left aside.
    fn compare_applications(&mut self, old: &Document, new: &Document) {
        self.part = DocPart::Applications;
        let [before, after] = [old, new]
            .map(|document| document.section("applications").map_or(&[][..], Node::items));
        let lacks =
            |list: &[Node], item: &Node| !list.iter().any(|own| own.as_str() == item.as_str());
        for item in before.iter().filter(|item| lacks(after, item)) {
            self.push(DetailKind::ItemRemoved, &Key::default(), Some(item), None);
        }
        for item in after.iter().filter(|item| lacks(before, item)) {
            self.push(DetailKind::ItemAdded, &Key::default(), None, Some(item));
        }
    }

    fn compare_other_sections(&mut self, old: &Document, new: &Document) {
        self.part = DocPart::Section;
        let roots = old.root.iter().chain(&new.root);
        let mut names: Vec<Name> = roots.flat_map(Node::entries).map(|entry| entry.key).collect();
        names.retain(|name| !["classes", "applications", "parameters"].contains(&name.as_str()));
        names.sort();
        names.dedup();
        for name in names {
            let (before, after) = (old.section(name.as_str()), new.section(name.as_str()));
            if before.map(fingerprint) != after.map(fingerprint) {
                self.push(DetailKind::Changed, &Key::of(&[name]), before, after);
            }
        }
    }

    fn compare(&mut self, key: &Key, old: &Node, new: &Node) {
        let (was_map, is_map) = (!old.entries().is_empty(), !new.entries().is_empty());
        if old.list().is_some() && (new.list().is_some() || (is_blank(new) && has_members(old))) {
            self.compare_lists(key, old.items(), new.items());
        } else if (was_map && (new.map().is_some() || is_blank(new)))
            || (is_map && (old.map().is_some() || is_blank(old)))
        {
            self.compare_maps(key, Some(old), Some(new));
        } else if was_map || is_map {
            self.push_leaves(DetailKind::Removed, key, old);
            self.push_leaves(DetailKind::Added, key, new);
        } else if old.to_value() != new.to_value() {
            self.push(DetailKind::Changed, key, Some(old), Some(new));
        }
    }

    fn compare_maps(&mut self, key: &Key, old: Option<&Node>, new: Option<&Node>) {
        for entry in old.map_or(&[][..], Node::entries) {
            if same_entry(new, entry).is_none() {
                self.push_leaves(DetailKind::Removed, &key.child(entry.name), &entry.value);
            }
        }
        for entry in new.map_or(&[][..], Node::entries) {
            let inner = key.child(entry.name);
            let earlier = same_entry(old, entry);
            // To reclass, `80` and `'80'` are one key.
            let has_other_type = self.new[self.doc].is_standalone()
                && earlier.is_some_and(|earlier| earlier.key != entry.key);
            if has_other_type
                || earlier.map_or(Prefix::None, |earlier| earlier.prefix) != entry.prefix
            {
                self.push_prefix(&inner, entry);
            }
            match earlier {
                Some(earlier) => self.compare(&inner, &earlier.value, &entry.value),
                None => self.push_leaves(DetailKind::Added, &inner, &entry.value),
            }
        }
    }

    fn compare_lists(&mut self, key: &Key, old: &[Node], new: &[Node]) {
        let [before, after] = [old, new].map(labels);
        let operations = slices::differences(&before, &after);
        for (hunk, operation) in operations.iter().enumerate() {
            let (tag, old_ones, new_ones) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                for (earlier, later) in old_ones.zip(new_ones) {
                    if let ItemLabel::Named(name) = after[later] {
                        self.compare(
                            &key.join(&[Segment::Named(name)]),
                            &old[earlier],
                            &new[later],
                        );
                    }
                }
                continue;
            }
            for position in old_ones {
                let detail = self.detail(DetailKind::ItemRemoved, key, Some(&old[position]), None);
                self.found.push(Detail { position, hunk, ..detail });
            }
            for position in new_ones {
                let detail = self.detail(DetailKind::ItemAdded, key, None, Some(&new[position]));
                self.found.push(Detail { position, hunk, ..detail });
            }
        }
    }

    fn push_leaves(&mut self, kind: DetailKind, key: &Key, node: &Node) {
        if node.entries().is_empty() && kind == DetailKind::Added {
            self.push(kind, key, None, Some(node));
        } else if node.entries().is_empty() {
            self.push(kind, key, Some(node), None);
        }
        for entry in node.entries() {
            let inner = key.child(entry.name);
            if kind == DetailKind::Added && entry.prefix != Prefix::None {
                self.push_prefix(&inner, entry);
            }
            self.push_leaves(kind, &inner, &entry.value);
        }
    }

    fn push_prefix(&mut self, key: &Key, entry: &Entry) {
        let written = self.name_node(entry.key, entry.key_span);
        self.push(DetailKind::Prefix, key, None, Some(&written));
    }

    fn push(&mut self, kind: DetailKind, key: &Key, old: Option<&Node>, new: Option<&Node>) {
        self.found.push(self.detail(kind, key, old, new));
    }

    fn detail(
        &self,
        kind: DetailKind,
        key: &Key,
        old: Option<&Node>,
        new: Option<&Node>,
    ) -> Detail {
        let (doc, part) = (self.doc, self.part);
        let model = if new.is_some() { self.new } else { self.old };
        let mut span = new.or(old).map_or(Span::default(), |node| node.span);
        if part == DocPart::Data && !kind.is_item() {
            span = entry_at(model, doc, key).map_or(span, |entry| entry.key_span);
        }
        let line = model.file(doc).lines().line(span.start);
        let values = [old, new].map(|node| node.map(fingerprint));
        let identity = format!("{doc:?} {part:?} {kind:?} {key:?} {values:?}");
        let (key, old, new) = (key.clone(), old.cloned(), new.cloned());
        Detail { doc, part, kind, key, old, new, line, position: 0, hunk: 0, identity }
    }
}

pub fn entry_at<'m>(model: &'m Model, doc: DocId, key: &[Segment]) -> Option<&'m Entry> {
    let (last, parent) = key.split_last()?;
    node_at(model, doc, parent)?.entry(&[*last])
}

/// A map may have both `k` and `~k`.
fn same_entry<'n>(node: Option<&'n Node>, entry: &Entry) -> Option<&'n Entry> {
    let map = node?.map()?;
    map.all(entry.name).find(|own| own.key == entry.key).or(map.get(entry.name))
}

/// What a list item is known by in both states of its list.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum ItemLabel {
    Named(Name),
    Content(String),
}

fn labels(items: &[Node]) -> Vec<ItemLabel> {
    let mut counts = HashMap::<Name, usize>::default();
    for name in items.iter().filter_map(name_of) {
        *counts.entry(name).or_default() += 1;
    }
    let label = |item| match name_of(item).filter(|name| counts[name] == 1) {
        Some(name) => ItemLabel::Named(name),
        None => ItemLabel::Content(fingerprint(item)),
    };
    items.iter().map(label).collect()
}

//! The edited file that makes a view get a value differently in two revisions.
//!
//! It is the file that writes the value differently, or that starts or stops including the class
//! which writes it. Where the same text is written on both sides, the references in it are followed.

use foldhash::{HashMap, HashSet};

use super::causes::{EngineSide, differing_part};
use crate::analysis::explain::targets;
use crate::analysis::section::{self, NameList};
use crate::base::data::{Difference, Name, Value, differences};
use crate::base::key::{self, Key};
use crate::base::limits;
use crate::base::span::{DocId, DocSpan};
use crate::model::{Document, Model};
use crate::resolve::trace::{Fate, TracedLayer};
use crate::resolve::{Hierarchy, View, provenance};

/// So many of the references in one string are looked at.
const MOST_READS: usize = 100;
const OLD: usize = 0;
const NEW: usize = 1;

/// One view in both revisions. Each pair is the old side and then the new one.
pub(super) struct FileBlame<'m> {
    hierarchies: [&'m Hierarchy; 2],
    views: [&'m View; 2],
    sides: [EngineSide<'m>; 2],
    /// The classes of each side, by name.
    classes: [HashMap<Name, DocId>; 2],
    /// The layers of each side that the other lacks or has in another state, in merge order.
    differing: [Vec<DocId>; 2],
    /// For each key that was asked about. Many values read one parameter.
    known: HashMap<Key, Option<String>>,
    /// How many references and masters have led here.
    depth: usize,
    /// For a derived node, once it is needed.
    master: Option<Box<FileBlame<'m>>>,
}

impl<'m> FileBlame<'m> {
    pub fn new(hierarchies: [&'m Hierarchy; 2], views: [&'m View; 2]) -> FileBlame<'m> {
        let classes_of = |side: usize| {
            let classes = views[side].docs().filter(|doc| *doc != views[side].root);
            classes.map(|doc| (hierarchies[side].model[doc].name, doc)).collect()
        };
        let mut blame = FileBlame {
            hierarchies,
            views,
            sides: [OLD, NEW].map(|side| EngineSide::new(hierarchies[side], views[side])),
            classes: [OLD, NEW].map(classes_of),
            differing: Default::default(),
            known: HashMap::default(),
            depth: 0,
            master: None,
        };
        for side in [OLD, NEW] {
            let differs =
                |doc: &DocId| blame.twin(side, *doc).is_none() || blame.is_edited(side, *doc);
            blame.differing[side] = views[side].docs().filter(differs).collect();
        }
        blame
    }

    /// Its path from the working folder. `None` if no file of the view explains the difference.
    pub fn of(&mut self, difference: &Difference) -> Option<String> {
        match difference.key.first().and_then(|top| top.as_name()).map(Name::as_str) {
            Some(section::APPLICATIONS) => self.cause_of_applications(difference),
            Some(section::ENVIRONMENT) => self.cause_of_section("environment"),
            Some(section::EXPORTS) => self.cause_of_section("exports"),
            _ => {
                self.cause_of_whole_entry(difference).or_else(|| self.cause_of_key(&difference.key))
            }
        }
    }

    fn model(&self, side: usize) -> &'m Model {
        &self.hierarchies[side].model
    }

    fn path(&self, side: usize, doc: DocId) -> String {
        self.model(side).shown_doc(doc)
    }

    /// The layer that stands for `doc` on the other side.
    fn twin(&self, side: usize, doc: DocId) -> Option<&'m Document> {
        let other = 1 - side;
        if doc == self.views[side].root {
            return Some(&self.model(other)[self.views[other].root]);
        }
        Some(&self.model(other)[*self.classes[other].get(&self.model(side)[doc].name)?])
    }

    /// Two states of a model share the files that are the same. A derived node is never shared.
    fn is_edited(&self, side: usize, doc: DocId) -> bool {
        self.twin(side, doc).is_some_and(|twin| !std::ptr::eq(twin, &self.model(side)[doc]))
    }

    /// Most keys come or go because a layer starts or stops writing them. That needs no trace of
    /// all the layers.
    fn cause_of_whole_entry(&mut self, difference: &Difference) -> Option<String> {
        let key = &difference.key;
        let side = match (&difference.before, &difference.after) {
            (None, Some(_)) => NEW,
            (Some(_), None) => OLD,
            _ => return None,
        };
        let model = self.model(side);
        let writes = |document: &Document| document.written(key).is_some();
        let doc = *self.differing[side].iter().rfind(|&&doc| writes(&model[doc]))?;
        if key.enters_list() || provenance::is_discarded(model, self.views[side], doc, key) {
            return None;
        }
        match self.twin(side, doc) {
            None => self.cause_of_include(side, doc),
            Some(twin) if writes(twin) => None,
            Some(_) => self.cause_of_edit(side, doc, key::last_name(key)),
        }
    }

    fn cause_of_key(&mut self, key: &Key) -> Option<String> {
        if let Some(known) = self.known.get(key) {
            return known.clone();
        }
        if self.depth >= limits::REFERENCE_DEPTH {
            return None;
        }
        // References may lead back here.
        self.known.insert(key.clone(), None);
        self.depth += 1;
        let file = self.search(key);
        self.depth -= 1;
        self.known.insert(key.clone(), file.clone());
        file
    }

    fn search(&mut self, key: &Key) -> Option<String> {
        let keys = [OLD, NEW].map(|side| self.sides[side].with_positions(key));
        let layers = [OLD, NEW].map(|side| self.layers(side, keys[side].as_ref()));
        for side in [NEW, OLD] {
            for layer in in_force(&layers[side]) {
                let file =
                    self.cause_of_layer(side, layer, keys[1 - side].as_ref(), &layers[1 - side]);
                if file.is_some() {
                    return file;
                }
            }
        }
        for side in [NEW, OLD] {
            for layer in in_force(&layers[side]) {
                let reads = self.reads(side, layer);
                if let Some(file) = self.cause_of_first_differing(reads) {
                    return Some(file);
                }
            }
        }
        self.cause_of_parent(key).or_else(|| self.cause_of_order(&layers))
    }

    fn layers(&mut self, side: usize, key: Option<&Key>) -> Vec<TracedLayer<'m>> {
        key.map(|key| self.sides[side].trace().layers(key)).unwrap_or_default()
    }

    /// The cause of a layer that the other side does not have so. `other_key` is its key there,
    /// and `others` are the layers of that.
    fn cause_of_layer(
        &mut self,
        side: usize,
        layer: &TracedLayer<'m>,
        other_key: Option<&Key>,
        others: &[TracedLayer<'m>],
    ) -> Option<String> {
        let doc = layer.place.doc;
        let Some(twin) = self.twin(side, doc) else { return self.cause_of_include(side, doc) };
        if !self.is_edited(side, doc) {
            return None;
        }
        // A parent that is a reference is compared where it is written.
        let mut of_parent = Vec::new();
        if let Some(key) = other_key.filter(|_| !layer.rest.is_empty()) {
            let parent = &key[..key.len().saturating_sub(layer.rest.len())];
            of_parent = self.sides[1 - side].trace().layers(parent);
        }
        let other_model = self.model(1 - side);
        let written = |layer: &TracedLayer<'_>| (layer.key, layer.node.map(|node| node.to_value()));
        let is_same = |other: &TracedLayer<'_>| {
            std::ptr::eq(&other_model[other.place.doc], twin)
                && other.fate != Fate::Repeated
                && written(other) == written(layer)
        };
        if others.iter().chain(&of_parent).any(is_same) {
            return None;
        }
        self.cause_of_edit(side, doc, other_key.and_then(|key| key::last_name(key)))
    }

    /// `name` is that of what differs in the document.
    fn cause_of_edit(&mut self, side: usize, doc: DocId, name: Option<Name>) -> Option<String> {
        if self.model(side)[doc].is_derived()
            && let Some(file) = self.cause_of_description(name)
        {
            return Some(file);
        }
        Some(self.path(side, doc))
    }

    /// Why only this side has a class: the nearest includer that both have names it or its parent.
    fn cause_of_include(&mut self, side: usize, class: DocId) -> Option<String> {
        let model = self.model(side);
        let mut included = class;
        for DocSpan { doc, span } in self.views[side].chain(class) {
            let Some(twin) = self.twin(side, doc) else {
                included = doc;
                continue;
            };
            let include =
                model[doc].includes.iter().find(|own| own.span == span && own.computed.is_some());
            let name = include.map_or(model[included].name, |include| include.name);
            let is_new = self.model(1 - side).class(model[included].name).is_none();
            let is_named = twin.includes.iter().any(|own| own.name == name);
            if !is_named && self.is_edited(side, doc) {
                return self.cause_of_edit(side, doc, Some(Name::new("classes")));
            }
            let mut reads = Vec::new();
            if let Some(template) = include.and_then(|include| include.computed.as_ref()) {
                template.each_path(&mut |path| reads.push(Key::of(path)));
            }
            return self
                .cause_of_first_differing(reads)
                .or_else(|| is_new.then(|| self.path(side, included)));
        }
        None
    }

    /// A derived node is what its entry in the master's view says.
    fn cause_of_description(&mut self, name: Option<Name>) -> Option<String> {
        let model = self.model(NEW);
        let origin = model.derived_node(self.views[NEW].root)?.origin;
        let entry = model[origin.file].key_at(origin.span)?;
        if self.master.is_none() {
            let master_of = |side: usize| {
                let hierarchy = self.hierarchies[side];
                Some(&hierarchy[hierarchy.master_view(self.views[side].root)?])
            };
            let master = FileBlame::new(self.hierarchies, [master_of(OLD)?, master_of(NEW)?]);
            self.master = Some(Box::new(master));
        }
        let master = self.master.as_mut()?;
        let found =
            differences(&master.sides[OLD].value(&entry)?, &master.sides[NEW].value(&entry)?);
        let named = found.iter().find(|own| own.key.iter().any(|level| level.as_name() == name));
        master.cause_of_key(&entry.join(&named.or(found.first())?.key))
    }

    /// The keys that the references in a layer read, at any depth.
    fn reads(&mut self, side: usize, layer: &TracedLayer<'m>) -> Vec<Key> {
        let syntax = self.model(side).syntax();
        let mut reads = Vec::new();
        let Some(node) = layer.node else { return reads };
        let mut string = layer.clone();
        node.each_template(&mut |node, _| {
            string.node = Some(node);
            reads.extend(targets::of(self.sides[side].trace(), syntax, &string, MOST_READS));
        });
        reads
    }

    fn cause_of_first_differing(&mut self, keys: Vec<Key>) -> Option<String> {
        for key in keys {
            let [old, new] = &mut self.sides;
            // A scalar is found without a search through the map around it.
            let scalars = old.trace().scalar(&key).zip(new.trace().scalar(&key));
            let part = match scalars.map(|(before, after)| before == after) {
                Some(true) => continue,
                Some(false) => key.clone(),
                None if old.trace().value(&key) == new.trace().value(&key) => continue,
                None => differing_part(old, new, key.clone()),
            };
            if let Some(file) = self.cause_of_key(&part).or_else(|| self.cause_of_key(&key)) {
                return Some(file);
            }
        }
        None
    }

    /// A `~` on a parent changes what its keys are merged with.
    fn cause_of_parent(&mut self, key: &Key) -> Option<String> {
        for parent in key.parent().prefixes().rev() {
            for side in [NEW, OLD] {
                for layer in self.sides[side].trace().layers(parent) {
                    let doc = layer.place.doc;
                    let twin = self.twin(side, doc).and_then(|twin| twin.written_entry(parent));
                    if layer.rest.is_empty() && twin.is_some_and(|twin| Some(twin.key) != layer.key)
                    {
                        return Some(self.path(side, doc));
                    }
                }
            }
        }
        None
    }

    /// The layers are the same, so they come in another order: an includer has other includes.
    fn cause_of_order(&mut self, layers: &[Vec<TracedLayer<'m>>; 2]) -> Option<String> {
        let names =
            |document: &Document| Vec::from_iter(document.includes.iter().map(|own| own.name));
        for side in [NEW, OLD] {
            if layers[side].len() < 2 {
                continue;
            }
            let view = self.views[side];
            for include in layers[side].iter().rev().flat_map(|own| view.chain(own.place.doc)) {
                let own = &self.model(side)[include.doc];
                if self.twin(side, include.doc).is_some_and(|twin| names(twin) != names(own)) {
                    return self.cause_of_edit(side, include.doc, Some(Name::new("classes")));
                }
            }
        }
        None
    }

    fn cause_of_applications(&mut self, difference: &Difference) -> Option<String> {
        let names = |side: &Option<Value>| -> HashSet<Name> {
            side.iter().flat_map(Value::items).filter_map(Value::as_str).map(Name::new).collect()
        };
        let (before, after) = (names(&difference.before), names(&difference.after));
        // If both have the same names, their order differs, and any of them may tell why.
        let differs =
            |name: Name| before == after || before.contains(&name) != after.contains(&name);
        let items = |model: &Model, document: &Document| {
            let mut items = NameList::Applications.written_in(model, document);
            items.retain(|item| differs(item.name));
            Vec::from_iter(items.iter().map(|item| (item.name, item.is_removal)))
        };
        self.cause_of_first_layer(items)
    }

    fn cause_of_section(&mut self, section: &str) -> Option<String> {
        let file = self.cause_of_first_layer(|_, document| {
            Vec::from_iter(document.section(section).map(|node| node.to_value()))
        });
        if file.is_some() {
            return file;
        }
        let mut reads = Vec::new();
        for node in self.views[NEW].docs().filter_map(|doc| self.model(NEW)[doc].section(section)) {
            node.each_template(&mut |_, template| {
                template.each_path(&mut |path| reads.push(Key::of(path)));
            });
        }
        self.cause_of_first_differing(reads)
    }

    /// The cause of the first layer in which `part` is not what it is on the other side.
    fn cause_of_first_layer<T: PartialEq>(
        &mut self,
        part: impl Fn(&Model, &Document) -> Vec<T>,
    ) -> Option<String> {
        for side in [NEW, OLD] {
            let model = self.model(side);
            for doc in self.views[side].docs() {
                let own = part(model, &model[doc]);
                let file = match self.twin(side, doc) {
                    None if !own.is_empty() => self.cause_of_include(side, doc),
                    Some(twin) if own != part(self.model(1 - side), twin) => {
                        self.cause_of_edit(side, doc, None)
                    }
                    _ => None,
                };
                if file.is_some() {
                    return file;
                }
            }
        }
        None
    }
}

/// The layers that make the value or take it away, the last one first.
fn in_force<'l, 'm>(layers: &'l [TracedLayer<'m>]) -> impl Iterator<Item = &'l TracedLayer<'m>> {
    let has_say = |layer: &&TracedLayer<'m>| {
        !layer.is_automatic
            && matches!(layer.fate, Fate::Counts | Fate::Open | Fate::ReplacesParent)
    };
    layers.iter().rev().filter(has_say)
}

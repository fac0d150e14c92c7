//! The keys of all classes and nodes as one tree, with the number of files that set each.
//!
//! The tree starts with the files that the views have, since those are parsed already, and with the
//! few whose text may not show their keys. Any other file joins when a question needs it, and its
//! text has the names in question. So a lint that asks for all that its verdict rests on gets the
//! same verdict whichever views there are.
//!
//! Two revisions can share the work: each then gets a copy of the tree of their unchanged files.

use std::hash::BuildHasher;
use std::ops::Index;
use std::ptr;
use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::mentions::{self, Words};
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, FileId, Place};
use crate::model::salt::storage;
use crate::model::{File, Model, PARAM, outline};
use crate::resolve::Hierarchy;
use crate::syntax::yaml::{Entry, Node};

const USUAL_NEW_KEYS_PER_FILE: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KeyId(u32);

#[derive(Clone)]
pub struct KnownKey {
    /// The root is its own parent.
    pub parent: KeyId,
    pub name: Name,
    /// How many files set it.
    pub files: usize,
    /// Where the first of them does.
    pub place: Place,
    /// Some file gives it a list or a reference, so the tree does not know all that is below it.
    pub is_opaque: bool,
    /// The file that was counted last.
    counted: Option<FileId>,
    /// The position of its `SharedField`.
    field: u32,
}

/// The keys of one name that are two levels below one key, such as the `uid` of every user.
#[derive(Clone)]
pub struct SharedField {
    pub collection: KeyId,
    pub name: Name,
    pub keys: SmallVec<[KeyId; 4]>,
    /// The key that is set first, by file and line.
    pub first: KeyId,
    /// The sum of their files.
    pub uses: usize,
    /// The file that sets them, if one file sets them all.
    pub only_file: Option<FileId>,
}

/// A key in one file.
#[derive(Clone, Copy)]
pub struct RareKey<'m> {
    pub file: FileId,
    pub id: KeyId,
    pub entry: &'m Entry,
    /// The map that has the entry.
    pub map: &'m Node,
}

impl<'m> RareKey<'m> {
    pub fn place(self) -> Place {
        Place { file: self.file, span: self.entry.key_span }
    }

    pub fn children(self) -> &'m [Entry] {
        self.entry.value.entries()
    }
}

#[derive(Clone)]
pub struct KeyTree<'m> {
    model: &'m Model,
    /// Where each key is written in the first few writable files that have it.
    rare: Vec<RareKey<'m>>,
    keys: Vec<KnownKey>,
    /// By their parents and names. With ids alone, the table fits into the processor's cache.
    children: HashTable<KeyId>,
    fields: Vec<SharedField>,
    /// In the same way, by their collections and names.
    field_positions: HashTable<u32>,
    hasher: RandomState,
    added: HashSet<FileId>,
    /// The added files that do not parse.
    broken: Vec<FileId>,
    /// Those of the files that no view has. They are collected when first needed, or for a
    /// shared tree at once.
    words: Option<Arc<Words<'m>>>,
    storage: Key,
}

impl<'m> KeyTree<'m> {
    pub const ROOT: KeyId = KeyId(0);
    /// A slip is copied with its file, so a key in this many files may still be one.
    pub const MOST_FILES_OF_RARE_KEY: usize = 3;

    pub fn new(hierarchy: &'m Hierarchy) -> KeyTree<'m> {
        KeyTree::of_files(&hierarchy.model, |id| joins_at_start(hierarchy, id))
    }

    /// The tree that needs no questions, to compare the others with.
    #[cfg(test)]
    pub fn of_all_files(model: &'m Model) -> KeyTree<'m> {
        KeyTree::of_files(model, |_| true)
    }

    /// Whether two revisions differ only in the texts of files that the views of both have.
    pub fn can_be_shared(one: &Hierarchy, other: &Hierarchy) -> bool {
        let fits = |(id, file): (FileId, &File)| {
            ptr::eq(file, &other.model[id]) || (one.is_used(id) && other.is_used(id))
        };
        one.model.has_same_names(&other.model) && one.model.iter().all(fits)
    }

    /// What the trees of two such revisions have in common, for `copy_for`.
    pub fn shared_by(one: &'m Hierarchy, other: &Hierarchy) -> KeyTree<'m> {
        let joins = |id: FileId| joins_at_start(one, id) && joins_at_start(other, id);
        let is_same = |id: FileId| ptr::eq(&one.model[id], &other.model[id]);
        let mut tree = KeyTree::of_files(&one.model, |id| joins(id) && is_same(id));
        let mut unused = tree.missing_files();
        unused.retain(|&id| !joins(id));
        tree.words = Some(Arc::new(Words::of(&one.model, &unused)));
        tree
    }

    /// The tree of one of the two revisions that share this one.
    pub fn copy_for(&self, hierarchy: &'m Hierarchy) -> KeyTree<'m> {
        let mut tree = KeyTree { model: &hierarchy.model, ..self.clone() };
        tree.add_missing(|id| joins_at_start(hierarchy, id));
        tree
    }

    fn of_files(model: &'m Model, wanted: impl Fn(FileId) -> bool) -> KeyTree<'m> {
        let nowhere = Place { file: FileId(0), span: Default::default() };
        let room = USUAL_NEW_KEYS_PER_FILE * model.file_count();
        let mut tree = KeyTree {
            model,
            rare: Vec::new(),
            keys: Vec::with_capacity(room),
            children: HashTable::with_capacity(room),
            fields: Vec::with_capacity(room),
            field_positions: HashTable::with_capacity(room),
            hasher: RandomState::default(),
            added: HashSet::default(),
            broken: Vec::new(),
            words: None,
            storage: storage::root_key(),
        };
        tree.keys.push(KnownKey::new(Self::ROOT, Name::new(""), nowhere, 0));
        // This is for the top-level keys, which have no key two levels above them.
        tree.fields.push(SharedField::new(Self::ROOT, Name::new("")));
        // A repo of shared classes may read parameters and set none.
        for name in storage::params_key().iter().filter_map(|level| level.as_name()) {
            tree.id_of(Self::ROOT, name, nowhere);
        }
        tree.add_missing(wanted);
        tree
    }

    /// Adds every file that may have all the names of one of these lists, in keys or references.
    pub fn complete(&mut self, questions: &HashSet<Vec<Name>>) {
        self.sample(questions, usize::MAX);
    }

    /// Adds some of those files for each list, which may be enough to show that a key is common.
    pub fn sample(&mut self, questions: &HashSet<Vec<Name>>, most_files: usize) {
        let files = self.missing_files_with(questions, most_files);
        self.parse_and_add(&files);
    }

    /// Adds every file that may set one of these keys, each given by its parent and its name.
    pub fn complete_keys(&mut self, keys: &[(KeyId, Name)]) {
        let mut top_level = Vec::new();
        let mut questions = HashSet::default();
        for &(parent, name) in keys {
            // `reclass:storage` sets keys below `_param` without that word.
            let is_in_text = mentions::has_one_spelling(name) && name.as_str() != PARAM;
            if parent == Self::ROOT && is_in_text {
                top_level.push(name);
            } else {
                questions.insert(self.question(parent, name));
            }
        }
        self.complete(&questions);

        // One name alone rules few files out, since most have such a name as `server` further down.
        let questions = top_level.iter().map(|&name| vec![name]).collect();
        let files = self.missing_files_with(&questions, usize::MAX);
        self.parse_and_add(&mentions::with_top_level_key(self.model, &files, &top_level));
    }

    /// The names that may be a key at least so many times, in the tree or not yet, in no order.
    pub fn names_in(&mut self, fewest_uses: usize) -> Vec<Name> {
        let mut in_tree: HashMap<Name, usize> = HashMap::default();
        for key in &self.keys {
            *in_tree.entry(key.name).or_default() += key.files;
        }
        let words = self.words();
        let mut names = Vec::new();
        for (&name, files) in &in_tree {
            if files + words.count(name) >= fewest_uses {
                names.push(name);
            }
        }
        for word in words.used_at_least(fewest_uses) {
            let name = Name::new(word);
            if !in_tree.contains_key(&name) {
                names.push(name);
            }
        }
        names.retain(|&name| mentions::is_one_word(name));
        names
    }

    /// The keys of writable files that are still rare. Those of one file are adjacent, each before
    /// those below it. The keys of an alias are not among them, since they are written elsewhere.
    pub fn rare_keys(&self) -> impl Iterator<Item = RareKey<'m>> {
        self.rare.iter().copied().filter(|key| self[key.id].files <= Self::MOST_FILES_OF_RARE_KEY)
    }

    /// Takes those of other files out of `rare_keys`. They still count for all else.
    pub fn keep_rare_keys_in(&mut self, files: &HashSet<FileId>) {
        self.rare.retain(|key| files.contains(&key.file));
    }

    /// The files that it holds, in no order.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.added.iter().copied()
    }

    /// Whether a file that does not parse may set this key.
    pub fn may_be_in_broken_file(&self, path: &[Name]) -> bool {
        self.broken.iter().any(|&id| {
            path.iter().all(|&name| mentions::may_define(&self.model[id], Segment::Name(name)))
        })
    }

    /// The keys `collection:*:name`.
    pub fn field(&self, collection: KeyId, name: Name) -> Option<&SharedField> {
        Some(&self.fields[self.find_field(collection, name)? as usize])
    }

    /// In no order.
    pub fn fields(&self) -> &[SharedField] {
        // The first only stands in for the top-level keys.
        &self.fields[1..]
    }

    pub fn child(&self, parent: KeyId, name: Name) -> Option<KeyId> {
        let is_it = |&id: &KeyId| self[id].name == name && self[id].parent == parent;
        self.children.find(self.hasher.hash_one((parent, name)), is_it).copied()
    }

    pub fn grandparent(&self, id: KeyId) -> KeyId {
        self[self[id].parent].parent
    }

    pub fn find(&self, path: &[Name]) -> Option<KeyId> {
        path.iter().try_fold(Self::ROOT, |parent, &name| self.child(parent, name))
    }

    pub fn path(&self, mut id: KeyId) -> Vec<Name> {
        let mut path = Vec::new();
        while id != Self::ROOT {
            path.push(self[id].name);
            id = self[id].parent;
        }
        path.reverse();
        path
    }

    /// The question that finds the files with this name anywhere below a key.
    pub fn question(&self, above: KeyId, name: Name) -> Vec<Name> {
        let mut names = self.path(above);
        names.push(name);
        names
    }

    pub fn key(&self, id: KeyId) -> Key {
        Key::of(&self.path(id))
    }

    /// The classes and nodes that it does not hold, ascending.
    fn missing_files(&self) -> Vec<FileId> {
        let mut files = self.model.ids(|file| file.is_class() || file.is_node());
        files.retain(|id| !self.added.contains(id));
        files
    }

    /// The missing files that may have all the names of one of these lists, ascending. Each way
    /// to write a list gives `most_files` at most.
    fn missing_files_with(
        &mut self,
        questions: &HashSet<Vec<Name>>,
        most_files: usize,
    ) -> Vec<FileId> {
        let mut files = Vec::new();
        for names in self.as_written(questions) {
            files.extend(self.words().files_with(&names).into_iter().take(most_files));
        }
        files.sort_unstable();
        files.dedup();
        files.retain(|id| !self.added.contains(id));
        files
    }

    /// A file that has the names of a question spells out all those of one of these lists.
    fn as_written(&self, questions: &HashSet<Vec<Name>>) -> HashSet<Vec<Name>> {
        let storage: Vec<Name> = self.storage.iter().filter_map(|level| level.as_name()).collect();
        let mut written = HashSet::default();
        for question in questions {
            let mut names = question.clone();
            names.retain(|&name| mentions::has_one_spelling(name));
            // An entry of `reclass:storage` sets a parameter without the word `_param`.
            if question.first().is_some_and(|name| name.as_str() == PARAM) {
                written.insert([&storage, &names[1..]].concat());
            }
            written.insert(names);
        }
        written
    }

    fn parse_and_add(&mut self, files: &[FileId]) {
        let model = self.model;
        files.par_iter().for_each(|&id| _ = model[id].parsed());
        for &id in files {
            self.add_file(id);
        }
    }

    fn add_missing(&mut self, wanted: impl Fn(FileId) -> bool) {
        for id in self.missing_files() {
            if wanted(id) {
                self.add_file(id);
            }
        }
    }

    fn words(&mut self) -> &Words<'m> {
        let known = self.words.take();
        let words = known.unwrap_or_else(|| Arc::new(Words::of(self.model, &self.missing_files())));
        self.words.insert(words)
    }

    fn add_file(&mut self, file: FileId) {
        self.added.insert(file);
        let document = &self.model[DocId::first(file)];
        if document.broken {
            self.broken.push(file);
        }
        let Some(data) = &document.data else { return };
        self.add_value(Self::ROOT, data, file, document.is_writable());
        if data.get(&self.storage).is_some() {
            self.add_stored_params(data, file);
        }
    }

    /// `is_editable` is false in a read-only file and inside an alias, where no key is noted as rare.
    fn add_value(&mut self, id: KeyId, value: &'m Node, file: FileId, is_editable: bool) {
        if value.list().is_some() || value.template().is_some() {
            self.keys[id.0 as usize].is_opaque = true;
        }
        let is_editable = is_editable && !value.alias;
        for entry in value.entries() {
            let child = self.add_key(id, entry.name, Place { file, span: entry.key_span });
            if is_editable && self[child].files <= Self::MOST_FILES_OF_RARE_KEY {
                self.rare.push(RareKey { file, id: child, entry, map: value });
            }
            self.add_value(child, &entry.value, file, is_editable);
        }
    }

    /// Adds the keys that a Salt master gives to the nodes that it makes.
    fn add_stored_params(&mut self, data: &Node, file: FileId) {
        for (key, span) in storage::given_params(data) {
            let mut id = Self::ROOT;
            for name in key.iter().filter_map(|level| level.as_name()) {
                id = self.add_key(id, name, Place { file, span });
            }
            self.keys[id.0 as usize].is_opaque = true;
        }
    }

    fn add_key(&mut self, parent: KeyId, name: Name, place: Place) -> KeyId {
        let id = self.id_of(parent, name, place);
        if self[id].counted != Some(place.file) {
            self.count(id, place);
        }
        id
    }

    /// A key that is new is not counted yet.
    fn id_of(&mut self, parent: KeyId, name: Name, place: Place) -> KeyId {
        if let Some(id) = self.child(parent, name) {
            return id;
        }
        let id = KeyId(self.keys.len() as u32);
        let field = self.field_position(parent, name);
        self.fields[field as usize].keys.push(id);
        self.keys.push(KnownKey::new(parent, name, place, field));
        let hash_of = |id: &KeyId| {
            let key = &self.keys[id.0 as usize];
            self.hasher.hash_one((key.parent, key.name))
        };
        self.children.insert_unique(hash_of(&id), id, hash_of);
        id
    }

    /// Files join in any order, and the places that are kept must not depend on it.
    fn count(&mut self, id: KeyId, place: Place) {
        let key = &mut self.keys[id.0 as usize];
        key.counted = Some(place.file);
        key.files += 1;
        if key.files == 1 || place.file < key.place.file {
            key.place = place;
        }

        let field = &mut self.fields[key.field as usize];
        if field.uses == 0 || place.file < self.keys[field.first.0 as usize].place.file {
            field.first = id;
        }
        let is_only_file = field.uses == 0 || field.only_file == Some(place.file);
        field.only_file = is_only_file.then_some(place.file);
        field.uses += 1;
    }

    fn find_field(&self, collection: KeyId, name: Name) -> Option<u32> {
        let is_it = |&position: &u32| {
            let field = &self.fields[position as usize];
            field.name == name && field.collection == collection
        };
        self.field_positions.find(self.hasher.hash_one((collection, name)), is_it).copied()
    }

    /// That of the field which a key belongs to. It is made if it is new.
    fn field_position(&mut self, parent: KeyId, name: Name) -> u32 {
        if parent == Self::ROOT {
            return 0;
        }
        let collection = self[parent].parent;
        if let Some(position) = self.find_field(collection, name) {
            return position;
        }
        let position = self.fields.len() as u32;
        self.fields.push(SharedField::new(collection, name));
        let hash_of = |position: &u32| {
            let field = &self.fields[*position as usize];
            self.hasher.hash_one((field.collection, field.name))
        };
        self.field_positions.insert_unique(hash_of(&position), position, hash_of);
        position
    }
}

fn joins_at_start(hierarchy: &Hierarchy, id: FileId) -> bool {
    hierarchy.is_used(id) || outline::may_hide_key(hierarchy.model[id].text())
}

impl KnownKey {
    fn new(parent: KeyId, name: Name, place: Place, field: u32) -> KnownKey {
        KnownKey { parent, name, files: 0, place, is_opaque: false, counted: None, field }
    }
}

impl SharedField {
    fn new(collection: KeyId, name: Name) -> SharedField {
        let (keys, first) = (SmallVec::new(), KeyId::default());
        SharedField { collection, name, keys, first, uses: 0, only_file: None }
    }
}

impl Index<KeyId> for KeyTree<'_> {
    type Output = KnownKey;

    fn index(&self, id: KeyId) -> &KnownKey {
        &self.keys[id.0 as usize]
    }
}

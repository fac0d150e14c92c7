//! What many steps would each search one state of a model for. It is kept until that state changes.

use std::cell::{Cell, OnceCell, RefCell};
use std::mem::discriminant;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::key_set::KeySet;
use crate::analysis::index::{
    self, ClassIndex, DeadString, KeyUse, TextHolder, TextIndex, UseIndex,
};
use crate::analysis::near_names::NearNames;
use crate::analysis::similar_key::KeyGuesser;
use crate::base::data::Name;
use crate::base::key::{Key, Level, Pattern};
use crate::base::span::{DocId, FileId};
use crate::config::{Globs, MissedGlob};
use crate::model::{File, Model};
use crate::readers::ProjectReads;
use crate::resolve::{Hierarchy, ViewId};
use crate::rules::{AddInclude, Step};

/// So many searches cost about as much as an index.
const SEARCHES_BEFORE_INDEX: usize = 8;

/// Each method must be given the same hierarchy, or its model.
#[derive(Default)]
pub struct Lookups {
    pub guesser: KeyGuesser,
    /// The texts that `replace` steps look for.
    pub old_texts: TextLookup,
    /// Those that they write, with one holder each. It shows that an idle step has run before.
    pub new_texts: TextLookup,
    last_files_for_include: RefCell<Option<FilesOfStep>>,
    last_with_place: RefCell<Option<Step>>,
    missed_globs: RefCell<HashMap<Globs, Rc<[MissedGlob]>>>,
    application_listers: OnceCell<HashMap<Name, Vec<DocId>>>,
    /// By the layers that list the application.
    application_hosts: RefCell<HashMap<Vec<DocId>, Rc<ApplicationHosts>>>,
    searches: Cell<usize>,
    references: OnceCell<UseIndex>,
    dead_strings: RefCell<HashMap<DocId, Rc<[DeadString]>>>,
    has_ignores: RefCell<HashMap<FileId, bool>>,
    class_names: OnceCell<NearNames>,
    included_names: OnceCell<NearNames>,
    application_names: OnceCell<NearNames>,
    item_names: RefCell<HashMap<Vec<Level>, Rc<NearNames>>>,
    includes: OnceCell<ClassIndex>,
    unused_includes: OnceCell<ClassIndex>,
    steering_keys: OnceCell<KeySet>,
    keys_read_by_position: OnceCell<KeySet>,
    project: OnceCell<Arc<ProjectReads>>,
}

struct FilesOfStep {
    step: Step,
    files: Rc<[FileId]>,
}

/// An index of texts, which is built only once many have been searched for.
#[derive(Default)]
pub struct TextLookup {
    searches: Cell<usize>,
    index: OnceCell<Option<TextIndex>>,
}

impl TextLookup {
    /// `build` makes the index for the text that is about to be searched for, and for all to follow.
    fn note_search(&self, build: impl FnOnce() -> Option<TextIndex>) {
        self.searches.set(self.searches.get() + 1);
        if self.searches.get() > SEARCHES_BEFORE_INDEX {
            self.index.get_or_init(build);
        }
    }

    /// `None` if the caller must search for itself.
    pub fn holders_of(&self, text: &str) -> Option<&[TextHolder]> {
        self.index.get()?.as_ref()?.holders_of(text)
    }
}

/// What the search for the hosts of one application has found. It holds for any other that the same
/// layers list, in a step of the same rule and scope.
pub struct ApplicationHosts {
    pub rule: Name,
    pub step: Step,
    pub hosts: Vec<HostOfView>,
    /// The classes that do not get it, since no node includes them, as the warning names them.
    pub left_out: Vec<String>,
}

pub struct HostOfView {
    pub view: ViewId,
    /// `None` if no file would do.
    pub host: Option<DocId>,
}

impl Lookups {
    /// The first of the steps is about to search for the text that it replaces, if it has one.
    pub fn note_old_text(&self, hierarchy: &Hierarchy, to_come: &[&Step]) {
        if to_come.first().is_some_and(|step| step.text_footprint().is_some()) {
            let texts = to_come.iter().filter_map(|step| step.text_footprint());
            self.old_texts.note_search(|| TextIndex::of(hierarchy, texts.collect()));
        }
    }

    /// The same for the text that it writes.
    pub fn note_new_text(&self, hierarchy: &Hierarchy, to_come: &[&Step]) {
        if to_come.first().is_some_and(|step| step.new_text().is_some()) {
            let texts = to_come.iter().filter_map(|step| step.new_text());
            self.new_texts.note_search(|| TextIndex::of_first_holders(hierarchy, texts.collect()));
        }
    }

    pub fn references(&self, model: &Model) -> &UseIndex {
        self.references.get_or_init(|| UseIndex::of(model))
    }

    /// Those in the files that are `wanted`.
    pub fn uses_of<'k>(
        &self,
        model: &Model,
        wanted: impl Fn(FileId, &File) -> bool,
        keys: impl IntoIterator<Item = &'k Key>,
    ) -> Vec<KeyUse> {
        self.searches.set(self.searches.get() + 1);
        if self.references.get().is_none() && self.searches.get() <= SEARCHES_BEFORE_INDEX {
            let files = model.iter().filter(|(id, file)| wanted(*id, file)).map(|(id, _)| id);
            return index::uses_of(model, &Vec::from_iter(files), keys);
        }
        let mut uses = self.references(model).uses_of(keys);
        uses.retain(|found| wanted(model.file_of(found.place.doc), model.file(found.place.doc)));
        uses
    }

    pub fn dead_strings(&self, model: &Model, doc: DocId) -> Rc<[DeadString]> {
        let mut known = self.dead_strings.borrow_mut();
        known.entry(doc).or_insert_with(|| index::dead_strings(&model[doc]).into()).clone()
    }

    /// Whether the text of a document's file mentions an inline ignore.
    pub fn may_have_ignores(&self, model: &Model, doc: DocId) -> bool {
        let mut known = self.has_ignores.borrow_mut();
        *known.entry(model.file_of(doc)).or_insert_with(|| model.text(doc).contains("reclint:"))
    }

    /// Those that match no file.
    pub fn missed_globs(&self, model: &Model, globs: &Globs) -> Rc<[MissedGlob]> {
        let find = || {
            let paths = Vec::from_iter(model.iter().map(|(_, file)| file.path().as_str()));
            globs.unmatched(&paths).into()
        };
        self.missed_globs.borrow_mut().entry(globs.clone()).or_insert_with(find).clone()
    }

    /// The files that an `add-include` with `at` is for. Most such steps have the `paths` of the last.
    pub fn files_for_include(
        &self,
        model: &Model,
        step: &Step,
        action: &AddInclude,
    ) -> Rc<[FileId]> {
        let mut last = self.last_files_for_include.borrow_mut();
        last.take_if(|other| !other.step.has_paths_of(step));
        let is_meant = |file: &File| action.is_for(file) && step.covers(file.path().as_str());
        let find = || FilesOfStep { step: step.clone(), files: model.ids(is_meant).into() };
        last.get_or_insert_with(find).files.clone()
    }

    /// For a step that could add its value anywhere: whether the last such step with a place in its
    /// scope had the same verb and scope.
    pub fn is_known_to_have_place(&self, step: &Step) -> bool {
        let is_alike = |last: &Step| {
            discriminant(&last.action) == discriminant(&step.action) && last.has_scope_of(step)
        };
        self.last_with_place.borrow().as_ref().is_some_and(is_alike)
    }

    pub fn note_place_for(&self, step: &Step) {
        self.last_with_place.replace(Some(step.clone()));
    }

    pub fn class_names(&self, model: &Model) -> &NearNames {
        self.class_names.get_or_init(|| NearNames::new(model.class_names().collect()))
    }

    pub fn included_names(&self, hierarchy: &Hierarchy) -> &NearNames {
        let names = || self.includes(hierarchy).names().map(Name::as_str);
        self.included_names.get_or_init(|| NearNames::new(names().collect()))
    }

    pub fn application_names(&self, hierarchy: &Hierarchy) -> &NearNames {
        let names = || self.application_listers(hierarchy).keys().map(|name| name.as_str());
        self.application_names.get_or_init(|| NearNames::new(names().collect()))
    }

    /// The strings in the lists that a pattern matches.
    pub fn item_names(&self, hierarchy: &Hierarchy, lists: &Pattern) -> Rc<NearNames> {
        let find = || {
            let sites = index::sites(hierarchy, lists);
            let items = sites.iter().flat_map(|site| site.hit.node.items());
            let names = items.filter_map(|item| Some(Name::new(item.as_str()?).as_str()));
            Rc::new(NearNames::new(names.collect()))
        };
        self.item_names.borrow_mut().entry(lists.levels.clone()).or_insert_with(find).clone()
    }

    /// The lists of classes in the documents that some view has.
    pub fn includes(&self, hierarchy: &Hierarchy) -> &ClassIndex {
        self.includes.get_or_init(|| ClassIndex::of(index::class_references(hierarchy)))
    }

    /// Those in the other classes.
    pub fn unused_includes(&self, hierarchy: &Hierarchy) -> &ClassIndex {
        let lists = || index::unused_class_references(hierarchy);
        self.unused_includes.get_or_init(|| ClassIndex::of(lists()))
    }

    pub fn application_listers(&self, hierarchy: &Hierarchy) -> &HashMap<Name, Vec<DocId>> {
        self.application_listers.get_or_init(|| hierarchy.application_listers())
    }

    /// The result of the last search for these listers, if it holds for this step.
    pub fn application_hosts(
        &self,
        rule: Name,
        step: &Step,
        listers: &[DocId],
    ) -> Option<Rc<ApplicationHosts>> {
        let last = self.application_hosts.borrow().get(listers)?.clone();
        (last.rule == rule && last.step.has_scope_of(step)).then_some(last)
    }

    pub fn keep_application_hosts(&self, listers: &[DocId], found: ApplicationHosts) {
        self.application_hosts.borrow_mut().insert(listers.to_vec(), Rc::new(found));
    }

    /// `find` is asked only once. It is the batches' search, since it has their limit on references.
    pub fn steering_keys(&self, find: impl FnOnce() -> KeySet) -> &KeySet {
        self.steering_keys.get_or_init(find)
    }

    /// The same for the keys that a path with an index, or a computed one, may read.
    pub fn keys_read_by_position(&self, find: impl FnOnce() -> KeySet) -> &KeySet {
        self.keys_read_by_position.get_or_init(find)
    }

    pub fn project_reads(&self, hierarchy: &Hierarchy) -> Arc<ProjectReads> {
        self.project.get_or_init(|| Arc::new(ProjectReads::find(hierarchy))).clone()
    }
}

//! The layers of a view, in the order in which reclass applies them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Resolver;
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::limits;
use crate::base::span::{FileId, Place, Span};
use crate::files::below;
use crate::model::{Absent, Include, Model, Role};
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ViewKind {
    Node,
    Derived,
    Class,
    Document,
}

#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub file: FileId,
    pub via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Root,
    Mapping,
    Include(Place),
}

#[derive(Clone)]
pub struct View {
    pub kind: ViewKind,
    pub name: Name,
    pub root: FileId,
    /// Which document of a stream, or which branches of a template. Otherwise 0.
    pub part: usize,
    pub layers: Vec<Layer>,
    /// `_reclass_`, and how many layers come before it.
    pub(super) automatic: Option<(usize, Node)>,
    pub(super) mapped: Vec<Include>,
    /// Faults of files and includes. Those of values come from the resolver.
    pub faults: Vec<Fault>,
    /// Layers that it includes and that are not here.
    pub absent: Vec<Absent>,
    /// The classes that computed names turned out to be.
    pub computed: Vec<(Place, Name)>,
    /// `_param` names that the deployment fills in.
    pub supplied: Option<Arc<HashSet<Name>>>,
}

impl View {
    pub fn new(model: &Model, root: FileId, part: usize) -> View {
        let file = &model[root];
        let kind = match file.role {
            Role::Node { .. } => ViewKind::Node,
            Role::Derived(_) => ViewKind::Derived,
            Role::Document => ViewKind::Document,
            Role::Class | Role::Obstacle(_) => ViewKind::Class,
        };
        let view = View {
            kind,
            name: file.name,
            root,
            part,
            layers: Vec::new(),
            automatic: None,
            mapped: Vec::new(),
            faults: Vec::new(),
            absent: Vec::new(),
            computed: Vec::new(),
            supplied: None,
        };
        let room = if file.parsed().includes.is_empty() { 0 } else { 100 };
        let mut walk = Walk {
            model,
            view,
            done: HashMap::with_capacity_and_hasher(room, Default::default()),
            trail: Vec::new(),
        };
        walk.view.layers.reserve(room);
        if walk.view.is_node() {
            walk.view.faults.extend_from_slice(model.faults());
        }
        walk.enter(root, Via::Root);
        walk.view
    }

    pub fn is_node(&self) -> bool {
        matches!(self.kind, ViewKind::Node | ViewKind::Derived)
    }

    /// Whether all that a reference could read is in sight.
    pub fn is_whole(&self) -> bool {
        self.is_node() && self.absent.is_empty()
    }

    pub fn files(&self) -> impl DoubleEndedIterator<Item = FileId> {
        self.layers.iter().map(|layer| layer.file)
    }

    pub fn position(&self, file: FileId) -> Option<usize> {
        self.layers.iter().rposition(|layer| layer.file == file)
    }

    /// The includes that brought a file in, from the one that names it up to the root's.
    pub fn chain(&self, file: FileId) -> impl Iterator<Item = Place> {
        let includer = |file: FileId| match self.layers[self.position(file)?].via {
            Via::Include(place) => Some(place),
            Via::Root | Via::Mapping => None,
        };
        std::iter::successors(includer(file), move |place| includer(place.file))
    }

    /// The nearest include in a writable file through which `file` comes in.
    pub fn writable_includer(&self, model: &Model, file: FileId) -> Option<Place> {
        let root = Place { file: self.root, span: Span::default() };
        self.chain(file)
            .chain((file != self.root).then_some(root))
            .find(|place| model[place.file].is_writable())
    }

    /// "node `web01`"
    pub fn describe(&self, model: &Model) -> String {
        match self.kind {
            ViewKind::Node => format!("node `{}`", self.name),
            ViewKind::Derived => format!("derived node `{}`", self.name),
            ViewKind::Class => format!("class `{}`", self.name),
            ViewKind::Document if model[self.root].is_template() => {
                format!("a branch of {}", model.shown(self.root))
            }
            ViewKind::Document => model.shown(self.root),
        }
    }

    pub fn environment(&self, model: &Model) -> Value {
        let own = model[self.root].part(0).and_then(|part| part.root.field("environment"));
        let own = own.filter(|entry| self.is_node() && !entry.value.is_null());
        own.map_or_else(
            || Value::text(&model.reclass().default_environment),
            |entry| entry.value.to_value(),
        )
    }

    /// The list that reclass reports, which is not the order of merging.
    pub fn classes(&self, model: &Model) -> Vec<Name> {
        let listed = |layers: &[Layer]| {
            layers
                .iter()
                .flat_map(|layer| &model[layer.file].parsed().includes)
                .map(|include| include.name)
                .collect::<Vec<_>>()
        };
        let last_mapped = self.layers.iter().rposition(|layer| layer.via == Via::Mapping);
        let (early, late) = self.layers.split_at(last_mapped.map_or(0, |at| at + 1));
        let mut names =
            [listed(early), self.mapped.iter().map(|include| include.name).collect(), listed(late)]
                .concat();
        let mut seen = HashSet::default();
        names.retain(|name| seen.insert(*name));
        names
    }

    pub fn applications(&self, model: &Model) -> Vec<Name> {
        let (mut added, mut count): (HashMap<Name, usize>, usize) = Default::default();
        for &name in self.files().flat_map(|file| &model[file].parsed().applications) {
            count += 1;
            match name.as_str().strip_prefix('~') {
                Some(removed) => drop(added.remove(&Name::new(removed))),
                None => drop(added.entry(name).or_insert(count)),
            }
        }
        let mut names: Vec<Name> = added.keys().copied().collect();
        names.sort_by_key(|name| added[name]);
        names
    }
}

struct Walk<'m> {
    model: &'m Model,
    view: View,
    /// False while a file's includes are still being applied.
    done: HashMap<FileId, bool>,
    trail: Vec<FileId>,
}

impl Walk<'_> {
    fn enter(&mut self, file: FileId, via: Via) {
        let parsed = self.model[file].parsed();
        for (span, cause) in &parsed.flaws {
            self.fault(Place { file, span: *span }, cause.clone());
        }
        self.done.insert(file, parsed.includes.is_empty());
        self.trail.push(file);
        if via == Via::Root && self.view.is_node() {
            self.begin_node();
        }
        for include in parsed.includes.iter().filter(|include| include.repeats.is_none()) {
            let place = Place { file, span: include.span };
            self.include(include, place, Via::Include(place));
        }
        self.trail.pop();
        if !parsed.includes.is_empty() {
            self.done.insert(file, true);
        }
        self.view.layers.push(Layer { file, via });
    }

    /// Mapped classes come first, then the automatic parameters.
    fn begin_node(&mut self) {
        let (reclass, root, name) = (self.model.reclass(), self.view.root, self.view.name.as_str());
        let path = below(&self.model[root].path, &reclass.layout.nodes)
            .and_then(|path| Some(path.rsplit_once('.')?.0));
        let subject = path.filter(|_| reclass.mappings_match_path).unwrap_or(name);
        for class in reclass.mappings.iter().flat_map(|mapping| mapping.classes_for(subject)) {
            let include = Include::new(&class, Name::new(""), Span::default(), &reclass.syntax);
            self.include(&include, Place { file: root, span: Span::default() }, Via::Mapping);
            self.view.mapped.push(include);
        }
        if reclass.automatic_parameters {
            let names = Value::map([
                ("full", Value::text(name)),
                ("short", Value::text(name.rsplit('.').next().unwrap_or(name))),
                ("path", Value::text(&name.replace('.', "/"))),
                ("parts", Value::List(name.split('.').map(Value::text).collect())),
            ]);
            let own =
                Value::map([("name", names), ("environment", self.view.environment(self.model))]);
            let tree = Node::from_value(&Value::map([("_reclass_", own)]), &reclass.syntax);
            self.view.automatic = Some((self.view.layers.len(), tree));
        }
    }

    fn include(&mut self, include: &Include, place: Place, via: Via) {
        let mut name = include.name;
        if let Some(template) = &include.computed {
            match Resolver::new(self.model, &self.view).class_name(template.pieces()) {
                Ok(computed) => name = Name::new(&computed),
                Err(path) => return self.fault(place, Cause::Unresolved { path, fatal: true }),
            }
            self.view.computed.push((place, name));
        }
        let Some(class) = self.model.class(name) else {
            let missing = self.model.missing(name);
            if let Some(layer) = missing.layer.filter(|layer| !self.view.absent.contains(layer)) {
                self.view.absent.push(layer);
            }
            if !missing.skipped {
                self.fault(place, Cause::ClassNotFound(name));
            }
            return;
        };
        match self.done.get(&class) {
            Some(true) => {}
            Some(false) => {
                let cycle = self.trail.iter().skip_while(|file| **file != class).chain([&class]);
                self.fault(
                    place,
                    Cause::ClassCycle(cycle.map(|file| self.model[*file].name).collect()),
                );
            }
            None if self.trail.len() > limits::INCLUDE_DEPTH => {
                self.fault(
                    place,
                    Cause::Limit(format!(
                        "includes are nested past the limit of {} levels",
                        limits::INCLUDE_DEPTH
                    )),
                );
            }
            None => self.enter(class, via),
        }
    }

    fn fault(&mut self, place: Place, cause: Cause) {
        self.view.faults.push(Fault::new(place, cause));
    }
}

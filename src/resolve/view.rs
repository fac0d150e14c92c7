//! The layers of a view, in the order in which reclass applies them.

use foldhash::{HashMap, HashSet};

use super::Resolver;
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::limits;
use crate::base::span::{DocId, DocSpan, Span};
use crate::files::below;
use crate::model::{Absent, DocKind, Flaw, Include, Model};
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub doc: DocId,
    pub via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Root,
    Mapping,
    Include(DocSpan),
}

#[derive(Clone)]
pub struct View {
    pub kind: DocKind,
    pub name: Name,
    pub root: DocId,
    pub layers: Vec<Layer>,
    /// `_reclass_`, and how many layers come before it.
    pub(super) automatic: Option<(usize, Node)>,
    pub(super) mapped: Vec<Include>,
    /// Faults of files and includes. Those of values come from the resolver.
    pub faults: Vec<Fault>,
    /// Layers that it includes and that are not here.
    pub absent: Vec<Absent>,
    /// The classes that computed names turned out to be.
    pub computed: Vec<(DocSpan, Name)>,
}

impl View {
    pub fn new(model: &Model, root: DocId) -> View {
        let doc = &model[root];
        let view = View {
            kind: doc.kind,
            name: doc.name,
            root,
            layers: Vec::new(),
            automatic: None,
            mapped: Vec::new(),
            faults: Vec::new(),
            absent: Vec::new(),
            computed: Vec::new(),
        };
        let room = if doc.includes.is_empty() { 0 } else { 100 };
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
        self.kind.is_node()
    }

    /// Whether all that a reference could read is in sight.
    pub fn is_whole(&self) -> bool {
        self.is_node() && self.absent.is_empty()
    }

    pub fn docs(&self) -> impl DoubleEndedIterator<Item = DocId> {
        self.layers.iter().map(|layer| layer.doc)
    }

    pub fn position(&self, doc: DocId) -> Option<usize> {
        self.layers.iter().rposition(|layer| layer.doc == doc)
    }

    /// The includes that brought a file in, from the one that names it up to the root's.
    pub fn chain(&self, doc: DocId) -> impl Iterator<Item = DocSpan> {
        let includer = |doc: DocId| match self.layers[self.position(doc)?].via {
            Via::Include(place) => Some(place),
            Via::Root | Via::Mapping => None,
        };
        std::iter::successors(includer(doc), move |place| includer(place.doc))
    }

    /// The nearest include in a writable file through which `file` comes in.
    pub fn writable_includer(&self, model: &Model, doc: DocId) -> Option<DocSpan> {
        let root = DocSpan { doc: self.root, span: Span::default() };
        self.chain(doc)
            .chain((doc != self.root).then_some(root))
            .find(|place| model[place.doc].is_writable())
    }

    /// "node `web01`"
    pub fn describe(&self, model: &Model) -> String {
        match self.kind {
            DocKind::Node => format!("node `{}`", self.name),
            DocKind::Derived => format!("derived node `{}`", self.name),
            DocKind::Class => format!("class `{}`", self.name),
            DocKind::Template => {
                format!("a branch of {}", model.shown(model.file_of(self.root)))
            }
            DocKind::Plain => model.shown(model.file_of(self.root)),
        }
    }

    pub fn environment(&self, model: &Model) -> Value {
        let own = model[self.root].root.as_ref().and_then(|root| root.field("environment"));
        let own = own.filter(|entry| self.is_node() && !entry.value.is_null());
        own.map_or_else(
            || Value::text(&model.reclass().default_environment),
            |entry| entry.value.to_value(),
        )
    }

    /// Every class name that was looked up for it, found or not.
    pub(super) fn looked_up_names<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Name> {
        let includes = self.docs().flat_map(|doc| &model[doc].includes).chain(&self.mapped);
        let written = includes.filter(|include| include.computed.is_none());
        written.map(|include| include.name).chain(self.computed.iter().map(|(_, name)| *name))
    }

    /// The list that reclass reports, which is not the order of merging.
    pub fn classes(&self, model: &Model) -> Vec<Name> {
        let listed = |layers: &[Layer]| {
            layers
                .iter()
                .flat_map(|layer| &model[layer.doc].includes)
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
        for &name in self.docs().flat_map(|doc| &model[doc].applications) {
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
    done: HashMap<DocId, bool>,
    trail: Vec<DocId>,
}

impl Walk<'_> {
    fn enter(&mut self, doc: DocId, via: Via) {
        let parsed = &self.model[doc];
        for Flaw { span, cause } in &parsed.flaws {
            self.fault(DocSpan { doc, span: *span }, cause.clone());
        }
        self.done.insert(doc, parsed.includes.is_empty());
        self.trail.push(doc);
        if via == Via::Root && self.view.is_node() {
            self.begin_node();
        }
        for include in parsed.includes.iter().filter(|include| include.repeats.is_none()) {
            let place = DocSpan { doc, span: include.span };
            self.include(include, place, Via::Include(place));
        }
        self.trail.pop();
        if !parsed.includes.is_empty() {
            self.done.insert(doc, true);
        }
        self.view.layers.push(Layer { doc, via });
    }

    /// Mapped classes come first, then the automatic parameters.
    fn begin_node(&mut self) {
        let (reclass, root, name) = (self.model.reclass(), self.view.root, self.view.name.as_str());
        let path = below(&self.model[self.model.file_of(root)].path, &reclass.layout.nodes)
            .and_then(|path| Some(path.rsplit_once('.')?.0));
        let subject = path.filter(|_| reclass.mappings_match_path).unwrap_or(name);
        for class in reclass.mappings.iter().flat_map(|mapping| mapping.classes_for(subject)) {
            let include = Include::new(&class, Name::new(""), Span::default(), &reclass.syntax);
            self.include(&include, DocSpan { doc: root, span: Span::default() }, Via::Mapping);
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

    fn include(&mut self, include: &Include, place: DocSpan, via: Via) {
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
                let cycle = self.trail.iter().skip_while(|doc| **doc != class).chain([&class]);
                self.fault(
                    place,
                    Cause::ClassCycle(cycle.map(|doc| self.model[*doc].name).collect()),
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

    fn fault(&mut self, place: DocSpan, cause: Cause) {
        self.view.faults.push(Fault::new(place, cause));
    }
}

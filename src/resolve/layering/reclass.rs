//! The layers of a class or a node, in the order in which reclass applies them: depth first, each
//! class once, and a document after all that it includes.
//!
//! ```yaml
//! # the node web01            # web                   # monitoring
//! classes: [web, monitoring]  classes: [base, tls]    classes: [base]
//! ```
//!
//! The layers are `base`, `tls`, `web`, `monitoring`, `web01`, and a later one is merged onto the
//! earlier ones. `monitoring` does not bring `base` in again, so what `web` overrides in `base`
//! stays overridden. For a node, the classes from `class_mappings` come before all of these, and
//! the automatic parameters, `_reclass_`, between the two groups.

use foldhash::{HashMap, HashMapExt};

use super::Layering;
use crate::base::data::{Name, Value};
use crate::base::fault::{BadStructure, Cause, Fault, Limit};
use crate::base::key::Key;
use crate::base::limits;
use crate::base::span::{DocId, DocSpan, Span};
use crate::config::TooCostly;
use crate::model::{self, Include, Model};
use crate::resolve::references;
use crate::resolve::resolver::Resolver;
use crate::resolve::view::{AutomaticParameters, ComputedClass, Via, View, ViewLayer};
use crate::syntax::reference::Template;
use crate::syntax::yaml::Node;

/// Room for the layers of a usual node, so that the tables need not grow.
const USUAL_LAYERS: usize = 100;

pub struct ReclassLayering;

impl Layering for ReclassLayering {
    fn add_layers(&self, model: &Model, view: &mut View) {
        let root = view.root;
        let room = if model[root].includes.is_empty() { 0 } else { USUAL_LAYERS };
        view.layers.reserve(room);
        if view.is_node() {
            view.faults.extend_from_slice(model.faults());
        }
        let visits = HashMap::with_capacity(room);
        IncludeWalk { model, view, visits, trail: Vec::new() }.enter(root, Via::Root);
    }
}

enum IncludeVisit {
    /// Its includes are still being applied, so to meet it again is a cycle.
    Entered,
    Finished,
}

struct IncludeWalk<'a> {
    model: &'a Model,
    view: &'a mut View,
    visits: HashMap<DocId, IncludeVisit>,
    /// The documents from the root down to the one whose includes are being applied.
    trail: Vec<DocId>,
}

impl IncludeWalk<'_> {
    fn enter(&mut self, doc: DocId, via: Via) {
        let includes = &self.model[doc].includes;
        self.view.add_flaws_of(self.model, doc);
        if !includes.is_empty() {
            self.visits.insert(doc, IncludeVisit::Entered);
        }
        self.trail.push(doc);
        if via == Via::Root && self.view.is_node() {
            self.include_mapped_classes();
            self.add_automatic_parameters();
        }
        for include in includes.iter().filter(|include| include.repeats.is_none()) {
            let place = DocSpan { doc, span: include.span };
            self.include(include, place, Via::Include(place));
        }
        self.trail.pop();
        self.visits.insert(doc, IncludeVisit::Finished);
        self.view.layers.push(ViewLayer { doc, via });
    }

    fn include_mapped_classes(&mut self) {
        let reclass = self.model.reclass();
        let subject = mapping_subject(self.model, self.view);
        let place = DocSpan::start_of(self.view.root);
        let mut classes = Vec::new();
        for mapping in &reclass.mappings {
            match mapping.classes_for(subject) {
                Ok(mapped) => classes.extend(mapped),
                Err(TooCostly { pattern }) => {
                    self.report_costly(place, Name::new(&pattern), Name::new(subject));
                }
            }
        }
        for class in classes {
            let include = Include::new(&class, Name::new(""), Span::default(), &reclass.syntax);
            self.include(&include, place, Via::Mapping);
            self.view.mapped.push(include);
        }
    }

    fn add_automatic_parameters(&mut self) {
        if !self.model.reclass().automatic_parameters {
            return;
        }
        let environment = self.view.environment(self.model);
        let own =
            Value::map([("name", spellings_of_name(self.view)), ("environment", environment)]);
        // Of all this, only the environment is written anywhere, so a fault is most likely there.
        let written = self.model[self.view.root].section("environment");
        let span = written.map_or(Span::default(), |node| node.span);
        let tree =
            Node::from_value_at(&Value::map([("_reclass_", own)]), self.model.syntax(), span);
        tree.each_template(&mut |_, template| {
            if let Err(malformed) = template.pieces {
                self.report(DocSpan { doc: self.view.root, span }, model::cause_of(malformed));
            }
        });
        self.view.automatic = Some(AutomaticParameters { position: self.view.layers.len(), tree });
    }

    fn include(&mut self, include: &Include, place: DocSpan, via: Via) {
        let mut name = include.name;
        if let Some(template) = &include.computed {
            match self.computed_name(template, place) {
                Ok(computed) => name = computed,
                Err(path) => return self.report(place, Cause::Unresolved { path, fatal: true }),
            }
            self.view.computed.push(ComputedClass { include: place, class: name });
        }
        let Some(class) = self.model.class(name) else {
            return self.note_missing_class(name, place);
        };
        match self.visits.get(&class) {
            Some(IncludeVisit::Finished) => {}
            Some(IncludeVisit::Entered) => {
                let cycle = self.trail.iter().skip_while(|doc| **doc != class).chain([&class]);
                let names = cycle.map(|doc| self.model[*doc].name).collect();
                self.report(place, Cause::ClassCycle(names));
            }
            None if self.trail.len() > limits::INCLUDE_DEPTH => {
                self.report(place, Cause::Limit(Limit::IncludeDepth));
            }
            None => self.enter(class, via),
        }
    }

    /// The name that the layers so far give, or the path that is missing in them.
    fn computed_name(&self, template: &Template, place: DocSpan) -> Result<Name, Key> {
        let view = &*self.view;
        let no_layers;
        let mut in_sight = view;
        if !view.dialect.classes_compute_class_names && self.model[place.doc].is_class() {
            no_layers = View::empty(self.model, view.root, view.dialect);
            in_sight = &no_layers;
        }
        let mut resolver = Resolver::new(self.model, in_sight);
        Ok(Name::new(&references::class_name(&mut resolver, template.pieces())?))
    }

    fn note_missing_class(&mut self, name: Name, place: DocSpan) {
        let missing = self.model.missing(name);
        if let Some(layer) = missing.layer
            && !self.view.absent.contains(&layer)
        {
            self.view.absent.push(layer);
        }
        if let Some(pattern) = missing.costly_pattern {
            self.report_costly(place, pattern, name);
        } else if !missing.skipped {
            self.report(place, Cause::ClassNotFound(name));
        }
    }

    fn report_costly(&mut self, place: DocSpan, pattern: Name, name: Name) {
        self.report(place, Cause::Structure(BadStructure::CostlyPattern { pattern, name }));
    }

    fn report(&mut self, place: DocSpan, cause: Cause) {
        self.view.faults.push(Fault::new(place, cause));
    }
}

/// What a class mapping is matched against: the node's name, or its path without the extension.
fn mapping_subject<'a>(model: &'a Model, view: &View) -> &'a str {
    if model.reclass().mappings_match_path
        && let Some(path) = model.path_among_nodes(model.file_of(view.root))
        && let Some((stem, _)) = path.as_str().rsplit_once('.')
    {
        return stem;
    }
    view.name.as_str()
}

/// `_reclass_:name`
fn spellings_of_name(view: &View) -> Value {
    let name = view.name.as_str();
    let mut labels = name.split('.');
    let short =
        if view.dialect.short_name_is_last_label { labels.next_back() } else { labels.next() };
    let full = ("full", Value::text(name));
    let short = ("short", Value::text(short.unwrap_or(name)));
    if !view.dialect.name_has_path_and_parts {
        return Value::map([full, short]);
    }
    let path = ("path", Value::text(&name.replace('.', "/")));
    let parts = ("parts", Value::List(name.split('.').map(Value::text).collect()));
    Value::map([full, short, path, parts])
}

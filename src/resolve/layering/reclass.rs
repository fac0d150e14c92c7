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

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::class_name::{self, ComputedInclude};
use super::{Layering, automatic};
use crate::base::data::Name;
use crate::base::fault::{BadStructure, Cause, Fault, Limit};
use crate::base::limits;
use crate::base::span::{DocId, DocSpan, Span};
use crate::config::TooCostly;
use crate::model::{self, Document, Include, Model};
use crate::resolve::view::{AutomaticParameters, ComputedClass, Via, View, ViewLayer};
use crate::syntax::yaml::Node;

/// Room for the layers of a usual node, so that the list need not grow.
const USUAL_LAYERS: usize = 200;
const LAYERS_PER_INCLUDE: usize = 50;

pub struct ReclassLayering;

impl Layering for ReclassLayering {
    fn add_layers(&self, model: &Model, view: &mut View) {
        let root = view.root;
        let room = USUAL_LAYERS.min(LAYERS_PER_INCLUDE * model[root].includes.len());
        if view.is_node() {
            view.faults.extend_from_slice(model.faults());
        }
        let mut met = FixedBitSet::with_capacity(model.file_count());
        if let Some(file) = root.file() {
            met.insert(file.0 as usize);
        }
        let (layers, trail) = (Vec::with_capacity(room), Vec::with_capacity(8));
        let mut walk = IncludeWalk { model, view, layers, met, trail, layers_of_node: None };
        walk.enter(root, Via::Root);
        // The copy has no spare room, and the next view gets the memory of the original.
        view.layers = Arc::new(walk.layers.to_vec());
    }
}

struct IncludeWalk<'a> {
    model: &'a Model,
    view: &'a mut View,
    /// The view gets them at the end, and whenever a name is computed from them.
    layers: Vec<ViewLayer>,
    /// The ids of the files of the layers and of the trail.
    met: FixedBitSet,
    /// The documents from the root down to the one whose includes are being applied.
    trail: Vec<EnteredFile>,
    /// How many layers the root's finished includes have brought, once its mapped classes are in.
    layers_of_node: Option<usize>,
}

struct EnteredFile {
    doc: DocId,
    /// How many layers the view had then.
    layers_before: usize,
}

impl IncludeWalk<'_> {
    fn enter(&mut self, doc: DocId, via: Via) {
        let Document { includes, flaws, .. } = &self.model[doc];
        // Few files have any, and this runs for each layer of each view.
        if !flaws.is_empty() {
            self.view.add_flaws_of(self.model, doc);
        }
        self.trail.push(EnteredFile { doc, layers_before: self.layers.len() });
        if via == Via::Root && self.view.is_node() {
            self.include_mapped_classes();
            self.add_automatic_parameters();
        }
        for include in includes.iter().filter(|include| include.repeats.is_none()) {
            if via == Via::Root {
                self.layers_of_node = Some(self.layers.len());
            }
            let place = DocSpan { doc, span: include.span };
            self.include(include, place, Via::Include(place));
        }
        self.trail.pop();
        self.layers.push(ViewLayer { doc, via });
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
        let Some(parameters) = automatic::parameters(self.model, self.view) else { return };
        // Of all this, only the environment is written anywhere, so a fault is most likely there.
        let written = self.model[self.view.root].section("environment");
        let span = written.map_or(Span::default(), |node| node.span);
        let tree = Node::from_value_at(&parameters, self.model.syntax(), span);
        tree.each_template(&mut |_, template| {
            if let Err(malformed) = template.pieces {
                self.report(DocSpan { doc: self.view.root, span }, model::cause_of(malformed));
            }
        });
        self.view.automatic = Some(AutomaticParameters { position: self.layers.len(), tree });
    }

    fn include(&mut self, include: &Include, place: DocSpan, via: Via) {
        let mut name = include.name;
        if let Some(template) = &include.computed {
            let layers_before_file = self.trail.last().map_or(0, |file| file.layers_before);
            let computed = ComputedInclude {
                template,
                place,
                layers_before_file,
                layers_of_node: self.layers_of_node,
            };
            let known = self.view.layers.len();
            self.view.layers_mut().extend_from_slice(&self.layers[known..]);
            match class_name::compute(self.model, self.view, &computed) {
                Ok(computed) => name = computed,
                Err(_) if model::commodore::names_no_class(self.model, name) => {
                    return self.note_missing_class(name, place);
                }
                Err(path) => return self.report(place, Cause::Unresolved { path, fatal: true }),
            }
            self.view.computed.push(ComputedClass { include: place, class: name });
        }
        match self.model.wildcard_matches(include.name).filter(|_| via != Via::Mapping) {
            // No setting lets Kapitan pass over that.
            Some(matched) if matched.is_empty() => self.report(place, Cause::ClassNotFound(name)),
            Some(matched) => {
                for &class in matched.iter() {
                    self.view.computed.push(ComputedClass { include: place, class });
                    self.include_class(class, place, via);
                }
            }
            None => self.include_class(name, place, via),
        }
    }

    fn include_class(&mut self, name: Name, place: DocSpan, via: Via) {
        let Some(class) = self.model.class(name) else {
            return self.note_missing_class(name, place);
        };
        let file = self.model.file_of(class).0 as usize;
        if self.met.contains(file) {
            // A file that was met is finished, or else it is on the trail, which is a cycle.
            if let Some(start) = self.trail.iter().position(|entered| entered.doc == class) {
                let cycle = self.trail[start..].iter().map(|entered| entered.doc).chain([class]);
                let names = cycle.map(|doc| self.model[doc].name).collect();
                self.report(place, Cause::ClassCycle(names));
            }
        } else if self.trail.len() > limits::INCLUDE_DEPTH {
            // It does not count as met, since a shorter way may still lead to it.
            self.report(place, Cause::Limit(Limit::IncludeDepth));
        } else {
            self.met.insert(file);
            self.enter(class, via);
        }
    }

    fn note_missing_class(&mut self, name: Name, place: DocSpan) {
        let missing = self.model.missing(name);
        if let Some(layer) = missing.layer {
            self.view.gaps.push(self.layers.len());
            if !self.view.absent.contains(&layer) {
                self.view.absent.push(layer);
            }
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
        && let Some(stem) = automatic::stem_among_nodes(model, view)
    {
        return stem;
    }
    view.name.as_str()
}

//! `explain`: why a view has a value. The value and the fate of each layer come from a `Trace` of
//! the resolution that `render` makes. This adds the references, within the limits on the output.

mod names;
mod naming;
mod places;
pub(super) mod targets;

use foldhash::HashSet;
pub use names::ItemFate;
pub use places::{Includer, SourceLine};

use self::places::IncludeChains;
use super::question::KeyQuestion;
use super::section::Section;
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;
use crate::base::limits;
use crate::model::Model;
pub use crate::resolve::trace::Fate;
use crate::resolve::trace::{SourceRead, Trace, TracedLayer};
use crate::resolve::{Hierarchy, View};

pub struct Explanation {
    /// As a command line names it.
    pub key: String,
    /// `None` for what is no parameter.
    pub path: Option<Key>,
    pub answer: Answer,
    /// In the order of merging.
    pub layers: Vec<ExplainedLayer>,
    /// Why reclass fails on the view, if that leaves the key alone or is due to an absent layer.
    pub other_failure: Option<Fault>,
}

pub enum Answer {
    Value(Value),
    /// `similar` is a key that is set, as a command line names it.
    NotSet {
        similar: Option<String>,
    },
    /// It is not set, unless an open reference holds it.
    NotKnown,
    /// reclass fails on the key, on what it reads or on a whole file, or a limit is passed.
    /// `location` is `path:line`.
    Failure {
        location: String,
        fault: Fault,
    },
}

/// One definition of the key.
pub struct ExplainedLayer {
    /// `None` for a parameter that reclass adds by itself.
    pub place: Option<SourceLine>,
    /// The key as it stands there: with its prefix, or a parent that is a reference. `None` for an
    /// item of a list.
    pub key: Option<Name>,
    /// The start of what is written.
    pub written: Value,
    pub fate: Fate,
    /// For an application or a class, which says more than `fate`.
    pub item_fate: Option<ItemFate>,
    /// It is written for a copy of the key's parent, and the engine adds it to the original too.
    pub is_of_copy: bool,
    /// From the view's own file down to the file that includes this one.
    pub chain: Vec<Includer>,
    pub references: Vec<ExplainedReference>,
    /// It has more references than the limit leaves room for.
    pub has_more_references: bool,
}

pub struct ExplainedReference {
    /// With its marks.
    pub text: String,
    /// The start of the value.
    pub value: Option<Value>,
    pub sources: ReferenceSources,
}

pub enum ReferenceSources {
    Layers(Vec<ExplainedLayer>),
    /// The same key is explained earlier in the tree.
    ShownAbove,
    /// The tree is cut here. This is the key to go on with, as a command line names it.
    TooDeep(String),
}

/// One for each key that `text` stands for, and at least one. `text` is as the user wrote it.
pub fn explain(hierarchy: &Hierarchy, view: &View, text: &str) -> Vec<Explanation> {
    let model = &hierarchy.model;
    let mut trace = Trace::new(hierarchy, view);
    let failure = hierarchy.failure(view, &trace.resolved);

    // A key that has just this name is meant first, even if it looks like a pattern.
    let as_written = Key::of(&model.syntax().split_path(text));
    let is_plain = trace.excerpt(&as_written).is_some();
    let question = KeyQuestion::parse(text).ok().filter(|_| !is_plain);
    let mut keys = Vec::new();
    if let Some(question) = &question {
        if let Section::Names(list) = question.section {
            return vec![names::explain(hierarchy, view, list, question, failure)];
        }
        keys = naming::matched_keys(&mut trace, model.syntax(), &question.pattern);
    }
    let is_matched = !keys.is_empty();
    if !is_matched {
        keys.push(naming::find_key(&mut trace, model.syntax(), text));
    }

    let mut explainer = Explainer::new(hierarchy, view, trace);
    let mut explanations = Vec::new();
    for key in keys {
        let mut explanation = explainer.explain(key, failure.as_ref());
        if !is_matched && question.is_some() && !matches!(explanation.answer, Answer::Value(_)) {
            explanation.key = text.to_owned();
        }
        explanations.push(explanation);
    }
    explanations
}

struct Explainer<'m> {
    hierarchy: &'m Hierarchy,
    view: &'m View,
    model: &'m Model,
    trace: Trace<'m>,
    chains: IncludeChains<'m>,
    /// The paths that references have not found. A key on the command line can name more, such as
    /// an item of a list.
    missing: HashSet<Key>,
    explained: HashSet<Key>,
    /// How many more references and layers may be shown.
    room: usize,
    /// The value depends on keys that are not in `explained`.
    is_partial: bool,
}

impl<'m> Explainer<'m> {
    fn new(hierarchy: &'m Hierarchy, view: &'m View, trace: Trace<'m>) -> Explainer<'m> {
        let model = &hierarchy.model;
        let mut missing = HashSet::default();
        for fault in &trace.resolved.faults {
            if let Cause::Unresolved { path, .. } = &fault.cause {
                missing.insert(path.clone());
            }
        }
        let chains = IncludeChains::new(model, view);
        let explained = HashSet::default();
        let room = limits::EXPLAINED_ENTRIES;
        Explainer {
            hierarchy,
            view,
            model,
            trace,
            chains,
            missing,
            explained,
            room,
            is_partial: false,
        }
    }

    fn explain(&mut self, key: Key, failure: Option<&Fault>) -> Explanation {
        // Each key of a pattern is explained as if it were the only one.
        self.explained.clear();
        self.room = limits::EXPLAINED_ENTRIES;
        self.is_partial = false;

        let layers = self.layers(&key, 0);
        let own_failure = self.own_failure(failure);
        let other_failure = failure.filter(|_| own_failure.is_none()).cloned();
        let answer = match own_failure {
            Some(fault) => Answer::Failure { location: self.model.locate_in(fault.place), fault },
            None => self.answer(&key, &layers),
        };
        let spelt = naming::spell(self.model.syntax(), &key);
        Explanation { key: spelt, path: Some(key), answer, layers, other_failure }
    }

    /// The first fault that may bear on the explained keys. `failure` is what `render` reports.
    fn own_failure(&self, failure: Option<&Fault>) -> Option<Fault> {
        if failure.is_none() && !self.trace.is_cut_off() {
            return None;
        }
        let all_bear = self.is_partial || self.trace.is_cut_off();
        for fault in failure.into_iter().chain(&self.trace.resolved.faults) {
            let overlaps = |key: &Key| key.starts_with(&fault.key) || fault.key.starts_with(key);
            let bears = all_bear || self.explained.iter().any(overlaps);
            if bears && self.hierarchy.is_certain(self.view, fault) {
                return Some(fault.clone());
            }
        }
        None
    }

    fn answer(&mut self, key: &Key, layers: &[ExplainedLayer]) -> Answer {
        if let Some(value) = self.trace.value(key) {
            return Answer::Value(value.clone());
        }
        if layers.iter().any(|layer| layer.fate == Fate::Open) {
            return Answer::NotKnown;
        }
        Answer::NotSet { similar: naming::similar_key(&mut self.trace, self.model.syntax(), key) }
    }

    /// `depth` counts the references that led here.
    fn layers(&mut self, key: &Key, depth: usize) -> Vec<ExplainedLayer> {
        self.explained.insert(key.clone());
        let traced = self.telling_layers(key);
        if depth > 0 {
            self.room = self.room.saturating_sub(traced.len());
        }
        traced.iter().map(|layer| self.layer(layer, depth)).collect()
    }

    /// Without those that have nothing to do with the key, and each only once.
    fn telling_layers(&mut self, key: &Key) -> Vec<TracedLayer<'m>> {
        let mut telling: Vec<TracedLayer<'m>> = Vec::new();
        let mut has_discarded = false;
        for layer in self.trace.layers(key) {
            let is_telling = match layer.fate {
                Fate::ReplacesParent => has_discarded,
                Fate::Counts | Fate::Overridden | Fate::Open | Fate::NotResolved => true,
                _ => layer.rest.is_empty() || self.target_has_rest(&layer),
            };
            if !is_telling {
                continue;
            }
            has_discarded |= layer.fate == Fate::Discarded;
            match telling.last_mut() {
                // A reference to a map may bring several layers of one key.
                Some(last) if !layer.rest.is_empty() && last.place == layer.place => {
                    if last.fate != Fate::Counts {
                        *last = layer;
                    }
                }
                _ => telling.push(layer),
            }
        }
        telling
    }

    fn target_has_rest(&mut self, layer: &TracedLayer<'m>) -> bool {
        let targets = targets::of(&mut self.trace, self.model.syntax(), layer, usize::MAX);
        targets.last().is_some_and(|target| self.trace.excerpt(target).is_some())
    }

    fn layer(&mut self, layer: &TracedLayer<'m>, depth: usize) -> ExplainedLayer {
        let model = self.model;
        let mut references = Vec::new();
        let mut has_more_references = false;
        if !matches!(layer.fate, Fate::NotResolved | Fate::ReplacesParent) {
            for target in targets::of(&mut self.trace, model.syntax(), layer, self.room + 1) {
                if self.room == 0 {
                    has_more_references = true;
                    self.is_partial = true;
                    break;
                }
                self.room -= 1;
                references.push(self.reference(&target, depth + 1));
            }
        }

        if let Some(source) = &layer.source {
            if self.room > 0 {
                self.room -= 1;
                references.push(self.source(source, depth + 1));
            } else {
                has_more_references = true;
            }
        }

        // The references inside a map or a list are not followed.
        self.is_partial |= layer.node.is_some_and(|node| node.is_collection() && !node.inert);

        let written = match layer.node {
            Some(node) => self.trace.excerpt_of(node),
            None => Value::text(layer.place.span.of(model.text(layer.place.doc))),
        };
        let place = Some(layer.place).filter(|_| !layer.is_automatic);
        ExplainedLayer {
            place: place.map(|place| SourceLine::of(model, place)),
            key: layer.key,
            written,
            fate: layer.fate,
            item_fate: None,
            is_of_copy: layer.is_of_copy,
            chain: self.chains.of(layer.place.doc),
            references,
            has_more_references,
        }
    }

    /// A substitution reads a key of another view, which is explained within the same limits.
    fn source(&mut self, source: &SourceRead, depth: usize) -> ExplainedReference {
        let Some(view) = self.hierarchy.source_of(self.view, source.name) else {
            let sources = ReferenceSources::Layers(Vec::new());
            return ExplainedReference { text: source.name.to_string(), value: None, sources };
        };
        let mut inner = Explainer::new(self.hierarchy, view, Trace::new(self.hierarchy, view));
        inner.room = self.room;
        let key =
            view.member.as_ref().map_or(source.key.clone(), |member| member.read_key(&source.key));
        let reference = inner.reference(&key, depth);
        self.room = inner.room;
        ExplainedReference { text: format!("{key} of {}", source.name.name), ..reference }
    }

    fn reference(&mut self, target: &Key, depth: usize) -> ExplainedReference {
        let syntax = self.model.syntax();
        let text = syntax.reference_to(target.iter());
        let mut value = self.trace.excerpt(target);
        let sources = if value.is_some() && self.missing.contains(target) {
            value = None;
            ReferenceSources::Layers(Vec::new())
        } else if self.explained.contains(target) {
            ReferenceSources::ShownAbove
        } else if depth > limits::EXPLAINED_DEPTH {
            self.is_partial = true;
            ReferenceSources::TooDeep(naming::spell(syntax, target))
        } else {
            ReferenceSources::Layers(self.layers(target, depth))
        };
        ExplainedReference { text, value, sources }
    }
}

//! `explain`: why a view has a value.

use std::fmt;

use foldhash::HashSet;

use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::limits;
use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, Via, View};
use crate::syntax::reference::{Piece, Prefix};

pub struct Explanation {
    pub key: Key,
    pub value: Option<Value>,
    /// In the order of merging. Empty for a key that is explained elsewhere in the same tree.
    pub layers: Vec<ExplainedLayer>,
}

/// One definition of the key.
pub struct ExplainedLayer {
    pub place: SourceLine,
    pub written: Value,
    /// The key as it stands there: with its prefix, or a parent that is a reference or a list.
    pub key: Name,
    pub fate: Fate,
    /// From the view's own file down to the file that includes this one.
    pub chain: Vec<Includer>,
    pub references: Vec<Explanation>,
}

/// What becomes of a definition when the later layers are merged onto it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    InForce,
    Merged,
    Overridden,
    /// A later layer replaces one of its parents.
    Discarded,
    /// It defines a parent as a reference or a list, in which the key may be.
    MayHoldIt,
}

/// One link in the chain that brings a class into a view.
pub enum Includer {
    ClassMappings,
    Include(SourceLine),
}

/// It is displayed as `path:line`.
pub struct SourceLine {
    pub path: String,
    pub line: usize,
    /// The line describes a derived node, and the definition is that node's.
    pub is_derived: bool,
}

impl SourceLine {
    fn of(model: &Model, text: DocSpan) -> SourceLine {
        let place = model.place(text);
        SourceLine {
            path: model.shown(place.file),
            line: model.line(place),
            is_derived: model[text.doc].is_derived(),
        }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.path, self.line)?;
        if self.is_derived {
            out.write_str(" (derived node)")?;
        }
        Ok(())
    }
}

impl fmt::Display for Includer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Includer::ClassMappings => out.write_str("class_mappings"),
            Includer::Include(line) => line.fmt(out),
        }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Fate::InForce => "in force",
            Fate::Merged => "merged",
            Fate::Overridden => "overridden",
            Fate::Discarded => "discarded with a parent",
            Fate::MayHoldIt => "may hold it",
        })
    }
}

pub fn explain(hierarchy: &Hierarchy, view: &View, key: &Key) -> Explanation {
    let mut explainer = Explainer { hierarchy, view, explained: HashSet::default() };
    explainer.explain(key, 0)
}

struct Explainer<'a> {
    hierarchy: &'a Hierarchy,
    view: &'a View,
    explained: HashSet<Key>,
}

impl Explainer<'_> {
    /// `depth` counts the references that led here.
    fn explain(&mut self, key: &Key, depth: usize) -> Explanation {
        let model = &self.hierarchy.model;
        let value = self.hierarchy.value(self.view, key);
        let mut layers = Vec::new();
        if depth >= limits::REFERENCE_DEPTH || !self.explained.insert(key.clone()) {
            return Explanation { key: key.clone(), value, layers };
        }

        let definitions = provenance::definitions(model, self.view, key);
        for (position, definition) in definitions.iter().enumerate() {
            let mut references = Vec::new();
            for target in self.targets(key, definition) {
                references.push(self.explain(&target, depth + 1));
            }
            layers.push(ExplainedLayer {
                place: SourceLine::of(model, definition.place(model)),
                written: definition.entry.value.to_value(),
                key: definition.entry.key,
                fate: fate(definition, &definitions[position + 1..], value.as_ref()),
                chain: self.chain(definition.doc),
                references,
            });
        }
        Explanation { key: key.clone(), value, layers }
    }

    fn chain(&self, doc: DocId) -> Vec<Includer> {
        let includes: Vec<DocSpan> = self.view.chain(doc).collect();
        let is_on_the_way =
            |other: DocId| other == doc || includes.iter().any(|own| own.doc == other);

        let mut chain = Vec::new();
        if self
            .view
            .layers
            .iter()
            .any(|layer| layer.via == Via::Mapping && is_on_the_way(layer.doc))
        {
            chain.push(Includer::ClassMappings);
        }
        for include in includes.iter().rev() {
            chain.push(Includer::Include(SourceLine::of(&self.hierarchy.model, *include)));
        }
        chain
    }

    /// The keys that a definition of `key` takes its value from.
    fn targets(&self, key: &Key, definition: &Definition<'_>) -> Vec<Key> {
        let written = &definition.entry.value;
        // The references inside a map belong to its own keys.
        if written.map().is_some() {
            return Vec::new();
        }

        let mut paths = Vec::new();
        written.each_template(&mut |_, template| {
            self.follow(template.pieces(), &mut paths);
        });
        if written.template().is_none() {
            return paths;
        }
        // A parent that is a reference passes the rest of the key on to its target.
        let rest = &key[key.len() - definition.beyond..];
        paths.iter().map(|path| path.join(rest)).collect()
    }

    /// Adds the paths that pieces read to `paths`, and returns the text that they come to.
    fn follow(&self, pieces: &[Piece], paths: &mut Vec<Key>) -> String {
        let mut text = String::new();
        for piece in pieces {
            let path = match piece {
                Piece::Reference(path) => Key::of(path),
                Piece::Nested(inner) => {
                    let computed = self.follow(inner, paths);
                    Key::of(&self.hierarchy.model.syntax().split_path(&computed))
                }
                Piece::Text(literal) => {
                    text.push_str(literal);
                    continue;
                }
                Piece::Query(_) => continue,
            };
            let value = self.hierarchy.value(self.view, &path);
            if let Some(scalar) = value.as_ref().and_then(Value::scalar) {
                text.push_str(&scalar.to_string());
            }
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        text
    }
}

/// `value` is what the view has in the end.
fn fate(definition: &Definition<'_>, later: &[Definition<'_>], value: Option<&Value>) -> Fate {
    if !definition.live {
        return Fate::Discarded;
    }

    let is_collection = matches!(value, Some(Value::List(_) | Value::Map(_)));
    let merges = is_collection && !definition.entry.value.is_null();
    let replaces = |other: &Definition<'_>| {
        other.beyond == 0 && (!merges || other.entry.prefix == Prefix::Override)
    };
    if later.iter().any(replaces) {
        Fate::Overridden
    } else if definition.beyond > 0 {
        Fate::MayHoldIt
    } else if merges && !later.is_empty() {
        Fate::Merged
    } else {
        Fate::InForce
    }
}

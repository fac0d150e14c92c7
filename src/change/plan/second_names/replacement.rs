//! A new document in a site, which replaces one that copies a block and deletes keys of that copy.
//!
//! It never goes into a type: a replacement cannot be replaced, so no site could then have its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{PLACEHOLDER_COMMENT, placeholder};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, FileId, Span};
use crate::change::new_files::replacement_path;
use crate::change::plan::Planner;
use crate::change::{Change, Operation, Origin};
use crate::model::Model;
use crate::model::deckhand::{ActionMethod, DATA, Header, data_key};
use crate::resolve::{Hierarchy, RenderedSite};
use crate::syntax::yaml::emit::{Audience, Emitter, Literal, YAML};

/// For a document that no label tells from the others.
const NEW_LABEL: &str = "document";

const FILE_COMMENT: &str = "# Deletes keys that come with a block which the parent copies.";

/// Its name, and its value as text.
type Label = (Name, String);

pub(super) struct Replacements<'m> {
    model: &'m Model,
    sites: HashMap<Name, &'m RenderedSite>,
    unmade_files: HashMap<&'m str, FileId>,
    used_files: HashSet<FileId>,
    /// How many documents have each label.
    label_counts: HashMap<Label, usize>,
    /// Those that some selector asks for.
    selected: HashSet<Label>,
}

fn label_of((name, value): &(Name, Value)) -> Label {
    (*name, value.python())
}

impl<'m> Replacements<'m> {
    pub fn new(hierarchy: &'m Hierarchy) -> Replacements<'m> {
        let model = &hierarchy.model;
        let sites = hierarchy.airship_sites().iter().map(|site| (site.name, &**site)).collect();
        let unmade = model.iter().filter(|(id, _)| model.snapshot().is_unmade(*id));
        let unmade_files = unmade.map(|(id, file)| (file.path().as_str(), id)).collect();

        let mut label_counts: HashMap<Label, usize> = HashMap::default();
        let mut selected = HashSet::default();
        for header in hierarchy.documents().filter_map(|(_, own)| own.deckhand.as_ref()) {
            for label in header.labels.entries() {
                *label_counts.entry(label_of(label)).or_default() += 1;
            }
            if let Some(selector) = &header.selector {
                selected.extend(selector.labels.entries().iter().map(label_of));
            }
        }
        let used_files = HashSet::default();
        Replacements { model, sites, unmade_files, used_files, label_counts, selected }
    }

    /// The change that makes the file, or why there can be none.
    pub fn add(
        &mut self,
        site: Name,
        replaced: DocId,
        keys: &BTreeSet<&Key>,
    ) -> Result<Change, String> {
        let model = self.model;
        let (Some(site), Some(header)) = (self.sites.get(&site), &model[replaced].deckhand) else {
            return Err("it is in no site".to_owned());
        };
        let layer = self.layer_for(site, header)?;
        let path = replacement_path(model, site.name, header.name)?;
        let Some(&file) = self.unmade_files.get(path.as_str()) else {
            return Err(
                "an earlier step has changed the block or used the file; run the steps one by one"
                    .to_owned(),
            );
        };
        if !self.used_files.insert(file) {
            return Err(format!("{} is for another document", model.setup.show(&path)));
        }

        let line_end = if model.text(replaced).contains("\r\n") { "\r\n" } else { "\n" };
        let text = file_text(self.head(replaced, header, layer, keys), keys, line_end);
        let rewrite = Arc::new(move |_: &str| text.clone());
        let named: Vec<String> = keys.iter().map(|key| format!("`{key}`")).collect();
        Ok(Change {
            place: DocSpan::start_of(DocId::first(file)),
            key: Key::default(),
            origin: Origin::Added,
            summary: format!(
                "a new replacement of `{}` deletes the copied {}",
                header.name.name,
                named.join(", ")
            ),
            operations: vec![Operation::RewriteSource { span: Span::new(0, 0), rewrite }],
        })
    }

    /// The change that gives a document a label for its replacements to select, if it needs one.
    pub fn label(&self, planner: &Planner<'_>, replaced: DocId) -> Option<Change> {
        let header = self.model[replaced].deckhand.as_ref()?;
        if self.unique_label(header).is_some() {
            return None;
        }
        let (name, value) = new_label(header);
        let key = Key::parse("metadata:labels").child(name);
        let target = planner.address(replaced, &key);
        Some(Change {
            place: DocSpan { doc: replaced, span: header.name_span },
            key,
            origin: Origin::Added,
            summary: "a new label lets a replacement select the document".to_owned(),
            operations: vec![Operation::Insert { target, value: Literal::from(value) }],
        })
    }

    /// A replacement goes into the layer of the site's definition. The error says why it cannot.
    fn layer_for(&self, site: &RenderedSite, replaced: &Header) -> Result<Name, String> {
        let definition = self.model[site.definition].deckhand.as_ref();
        let layer = definition.and_then(|own| own.layer).unwrap_or(Name::new("site"));
        if let Some(folder) = site.absent_folders.first() {
            Err(format!("{folder} is not here, and may replace the document"))
        } else if replaced.replacement.is_some() {
            Err("the document is a replacement, and so cannot have one".to_owned())
        } else if replaced.layer.is_none_or(|own| own == layer) {
            Err(format!("only a document in a layer above `{layer}` can be replaced"))
        } else {
            Ok(layer)
        }
    }

    fn unique_label<'h>(&self, header: &'h Header) -> Option<&'h (Name, Value)> {
        header.labels.entries().iter().find(|own| self.label_counts.get(&label_of(own)) == Some(&1))
    }

    /// Its `schema` and `metadata`.
    fn head(&self, replaced: DocId, header: &Header, layer: Name, keys: &BTreeSet<&Key>) -> Value {
        let selector = self.unique_label(header).cloned().unwrap_or_else(|| new_label(header));
        // With a label that is selected, it would be taken for a parent.
        let mut labels = header.labels.entries().to_vec();
        labels.retain(|own| *own != selector && !self.selected.contains(&label_of(own)));

        let mut actions = vec![ActionMethod::Merge.as_item(&data_key())];
        actions.extend(keys.iter().map(|key| ActionMethod::Delete.as_item(key)));
        let layering = Value::map([
            ("abstract", Value::Scalar(Scalar::Bool(false))),
            ("layer", Value::text(layer.as_str())),
            ("parentSelector", Value::Map(vec![selector])),
            ("actions", Value::List(actions)),
        ]);
        let storage = self.model[replaced].written(&Key::parse("metadata:storagePolicy"));
        let mut metadata = vec![
            ("schema", Value::text("metadata/Document/v1")),
            ("name", Value::text(header.name.name.as_str())),
            ("replacement", Value::Scalar(Scalar::Bool(true))),
            ("storagePolicy", storage.map_or(Value::text("cleartext"), |own| own.to_value())),
        ];
        if !labels.is_empty() {
            metadata.push(("labels", Value::Map(labels)));
        }
        metadata.push(("layeringDefinition", layering));
        Value::map([
            ("schema", Value::text(header.name.schema.as_str())),
            ("metadata", Value::map(metadata)),
        ])
    }
}

fn new_label(header: &Header) -> (Name, Value) {
    (Name::new(NEW_LABEL), Value::text(&header.name.to_string()))
}

/// Pegleg wants each file to start with `---`.
fn file_text(head: Value, keys: &BTreeSet<&Key>, line_end: &str) -> String {
    let mut body = Value::map([(DATA, Value::Map(Vec::new()))]);
    for key in keys {
        body.put(key, placeholder(key));
    }
    let emitter = Emitter { audience: Audience::File, list_indent: 2, line_end, ..YAML };
    let (head, body) = (emitter.block(&head, 0), emitter.block(&body, 0));
    ["---", FILE_COMMENT, &head, PLACEHOLDER_COMMENT, &body, ""].join(line_end)
}

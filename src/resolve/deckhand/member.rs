//! The views of the sites. Each concrete document is a node. An abstract one has a view only if
//! nothing inherits from it, so that its faults are seen and its edits are proven.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::heap::{CellWriter, HeapValue, map_node};
use super::site::{MissingSecrets, RenderedSite, SiteDocument};
use super::writers;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::model::deckhand::{self, DATA, Header};
use crate::model::{DocKind, Model};
use crate::resolve::view::{Via, View, ViewLayer};
use crate::syntax::yaml::Node;

/// One document as one site renders it.
#[derive(Clone)]
pub struct SiteMember {
    pub site: Arc<RenderedSite>,
    pub(super) position: usize,
}

pub fn views(model: &Model, missing_secrets: MissingSecrets) -> Vec<View> {
    let sites = deckhand::sites(model);
    let mut files: Vec<_> = sites.iter().flat_map(|site| site.files.iter().copied()).collect();
    files.sort_unstable();
    files.dedup();
    // Sites share most of their files, and would wait for each other to parse them.
    files.par_iter().with_max_len(8).for_each(|&file| _ = model[file].parsed());
    let of_site =
        |files| views_of(model, Arc::new(RenderedSite::render(model, files, missing_secrets)));
    sites.into_par_iter().with_max_len(1).flat_map_iter(of_site).collect()
}

fn views_of(model: &Model, site: Arc<RenderedSite>) -> Vec<View> {
    let all = 0..site.documents.len();
    let inherited: HashSet<usize> =
        all.clone().filter_map(|own| site.ancestry(own).nth(1)).collect();
    let mut views = Vec::new();
    for position in all {
        let document = &site.documents[position];
        let is_rendered = !document.header.is_abstract
            && document.replaced_by.is_none()
            && !document.is_duplicate;
        if is_rendered || !inherited.contains(&position) {
            let kind = if is_rendered { DocKind::Node } else { DocKind::Plain };
            views.push(view_of(model, SiteMember { site: site.clone(), position }, kind));
        }
    }
    views
}

fn view_of(model: &Model, member: SiteMember, kind: DocKind) -> View {
    let site = &member.site;
    let mut view = View::empty(model, member.document().doc);
    view.kind = kind;
    view.name = site.view_name(member.header().name);

    let mut via = Via::Root;
    for document in site.ancestry(member.position).map(|own| &site.documents[own]) {
        view.layers_mut().push(ViewLayer { doc: document.doc, via });
        if let Some(selector) = &document.header.selector {
            via = Via::Include(DocSpan { doc: document.doc, span: selector.span });
        }
        view.faults.splice(0..0, document.faults.iter().cloned());
    }
    view.layers_mut().reverse();
    // The other faults may all follow from that one.
    if let Some(fault) = &site.fault {
        view.faults = vec![fault.clone()];
    }
    view.member = Some(member);
    view
}

impl SiteMember {
    pub(super) fn document(&self) -> &SiteDocument {
        &self.site.documents[self.position]
    }

    pub fn header(&self) -> &Header {
        &self.document().header
    }

    /// What a substitution with this path reads here. Where `data` is no map, that is all of it.
    pub fn read_key(&self, path: &Key) -> Key {
        let heap = &self.site.heap;
        let is_map =
            heap.object(self.document().root).cells().any(|data| heap.as_map(&data.held).is_some());
        if is_map { path.clone() } else { deckhand::data_key() }
    }

    /// Whether a substitution has given the view some of its value at a key.
    pub fn is_substituted(&self, view: &View, key: &Key) -> bool {
        // A comparison knows the items of a list by their names.
        let key = key.up_to_list();
        writers::of(self, view, &key)
            .iter()
            .any(|writer| matches!(writer, CellWriter::Substitution(_)))
    }

    /// A map that holds the rendered `data`.
    pub fn data(&self) -> Value {
        self.site.heap.to_node(&HeapValue::Object(self.document().root)).to_value()
    }

    /// The whole document: its `schema` and `metadata` as they are written, and the rendered `data`.
    pub fn tree(&self, model: &Model) -> &Node {
        let document = self.document();
        document.tree.get_or_init(|| {
            let rendered = self.site.heap.to_node(&HeapValue::Object(document.root));
            let written = model[document.doc].data.iter().flat_map(Node::entries);
            let entries =
                written.filter(|entry| entry.key.as_str() != DATA).chain(rendered.entries());
            map_node(entries.map(|entry| (entry.key, entry.value.clone())))
        })
    }
}

//! The documents of one site, and the steps by which they are rendered.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::heap::{CellWriter, Heap, HeapCell, HeapObject, HeapValue, ObjectId};
use super::size::SizeMeter;
use super::{actions, order, parents, substitutions};
use crate::base::data::{Name, Scalar};
use crate::base::fault::{Cause, DocumentName, Fault, Gravity, Limit, SiteMistake};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, FileId, Span};
use crate::model::Model;
use crate::model::deckhand::{DATA, Header, SiteFiles, data_key};
use crate::syntax::yaml::Node;

/// What a substitution gets for a secret that the deployment is yet to generate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MissingSecrets {
    /// An unknown text, so that findings and proofs hold once the secret is there.
    StandIn,
    /// Nothing, so that no value is shown that Deckhand would not give.
    PassOver,
}

pub struct RenderedSite {
    pub name: Name,
    pub definition: DocId,
    /// From the model's root. The last is the site's own.
    pub folders: Vec<String>,
    pub files: Vec<FileId>,
    /// A file does not parse, or the site is past the limit. Nothing is then known of it.
    pub fault: Option<Fault>,
    /// They are in another repository, and may hold whatever is lacking.
    pub absent_folders: Vec<Name>,
    /// In the order of the files. Other fields name them by their positions here.
    pub(super) documents: Vec<SiteDocument>,
    /// What a substitution gets for a name: the concrete document, or its replacement.
    pub(super) sources: HashMap<DocumentName, usize>,
    pub(super) heap: Heap,
    pub(super) missing_secrets: MissingSecrets,
}

pub(super) struct SiteDocument {
    pub doc: DocId,
    pub header: Arc<Header>,
    /// The one that its selector finds.
    pub parent: Option<usize>,
    pub replaced_by: Option<usize>,
    /// An earlier document has its name.
    pub is_duplicate: bool,
    /// A map that holds `data`.
    pub root: ObjectId,
    /// Its own, and those that it has from its sources. Those of its parents are not repeated.
    pub faults: Vec<Fault>,
    /// The rendered document, once it is asked for.
    pub tree: OnceLock<Node>,
}

impl RenderedSite {
    pub(super) fn render(
        model: &Model,
        files: SiteFiles,
        missing_secrets: MissingSecrets,
    ) -> RenderedSite {
        let mut site = RenderedSite::gather(model, &files, missing_secrets);
        parents::find(model, &mut site, &files);
        let mut reader = substitutions::SourceReader::new(&site);
        for position in order::of_rendering(&mut site) {
            if !site.documents[position].header.is_control {
                actions::apply_all(&mut site, position);
                reader.apply_all(&mut site, position);
            }
            if site.heap.is_full() {
                let document = &site.documents[position];
                let place = DocSpan { doc: document.doc, span: document.header.name_span };
                site.fault.get_or_insert(Fault::new(place, Cause::Limit(Limit::SiteSize)));
                break;
            }
        }
        // Until the last document is done, any of them may still grow.
        let mut meter = SizeMeter::default();
        for position in 0..site.documents.len() {
            let root = HeapValue::Object(site.documents[position].root);
            if site.heap.is_full() {
                site.set_data(position, site.null_cell(position));
            } else if let Err(too_large) = meter.check(&site.heap, &root) {
                site.set_data(position, site.null_cell(position));
                let span = site.documents[position].header.name_span;
                site.report(position, span, Key::default(), too_large.into());
            }
        }
        site
    }

    /// Each document starts with the data that it has written.
    fn gather(model: &Model, files: &SiteFiles, missing_secrets: MissingSecrets) -> RenderedSite {
        let mut site = RenderedSite {
            name: files.name,
            definition: files.definition,
            folders: files.folders.clone(),
            files: files.files.clone(),
            fault: None,
            absent_folders: Vec::new(),
            documents: Vec::new(),
            sources: HashMap::default(),
            heap: Heap::default(),
            missing_secrets,
        };
        for doc in files.files.iter().flat_map(|&file| model.documents(file)) {
            if let Some(flaw) = model[doc].flaws.first() {
                site.fault.get_or_insert_with(|| flaw.as_fault(doc));
            }
            let Some(header) = model[doc].deckhand.clone() else { continue };
            let mut faults: Vec<Fault> =
                header.flaws.iter().map(|flaw| flaw.as_fault(doc)).collect();
            if doc == files.definition {
                faults.extend(files.fault.clone());
            }
            let data = header.data.as_ref().map(|data| site.heap.written(data, doc));
            site.documents.push(SiteDocument {
                doc,
                header,
                parent: None,
                replaced_by: None,
                is_duplicate: false,
                root: site.heap.add(HeapObject::empty_map()),
                faults,
                tree: OnceLock::new(),
            });
            let position = site.documents.len() - 1;
            site.set_data(position, data.unwrap_or_else(|| site.null_cell(position)));
        }
        site
    }

    /// `SITE:SCHEMA:NAME`
    pub fn view_name(&self, document: DocumentName) -> Name {
        Name::new(&format!("{}:{document}", self.name))
    }

    /// The document that a substitution gets for this name.
    pub fn source(&self, name: DocumentName) -> Option<DocId> {
        Some(self.documents[*self.sources.get(&name)?].doc)
    }

    fn null_cell(&self, position: usize) -> HeapCell {
        let writer = CellWriter::Layer(self.documents[position].doc);
        HeapCell::new(HeapValue::of_scalar(Scalar::Null), writer)
    }

    pub(super) fn data(&mut self, position: usize) -> HeapCell {
        let found = self.heap.find(self.documents[position].root, &data_key()).cloned();
        found.unwrap_or_else(|| self.null_cell(position))
    }

    pub(super) fn set_data(&mut self, position: usize, cell: HeapCell) {
        if let HeapObject::Map(members) = self.heap.open(self.documents[position].root) {
            members.insert(Name::new(DATA), cell);
        }
    }

    /// `key` is the one that the fault leaves wrong or unknown. The empty key stands for all.
    pub(super) fn report(&mut self, position: usize, span: Span, key: Key, cause: Cause) {
        let document = &mut self.documents[position];
        document.faults.push(Fault { place: DocSpan { doc: document.doc, span }, key, cause });
    }

    /// For a mistake that concerns the whole document.
    pub(super) fn report_mistake(&mut self, position: usize, span: Span, mistake: SiteMistake) {
        self.report(position, span, Key::default(), Cause::Site(mistake));
    }

    /// The document whose data this one starts from: its parent, or what replaces that.
    pub(super) fn base_of(&self, position: usize) -> Option<usize> {
        let parent = self.documents[position].parent?;
        let replacement = self.documents[parent].replaced_by.filter(|&own| own != position);
        Some(replacement.unwrap_or(parent))
    }

    /// Its base, unless it takes nothing from that.
    pub(super) fn inherited_by(&self, position: usize) -> Option<usize> {
        if self.documents[position].header.inherits() { self.base_of(position) } else { None }
    }

    /// A document, and then each that it inherits from.
    pub(super) fn ancestry(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |&own| self.inherited_by(own))
    }

    /// The first fault of a document or its ancestors that leaves a key unknown.
    pub(super) fn doubt_about(&self, position: usize, key: &Key) -> Option<&Fault> {
        let faults = || self.ancestry(position).flat_map(|own| &self.documents[own].faults);
        let is_open = |fault: &&Fault| self.leaves_gap(fault) && fault.key.overlaps(key);
        faults().find(|fault| fault.gravity() == Gravity::Fatal).or_else(|| faults().find(is_open))
    }

    fn leaves_gap(&self, fault: &Fault) -> bool {
        match fault.cause {
            Cause::Site(SiteMistake::GeneratedSecret(_)) => {
                self.missing_secrets == MissingSecrets::PassOver
            }
            Cause::Site(SiteMistake::MisspeltSecret { .. } | SiteMistake::AbsentFolder(_)) => true,
            _ => false,
        }
    }
}

//! The paths in Deckhand's actions and substitutions, and the documents whose keys they name.
//!
//! In a site, the views tell. A document outside every site may meet any other such document, so
//! there the names and the labels alone decide.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::Site;
use crate::base::data::Name;
use crate::base::fault::DocumentName;
use crate::base::key::{Key, Pattern};
use crate::base::span::{DocId, DocSpan};
use crate::model::deckhand::{DataPath, Header, PathRole, Substitution, TextPattern};
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::search::Hit;

pub struct PathUse<'m> {
    pub doc: DocId,
    pub header: &'m Header,
    pub path: &'m DataPath,
    /// `None` for the path of an action.
    pub substitution: Option<&'m Substitution>,
    /// For a destination that has one.
    pub pattern: Option<&'m TextPattern>,
    pub subjects: Arc<PathSubjects<'m>>,
}

/// What a path is applied to: the source for `src`, and else its own document.
#[derive(Default)]
pub struct PathSubjects<'m> {
    pub views: Vec<&'m View>,
    /// The layers of those, ascending.
    pub docs: Vec<DocId>,
}

impl PathUse<'_> {
    pub fn place(&self) -> DocSpan {
        DocSpan { doc: self.doc, span: self.path.span }
    }
}

/// The Deckhand documents that no site has, by schema.
struct LooseDocuments<'m> {
    hierarchy: &'m Hierarchy,
    by_schema: HashMap<Name, Vec<(DocId, &'m Header)>>,
}

/// In the order of the documents, and in each that of `Header::paths`.
pub fn path_uses(hierarchy: &Hierarchy) -> Vec<PathUse<'_>> {
    // The documents of classes are not even looked at.
    let model = &hierarchy.model;
    let files =
        model.ids(|file| file.is_standalone()).into_iter().filter(|&file| hierarchy.is_used(file));
    let docs = files.flat_map(|file| model.documents(file));
    let headers: Vec<(DocId, &Header)> =
        docs.filter_map(|doc| Some((doc, model[doc].deckhand.as_deref()?))).collect();
    let mut loose = LooseDocuments { hierarchy, by_schema: HashMap::default() };
    for &(doc, header) in headers.iter().filter(|(doc, _)| is_loose(hierarchy, *doc)) {
        loose.by_schema.entry(header.name.schema).or_default().push((doc, header));
    }

    let mut uses = Vec::new();
    for &(doc, header) in headers.iter().filter(|(_, header)| header.paths().next().is_some()) {
        let own = Arc::new(if is_loose(hierarchy, doc) {
            loose.with_ancestors(vec![(doc, header)])
        } else {
            PathSubjects::of(hierarchy.containing(doc).collect())
        });
        let mut sources: HashMap<DocumentName, Arc<PathSubjects<'_>>> = HashMap::default();
        let mut add = |path, substitution, pattern, subjects: &Arc<_>| {
            uses.push(PathUse {
                doc,
                header,
                path,
                substitution,
                pattern,
                subjects: Arc::clone(subjects),
            });
        };
        for action in &header.actions {
            add(&action.path, None, None, &own);
        }
        for substitution in &header.substitutions {
            let name = substitution.source;
            let source = sources.entry(name).or_insert_with(|| Arc::new(loose.source(doc, name)));
            add(&substitution.path, Some(substitution), None, source);
            for destination in &substitution.destinations {
                add(&destination.path, Some(substitution), destination.pattern.as_ref(), &own);
            }
        }
    }
    uses
}

/// The destinations at or below a match of a pattern. The node of each is the text of its path.
pub fn destination_sites<'m>(hierarchy: &'m Hierarchy, pattern: &Pattern) -> Vec<Site<'m>> {
    let mut sites = Vec::new();
    for found in path_uses(hierarchy).iter().filter(|own| own.path.role == PathRole::Destination) {
        let mut starts = found.path.key().into_iter().flat_map(|key| key.prefixes());
        let root = hierarchy.model[found.doc].root.as_ref();
        if let Some((start, captures)) =
            starts.find_map(|start| Some((start, pattern.captures(start)?)))
            && let Some(node) = root.and_then(|root| root.get(&found.path.holder))
        {
            let hit =
                Hit { key: Key(start.to_vec()), node, entry: None, captures, uncertain: false };
            sites.push(Site { doc: found.doc, hit, place: found.place() });
        }
    }
    sites
}

pub fn is_loose(hierarchy: &Hierarchy, doc: DocId) -> bool {
    hierarchy.containing(doc).all(|view| view.member.is_none())
}

impl<'m> PathSubjects<'m> {
    fn of(mut views: Vec<&'m View>) -> PathSubjects<'m> {
        views.sort_by_key(|view| (view.name, view.root));
        views.dedup_by_key(|view| (view.name, view.root));
        let docs: BTreeSet<DocId> = views.iter().flat_map(|view| view.docs()).collect();
        PathSubjects { views, docs: Vec::from_iter(docs) }
    }
}

impl<'m> LooseDocuments<'m> {
    /// A loose document may be meant for any site, as those of a type that none has yet.
    fn source(&self, reader: DocId, name: DocumentName) -> PathSubjects<'m> {
        let hierarchy = self.hierarchy;
        if !is_loose(hierarchy, reader) {
            let sources =
                hierarchy.containing(reader).filter_map(|view| hierarchy.source_of(view, name));
            return PathSubjects::of(sources.collect());
        }
        let alike = self.by_schema.get(&name.schema).into_iter().flatten();
        let mut views =
            self.with_ancestors(alike.filter(|(_, own)| own.name == name).copied().collect()).views;
        views.extend(
            hierarchy.airship_sites().iter().filter_map(|site| hierarchy.source_in(site, name)),
        );
        PathSubjects::of(views)
    }

    fn with_ancestors(&self, mut unvisited: Vec<(DocId, &'m Header)>) -> PathSubjects<'m> {
        let mut docs = BTreeSet::new();
        while let Some((doc, header)) = unvisited.pop() {
            if docs.insert(doc)
                && let Some(selector) = &header.selector
            {
                let alike = self.by_schema.get(&header.name.schema).into_iter().flatten();
                unvisited.extend(alike.filter(|(_, other)| selector.selects(other)));
            }
        }
        PathSubjects::of(docs.into_iter().flat_map(|doc| self.hierarchy.containing(doc)).collect())
    }
}

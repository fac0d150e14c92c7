//! Which `_param` names are defined, and which are read.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::base::data::Name;
use crate::base::key::Segment;
use crate::base::span::DocId;
use crate::model::Document;
use crate::resolve::Hierarchy;
use crate::syntax::reference::{Piece, Template};
use crate::syntax::yaml::Entry;

#[derive(Default)]
pub struct Reads {
    pub readers: HashMap<Name, Vec<DocId>>,
    /// How computed names start and end, as in `${_param:${role}_address}`.
    computed: Vec<(String, String)>,
}

impl Reads {
    /// Over the files that some view has.
    pub fn of(hierarchy: &Hierarchy) -> Reads {
        let used: Vec<(DocId, &Document)> = hierarchy
            .model
            .iter()
            .filter(|(id, _)| hierarchy.is_used(*id))
            .map(|(id, _)| DocId::first(id))
            .chain(hierarchy.model.derived_nodes())
            .map(|doc| (doc, &hierarchy.model[doc]))
            .collect();
        let parts: Vec<Reads> = used
            .par_chunks(256)
            .map(|chunk| Reads::of_files(chunk, &hierarchy.model.syntax().delimiter))
            .collect();
        let mut all = Reads::default();
        for part in parts {
            part.readers
                .into_iter()
                .for_each(|(name, files)| all.readers.entry(name).or_default().extend(files));
            all.computed.extend(part.computed);
        }
        all.computed.sort();
        all.computed.dedup();
        all
    }

    fn of_files(files: &[(DocId, &Document)], delimiter: &str) -> Reads {
        let (mut reads, root) = (Reads::default(), Name::new("_param"));
        for &(id, file) in files {
            let mut note = |template: &Template| reads.note(template.pieces(), id, root, delimiter);
            let sections = file.resolved_sections();
            sections.for_each(|section| section.each_template(&mut |_, template| note(template)));
            file.includes.iter().filter_map(|include| include.computed.as_deref()).for_each(note);
        }
        reads
    }

    fn note(&mut self, pieces: &[Piece], file: DocId, root: Name, delimiter: &str) {
        for piece in pieces {
            let mut path = |path: &[Name]| match path {
                [first, name, ..] if *first == root => {
                    self.readers.entry(*name).or_default().push(file)
                }
                [only] if *only == root => self.computed.push(Default::default()),
                _ => {}
            };
            match piece {
                Piece::Reference(own) => path(own),
                Piece::Query(query) => query.own_paths().for_each(path),
                Piece::Text(_) => {}
                Piece::Nested(inner) => {
                    let text = |piece: Option<&Piece>| {
                        if let Some(Piece::Text(text)) = piece {
                            text.to_string()
                        } else {
                            String::new()
                        }
                    };
                    match text(inner.first())
                        .strip_prefix(&format!("{root}{delimiter}"))
                        .map(|start| (start, start.split_once(delimiter)))
                    {
                        Some((_, Some((name, _)))) => path(&[root, Name::new(name)]),
                        Some((start, None)) => self.computed.push((
                            start.to_owned(),
                            text(inner.get(1).and(inner.get(2)).filter(|_| inner.len() == 3))
                                .split(delimiter)
                                .next()
                                .unwrap_or("")
                                .to_owned(),
                        )),
                        None => {}
                    }
                    self.note(inner, file, root, delimiter);
                }
            }
        }
    }

    pub fn may_read(&self, name: Name) -> bool {
        self.readers.contains_key(&name)
            || self.computed.iter().any(|(start, end)| {
                name.as_str().starts_with(start) && name.as_str().ends_with(end)
            })
    }
}

/// The `_param` entries of writable classes and nodes.
pub fn definitions(hierarchy: &Hierarchy) -> impl Iterator<Item = (DocId, &Entry)> {
    let root = [Segment::name("_param")];
    let files =
        hierarchy.documents().filter(|(_, file)| file.is_writable() && !file.is_standalone());
    files
        .filter_map(move |(id, file)| Some((id, file.data.as_ref()?.get(&root)?)))
        .flat_map(|(id, params)| params.entries().iter().map(move |entry| (id, entry)))
}

//! Which `_param` names are defined, and which are read.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::base::data::Name;
use crate::base::key::Segment;
use crate::base::span::FileId;
use crate::model::File;
use crate::resolve::Hierarchy;
use crate::syntax::reference::{Piece, Template};
use crate::syntax::yaml::Entry;

#[derive(Default)]
pub struct Reads {
    pub readers: HashMap<Name, Vec<FileId>>,
    /// How computed names start and end, as in `${_param:${role}_address}`.
    computed: Vec<(String, String)>,
}

impl Reads {
    /// Over the files that some view has.
    pub fn of(hierarchy: &Hierarchy) -> Reads {
        let used: Vec<(FileId, &File)> =
            hierarchy.model.iter().filter(|(id, _)| hierarchy.is_used(*id)).collect();
        let parts: Vec<Reads> = used.par_chunks(256).map(Reads::of_files).collect();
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

    fn of_files(files: &[(FileId, &File)]) -> Reads {
        let (mut reads, root) = (Reads::default(), Name::new("_param"));
        for &(id, file) in files {
            let mut note = |template: &Template| {
                reads.note(template.pieces(), id, root, &file.syntax().delimiter)
            };
            let sections =
                file.part(0).into_iter().flat_map(|part| part.data.iter().chain(&part.exports));
            sections.for_each(|section| section.each_template(&mut |_, template| note(template)));
            file.parsed()
                .includes
                .iter()
                .filter_map(|include| include.computed.as_deref())
                .for_each(note);
        }
        reads
    }

    fn note(&mut self, pieces: &[Piece], file: FileId, root: Name, delimiter: &str) {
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
pub fn definitions(hierarchy: &Hierarchy) -> impl Iterator<Item = (FileId, &Entry)> {
    let root = [Segment::name("_param")];
    let files = hierarchy
        .model
        .iter()
        .filter(|(id, file)| hierarchy.is_used(*id) && file.is_writable() && !file.is_document());
    files
        .filter_map(move |(id, file)| Some((id, file.data(0)?.get(&root)?)))
        .flat_map(|(id, params)| params.entries().iter().map(move |entry| (id, entry)))
}

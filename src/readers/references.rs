//! The keys that a model reads itself, by its references.

use super::tree::{CodeLine, HOLE, ReadLevel, ReadTree};
use crate::base::data::Name;
use crate::resolve::Hierarchy;
use crate::syntax::reference::Piece;

/// Only the paths that may start with a top key that `is_wanted`. The tree has no lines.
pub fn read_by_model(hierarchy: &Hierarchy, is_wanted: &dyn Fn(Name) -> bool) -> ReadTree {
    let delimiter = &hierarchy.model.syntax().delimiter;
    let mut paths = ModelPaths { tree: ReadTree::default(), is_wanted, delimiter };
    for (_, document) in hierarchy.documents() {
        for section in document.resolved_sections() {
            section.each_template(&mut |_, template| paths.add_pieces(template.pieces()));
        }
        for template in document.includes.iter().filter_map(|include| include.computed.as_ref()) {
            paths.add_pieces(template.pieces());
        }
    }
    paths.tree.forget_reads_of_everything();
    paths.tree
}

fn with_holes(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(part) => text += part,
            _ => text.push(HOLE),
        }
    }
    text
}

struct ModelPaths<'a> {
    tree: ReadTree,
    is_wanted: &'a dyn Fn(Name) -> bool,
    delimiter: &'a str,
}

impl ModelPaths<'_> {
    fn add_pieces(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            match piece {
                Piece::Text(_) => {}
                Piece::Reference(path) => self.add_names(path),
                Piece::Defaulted(reference) => {
                    self.add_names(&reference.path);
                    self.add_pieces(&reference.default);
                }
                Piece::Query(query) => query.own_paths().for_each(|path| self.add_names(path)),
                Piece::Nested(inner) => {
                    self.add(with_holes(inner).split(self.delimiter).map(ReadLevel::of_text));
                    self.add_pieces(inner);
                }
            }
        }
    }

    fn add_names(&mut self, path: &[Name]) {
        if path.first().is_some_and(|top| (self.is_wanted)(*top)) {
            self.add(path.iter().map(|name| ReadLevel::of_text(name.as_str())));
        }
    }

    fn add(&mut self, levels: impl Iterator<Item = ReadLevel>) {
        let nowhere = CodeLine { file: Name::new(""), line: 0 };
        let mut id = ReadTree::ROOT;
        for level in levels {
            id = self.tree.touch(id, level, nowhere);
        }
        self.tree.use_whole(id, nowhere);
    }
}

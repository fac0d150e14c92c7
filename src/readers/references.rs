//! The keys that a model reads itself, by its references.

use super::tree::{CodeLine, HOLE, ReadLevel, ReadTree};
use crate::base::data::Name;
use crate::resolve::Hierarchy;
use crate::syntax::reference::{Piece, ReadPath};

/// Only the paths that may start with a top key that `is_wanted`. The tree has no lines.
pub fn read_by_model(hierarchy: &Hierarchy, is_wanted: &dyn Fn(Name) -> bool) -> ReadTree {
    let delimiter = &hierarchy.model.syntax().delimiter;
    let mut paths = ModelPaths { tree: ReadTree::default(), is_wanted, delimiter };
    for (_, document) in hierarchy.documents() {
        document
            .each_template(&mut |_, template| template.each_read(&mut |read| paths.add_read(read)));
    }
    paths.tree.forget_reads_of_everything();
    paths.tree
}

/// A computed path, with a hole for each reference in it.
pub fn with_holes(pieces: &[Piece]) -> String {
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
    fn add_read(&mut self, read: ReadPath<'_>) {
        match read {
            ReadPath::Fixed(path) => self.add_names(path),
            ReadPath::Computed(pieces) => {
                self.add(with_holes(pieces).split(self.delimiter).map(ReadLevel::of_text));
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

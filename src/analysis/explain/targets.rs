//! The keys that a layer takes its value from.

use foldhash::HashSet;

use crate::base::key::Key;
use crate::resolve::trace::{Trace, TracedLayer};
use crate::syntax::reference::{Piece, Syntax};

/// A path that is built from values is not followed once it is longer than this.
const LONGEST_PATH: usize = 4096;

/// Each once, and about `most` of them at most. A reference comes after those inside its path.
pub fn of(
    trace: &mut Trace<'_>,
    syntax: &Syntax,
    layer: &TracedLayer<'_>,
    most: usize,
) -> Vec<Key> {
    // The references inside a map belong to its own keys.
    let Some(node) = layer.node.filter(|node| node.map().is_none()) else { return Vec::new() };
    let mut finder = TargetFinder { trace, syntax, found: Vec::new(), seen: HashSet::default() };
    node.each_template(&mut |_, template| {
        for piece in template.pieces() {
            if finder.found.len() >= most {
                return;
            }
            // A parent that is a reference passes the rest of the key on to its target.
            if let Some(path) = finder.path_of(piece) {
                finder.add(path.join(&layer.rest));
            }
        }
    });
    finder.found
}

struct TargetFinder<'a, 'm> {
    trace: &'a mut Trace<'m>,
    syntax: &'a Syntax,
    found: Vec<Key>,
    seen: HashSet<Key>,
}

impl TargetFinder<'_, '_> {
    fn add(&mut self, path: Key) {
        if self.seen.insert(path.clone()) {
            self.found.push(path);
        }
    }

    /// The path that a piece reads, if that is known. Adds what the path or a query is built from.
    fn path_of(&mut self, piece: &Piece) -> Option<Key> {
        match piece {
            Piece::Reference(path) => Some(Key::of(path)),
            Piece::Nested(inner) => {
                let text = self.text_of(inner)?;
                let path = self.syntax.split_default(&text).map_or(text.as_str(), |(path, _)| path);
                Some(Key::of(&self.syntax.split_path(path)))
            }
            Piece::Defaulted(reference) => {
                self.text_of(&reference.default);
                Some(Key::of(&reference.path))
            }
            Piece::Query(query) => {
                for path in query.own_paths() {
                    self.add(Key::of(path));
                }
                None
            }
            Piece::Text(_) => None,
        }
    }

    fn text_of(&mut self, pieces: &[Piece]) -> Option<String> {
        let mut text = String::new();
        for piece in pieces {
            if let Piece::Text(literal) = piece {
                text.push_str(literal);
                continue;
            }
            let path = self.path_of(piece)?;
            self.add(path.clone());
            let scalar = self.trace.scalar(&path)?;
            if text.len() + scalar.as_str().map_or(0, str::len) > LONGEST_PATH {
                return None;
            }
            text.push_str(&scalar.to_string());
        }
        Some(text)
    }
}

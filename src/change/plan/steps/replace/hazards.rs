//! Values of a template in which `replace` would do harm that the proof cannot see, since it renders
//! no template and resolves no reference in one.

use foldhash::HashSet;

use super::matcher::ReplaceDoubt;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::model::File;
use crate::resolve::Hierarchy;
use crate::syntax::document::DocumentFormat;
use crate::syntax::template;
use crate::syntax::yaml::emit::{self, ScalarContext};
use crate::syntax::yaml::{Node, Style};

/// `new` is what the string would become.
pub fn find(hierarchy: &Hierarchy, doc: DocId, string: &Node, new: &str) -> Option<ReplaceDoubt> {
    let model = &hierarchy.model;
    let file = model.file(doc);
    let old = string.as_str()?;
    if string.style == Style::Plain && changes_type_between_tags(file, old, new) {
        return Some(ReplaceDoubt::NeedsQuotes);
    }
    let is_like_class = file.is_standalone() && !model[doc].base.is_empty();
    (is_like_class && leaves_its_key(hierarchy, old, new)).then_some(ReplaceDoubt::InReference)
}

/// The text between two tags may be all that is put out.
fn changes_type_between_tags(file: &File, old: &str, new: &str) -> bool {
    let Some(DocumentFormat::Template(format)) = file.format() else { return false };
    let are_strings = |text: &str| {
        let tags = template::scan(text, format.engine);
        let mut found = Vec::new();
        for pair in tags.windows(2) {
            let piece = text[pair[0].span.range().end..pair[1].span.range().start].trim();
            found.push(
                emit::fits_plain(piece, ScalarContext::Block) && !emit::is_typed_elsewhere(piece),
            );
        }
        found
    };
    let mut pieces = are_strings(old).into_iter().zip(are_strings(new));
    pieces.any(|(was_string, is_string)| was_string && !is_string)
}

/// Whether a reference to a key that is in sight becomes one to a key that is not.
fn leaves_its_key(hierarchy: &Hierarchy, old: &str, new: &str) -> bool {
    let paths = |text: &str| {
        let mut paths = HashSet::default();
        hierarchy.model.syntax().template(text).each_path(&mut |path| {
            paths.insert(Key::of(path));
        });
        paths
    };
    let is_set = |key: &Key| {
        let mut trees = hierarchy.documents().filter_map(|(_, document)| document.data.as_ref());
        trees.any(|tree| tree.get(key).is_some())
    };
    let (before, after) = (paths(old), paths(new));
    before.difference(&after).any(is_set) && !after.difference(&before).all(is_set)
}

//! Tells which new file a deleted one has become.

use std::collections::BTreeSet;

use crate::base::data::Name;
use crate::base::slices;
use crate::model::{File, Model};

/// Of its lines, a file with similar text has kept at least this share.
const LEAST_SIMILARITY: f32 = 0.5;

#[derive(Clone, Copy)]
pub enum Evidence {
    SameText,
    SimilarText,
    /// The very files that included the old class include the new one.
    Includers,
}

/// The position in `created` of the successor.
pub fn find(
    [old, new]: [&Model; 2],
    deleted: &File,
    created: &[&File],
    evidence: Evidence,
) -> Option<usize> {
    let mut best: Option<(f32, usize)> = None;
    for (position, file) in created.iter().enumerate() {
        if file.is_class() != deleted.is_class() || file.is_node() != deleted.is_node() {
            continue;
        }
        let similarity = match evidence {
            Evidence::SameText => f32::from(file.text() == deleted.text()),
            Evidence::SimilarText => share_of_equal_lines(deleted.text(), file.text()),
            Evidence::Includers => {
                let before = includers(old, deleted);
                f32::from(!before.is_empty() && before == includers(new, file))
            }
        };
        // Of several alike files, the one with the most of the old path is meant.
        let score = similarity
            + strsim::sorensen_dice(deleted.path().as_str(), file.path().as_str()) as f32;
        if similarity >= LEAST_SIMILARITY && best.is_none_or(|(highest, _)| score > highest) {
            best = Some((score, position));
        }
    }
    best.map(|(_, position)| position)
}

fn includers(model: &Model, class: &File) -> BTreeSet<Name> {
    let includes_it = |file: &File| {
        file.documents()
            .iter()
            .flat_map(|document| &document.includes)
            .any(|include| include.name == class.name)
    };
    model.iter().filter(|(_, file)| includes_it(file)).map(|(_, file)| file.name).collect()
}

fn share_of_equal_lines(old: &str, new: &str) -> f32 {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    similar::diff_ratio(&slices::differences(&old, &new), old.len(), new.len())
}

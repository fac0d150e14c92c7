use std::collections::BTreeSet;

use super::{BrokenView, ComparedPart, compare};
use crate::model::{DocKind, File, FileChange, Model};
use crate::resolve::samples::{Generator, model_count, spoil_first_view};
use crate::resolve::{Hierarchy, Scope};

/// What a comparison says of each view that it names.
fn spell_comparison(old: &Hierarchy, new: &Hierarchy) -> BTreeSet<String> {
    let comparison = compare(old, new, &ComparedPart::default());
    let mut said = BTreeSet::new();
    for BrokenView { name, fault, .. } in comparison.broken {
        said.insert(format!("{name} breaks: {fault}"));
    }
    for name in comparison.mended {
        said.insert(format!("{name} is mended"));
    }
    for effect in comparison.effects.finish() {
        for name in effect.nodes {
            said.insert(format!("{name} {} {:?} {:?}", effect.key, effect.before, effect.after));
        }
    }
    said
}

/// The same model in files of its own, so that a comparison can skip no view.
fn unshared(model: &Model) -> Model {
    let rewrite = |(id, file): (_, &File)| FileChange::Edit { file: id, text: file.text().into() };
    model.apply(model.iter().map(rewrite).collect())
}

#[test]
fn a_comparison_skips_no_view_that_differs() {
    let mut skipped = 0;
    let mut differing = 0;
    for seed in 0..model_count() {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite_or_move(&sample.model);
        let old = sample.hierarchy();
        let model = edit.apply(&sample.model);
        let slow = spell_comparison(&old, &Hierarchy::new(unshared(&model), Scope::All));
        let mut new = Hierarchy::new(model, Scope::All);
        assert_eq!(spell_comparison(&old, &new), slow, "seed {seed}{}", sample.show_with(&edit));
        differing += slow.len();
        if slow.is_empty() && new.views()[0].kind == DocKind::Node {
            spoil_first_view(&mut new);
            skipped += usize::from(spell_comparison(&old, &new).is_empty());
        }
    }
    assert!(skipped > 0 && differing > 0, "{skipped} skipped, {differing} differing");
}

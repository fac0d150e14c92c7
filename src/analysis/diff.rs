//! `diff`: what each node and document gets in two states of a model.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::analysis::effects::{self, Effects, ResolvedView};
use crate::base::data::{Difference, Name};
use crate::base::key::Key;
use crate::model::Document;
use crate::resolve::{Hierarchy, ModelChange, Resolved, View};

#[derive(Default)]
pub struct Comparison {
    pub broken: Vec<BrokenView>,
    pub mended: Vec<Name>,
    pub added: Vec<Name>,
    pub removed: Vec<Name>,
    pub effects: Effects,
    /// How many nodes and documents both states have.
    pub compared: usize,
}

/// A node or a document that fails now, and did not before.
pub struct BrokenView {
    pub name: Name,
    /// The message of its first fault, after that fault's place.
    pub fault: String,
}

/// How one view differs between the two states.
enum ViewDifference {
    /// With the fault.
    Broken(String),
    Mended,
    Data(Vec<Difference>),
}

/// The differences of a large model are grouped after this many views, before they pile up.
const BATCH: usize = 256;

pub fn compare(old: &Hierarchy, new: &Hierarchy) -> Comparison {
    let before = subjects(old);
    let after = subjects(new);
    let mut comparison = Comparison::default();
    for name in before.keys() {
        if !after.contains_key(name) {
            comparison.removed.push(*name);
        }
    }

    let change = ModelChange::new(old, &new.model);
    let difference_of = |&(name, view): &(Name, &View)| match before.get(&name) {
        Some(old_view) if !change.may_change_result(old_view, view.root) => None,
        Some(old_view) => Some(compare_views(old, old_view, new, view)),
        None => certain_fault(new, view, &new.resolve(view)).map(ViewDifference::Broken),
    };
    let views: Vec<(Name, &View)> = after.into_iter().collect();
    for batch in views.chunks(BATCH) {
        let differences: Vec<_> = batch.par_iter().map(difference_of).collect();
        for (&(name, _), difference) in batch.iter().zip(differences) {
            if before.contains_key(&name) {
                comparison.compared += 1;
            } else {
                comparison.added.push(name);
            }
            match difference {
                Some(ViewDifference::Broken(fault)) => {
                    comparison.broken.push(BrokenView { name, fault })
                }
                Some(ViewDifference::Mended) => comparison.mended.push(name),
                Some(ViewDifference::Data(data)) => comparison.effects.add(name, data),
                None => {}
            }
        }
    }
    comparison
}

fn compare_views(
    old: &Hierarchy,
    old_view: &View,
    new: &Hierarchy,
    new_view: &View,
) -> ViewDifference {
    let before = old.resolve(old_view);
    let after = new.resolve(new_view);
    match (certain_fault(old, old_view, &before), certain_fault(new, new_view, &after)) {
        (None, Some(fault)) => ViewDifference::Broken(fault),
        (Some(_), None) => ViewDifference::Mended,
        _ => ViewDifference::Data(effects::between(
            ResolvedView { model: &old.model, view: old_view, resolved: &before },
            ResolvedView { model: &new.model, view: new_view, resolved: &after },
        )),
    }
}

/// The first one, with its place.
fn certain_fault(hierarchy: &Hierarchy, view: &View, resolved: &Resolved) -> Option<String> {
    let fault = resolved.faults.iter().find(|fault| hierarchy.is_certain(view, fault))?;
    Some(format!("{}: {}", hierarchy.model.locate_in(fault.place), fault.message()))
}

/// The views to compare, by a name that holds across revisions.
fn subjects(hierarchy: &Hierarchy) -> BTreeMap<Name, &View> {
    let mut subjects = BTreeMap::new();
    for view in hierarchy.views().iter().filter(|view| effects::is_consumer(hierarchy, view)) {
        let mut name = subject_name(hierarchy, view);
        if subjects.contains_key(&name) {
            name = Name::new(&format!("{name} #{}", view.root.position() + 1));
        }
        subjects.insert(name, view);
    }
    subjects
}

/// A document of a stream is known by its schema and name, where it has them.
fn subject_name(hierarchy: &Hierarchy, view: &View) -> Name {
    let model = &hierarchy.model;
    let document = &model[view.root];
    let label = effects::label(hierarchy, view);
    if !document.is_standalone() {
        return label;
    }
    let has_name = scalar_at(document, "metadata:name").is_some() && !document.is_template();
    let is_alone = model[model.file_of(view.root)].documents().len() <= 1;
    if is_alone && !has_name {
        return label;
    }
    let keys = ["schema", "kind", "metadata:namespace", "metadata:name", "name"];
    let identity: Vec<String> = keys.iter().filter_map(|key| scalar_at(document, key)).collect();
    if identity.is_empty() || document.is_template() {
        Name::new(&format!("{label} #{}", view.root.position() + 1))
    } else {
        Name::new(&format!("{label} ({})", identity.join(" ")))
    }
}

fn scalar_at(document: &Document, key: &str) -> Option<String> {
    let node = document.data.as_ref()?.get(&Key::parse(key))?;
    if node.is_collection() {
        return None;
    }
    Some(node.to_value().python())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{BrokenView, compare};
    use crate::model::{DocKind, File, FileChange, Model};
    use crate::resolve::samples::{Generator, MODELS, spoil_first_view};
    use crate::resolve::{Hierarchy, Scope};

    /// What a comparison says of each view that it names.
    fn spell_comparison(old: &Hierarchy, new: &Hierarchy) -> BTreeSet<String> {
        let comparison = compare(old, new);
        let mut said = BTreeSet::new();
        for BrokenView { name, fault } in comparison.broken {
            said.insert(format!("{name} breaks: {fault}"));
        }
        for name in comparison.mended {
            said.insert(format!("{name} is mended"));
        }
        for effect in comparison.effects.finish(true) {
            for name in effect.nodes {
                said.insert(format!(
                    "{name} {} {:?} {:?}",
                    effect.key, effect.before, effect.after
                ));
            }
        }
        said
    }

    /// The same model in files of its own, so that a comparison can skip no view.
    fn unshared(model: &Model) -> Model {
        let rewrite =
            |(id, file): (_, &File)| FileChange::Edit { file: id, text: file.text().into() };
        model.apply(model.iter().map(rewrite).collect())
    }

    #[test]
    fn a_comparison_skips_no_view_that_differs() {
        let mut skipped = 0;
        let mut differing = 0;
        for seed in 0..MODELS {
            let mut generator = Generator::new(seed);
            let sample = generator.sample();
            let edit = generator.rewrite_or_move(&sample.model);
            let old = sample.hierarchy();
            let model = edit.apply(&sample.model);
            let slow = spell_comparison(&old, &Hierarchy::new(unshared(&model), Scope::All));
            let mut new = Hierarchy::new(model, Scope::All);
            assert_eq!(
                spell_comparison(&old, &new),
                slow,
                "seed {seed}{}",
                sample.show_with(&edit)
            );
            differing += slow.len();
            if slow.is_empty() && new.views()[0].kind == DocKind::Node {
                spoil_first_view(&mut new);
                skipped += usize::from(spell_comparison(&old, &new).is_empty());
            }
        }
        assert!(skipped > 0 && differing > 0, "{skipped} skipped, {differing} differing");
    }
}

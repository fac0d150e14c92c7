//! Gives a view its value in the root, which is its last layer and a part of no smaller view.

use super::obstacle::Obstacle;
use super::{Corrector, differing_keys};
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::change::plan::read_only;
use crate::change::plan::steps::move_key::additions::{AddedValue, Additions};
use crate::change::plan::steps::move_key::route::Route;
use crate::resolve::View;
use crate::resolve::provenance::{self, Definition};
use crate::syntax::yaml::emit::Literal;

impl Corrector<'_, '_> {
    pub(super) fn correct_in_root(
        &mut self,
        view: &View,
        key: &Key,
        wanted: &Value,
    ) -> Result<(), Obstacle> {
        let Route { from, captures, .. } = self.route;
        let model = self.planner.model();
        let mut sources = provenance::direct(model, view, &self.route.old_key_for(key));
        if sources.is_empty() {
            sources = provenance::direct(model, view, from);
        }
        let Some(last) = sources.last().map(|last| last.place(model)) else {
            return Err(Obstacle::Unclear);
        };
        if wanted.holds_open() || model[last.doc].is_derived() {
            return Err(Obstacle::Unclear);
        }
        if let Some(place) = self.source_left_out(&sources, wanted) {
            return Err(Obstacle::LeftOut(place));
        }

        let include = view.chain(last.doc).last().unwrap_or(DocSpan::start_of(view.root));
        if !self.gets_new_key(view.root) && !self.planner.applies_at(include, from, captures) {
            return Err(Obstacle::NoFileToCorrect);
        }

        let mut spellings = Vec::new();
        for source in &sources {
            spellings.extend(Literal::of(&source.entry.value, model.text(source.doc)).spellings);
        }
        let before = self.drafts.additions(view.root);
        self.restate(view, key, &Literal { value: wanted.clone(), spellings });
        if !self.gives(view, key, wanted) {
            self.drafts.set_additions(view.root, before);
            return Err(Obstacle::Unclear);
        }

        let mut summary = self.route.summary();
        if model[last.doc].is_writable() || !self.route.is_nested() {
            summary += ", and is set here too, since the included classes would give another value";
        }
        self.record(include, read_only::inherited_origin(view, last, include), summary);
        Ok(())
    }

    /// A value is not copied out of a writable file that the step was told to leave alone.
    fn source_left_out(&self, sources: &[Definition<'_>], wanted: &Value) -> Option<DocSpan> {
        let model = self.planner.model();
        let first_in_force = if wanted.scalar().is_some() { sources.len() - 1 } else { 0 };
        let left_out = sources[first_in_force..].iter().find(|source| {
            model[source.doc].is_writable() && !self.route.moved.contains(&source.doc)
        })?;
        Some(left_out.place(model))
    }

    /// Adds what the root lacks of a value, and a `~` if the earlier layers are in the way.
    fn restate(&mut self, view: &View, key: &Key, wanted: &Literal) {
        let root = view.root;
        let mut additions = self.drafts.additions(root);
        additions.clear_values(key);
        self.drafts.set_additions(root, additions.clone());
        let planned = self.drafts.planned(view, key).ok().flatten();
        let own = self.drafts.own_value(root, key);

        let mut appended = additions.clone();
        add_missing(&mut appended, key, wanted, own.as_ref(), planned.as_ref());
        self.drafts.set_additions(root, appended);
        if self.gives(view, key, &wanted.value) {
            return;
        }

        additions.mark(key);
        add_missing(&mut additions, key, wanted, own.as_ref(), own.as_ref());
        self.drafts.set_additions(root, additions);
    }
}

/// Adds to the root's `own` value what it takes to get from `planned` to `wanted`.
fn add_missing(
    additions: &mut Additions,
    key: &Key,
    wanted: &Literal,
    own: Option<&Value>,
    planned: Option<&Value>,
) {
    let part = |value: Value| Literal { value, spellings: wanted.spellings.clone() };
    match (own, &wanted.value) {
        (None | Some(Value::List(_)), Value::List(items)) => {
            // Those at the start come from earlier layers, and those at the end are the root's.
            let own_count = own.map_or(0, |own| own.items().len());
            let earlier = planned.map_or(0, |all| all.items().len()).saturating_sub(own_count);
            let Some(missing) = items.get(earlier..items.len().saturating_sub(own_count)) else {
                return;
            };
            let added = AddedValue { key: key.clone(), value: part(Value::List(missing.to_vec())) };
            if own.is_none() {
                additions.copies.push(added);
            } else if !missing.is_empty() {
                additions.first_items.push(added);
            }
        }
        (None, _) => additions.copies.push(AddedValue { key: key.clone(), value: wanted.clone() }),
        (Some(own @ Value::Map(_)), Value::Map(_)) => {
            for inner in differing_keys(key, &wanted.value, planned) {
                let below = &inner[key.len()..];
                let Some(value) = wanted.value.get(below) else { continue };
                if !below.is_empty() {
                    let planned = planned.and_then(|planned| planned.get(below));
                    add_missing(additions, &inner, &part(value.clone()), own.get(below), planned);
                }
            }
        }
        (Some(_), _) => {}
    }
}

//! `infer`: where no layer in sight has either key, the value that a neighbouring block implies.

use foldhash::HashSet;

use super::relocate::convert;
use super::{Origin, Planner, Unit, Warning, node_names, sites, views};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Level};
use crate::base::span::{Place, Span};
use crate::change::edit::Op;
use crate::model::Owner;
use crate::resolve::View;
use crate::rules::{Infer, Move};

enum Evidence<'a> {
    /// The view has one of the keys, or a later schema.
    Settled,
    /// The blocks that the view has, one for each value that they imply.
    Blocks(Vec<&'a (Name, Value)>),
}

impl<'m> Planner<'m> {
    pub(super) fn infer(&mut self, step: &Move, infer: &Infer) {
        let Some(&Level::Name(name)) = step.from.levels.last() else { return };
        let mut candidates: Vec<(Unit, Span, Key, Captures)> = Vec::new();
        for site in sites(self.hierarchy, &step.from.parent()) {
            let (file, key) = (&self.model[site.unit.0], site.hit.key.child(name));
            if file.is_template() || site.hit.node.map().is_none() || key.enters_list() {
                continue;
            } else if file.is_writable() {
                candidates.push((
                    site.unit,
                    site.hit.entry.map_or(site.place.span, |entry| entry.key_span),
                    key,
                    site.hit.captures,
                ));
            } else if infer
                .from_child
                .iter()
                .any(|(child, _)| site.hit.node.field(child.as_str()).is_some())
            {
                let includes = views(self.hierarchy, site.unit)
                    .filter_map(|view| view.writable_includer(self.model, site.unit.0));
                candidates.extend(includes.map(|include| {
                    ((include.file, 0), include.span, key.clone(), site.hit.captures.clone())
                }));
            }
        }
        let own_view = |unit: Unit| views(self.hierarchy, unit).find(|view| view.root == unit.0);
        let mut candidates: Vec<_> = candidates
            .into_iter()
            .filter_map(|candidate| Some((own_view(candidate.0)?, candidate)))
            .collect();
        candidates.sort_by_key(|(view, _)| view.layers.len());
        let mut seen = HashSet::default();
        let mut given: HashSet<(Unit, Key)> = HashSet::default();
        for (view, (unit, span, from, captures)) in candidates {
            let Some(to) = step.to.fill(&captures, &from) else { continue };
            let has_it = |view: &View| {
                view.files().any(|file| given.contains(&((file, view.part), from.clone())))
            };
            if !seen.insert((unit, from.clone())) || !self.may_edit(unit.0) || has_it(view) {
                continue;
            }
            // The value reaches every view that has this file, so each must point to it.
            let evidence = |view: &View| match self.evidence(view, &from, &to, infer) {
                Evidence::Blocks(blocks) if !has_it(view) => Some(blocks),
                _ => None,
            };
            let Some(own) = evidence(view) else { continue };
            let Some(all) = views(self.hierarchy, unit).map(evidence).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let absent = view.absent.iter().find(|layer| layer.owner == Owner::Submodule);
            let place = Place { file: unit.0, span };
            match (&own[..], absent) {
                ([(child, value)], _) if all.iter().all(|blocks| blocks.len() == 1) => {
                    if !self.admits(unit, span, &from, &captures) {
                        continue;
                    }
                    let edit =
                        self.edit(unit, &to, Op::Insert(convert(step, value.clone().into())));
                    let summary = || {
                        format!(
                            "`{to}` is inferred from the block `{child}`, since no layer in sight sets `{name}`"
                        )
                    };
                    self.change(unit, span, &from, Origin::Inferred, summary).edits.push(edit);
                    given.insert((unit, from));
                }
                (_, Some(layer)) => {
                    let folder = self.model.setup.show(layer.folder.as_str());
                    let message = format!(
                        "`{from}` may be inherited from {folder}, which is not checked out; run `git submodule update --init`"
                    );
                    self.hold(place, unit.1, &from, false, message).certain = false;
                }
                ([_, _, ..], None) => {
                    let blocks: Vec<&str> = own.iter().map(|(child, _)| child.as_str()).collect();
                    let message = format!(
                        "{}: `{to}` is not set, and cannot be inferred from the blocks {}",
                        self.model.locate(place),
                        blocks.join(" and ")
                    );
                    self.plan
                        .warnings
                        .push(Warning { message, nodes: node_names(self.hierarchy, [unit.0]) });
                }
                _ => {}
            }
        }
    }

    fn evidence<'a>(&self, view: &View, from: &Key, to: &Key, infer: &'a Infer) -> Evidence<'a> {
        let mut resolver = self.hierarchy.resolver(view);
        if resolver.get(from).is_some() || resolver.get(to).is_some() {
            return Evidence::Settled;
        }
        let mut blocks: Vec<&(Name, Value)> = Vec::new();
        for implied in &infer.from_child {
            match resolver.get(&from.parent().child(implied.0)) {
                Some(block)
                    if infer
                        .unless
                        .is_some_and(|unless| block.field(unless.as_str()).is_some()) =>
                {
                    return Evidence::Settled;
                }
                Some(Value::Map(_)) if !blocks.iter().any(|(_, value)| *value == implied.1) => {
                    blocks.push(implied)
                }
                _ => {}
            }
        }
        Evidence::Blocks(blocks)
    }
}

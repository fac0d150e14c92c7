//! `infer`: where no layer in sight has either key, the value that a neighbouring block implies.

use foldhash::HashSet;

use super::relocate::convert;
use super::{Origin, Planner, Warning};
use crate::analysis::index::sites;
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Level};
use crate::base::span::DocId;
use crate::base::span::{DocSpan, Span};
use crate::change::{Certainty, Operation};
use crate::model::Owner;
use crate::resolve::View;
use crate::rules::{ImpliedValue, Infer, Move};

enum Evidence<'a> {
    /// The view has one of the keys, or a later schema.
    Settled,
    /// The blocks that the view has, one for each value that they imply.
    Blocks(Vec<&'a ImpliedValue>),
}

impl<'m> Planner<'m> {
    pub(super) fn infer(&mut self, step: &Move, infer: &Infer) {
        let Some(&Level::Name(name)) = step.from.levels.last() else { return };
        let mut candidates: Vec<(DocId, Span, Key, Captures)> = Vec::new();
        for site in sites(self.hierarchy, &step.from.parent()) {
            let (file, key) = (&self.model[site.doc], site.hit.key.child(name));
            if file.is_template() || site.hit.node.map().is_none() || key.enters_list() {
                continue;
            } else if file.is_writable() {
                candidates.push((
                    site.doc,
                    site.hit.entry.map_or(site.place.span, |entry| entry.key_span),
                    key,
                    site.hit.captures,
                ));
            } else if infer
                .from_child
                .iter()
                .any(|implied| site.hit.node.field(implied.child.as_str()).is_some())
            {
                let includes = self
                    .hierarchy
                    .containing(site.doc)
                    .filter_map(|view| view.writable_includer(self.model, site.doc));
                candidates.extend(includes.map(|include| {
                    (include.doc, include.span, key.clone(), site.hit.captures.clone())
                }));
            }
        }
        let own_view = |doc: DocId| self.hierarchy.containing(doc).find(|view| view.root == doc);
        let mut candidates: Vec<_> = candidates
            .into_iter()
            .filter_map(|candidate| Some((own_view(candidate.0)?, candidate)))
            .collect();
        candidates.sort_by_key(|(view, _)| view.layers.len());
        let mut seen = HashSet::default();
        let mut given: HashSet<(DocId, Key)> = HashSet::default();
        for (view, (doc, span, from, captures)) in candidates {
            let Some(to) = step.to.fill(&captures, &from) else { continue };
            let has_it =
                |view: &View| view.docs().any(|file| given.contains(&(file, from.clone())));
            if !seen.insert((doc, from.clone())) || !self.may_edit(doc) || has_it(view) {
                continue;
            }
            // The value reaches every view that has this file, so each must point to it.
            let evidence = |view: &View| match self.evidence(view, &from, &to, infer) {
                Evidence::Blocks(blocks) if !has_it(view) => Some(blocks),
                _ => None,
            };
            let Some(own) = evidence(view) else { continue };
            let Some(all) =
                self.hierarchy.containing(doc).map(evidence).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let absent = view.absent.iter().find(|layer| layer.owner == Owner::Submodule);
            let place = DocSpan { doc: doc, span };
            match (&own[..], absent) {
                ([ImpliedValue { child, value }], _)
                    if all.iter().all(|blocks| blocks.len() == 1) =>
                {
                    if !self.admits(doc, span, &from, &captures) {
                        continue;
                    }
                    let edit = Operation::Insert {
                        target: self.address(doc, &to),
                        value: convert(step, value.clone().into()),
                    };
                    let summary = || {
                        format!(
                            "`{to}` is inferred from the block `{child}`, since no layer in sight sets `{name}`"
                        )
                    };
                    self.change(doc, span, &from, Origin::Inferred, summary).operations.push(edit);
                    given.insert((doc, from));
                }
                (_, Some(layer)) => {
                    let folder = self.model.setup.show(layer.folder.as_str());
                    let message = format!(
                        "`{from}` may be inherited from {folder}, which is not checked out; run `git submodule update --init`"
                    );
                    self.hold(place, &from, false, message).certainty = Certainty::Possible;
                }
                ([_, _, ..], None) => {
                    let blocks: Vec<&str> = own.iter().map(|own| own.child.as_str()).collect();
                    let message = format!(
                        "{}: `{to}` is not set, and cannot be inferred from the blocks {}",
                        self.model.locate_in(place),
                        blocks.join(" and ")
                    );
                    self.plan
                        .warnings
                        .push(Warning { message, nodes: self.hierarchy.node_names([doc]) });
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
        let mut blocks: Vec<&ImpliedValue> = Vec::new();
        for implied in &infer.from_child {
            match resolver.get(&from.parent().child(implied.child)) {
                Some(block)
                    if infer
                        .unless
                        .is_some_and(|unless| block.field(unless.as_str()).is_some()) =>
                {
                    return Evidence::Settled;
                }
                Some(Value::Map(_)) if !blocks.iter().any(|other| other.value == implied.value) => {
                    blocks.push(implied)
                }
                _ => {}
            }
        }
        Evidence::Blocks(blocks)
    }
}

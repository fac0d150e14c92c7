//! `spread`: turns each value `x` into `x: {enabled: true}`. Maps merge, so whatever a layer used
//! to override must be switched off in so many words.

use std::collections::{BTreeMap, BTreeSet};

use super::relocate::Route;
use super::{Origin, Planner};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::base::span::{DocSpan, Span};
use crate::change::Operation;
use crate::resolve::View;
use crate::resolve::provenance::{self, Definition};
use crate::rules::Move;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::search::has_tag;

type Names = BTreeSet<Name>;

/// The flags that each unit is to have.
type Flags = BTreeMap<DocId, (Span, Origin, BTreeMap<Name, bool>)>;

/// `None` unless the value is a name or a list of names, written out.
fn names(step: &Move, node: &Node) -> Option<Names> {
    let mut names = Names::new();
    for item in node.list().unwrap_or(std::slice::from_ref(node)) {
        let written = item.to_value();
        let value = step.mapped(&written).map_or(&written, |mapped| &mapped.value);
        for value in
            if let Value::List(items) = value { items } else { std::slice::from_ref(value) }
        {
            names.insert(Name::new(
                value.as_str().filter(|name| {
                    item.template().is_none() && !has_tag(name) && !name.is_empty()
                })?,
            ));
        }
    }
    Some(names)
}

impl<'m> Planner<'m> {
    pub(super) fn spread(&mut self, route: &mut Route<'m>, flag: Name) {
        let mut known: Names = route.step.values.iter().copied().collect();
        for &doc in &route.setters {
            let Some(entry) =
                self.model[doc].data.as_ref().and_then(|data| data.entry(&route.from))
            else {
                continue;
            };
            match names(route.step, &entry.value) {
                Some(names) => known.extend(names),
                None => {
                    let message = format!(
                        "`{}` is not a plain name or a list of names, so it cannot become a key",
                        route.from
                    );
                    self.hold(
                        DocSpan { doc: doc, span: entry.key_span },
                        &route.from,
                        true,
                        message,
                    );
                }
            }
        }
        let mut flags = Flags::new();
        for at in self.bottom_up(route.setters.iter().copied()) {
            self.spread_in(&self.hierarchy[at], route, flag, &known, &mut flags);
        }
        for (doc, (span, origin, wanted)) in flags {
            let data = self.model[doc].data.as_ref();
            let has = |key: &Key| data.is_some_and(|data| data.get(key).is_some());
            // What is switched on comes first, and takes the old key's place if its block is new.
            let mut in_place = route.moved.contains(&doc) && route.to == route.from.parent();
            for (name, on) in
                wanted.iter().filter(|flag| *flag.1).chain(wanted.iter().filter(|flag| !*flag.1))
            {
                let (key, value) =
                    (route.to.child(*name).child(flag), Value::Scalar(Scalar::Bool(*on)));
                match data.and_then(|data| data.get(&key)).map(Node::to_value) {
                    Some(there) if there == value => {}
                    Some(_) => {
                        let message = format!(
                            "`{}` says that `{key}` is {on}, but this file sets it otherwise",
                            route.from
                        );
                        self.hold(DocSpan { doc: doc, span }, &route.from, true, message);
                    }
                    None if std::mem::take(&mut in_place) && !has(&key.parent()) => {
                        let block = Value::Map(vec![(flag, value)]);
                        let target = self.address(doc, &route.from);
                        let edits = [
                            Operation::Restate { target: target.clone(), value: block.into() },
                            Operation::MoveKey { target, to: self.absolute(doc, &key.parent()) },
                        ];
                        let change =
                            self.change(doc, span, &route.from, origin.clone(), || route.summary());
                        change.operations.retain(|edit| !matches!(edit, Operation::Remove { .. }));
                        change.operations.extend(edits);
                    }
                    None => {
                        let edit = Operation::Insert {
                            target: self.address(doc, &key),
                            value: value.into(),
                        };
                        self.change(doc, span, &route.from, origin.clone(), || route.summary())
                            .operations
                            .push(edit);
                    }
                }
            }
        }
    }

    /// Plays a view's layers through, keeping track of what is switched on.
    fn spread_in(
        &mut self,
        view: &'m View,
        route: &mut Route<'m>,
        flag: Name,
        known: &Names,
        flags: &mut Flags,
    ) {
        let old = provenance::direct(self.model, view, &route.from);
        let written: Vec<(Name, Definition<'_>)> = known
            .iter()
            .flat_map(|&name| {
                provenance::direct(self.model, view, &route.to.child(name).child(flag))
                    .into_iter()
                    .map(move |found| (name, found))
            })
            .collect();
        // All flags that are on; the old key's value; and the read-only layer whose value has no flags yet.
        let (mut on, mut chosen, mut unwritten) = (Names::new(), None::<Names>, None::<DocSpan>);
        for (position, file) in view.docs().enumerate() {
            let doc = file;
            let mut own: BTreeMap<Name, bool> =
                flags.get(&doc).map(|planned| planned.2.clone()).unwrap_or_default();
            let here = || written.iter().filter(|(_, found)| found.layer == position);
            own.extend(here().map(|(name, found)| {
                (*name, found.entry.value.to_value() != Value::Scalar(Scalar::Bool(false)))
            }));
            let (mut wanted, mut span) = (
                BTreeMap::new(),
                here().next().map(|(_, found)| found.entry.key_span).unwrap_or_default(),
            );
            if let Some(found) = old.iter().rfind(|found| found.layer == position) {
                let appends =
                    found.entry.value.list().is_some() && found.entry.prefix != Prefix::Override;
                let earlier = chosen.take().unwrap_or_default();
                let mut values = names(route.step, &found.entry.value).unwrap_or_default();
                values.extend(earlier.iter().filter(|_| appends));
                if route.moved.contains(&doc) {
                    let others = on
                        .iter()
                        .chain(&earlier)
                        .chain(own.iter().filter(|flag| *flag.1).map(|flag| flag.0));
                    // An empty choice leaves no flag, so nothing would show that it overrides a read-only class.
                    let shields = values.is_empty()
                        && provenance::direct(self.model, view, &route.to)
                            .iter()
                            .any(|layer| !self.model[layer.doc].is_writable());
                    let others = others.chain(route.step.values.iter().filter(|_| shields));
                    wanted.extend(
                        others.filter(|name| !values.contains(name)).map(|name| (*name, false)),
                    );
                    wanted.extend(
                        values
                            .iter()
                            .filter(|name| {
                                !(appends && earlier.contains(name) && on.contains(name))
                            })
                            .map(|name| (*name, true)),
                    );
                }
                span = found.place(self.model).span;
                unwritten =
                    Some(found.place(self.model)).filter(|_| !self.model[file].is_writable());
                chosen = Some(values);
            } else if own.values().any(|on| *on) {
                // This layer overrides in the new way, so what the old key chose must go off.
                let overridden = chosen.take().unwrap_or_default();
                wanted.extend(
                    overridden
                        .intersection(&on)
                        .filter(|name| !own.contains_key(name))
                        .map(|name| (*name, false)),
                );
                unwritten = None;
            } else if let Some(chosen) = &mut chosen {
                chosen.retain(|name| !own.contains_key(name));
            }
            if !wanted.is_empty() && self.may_edit(file) {
                flags
                    .entry(doc)
                    .or_insert((span, Origin::Rewritten, BTreeMap::new()))
                    .2
                    .extend(&wanted);
            }
            for (name, state) in own.into_iter().chain(wanted) {
                if state {
                    on.insert(name)
                } else {
                    on.remove(&name)
                };
            }
        }
        let Some((from, chosen)) = unwritten.zip(chosen).filter(|(_, chosen)| *chosen != on) else {
            return;
        };
        if let Some((include, origin)) = self.heir(view, from, &route.from, &route.captures) {
            route.heirs.insert(include.doc);
            let wanted = on.union(&chosen).map(|name| (*name, chosen.contains(name)));
            flags
                .entry(include.doc)
                .or_insert((include.span, origin, BTreeMap::new()))
                .2
                .extend(wanted);
        }
    }
}

//! Finds the faults of many views. The nodes of one role differ only in scalars, such as their
//! address, and a scalar's value cannot cause a fault unless a path or a query is built from it.
//! So where one such node is sound, the others need not be resolved.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Hierarchy, View};
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::base::span::DocId;
use crate::syntax::yaml::{Kind, Node};

/// All of a node that can make a difference to its faults.
#[derive(PartialEq, Eq, Hash)]
enum Trait<'a> {
    Layer(DocId),
    /// A key, and the start of its value.
    Key(Name),
    Null,
    Scalar,
    Template(&'a str),
    List(usize),
    Map(usize),
}

fn describe<'a>(node: &'a Node, traits: &mut Vec<Trait<'a>>) {
    traits.push(match &node.kind {
        _ if node.is_null() => Trait::Null,
        Kind::Scalar(_) => Trait::Scalar,
        Kind::Template(template) => Trait::Template(&template.text),
        Kind::List(items) => Trait::List(items.len()),
        Kind::Map(map) => Trait::Map(map.entries.len()),
    });
    node.items().iter().for_each(|item| describe(item, traits));
    for entry in node.entries() {
        traits.push(Trait::Key(entry.key));
        describe(&entry.value, traits);
    }
}

impl Hierarchy {
    /// For each view, the faults that are certain.
    pub fn certain_faults(&self, views: &[&View]) -> Vec<Vec<Fault>> {
        let traits: Vec<_> = views.par_iter().map(|view| self.traits(view)).collect();
        let (mut kinds, mut positions): (Vec<Vec<usize>>, HashMap<_, usize>) = Default::default();
        for (at, traits) in traits.iter().enumerate() {
            match traits.as_ref().map(|traits| *positions.entry(traits).or_insert(kinds.len())) {
                Some(kind) if kind < kinds.len() => kinds[kind].push(at),
                _ => kinds.push(vec![at]),
            }
        }
        let of_kind = |members: &Vec<usize>| {
            let certain = |at: usize, faults: &[Fault]| {
                (
                    at,
                    views[at]
                        .faults
                        .iter()
                        .chain(faults)
                        .filter(|fault| self.is_certain(views[at], fault))
                        .cloned()
                        .collect(),
                )
            };
            let (faults, reads_values) = self.value_faults(views[members[0]]);
            let settled = faults.is_empty() && !reads_values;
            let other = |&at: &usize| {
                certain(at, &if settled { Vec::new() } else { self.value_faults(views[at]).0 })
            };
            members[1..]
                .par_iter()
                .map(other)
                .chain([certain(members[0], &faults)])
                .collect::<Vec<_>>()
        };
        let mut found: Vec<(usize, Vec<Fault>)> =
            kinds.par_iter().with_max_len(2).flat_map_iter(of_kind).collect();
        found.sort_unstable_by_key(|(at, _)| *at);
        found.into_iter().map(|(_, faults)| faults).collect()
    }

    fn traits<'a>(&'a self, view: &View) -> Option<(bool, usize, Vec<Trait<'a>>)> {
        let part =
            Some(&self.model[view.root]).filter(|part| view.is_node() && part.exports.is_none())?;
        let mut traits: Vec<Trait<'a>> =
            view.docs().filter(|doc| *doc != view.root).map(Trait::Layer).collect();
        part.data.iter().for_each(|data| describe(data, &mut traits));
        Some((view.is_whole(), view.automatic.as_ref().map_or(0, |(at, _)| *at), traits))
    }
}

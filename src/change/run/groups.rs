//! Which changes stand or fall together.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::base::key::Key;
use crate::base::span::FileId;
use crate::change::{Blocking, Plan};
use crate::resolve::Hierarchy;
use crate::resolve::ViewId;

#[derive(Default)]
pub struct Group {
    /// Positions in `Plan::changes`.
    pub changes: Vec<usize>,
    /// The position of a hold that blocks them.
    pub blocker: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Meeting {
    View(ViewId),
    Template(FileId),
    Everywhere,
}

/// With `by_view`, changes that meet in a view belong together whatever their keys, which is how
/// a person sees them.
pub fn groups(hierarchy: &Hierarchy, plan: &Plan, changes: &[usize], by_view: bool) -> Vec<Group> {
    let own =
        changes.iter().map(|&at| &plan.changes[at]).map(|change| (change.place.doc, &change.key));
    let blockers: Vec<usize> = (0..plan.skips.len())
        .filter(|&at| plan.skips[at].blocking == Blocking::RelatedChanges && !by_view)
        .collect();
    let members = own
        .chain(blockers.iter().map(|&at| &plan.skips[at]).map(|hold| (hold.place.doc, &hold.key)));

    let mut leaders: Vec<usize> = (0..changes.len() + blockers.len()).collect();
    let mut first: HashMap<(Meeting, Option<&Key>), usize> = HashMap::default();
    for (member, (doc, key)) in members.enumerate() {
        let views = hierarchy
            .view_ids(doc)
            .iter()
            .copied()
            .filter(|_| plan.linked || by_view)
            .map(Meeting::View);
        let template =
            doc.file().filter(|_| hierarchy.model[doc].is_template()).map(Meeting::Template);
        for meeting in views
            .chain(template)
            .chain(plan.indivisible.contains(key).then_some(Meeting::Everywhere))
        {
            let other = *first.entry((meeting, (!by_view).then_some(key))).or_insert(member);
            let (a, b) = (leader(&mut leaders, member), leader(&mut leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    for member in 0..leaders.len() {
        let group = groups.entry(leader(&mut leaders, member)).or_default();
        match changes.get(member) {
            Some(&change) => group.changes.push(change),
            None => group.blocker = group.blocker.or(Some(blockers[member - changes.len()])),
        }
    }
    groups.into_values().filter(|group| !group.changes.is_empty()).collect()
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

//! Asks the user about proven changes, one question for those that meet in a view.

use foldhash::HashSet;

use super::groups::Group;
use crate::change::Change;
use crate::model::Model;

/// Changes that the user may accept or decline.
pub struct Proposal<'a> {
    pub before: &'a Model,
    /// With all proven changes of the step, not only these.
    pub after: &'a Model,
    pub changes: Vec<&'a Change>,
    /// The `notice` of the rule, which a person must read before the first answer.
    pub notice: Option<&'a str>,
}

/// Asks in the order of the files. Returns the positions in the plan of the declined changes.
pub fn declined(
    ask: &dyn Fn(&Proposal<'_>) -> bool,
    mut groups: Vec<Group<'_>>,
    before: &Model,
    after: &Model,
    notice: Option<&str>,
) -> HashSet<usize> {
    groups.sort_by_cached_key(|group| group.changes.iter().map(|own| own.change.place).min());

    let mut declined = HashSet::default();
    for group in groups {
        let changes = group.changes.iter().map(|planned| planned.change).collect();
        if !ask(&Proposal { before, after, changes, notice }) {
            declined.extend(group.changes.iter().map(|planned| planned.position));
        }
    }
    declined
}

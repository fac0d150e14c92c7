//! `remove`: takes each writable definition of a key out.

use foldhash::HashSet;

use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::plan::Planner;
use crate::change::{Comments, Operation};
use crate::rules::Remove;

pub fn plan(planner: &mut Planner<'_>, step: &Remove) {
    // If one layer lost the key and an earlier one kept it, the earlier value would come back.
    planner.link_changes();

    let mut removed: HashSet<(DocId, Key)> = HashSet::default();
    for site in planner.sites(&step.key) {
        let key = &site.hit.key;
        let goes_with_parent =
            (1..key.len()).any(|length| removed.contains(&(site.doc, Key(key[..length].to_vec()))));
        if key.is_empty() || goes_with_parent || !planner.applies_to(&site) {
            continue;
        }

        removed.insert((site.doc, key.clone()));
        let target = planner.address(site.doc, key);
        let operation = Operation::Remove { target, comments: Comments::Remove };
        planner.rewrite(site.place, key, format!("`{key}` is removed"), operation);
    }
}

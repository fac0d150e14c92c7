//! `remove`: takes each writable definition of a key out.

use foldhash::HashSet;

use crate::change::plan::templates::{block_tagged, comes_from_tag};
use crate::change::plan::{DocKey, Planner, ignores};
use crate::change::{Comments, Operation};
use crate::rules::Remove;

pub fn plan(planner: &mut Planner<'_>, step: &Remove) {
    // If one layer lost the key and an earlier one kept it, the earlier value would come back.
    planner.link_changes();

    let mut removed: HashSet<DocKey> = HashSet::default();
    for site in planner.sites(&step.key) {
        let key = &site.hit.key;
        let goes_with_parent =
            (1..key.len()).any(|length| removed.contains(&DocKey::new(site.doc, &key[..length])));
        // A template tag may be rendered as any value, so `from` cannot rule it out.
        let may_be_any = step.from.is_some() && comes_from_tag(planner.model(), &site);
        let has_value = step.from.as_ref().is_none_or(|from| site.hit.node.resembles(from));
        if key.is_empty()
            || goes_with_parent
            || !(has_value || may_be_any)
            || !planner.applies_to(&site)
        {
            continue;
        }

        if may_be_any {
            block_tagged(planner, &site, key);
            continue;
        }

        removed.insert(DocKey::new(site.doc, key));
        if let Some(message) = ignores::obstacle_to_leaving(planner, &site, &step.key, None) {
            planner.block(site.place, key, message);
            continue;
        }
        let target = planner.address(site.doc, key);
        let operation = Operation::Remove { target, comments: Comments::Remove };
        planner.rewrite(site.place, key, format!("`{key}` is removed"), operation);
    }
}

//! Ties the failures of an attempt to the groups of changes that must go for them.

use foldhash::HashMap;

use super::groups::{Group, PlannedChange};
use crate::base::key::Key;
use crate::base::span::FileId;
use crate::change::prove::Failure;

/// For each group, the failure that it goes for. At least one group has one, so that the next
/// attempt is smaller.
pub fn blame<'f>(groups: &[Group<'_>], failures: &'f [Failure]) -> Vec<Option<&'f Failure>> {
    let mut firsts: HashMap<(FileId, Option<&Key>), usize> = HashMap::default();
    for (position, failure) in failures.iter().enumerate() {
        for &file in &failure.files {
            firsts.entry((file, failure.key.as_ref())).or_insert(position);
        }
    }
    let failure_of = |planned: &PlannedChange<'_>| {
        let keys = [None, Some(&planned.change.key)].into_iter();
        let first = keys.filter_map(|key| firsts.get(&(planned.file, key)).copied()).min()?;
        failures.get(first)
    };

    let mut blamed: Vec<_> =
        groups.iter().map(|group| group.changes.iter().find_map(failure_of)).collect();
    if blamed.iter().all(Option::is_none) {
        // Any change may be the cause, so all go. A failure that names a file says the most.
        let with_files = failures.iter().find(|failure| !failure.files.is_empty());
        blamed.fill(with_files.or(failures.first()));
    }
    blamed
}

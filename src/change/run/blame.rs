//! Ties the failures of an attempt to the groups of changes that must go for them.

use foldhash::HashMap;

use super::groups::Group;
use crate::base::span::FileId;
use crate::change::prove::Failure;

/// For each group, the failure that it goes for. At least one group has one, so that the next
/// attempt is smaller.
pub fn blame<'f>(groups: &[Group<'_>], failures: &'f [Failure]) -> Vec<Option<&'f Failure>> {
    let mut by_file: HashMap<FileId, Vec<&Failure>> = HashMap::default();
    for failure in failures {
        for &file in &failure.files {
            by_file.entry(file).or_default().push(failure);
        }
    }

    let mut blamed: Vec<_> = groups.iter().map(|group| failure_of(group, &by_file)).collect();
    if blamed.iter().all(Option::is_none) {
        // Any change may be the cause, so all go. A failure that names a file says the most.
        let with_files = failures.iter().find(|failure| !failure.files.is_empty());
        blamed.fill(with_files.or(failures.first()));
    }
    blamed
}

fn failure_of<'f>(
    group: &Group<'_>,
    by_file: &HashMap<FileId, Vec<&'f Failure>>,
) -> Option<&'f Failure> {
    for planned in &group.changes {
        let Some(failures) = by_file.get(&planned.file) else { continue };
        for failure in failures {
            if failure.key.as_ref().is_none_or(|key| *key == planned.change.key) {
                return Some(failure);
            }
        }
    }
    None
}

//! A cluster is renamed if all of its classes have moved to a cluster that had none. Then each
//! writable definition of its name has the new one, and its derived nodes are all still there.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::prove::Failure;
use crate::change::prove::attempt::Attempt;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::certain_sites;
use crate::model::salt::storage::CLUSTER_NAMES;
use crate::rules::MoveClass;

#[derive(Default)]
pub struct ClusterNames {
    /// The new name of each renamed cluster, by its old name.
    renamed: HashMap<&'static str, &'static str>,
    /// The new name that each of their definitions must have.
    definitions: BTreeMap<DocId, BTreeMap<Key, &'static str>>,
}

/// The cluster of a class, and the rest of its name.
fn split(class: &str) -> Option<(&str, &str)> {
    let below = class.strip_prefix("cluster.")?;
    Some(below.split_once('.').unwrap_or((below, "")))
}

fn renamed_clusters(attempt: &Attempt<'_>) -> HashMap<&'static str, &'static str> {
    let mut destinations: HashMap<&str, HashSet<Option<&str>>> = HashMap::default();
    for (id, file) in attempt.before.model.iter().filter(|(_, file)| file.is_class()) {
        if let Some((old, rest)) = split(file.name.as_str()) {
            let new = split(attempt.after.model[id].name.as_str()).filter(|new| new.1 == rest);
            destinations.entry(old).or_default().insert(new.map(|(cluster, _)| cluster));
        }
    }
    let mut renamed = HashMap::default();
    for (&old, found) in &destinations {
        if let [&Some(new)] = Vec::from_iter(found)[..]
            && !destinations.contains_key(new)
        {
            renamed.insert(old, new);
        }
    }
    renamed
}

impl ClusterNames {
    pub fn new(scope: &StepScope<'_>, step: &MoveClass) -> ClusterNames {
        let mut names = ClusterNames::default();
        if step.renaming.from.prefix {
            names.renamed = renamed_clusters(scope.attempt);
        }
        if names.is_empty() {
            return names;
        }
        for site in CLUSTER_NAMES.iter().flat_map(|pattern| certain_sites(scope, pattern)) {
            let document = &scope.attempt.before.model[site.doc];
            let value = site.hit.node.to_value();
            if let Some(old) = value.scalar().filter(|_| value != Value::NULL)
                && let Some(&new) = names.renamed.get(old.to_string().as_str())
                && document.is_writable()
                && !document.is_derived()
                && !scope.is_ignored(site.place)
            {
                names.definitions.entry(site.doc).or_default().insert(site.hit.key, new);
            }
        }
        names
    }

    pub fn is_empty(&self) -> bool {
        self.renamed.is_empty()
    }

    pub fn apply_to_document(&self, pair: &mut DocumentPair<'_>) {
        for (key, new) in self.definitions.get(&pair.doc).into_iter().flatten() {
            pair.expected.put(&pair.locate(key), Value::text(new));
        }
    }

    pub fn check_coverage(&self, attempt: &Attempt<'_>) -> Result<(), Failure> {
        for (&doc, keys) in &self.definitions {
            for (key, &new) in keys {
                if attempt.after.model[doc].written(key).and_then(|node| node.as_str()) != Some(new)
                {
                    return Err(attempt.missed(doc, key));
                }
            }
        }
        if self.is_empty() {
            return Ok(());
        }
        let (before, after) = (attempt.before, attempt.after);
        let Some(lost) = before.nodes().find(|node| after.counterpart(node).is_none()) else {
            return Ok(());
        };
        let message = format!("{} would no longer be made", lost.describe(&before.model));
        Err(Failure { message, ..Failure::default() })
    }
}

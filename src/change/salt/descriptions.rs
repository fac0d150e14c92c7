//! Reads out of a master's resolved storage which entries and which classes go to the same nodes.

use std::collections::BTreeMap;

use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::model::salt::storage::{self, ParamEntry, ParamKind};
use crate::model::salt::{PLACEHOLDER_CLOSE, PLACEHOLDER_OPEN};

/// An entry with its resolved value.
#[derive(Clone)]
pub struct HostEntry {
    pub entry: ParamEntry,
    pub value: Value,
}

/// One host under `node`, with its repeats, or the hosts that one class mapping is for.
#[derive(Default)]
pub struct HostDescription {
    /// `None` for a class mapping, which may be for a host of any name.
    pub name: Option<String>,
    /// `None` for a name that is still open.
    pub classes: Vec<Option<Name>>,
    pub entries: Vec<HostEntry>,
}

pub struct StoredHosts {
    /// The listed hosts come first.
    pub hosts: Vec<HostDescription>,
    /// These go to every node of the cluster, and to the master too.
    pub cluster_entries: Vec<HostEntry>,
}

impl HostDescription {
    /// What the names of all its nodes start with.
    pub fn start_of_name(&self) -> Option<&str> {
        self.name.as_ref()?.split(PLACEHOLDER_OPEN).next()
    }

    /// Whether a node has the host's name, with any count and any domain.
    pub fn names(&self, node: &str) -> bool {
        let domain = self.name.as_ref().and_then(|name| after_counted(name, node));
        domain.is_some_and(|domain| domain.is_empty() || domain.starts_with('.'))
    }
}

/// The rest of a text that starts with a name, in which any count may stand for the placeholder.
pub fn after_counted<'t>(name: &str, text: &'t str) -> Option<&'t str> {
    let Some((start, rest)) = name.split_once(PLACEHOLDER_OPEN) else {
        return text.strip_prefix(name);
    };
    let end = rest.split_once(PLACEHOLDER_CLOSE).map_or("", |(_, end)| end);
    let counted = text.strip_prefix(start)?;
    let digits = counted.bytes().take_while(u8::is_ascii_digit).count();
    (1..=digits).rev().find_map(|length| counted[length..].strip_prefix(end))
}

/// `stored` is the value of the storage's root key.
pub fn read(stored: &Value, cluster: Option<&str>) -> StoredHosts {
    let mut hosts = listed(stored, cluster);
    let mut mapped = Vec::new();
    let mut shared = Vec::new();
    let mut cluster_entries = Vec::new();

    for (key, mapping) in members(stored, "class_mapping") {
        let (for_cluster, entries): (Vec<_>, Vec<_>) = entries_in(&key, mapping)
            .into_iter()
            .partition(|own| own.entry.kind == ParamKind::ForCluster);
        cluster_entries.extend(for_cluster);

        let classes = class_names(storage::mapped_lists(mapping), cluster);
        // A mapping with no classes makes no node, so it can only be meant for those of others.
        if classes.is_empty() || mapping.field("expression") == Some(&Value::text("all")) {
            shared.extend(entries);
            if !classes.is_empty() {
                mapped.push(HostDescription { classes, ..HostDescription::default() });
            }
        } else {
            mapped.push(HostDescription { name: None, classes, entries });
        }
    }

    if mapped.is_empty() && !shared.is_empty() {
        mapped.push(HostDescription::default());
    }
    for mut description in mapped {
        description.entries.extend_from_slice(&shared);
        hosts.push(description);
    }
    StoredHosts { hosts, cluster_entries }
}

/// The master merges the descriptions that have the same `name`.
fn listed(stored: &Value, cluster: Option<&str>) -> Vec<HostDescription> {
    let mut by_name: BTreeMap<String, HostDescription> = BTreeMap::new();
    for (key, host) in members(stored, "node") {
        let name = match host.field("name") {
            Some(name) if !name.holds_open() => name.python(),
            _ => key.last().map(ToString::to_string).unwrap_or_default(),
        };
        let description = by_name.entry(name.clone()).or_default();
        description.name = Some(name);
        description.classes.extend(class_names(host.field("classes"), cluster));
        description.entries.extend(entries_in(&key, host));
    }
    by_name.into_values().collect()
}

/// With their whole keys.
fn members<'v>(stored: &'v Value, section: &str) -> Vec<(Key, &'v Value)> {
    let parent = storage::root_key().child(Name::new(section));
    let entries = stored.field(section).map_or(&[][..], Value::entries);
    entries.iter().map(|(name, value)| (parent.child(name.plain()), value)).collect()
}

fn class_names<'v>(
    lists: impl IntoIterator<Item = &'v Value>,
    cluster: Option<&str>,
) -> Vec<Option<Name>> {
    let filled = |class: &str| match cluster {
        Some(cluster) => Name::new(&storage::fill_in_cluster(class, cluster)),
        None => Name::new(class),
    };
    let mut names = Vec::new();
    for list in lists {
        if list.scalar().is_some() && list.holds_open() {
            names.push(None);
        }
        names.extend(list.items().iter().map(|item| item.as_str().map(filled)));
    }
    names
}

/// All entries below a key, and the keys inside them.
fn entries_in(key: &Key, value: &Value) -> Vec<HostEntry> {
    let mut found = Vec::new();
    for (name, value) in value.entries() {
        let key = key.child(name.plain());
        if let Some(entry) = ParamEntry::at(&key) {
            found.push(HostEntry { entry, value: value.clone() });
        }
        found.extend(entries_in(&key, value));
    }
    found
}

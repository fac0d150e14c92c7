//! A move of all of `cluster.a.*` to `cluster.b.*` renames the cluster. Its `cluster_name` follows,
//! and with that the class names that are computed from it. That changes values, so it is done only
//! if the user accepts it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use super::moves::ClassMoves;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::base::wording;
use crate::change::plan::{MOST_NAMED, Planner, read_only};
use crate::change::{Address, Operation};
use crate::model::Model;
use crate::model::salt::storage;
use crate::resolve::{Hierarchy, View, cluster_of, provenance};
use crate::syntax::yaml::Node;

/// By their old names.
#[derive(Default)]
pub struct RenamedClusters(BTreeMap<String, RenamedCluster>);

struct RenamedCluster {
    new_name: String,
    /// One of its classes, which stands for all.
    class: Name,
    /// Where its name is rewritten.
    definitions: Vec<DocSpan>,
    /// Where its name would have to be rewritten, but the file is read-only.
    read_only: Vec<DocSpan>,
    /// Its masters that have no file, and so are given the name of the folder.
    given_masters: Vec<Name>,
}

/// Finds the clusters that the moves rename, and rewrites the definitions of their names.
pub fn rename(planner: &mut Planner<'_>, moves: &mut ClassMoves<'_>) -> RenamedClusters {
    let model = planner.model();
    let mut clusters = find(model, moves);
    if clusters.0.is_empty() {
        return clusters;
    }
    for node in model.derivation().nodes.iter().filter(|node| !node.given.is_empty()) {
        if let Some(cluster) = node.cluster.and_then(|name| clusters.0.get_mut(name.as_str())) {
            cluster.given_masters.push(node.document.name);
        }
    }

    for pattern in storage::CLUSTER_NAMES.iter() {
        for site in planner.sites(pattern) {
            let Some(old) = spelling(site.hit.node) else { continue };
            let Some(cluster) = clusters.0.get_mut(&old) else { continue };
            if model[site.doc].is_derived() || planner.is_ignored(site.place) {
                continue;
            }
            if !model[site.doc].is_writable() {
                cluster.read_only.push(site.place);
                continue;
            }
            let (key, new) = (site.hit.key, &cluster.new_name);
            let summary = format!("`{key}` becomes `{new}`");
            let operation = new_name_at(planner.address(site.doc, &key), site.hit.node, &old, new);
            moves.rewrite(&[cluster.class], site.place, key, summary, operation);
            cluster.definitions.push(site.place);
        }
    }
    clusters
}

/// All classes of such a cluster move, and no class is in the new one yet.
fn find(model: &Model, moves: &ClassMoves<'_>) -> RenamedClusters {
    let mut clusters = BTreeMap::new();
    if !moves.renaming.from.prefix {
        return RenamedClusters(clusters);
    }
    let taken: HashSet<&str> = model.class_names().filter_map(cluster_of).collect();
    for (&class, new_class) in &moves.new_names {
        if let (Some(old), Some(new)) = (cluster_of(class.as_str()), cluster_of(new_class.as_str()))
            && !taken.contains(new)
        {
            clusters.entry(old.to_owned()).or_insert_with(|| RenamedCluster {
                new_name: new.to_owned(),
                class,
                definitions: Vec::new(),
                read_only: Vec::new(),
                given_masters: Vec::new(),
            });
        }
    }
    for class in model.class_names() {
        let Some(old) = cluster_of(class) else { continue };
        let Some(cluster) = clusters.get(old) else { continue };
        let due = format!("cluster.{}{}", cluster.new_name, &class["cluster.".len() + old.len()..]);
        if moves.new_names.get(&Name::new(class)) != Some(&Name::new(&due)) {
            clusters.remove(old);
        }
    }
    RenamedClusters(clusters)
}

/// A cluster may have a number for its name.
fn spelling(node: &Node) -> Option<String> {
    if node.is_collection() || node.is_null() {
        return None;
    }
    node.to_value().scalar().map(ToString::to_string)
}

fn new_name_at(target: Address, node: &Node, old: &str, new: &str) -> Operation {
    if node.as_str().is_none() {
        return Operation::Set { target, value: Value::text(new).into() };
    }
    let (old, new) = (old.to_owned(), new.to_owned());
    let rewrite = Arc::new(move |text: &str| text.replacen(&old, &new, 1));
    Operation::RewriteString { target, rewrite }
}

impl RenamedClusters {
    /// Whether `cluster_name` will name the new place of a class in a view, as it now names the old.
    pub fn name_follows(&self, hierarchy: &Hierarchy, view: &View, class: Name) -> bool {
        let model = &hierarchy.model;
        let Some(cluster) = cluster_of(class.as_str()).and_then(|old| self.0.get(old)) else {
            return false;
        };
        match provenance::direct(model, view, &storage::cluster_name_key()).last() {
            // A derived node gets it from the folder, or from an entry that is rewritten.
            Some(last) if model[last.doc].is_derived() => true,
            Some(last) => cluster.definitions.iter().any(|place| place.doc == last.doc),
            // Whoever includes this class must set it.
            None => true,
        }
    }

    /// Says whether the moves may be made. If not, each cluster that is in the way has one obstacle.
    pub fn ask_for_acceptance(&self, planner: &Planner<'_>, moves: &mut ClassMoves<'_>) -> bool {
        if planner.accepts_effects() {
            return true;
        }
        let model = planner.model();
        let mut is_allowed = true;
        for (old, cluster) in &self.0 {
            let in_class = cluster.definitions.iter().find(|place| model[place.doc].is_class());
            let place = match in_class.or(cluster.definitions.first()) {
                Some(&place) => place,
                None if cluster.given_masters.is_empty() => continue,
                None => match model.class(cluster.class) {
                    Some(doc) => DocSpan::start_of(doc),
                    None => continue,
                },
            };
            let message = format!(
                "to rename the cluster `{old}` to `{}` changes `{}`, and all that nodes make of \
                 it; go on with --accept-changes, and add --dry-run to see each change first",
                cluster.new_name,
                storage::cluster_name_key()
            );
            moves.block(cluster.class, place, message);
            is_allowed = false;
        }
        is_allowed
    }

    /// Tells of the old names that live on, in the model and outside it.
    pub fn warn(&self, planner: &mut Planner<'_>, moves: &ClassMoves<'_>) {
        let key = storage::cluster_name_key();
        let mut mentions = self.mentions(planner.hierarchy(), moves);
        for (old, cluster) in self.0.iter().filter(|(_, own)| moves.goes_ahead(own.class)) {
            let new = &cluster.new_name;
            read_only::warn(planner, &cluster.read_only, &format!("`{key}` stays `{old}`"));
            if let Some(places) = mentions.remove(old.as_str()) {
                let message = format!(
                    "these values still hold `{old}`; if they should follow the cluster, change \
                     them with `replace`: {}",
                    wording::some_of(&Vec::from_iter(places), MOST_NAMED)
                );
                planner.warn(message, Vec::new());
            }
            if !cluster.given_masters.is_empty() {
                let message = format!(
                    "whatever bootstraps the Salt master must now name the cluster `{new}`. The \
                     master has no file, so its domain is a sample: the derived nodes move from \
                     `{old}.local` to `{new}.local`, and real ones keep the domain that they are \
                     given"
                );
                planner.warn(message, cluster.given_masters.clone());
            }
        }
    }

    /// For each cluster, the `path:line` of the other strings in its classes that hold its name.
    fn mentions(
        &self,
        hierarchy: &Hierarchy,
        moves: &ClassMoves<'_>,
    ) -> BTreeMap<&str, BTreeSet<String>> {
        let model = &hierarchy.model;
        let mut found: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for &class in moves.new_names.keys() {
            let cluster = cluster_of(class.as_str()).and_then(|old| self.0.get_key_value(old));
            let (Some((old, _)), Some(doc)) = (cluster, model.class(class)) else { continue };
            for place in strings_with(model, doc, old, moves) {
                found.entry(old).or_default().insert(model.locate_in(place));
            }
        }
        found
    }
}

/// Those that are rewritten are left out.
fn strings_with(model: &Model, doc: DocId, name: &str, moves: &ClassMoves<'_>) -> Vec<DocSpan> {
    let mut places = Vec::new();
    let Some(data) = &model[doc].data else { return places };
    data.walk(&mut Vec::new(), &mut |key, node| {
        let Some(text) = node.as_str().filter(|text| holds_word(text, name)) else { return };
        let key = Key(key.to_vec());
        let is_name = storage::CLUSTER_NAMES.iter().any(|own| own.captures(&key).is_some());
        let is_class = storage::CLASS_LISTS.iter().any(|own| own.captures(&key.parent()).is_some());
        let follows = (is_name && text == name)
            || (is_class && moves.new_names.contains_key(&Name::new(text)));
        if !follows {
            places.push(DocSpan { doc, span: node.span });
        }
    });
    places
}

fn holds_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric)
    })
}

//! Finds the cluster that an edited file belongs to, and the files that have its role in the other
//! clusters.
//!
//! A cluster is a folder or a file in `classes/cluster`, a node's own file, or any folder or class
//! among others that look like it and that no view combines with it, as in `classes/site/*`.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use glob::Pattern;

use super::words;
use crate::base::data::Name;
use crate::base::span::{DocId, FileId};
use crate::config::Globs;
use crate::model::{File, Model};
use crate::resolve::{self, Hierarchy};

/// Stands for the name of the cluster in a step.
pub const PLACEHOLDER: &str = "<cluster>";

#[derive(Default)]
pub struct Counterparts {
    /// `None` for a file that is the only one of its kind.
    pub cluster: Option<Cluster>,
    /// In the other clusters.
    pub files: Vec<FileId>,
    /// Globs for those that spell the class differently, such as `db/init.yml` for `db.yml`.
    other_spellings: Vec<String>,
    /// The other clusters that have no such file.
    pub lacking: Vec<String>,
}

pub struct Cluster {
    pub name: String,
    /// The folder or the file that has the name.
    root: String,
    /// Of the other clusters.
    other_names: BTreeSet<String>,
    /// As `db` may be, the name is also a word that all clusters use.
    is_common_word: bool,
}

impl Counterparts {
    pub fn of(hierarchy: &Hierarchy, file: FileId) -> Counterparts {
        let model = &hierarchy.model;
        let known = declared_cluster(hierarchy, file);
        let Some(mut cluster) = known.or_else(|| lookalike_cluster(hierarchy, file)) else {
            return Counterparts::default();
        };
        cluster.other_names = other_names(model, &cluster);
        cluster.is_common_word = is_common_word(model, &cluster);
        let path = model[file].path();
        let mut files = cluster.files_like(model, path.as_str());
        let mut other_spellings = Vec::new();
        for spelling in spellings(path, &cluster) {
            let more = cluster.files_like(model, spelling.as_str());
            if !more.is_empty() {
                other_spellings.push(cluster.glob(spelling.as_str()));
                files.extend(more);
            }
        }
        let present: BTreeSet<&str> =
            files.iter().filter_map(|&other| cluster.name_in(model[other].path())).collect();
        let lacking = cluster
            .other_names
            .iter()
            .filter(|name| !present.contains(name.as_str()))
            .cloned()
            .collect();
        Counterparts { cluster: Some(cluster), files, other_spellings, lacking }
    }

    /// `path` is where the file is by now.
    pub fn globs(&self, path: &str) -> Vec<String> {
        [vec![self.glob(path)], self.other_spellings.clone()].concat()
    }

    /// A glob for the file and its counterparts, with the placeholder.
    pub fn glob(&self, path: &str) -> String {
        match &self.cluster {
            Some(cluster) => cluster.glob(path),
            None => Pattern::escape(path),
        }
    }

    /// The text with the placeholder for the cluster's name.
    pub fn generalise(&self, text: &str) -> String {
        match &self.cluster {
            Some(cluster) => cluster.generalise(text),
            None => text.to_owned(),
        }
    }
}

impl Cluster {
    /// The name stands in the part of `path` at this position.
    fn at(path: &str, position: usize, name: &str) -> Cluster {
        let root = path.split('/').take(position + 1).collect::<Vec<_>>().join("/");
        Cluster { name: name.to_owned(), root, other_names: BTreeSet::new(), is_common_word: false }
    }

    /// The folder that holds all clusters.
    pub fn family(&self) -> &str {
        self.root.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// Globs for the other clusters that a text names.
    pub fn others_named_in(&self, text: &str) -> Vec<String> {
        let named = self.other_names.iter().filter(|other| text.contains(&format!(".{other}.")));
        named
            .map(|other| self.glob(&self.root).replace(PLACEHOLDER, &Pattern::escape(other)))
            .collect()
    }

    pub fn holds(&self, hierarchy: &Hierarchy, file: FileId) -> bool {
        let own = &hierarchy.model[file];
        own.path().starts_with(&self.root)
            || (own.is_node()
                && cluster_of_node(hierarchy, file).is_some_and(|name| name.as_str() == self.name))
    }

    fn glob(&self, path: &str) -> String {
        let (position, name) = (self.root.matches('/').count(), Pattern::escape(&self.name));
        let mut parts = Vec::new();
        for (own, part) in Pattern::escape(path).split('/').enumerate() {
            let is_meant = own == position || (own > position && !self.is_common_word);
            parts.push(words::replace(part, &name, PLACEHOLDER, |_| is_meant));
        }
        parts.join("/")
    }

    fn files_like(&self, model: &Model, path: &str) -> Vec<FileId> {
        let glob = self.glob(path).replace(PLACEHOLDER, "*");
        let globs = Globs::new(Pattern::new(&glob).into_iter().collect());
        model.ids(|other| {
            other.is_writable() && other.path() != path && globs.matches(other.path().as_str())
        })
    }

    /// The name of the cluster that a path is in, if that lies beside this one.
    fn name_in<'p>(&self, path: &'p Utf8Path) -> Option<&'p str> {
        let own_part = self.root.rsplit('/').next()?;
        let (before, after) = own_part.split_once(&self.name)?;
        let mut parts = path.strip_prefix(self.family()).ok()?.iter();
        let part = parts.next()?;
        // A file beside the folders of clusters is none itself.
        if parts.next().is_none() && after.is_empty() {
            return None;
        }
        part.strip_prefix(before)?.strip_suffix(after).filter(|name| !name.is_empty())
    }

    fn generalise(&self, text: &str) -> String {
        if text.contains(PLACEHOLDER) {
            return text.to_owned();
        }
        let folder = self.family().rsplit('/').next().unwrap_or("");
        let in_class_name = format!("{folder}.");
        words::replace(text, &self.name, PLACEHOLDER, |start| {
            // `k8s` is not meant in `k8s-large`, if that is a cluster too.
            let is_in_longer_name = self.other_names.iter().any(|other| {
                words::find(text, other)
                    .any(|own| own <= start && start + self.name.len() <= own + other.len())
            });
            !is_in_longer_name && (!self.is_common_word || text[..start].ends_with(&in_class_name))
        })
    }
}

fn cluster_of_node(hierarchy: &Hierarchy, node: FileId) -> Option<Name> {
    let view = hierarchy.own_view(DocId::first(node))?;
    let (model, view) = (&hierarchy.model, &hierarchy[view]);
    // A cluster of one file is known only by its name in that of the node.
    let mut names = view.docs().filter_map(|doc| resolve::cluster_of(model[doc].name.as_str()));
    let in_name = names.rfind(|name| words::has(model[node].path().as_str(), name));
    resolve::cluster_of_node(model, view).or(in_name.map(Name::new))
}

/// What the layout itself calls a cluster, or a node.
fn declared_cluster(hierarchy: &Hierarchy, id: FileId) -> Option<Cluster> {
    let file = &hierarchy.model[id];
    let path = file.path().as_str();
    let parts: Vec<&str> = path.split('/').collect();
    if file.is_node() {
        if let Some(name) = cluster_of_node(hierarchy, id)
            && let Some(position) = parts.iter().position(|part| words::has(part, name.as_str()))
        {
            return Some(Cluster::at(path, position, name.as_str()));
        }
        let own = Cluster::at(path, parts.len() - 1, file.path().file_stem()?);
        return lookalike_cluster(hierarchy, id).or(Some(own));
    }
    if !file.is_class() {
        return None;
    }
    let class = file.name.as_str();
    let name = resolve::cluster_of(class)
        .or_else(|| class.strip_prefix("clusters.")?.split('.').next())?;
    let top = std::path::Path::new(&hierarchy.model.reclass().layout.classes).iter().count();
    let position = top + parts.get(top..)?.iter().position(|part| *part == name)?;
    Some(Cluster::at(path, position, name))
}

/// The outermost folder, or else the file itself, for which the model has alternatives.
fn lookalike_cluster(hierarchy: &Hierarchy, id: FileId) -> Option<Cluster> {
    let model = &hierarchy.model;
    let file = &model[id];
    let path = file.path().as_str();
    let last = path.matches('/').count();
    let own_outline = outline(file);
    for (position, part) in path.split('/').enumerate() {
        let name = if position == last { file.path().file_stem()? } else { part };
        let cluster = Cluster::at(path, position, name);
        let others = cluster.files_like(model, path);
        let is_alike = |other: &&FileId| {
            let shared = outline(&model[**other]).intersection(&own_outline).count();
            shared > 0 && 2 * shared >= own_outline.len()
        };
        let is_apart = |other: &FileId| {
            let views = hierarchy.view_ids_of_file(*other);
            model[*other].is_node() == file.is_node()
                && !hierarchy
                    .view_ids_of_file(id)
                    .iter()
                    .any(|view| views.binary_search(view).is_ok())
        };
        let alike = others.iter().filter(is_alike).count();
        if alike > 0 && 2 * alike >= others.len() && others.iter().all(is_apart) {
            return Some(cluster);
        }
    }
    None
}

/// The includes of a file, and its keys down to the second level.
fn outline(file: &File) -> BTreeSet<Vec<Name>> {
    let mut outline = BTreeSet::new();
    for document in file.documents() {
        outline.extend(document.includes.iter().map(|include| vec![include.name]));
        for entry in document.data.iter().flat_map(|data| data.entries()) {
            let inner = entry.value.entries();
            outline.extend(inner.iter().map(|own| vec![entry.name, own.name]));
            if inner.is_empty() {
                outline.insert(vec![entry.name]);
            }
        }
    }
    outline
}

fn other_names(model: &Model, cluster: &Cluster) -> BTreeSet<String> {
    let names = model.iter().filter_map(|(_, file)| cluster.name_in(file.path()));
    names.filter(|name| *name != cluster.name).map(str::to_owned).collect()
}

/// The other paths at which a file would have the same name.
fn spellings(path: &Utf8Path, cluster: &Cluster) -> Vec<Utf8PathBuf> {
    let is_init = path.file_stem() == Some("init");
    let class =
        if is_init { path.parent().unwrap_or(path).to_owned() } else { path.with_extension("") };
    let mut stems = vec![path.with_extension("")];
    // `classes/cluster/*.yml` would match files that all clusters share.
    if class != cluster.root && class.starts_with(&cluster.root) {
        stems.push(if is_init { class } else { class.join("init") });
    }
    let mut paths = Vec::new();
    for stem in stems {
        paths.extend(["yml", "yaml"].map(|ending| Utf8PathBuf::from(format!("{stem}.{ending}"))));
    }
    paths.retain(|other| other != path);
    paths
}

/// Whether a class outside the clusters has the name, where it is not just one of theirs.
fn is_common_word(model: &Model, cluster: &Cluster) -> bool {
    let paths: BTreeSet<&str> = model.iter().map(|(_, file)| file.path().as_str()).collect();
    model.iter().any(|(_, file)| {
        let has =
            |name: &str| words::has(file.text(), name) || words::has(file.path().as_str(), name);
        let has_twin = |other: &str| {
            let twin = file.path().as_str().replace(&cluster.name, other);
            twin != file.path().as_str() && paths.contains(twin.as_str())
        };
        file.is_class()
            && !file.path().starts_with(cluster.family())
            && has(&cluster.name)
            && resolve::cluster_of(file.name.as_str()) != Some(&cluster.name)
            && !cluster.other_names.iter().any(|other| has(other) || has_twin(other))
    })
}

//! Which files each site of an Airship repo has: those of `global`, of its type, and its own.

use std::collections::BTreeMap;

use super::DATA;
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault, SiteMistake};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, FileId};
use crate::files::airship::{self, GLOBAL_FOLDER, SITE_DEFINITION, SITES_FOLDER, TYPES_FOLDER};
use crate::model::Model;

pub struct SiteFiles {
    pub name: Name,
    pub definition: DocId,
    /// From the model's root.
    pub folders: Vec<String>,
    /// Folder by folder, and in each by path.
    pub files: Vec<FileId>,
    /// Those of `folders` that have no file.
    pub empty_folders: Vec<Name>,
    /// The definition names other repositories, which Pegleg collects too.
    pub has_other_repositories: bool,
    /// A mistake in the definition.
    pub fault: Option<Fault>,
}

type FilesByFolder<'m> = BTreeMap<&'m str, Vec<FileId>>;

/// By name.
pub fn sites(model: &Model) -> Vec<SiteFiles> {
    let mut sites = Vec::new();
    if !model.snapshot().selection.is_airship() {
        return sites;
    }
    let mut by_folder = FilesByFolder::new();
    for (id, file) in model.iter() {
        if let Some(folder) = airship::collected_folder(file.path().as_str()) {
            by_folder.entry(folder).or_default().push(id);
        }
    }
    // The order of the documents can decide a value, and a new file has the last id.
    for files in by_folder.values_mut() {
        files.sort_by_key(|&file| model[file].path().as_str());
    }
    for (folder, files) in &by_folder {
        let path = format!("{folder}/{SITE_DEFINITION}");
        if let Some((SITES_FOLDER, name)) = folder.split_once('/')
            && let Some(&definition) = files.iter().find(|&&file| model[file].path() == path)
        {
            sites.push(site(model, name, definition, &by_folder));
        }
    }
    sites
}

fn site(model: &Model, name: &str, file: FileId, by_folder: &FilesByFolder<'_>) -> SiteFiles {
    let with_content = model.documents(file).find(|&doc| model[doc].data.is_some());
    let definition = with_content.unwrap_or(DocId::first(file));
    let root = model[definition].data.as_ref();
    let field = |name: &str| root?.get(&Key::parse(&format!("{DATA}:{name}")));
    let has_other_repositories = field("repositories").is_some_and(|own| !own.entries().is_empty());

    let mut folders = vec![GLOBAL_FOLDER.to_owned()];
    let mut fault = None;
    if let Some(written) = field("site_type").filter(|own| !own.is_collection() && !own.is_null()) {
        let site_type = Name::new(&written.to_value().python());
        let folder = format!("{TYPES_FOLDER}/{site_type}");
        // A repo may do without types altogether.
        if !by_folder.contains_key(folder.as_str())
            && !has_other_repositories
            && by_folder.keys().any(|other| other.starts_with(TYPES_FOLDER))
        {
            let place = DocSpan { doc: definition, span: written.span };
            fault = Some(Fault::new(place, Cause::Site(SiteMistake::NoSuchType(site_type))));
        }
        folders.push(folder);
    } else {
        let mistake = SiteMistake::BadField { field: "data.site_type", expected: "given" };
        fault = Some(Fault::new(DocSpan::start_of(definition), Cause::Site(mistake)));
    }
    folders.push(format!("{SITES_FOLDER}/{name}"));

    let files_in = |folder: &String| by_folder.get(folder.as_str());
    let empty_folders = folders.iter().filter(|own| files_in(own).is_none());
    SiteFiles {
        name: Name::new(name),
        definition,
        files: folders.iter().filter_map(files_in).flatten().copied().collect(),
        empty_folders: empty_folders.map(|own| Name::new(own)).collect(),
        folders,
        has_other_repositories,
        fault,
    }
}

//! Chooses the roots of a hierarchy and makes their views, or takes them over from before an edit.

use foldhash::HashSet;
use rayon::prelude::*;

use super::dependencies::ModelChange;
use super::salt::Descriptions;
use super::{Hierarchy, MissingSecrets, Scope, View, commodore, deckhand, salt, scope};
use crate::base::span::{DocId, FileId};
use crate::model::{Derivation, File, Model, Role};

pub(super) struct BuiltViews {
    /// With the derived nodes.
    pub model: Model,
    /// Those of one file are in the order of its documents.
    pub views: Vec<View>,
    pub descriptions: Descriptions,
}

pub(super) fn views_in(model: Model, scope: &Scope, missing_secrets: MissingSecrets) -> BuiltViews {
    let mut files = root_files(&model, scope);
    if matches!(scope, Scope::All) {
        model.parse_from(files.clone());
    }
    let mut descriptions = Descriptions::default();
    let Scope::Around(asked_for) = scope else {
        return build(model, &files, descriptions, missing_secrets, |model, root| {
            Some(View::new(model, root))
        });
    };
    let model = derive_nodes(model, &mut descriptions);
    let near = scope::roots_around(&model, asked_for);
    let view_of = |root: DocId| near.contains(&root).then(|| View::new(&model, root));
    files.retain(|&file| near.contains(&DocId::first(file)));
    let mut views = views_of_files(&model, &files, missing_secrets, view_of);
    views.par_extend(Vec::from_iter(model.derived_nodes()).into_par_iter().filter_map(view_of));
    BuiltViews { model, views, descriptions }
}

pub(super) fn views_after(before: &Hierarchy, model: Model) -> BuiltViews {
    let mut files = root_files(&model, before.scope());
    let is_scoped = matches!(before.scope(), Scope::Around(_));
    if is_scoped {
        files.retain(|&file| before.own_view(DocId::first(file)).is_some());
    }
    if before.has_all_views() && !before.model.has_same_names(&model) {
        model.parse_from(files.clone());
    }
    let change = ModelChange::new(before, &model);
    let view_of = |model: &Model, root: DocId| {
        if root.file().is_none() {
            let is_wanted = !is_scoped || before.derived_view(model[root].name).is_some();
            return is_wanted.then(|| View::new(model, root));
        }
        // A view holds the ids of its layers. Those of files are sure to stand for the same
        // classes only while all names do, and those of derived nodes never are.
        if before.model.has_same_names(model)
            && let Some(id) = before.own_view(root)
            && before[id].member.is_none()
            && !change.may_change_layers(&before[id], root)
        {
            return Some(before[id].clone());
        }
        Some(View::new(model, root))
    };
    build(model.clone(), &files, before.descriptions.clone(), before.missing_secrets, view_of)
}

/// No view of a file depends on a derived node, so those views are made while the nodes are derived.
fn build(
    model: Model,
    files: &[FileId],
    mut descriptions: Descriptions,
    missing_secrets: MissingSecrets,
    view_of: impl Fn(&Model, DocId) -> Option<View> + Sync,
) -> BuiltViews {
    let (derived, mut views) = rayon::join(
        || derive_nodes(model.clone(), &mut descriptions),
        || views_of_files(&model, files, missing_secrets, |root| view_of(&model, root)),
    );
    let nodes = Vec::from_iter(derived.derived_nodes());
    views.par_extend(nodes.into_par_iter().filter_map(|root| view_of(&derived, root)));
    BuiltViews { model: derived, views, descriptions }
}

/// The model with the nodes that it describes, in place of any that were derived before.
fn derive_nodes(model: Model, descriptions: &mut Descriptions) -> Model {
    let model = model.with_derived(Derivation::default());
    let setup = model.setup.clone();
    match setup.reclass.ecosystem.commodore() {
        _ if setup.project.no_derive || model.snapshot().selection.is_airship() => model,
        Some(repo) => commodore::derive_nodes(model, repo),
        None if setup.project.mount.is_some() => model,
        None => salt::derive_nodes(model, descriptions),
    }
}

fn root_files(model: &Model, scope: &Scope) -> Vec<FileId> {
    let mut files = model.ids(|file: &File| match file.role {
        Role::Node { .. } => true,
        Role::Class | Role::Standalone => file.is_writable() && !matches!(scope, Scope::Nodes),
        Role::Obstacle(_) => false,
    });
    // A class may be included while it is empty, but an empty document is nothing yet.
    files.retain(|&file| !model[file].is_standalone() || !model.snapshot().is_unmade(file));
    files
}

/// The views of all sites, whatever the scope. Then one for each document of the files, unless a
/// site has it.
fn views_of_files(
    model: &Model,
    files: &[FileId],
    missing_secrets: MissingSecrets,
    view_of: impl Fn(DocId) -> Option<View> + Sync,
) -> Vec<View> {
    let mut views = deckhand::views(model, missing_secrets);
    let in_sites: HashSet<DocId> = views.iter().flat_map(View::docs).collect();
    let roots = |&file: &FileId| model.documents(file).filter(|doc| !in_sites.contains(doc));
    views.par_extend(files.par_iter().with_max_len(16).flat_map_iter(roots).filter_map(&view_of));
    views
}

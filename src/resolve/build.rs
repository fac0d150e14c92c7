//! Chooses the roots of a hierarchy and makes their views, or takes them over from before an edit.

use foldhash::HashSet;
use rayon::prelude::*;

use super::dependencies::ModelChange;
use super::{Hierarchy, MissingSecrets, Scope, View, commodore, deckhand, salt, scope};
use crate::base::span::{DocId, FileId};
use crate::model::{Derivation, File, Model, Role};

pub(super) struct BuiltViews {
    /// With the derived nodes.
    pub model: Model,
    /// Those of one file are in the order of its documents.
    pub views: Vec<View>,
}

pub(super) fn views_in(model: Model, scope: &Scope, missing_secrets: MissingSecrets) -> BuiltViews {
    let files = root_files(&model, scope);
    if matches!(scope, Scope::All) {
        model.parse_from(files.clone());
    }
    let model = derive_nodes(model);
    let mut roots = first_roots(&model, &files);
    if let Scope::Around(asked_for) = scope {
        let near = scope::roots_around(&model, asked_for);
        roots.retain(|root| near.contains(root));
    }
    let views = views_of(&model, &roots, missing_secrets, |root| View::new(&model, root));
    BuiltViews { model, views }
}

pub(super) fn views_after(before: &Hierarchy, model: Model) -> BuiltViews {
    let files = root_files(&model, before.scope());
    let model = derive_nodes(model);
    let mut roots = first_roots(&model, &files);
    if let Scope::Around(_) = before.scope() {
        roots.retain(|&root| view_for(before, root, &model).is_some());
    }
    let change = ModelChange::new(before, &model);
    let views = views_of(&model, &roots, before.missing_secrets, |root| {
        // A view holds the ids of its layers. Those of files are sure to stand for the same
        // classes only while all names do, and those of derived nodes never are.
        if before.model.has_same_names(&model)
            && root.file().is_some()
            && let Some(id) = before.own_view(root)
            && before[id].member.is_none()
            && !change.may_change_layers(&before[id], root)
        {
            return before[id].clone();
        }
        View::new(&model, root)
    });
    BuiltViews { model, views }
}

/// The model with the nodes that it describes, in place of any that were derived before.
fn derive_nodes(model: Model) -> Model {
    let model = model.with_derived(Derivation::default());
    let setup = model.setup.clone();
    match setup.reclass.ecosystem.commodore() {
        _ if setup.project.no_derive || model.snapshot().selection.is_airship() => model,
        Some(repo) => commodore::derive_nodes(model, repo),
        None if setup.project.mount.is_some() => model,
        None => salt::derive_nodes(model),
    }
}

/// The view that stands for a root of a later state of the model.
fn view_for<'h>(before: &'h Hierarchy, root: DocId, later: &Model) -> Option<&'h View> {
    match root.file() {
        Some(_) => Some(&before[before.own_view(root)?]),
        None => before.derived_view(later[root].name),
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

/// The first document of each file, and the derived nodes. To know of more, a file must be parsed.
fn first_roots(model: &Model, files: &[FileId]) -> Vec<DocId> {
    files.iter().copied().map(DocId::first).chain(model.derived_nodes()).collect()
}

/// The views of all sites, whatever the scope. Then one for each of `first_roots` and for each
/// further document in the same file, unless a site has it.
fn views_of(
    model: &Model,
    first_roots: &[DocId],
    missing_secrets: MissingSecrets,
    view_of: impl Fn(DocId) -> View + Sync,
) -> Vec<View> {
    let mut views = deckhand::views(model, missing_secrets);
    let in_sites: HashSet<DocId> = views.iter().flat_map(View::docs).collect();
    let all_roots = |&root: &DocId| match root.file() {
        Some(file) => model.documents(file).filter(|doc| !in_sites.contains(doc)).collect(),
        None => vec![root],
    };
    views
        .par_extend(first_roots.par_iter().with_max_len(16).flat_map_iter(all_roots).map(&view_of));
    views
}

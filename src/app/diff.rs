//! `diff`: what each node gets differently between two git revisions, on another engine, or with
//! other formulas.

use super::revisions::{ModelAtRevision, RevisionPair};
use super::{App, Unseen, diff_part, notice, renames, revisions, unseen, upgrade};
use crate::analysis::diff::{self, Comparison};
use crate::analysis::unread::upgrade::DroppedKey;
use crate::base::dialect::DialectName;
use crate::base::error::{Error, Result};
use crate::base::wording;
use crate::config::Project;
use crate::files::{self, RevisionGaps};
use crate::model::{File, Model};
use crate::resolve::{Hierarchy, Scope, View};

pub struct DiffRequest<'a> {
    /// It may be a range, if `new` is not given. `None` is `HEAD`, or with other settings for the
    /// new side the working tree.
    pub old: Option<&'a str>,
    /// `None` for the working tree.
    pub new: Option<&'a str>,
    /// The engine of the new side.
    pub switch_to: Option<DialectName>,
    /// The folders of the formulas of the new side.
    pub to_formulas: &'a [String],
    /// Names or globs. With none, all nodes are compared.
    pub nodes: &'a [String],
    /// Patterns. With none, all keys are compared.
    pub keys: &'a [String],
}

impl DiffRequest<'_> {
    /// Whether the new side has other settings.
    fn switches(&self) -> bool {
        self.switch_to.is_some() || !self.to_formulas.is_empty()
    }
}

pub struct RevisionDiff {
    pub comparison: Comparison,
    /// With `to_formulas`, the keys that stop being read.
    pub dropped: Option<Vec<DroppedKey>>,
    pub views: ComparedViews,
    /// The globs and the patterns that the comparison is limited to.
    pub only_nodes: Vec<String>,
    pub only_keys: Vec<String>,
    pub unseen: Vec<Unseen>,
    pub old: Hierarchy,
    pub new: Hierarchy,
}

/// Which views stand for the model in a comparison.
#[derive(Clone, Copy)]
pub enum ComparedViews {
    Nodes,
    Classes,
    Documents,
    NodesAndDocuments,
}

pub fn diff(app: &App<'_>, request: &DiffRequest<'_>) -> Result<RevisionDiff> {
    app.in_pool(|| {
        let working = app.load_only_model()?;
        let switched = if request.switches() {
            with_new_settings(app, &working, request)?
        } else {
            working.clone()
        };
        let sides = revisions::of_diff(&working, request.old, request.new)?;
        let has_revision = request.old.is_some() || !request.switches();
        let read_old = || {
            if has_revision {
                return sides.read_old(&working);
            }
            Ok(ModelAtRevision { model: working.clone(), gaps: RevisionGaps::default() })
        };
        // Git works while the files are parsed. Nearly all are the same in a revision.
        let (old, ()) =
            rayon::join(read_old, || working.parse_from(working.ids(File::is_writable)));
        let old = old?;
        let new = sides.read_new(&switched, &old)?;
        let mut unseen = unseen::in_revisions(&working, &old.gaps, &new.gaps);

        let old = Hierarchy::without_stand_ins(old.model, Scope::All);
        let new = old.after(new.model);
        for notice in notice::about_model(&new) {
            app.tell(&notice);
        }
        unseen.extend(unseen::in_model(&new));
        // A file that breaks only now makes its nodes fail, and the report says so.
        unseen.extend(unseen::broken_files(&old, has_revision.then_some(&sides.old), |_| false));

        let part = diff_part::find(app, request, [&old, &new])?;
        let mut dropped = None;
        if !request.to_formulas.is_empty() {
            let keys = dropped.insert(upgrade::compare_formulas(app, &old, &new, &mut unseen)?);
            diff_part::narrow_dropped(keys, &part);
        }

        let mut comparison = diff::compare(&old, &new, &part);
        suggest_renamed_classes(&new.model, &sides, &mut comparison);
        let views = compared_views(&new);
        let (only_nodes, only_keys) = (request.nodes.to_vec(), request.keys.to_vec());
        Ok(RevisionDiff { comparison, dropped, views, only_nodes, only_keys, unseen, old, new })
    })
}

fn with_new_settings(app: &App<'_>, working: &Model, request: &DiffRequest<'_>) -> Result<Model> {
    if !request.to_formulas.is_empty() && working.setup.project.formulas.is_empty() {
        return Err(Error::Refused("--to-formulas needs the formulas that the model has now; give those with --formulas DIR".to_owned()));
    }
    if request.switch_to.is_some_and(|dialect| dialect.dialect() == working.dialect()) {
        return Err(Error::Refused(format!(
            "this model is resolved as {} already; name the engine that it has now with --dialect",
            working.dialect().name
        )));
    }
    let formulas =
        request.to_formulas.iter().map(|folder| files::absolute(folder, app.here())).collect();
    app.load_only_model_with(Project { dialect: request.switch_to, formulas, ..Project::default() })
}

fn suggest_renamed_classes(model: &Model, sides: &RevisionPair, comparison: &mut Comparison) {
    let missing = comparison.broken.iter().filter_map(|view| view.missing_class);
    let renamed = renames::of_classes(model, missing, Some(sides));
    for view in &mut comparison.broken {
        if let Some(new) = view.missing_class.and_then(|old| renamed.get(&old)) {
            view.fault = wording::with_guess(&view.fault, Some(new.as_str()));
        }
    }
}

fn compared_views(hierarchy: &Hierarchy) -> ComparedViews {
    let has_nodes = hierarchy.nodes().next().is_some();
    let has_documents = hierarchy.views().iter().any(View::is_standalone);
    match (has_nodes, has_documents) {
        (true, true) => ComparedViews::NodesAndDocuments,
        (true, false) => ComparedViews::Nodes,
        (false, true) => ComparedViews::Documents,
        (false, false) => ComparedViews::Classes,
    }
}

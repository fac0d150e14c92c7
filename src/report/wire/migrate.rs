//! `migrate --format json` and `mv --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::change::Change;
use super::{Unseen, VERSION, Version, encode, unseen};
use crate::app::WriteMode;
use crate::report::migration::{self, ChangedFile, LocatedEdit, Migrated};
use crate::report::nodes::names;

/// The output of `reclint migrate` and `reclint mv` with `--format json`. Paths start at the
/// working folder. Paths and lines are those before the edits.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint migrate")]
pub(super) struct Report<'a> {
    version: Version,
    /// The sentences with which the other formats start. Their wording may change in any release.
    verdict: String,
    /// One entry for each model.
    models: Vec<Model<'a>>,
    /// What the plan and the proof could not see, in any model.
    unseen: Vec<Unseen<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Model<'a> {
    /// The model's folder.
    root: &'a str,
    /// Whether any file was written. It is false in a dry run.
    written: bool,
    /// Why the model could not be migrated, or not be written.
    error: Option<&'a str>,
    /// Each after the id of its rule: the `notice` of a rule that has edits, the version of reclass
    /// that they need, and the globs, keys and conditions that match nothing.
    notices: Vec<&'a str>,
    /// The edits that were made, or that would be, in the order of their files.
    edits: Vec<Edit<'a>>,
    /// The places that are left to a person.
    skipped: Vec<Skip<'a>>,
    /// What a reviewer should know about the edits.
    warnings: Vec<Warning<'a>>,
    /// What nodes get differently, in the order of the keys.
    changes: Vec<Change<'a>>,
    /// The nodes that the edits reach and that reclass failed on before. `changes` leaves them out.
    already_failing: Vec<&'static str>,
    /// How many views the edits were proven for.
    proven: Proven,
    /// The edited classes that no node includes, which are proven only on their own.
    class_only: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Edit<'a> {
    /// The id of the rule.
    rule: &'a str,
    /// The edited file.
    path: &'a str,
    /// The line that the edit is about, from 1.
    line: usize,
    /// Where the value comes from.
    kind: EditKind,
    /// What the edit does. Its wording may change in any release.
    reason: &'a str,
    /// For an inherited value: `path:line` of each include from the edited file on, and last of the
    /// definition.
    chain: &'a [String],
    /// The file's new path, if it moves.
    moves_to: Option<&'a str>,
    /// Whether the file is made by this run.
    new_file: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum EditKind {
    /// The file had the value already, or the rule gives it.
    Rewritten,
    /// The file gets a key or an item that it did not have.
    Added,
    /// A read-only class has the value.
    Inherited,
    /// No class has the value, and the rule tells it from other keys.
    Inferred,
}

#[derive(Serialize, JsonSchema)]
struct Skip<'a> {
    /// The file.
    path: &'a str,
    /// The line, from 1.
    line: usize,
    /// Why it is left as it is.
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Warning<'a> {
    /// What to look at.
    message: &'a str,
    /// The nodes that it concerns.
    nodes: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Proven {
    /// Nodes, derived ones included.
    nodes: usize,
    /// Classes, each with all that it includes.
    classes: usize,
    /// YAML and JSON documents around the model.
    documents: usize,
    /// Templates, which are checked branch by branch and not rendered.
    templates_by_structure: usize,
}

pub fn json(models: &[Migrated], mode: WriteMode) -> String {
    let verdict = migration::verdict(models, mode);
    let unseen = unseen(models.iter().flat_map(|model| &model.unseen));
    encode(&Report {
        version: VERSION,
        verdict,
        models: models.iter().map(model).collect(),
        unseen,
    })
}

fn notices(model: &Migrated) -> Vec<&str> {
    let needs = model.notices.iter().map(String::as_str);
    needs.chain(model.unmatched.iter().map(|notice| notice.as_str())).collect()
}

fn model(model: &Migrated) -> Model<'_> {
    let mut edits = Vec::new();
    for file in &model.files {
        edits.extend(file.edits.iter().map(|located| edit(file, located)));
    }
    let mut skipped = Vec::new();
    for skip in &model.skipped {
        skipped.push(Skip { path: &skip.path, line: skip.line, message: &skip.message });
    }
    let mut warnings = Vec::new();
    for warning in &model.warnings {
        warnings.push(Warning { message: &warning.message, nodes: names(&warning.nodes) });
    }

    let proof = &model.proof;
    Model {
        root: &model.root,
        written: model.written,
        error: model.error.as_deref().map(String::as_str),
        notices: notices(model),
        edits,
        skipped,
        warnings,
        changes: model.effects.iter().map(Change::new).collect(),
        already_failing: names(&model.failing),
        proven: Proven {
            nodes: proof.nodes + proof.derived_nodes,
            classes: proof.classes,
            documents: proof.documents,
            templates_by_structure: proof.templates,
        },
        class_only: &proof.uncovered,
    }
}

fn edit<'a>(file: &'a ChangedFile, edit: &'a LocatedEdit) -> Edit<'a> {
    let kind = match edit.kind {
        migration::EditKind::Rewritten => EditKind::Rewritten,
        migration::EditKind::Added => EditKind::Added,
        migration::EditKind::Inherited => EditKind::Inherited,
        migration::EditKind::Inferred => EditKind::Inferred,
    };
    Edit {
        rule: edit.rule.as_str(),
        path: &file.path,
        line: edit.line,
        kind,
        reason: &edit.reason,
        chain: &edit.chain,
        moves_to: file.moves_to.as_deref(),
        new_file: file.is_new,
    }
}

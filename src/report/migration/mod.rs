//! What a migration did or would do, in words and lines that no longer need the model.

mod html;
mod human;
mod markdown;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use html::html;
pub use human::{human, proposal};
pub use markdown::{COMMENT_BYTES, folded, markdown};
use serde_json::json;

use super::patch::{self, Line};
use super::value::{effect_json, effect_sentence, names, pretty};
use crate::analysis::effects::Effect;
use crate::base::data::Name;
use crate::base::wording::{self, count};
use crate::change::run::{AppliedChange, Outcome, ProvenRoot, ReportedSkip, Rewritten};
use crate::change::{Origin, Warning};
use crate::files;
use crate::model::DocKind;
use crate::model::Model;
use crate::resolve::{Hierarchy, cluster_of};

pub const KINDS: [&str; 3] = ["rewritten", "inherited", "inferred"];

#[derive(Default)]
pub struct Migrated {
    pub root: String,
    pub written: bool,
    /// Why the model could not be migrated, or not be written.
    pub error: Option<String>,
    pub files: Vec<Changed>,
    pub skipped: Vec<Skip>,
    pub declined: usize,
    pub warnings: Vec<Warning>,
    pub notices: Vec<String>,
    pub effects: Vec<Effect>,
    /// What `effects` calls its subjects.
    pub noun: &'static str,
    pub failing: Vec<Name>,
    /// Views, by what they are called.
    pub proven: BTreeMap<&'static str, usize>,
    pub uncovered: Vec<String>,
    pub absent: Vec<String>,
}

pub struct Changed {
    pub path: String,
    pub moves_to: Option<String>,
    pub cluster: String,
    pub edits: Vec<Edit>,
    pub lines: Vec<Line>,
    pub patch: String,
}

pub struct Edit {
    pub rule: Name,
    pub line: usize,
    pub kind: &'static str,
    pub reason: String,
    /// For an inherited value: `path:line` from the edited file down to the definition.
    pub chain: Vec<String>,
}

pub struct Skip {
    pub path: String,
    pub line: usize,
    pub message: String,
}

impl Migrated {
    /// A patch's paths start at `base`.
    pub fn new(
        hierarchy: &Hierarchy,
        outcome: Outcome,
        base: &Path,
        show_secrets: bool,
    ) -> Migrated {
        let model = &hierarchy.model;
        let mut patched = BTreeSet::new();
        let changed = |Rewritten { id, before, after }: &Rewritten| {
            let first =
                outcome.applied.partition_point(|edit| model.file_of(edit.change.place.doc) < *id);
            let edits = outcome.applied[first..]
                .iter()
                .take_while(|edit| model.file_of(edit.change.place.doc) == *id);
            let [old, new] = [before, after]
                .map(|file| files::relative(&model.setup.root.join(file.real_path()), base));
            let folder =
                || before.path().as_str().rsplit_once('/').map_or(".", |(folder, _)| folder);
            Changed {
                path: model.shown(*id),
                moves_to: (after.path() != before.path()).then(|| model.setup.show(after.path())),
                cluster: cluster_of(before.name.as_str())
                    .filter(|_| before.is_class())
                    .unwrap_or_else(folder)
                    .to_owned(),
                edits: edits.map(|made| Edit::new(model, made)).collect(),
                lines: patch::for_reading(before, after, show_secrets),
                patch: if patched.insert(old.clone()) {
                    patch::git_patch((&old, before.text()), (&new, after.text()))
                } else {
                    String::new()
                },
            }
        };
        let files = outcome.verified.files().iter().map(changed).collect();
        let mut proven = BTreeMap::new();
        for ProvenRoot { kind, .. } in &outcome.proven {
            let noun = match kind {
                DocKind::Node => "node",
                DocKind::Derived => "derived node",
                DocKind::Class => "class",
                DocKind::Template => "template",
                DocKind::Plain => "document",
            };
            *proven.entry(noun).or_default() += 1;
        }
        let has = |noun| proven.contains_key(noun);
        let noun = match (
            hierarchy.nodes().next().is_some(),
            has("document") || has("template"),
            has("class") || has("node"),
        ) {
            (_, true, false) => "document",
            (_, true, true) => "view",
            (true, false, _) => "node",
            (false, false, _) => "class",
        };
        let skip = |ReportedSkip { skip, .. }: &ReportedSkip| Skip {
            path: model.shown(model.file_of(skip.place.doc)),
            line: model.line(model.place(skip.place)),
            message: skip.message.clone(),
        };
        Migrated {
            files,
            skipped: outcome.skipped.iter().map(skip).collect(),
            declined: outcome.declined,
            uncovered: outcome.uncovered.iter().map(|file| model.shown(*file)).collect(),
            absent: hierarchy.absent().iter().map(|layer| layer.folder.to_string()).collect(),
            warnings: outcome.warnings,
            notices: outcome
                .notices
                .iter()
                .map(|notice| format!("{}: {}", notice.rule, notice.text))
                .collect(),
            effects: outcome.effects.finish(show_secrets),
            failing: outcome.failing.into_iter().collect(),
            noun,
            proven,
            ..Migrated::default()
        }
    }

    pub fn needs_person(&self) -> bool {
        self.error.is_some() || !self.skipped.is_empty()
    }

    fn edits(&self) -> impl Iterator<Item = (&Changed, &Edit)> {
        self.files.iter().flat_map(|file| file.edits.iter().map(move |edit| (file, edit)))
    }

    fn changed_nodes(&self) -> usize {
        self.effects.iter().flat_map(|effect| &effect.nodes).collect::<BTreeSet<_>>().len()
    }

    fn clusters(&self) -> BTreeMap<&str, Vec<&Changed>> {
        let mut clusters: BTreeMap<&str, Vec<&Changed>> = BTreeMap::new();
        self.files.iter().for_each(|file| clusters.entry(&file.cluster).or_default().push(file));
        clusters
    }

    /// Each as a place and a message.
    fn tasks(&self) -> impl Iterator<Item = (String, &str)> {
        let skipped = self
            .skipped
            .iter()
            .map(|skip| (format!("{}:{}", skip.path, skip.line), skip.message.as_str()));
        self.error.iter().map(|error| (self.root.clone(), error.as_str())).chain(skipped)
    }

    fn effect_lines(&self) -> impl Iterator<Item = (String, &[Name])> {
        self.effects.iter().map(|effect| (effect_sentence(effect, self.noun), &effect.nodes[..]))
    }

    /// What was proven, and what was not.
    fn proof(&self) -> Vec<String> {
        let counted = |nouns: &[&str]| {
            nouns
                .iter()
                .filter_map(|noun| Some(count(*self.proven.get(noun)?, noun)))
                .collect::<Vec<_>>()
                .join(" and ")
        };
        let (resolved, templates) =
            (counted(&["node", "derived node", "class", "document"]), counted(&["template"]));
        let lines = [
            (!resolved.is_empty()).then(|| format!("Proven for {resolved}: the edited text was parsed and resolved again, it changes only what the rule says, and nothing gains an error.")),
            (!templates.is_empty()).then(|| format!("{templates} checked for structure only, branch by branch, and not rendered.")),
            (!self.uncovered.is_empty()).then(|| format!("No node covers these edits, which are proven for the class alone: {}.", wording::some_of(&self.uncovered, 20))),
            (!self.absent.is_empty()).then(|| format!("The proof could not see {}, which is not here.", self.absent.join(" and "))),
        ];
        lines.into_iter().flatten().filter(|_| !self.files.is_empty()).collect()
    }

    fn row(&self) -> Vec<String> {
        let result = match (&self.error, self.skipped.first()) {
            (Some(_), _) => "failed".to_owned(),
            (None, Some(skip)) => format!("needs a person: {}", skip.path),
            _ if self.files.is_empty() => "nothing to do".to_owned(),
            _ => if self.written { "written" } else { "ready" }.to_owned(),
        };
        let numbers =
            [self.files.len(), self.edits().count(), self.changed_nodes(), self.skipped.len()];
        [self.root.clone()]
            .into_iter()
            .chain(numbers.map(|number| number.to_string()))
            .chain([result])
            .collect()
    }
}

const COLUMNS: [&str; 6] = ["Model", "Files", "Edits", "Nodes", "Skipped", "Result"];

impl Edit {
    fn new(model: &Model, applied: &AppliedChange) -> Edit {
        let made = &applied.change;
        let (kind, reason, chain) = match &made.origin {
            Origin::Rewritten => (KINDS[0], made.summary.clone(), Vec::new()),
            Origin::Inferred => (KINDS[2], made.summary.clone(), Vec::new()),
            Origin::Inherited { from, chain } => {
                let reason =
                    format!("{}; its value comes from {}", made.summary, model.locate_in(*from));
                (
                    KINDS[1],
                    reason,
                    chain.iter().chain([from]).map(|place| model.locate_in(*place)).collect(),
                )
            }
        };
        Edit { rule: applied.rule, line: model.line(model.place(made.place)), kind, reason, chain }
    }
}

/// The first sentence of every report.
pub fn verdict(models: &[Migrated], dry_run: bool) -> String {
    let done = || models.iter().filter(|model| model.error.is_none());
    let files: usize = done().map(|model| model.files.len()).sum();
    let kinds = KINDS.map(|kind| {
        (done().flat_map(Migrated::edits).filter(|(_, edit)| edit.kind == kind).count(), kind)
    });
    let kinds: Vec<String> = kinds
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, kind)| format!("{number} {kind}"))
        .collect();
    let among = if models.len() > 1 {
        format!(
            " in {} of {}",
            done().filter(|model| !model.files.is_empty()).count(),
            count(models.len(), "model")
        )
    } else {
        String::new()
    };
    let nodes = count(
        done().map(Migrated::changed_nodes).sum(),
        done().find(|model| !model.effects.is_empty()).map_or("node", |model| model.noun),
    );
    let tasks = models.iter().flat_map(Migrated::tasks).count();
    let what = match (files, dry_run) {
        (0, _) if tasks > 0 => "Nothing can be changed yet.".to_owned(),
        (0, _) => "Nothing to change.".to_owned(),
        (_, true) => format!(
            "Would change {}{among} ({}) and {nodes}.",
            count(files, "file"),
            kinds.join(", ")
        ),
        (_, false) => {
            format!("Changed {}{among} ({}) and {nodes}.", count(files, "file"), kinds.join(", "))
        }
    };
    let person = match tasks {
        0 if files == 0 => String::new(),
        0 => " Nothing needs a person.".to_owned(),
        1 => " 1 place needs a person.".to_owned(),
        _ => format!(" {tasks} places need a person."),
    };
    let declined =
        Some(models.iter().map(|model| model.declined).sum()).filter(|declined| *declined > 0);
    let declined = declined
        .map(|declined| format!(" You declined {}.", count(declined, "edit")))
        .unwrap_or_default();
    format!("{}{what}{person}{declined}", if dry_run { "Dry run. " } else { "" })
}

pub fn notices(models: &[Migrated]) -> BTreeSet<&str> {
    models.iter().flat_map(|model| &model.notices).map(String::as_str).collect()
}

pub fn diff(models: &[Migrated]) -> String {
    models
        .iter()
        .filter(|model| model.error.is_none())
        .flat_map(|model| &model.files)
        .map(|file| file.patch.as_str())
        .collect()
}

/// What a patch has no room for, for standard error.
pub fn asides(models: &[Migrated]) -> Vec<String> {
    let tasks = models
        .iter()
        .flat_map(Migrated::tasks)
        .map(|(place, message)| format!("needs a person: {place}: {message}"));
    let warnings = models
        .iter()
        .flat_map(|model| &model.warnings)
        .map(|warning| format!("warning: {}", warning.message));
    tasks
        .chain(warnings)
        .chain(notices(models).into_iter().map(|notice| format!("notice: {notice}")))
        .collect()
}

pub fn json(models: &[Migrated]) -> String {
    let model = |model: &Migrated| {
        let edit = |(file, edit): (&Changed, &Edit)| json!({"rule": edit.rule.as_str(), "path": file.path, "line": edit.line, "kind": edit.kind, "reason": edit.reason, "chain": edit.chain, "moves_to": file.moves_to});
        let skipped = model
            .skipped
            .iter()
            .map(|skip| json!({"path": skip.path, "line": skip.line, "message": skip.message}));
        let warnings = model
            .warnings
            .iter()
            .map(|warning| json!({"message": warning.message, "nodes": names(&warning.nodes)}));
        let proven =
            |nouns: &[&str]| nouns.iter().filter_map(|noun| model.proven.get(noun)).sum::<usize>();
        json!({
            "root": model.root, "written": model.written, "error": model.error,
            "edits": model.edits().map(edit).collect::<Vec<_>>(),
            "skipped": skipped.collect::<Vec<_>>(),
            "warnings": warnings.collect::<Vec<_>>(),
            "changes": model.effects.iter().map(effect_json).collect::<Vec<_>>(),
            "already_failing": names(&model.failing),
            "proven": {"nodes": proven(&["node", "derived node"]), "classes": proven(&["class"]), "documents": proven(&["document"]), "templates_by_structure": proven(&["template"])},
            "class_only": model.uncovered,
            "notices": model.notices,
        })
    };
    pretty(&json!({"version": 1, "models": models.iter().map(model).collect::<Vec<_>>()}))
}

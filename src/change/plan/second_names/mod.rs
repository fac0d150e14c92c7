//! Takes the new name of a moved key out of the documents that copy the block around it.
//!
//! Deckhand runs a document's actions before its substitutions, so only the next layer can delete
//! what a document has copied. Where a site has no such layer, it gets a `replacement`.
//!
//! `delete` removes the first key that has the value at its path, and the images of a chart are
//! often alike. So that layer first gives the key a value that no other has:
//!
//! ```yaml
//! actions:
//! - {method: merge, path: .}
//! - {method: delete, path: .tags.server}
//! …
//! data:
//!   tags:
//!     server: placeholder for deleting .tags.server
//! ```

mod replacement;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use self::replacement::Replacements;
use super::Planner;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, FileId};
use crate::change::{
    Address, Change, GainedKeys, Operation, Origin, PathFilter, Plan, SecondName, Tie,
};
use crate::model::deckhand::{ActionMethod, Header, PathRole};
use crate::resolve::Hierarchy;
use crate::rules::{KeyPlacement, Step};
use crate::syntax::yaml::emit::Literal;

const PLACEHOLDER_COMMENT: &str =
    "# `delete` finds a key by its value, so this one must be unique.";

/// A `move` that is made and proven.
#[derive(Clone, Copy)]
pub struct FinishedMove<'a> {
    pub rule: Name,
    pub step: &'a Step,
    pub second_names: &'a [SecondName],
    pub gains: &'a GainedKeys,
}

pub struct DeletionPlan {
    pub plan: Plan,
    /// Why a document that copies gets no changes.
    pub obstacles: HashMap<DocId, String>,
    /// For each file with a change, the documents for whose copies that is.
    pub made_for: HashMap<FileId, Vec<DocId>>,
}

/// The layer that deletes, in one view.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DeletingLayer {
    Existing(DocId),
    NewInSite(Name),
}

type KeysByLayer<'g> = BTreeMap<DeletingLayer, BTreeSet<&'g Key>>;

/// `after` has the move. The changes for one document stand or fall together.
pub fn plan_deletions(
    after: &Hierarchy,
    finished: FinishedMove<'_>,
    paths: PathFilter<'_>,
) -> DeletionPlan {
    let mut by_document: BTreeMap<DocId, BTreeSet<&[Segment]>> = BTreeMap::new();
    for name in finished.second_names {
        by_document.entry(name.doc).or_default().extend(name.key.prefixes());
    }

    let mut planner = Planner::new(after, finished.rule, finished.step, paths);
    let replacements = Replacements::new(after);
    let mut obstacles = HashMap::default();
    let mut made_for: HashMap<FileId, Vec<DocId>> = HashMap::default();
    for (copier, names) in by_document {
        let layers = deleting_layers(after, copier, &names, finished.gains);
        let changes = match changes_for(&planner, &replacements, copier, &layers) {
            Ok(changes) => changes,
            Err(obstacle) => {
                obstacles.insert(copier, obstacle);
                continue;
            }
        };
        let mut tie = Tie::default();
        for change in changes {
            made_for.entry(after.model.file_of(change.place.doc)).or_default().push(copier);
            tie.add(change.place.doc, &change.key);
            planner.record(change);
        }
        planner.tie(tie);
    }
    DeletionPlan { plan: planner.into_plan(), obstacles, made_for }
}

/// `names` are the second names of `copier`, with their parents.
fn deleting_layers<'g>(
    after: &Hierarchy,
    copier: DocId,
    names: &BTreeSet<&[Segment]>,
    gains: &'g GainedKeys,
) -> KeysByLayer<'g> {
    let mut layers = KeysByLayer::new();
    for view in after.containing(copier).filter(|view| view.is_node()) {
        let (Some(member), Some(position)) = (&view.member, view.position(copier)) else {
            continue;
        };
        let layer = match view.layers.get(position + 1) {
            Some(next) => DeletingLayer::Existing(next.doc),
            None => DeletingLayer::NewInSite(member.site.name),
        };
        for key in gains.get(&view.name).into_iter().flatten() {
            if names.contains(&key[..]) {
                layers.entry(layer).or_default().insert(key);
            }
        }
    }
    layers
}

fn changes_for(
    planner: &Planner<'_>,
    replacements: &Replacements<'_>,
    copier: DocId,
    layers: &KeysByLayer<'_>,
) -> Result<Vec<Change>, String> {
    let model = planner.model();
    let mut changes = Vec::new();
    for (&layer, keys) in layers {
        match layer {
            DeletingLayer::Existing(doc) => {
                if let Some(header) = &model[doc].deckhand {
                    changes.extend(keys.iter().map(|key| delete(planner, doc, header, key)));
                }
            }
            DeletingLayer::NewInSite(site) => changes.push(replacements.add(site, copier, keys)?),
        }
    }
    if layers.keys().any(|layer| matches!(layer, DeletingLayer::NewInSite(_))) {
        changes.extend(replacements.label(planner, copier));
    }

    for change in &changes {
        let id = model.file_of(change.place.doc);
        if let Some(owner) = model[change.place.doc].owner {
            return Err(format!("{} is {}", model.shown(id), owner.describe()));
        }
        if !planner.covers(model[id].path().as_str()) || !planner.is_under_paths(change.place.doc) {
            return Err(format!("that takes an edit of {}, which is left out", model.shown(id)));
        }
    }
    Ok(changes)
}

fn delete(planner: &Planner<'_>, doc: DocId, header: &Header, key: &Key) -> Change {
    let mut actions = Vec::new();
    if !header.actions.iter().any(|own| own.method != ActionMethod::Delete && own.path.covers(key))
    {
        actions.push(ActionMethod::Replace.as_item(key));
    }
    actions.push(ActionMethod::Delete.as_item(key));
    let end = header.actions_key.join(&[Segment::Index(header.actions.len())]);
    let placement = KeyPlacement { position: None, comment: vec![PLACEHOLDER_COMMENT.to_owned()] };
    let operations = vec![
        Operation::InsertAt {
            target: planner.address(doc, key),
            value: Literal::from(placeholder(key)),
            placement,
        },
        Operation::InsertItems {
            before: Address { document: doc.position(), key: end },
            items: Literal::from(Value::List(actions)),
        },
    ];
    let span = header.actions.last().map_or(header.name_span, |last| last.path.span);
    Change {
        place: DocSpan { doc, span },
        key: key.clone(),
        origin: Origin::Added,
        summary: format!("a new action deletes `{key}`, which the parent copies"),
        operations,
    }
}

fn placeholder(key: &Key) -> Value {
    Value::text(&format!("placeholder for deleting {}", PathRole::Destination.spell(key)))
}

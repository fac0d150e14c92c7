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

use foldhash::{HashMap, HashSet};

use self::replacement::Replacements;
use super::Planner;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, FileId};
use crate::change::lookups::Lookups;
use crate::change::{
    Address, Change, GainedKeys, Operation, Origin, PathFilter, Plan, SecondName, Tie,
};
use crate::model::deckhand::{ActionMethod, Header, PathRole};
use crate::resolve::{Hierarchy, View};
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

pub struct NodeGain<'a> {
    pub node: &'a View,
    pub key: &'a Key,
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
    let lookups = Lookups::default();
    let mut planner = Planner::new(after, &lookups, finished.rule, finished.step, paths);
    let mut replacements = Replacements::new(after);
    let mut obstacles = HashMap::default();
    let mut made_for: HashMap<FileId, Vec<DocId>> = HashMap::default();
    for (copier, gains) in gains_by_copier(after, finished.second_names, finished.gains) {
        let layers = deleting_layers(copier, &gains);
        let changes = match changes_for(&planner, &mut replacements, copier, &layers) {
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

/// Each gain of a node, under the last of its layers that copies the key.
pub fn gains_by_copier<'a>(
    after: &'a Hierarchy,
    second_names: &[SecondName],
    gains: &'a GainedKeys,
) -> BTreeMap<DocId, Vec<NodeGain<'a>>> {
    let mut copied: HashSet<(DocId, &[Segment])> = HashSet::default();
    for name in second_names {
        copied.extend(name.key.prefixes().map(|start| (name.doc, start)));
    }
    let mut by_copier: BTreeMap<DocId, Vec<NodeGain<'a>>> = BTreeMap::new();
    for node in after.nodes() {
        for key in gains.get(&node.name).into_iter().flatten() {
            if let Some(layer) = node.layers.iter().rfind(|own| copied.contains(&(own.doc, key))) {
                by_copier.entry(layer.doc).or_default().push(NodeGain { node, key });
            }
        }
    }
    by_copier
}

fn deleting_layers<'g>(copier: DocId, gains: &[NodeGain<'g>]) -> KeysByLayer<'g> {
    let mut layers = KeysByLayer::new();
    for NodeGain { node, key } in gains {
        let Some(member) = &node.member else { continue };
        let layer = match node.layer_after(copier) {
            Some(next) => DeletingLayer::Existing(next),
            None => DeletingLayer::NewInSite(member.site.name),
        };
        layers.entry(layer).or_default().insert(key);
    }
    layers
}

fn changes_for(
    planner: &Planner<'_>,
    replacements: &mut Replacements<'_>,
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
        if planner.is_ignored(change.place) {
            return Err(format!("a comment exempts {}", model.locate_in(change.place)));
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
    let placement = KeyPlacement { position: None, comment: vec![PLACEHOLDER_COMMENT.to_owned()] };
    let operations = vec![
        Operation::InsertAt {
            target: planner.address(doc, key),
            value: Literal::from(placeholder(key)),
            placement,
        },
        Operation::InsertItems {
            before: Address { document: doc.position(), key: header.next_action_key() },
            items: Literal::from(Value::List(actions)),
        },
    ];
    let span = header.actions.last().map_or(header.name_span, |last| last.path.span);
    Change {
        place: DocSpan { doc, span },
        key: key.clone(),
        origin: Origin::Added,
        summary: format!("a new action deletes the copied `{key}`"),
        operations,
    }
}

fn placeholder(key: &Key) -> Value {
    Value::text(&format!("placeholder for deleting {}", PathRole::Destination.spell(key)))
}

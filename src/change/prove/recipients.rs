//! The top views that `put` and `append` are about, as the proof finds them for itself.

use super::scope::StepScope;
use crate::base::key::{Captures, Key};
use crate::base::span::DocId;
use crate::model::DocKind;
use crate::resolve::View;

pub struct Recipient<'a> {
    pub before: &'a View,
    pub after: &'a View,
    /// Its last layer that the step may edit.
    pub last_own: DocId,
    /// It is a class that no node includes, in a model with nodes. It need not get anything new.
    pub is_unused: bool,
}

/// `matched` are the documents in which a wildcard has found the key; with none, it is `None`.
/// Leaves out the views that the user was told of, and those that an inline ignore exempts.
pub fn of<'a>(
    scope: &StepScope<'a>,
    key: &Key,
    captures: &Captures,
    matched: Option<&[DocId]>,
) -> Vec<Recipient<'a>> {
    let attempt = scope.attempt;
    let ids = match matched {
        Some(docs) => attempt.before.touched_by(docs.iter().copied()),
        None => attempt.before.iter().map(|(id, _)| id).collect(),
    };
    let has_nodes = matched.is_none() && attempt.before.nodes().next().is_some();
    let mut recipients = Vec::new();
    for id in ids {
        let before = &attempt.before[id];
        let Some(last_own) = before.docs().rfind(|&doc| scope.covers(doc)) else { continue };
        if !attempt.before.is_top(before) || !scope.holds_in(id, captures) {
            continue;
        }
        let is_left = |doc: DocId| {
            attempt.is_excused(doc, key) || (scope.covers(doc) && scope.ignores_key(doc, key))
        };
        if let Some(after) = attempt.after.counterpart(before)
            && !before.docs().any(is_left)
        {
            let is_unused = has_nodes && before.kind == DocKind::Class && !scope.names(before.root);
            recipients.push(Recipient { before, after, last_own, is_unused });
        }
    }
    recipients
}

//! The fix that takes a key out of a file, for the lints that find it needless.

use super::diagnostic::{Diagnostic, Remedy};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::{Address, Change, Comments, Operation};
use crate::model::{File, Model};
use crate::syntax::yaml::Entry;

#[derive(Clone, Copy)]
pub enum Needless {
    /// Each node has the same value without it.
    Redundant,
    Unread,
}

/// Gives the finding its fix, or else says why a person should decide.
pub fn offer(
    finding: Diagnostic,
    model: &Model,
    doc: DocId,
    key: &Key,
    why: Needless,
) -> Diagnostic {
    let file = &model[model.file_of(doc)];
    let Some(data) = &model[doc].data else { return finding };
    let Some(entry) = data.entry(key) else { return finding };
    if has_comment(file, entry) {
        return finding.help("it has a comment, which may give a reason, so --fix leaves it");
    }
    let is_shared =
        |entry: &Entry| entry.value.alias || entry.value.span.of(file.text()).starts_with('&');
    if key.prefixes().filter_map(|start| data.entry(start)).any(is_shared) {
        return finding.help("it is shared through an anchor, so --fix leaves it");
    }

    let target = Address { document: doc.position(), key: model[doc].base.join(key) };
    let operation = Operation::Remove { target, comments: Comments::Stay };
    let change = Change::fix(finding.rule, finding.place, finding.message.clone(), operation);
    let change = match why {
        Needless::Redundant => change.fix_of_redundant(finding.rule, key),
        Needless::Unread => change.fix_of_unread(key),
    };
    Diagnostic { remedy: Remedy::Removal(Box::new(change)), ..finding }
}

/// One beside the value, or among its lines. One above the key may head a whole group, and stays.
fn has_comment(file: &File, entry: &Entry) -> bool {
    let value = entry.value.span.range();
    let line_end = file.line_at(value.end.max(entry.key_span.range().end)).range().end;
    let start = if entry.value.is_collection() { entry.key_span.range().end } else { value.end };
    file.text().get(start..line_end).is_some_and(|rest| rest.contains('#'))
}

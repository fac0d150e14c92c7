//! The fix that takes a key out of a file, for the lints that find it needless.

use super::diagnostic::{Diagnostic, Remedy};
use crate::base::span::DocId;
use crate::change::{Address, Change, Comments, Operation, RemovalClaim};
use crate::model::Model;

/// Gives the finding its fix, or else says why a person should decide.
pub fn offer(finding: Diagnostic, model: &Model, doc: DocId, claim: RemovalClaim) -> Diagnostic {
    let key = &claim.key;
    let file = model.file(doc);
    let Some(data) = &model[doc].data else { return finding };
    let Some(entry) = data.entry(key) else { return finding };
    // One above the key may head a whole group, and stays.
    if file.has_comment_in(entry) {
        return finding.help("it has a comment, which may give a reason, so --fix leaves it");
    }
    if key.prefixes().filter_map(|start| data.get(start)).any(|node| node.is_shared(file.text())) {
        return finding.help("it is shared through an anchor, so --fix leaves it");
    }

    let target = Address { document: doc.position(), key: model[doc].base.join(key) };
    let operation = Operation::Remove { target, comments: Comments::Stay };
    let change = Change::fix(finding.rule, finding.place, finding.message.clone(), operation);
    let change = Change { key: claim.to_key(), ..change };
    Diagnostic { remedy: Remedy::Removal(Box::new(change)), ..finding }
}

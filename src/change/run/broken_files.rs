//! What a rule would change in a file that does not parse is unknown, so a person must look.

use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::{PathFilter, Skip};
use crate::resolve::Hierarchy;

/// One for each broken file that could be edited, and one for each fault of the model as a whole.
pub fn skips(hierarchy: &Hierarchy, paths: PathFilter<'_>) -> Vec<Skip> {
    let model = &hierarchy.model;
    let mut skips = Vec::new();
    for (id, file) in model.iter() {
        if file.is_writable()
            && hierarchy.is_used(id)
            && paths.admits(file)
            && let Some(flaw) = file.parse_error()
        {
            let place = DocSpan { doc: DocId::first(id), span: flaw.span };
            let fault = flaw.as_fault(place.doc);
            skips.push(skip(place, format!("this file is left alone: {}", fault.message())));
        }
    }

    for fault in model.faults() {
        if paths.admits(model.file(fault.place.doc)) {
            let message = format!("reclass cannot open this model: {}", fault.message());
            skips.push(skip(fault.place, message));
        }
    }
    skips
}

fn skip(place: DocSpan, message: String) -> Skip {
    Skip::doubtful(place, &Key::default(), message)
}

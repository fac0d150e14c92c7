//! Says what part of an edit a rule does not make.

use super::details::{Detail, DetailKind, DocPart};
use crate::model::Model;

pub struct Omission {
    /// A path from the working folder, with a line if there is one.
    pub location: String,
    pub what: String,
    pub reason: String,
}

impl Omission {
    /// It names keys and classes, and no value.
    pub(super) fn of(target: &Model, detail: &Detail, obstacle: Option<&String>) -> Omission {
        let key = &detail.key;
        let name = detail.text().unwrap_or("");
        let verb = match detail.kind {
            DetailKind::Added | DetailKind::ItemAdded => "added",
            DetailKind::Removed | DetailKind::ItemRemoved => "removed",
            DetailKind::Changed | DetailKind::Prefix => "changed",
        };
        let (what, reason) = match detail.part {
            DocPart::Name => (format!("the class is now `{name}`"), None),
            DocPart::Includes => (format!("the include of `{name}` is {verb}"), None),
            DocPart::Applications => (format!("the application `{name}` is {verb}"), None),
            DocPart::Section => {
                (format!("the section `{key}` is changed"), Some("no step edits it"))
            }
            DocPart::Text => (
                "the file is changed".to_owned(),
                Some(
                    "nothing is learnt from a template, or from a file that gains or loses a document",
                ),
            ),
            DocPart::Data if detail.kind == DetailKind::Prefix => (
                format!("`{key}` is written as `{name}`"),
                Some("no step changes just how a key is written"),
            ),
            DocPart::Data if detail.is_item() => (format!("an item of `{key}` is {verb}"), None),
            DocPart::Data => (format!("`{key}` is {verb}"), None),
        };
        Omission {
            location: location(target, detail),
            what,
            reason: obstacle
                .map(String::as_str)
                .or(reason)
                .unwrap_or("no step was found that does this and nothing else")
                .to_owned(),
        }
    }
}

/// What is removed has no line in the file as it is now.
pub(super) fn location(target: &Model, detail: &Detail) -> String {
    let path = target.shown_doc(detail.doc);
    if detail.new.is_some() { format!("{path}:{}", detail.line) } else { path }
}

//! `explain`: why one view has the value of one key.

use super::notice::Notice;
use super::{App, lookup};
use crate::analysis::explain::{self, Explanation};
use crate::base::data::Name;
use crate::base::error::Result;
use crate::base::key::{Key, Pattern};
use crate::base::wording;
use crate::resolve::{Hierarchy, Scope, View};

pub struct ExplainRequest<'a> {
    pub view: ViewName<'a>,
    /// As the user wrote it.
    pub key: &'a str,
}

pub enum ViewName<'a> {
    Node(&'a str),
    Class(&'a str),
}

pub struct ExplainedKey {
    /// The view, as a sentence names it.
    pub subject: String,
    pub explanation: Explanation,
    /// To be read after the explanation.
    pub notices: Vec<Notice>,
}

pub fn explain(app: &App<'_>, request: &ExplainRequest<'_>) -> Result<ExplainedKey> {
    app.in_pool(|| {
        let hierarchy = app.open_hierarchy(app.load_only_model()?, Scope::Nodes);
        let view = match request.view {
            ViewName::Node(name) => lookup::node(&hierarchy, name)?,
            ViewName::Class(name) => &lookup::class(&hierarchy.model, name)?,
        };
        Ok(explain_key(&hierarchy, view, &find_key(&hierarchy, view, request.key)))
    })
}

fn explain_key(hierarchy: &Hierarchy, view: &View, key: &Key) -> ExplainedKey {
    let explanation = explain::explain(hierarchy, view, key);

    let mut notices = Vec::new();
    if let Some(fault) = hierarchy.fault(view) {
        let location = hierarchy.model.locate_in(fault.place);
        notices.push(Notice::FailingView { location, fault });
    }
    if explanation.value.is_none()
        && let Some(similar) = similar_key(hierarchy, view, key)
    {
        notices.push(Notice::SimilarKey(similar));
    }
    ExplainedKey { subject: view.describe(&hierarchy.model), explanation, notices }
}

/// A key that selects items of a list, as `a:[name=b]:c` does, means the last that it matches.
fn find_key(hierarchy: &Hierarchy, view: &View, text: &str) -> Key {
    if text.contains(":[")
        && let Ok(pattern) = Pattern::parse(text)
        && let Some(last) = hierarchy.matched_values(view, &pattern).pop()
    {
        return last.key;
    }
    Key::of(&hierarchy.model.syntax().split_path(text))
}

/// The key beside this one that it is most likely a slip for.
fn similar_key(hierarchy: &Hierarchy, view: &View, key: &Key) -> Option<Key> {
    let name = key.last()?.to_string();
    let parent = hierarchy.value(view, &key.parent())?;
    let siblings = parent.entries().iter().map(|(sibling, _)| sibling.as_str());
    let meant = wording::closest(&name, siblings)?;
    Some(key.parent().child(Name::new(meant)))
}

//! What nodes get differently, as `migrate` and `diff` both print it.

use schemars::JsonSchema;
use serde::Serialize;

use super::value::Json;
use crate::analysis::effects::Effect;
use crate::report::nodes::names;

/// One key that changes in the same way for some nodes. A secret value is `<hidden>`.
#[derive(Serialize, JsonSchema)]
pub struct Change<'a> {
    /// The key below `parameters`. One that starts with `@` is in another section.
    key: String,
    /// The old value; null if the key is added.
    #[schemars(with = "serde_json::Value")]
    before: Option<Json<'a>>,
    /// The new value; null if the key is removed.
    #[schemars(with = "serde_json::Value")]
    after: Option<Json<'a>>,
    /// The nodes, classes or documents that it changes for.
    nodes: Vec<&'static str>,
    /// It tells a key that is absent from one that is null.
    kind: ChangeKind,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ChangeKind {
    Added,
    Removed,
    Changed,
}

impl Change<'_> {
    pub fn new(effect: &Effect) -> Change<'_> {
        let kind = match (&effect.before, &effect.after) {
            (None, _) => ChangeKind::Added,
            (Some(_), None) => ChangeKind::Removed,
            (Some(_), Some(_)) => ChangeKind::Changed,
        };
        Change {
            key: effect.key.to_string(),
            before: effect.before.as_ref().map(Json::new),
            after: effect.after.as_ref().map(Json::new),
            nodes: names(&effect.nodes),
            kind,
        }
    }
}

//! The part of `diff --to-formulas` that lists the keys which stop being read, with a draft rule.

use crate::analysis::unread::SuccessorFit;
use crate::analysis::unread::upgrade::DroppedKey;
use crate::base::data::{Name, Value};
use crate::base::wording;
use crate::model::Model;
use crate::report::{Cleared, Gate};
use crate::syntax::yaml::emit::YAML;

const PLACES_SHOWN: usize = 3;
pub const DRAFT_ADVICE: &str =
    "Read it, save it in a folder, and run `reclint migrate --rules FOLDER` with the new formulas.";

pub struct StoppedKey {
    pub key: Cleared<String>,
    /// All three are `path:line`.
    pub read_at: String,
    pub set_at: Vec<String>,
    pub successor_read_at: Option<String>,
    pub nodes: Vec<Name>,
    pub successor: Option<Cleared<String>>,
    fit: Option<SuccessorFit>,
}

impl StoppedKey {
    pub fn new(model: &Model, dropped: DroppedKey, gate: &Gate<'_>) -> StoppedKey {
        let successor = dropped.successor.as_ref();
        StoppedKey {
            key: gate.message(&dropped.pattern),
            read_at: dropped.read_at.to_string(),
            set_at: dropped.places.iter().map(|place| model.locate_in(*place)).collect(),
            successor_read_at: successor.map(|own| own.read_at.to_string()),
            nodes: dropped.nodes,
            successor: successor.map(|own| gate.message(&own.pattern)),
            fit: successor.map(|own| own.fit),
        }
    }

    pub fn headline(&self) -> String {
        format!("`{}`, which {} read", self.key, self.read_at)
    }

    pub fn details(&self) -> Vec<String> {
        let successor = match (&self.successor, &self.successor_read_at) {
            (Some(key), Some(line)) => {
                let how = match self.fit {
                    Some(SuccessorFit::List) => " as a list",
                    Some(SuccessorFit::Reshaped) => " with other keys below it",
                    Some(SuccessorFit::Shared) => " in place of several keys",
                    _ => "",
                };
                let key = (1..=9)
                    .fold(key.to_string(), |key, number| key.replace(&format!("${number}"), "*"));
                format!("its likely successor is `{key}`, which {line} reads{how}")
            }
            _ => "it has no likely successor".to_owned(),
        };
        vec![successor, format!("set at {}", wording::some_of(&self.set_at, PLACES_SHOWN))]
    }
}

/// A rule file, as lines. `None` if no key is only renamed.
pub fn draft_rule(keys: &[StoppedKey]) -> Option<Vec<String>> {
    let text = |key: &str| YAML.inline(&Value::text(key));
    let mut steps = Vec::new();
    for stopped in keys.iter().filter(|own| own.fit < Some(SuccessorFit::Reshaped)) {
        let Some(successor) = &stopped.successor else { continue };
        steps.extend([
            format!("- move: {}", text(&stopped.key)),
            format!("  to: {}", text(successor)),
        ]);
        if stopped.fit == Some(SuccessorFit::List) {
            steps.push("  wrap: list".to_owned());
        }
    }
    let head = [
        "id: formula-upgrade",
        "summary: The new formulas read these keys under other names",
        "steps:",
    ];
    (!steps.is_empty()).then(|| head.map(str::to_owned).into_iter().chain(steps).collect())
}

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

/// Each place is `path:line`.
pub struct StoppedKey {
    pub key: Cleared<String>,
    pub read_at: String,
    pub set_at: Vec<String>,
    pub nodes: Vec<Name>,
    pub successor: Option<ShownSuccessor>,
}

pub struct ShownSuccessor {
    /// With `$1`, `$2` for the wildcards of the old key.
    pub key: Cleared<String>,
    pub read_at: String,
    fit: SuccessorFit,
}

impl ShownSuccessor {
    fn describe(&self) -> String {
        let how = match self.fit {
            SuccessorFit::Rename => "",
            SuccessorFit::List => " as a list",
            SuccessorFit::Reshaped => " with other keys below it",
            SuccessorFit::Shared => " in place of several keys",
        };
        // Beside the old key, its wildcards are written in the same way.
        let mut key = self.key.to_string();
        for number in 1..=9 {
            key = key.replace(&format!("${number}"), "*");
        }
        format!("its likely successor is `{key}`, which {} reads{how}", self.read_at)
    }
}

impl StoppedKey {
    pub fn new(model: &Model, dropped: DroppedKey, gate: &Gate<'_>) -> StoppedKey {
        StoppedKey {
            key: gate.message(&dropped.pattern),
            read_at: dropped.read_at.to_string(),
            set_at: dropped.places.iter().map(|place| model.locate_in(*place)).collect(),
            nodes: dropped.nodes,
            successor: dropped.successor.map(|own| ShownSuccessor {
                key: gate.message(&own.pattern),
                read_at: own.read_at.to_string(),
                fit: own.fit,
            }),
        }
    }

    pub fn headline(&self) -> String {
        format!("`{}`, which {} read", self.key, self.read_at)
    }

    pub fn details(&self) -> Vec<String> {
        let successor = match &self.successor {
            Some(successor) => successor.describe(),
            None => "it has no likely successor".to_owned(),
        };
        vec![successor, format!("set at {}", wording::some_of(&self.set_at, PLACES_SHOWN))]
    }
}

/// A rule file, as lines. `None` if no key is only renamed.
pub fn draft_rule(keys: &[StoppedKey]) -> Option<Vec<String>> {
    let text = |key: &str| YAML.inline(&Value::text(key));
    let mut steps = Vec::new();
    for stopped in keys {
        let Some(successor) = &stopped.successor else { continue };
        if !matches!(successor.fit, SuccessorFit::Rename | SuccessorFit::List) {
            continue;
        }
        steps.push(format!("- move: {}", text(&stopped.key)));
        steps.push(format!("  to: {}", text(&successor.key)));
        if successor.fit == SuccessorFit::List {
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

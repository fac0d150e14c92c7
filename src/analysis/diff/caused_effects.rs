//! What nodes get differently, both as one list and by the file that causes it.

use std::collections::BTreeMap;

use crate::analysis::effects::{Effect, Effects};

pub struct GroupedEffects {
    /// In the order of their keys. Only a line that two engines read differently is a `cause`.
    pub all: Vec<Effect>,
    /// By path, and under `None` where no file was found.
    pub by_file: BTreeMap<Option<String>, Vec<Effect>>,
}

/// Each cause is `path:line` between two engines, and else a path.
pub fn grouped(effects: Effects, between_engines: bool) -> GroupedEffects {
    let mut all: Vec<Effect> = Vec::new();
    let mut by_file: BTreeMap<Option<String>, Vec<Effect>> = BTreeMap::new();
    for mut effect in effects.finish() {
        let path = if between_engines {
            effect
                .cause
                .as_deref()
                .and_then(|line| line.rsplit_once(':'))
                .map(|(path, _)| path.to_owned())
        } else {
            effect.cause.take()
        };
        match all.last_mut() {
            Some(last) if is_same_change(last, &effect) => last.nodes.extend(&effect.nodes),
            _ => all.push(effect.clone()),
        }
        by_file.entry(path).or_default().push(effect);
    }
    for effect in &mut all {
        effect.nodes.sort_unstable();
    }
    GroupedEffects { all, by_file }
}

fn is_same_change(one: &Effect, other: &Effect) -> bool {
    one.key == other.key
        && one.cause == other.cause
        && one.before == other.before
        && one.after == other.after
}

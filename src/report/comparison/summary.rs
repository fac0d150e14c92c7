//! The summary of `diff`: what fails, and a row for each file that causes changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Compared;
use crate::analysis::effects::Effect;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::wording::count;
use crate::model::PARAM;
use crate::report::Cleared;

pub const COLUMNS: [&str; 4] = ["Nodes", "Keys", "File that causes it", "Mostly below"];
/// With the rest of the summary, these fill a screen.
const FILES_SHOWN: usize = 15;
const FAULTS_SHOWN: usize = 3;
/// The levels of a key that tell what a file's changes are about.
const TOPIC_LEVELS: usize = 2;

/// How much of a comparison a report shows.
#[derive(Clone, Copy, PartialEq)]
pub enum DiffDetail {
    /// Every change. A long report opens with the start of the summary.
    Full,
    /// The whole summary, and nothing else.
    Stat,
}

/// The changes that one file causes.
pub struct FileEffects {
    /// `None` for those that no file explains.
    pub path: Option<String>,
    pub effects: Cleared<Vec<Effect>>,
    pub nodes: Vec<Name>,
    pub keys: BTreeSet<Key>,
}

/// Some of the rows of a list, and the words for the others.
pub struct SummaryPart<Row> {
    pub rows: Vec<Row>,
    pub rest: Option<String>,
}

impl FileEffects {
    pub fn new(path: Option<String>, effects: Cleared<Vec<Effect>>) -> FileEffects {
        let nodes: BTreeSet<Name> = effects.iter().flat_map(|own| &own.nodes).copied().collect();
        let keys = effects.iter().map(|effect| effect.key.clone()).collect();
        FileEffects { path, effects, nodes: Vec::from_iter(nodes), keys }
    }

    pub fn title(&self) -> &str {
        self.path.as_deref().unwrap_or("no single file")
    }

    /// The start that most of its keys share. Parameters only pass values on, so they come last.
    fn topic(&self) -> String {
        if let Some(only) = self.keys.first().filter(|_| self.keys.len() == 1) {
            return only.to_string();
        }
        let mut counts: BTreeMap<Key, usize> = BTreeMap::new();
        for key in &self.keys {
            let levels = if is_param(key) { 1 } else { TOPIC_LEVELS };
            *counts.entry(Key(key.iter().take(levels).copied().collect())).or_default() += 1;
        }
        let commonest =
            counts.into_iter().min_by_key(|(key, keys)| (is_param(key), Reverse(*keys)));
        commonest.map(|(key, _)| key.to_string()).unwrap_or_default()
    }
}

fn is_param(key: &Key) -> bool {
    key.first().and_then(|top| top.as_name()).is_some_and(|top| top.as_str() == PARAM)
}

impl Compared {
    /// In the order of `COLUMNS`.
    pub(super) fn file_rows(&self, detail: DiffDetail) -> SummaryPart<[String; 4]> {
        let mut rows = Vec::new();
        for file in &self.files {
            let (nodes, keys) = (file.nodes.len().to_string(), file.keys.len().to_string());
            rows.push([nodes, keys, file.title().to_owned(), file.topic()]);
        }
        shortened(rows, detail, FILES_SHOWN, "file")
    }

    /// Each with a title. The fault of the most nodes comes first.
    pub(super) fn fault_rows(
        &self,
        detail: DiffDetail,
    ) -> Vec<(&'static str, SummaryPart<String>)> {
        let broken = self.broken_nodes_by_fault();
        let broken = broken.iter().map(|(fault, nodes)| (*fault, nodes.len())).collect();
        let opened =
            self.opened.iter().map(|key| (key.message.as_str(), key.nodes.len())).collect();
        let lists: [(&str, Vec<(&str, usize)>); 2] =
            [("Start failing", broken), ("Likely to fail", opened)];

        let mut parts = Vec::new();
        for (title, mut faults) in lists.into_iter().filter(|(_, faults)| !faults.is_empty()) {
            faults.sort_by_key(|(_, nodes)| Reverse(*nodes));
            let rows =
                faults.iter().map(|(fault, nodes)| format!("{}: {fault}", self.noun.count(*nodes)));
            parts.push((title, shortened(rows.collect(), detail, FAULTS_SHOWN, "cause")));
        }
        parts
    }
}

fn shortened<Row>(
    mut rows: Vec<Row>,
    detail: DiffDetail,
    most: usize,
    noun: &str,
) -> SummaryPart<Row> {
    if detail == DiffDetail::Stat || rows.len() <= most {
        return SummaryPart { rows, rest: None };
    }
    let rest = count(rows.len() - most, &format!("more {noun}"));
    rows.truncate(most);
    SummaryPart { rows, rest: Some(format!("and {rest}; --stat lists all")) }
}

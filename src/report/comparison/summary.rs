//! The summary of `diff`: what fails, and a row for each file that causes changes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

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
/// So many levels of a key at most tell what a file's changes are about.
const TOPIC_LEVELS: usize = 4;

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

    /// The commonest top key, for as far as most of the keys below it agree. Parameters only pass values on, so they
    /// count only if there is nothing else.
    fn topic(&self) -> String {
        let mut keys: Vec<&Key> = self.keys.iter().filter(|key| !is_param(key)).collect();
        if keys.is_empty() {
            keys.extend(&self.keys);
        }
        let mut total = 0;
        let mut topic = Key::default();
        for depth in 0..TOPIC_LEVELS {
            // The keys are in order, so those with one start are adjacent.
            let runs = keys.chunk_by(|one, other| one.get(depth) == other.get(depth));
            let Some(run) = runs.min_by_key(|run| Reverse(run.len())) else { break };
            let Some(&level) = run[0].get(depth) else { break };
            total = run.len().max(total);
            if 2 * run.len() <= total {
                break;
            }
            topic.push(level);
            keys = run.to_vec();
        }
        topic.to_string()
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

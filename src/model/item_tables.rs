//! Finds an item in a list as it is written. A rule may have a step for each item of a long list,
//! so such a list gets a table when it is first searched.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::base::data::Value;
use crate::syntax::yaml::{Kind, Node};

const MOST_WITHOUT_TABLE: usize = 32;

/// The table of each long list, by the address of its items. A table keeps its list alive, so an
/// edited model starts with none.
#[derive(Default)]
pub(super) struct ItemTables(Mutex<HashMap<usize, ItemTable>>);

struct ItemTable {
    /// Held so that no other list can get their address.
    _items: Arc<[Node]>,
    by_spelling: HashMap<String, Vec<usize>>,
}

impl ItemTables {
    pub fn positions(&self, list: &Node, item: &Value) -> Vec<usize> {
        let Kind::List(items) = &list.kind else { return Vec::new() };
        let resembles = |&position: &usize| items[position].resembles(item);
        if items.len() <= MOST_WITHOUT_TABLE {
            return (0..items.len()).filter(resembles).collect();
        }
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let table = tables.entry(items.as_ptr().addr()).or_insert_with(|| ItemTable::of(items));
        let spelled_alike = table.by_spelling.get(&item.spelling()).into_iter().flatten();
        spelled_alike.copied().filter(resembles).collect()
    }
}

impl ItemTable {
    fn of(items: &Arc<[Node]>) -> ItemTable {
        let mut by_spelling: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, item) in items.iter().enumerate() {
            by_spelling.entry(item.to_value().spelling()).or_default().push(position);
        }
        ItemTable { _items: items.clone(), by_spelling }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::syntax::reference::Syntax;
    use crate::syntax::yaml::{self, Flavor};

    const ITEMS: [&str; 27] = [
        "a",
        "'a'",
        "é",
        "''",
        "80",
        "'80'",
        "0x50",
        "80.0",
        "'80.0'",
        "1e+30",
        ".nan",
        "yes",
        "'True'",
        "~",
        "None",
        "2020-01-01",
        "'2020-01-01'",
        "'${a}'",
        "[a]",
        "[80]",
        "{a: 80}",
        "{a: '80'}",
        "'[80]'",
        "{a: 0.0, b: [1]}",
        "{b: [1], a: -0.0}",
        "{a: 0, b: [1]}",
        "99999999999999999999",
    ];

    #[test]
    fn a_table_finds_the_items_that_resemble() {
        let syntax = Syntax::default();
        let parse = |items: &[&str]| {
            let text = format!("[{}]", items.join(", "));
            yaml::parse_one(&text, Flavor::Marked(&syntax)).unwrap()
        };
        let wanted = parse(&ITEMS).to_value();
        // All lists share the tables, and each is dropped before the next one is made.
        let tables = ItemTables::default();
        let mut rng = Rng::with_seed(0);
        for length in 0..3 * MOST_WITHOUT_TABLE {
            let list = parse(&Vec::from_iter((0..length).map(|_| rng.choice(ITEMS).unwrap())));
            for item in wanted.items() {
                let searched = (0..length).filter(|&at| list.items()[at].resembles(item));
                assert_eq!(tables.positions(&list, item), Vec::from_iter(searched), "{item:?}");
            }
        }
    }
}

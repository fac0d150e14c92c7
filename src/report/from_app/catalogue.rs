//! The input of the reports of `rules`.

use crate::app::LintsAndRules;
use crate::report::catalogue::Item;

pub fn items(known: &LintsAndRules) -> Vec<Item> {
    let mut items = Vec::new();
    for lint in &known.lints {
        items.push(Item::of_lint(lint));
    }
    for rule in &known.rules {
        items.push(Item::of_rule(rule));
    }
    items
}

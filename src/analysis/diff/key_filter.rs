//! `diff --key`: the differences at and below the keys that patterns match.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::analysis::effects::{self, ResolvedView};
use crate::analysis::question::KeyQuestion;
use crate::analysis::section::Section;
use crate::base::data::{Difference, Name, Value, differences};
use crate::base::key::{Key, Level, Pattern, Segment};
use crate::syntax::yaml::{Node, search};

/// With no question, all that a view gets differently.
pub(super) fn between(
    old: ResolvedView<'_>,
    new: ResolvedView<'_>,
    questions: &[KeyQuestion],
) -> Vec<Difference> {
    let mut all = effects::between(old, new);
    if questions.is_empty() || all.is_empty() {
        return all;
    }
    all.retain(|difference| questions.iter().any(|own| is_in_section(own, difference)));

    // A match may lie inside a map that is added whole, so the matches themselves are compared.
    let (before, after) = (matches(old, questions), matches(new, questions));
    let mut keys: Vec<&Key> = before.keys().chain(after.keys()).collect();
    keys.sort_unstable();
    keys.dedup_by(|inner, outer| inner.starts_with(outer));
    for key in keys {
        let found = match (before.get(key), after.get(key)) {
            (Some(before), Some(after)) => differences(before, after),
            (before, after) => {
                vec![Difference {
                    key: Key::default(),
                    before: before.cloned(),
                    after: after.cloned(),
                }]
            }
        };
        for mut difference in found {
            difference.key = key.join(&difference.key);
            for value in difference.before.iter_mut().chain(&mut difference.after) {
                effects::abridge(value);
            }
            all.push(difference);
        }
    }
    all
}

/// For a question about a section other than the parameters.
fn is_in_section(question: &KeyQuestion, difference: &Difference) -> bool {
    let pattern = &question.pattern;
    let key = &difference.key;
    let is_at_or_below = key.prefixes().any(|start| pattern.captures(start).is_some());
    match question.section {
        Section::Parameters => false,
        Section::Other => pattern.may_overlap(key),
        Section::Names(list) if *key != list.key() => false,
        Section::Names(_) => {
            let picked = |side: &Option<Value>| {
                let names = side.iter().flat_map(Value::items).filter_map(Value::as_str);
                names.map(Name::new).filter(|name| question.admits(*name)).collect::<HashSet<_>>()
            };
            is_at_or_below || picked(&difference.before) != picked(&difference.after)
        }
    }
}

/// By keys in which an item is known by its `name`, as it is in a comparison.
fn matches(side: ResolvedView<'_>, questions: &[KeyQuestion]) -> BTreeMap<Key, Value> {
    let tree = Node::from_value(&side.resolved.parameters, side.model.syntax());
    let mut names_by_list: HashMap<Key, Option<Vec<Name>>> = HashMap::default();
    let mut found = BTreeMap::new();
    for question in questions.iter().filter(|own| own.section == Section::Parameters) {
        for hit in search::find_exact(&tree, &question.pattern) {
            let mut key = hit.key.clone();
            for (depth, segment) in key.iter_mut().enumerate() {
                let Segment::Index(index) = *segment else { continue };
                let list = &hit.key[..depth];
                let names = names_by_list
                    .entry(Key(list.to_vec()))
                    .or_insert_with(|| tree.get(list)?.to_value().item_names());
                if let Some(name) = names.as_ref().and_then(|names| names.get(index)) {
                    *segment = Segment::Named(*name);
                }
            }
            found.insert(key, hit.node.to_value());
        }
    }
    found
}

/// Whether a key with `*` for its free names may be at, below or above what a pattern matches.
pub fn may_concern(pattern: &Pattern, key: &Key) -> bool {
    for (level, &segment) in pattern.levels.iter().zip(key.iter()) {
        if *level == Level::Deep {
            return true;
        }
        if segment != Segment::name("*") && !level.matches(segment) {
            return false;
        }
    }
    true
}

//! Effects as a YAML outline, with only the keys that lead to a change:
//!
//! ```text
//!   jobs:
//! + - name: cache
//!   - name: db
//! -   count: 1
//! +   count: 2
//! ```

use std::fmt;

use similar::DiffTag;

use crate::analysis::effects::Effect;
use crate::base::data::{Name, Value};
use crate::base::key::Segment;
use crate::base::slices;
use crate::report::patch::Sign;
use crate::syntax::yaml::emit::{ScalarContext, YAML};

/// A longer run of unchanged list items is left out.
const UNCHANGED_ITEMS_SHOWN: usize = 5;

pub struct OutlineLine {
    pub sign: Sign,
    text: String,
}

impl fmt::Display for OutlineLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.sign.symbol(), self.text)
    }
}

/// `effects` are in the order of their keys, so each parent is written once.
pub fn outline(effects: &[&Effect]) -> Vec<OutlineLine> {
    let mut writer = OutlineWriter { lines: Vec::new(), parents: &[] };
    for effect in effects {
        let known = writer.lines.len();
        writer.write_effect(effect);
        if let Some(cause) = &effect.cause
            && let Some(line) =
                writer.lines[known..].iter_mut().find(|line| !matches!(line.sign, Sign::Unchanged))
        {
            line.text += &format!("  # {cause}");
        }
    }
    writer.lines
}

struct OutlineWriter<'a> {
    lines: Vec<OutlineLine>,
    /// The key under which the next line stands.
    parents: &'a [Segment],
}

impl<'a> OutlineWriter<'a> {
    fn write_effect(&mut self, effect: &'a Effect) {
        if let (Some(old), Some(new)) = (&effect.before, &effect.after)
            && let Some(old_order) = old.names_shared_with(new)
            && let Some(new_order) = new.names_shared_with(old)
            && old_order != new_order
        {
            // What differs in the items has effects of its own.
            self.enter(&effect.key);
            self.write_order(Sign::Removed, &old_order);
            self.write_order(Sign::Added, &new_order);
            return;
        }

        // Lists that differ only in hidden secrets look equal, and are shown whole.
        if let (Some(Value::List(old)), Some(Value::List(new))) = (&effect.before, &effect.after)
            && effect.before != effect.after
        {
            self.enter(&effect.key);
            self.write_list_changes(old, new);
            return;
        }

        let parent_count = effect.key.len().saturating_sub(1);
        self.enter(&effect.key[..parent_count]);
        if let Some(before) = &effect.before {
            self.write_member(Sign::Removed, effect.key.last(), before);
        }
        if let Some(after) = &effect.after {
            self.write_member(Sign::Added, effect.key.last(), after);
        }
    }

    /// Writes those of `parents` that the previous effect did not have.
    fn enter(&mut self, parents: &'a [Segment]) {
        let shared = slices::common_start(self.parents, parents);
        for (position, segment) in parents.iter().enumerate().skip(shared) {
            let above = &parents[..position];
            if let Segment::Named(name) = segment {
                let name = YAML.key(*name, ScalarContext::Block);
                self.write_text(Sign::Unchanged, item_depth(above), &format!("- name: {name}"));
            } else if let Segment::Index(index) = segment {
                self.write_text(Sign::Unchanged, item_depth(above), &format!("- # item {index}"));
            } else {
                let key = YAML.key(Name::new(&segment.to_string()), ScalarContext::Block);
                self.write_text(Sign::Unchanged, key_depth(above), &format!("{key}:"));
            }
        }
        self.parents = parents;
    }

    fn write_order(&mut self, sign: Sign, names: &[Name]) {
        let text = format!("# in the order {}", YAML.flow(&Value::names(names)));
        self.write_text(sign, item_depth(self.parents), &text);
    }

    fn write_list_changes(&mut self, old: &[Value], new: &[Value]) {
        let old_texts: Vec<String> = old.iter().map(|item| YAML.flow(item)).collect();
        let new_texts: Vec<String> = new.iter().map(|item| YAML.flow(item)).collect();
        for operation in slices::differences(&old_texts, &new_texts) {
            let (tag, old_range, new_range) = operation.as_tag_tuple();
            if tag != DiffTag::Equal {
                self.write_items(Sign::Removed, &old[old_range]);
                self.write_items(Sign::Added, &new[new_range]);
            } else if old_range.len() <= UNCHANGED_ITEMS_SHOWN {
                self.write_items(Sign::Unchanged, &old[old_range]);
            }
        }
    }

    /// `segment` is `None` for a whole document.
    fn write_member(&mut self, sign: Sign, segment: Option<&Segment>, value: &Value) {
        match segment {
            Some(Segment::Name(name)) => {
                let entry = Value::Map(vec![(*name, value.clone())]);
                self.write_text(sign, key_depth(self.parents), &YAML.block(&entry, 0));
            }
            Some(Segment::Index(_) | Segment::Named(_)) => {
                self.write_items(sign, std::slice::from_ref(value));
            }
            None => self.write_text(sign, 0, &YAML.block(value, 0)),
        }
    }

    fn write_items(&mut self, sign: Sign, items: &[Value]) {
        for item in items {
            let list = Value::List(vec![item.clone()]);
            self.write_text(sign, item_depth(self.parents), &YAML.block(&list, 0));
        }
    }

    fn write_text(&mut self, sign: Sign, depth: usize, text: &str) {
        for line in text.lines() {
            self.lines.push(OutlineLine { sign, text: "  ".repeat(depth) + line });
        }
    }
}

/// The level of a key below `parents`. A list's dashes stand in the column of its key, so an item
/// adds no level, except in a list at the top.
fn key_depth(parents: &[Segment]) -> usize {
    let Some((_top, below)) = parents.split_first() else { return 0 };
    1 + below.iter().filter(|segment| segment.as_name().is_some()).count()
}

/// The level of the dash of an item below `parents`.
fn item_depth(parents: &[Segment]) -> usize {
    key_depth(parents).saturating_sub(1)
}

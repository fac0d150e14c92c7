//! `set`: each definition of the key has the new value, and nothing else in its file changes but
//! what aliases and merge keys take from there.

use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::rules::Set;
use crate::syntax::yaml::{Entry, Node};

pub struct SetContract<'a> {
    scope: StepScope<'a>,
    step: &'a Set,
    targets: Targets,
}

impl<'a> SetContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Set) -> SetContract<'a> {
        let mut targets = Targets::default();
        for site in certain_sites(&scope, &step.key) {
            let old = site.hit.node.to_value();
            let passes_guard = step.from.as_ref().is_none_or(|from| old.resembles(from));
            if passes_guard && old != step.value.for_match(&site.hit.captures).value {
                targets.add_site(&scope, &site);
            }
        }
        SetContract { scope, step, targets }
    }
}

impl Contract for SetContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        pair.require_no_new_fault()?;
        Ok(Vec::new())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        let (old, new) = (pair.old, pair.new);
        if let (Some(old_root), Some(new_root)) = (&old.root, &new.root)
            && pair.keys.iter().any(|key| is_written_in_place(old_root, &old.base.join(key)))
        {
            follow_aliases(pair, old_root, new_root, &mut Key::default());
        }
        for key in pair.keys.clone() {
            self.targets.require(pair.doc, key)?;
            let located = pair.locate(key);
            let captures = self.step.key.captures(key).unwrap_or_default();
            pair.expected.put(&located, self.step.value.for_match(&captures).value);
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let overwritten = self.scope.attempt.claims_from_root(doc).collect();
        Reshaping { overwritten, ..Reshaping::default() }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.targets.check(&self.scope)
    }
}

/// Whether no alias and no merge key lies on the way to a key.
fn is_written_in_place(root: &Node, key: &Key) -> bool {
    (1..=key.len()).all(|length| {
        let Some(parent) = root.get(&key[..length - 1]) else { return false };
        !parent.alias && root.entry(&key[..length]).is_none_or(|entry| is_own(parent, entry))
    })
}

/// Whether an entry is written in the map, and not brought in by a merge key.
fn is_own(map: &Node, entry: &Entry) -> bool {
    map.written().binary_search_by_key(&entry.key_span, |own| own.key_span).is_ok()
}

/// What comes from an alias or a merge key, before and after, may have any value. The anchored value
/// is compared where it is written.
fn follow_aliases(pair: &mut DocumentPair<'_>, old: &Node, new: &Node, key: &mut Key) {
    if old.alias || new.alias {
        if old.alias && new.alias && pair.expected.get(key).is_some() {
            pair.expected.put(key, new.to_value());
        }
        return;
    }
    for entry in old.entries().iter().filter(|entry| is_own(old, entry)) {
        if let Some(after) = new.entry(&[Segment::Name(entry.key.plain())]) {
            key.push(Segment::Name(entry.key.plain()));
            follow_aliases(pair, &entry.value, &after.value, key);
            key.pop();
        }
    }
    if has_merge_key(old)
        && has_merge_key(new)
        && let Some(Value::Map(entries)) = pair.expected.get_mut(key)
    {
        entries.retain(|(name, _)| old.written().iter().any(|own| own.key == *name));
        for entry in new.entries().iter().filter(|entry| !is_own(new, entry)) {
            if entries.iter().all(|(name, _)| *name != entry.key) {
                entries.push((entry.key, entry.value.to_value()));
            }
        }
    }
    for (index, (before, after)) in old.items().iter().zip(new.items()).enumerate() {
        key.push(Segment::Index(index));
        follow_aliases(pair, before, after, key);
        key.pop();
    }
}

fn has_merge_key(map: &Node) -> bool {
    map.written().iter().any(Entry::is_merge_key)
}

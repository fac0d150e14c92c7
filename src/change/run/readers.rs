//! Holds back a move or a removal while known code still reads the old key.

use std::collections::{BTreeMap, BTreeSet};

use super::queue::LaterSteps;
use crate::analysis::index::{is_loose, sites};
use crate::base::data::Name;
use crate::base::key::{Key, Pattern, Segment};
use crate::base::span::DocSpan;
use crate::base::wording;
use crate::change::lookups::Lookups;
use crate::change::{Plan, Skip};
use crate::config::Ecosystem;
use crate::model::Model;
use crate::readers::{CodeLine, CodeReaders, Formulas, KAPITAN_KEY, KeyReads, ReaderGap};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Move, Step};
use crate::syntax::yaml::Node;

const LINES_SHOWN: usize = 3;

/// What the readers mean for one old key of a step.
pub struct KeyVerdict {
    pub key: Key,
    /// What to tell if the key is changed.
    pub gaps: Vec<ReaderGap>,
    pub warning: Option<String>,
    /// Why the formulas in sight do not go along with the change, if they do not.
    pub against_formulas: Option<String>,
}

/// One old key, and the keys that code would have to read in its place.
struct KeyFate {
    old: Key,
    /// Empty for a removal. Of several, one is enough.
    new: Vec<Key>,
}

/// Adds a skip to the plan for each key that needs a person. `later` are the steps still to come,
/// which may carry a key further.
pub fn heed(
    hierarchy: &Hierarchy,
    lookups: &Lookups,
    formulas: &Formulas,
    step: &Step,
    later: LaterSteps<'_>,
    plan: &mut Plan,
) -> Vec<KeyVerdict> {
    let (pattern, action) = match &step.action {
        Action::Move(action) => (&action.from, Some(&**action)),
        Action::Remove(action) => (&action.key, None),
        _ => return Vec::new(),
    };
    let mut first_places: BTreeMap<Key, DocSpan> = BTreeMap::new();
    for change in &plan.changes {
        // That of a class, a node or an Airship site.
        let is_layer = !hierarchy.model[change.place.doc].is_standalone()
            || !is_loose(hierarchy, change.place.doc);
        if is_layer && pattern.captures(&change.key).is_some() {
            first_places.entry(change.key.clone()).or_insert(change.place);
        }
    }
    if first_places.is_empty() {
        return Vec::new();
    }

    let readers = CodeReaders::with(hierarchy, formulas, lookups.project_reads(hierarchy));
    let judged = first_places.keys().filter(|key| readers.formulas.judges(key));
    let referenced = referenced_keys(&hierarchy.model, lookups, judged.collect());
    let judge = ReaderJudge { readers, action, later, referenced };
    let values = values_by_key(hierarchy, pattern);
    let mut verdicts = Vec::new();
    for (key, place) in first_places {
        let fates = judge.fates(&key, values.get(&key).map_or(&[], Vec::as_slice));
        let objection = judge.objection(&fates);
        let unread = judge.unread_new_key(&fates[0]);
        let mut verdict = KeyVerdict {
            gaps: judge.gaps(&key),
            warning: unread.clone().or_else(|| judge.remaining_reads(&key)),
            against_formulas: judge.objection_of_formulas(&fates).or(unread),
            key: key.clone(),
        };
        match objection {
            Some(message) if step.accepts_effects => verdict.warning = Some(message),
            Some(message) => {
                let message =
                    format!("{message}; change that code first, or go on with --accept-changes");
                plan.skips.push(Skip::blocking(place, &key, message));
                plan.indivisible.insert(key);
            }
            None => {}
        }
        verdicts.push(verdict);
    }
    verdicts
}

fn referenced_keys(model: &Model, lookups: &Lookups, keys: Vec<&Key>) -> BTreeSet<Key> {
    if keys.is_empty() {
        return BTreeSet::new();
    }
    lookups.uses_of(model, |_, _| true, keys).into_iter().map(|found| found.key).collect()
}

fn values_by_key<'m>(hierarchy: &'m Hierarchy, pattern: &Pattern) -> BTreeMap<Key, Vec<&'m Node>> {
    let mut values: BTreeMap<Key, Vec<&Node>> = BTreeMap::new();
    for site in sites(hierarchy, pattern) {
        values.entry(site.hit.key).or_default().push(site.hit.node);
    }
    values
}

struct ReaderJudge<'a> {
    readers: CodeReaders<'a>,
    /// `None` for a removal.
    action: Option<&'a Move>,
    later: LaterSteps<'a>,
    /// The old keys of formulas that references read. Those will follow them.
    referenced: BTreeSet<Key>,
}

impl ReaderJudge<'_> {
    /// That of the key itself, and then those of the keys that move along below it.
    fn fates(&self, key: &Key, values: &[&Node]) -> Vec<KeyFate> {
        let mut keys = BTreeSet::from([key.clone()]);
        if self.action.is_some_and(|action| !action.converts()) {
            for value in values {
                add_keys_below(key, value, &mut keys);
            }
        }
        keys.into_iter().map(|old| KeyFate { new: self.last_keys(&old), old }).collect()
    }

    /// Where a key is once all steps are done.
    fn last_keys(&self, old: &Key) -> Vec<Key> {
        let Some(action) = self.action else { return Vec::new() };
        let mut keys = self.moved(action, old).unwrap_or_default();
        let mut later = self.later;
        if !later.all().is_empty() {
            keys.sort();
            keys.dedup();
        }
        while let Some(step) = later.next_about(&keys) {
            let mut next = Vec::new();
            for key in keys {
                let after = match &step.action {
                    Action::Move(action) => self.moved(action, &key),
                    Action::Remove(action) => action.key.captures(&key).map(|_| Vec::new()),
                    _ => None,
                };
                // A step with a scope may leave the key where it is.
                if after.is_none() || !step.applies_everywhere() {
                    next.push(key);
                }
                next.extend(after.unwrap_or_default());
            }
            next.sort();
            next.dedup();
            keys = next;
        }
        keys
    }

    /// `None` if the step is not about the key, nor about one of its parents.
    fn moved(&self, action: &Move, key: &Key) -> Option<Vec<Key>> {
        let (start, captures) =
            key.prefixes().find_map(|start| Some((start, action.from.captures(start)?)))?;
        let to = action.to.fill(&captures, start)?;
        let Some(flag) = action.spread else { return Some(vec![to.join(&key[start.len()..])]) };
        let mut names = action.values.clone();
        // It stands for any value, and matches code that takes the flags in a loop.
        names.push(Name::new("*"));
        if action.values.is_empty() {
            names.extend(self.readers.formulas.tree.names_below(&to));
        }
        Some(names.into_iter().map(|name| to.child(name).child(flag)).collect())
    }

    fn gaps(&self, old: &Key) -> Vec<ReaderGap> {
        let mut gaps = self.readers.gaps(old);
        if let Some(line) = self.readers.reads_of(old).whole.first() {
            gaps.push(ReaderGap::PassedOn(old.clone(), *line));
        }
        gaps
    }

    /// A file that has both names may fall back on the old one, or be only half changed.
    fn remaining_reads(&self, old: &Key) -> Option<String> {
        let lines = self.readers.project.reads_of(old).named;
        (!lines.is_empty())
            .then(|| format!("`{old}` is still read at {}, beside the new key", some_lines(&lines)))
    }

    fn unread_new_key(&self, fate: &KeyFate) -> Option<String> {
        let is_unread =
            |key: &Key| self.readers.formulas.judges(key) && self.readers.reads_of(key).is_empty();
        let first = fate.new.first().filter(|_| fate.new.iter().all(is_unread))?;
        (!self.referenced.contains(&fate.old)).then(|| format!("no formula reads `{first}`"))
    }

    /// What stands against the change, as a clause. The first of `fates` is that of the key itself.
    fn objection(&self, fates: &[KeyFate]) -> Option<String> {
        let key = &fates[0].old;
        let ecosystem = &self.readers.hierarchy.model.reclass().ecosystem;
        let is_kapitan = matches!(ecosystem, Ecosystem::Kapitan(_) | Ecosystem::Commodore(_));
        if is_kapitan && key.first() == Some(&Segment::name(KAPITAN_KEY)) {
            return Some(format!("Kapitan reads `{key}`, like all under `{KAPITAN_KEY}`"));
        }
        fates.iter().find_map(|fate| {
            describe(fate, &self.left_in_formulas(fate).joined(self.left_in_project(fate)))
        })
    }

    fn objection_of_formulas(&self, fates: &[KeyFate]) -> Option<String> {
        let mut judged = fates.iter().filter(|fate| self.readers.formulas.judges(&fate.old));
        judged.find_map(|fate| describe(fate, &self.left_in_formulas(fate)))
    }

    fn left_in_formulas(&self, fate: &KeyFate) -> KeyReads {
        let reads_of = |key: &Key| self.readers.formulas.reads_of(key);
        stranded(&reads_of(&fate.old), &all_reads(&fate.new, reads_of))
    }

    /// Each file of a project is compiled by itself, so each must have followed.
    fn left_in_project(&self, fate: &KeyFate) -> KeyReads {
        let reads_of = |key: &Key| self.readers.project.reads_of(key);
        let (old, new) = (reads_of(&fate.old), all_reads(&fate.new, reads_of));
        let mut left = KeyReads::default();
        for file in old.lines().map(|line| line.file).collect::<BTreeSet<Name>>() {
            left = left.joined(stranded(&old.in_file(file), &new.in_file(file)));
        }
        left
    }
}

fn add_keys_below(key: &Key, value: &Node, keys: &mut BTreeSet<Key>) {
    let entries =
        value.entries().iter().map(|entry| (Segment::Name(entry.name.plain()), &entry.value));
    // Code reads all items of a list alike.
    let items = value.items().iter().map(|item| (Segment::Index(0), item));
    for (segment, member) in entries.chain(items) {
        let own = key.join(&[segment]);
        add_keys_below(&own, member, keys);
        keys.insert(own);
    }
}

fn all_reads(keys: &[Key], reads_of: impl Fn(&Key) -> KeyReads) -> KeyReads {
    keys.iter().map(reads_of).fold(KeyReads::default(), KeyReads::joined)
}

/// The reads of the old key that nothing makes up for. A loop that takes both keys does not make up
/// for a line that needs the old one by name.
fn stranded(old: &KeyReads, new: &KeyReads) -> KeyReads {
    if new.is_empty() {
        return old.clone();
    }
    let takes_only_new =
        |line: &CodeLine| !old.computed.contains(line) && !old.whole.contains(line);
    if !new.named.is_empty() || !new.possible.is_empty() || new.lines().any(takes_only_new) {
        return KeyReads::default();
    }
    KeyReads { named: old.named.clone(), possible: old.possible.clone(), ..KeyReads::default() }
}

/// `None` if no read is left.
fn describe(fate: &KeyFate, left: &KeyReads) -> Option<String> {
    let kinds = [
        (&left.named, "is read"),
        (&left.possible, "may be read"),
        (&left.computed, "is read, like the keys beside it,"),
        (&left.whole, "is read with the whole map that holds it"),
    ];
    let (lines, verb) = kinds.into_iter().find(|(lines, _)| !lines.is_empty())?;
    let old = format!("`{}` {verb} at {}", fate.old, some_lines(lines));
    Some(match fate.new.first() {
        Some(new) => format!("{old}, and `{new}` would not be read"),
        None => old,
    })
}

fn some_lines(lines: &[CodeLine]) -> String {
    let lines: Vec<String> = lines.iter().map(CodeLine::to_string).collect();
    wording::some_of(&lines, LINES_SHOWN)
}

//! Holds back a move or a removal while known code still reads the old key.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::index::sites;
use crate::base::data::Name;
use crate::base::key::{Key, Pattern, Segment};
use crate::base::span::DocSpan;
use crate::base::wording;
use crate::change::{Blocking, Plan, Skip, Warning};
use crate::config::Ecosystem;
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
    pub warning: Option<Warning>,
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
    formulas: &Formulas,
    step: &Step,
    later: &[&Step],
    plan: &mut Plan,
) -> Vec<KeyVerdict> {
    let (pattern, action) = match &step.action {
        Action::Move(action) => (&action.from, Some(&**action)),
        Action::Remove(action) => (&action.key, None),
        _ => return Vec::new(),
    };
    let mut first_places: BTreeMap<Key, DocSpan> = BTreeMap::new();
    for change in &plan.changes {
        if !hierarchy.model[change.place.doc].is_standalone()
            && pattern.captures(&change.key).is_some()
        {
            first_places.entry(change.key.clone()).or_insert(change.place);
        }
    }
    if first_places.is_empty() {
        return Vec::new();
    }

    let judge = ReaderJudge { readers: CodeReaders::new(hierarchy, formulas), action, later };
    let values = values_by_key(hierarchy, pattern);
    let mut verdicts = Vec::new();
    for (key, place) in first_places {
        let fates = judge.fates(&key, values.get(&key).map_or(&[], Vec::as_slice));
        let mut verdict = judge.verdict(&fates[0]);
        if let Some(message) = judge.objection(&fates, &mut verdict) {
            if step.accepts_effects {
                verdict.warning = Some(Warning { message, nodes: Vec::new() });
            } else {
                let message =
                    format!("{message}; change that code first, or go on with --accept-changes");
                plan.skips.push(Skip {
                    blocking: Blocking::RelatedChanges,
                    ..Skip::new(place, &key, message)
                });
                plan.indivisible.insert(key);
            }
        }
        verdicts.push(verdict);
    }
    verdicts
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
    later: &'a [&'a Step],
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
        for step in self.later {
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
        names.push(Name::new("*"));
        let tree = &self.readers.formulas.tree;
        for id in tree.matches(&to).into_iter().filter(|_| action.values.is_empty()) {
            names.extend(tree.get(id).named.iter().filter_map(|&id| tree.get(id).name()));
        }
        Some(names.into_iter().map(|name| to.child(name).child(flag)).collect())
    }

    fn verdict(&self, fate: &KeyFate) -> KeyVerdict {
        let KeyFate { old, new } = fate;
        let mut verdict = KeyVerdict {
            key: old.clone(),
            gaps: self.readers.gaps(old),
            warning: None,
            against_formulas: None,
        };
        if let Some(line) = self.readers.reads_of(old).whole.first() {
            verdict.gaps.push(ReaderGap::PassedOn(old.clone(), *line));
        }

        let is_unread = |key: &Key| {
            let top = key.first().and_then(|top| top.as_name());
            top.is_some_and(|top| self.readers.formulas.is_judged(top))
                && self.readers.reads_of(key).is_empty()
        };
        if let Some(first) = new.first().filter(|_| new.iter().all(is_unread)) {
            let message = format!("no formula reads `{first}`");
            verdict.warning = Some(Warning {
                message: format!("{message}, so the value has no effect there"),
                nodes: Vec::new(),
            });
            verdict.against_formulas = Some(message);
        }
        verdict
    }

    /// What stands against the change, as a clause.
    fn objection(&self, fates: &[KeyFate], verdict: &mut KeyVerdict) -> Option<String> {
        let is_kapitan = self.readers.hierarchy.model.reclass().ecosystem != Ecosystem::Reclass;
        if is_kapitan && verdict.key.first() == Some(&Segment::name(KAPITAN_KEY)) {
            return Some(format!(
                "Kapitan reads `{}`, like all under `{KAPITAN_KEY}`",
                verdict.key
            ));
        }
        for fate in fates {
            let of_formulas = |key: &Key| self.readers.formulas.reads_of(key);
            let mut left = stranded(&of_formulas(&fate.old), &all_reads(&fate.new, of_formulas));
            if !left.is_empty()
                && fate.old[0].as_name().is_some_and(|top| self.readers.formulas.is_judged(top))
            {
                verdict.against_formulas = Some(describe(fate, &left));
            }
            // Each file of a project is compiled by itself, so each must have followed.
            let of_project = |key: &Key| self.readers.project.reads_of(key);
            let (old, new) = (of_project(&fate.old), all_reads(&fate.new, of_project));
            for file in old.lines().map(|line| line.file).collect::<BTreeSet<Name>>() {
                left = left.joined(stranded(&old.in_file(file), &new.in_file(file)));
            }
            if !left.is_empty() {
                return Some(describe(fate, &left));
            }
        }
        None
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

fn describe(fate: &KeyFate, left: &KeyReads) -> String {
    let (lines, verb) = if !left.named.is_empty() {
        (left.named.clone(), "is read")
    } else if !left.possible.is_empty() {
        (left.possible.clone(), "may be read")
    } else {
        (left.lines().copied().collect(), "is read, with all that is beside it,")
    };
    let lines: Vec<String> = lines.iter().map(CodeLine::to_string).collect();
    let old = format!("`{}` {verb} at {}", fate.old, wording::some_of(&lines, LINES_SHOWN));
    match fate.new.first() {
        Some(new) => format!("{old}, and `{new}` would not be read"),
        None => old,
    }
}

//! All that may hold the secrets of one report: the states of a model, and the rules applied to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::analysis::conditions::Predicate;
use crate::analysis::effects::Effect;
use crate::analysis::index::sites;
use crate::analysis::secret::{SecretCollector, Secrets};
use crate::base::data::Value;
use crate::base::key::{Key, Pattern};
use crate::model::{File, Model};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Move, Replace, Rule, Step};

const MOST_SEARCHES_BETWEEN_STEPS: usize = 10;

#[derive(Default)]
pub struct SecretSources<'a> {
    /// In any of their states.
    pub files: Vec<Arc<File>>,
    /// The rules are applied to the first.
    pub hierarchies: Vec<&'a Hierarchy>,
    pub rules: Vec<&'a Rule>,
    pub effects: &'a [Effect],
    pub slips: Vec<KeySlip>,
    /// A rule file or settings with a mistake.
    pub mistaken_text: Option<&'a str>,
}

/// A key that a finding takes for another, such as `pasword`. It is as secret as that one.
pub struct KeySlip {
    pub written: Key,
    pub meant: Key,
}

impl<'a> SecretSources<'a> {
    /// All the files of a model, the read-only and the unused ones too.
    pub fn of_model(hierarchy: &'a Hierarchy, rules: &[&'a Rule]) -> SecretSources<'a> {
        let mut sources = SecretSources { rules: rules.to_vec(), ..SecretSources::default() };
        sources.add_state(hierarchy);
        sources
    }

    /// Two states of one model, with no rule.
    pub fn of_states(one: &'a Hierarchy, other: &'a Hierarchy) -> SecretSources<'a> {
        let mut sources = SecretSources::of_model(one, &[]);
        sources.add_state(other);
        sources
    }

    fn add_state(&mut self, hierarchy: &'a Hierarchy) {
        self.add_files(&hierarchy.model);
        self.hierarchies.push(hierarchy);
    }

    pub fn add_files(&mut self, model: &Model) {
        self.files.extend(model.iter().map(|(id, _)| model.shared(id).clone()));
    }

    pub fn collect(&self) -> Secrets {
        let mut collector = match self.mistaken_text {
            Some(text) => SecretCollector::of_rule_text(text),
            None => SecretCollector::of_files(self.files.clone()),
        };
        for KeySlip { written, meant } in &self.slips {
            collector.add_move(written, meant);
        }
        collector.follow_marks();
        if let Some(hierarchy) = self.hierarchies.first() {
            let mut reader =
                StepReader { hierarchy, collector: &mut collector, moved: BTreeSet::new() };
            reader.read_all(&Vec::from_iter(self.rules.iter().flat_map(|rule| &rule.steps)));
        }
        for hierarchy in &self.hierarchies {
            collector.add_resolved(hierarchy);
            collector.add_substituted(hierarchy);
        }
        collector.add_effects(self.effects);
        collector.finish()
    }
}

/// Takes the secrets that steps have or move, whether or not their edits are made.
struct StepReader<'a> {
    hierarchy: &'a Hierarchy,
    collector: &'a mut SecretCollector,
    /// The keys to which earlier steps have moved values.
    moved: BTreeSet<Key>,
}

impl StepReader<'_> {
    /// What a step makes secret is followed through the files, since a later step may move that on.
    /// Once that has taken many searches, the steps are read again after each, until none is due.
    fn read_all(&mut self, steps: &[&Step]) {
        let mut searches = 0;
        loop {
            self.moved.clear();
            for step in steps {
                self.read(step);
                if self.collector.has_new_marks() && searches < MOST_SEARCHES_BETWEEN_STEPS {
                    searches += 1;
                    self.collector.follow_marks();
                }
            }
            if searches < MOST_SEARCHES_BETWEEN_STEPS || !self.collector.has_new_marks() {
                return;
            }
            self.collector.follow_marks();
        }
    }

    fn read(&mut self, step: &Step) {
        for condition in step.when.sets.iter().flatten() {
            if let Predicate::Equals(value) = &condition.predicate {
                self.collector.add_value(&condition.key.as_key(), value);
            }
        }
        match &step.action {
            Action::Move(action) | Action::Copy(action) => self.read_move(action),
            Action::Replace(action) => self.read_replace(action),
            Action::Set(action) => {
                self.add_values(
                    &action.key,
                    action.from.iter().chain([&action.value.written.value]),
                );
            }
            Action::Add(action) => self.add_values(&action.key, [&action.value.written.value]),
            Action::Put(action) => self.add_values(&action.key, [&action.value.written.value]),
            Action::Append(action) => self.add_values(&action.key, [&action.item.written.value]),
            Action::Remove(action) => self.add_values(&action.key, &action.from),
            Action::RemoveItem(action) => self.add_values(&action.key, [&action.item]),
            Action::Hoist(action) => {
                self.add_values(&action.pattern, action.value.iter().map(|own| &own.value));
            }
            Action::Policy(action) => self.add_values(&action.key, action.values.iter().flatten()),
            Action::Application(_)
            | Action::ReplaceInclude(_)
            | Action::AddInclude(_)
            | Action::RemoveInclude(_)
            | Action::MoveClass(_) => {}
        }
    }

    fn matched_keys(&self, pattern: &Pattern) -> BTreeSet<Key> {
        let written = sites(self.hierarchy, pattern).into_iter().map(|site| site.hit.key);
        let start = pattern.start_of_matches();
        let moved = start.subtree_in(&self.moved).filter(|key| pattern.captures(key).is_some());
        written.chain(moved.cloned()).collect()
    }

    fn add_values<'v>(&mut self, pattern: &Pattern, values: impl IntoIterator<Item = &'v Value>) {
        let mut keys = self.matched_keys(pattern);
        // A label beside a key may make it secret, which its name does not show.
        let labelled = keys.iter().any(|key| self.collector.is_labelled(key));
        keys.insert(pattern.as_key());
        for value in values {
            for key in &keys {
                self.collector.add_value(key, value);
            }
            if labelled && let Some(text) = value.as_str() {
                self.collector.add_secret(text);
            }
        }
    }

    fn read_move(&mut self, action: &Move) {
        for from in self.matched_keys(&action.from) {
            let Some(to) = action.new_key(&from) else { continue };
            self.collector.add_move(&from, &to);
            for mapped in &action.map {
                self.collector.add_value(&to, &Value::text(mapped.old.as_str()));
                self.collector.add_value(&to, &mapped.new.value);
            }
            self.moved.insert(to);
        }
    }

    fn read_replace(&mut self, action: &Replace) {
        let is_within = |key: &Key| match &action.within {
            Some(pattern) => (0..=key.len()).any(|end| pattern.captures(&key[..end]).is_some()),
            None => true,
        };
        let mut touched = BTreeSet::new();
        for (key, secret) in self.collector.held() {
            if action.occurs_in(secret) && is_within(key) {
                touched.insert(secret.to_owned());
            }
        }

        for secret in touched {
            self.collector.add_secret(&match &action.regex {
                Some(regex) => {
                    let fill = |groups: &regex::Captures<'_>| regex.fill(groups);
                    regex.pattern.replace_all(&secret, fill).into_owned()
                }
                None => secret.replace(&action.text, &action.with),
            });
            // A host's name is no secret for being at the end of a long key.
            let is_most_of_secret = 2 * action.text.len() >= secret.len();
            for text in [&action.text, &action.with] {
                if is_most_of_secret {
                    self.collector.add_secret(text);
                } else {
                    self.collector.add_fragment(text);
                }
            }
        }
    }
}

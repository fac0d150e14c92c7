//! `move` and `remove`, applied to what a view resolves to.

use std::collections::BTreeSet;

use super::{Fallback, Mismatch, Pair};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Key, Segment};
use crate::resolve::Resolved;
use crate::resolve::provenance::{self, Definition};
use crate::rules::Remove;
use crate::rules::{Action, Move};

/// What a value becomes.
pub fn converted(step: &Move, old: Value) -> Value {
    match (step.mapped(&old), old) {
        (Some(mapped), _) => mapped.value.clone(),
        (None, old @ Value::Scalar(_)) if step.wrap => Value::List(vec![old]),
        (None, old) => old,
    }
}

/// Removes the maps and lists above a key that are empty.
pub fn tidy(data: &mut Value, key: &[Segment]) {
    for length in (1..key.len()).rev().filter(|&length| key[length - 1].as_name().is_some()) {
        match data.get(&key[..length]) {
            Some(Value::Scalar(_)) => return,
            Some(parent) if parent.entries().is_empty() && parent.items().is_empty() => {
                drop(data.take(&key[..length]))
            }
            _ => {}
        }
    }
}

impl Pair<'_> {
    pub(super) fn check_move(
        &self,
        mut old: Resolved,
        mut new: Resolved,
    ) -> Result<Vec<Fallback>, Mismatch> {
        let (pattern, step) = match self.subject.step.map(|step| &step.action) {
            Some(Action::Move(step)) => (&step.from, Some(&**step)),
            Some(Action::Remove(Remove { key: pattern })) => (pattern, None),
            _ => return Ok(Vec::new()),
        };
        // A copy of a block, made by reference, moves along without an edit of its own.
        let vanished = self
            .effects
            .iter()
            .filter(|found| found.after.is_none())
            .map(|found| found.key.clone());
        let copies = vanished.filter(|key| {
            pattern.captures(key).is_some()
                && provenance::direct(&self.subject.before.model, self.old_view, key).is_empty()
        });
        let copies: Vec<Key> = copies.filter(|key| !self.keys.contains(&key)).collect();
        let mut routes = Vec::new();
        for from in self.keys.iter().copied().chain(&copies) {
            let captures = pattern
                .captures(from)
                .ok_or_else(|| Mismatch::of(format!("`{from}` is not a key of this step")))?;
            routes.push((from, step.and_then(|step| step.to.fill(&captures, from))));
        }
        let renamed = |key: &Key| {
            let route = routes.iter().find_map(|(from, to)| {
                Some((from, to.as_ref()?)).filter(|_| key.starts_with(from))
            });
            route.map_or(key.clone(), |(from, to)| to.join(&key[from.len()..]))
        };
        let mut fallbacks = Vec::new();
        for (from, to) in &routes {
            let blame = |message| Mismatch { key: Some((*from).clone()), message };
            let value = old.parameters.take(from);
            if !to.as_ref().is_some_and(|to| to.starts_with(from)) {
                fallbacks.extend(
                    self.take_remainder(from, value.as_ref(), &mut new.parameters)
                        .map_err(blame)?,
                );
            }
            match (step.zip(to.as_ref()), value) {
                (Some((step, to)), Some(value)) => match step.spread {
                    Some(flag) => self
                        .check_spread(
                            step,
                            flag,
                            (from, to),
                            &value,
                            [&mut old.parameters, &mut new.parameters],
                        )
                        .map_err(blame)?,
                    None => {
                        tidy(&mut old.parameters, from);
                        let merged = match old.parameters.get(to).cloned() {
                            Some(there) => self
                                .combine(step, (from, to), converted(step, value), there)
                                .map_err(blame)?,
                            None => converted(step, value),
                        };
                        old.parameters.put(to, merged);
                    }
                },
                (Some((step, to)), None) if old.parameters.get(to).is_none() => {
                    inferred(step, old.parameters.get(&from.parent()))
                        .into_iter()
                        .for_each(|value| old.parameters.put(to, value));
                }
                _ => {}
            }
        }
        for (from, _) in &routes {
            [&mut old.parameters, &mut new.parameters]
                .into_iter()
                .for_each(|data| tidy(data, from));
        }
        // A reference that is open in this view follows the key like any other.
        if !old.faults.is_empty() && step.is_some_and(|step| !step.converts()) {
            [&mut old.parameters, &mut old.exports]
                .into_iter()
                .for_each(|data| self.rename_open(data, &routes));
        }
        self.check_same(&old, &new, &renamed).map(|()| fallbacks)
    }

    fn rename_open(&self, data: &mut Value, routes: &[(&Key, Option<Key>)]) {
        let syntax = &self.subject.before.model.reclass().syntax;
        let spell =
            |key: &Key, end: &str| format!("{}{}{end}", syntax.open, syntax.join_path(key.iter()));
        let routes = routes.iter().filter_map(|(from, to)| Some((*from, to.as_ref()?)));
        let swaps: Vec<_> = routes
            .flat_map(|(from, to)| {
                [&syntax.delimiter, &syntax.close].map(|end| (spell(from, end), spell(to, end)))
            })
            .collect();
        fn visit(value: &mut Value, swaps: &[(String, String)]) {
            match value {
                Value::Scalar(Scalar::Open(text)) => {
                    *text = swaps
                        .iter()
                        .fold(text.to_string(), |text, (old, new)| text.replace(old, new))
                        .into();
                }
                Value::Scalar(_) => {}
                Value::List(items) => items.iter_mut().for_each(|item| visit(item, swaps)),
                Value::Map(entries) => {
                    entries.iter_mut().for_each(|(_, value)| visit(value, swaps))
                }
            }
        }
        visit(data, &swaps);
    }

    /// The old key may remain only as files give it that the step does not edit.
    fn take_remainder(
        &self,
        key: &Key,
        before: Option<&Value>,
        actual: &mut Value,
    ) -> Result<Option<Fallback>, String> {
        let Some(after) = actual.take(key) else { return Ok(None) };
        let (subject, model) = (self.subject, &self.subject.after.model);
        let mut layers = provenance::definitions(model, self.new_view, key);
        layers.retain(|layer| layer.live);
        let editable = |layer: &&Definition<'_>| {
            subject.step.is_some_and(|step| step.may_edit(model, layer.doc))
                && !subject.left.contains(&(layer.doc, key.clone()))
        };
        // A reference higher up may or may not hold the key; it is to blame if nothing else does.
        let direct = layers.iter().rfind(|layer| layer.beyond == 0);
        if let Some(layer) =
            layers.iter().filter(editable).find(|layer| layer.beyond == 0 || direct.is_none())
        {
            return Err(format!(
                "{} would still set `{key}`",
                model.shown(model.file_of(layer.doc))
            ));
        }
        let place = direct.or(layers.last()).map(|layer| model.locate_in(layer.place(model)));
        match (before, place) {
            (Some(before), Some(place)) => Ok((*before != after).then(|| Fallback {
                key: key.clone(),
                place,
                before: before.clone(),
                after,
            })),
            _ => Err(format!("`{key}` would appear")),
        }
    }

    fn last_layer(&self, key: &Key) -> Option<usize> {
        provenance::definitions(&self.subject.before.model, self.old_view, key)
            .iter()
            .rfind(|layer| layer.live)
            .map(|layer| layer.layer)
    }

    /// Where a view has both keys, maps merge, and otherwise the last layer to set either one wins.
    fn combine(
        &self,
        step: &Move,
        (from, to): (&Key, &Key),
        moved: Value,
        there: Value,
    ) -> Result<Value, String> {
        if let (Value::Map(entries), Value::Map(_)) = (&moved, &there) {
            let mut merged = there;
            for (name, value) in entries {
                let step_in = [Segment::Name(name.plain())];
                let value = match merged.get(&step_in).cloned() {
                    Some(there) => self.combine(
                        step,
                        (&from.join(&step_in), &to.join(&step_in)),
                        value.clone(),
                        there,
                    )?,
                    None => value.clone(),
                };
                merged.put(&step_in, value);
            }
            return Ok(merged);
        }
        let (old_layer, new_layer) = (self.last_layer(from), self.last_layer(to));
        let covered = moved == there
            || (step.wrap && moved.items().iter().all(|item| there.items().contains(item)));
        // A file that cannot be edited has both keys for the sake of old and new readers.
        let frozen = old_layer.is_some_and(|layer| {
            !self.old_view.layers[layer]
                .doc
                .file()
                .is_some_and(|file| self.subject.claims.contains_key(&file))
        });
        match old_layer.cmp(&new_layer) {
            std::cmp::Ordering::Greater => Ok(moved),
            std::cmp::Ordering::Equal if there == Value::NULL => Ok(moved),
            std::cmp::Ordering::Equal if !covered && !frozen => {
                Err(format!("`{from}` and `{to}` disagree"))
            }
            _ => Ok(there),
        }
    }

    /// Checks which flags are on, and takes them out of both sides.
    fn check_spread(
        &self,
        step: &Move,
        flag: Name,
        (from, to): (&Key, &Key),
        value: &Value,
        sides: [&mut Value; 2],
    ) -> Result<(), String> {
        let model = &self.subject.before.model;
        let names = |value: &Value| -> BTreeSet<String> {
            let members =
                |value: Value| if let Value::List(items) = value { items } else { vec![value] };
            members(value.clone())
                .into_iter()
                .flat_map(|member| members(converted(step, member)))
                .map(|member| member.python())
                .collect()
        };
        let flag_of = |name: &str| to.child(Name::new(name)).child(flag);
        let is = |data: &Value, name: &str, state: bool| {
            data.get(&flag_of(name)) == Some(&Value::Scalar(Scalar::Bool(state)))
        };
        let [expected, actual] = sides;

        let mut choice: BTreeSet<String> =
            step.values.iter().map(Name::to_string).chain(names(value)).collect();
        choice.extend(
            provenance::direct(model, self.old_view, from)
                .iter()
                .flat_map(|layer| names(&layer.entry.value.to_value())),
        );
        // A shared file may switch off what only other views have.
        let children =
            actual.get(to).map_or(&[][..], Value::entries).iter().map(|(name, _)| name.to_string());
        choice.extend(children.filter(|name| {
            is(actual, name, false)
                && !is(expected, name, false)
                && self.is_old_value(step, from, name)
        }));

        let later: Vec<&String> = choice
            .iter()
            .filter(|name| {
                self.last_layer(&flag_of(name)) > self.last_layer(from)
                    && expected.get(&flag_of(name)).is_some()
            })
            .collect();
        let overriding: BTreeSet<String> = later
            .iter()
            .filter(|name| !is(expected, name, false))
            .map(|name| (*name).clone())
            .collect();
        let wanted = if overriding.is_empty() {
            names(value).into_iter().filter(|name| !later.contains(&name)).collect()
        } else {
            overriding
        };
        let on: BTreeSet<String> = choice
            .iter()
            .filter(|name| actual.get(&flag_of(name)).is_some() && !is(actual, name, false))
            .cloned()
            .collect();
        if on != wanted {
            return Err(format!(
                "`{flag}` would be on for [{}] instead of [{}]",
                Vec::from_iter(on).join(", "),
                Vec::from_iter(wanted).join(", ")
            ));
        }
        for data in [expected, actual] {
            for key in choice.iter().map(|name| flag_of(name)) {
                data.take(&key);
                tidy(data, &key);
            }
        }
        Ok(())
    }

    /// Whether any file in use gives the old key this value.
    fn is_old_value(&self, step: &Move, key: &Key, name: &str) -> bool {
        let hierarchy = self.subject.before;
        let written = hierarchy.documents().filter_map(|(_, file)| file.data.as_ref()?.get(key));
        let mut values = written
            .flat_map(|node| node.list().unwrap_or(std::slice::from_ref(node)))
            .map(|node| converted(step, node.to_value()));
        values
            .any(|value| value.as_str() == Some(name) || value.items().contains(&Value::text(name)))
    }
}

/// The value that the blocks under `parent` point to, if they all point to the same one.
fn inferred(step: &Move, parent: Option<&Value>) -> Option<Value> {
    let (infer, parent) = (step.infer.as_ref()?, parent?);
    let blocks: Vec<(&Value, &Value)> = infer
        .from_child
        .iter()
        .filter_map(|(child, value)| Some((parent.field(child.as_str())?, value)))
        .collect();
    let later_schema = infer.unless.is_some_and(|unless| {
        blocks.iter().any(|(block, _)| block.field(unless.as_str()).is_some())
    });
    let mut values =
        blocks.iter().filter(|(block, _)| matches!(block, Value::Map(_))).map(|(_, value)| *value);
    let first = values.next().filter(|_| !later_schema)?;
    values.all(|value| value == first).then(|| converted(step, first.clone()))
}

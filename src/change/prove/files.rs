//! The proof for one file: its data must be the old data with the step applied to the claimed keys.
//! It stands in for the proof by views where a step is meant to change what nodes get.

use super::moves::{converted, tidy};
use super::{Failure, Mismatch, Subject};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Key, Level, Pattern, Segment};
use crate::base::span::FileId;
use crate::model::{Document, File, SECTIONS, absolute_name};
use crate::rules::Action;
use crate::rules::{Add, AddInclude, Remove, RemoveInclude, ReplaceInclude, Set};
use crate::syntax::document::Role;
use crate::syntax::yaml::search::has_tag;

pub fn check(subject: &Subject<'_>, id: FileId, in_lists: bool) -> Result<(), Failure> {
    let (old, new) = (&subject.before.model[id], &subject.after.model[id]);
    let fail = |message: String| Failure {
        files: vec![id],
        key: None,
        message: format!("in {}, {message}", subject.before.model.shown(id)),
    };
    let action = subject.step.map(|step| &step.action);
    let (old_parts, new_parts) = (old.documents(), new.documents());
    // A file whose last key goes is left with no document at all.
    if new.is_broken() || old_parts.len() != new_parts.len() {
        return Err(fail("the edited text would not parse as before".to_owned()));
    }
    let renames =
        action.and_then(
            |action| if let Action::Replace(replace) = action { Some(replace) } else { None },
        );
    let structure = |file: &File| -> Vec<String> {
        let tags = file
            .parsed()
            .tags
            .iter()
            .filter(|tag| tag.alone || !matches!(tag.role, Role::Emits | Role::Silent));
        // Applying a replacement twice changes nothing, so both sides can be brought to the same form.
        tags.map(|tag| tag.span.of(file.text()))
            .map(|tag| renames.map_or(tag.to_owned(), |replace| replace.apply(tag, true)))
            .collect()
    };
    if structure(old) != structure(new) {
        return Err(fail("the template's tags would change".to_owned()));
    }
    let duplicates = |file: &File| {
        let mut maps = 0;
        file.roots().for_each(|root| {
            root.each_written(&mut |node| {
                maps += usize::from(node.map().is_some_and(|map| map.is_irregular()))
            })
        });
        maps
    };
    if duplicates(new) > duplicates(old) {
        return Err(fail("a key would be written twice".to_owned()));
    }
    let mut claims: Vec<&(usize, Key)> = subject.claims[&id].iter().collect();
    claims.sort_by(|a, b| b.cmp(a));
    let action = match action {
        None | Some(Action::MoveClass(_)) => return Ok(()),
        Some(Action::Move(_) | Action::Remove(_)) if !in_lists => return Ok(()),
        Some(action) => action,
    };
    for (number, part) in old_parts.iter().enumerate() {
        let (mut expected, mut actual) = (data(old, Some(part)), data(new, new_parts.get(number)));
        let own = &claims[claims.partition_point(|claim| claim.0 > number)
            ..claims.partition_point(|claim| claim.0 >= number)];
        let mut emptied = Vec::new();
        for (_, key) in own {
            emptied.extend(apply(action, old, part, key, &mut expected).map_err(&fail)?);
        }
        for key in emptied {
            [&mut expected, &mut actual].into_iter().for_each(|data| tidy(data, &key));
        }
        if let Some((_, message)) = Mismatch::between(&expected, &actual) {
            return Err(fail(message));
        }
    }
    Ok(())
}

/// What reclass reads of a class, or all of a document.
fn data(file: &File, part: Option<&Document>) -> Value {
    match part.and_then(|part| part.root.as_ref()).map(|root| root.to_value()) {
        Some(Value::Map(mut entries)) if !file.is_standalone() => {
            entries
                .retain(|(key, value)| SECTIONS.contains(&key.as_str()) && *value != Value::NULL);
            Value::Map(entries)
        }
        None | Some(Value::Scalar(_)) => Value::Map(Vec::new()),
        Some(data) => data,
    }
}

/// A key with the prefixes that the data has.
fn as_written(file: &File, data: &Value, key: &Key) -> Key {
    let mut written = Key::default();
    for &step in key.iter() {
        let named = |(own, _): &&(Name, Value)| {
            !file.is_standalone() && Segment::Name(file.syntax().split_key(*own).0) == step
        };
        let parent = data.get(&written);
        let own = parent
            .filter(|parent| parent.get(&[step]).is_none())
            .and_then(|parent| parent.entries().iter().rfind(named));
        written.push(own.map_or(step, |(own, _)| Segment::Name(own.plain())));
    }
    written
}

/// Whether a key fits a pattern, selectors included.
fn fits(pattern: &Pattern, file: &File, data: &Value, base: &Key, key: &Key) -> bool {
    let selected = |(at, level): (usize, &Level)| {
        let Level::Select(field, wanted) = level else { return true };
        let item = as_written(file, data, &base.join(&key[..key.len().min(at + 1)]).child(*field));
        data.get(&item).is_some_and(|value| {
            value.python().eq_ignore_ascii_case(wanted) || value.as_str().is_none()
        })
    };
    pattern.captures(key).is_some()
        && (pattern.levels.contains(&Level::Deep)
            || pattern.levels.iter().enumerate().all(selected))
}

/// Returns a key whose parents may have become empty.
fn apply(
    action: &Action,
    file: &File,
    part: &Document,
    key: &Key,
    data: &mut Value,
) -> Result<Option<Key>, String> {
    let at = as_written(file, data, &part.base.join(key));
    let foreign = || Err(format!("`{key}` is not a key of this step"));
    let fits = |pattern| fits(pattern, file, data, &part.base, key);
    match action {
        Action::Set(Set { key: pattern, value, from }) => match data.get(&at) {
            Some(old) if fits(pattern) && from.as_ref().is_none_or(|from| old.resembles(from)) => {
                data.put(&at, value.value.clone())
            }
            _ => return foreign(),
        },
        Action::Add(Add { key: pattern, value }) if fits(pattern) && data.get(&at).is_none() => {
            data.put(&at, value.value.clone())
        }
        Action::Remove(Remove { key: pattern }) if fits(pattern) => {
            return Ok(data.take(&at).map(|_| at));
        }
        Action::Move(step) if fits(&step.from) => {
            let Some(to) =
                step.from.captures(key).and_then(|captures| step.to.fill(&captures, key))
            else {
                return foreign();
            };
            // A file that only reads or inherits the key has nothing to move, and must stay as it is.
            let Some(value) = data.take(&at) else { return Ok(None) };
            tidy(data, &at);
            merge(data, &as_written(file, data, &part.base.join(&to)), converted(step, value));
            return Ok(Some(at));
        }
        Action::Replace(replace) if key.is_empty() => {
            rename_in_keys(data, &|text| replace.apply(text, true))
        }
        Action::Replace(replace) => {
            let within = |pattern: &Pattern| {
                (0..=key.len())
                    .any(|length| pattern.captures(&unprefixed(file, &key[..length])).is_some())
            };
            let new = |old: &Scalar| {
                old.as_str()
                    .map(|text| Value::text(&replace.apply(text, file.is_template())))
                    .or_else(|| replace.number(old))
            };
            match data.get(&at).and_then(Value::scalar).and_then(new) {
                Some(new) if replace.within.as_ref().is_none_or(within) => data.put(&at, new),
                _ => return foreign(),
            }
        }
        Action::ReplaceInclude(_)
        | Action::AddInclude(AddInclude { .. })
        | Action::RemoveInclude(_) => {
            let at = as_written(file, data, key);
            let within =
                if key.len() == 1 && !file.is_standalone() { file.name } else { Name::new("") };
            let Some(Value::List(items)) = data.get_mut(&at) else { return foreign() };
            edit_includes(action, items, within);
            return Ok(Some(at.join(&[Segment::Index(0)])));
        }
        _ => return foreign(),
    }
    Ok(None)
}

fn unprefixed(file: &File, key: &[Segment]) -> Key {
    Key(key
        .iter()
        .map(|step| {
            step.as_name()
                .filter(|_| !file.is_standalone())
                .map_or(*step, |name| Segment::Name(file.syntax().split_key(name).0))
        })
        .collect())
}

/// Maps merge, and a list that has the moved items already stays.
fn merge(data: &mut Value, key: &Key, value: Value) {
    match (data.get(key), value) {
        (Some(Value::Map(_)), Value::Map(entries)) => entries
            .into_iter()
            .for_each(|(name, value)| merge(data, &key.child(name.plain()), value)),
        (Some(Value::List(there)), Value::List(items))
            if items.iter().all(|item| there.contains(item)) => {}
        (_, value) => data.put(key, value),
    }
}

/// A key of a template may hold a tag with the renamed variable.
fn rename_in_keys(data: &mut Value, rename: &dyn Fn(&str) -> String) {
    match data {
        Value::Scalar(_) => {}
        Value::List(items) => items.iter_mut().for_each(|item| rename_in_keys(item, rename)),
        Value::Map(entries) => {
            for (key, value) in entries {
                if has_tag(key.as_str()) {
                    *key = Name::new(&rename(key.as_str()));
                }
                rename_in_keys(value, rename);
            }
        }
    }
}

fn edit_includes(action: &Action, items: &mut Vec<Value>, within: Name) {
    let class = |item: &Value| absolute_name(item.as_str().unwrap_or(""), within).as_str();
    match action {
        Action::RemoveInclude(RemoveInclude { class: removed }) => {
            items.retain(|item| !removed.matches(class(item)))
        }
        Action::AddInclude(AddInclude { name, anchor, after }) => {
            let is_anchor = |item: &Value| anchor.matches(class(item));
            let at = if *after {
                items.iter().rposition(is_anchor).map(|at| at + 1)
            } else {
                items.iter().position(is_anchor)
            };
            at.into_iter().for_each(|at| items.insert(at, Value::text(name)));
        }
        Action::ReplaceInclude(ReplaceInclude { renaming }) => {
            for new in
                items.iter().filter_map(|item| renaming.apply(class(item))).collect::<Vec<_>>()
            {
                items
                    .iter_mut()
                    .filter(|item| renaming.apply(class(item)).as_ref() == Some(&new))
                    .for_each(|item| *item = Value::text(&new));
                let mut mentions = 0;
                items.retain(|item| {
                    mentions += usize::from(class(item) == new);
                    class(item) != new || mentions == 1
                });
            }
        }
        _ => {}
    }
}

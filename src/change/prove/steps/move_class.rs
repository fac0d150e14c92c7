//! `move-class`: the classes get their new names, every list of classes follows, and each view
//! gets what it got before, from the same files.

use foldhash::HashMap;

use super::class_lists::{is_named, items_of, renamed};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, Fallback};
use crate::model::Document;
use crate::model::salt::storage::{self, CLASS_LISTS, class_lists};
use crate::rules::MoveClass;

pub struct MoveClassContract<'a> {
    scope: StepScope<'a>,
    step: &'a MoveClass,
    /// The old and the new name of each class that has really moved.
    new_names: HashMap<Name, Name>,
}

impl<'a> MoveClassContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a MoveClass) -> MoveClassContract<'a> {
        let attempt = scope.attempt;
        let mut new_names = HashMap::default();
        for file in attempt.edited_files() {
            let (old, new) = (attempt.before.model[file].name, attempt.after.model[file].name);
            if old != new {
                new_names.insert(old, new);
            }
        }
        MoveClassContract { scope, step, new_names }
    }

    /// The name that the step gives to a class. A folder moves with its `init.yml`, whose name is
    /// the prefix itself.
    fn due_name(&self, class: Name) -> Option<Name> {
        let renaming = &self.step.renaming;
        if !is_named(&renaming.from, class) && class.as_str() != renaming.from.name {
            return None;
        }
        renamed(renaming, class).map(|name| Name::new(&name))
    }

    /// Class names under `reclass:storage` are data, and follow a class that has moved.
    fn rename_stored_classes(&self, parameters: &mut Value) {
        let mut root = storage::root_key();
        let Some(stored) = parameters.get_mut(&root) else { return };
        stored.each_scalar(&mut root, &mut |key, scalar| {
            let new = scalar.as_str().and_then(|name| self.new_names.get(&Name::new(name)));
            if let Some(new) = new
                && CLASS_LISTS.iter().any(|list| list.captures(&key.parent()).is_some())
            {
                *scalar = Scalar::Text(new.as_str().into());
            }
        });
    }

    fn check_names(&self) -> Result<(), Failure> {
        let attempt = self.scope.attempt;
        let key = Key::default();
        for (id, old) in attempt.before.model.iter() {
            let new = &attempt.after.model[id];
            let doc = DocId::first(id);
            let due = if old.is_class() { self.due_name(old.name) } else { None };
            let exclusion = || self.scope.exclusion(DocSpan::start_of(doc), &Captures::default());
            if old.path() == new.path() {
                if due.is_some() && exclusion().is_none() && !attempt.is_excused(doc, &key) {
                    return Err(attempt.missed(doc, &key));
                }
            } else if due != Some(new.name) {
                let reason = format!("`{}` would become `{}`", old.name, new.name);
                return Err(attempt.failure_in(id, &reason));
            } else if let Some(exclusion) = exclusion() {
                return Err(self.scope.trespass(doc, &key, exclusion));
            }
        }
        Ok(())
    }

    /// No view shows the lists of a template, or those of a read-only class that nothing includes.
    fn check_old_names_are_gone(&self) -> Result<(), Failure> {
        let attempt = self.scope.attempt;
        let model = &attempt.after.model;
        for doc in model.iter().flat_map(|(file, _)| model.documents(file)) {
            // A node lacks a view only in a check of some paths, which writes no move.
            if model[doc].kind.is_node() && attempt.after.own_view(doc).is_none() {
                continue;
            }
            for list in class_lists(&model[doc]) {
                let items = items_of(&model[doc], &list);
                if items.iter().any(|item| self.new_names.contains_key(&item.class)) {
                    return Err(attempt.missed(doc, &list.key));
                }
            }
        }
        Ok(())
    }
}

/// Spells each list of classes in `data` with full names, as `rename` gives them.
fn spell_out(
    pair: &DocumentPair<'_>,
    document: &Document,
    mut data: Value,
    rename: impl Fn(Name) -> Name,
) -> Value {
    for list in class_lists(document).iter().filter(|list| !list.items.is_empty()) {
        let mut names = Vec::new();
        for item in items_of(document, list) {
            names.push(match item.written.as_str() {
                Some(_) => Value::text(rename(item.class).as_str()),
                None => item.written,
            });
        }
        data.put(&pair.locate_from_root(&list.key), Value::List(names));
    }
    data
}

impl Contract for MoveClassContract<'_> {
    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        self.rename_stored_classes(&mut pair.expected.parameters);
        pair.require_same()?;
        Ok(Vec::new())
    }

    /// A relative name may stay or be written out, so the lists are compared by full names.
    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        let follow = |class: Name| self.new_names.get(&class).copied().unwrap_or(class);
        pair.actual = spell_out(pair, pair.new, pair.actual.clone(), |class| class);
        pair.expected = spell_out(pair, pair.old, pair.expected.clone(), follow);
        Ok(())
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.check_names()?;
        self.check_old_names_are_gone()
    }

    fn moves_files(&self) -> bool {
        true
    }
}

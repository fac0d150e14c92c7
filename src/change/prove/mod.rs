//! The proof. It sees the model before and after an edit, the step, and which keys the edit claims
//! to be about; it knows nothing of how the edit was planned or made.

mod files;
mod moves;
#[cfg(test)]
mod tests;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::analysis::effects;
use crate::analysis::secret;
use crate::base::data::{Difference, Name, Scalar, Value, first_difference};
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::model::DocKind;
use crate::model::salt::storage;
use crate::resolve::{Hierarchy, Resolved, View, ViewId};
use crate::rules::Add;
use crate::rules::{Action, Step};

pub struct Subject<'a> {
    pub before: &'a Hierarchy,
    pub after: &'a Hierarchy,
    /// `None` for an edit that must change nothing that a view gets.
    pub step: Option<&'a Step>,
    /// For each edited file: the keys that the step is applied to, each with its part.
    pub claims: HashMap<FileId, Vec<(usize, Key)>>,
    /// Writable definitions that the step's `when` leaves alone.
    pub left: &'a HashSet<(DocId, Key)>,
}

#[derive(Default)]
pub struct Proof {
    pub failures: Vec<Failure>,
    pub views: Vec<Proven>,
}

pub struct Failure {
    /// The edits of these files are to blame; if there are none, any edit may be.
    pub files: Vec<FileId>,
    /// Only those for this key.
    pub key: Option<Key>,
    pub message: String,
}

pub struct Proven {
    /// The position among the views before the edit.
    pub view: ViewId,
    /// What it gets differently. Empty for a class that is part of a larger view.
    pub effects: Vec<Difference>,
    pub failed_before: bool,
    pub fallbacks: Vec<Fallback>,
}

/// An old key that now has the value of a file that keeps it.
pub struct Fallback {
    pub key: Key,
    /// `path:line`
    pub place: String,
    pub before: Value,
    pub after: Value,
}

/// A view does not come out as it should, perhaps for the sake of one claimed key.
struct Mismatch {
    key: Option<Key>,
    message: String,
}

impl Mismatch {
    fn of(message: String) -> Mismatch {
        Mismatch { key: None, message }
    }

    fn between(expected: &Value, actual: &Value) -> Option<(Key, String)> {
        let Difference { key, before, after } = first_difference(expected, actual)?;
        let (wanted, found) =
            (secret::show(&key, before.as_ref()), secret::show(&key, after.as_ref()));
        let message = format!("`{key}` would be {found} instead of {wanted}");
        Some((key, message))
    }
}

pub fn prove(subject: &Subject<'_>) -> Proof {
    let Subject { before, after, .. } = subject;
    let mut edited: Vec<FileId> = subject.claims.keys().copied().collect();
    edited.sort();
    // A view's list is made of several files' lists, so an index means something in one file only.
    let in_lists = subject.claims.values().flatten().any(|(_, key)| key.enters_list());
    let mut proof = Proof {
        failures: edited
            .par_iter()
            .filter_map(|&file| files::check(subject, file, in_lists).err())
            .collect(),
        views: Vec::new(),
    };
    let results: Vec<_> = affected(before, after, &edited)
        .into_par_iter()
        .with_max_len(2)
        .map(|at| subject.check_view(at))
        .collect();
    for result in results {
        match result {
            Ok(proven) => proof.views.push(proven),
            Err(failure) => proof.failures.push(failure),
        }
    }
    for view in after
        .nodes()
        .filter(|view| view.root.file().is_none() && before.counterpart(view).is_none())
    {
        if let Some(fault) = after.fault(view) {
            let message =
                format!("the new {} would fail: {}", view.describe(&after.model), fault.message());
            proof.failures.push(Failure { files: Vec::new(), key: None, message });
        }
    }
    proof
}

/// The views that have one of the files, and the nodes that they may reach in other ways: by
/// describing them, or through exports.
pub fn affected(before: &Hierarchy, after: &Hierarchy, files: &[FileId]) -> Vec<ViewId> {
    let mut views = before.touched_by(files.iter().flat_map(|file| before.model.documents(*file)));
    let has_exports = |doc: DocId| before.model[doc].exports.is_some();
    let exported = views.iter().any(|&at| before[at].docs().any(has_exports));
    let body = |hierarchy: &Hierarchy, view: &View| {
        hierarchy.model[view.root].root.as_ref().map(|root| root.to_value())
    };
    let redescribed = |view: &View| {
        view.kind == DocKind::Derived
            && after.counterpart(view).map(|other| body(after, other)) != Some(body(before, view))
    };
    views.extend(
        before
            .iter()
            .map(|(id, _)| id)
            .filter(|&at| (exported && before[at].is_node()) || redescribed(&before[at])),
    );
    views.sort_unstable();
    views.dedup();
    views
}

/// One view before and after.
struct Pair<'a> {
    subject: &'a Subject<'a>,
    old_view: &'a View,
    new_view: &'a View,
    /// The claimed keys, inner ones first.
    keys: Vec<&'a Key>,
    effects: &'a [Difference],
}

impl Subject<'_> {
    fn check_view(&self, at: ViewId) -> Result<Proven, Failure> {
        let (before, view) = (self.before, &self.before[at]);
        let files: Vec<FileId> = view
            .docs()
            .filter_map(DocId::file)
            .filter(|file| self.claims.contains_key(file))
            .collect();
        let fail = |mismatch: Mismatch| Failure {
            files: files.clone(),
            key: mismatch.key,
            message: format!("in {}, {}", view.describe(&before.model), mismatch.message),
        };
        if let Some(broken) = view.docs().find(|&file| before.model[file].broken) {
            return Err(fail(Mismatch::of(format!(
                "nothing can be proven while {} does not parse",
                before.model.shown(before.model.file_of(broken))
            ))));
        }
        let old = before.resolve(view);
        let failed_before =
            view.is_node() && old.faults.iter().any(|fault| before.is_certain(view, fault));

        let Some(new_view) = self.after.counterpart(view) else {
            return match view.kind {
                // The master's own view shows whether the step meant that.
                DocKind::Derived => Ok(Proven {
                    view: at,
                    effects: Vec::new(),
                    failed_before,
                    fallbacks: Vec::new(),
                }),
                _ => Err(fail(Mismatch::of("the edit changes how the file is divided".to_owned()))),
            };
        };
        let new = self.after.resolve(new_view);
        let stands_alone = view.is_node() || before.is_top(view);
        let mut effects = effects::between((before, view, &old), (self.after, new_view, &new));
        let claimed = files
            .iter()
            .flat_map(|file| &self.claims[file])
            .filter(|(part, _)| *part == view.root.position());
        let mut keys: Vec<&Key> = claimed.map(|(_, key)| key).collect();
        keys.sort_by(|a, b| b.cmp(a));
        keys.dedup();
        let fallbacks = Pair { subject: self, old_view: view, new_view, keys, effects: &effects }
            .check(old, new)
            .map_err(fail)?;
        effects.retain(|_| stands_alone);
        Ok(Proven { view: at, effects, failed_before, fallbacks })
    }
}

impl Pair<'_> {
    fn check(&self, mut old: Resolved, mut new: Resolved) -> Result<Vec<Fallback>, Mismatch> {
        let action = self.subject.step.map(|step| &step.action);
        let in_list = self.keys.iter().any(|key| key.enters_list());
        match action {
            None => self.check_same(&old, &new, &|key| key.clone()).map(|()| Vec::new()),
            Some(Action::Move(_) | Action::Remove(_)) if !in_list => self.check_move(old, new),
            Some(Action::MoveClass(_)) => {
                self.rename_stored_classes(&mut old.parameters);
                self.check_same(&old, &new, &|key| key.clone()).map(|()| Vec::new())
            }
            Some(action) => {
                self.check_faults(&old, &new, false, &|key| key.clone())?;
                // Where a view had the key, `add` must leave it as it was.
                for key in self
                    .keys
                    .iter()
                    .filter(|key| matches!(action, Action::Add(Add { .. })) && !key.enters_list())
                {
                    if old
                        .parameters
                        .take(key)
                        .is_some_and(|had| Some(had) != new.parameters.take(key))
                    {
                        return Err(Mismatch {
                            key: Some((*key).clone()),
                            message: format!("`{key}` has a value already, which would change"),
                        });
                    }
                }
                Ok(Vec::new())
            }
        }
    }

    /// `old` has had the step applied to it; `renamed` does the same to a key.
    fn check_same(
        &self,
        old: &Resolved,
        new: &Resolved,
        renamed: &dyn Fn(&Key) -> Key,
    ) -> Result<(), Mismatch> {
        let (before, after) = (&self.subject.before.model, &self.subject.after.model);
        self.check_faults(old, new, true, renamed)?;
        if let Some((at, message)) = Mismatch::between(&old.parameters, &new.parameters) {
            let mut related =
                self.keys.iter().filter(|key| key.overlaps(&at) || renamed(key).overlaps(&at));
            return Err(Mismatch {
                key: related.next().filter(|_| related.next().is_none()).map(|key| (*key).clone()),
                message,
            });
        } else if let Some((_, message)) = Mismatch::between(&old.exports, &new.exports) {
            return Err(Mismatch::of(format!("the export {message}")));
        }
        let classes =
            |view: &View| view.docs().filter(|file| *file != view.root).collect::<Vec<_>>();
        let same = classes(self.old_view) == classes(self.new_view)
            && self.old_view.applications(before) == self.new_view.applications(after)
            && self.old_view.environment(before) == self.new_view.environment(after);
        if same {
            Ok(())
        } else {
            Err(Mismatch::of("the classes, applications or environment would change".to_owned()))
        }
    }

    /// With `strict`, a reference that is newly open counts, even where open references are normal.
    fn check_faults(
        &self,
        old: &Resolved,
        new: &Resolved,
        strict: bool,
        renamed: &dyn Fn(&Key) -> Key,
    ) -> Result<(), Mismatch> {
        let after = self.subject.after;
        let identity = |fault: &Fault| match &fault.cause {
            Cause::Unresolved { path, .. } => (fault.lint(), path.clone()),
            Cause::ClassNotFound(name) => (fault.lint(), Key::of(&[*name])),
            _ => (fault.lint(), fault.key.clone()),
        };
        let known: HashSet<(&str, Key)> = old
            .faults
            .iter()
            .map(identity)
            .flat_map(|(lint, key)| [(lint, renamed(&key)), (lint, key)])
            .collect();
        let counts = |fault: &&Fault| match &fault.cause {
            _ if after.is_certain(self.new_view, fault) => true,
            Cause::Unresolved { path, .. } => {
                strict || (after.is_top(self.new_view) && old.parameters.get(path).is_some())
            }
            _ => false,
        };
        let Some(gained) =
            new.faults.iter().filter(counts).find(|fault| !known.contains(&identity(fault)))
        else {
            return Ok(());
        };
        let about = identity(gained).1;
        let key = self
            .keys
            .iter()
            .find(|key| strict && (key.overlaps(&about) || renamed(key).overlaps(&about)));
        // Lines are of no use here: they would be those of the edited text.
        let file = after.model.shown(after.model.file_of(gained.place.doc));
        let place =
            if gained.key.is_empty() { file } else { format!("`{}` in {file}", gained.key) };
        Err(Mismatch {
            key: key.map(|key| (*key).clone()),
            message: format!("{place} would fail: {}", gained.message()),
        })
    }

    /// Class names under `reclass:storage` are data, and follow a class that has moved.
    fn rename_stored_classes(&self, parameters: &mut Value) {
        let (before, after) = (&self.subject.before.model, &self.subject.after.model);
        let root = Key::parse("reclass:storage");
        let Some(stored) = parameters.get_mut(&root) else { return };
        stored.each_scalar(&mut root.clone(), &mut |key, scalar| {
            let class = scalar.as_str().and_then(|name| before.class(Name::new(name)));
            if let Some(class) = class.filter(|_| {
                storage::CLASS_LISTS.iter().any(|list| list.captures(&key.parent()).is_some())
            }) {
                *scalar = Scalar::Text(after[class].name.as_str().into());
            }
        });
    }
}

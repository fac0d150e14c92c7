//! The steps that edit lists of classes: `replace-include`, `add-include` and `remove-include`.

use foldhash::HashSet;

use super::{Origin, Planner};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Segment};
use crate::base::span::DocSpan;
use crate::change::{Address, Comments, Operation};
use crate::model::salt::storage::{ClassList, class_lists};
use crate::model::{Document, absolute_name};
use crate::rules::Action;
use crate::rules::{AddInclude, RemoveInclude, ReplaceInclude};

/// The class that each item names, or an empty name.
pub fn listed_names(file: &Document, list: &ClassList<'_>) -> Vec<Name> {
    let within = if list.stored || file.is_standalone() { Name::new("") } else { file.name };
    list.items.iter().map(|item| absolute_name(item.as_str().unwrap_or(""), within)).collect()
}

impl Planner<'_> {
    pub(super) fn edit_includes(&mut self) {
        let mut read_only = Vec::new();
        for (doc, file) in self.hierarchy.documents() {
            for list in class_lists(file) {
                let ops = self.include_ops(
                    &Address { document: doc.position(), key: list.key.clone() },
                    &listed_names(file, &list),
                );
                let Some((_, item, _, summary)) = ops.first() else { continue };
                let span = list.items[*item].span;
                if !file.is_writable() {
                    read_only.push(DocSpan { doc: doc, span });
                } else if self.admits(doc, span, &list.key, &Captures::default()) {
                    let change =
                        self.change(doc, span, &list.key, Origin::Rewritten, || summary.clone());
                    change.operations.extend(ops.into_iter().map(|(_, _, op, _)| op));
                }
            }
        }
        self.warn_read_only(&read_only, "the includes stay as they are");
    }

    /// For each edit: its index, the item that causes it, and its summary.
    fn include_ops(
        &self,
        list: &Address,
        names: &[Name],
    ) -> Vec<(usize, usize, Operation, String)> {
        let item = |index| Address {
            document: list.document,
            key: list.key.join(&[Segment::Index(index)]),
        };
        let matching = |matches: &dyn Fn(&str) -> bool| {
            (0..names.len()).filter(|&at| matches(names[at].as_str())).collect::<Vec<_>>()
        };
        match &self.step.action {
            Action::RemoveInclude(RemoveInclude { class }) => {
                let removal = |at: usize| {
                    (
                        at,
                        at,
                        Operation::Remove { target: item(at), comments: Comments::Remove },
                        format!("the include of `{}` is removed", names[at]),
                    )
                };
                matching(&|name| class.matches(name)).into_iter().map(removal).collect()
            }
            Action::AddInclude(AddInclude { name, anchor, after })
                if !names.contains(&Name::new(name)) =>
            {
                let anchors = matching(&|name| anchor.matches(name));
                let addition = |&at: &usize| {
                    let summary = format!(
                        "`{name}` is included {} `{}`",
                        if *after { "after" } else { "before" },
                        names[at]
                    );
                    (
                        at + usize::from(*after),
                        at,
                        Operation::InsertItems {
                            before: item(at + usize::from(*after)),
                            items: Value::List(vec![Value::text(name)]).into(),
                        },
                        summary,
                    )
                };
                (if *after { anchors.last() } else { anchors.first() })
                    .map(addition)
                    .into_iter()
                    .collect()
            }
            Action::ReplaceInclude(ReplaceInclude { renaming }) => {
                let renamed: Vec<Option<String>> =
                    names.iter().map(|name| renaming.apply(name.as_str())).collect();
                let arriving: HashSet<&str> =
                    renamed.iter().flatten().map(String::as_str).collect();
                let (mut seen, mut ops) = (HashSet::default(), Vec::new());
                // A class counts at its first mention, so a second one that this would make is dropped.
                for (at, (name, new)) in names.iter().zip(&renamed).enumerate() {
                    let result = new.as_deref().unwrap_or(name.as_str());
                    let summary = format!("the include of `{name}` becomes `{result}`");
                    if arriving.contains(result) && !seen.insert(result) {
                        ops.push((
                            at,
                            at,
                            Operation::Remove { target: item(at), comments: Comments::Keep },
                            summary,
                        ));
                    } else if new.is_some() {
                        ops.push((
                            at,
                            at,
                            Operation::Set { target: item(at), value: Value::text(result).into() },
                            summary,
                        ));
                    }
                }
                ops
            }
            _ => Vec::new(),
        }
    }
}

use std::collections::BTreeSet;

use super::{Check, Lint};
use crate::base::span::{Place, Span};
use crate::lint::diagnostic::{Diagnostic, Severity};
use crate::model::salt::storage::class_lists;
use crate::model::{absolute_name, may_be};
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "unused-class",
    severity: Severity::Off,
    summary: "A class that nothing includes",
    explanation: "A class counts as used if a class, a node, `reclass:storage` or `class_mappings` names it, or has \
                  a computed name such as `cluster.${_param:cluster_name}.web` that can stand for it.",
    bad: &[("classes/web.yml", "parameters: {}\n"), ("nodes/web01.yml", "classes: []\n")],
    good: &[("classes/web.yml", "parameters: {}\n"), ("nodes/web01.yml", "classes:\n- web\n")],
    check: Check::Model(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let (model, syntax) = (&hierarchy.model, &hierarchy.model.reclass().syntax);
    let mut names: BTreeSet<String> = BTreeSet::new();
    for (_, file) in hierarchy.documents() {
        let items = class_lists(file).into_iter().flat_map(|list| list.items);
        names.extend(
            items.filter_map(|item| Some(absolute_name(item.as_str()?, file.name).to_string())),
        );
    }
    let mapped = model.reclass().mappings.iter().flat_map(|mapping| &mapping.classes);
    names.extend(mapped.map(|class| {
        (1..=9)
            .fold(class.clone(), |class, group| class.replace(&format!("\\{group}"), "<<group>>"))
    }));
    let computed: Vec<&String> =
        names.iter().filter(|name| name.contains(&syntax.open) || name.contains("<<")).collect();
    let is_named = |class: &str| {
        names.contains(class) || computed.iter().any(|name| may_be(name, syntax, class, false))
    };
    let unused = model.iter().filter(|(id, file)| {
        file.is_class()
            && file.is_writable()
            && hierarchy.view_ids_of_file(*id).len() == 1
            && !is_named(file.name.as_str())
    });
    unused
        .map(|(file, class)| {
            LINT.finding(
                Place { file, span: Span::default() },
                format!("nothing includes `{}`", class.name),
            )
        })
        .collect()
}

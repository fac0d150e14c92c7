//! `class-not-found`: an include of a class that does not exist.

use crate::base::data::{Name, Value};
use crate::base::fault::Cause;
use crate::base::span::DocId;
use crate::base::{lookalike, wording};
use crate::lint::prelude::*;
use crate::model::salt::formula_of;
use crate::model::{Model, commodore};
use crate::resolve::{View, cluster_of};
use crate::syntax::yaml::emit::YAML;

pub const LINT: Lint = Lint {
    id: "class-not-found",
    severity: Severity::Error,
    summary: "An include of a class that does not exist",
    explanation: "Classes in an absent layer, and those that `--ignore-missing` or \
                  `ignore_class_notfound` covers, are not reported. A class that is missing in \
                  several places is one finding. If git shows it as renamed, the new name is \
                  suggested.",
    bad: &[
        example("classes/web.yml", "classes:\n- ntp.clinet\n"),
        example("classes/ntp/client.yml", "applications:\n- ntp\n"),
    ],
    good: &[
        example("classes/web.yml", "classes:\n- ntp.client\n"),
        example("classes/ntp/client.yml", "applications:\n- ntp\n"),
    ],
    check: Check::Fault { advise: Some(advise) },
};

/// Parts of a class's path that are no part of its name.
const PATH_ENDINGS: [&str; 3] = [".init", ".yml", ".yaml"];

fn advise(reported: &ReportedFault<'_>) -> Option<Help> {
    let Cause::ClassNotFound(class) = reported.fault.cause else { return None };
    let class = class.as_str();
    let model = &reported.hierarchy.model;
    if class.contains(&model.syntax().open) {
        return Some(Help::Advice(advise_on_computed_name(model, Name::new(class))));
    }
    if class.contains('*') && model.reclass().ecosystem.kapitan().is_some() {
        let advice = if model.syntax().has_class_wildcards {
            "a wildcard must match the whole name of some class, and cannot be relative"
        } else {
            "a wildcard needs `enable-class-wildcards: true` under `global` in .kapitan"
        };
        return Some(Help::Advice(advice.to_owned()));
    }

    match meant_class(reported, class) {
        Some(meant) => Some(Help::DidYouMean(YAML.inline(&Value::text(&meant)))),
        None => advise_on_formula(model, class),
    }
}

fn advise_on_computed_name(model: &Model, class: Name) -> String {
    if commodore::names_no_class(model, class) {
        return "no class has such a name, whatever the facts of a cluster are".to_owned();
    }
    let mut advice =
        "a class name can use only a parameter that is a plain scalar, with no reference in it"
            .to_owned();
    if !model.dialect().class_names_read_merged_keys {
        advice += &format!(", and with {} only one that a single layer sets", model.dialect().name);
    }
    advice
}

fn advise_on_formula(model: &Model, class: &str) -> Option<Help> {
    let formula = formula_of(class)?;
    if !model.has_formulas() {
        return Some(Help::Advice(
            "Salt formulas bring the classes `service.*`: give their folder with --formulas DIR, \
             or pass over them with --ignore-missing 'service\\.'"
                .to_owned(),
        ));
    }
    if model.class_names().any(|other| formula_of(other) == Some(formula)) {
        return None;
    }
    Some(Help::Advice(format!(
        "the formula `{formula}` is not here: give its folder with --formulas DIR, or pass over \
         its classes with --ignore-missing"
    )))
}

fn meant_class(reported: &ReportedFault<'_>, class: &str) -> Option<String> {
    let model = &reported.hierarchy.model;
    let shorter = PATH_ENDINGS.iter().find_map(|ending| class.strip_suffix(ending));
    let plain = lookalike::plain_name(class);
    let exists = |name: &&str| model.class(Name::new(name)).is_some();
    let meant = match shorter.into_iter().chain([plain.as_str()]).find(exists) {
        Some(name) => name,
        None if reported.view_to_search.is_some() => {
            // What one cluster lacks is not made up for by the class of another.
            let cluster = cluster_of(class)
                .filter(|own| model.class_names().any(|name| cluster_of(name) == Some(own)));
            let fits = |name: &&str| cluster.is_none_or(|own| cluster_of(name) == Some(own));
            let candidates = model.class_names().filter(fits);
            wording::closest(class, candidates.filter(|name| can_be_named(model, name)))?
        }
        None => return None,
    };
    if !can_be_named(model, meant) || would_make_cycle(model, meant, reported.fault.place.doc) {
        return None;
    }
    Some(meant.to_owned())
}

/// A file may have a name that no include can spell.
fn can_be_named(model: &Model, class: &str) -> bool {
    !class.contains(' ') && !class.starts_with('.') && !model.syntax().is_template(class)
}

fn would_make_cycle(model: &Model, class: &str, includer: DocId) -> bool {
    let Some(root) = model.class(Name::new(class)) else { return false };
    model[includer].is_class() && View::new(model, root).position(includer).is_some()
}

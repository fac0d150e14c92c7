//! `class-not-found`: an include of a class that does not exist.

use crate::base::data::Name;
use crate::base::fault::Cause;
use crate::base::wording;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "class-not-found",
    severity: Severity::Error,
    summary: "An include of a class that does not exist",
    explanation: "Classes in an absent layer, and those that `--ignore-missing` or \
                  `ignore_class_notfound` covers, are not reported.",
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
    let model = reported.model;
    if class.contains(&model.syntax().open) {
        let advice =
            "a class name can use only a parameter that is a plain scalar, with no reference in it";
        return Some(Help::Advice(advice.to_owned()));
    }

    let shorter = PATH_ENDINGS.iter().find_map(|ending| class.strip_suffix(ending));
    let meant = match shorter {
        Some(name) if model.class(Name::new(name)).is_some() => name,
        _ if reported.view_to_search.is_some() => wording::closest(class, model.class_names())?,
        _ => return None,
    };
    Some(Help::DidYouMean(meant.to_owned()))
}

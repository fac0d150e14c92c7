//! `merge-conflict`: two layers of one key with types that do not merge.

use crate::base::fault::{Cause, ValueType};
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "merge-conflict",
    severity: Severity::Error,
    summary: "A key that is a map, a list or a scalar in one file, and another of these in a later one",
    explanation: "Maps merge, lists append and scalars replace, but one kind cannot go on top of \
                  another. A key whose children are all commented out is null, and conflicts too. \
                  Write `~key` to replace a value of any type.",
    bad: &[
        example("classes/base.yml", "parameters:\n  dns:\n  - 10.0.0.2\n"),
        example("classes/web.yml", "classes:\n- base\nparameters:\n  dns: 10.0.0.3\n"),
    ],
    good: &[
        example("classes/base.yml", "parameters:\n  dns:\n  - 10.0.0.2\n"),
        example("classes/web.yml", "classes:\n- base\nparameters:\n  ~dns: 10.0.0.3\n"),
    ],
    check: Check::Fault { advise: Some(advise) },
};

fn advise(reported: &ReportedFault<'_>) -> Option<Help> {
    let Cause::Conflict { new, .. } = reported.fault.cause else { return None };
    let name = reported.fault.key.last().map(ToString::to_string).unwrap_or_default();
    let advice = if new == ValueType::Null {
        format!("remove the empty key, or write `~{name}` to clear the earlier value")
    } else {
        format!(
            "give both the same type, or write `~{name}` in the later one to replace the earlier"
        )
    };
    Some(Help::Advice(advice))
}

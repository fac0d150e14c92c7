//! `constant-changed`: a later layer of a key that `=key` has sealed.

use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "constant-changed",
    severity: Severity::Error,
    summary: "A later layer of a key that `=key` has sealed",
    explanation: "Any later layer counts, even one with the same value.",
    bad: &[
        example("classes/base.yml", "parameters:\n  =region: north\n"),
        example("classes/web.yml", "classes:\n- base\nparameters:\n  region: south\n"),
    ],
    good: &[
        example("classes/base.yml", "parameters:\n  region: north\n"),
        example("classes/web.yml", "classes:\n- base\nparameters:\n  region: south\n"),
    ],
    check: Check::Fault { advise: None },
};

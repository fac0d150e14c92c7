//! `constant-changed`: a later layer of a key that `=key` has sealed.

use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "constant-changed",
    severity: Severity::Error,
    summary: "A key that is set again after `=key` has made it a constant",
    explanation: "Any later layer counts, even one with the same value. Remove the later line, or \
                  the `=`.",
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

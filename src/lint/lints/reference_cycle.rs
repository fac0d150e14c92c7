//! `reference-cycle`: a reference that leads back to itself.

use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "reference-cycle",
    severity: Severity::Error,
    summary: "A reference that leads back to itself",
    explanation: "A reference reads the final value of its target, so a key cannot build on its \
                  own earlier value.",
    bad: &[
        example("classes/web.yml", "parameters:\n  domain: www.${domain}\n"),
        example("nodes/web01.yml", "classes:\n- web\n"),
    ],
    good: &[
        example("classes/web.yml", "parameters:\n  zone: example.org\n  domain: www.${zone}\n"),
        example("nodes/web01.yml", "classes:\n- web\n"),
    ],
    check: Check::Fault { advise: None },
};

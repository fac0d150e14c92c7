//! `bad-structure`: valid YAML that is not a valid class or node.

use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "bad-structure",
    severity: Severity::Error,
    summary: "Valid YAML that is not a valid class or node",
    explanation: "A section has the wrong type, a class name has a space or a slash, a reference \
                  is not closed, or two files have one name. Input on which reclass crashes, or \
                  which is past one of reclint's limits, is reported here too.",
    bad: &[
        example("classes/web.yml", "classes: base\n"),
        example("classes/base.yml", "parameters: {}\n"),
    ],
    good: &[
        example("classes/web.yml", "classes:\n- base\n"),
        example("classes/base.yml", "parameters: {}\n"),
    ],
    check: Check::Fault { advise: None },
};

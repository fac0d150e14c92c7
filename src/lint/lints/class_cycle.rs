//! `class-cycle`: a class that includes itself, directly or not.

use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "class-cycle",
    severity: Severity::Error,
    summary: "A class that includes itself, directly or not",
    explanation: "reclass recurses until Python stops it. Move what both classes need into a \
                  third one.",
    bad: &[
        example("classes/web.yml", "classes:\n- base\n"),
        example("classes/base.yml", "classes:\n- web\n"),
    ],
    good: &[
        example("classes/web.yml", "classes:\n- base\n"),
        example("classes/base.yml", "parameters: {}\n"),
    ],
    check: Check::Fault { advise: None },
};

//! `yaml-syntax`: a file that reclass cannot parse.

use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: "yaml-syntax",
    severity: Severity::Error,
    summary: "A file that reclass cannot parse",
    explanation: "reclint uses the parser that reclass uses, so it refuses the same files: those \
                  with tabs for indentation, open quotes, conflict markers, a second document, \
                  an unknown tag or alias, or text that is not UTF-8.",
    bad: &[example("classes/web.yml", "parameters:\n  ports: [${_param:port}]\n")],
    good: &[example("classes/web.yml", "parameters:\n  ports: ['${_param:port}']\n")],
    check: Check::Fault { advise: None },
};

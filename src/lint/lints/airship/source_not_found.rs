//! `source-not-found`: a substitution whose source document or path is missing.

use super::{BASE, DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Source.lint_id(),
    severity: Severity::Error,
    summary: "A substitution whose source document or path is missing",
    explanation: "A secret that the site lacks, such as a certificate, is taken to be generated \
                  at deployment, and the verdict names it as not seen. It is a warning if \
                  the site has one of a similar name, and with `--since` if it is newly missing.",
    bad: &[
        POLICY,
        DEFINITION,
        BASE,
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition: {layer: site}
  substitutions:
  - src: {schema: app/Chart/v1, name: base, path: .prot}
    dest: {path: .port}
data: {}
",
        ),
    ],
    good: &[
        POLICY,
        DEFINITION,
        BASE,
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition: {layer: site}
  substitutions:
  - src: {schema: app/Chart/v1, name: base, path: .port}
    dest: {path: .port}
data: {}
",
        ),
    ],
    check: Check::Fault { advise: Some(super::advice::similar_name) },
};

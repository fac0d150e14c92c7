//! `substitution-cycle`: documents that take values from each other.

use super::{DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Cycle.lint_id(),
    severity: Severity::Error,
    summary: "Documents that take values from each other",
    explanation: "Deckhand renders a source whole before the document that reads it, so a cycle \
                  fails even if the paths differ. Move what both need into a third document.",
    bad: &[
        POLICY,
        DEFINITION,
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition: {layer: site}
  substitutions:
  - src: {schema: app/Chart/v1, name: db, path: .port}
    dest: {path: .db_port}
data: {host: web}
",
        ),
        example(
            "site/lab/db.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: db
  layeringDefinition: {layer: site}
  substitutions:
  - src: {schema: app/Chart/v1, name: web, path: .host}
    dest: {path: .client}
data: {port: 5432}
",
        ),
    ],
    good: &[
        POLICY,
        DEFINITION,
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition: {layer: site}
  substitutions:
  - src: {schema: app/Chart/v1, name: db, path: .port}
    dest: {path: .db_port}
data: {host: web}
",
        ),
        example(
            "site/lab/db.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: db
  layeringDefinition: {layer: site}
data: {port: 5432}
",
        ),
    ],
    check: Check::Fault { advise: None },
};

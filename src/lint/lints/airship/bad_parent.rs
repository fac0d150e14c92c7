//! `bad-parent`: a `parentSelector` that finds no parent, or an ambiguous one.

use super::{DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Parent.lint_id(),
    severity: Severity::Error,
    summary: "A `parentSelector` that finds no parent, or an ambiguous one",
    explanation: "Deckhand fails if the labels match two documents of one layer, a document of \
                  another schema, or one that is not in a higher layer. It also fails if a \
                  replacement has no parent of its name. If no document has the labels, it goes \
                  on and inherits nothing, so that is a warning.",
    bad: &[
        POLICY,
        DEFINITION,
        example(
            "global/base.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: base
  layeringDefinition: {layer: global}
  labels: {app: web}
data: {port: 80}
---
schema: app/Chart/v1
metadata:
  name: canary
  layeringDefinition: {layer: global}
  labels: {app: web}
data: {port: 81}
",
        ),
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition:
    layer: site
    parentSelector: {app: web}
    actions: [{method: merge, path: .}]
data: {port: 8080}
",
        ),
    ],
    good: &[
        POLICY,
        DEFINITION,
        example(
            "global/base.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: base
  layeringDefinition: {layer: global}
  labels: {app: web}
data: {port: 80}
---
schema: app/Chart/v1
metadata:
  name: canary
  layeringDefinition: {layer: global}
  labels: {app: canary}
data: {port: 81}
",
        ),
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition:
    layer: site
    parentSelector: {app: web}
    actions: [{method: merge, path: .}]
data: {port: 8080}
",
        ),
    ],
    check: Check::Fault { advise: None },
};

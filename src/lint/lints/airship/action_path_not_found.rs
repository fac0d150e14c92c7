//! `action-path-not-found`: a layering action whose path does not exist.

use super::{BASE, DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Action.lint_id(),
    severity: Severity::Error,
    summary: "A layering action whose path does not exist",
    explanation: "`merge` and `replace` need a value in the document's own data, and `delete` \
                  needs one in what it inherits. Deckhand deletes the first key that has the \
                  same value as the one named; where that is another key, this is a warning.",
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
  layeringDefinition:
    layer: site
    parentSelector: {app: web}
    actions: [{method: merge, path: .ports}]
data: {port: 8080}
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
  layeringDefinition:
    layer: site
    parentSelector: {app: web}
    actions: [{method: merge, path: .port}]
data: {port: 8080}
",
        ),
    ],
    check: Check::Fault { advise: Some(super::advice::similar_name) },
};

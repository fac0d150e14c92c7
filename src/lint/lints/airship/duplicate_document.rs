//! `duplicate-document`: two documents of an Airship site with one schema and name.

use super::{BASE, DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Duplicate.lint_id(),
    severity: Severity::Error,
    summary: "Two documents of an Airship site with one schema and name",
    explanation: "Rename or remove one. To override a document of a higher layer under the same \
                  name, select it as the parent and write `replacement: true`.",
    bad: &[
        POLICY,
        DEFINITION,
        BASE,
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: base
  layeringDefinition: {layer: site}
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
data: {}
",
        ),
    ],
    check: Check::Fault { advise: None },
};

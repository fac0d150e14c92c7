//! `bad-document`: a document of an Airship site that Deckhand cannot use.

use super::{DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Document.lint_id(),
    severity: Severity::Error,
    summary: "A document of an Airship site that Deckhand cannot use",
    explanation: "Its `metadata` is malformed, its layer is not in the layering policy, or a \
                  substitution cannot be written. reclint also reports a path with a wildcard, a \
                  slice or a filter here, since it cannot follow one. These are only warnings, \
                  since Deckhand still renders the site: a document with no `schema`, name or \
                  `data`, an unknown field, a second layering policy, a `site_type` with no \
                  folder, and a list of which it writes only the first item.",
    bad: &[
        POLICY,
        DEFINITION,
        example(
            "site/lab/web.yaml",
            "\
schema: app/Chart/v1
metadata:
  name: web
  layeringDefinition: {layer: stie}
data: {}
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
data: {}
",
        ),
    ],
    check: Check::Fault { advise: Some(super::advice::similar_name) },
};

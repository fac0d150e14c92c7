//! `unmatched-pattern`: the pattern of a substitution matches nothing.

use super::{BASE, DEFINITION, POLICY};
use crate::base::fault::SiteFaultKind;
use crate::lint::prelude::*;

pub const LINT: Lint = Lint {
    id: SiteFaultKind::Pattern.lint_id(),
    severity: Severity::Warning,
    summary: "The pattern of a substitution matches nothing",
    explanation: "Deckhand goes on, so the placeholder stays in the rendered document. If there \
                  is no text at the path at all, it fails, and this is an error.",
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
  - src: {schema: app/Chart/v1, name: base, path: .port}
    dest: {path: .url, pattern: PORT}
data: {url: 'http://web:PROT'}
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
    dest: {path: .url, pattern: PORT}
data: {url: 'http://web:PORT'}
",
        ),
    ],
    check: Check::Fault { advise: Some(super::advice::other_item) },
};

//! The lints that report the faults of Airship sites, and the two files that all their examples have.

pub mod action_path_not_found;
mod advice;
pub mod bad_document;
pub mod bad_parent;
pub mod duplicate_document;
pub mod source_not_found;
pub mod substitution_cycle;
pub mod unmatched_pattern;

use crate::lint::definition::{LintExampleFile, example};

const POLICY: LintExampleFile = example(
    "global/policy.yaml",
    "\
schema: deckhand/LayeringPolicy/v1
metadata: {schema: metadata/Control/v1, name: policy}
data: {layerOrder: [global, site]}
",
);

const DEFINITION: LintExampleFile = example(
    "site/lab/site-definition.yaml",
    "\
schema: pegleg/SiteDefinition/v1
metadata: {name: lab}
data: {site_type: small}
",
);

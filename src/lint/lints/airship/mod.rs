//! The lints that report the faults of Airship sites, and the files that their examples share.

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

const BASE: LintExampleFile = example(
    "global/base.yaml",
    "\
schema: app/Chart/v1
metadata:
  name: base
  layeringDefinition: {layer: global}
  labels: {app: web}
data: {port: 80}
",
);

//! The table of lints. Each has one file, with its id, severity, explanation, examples and check.
//!
//! To add one, write its file and name it here. Its examples then run as a test, and
//! `reclint rules --format markdown` puts it into `docs/lints.md`.

pub(super) mod airship;
mod bad_structure;
mod class_cycle;
pub(super) mod class_not_found;
mod constant_changed;
mod copied_number;
mod duplicate_include;
pub(super) mod duplicate_key;
mod folded_list;
mod foreign_cluster_class;
mod foreign_cluster_name;
mod invisible_character;
mod literal_prefix;
pub(super) mod malformed_reference;
mod merge_conflict;
pub(super) mod misplaced_key;
mod misplaced_param;
pub(super) mod misspelt_key;
pub(super) mod misspelt_param;
pub(super) mod misspelt_reference;
mod nameless_node;
pub(super) mod open_reference;
pub(super) mod redundant_override;
pub(super) mod ref_not_found;
mod reference_cycle;
mod reference_in_key;
mod stray_quote;
mod unknown_section;
pub(super) mod unread_key;
pub(super) mod unresolved_reference;
pub(super) mod unused_class;
pub(super) mod unused_param;
mod yaml_syntax;
mod yaml_typing;

use super::Lint;

/// In the order in which they are listed to users.
pub const LINTS: &[Lint] = &[
    yaml_syntax::LINT,
    bad_structure::LINT,
    class_not_found::LINT,
    class_cycle::LINT,
    unresolved_reference::LINT,
    open_reference::LINT,
    reference_cycle::LINT,
    merge_conflict::LINT,
    constant_changed::LINT,
    duplicate_key::LINT,
    unknown_section::LINT,
    malformed_reference::LINT,
    reference_in_key::LINT,
    misplaced_param::LINT,
    misspelt_param::LINT,
    misspelt_reference::LINT,
    misspelt_key::LINT,
    misplaced_key::LINT,
    copied_number::LINT,
    stray_quote::LINT,
    folded_list::LINT,
    foreign_cluster_class::LINT,
    foreign_cluster_name::LINT,
    nameless_node::LINT,
    ref_not_found::LINT,
    duplicate_include::LINT,
    literal_prefix::LINT,
    yaml_typing::LINT,
    invisible_character::LINT,
    airship::bad_document::LINT,
    airship::duplicate_document::LINT,
    airship::bad_parent::LINT,
    airship::action_path_not_found::LINT,
    airship::source_not_found::LINT,
    airship::unmatched_pattern::LINT,
    airship::substitution_cycle::LINT,
    unread_key::LINT,
    unused_param::LINT,
    unused_class::LINT,
    redundant_override::LINT,
];

pub(super) fn by_id(id: &str) -> Option<&'static Lint> {
    LINTS.iter().find(|lint| lint.id == id)
}

//! The engines for reclass models, and every way in which they differ. Each field is read at the
//! place where it matters, and no other code asks which engine a model has.
//!
//! The comment of a field says first what kapicorp-reclass does, and then who does otherwise.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DialectName {
    /// kapicorp-reclass 2.0.0, which Kapitan runs by default
    Kapicorp,
    /// salt-formulas/reclass 1.7.0, which Debian ships
    SaltFormulas,
    /// reclass-rs 0.11, which Commodore runs, and Kapitan on request
    ReclassRs,
}

impl DialectName {
    pub fn dialect(self) -> &'static Dialect {
        match self {
            DialectName::Kapicorp => &Dialect::KAPICORP,
            DialectName::SaltFormulas => &Dialect::SALT_FORMULAS,
            DialectName::ReclassRs => &Dialect::RECLASS_RS,
        }
    }
}

/// Which types unquoted text has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YamlVersion {
    /// As PyYAML reads it: `yes` is true, and `0644` is 420.
    V1_1,
    /// As serde_yaml reads it: both are strings, and `1e3` is a number.
    V1_2,
}

/// Which earlier layers a reference in the name of a class can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassNameSight {
    AllEarlierLayers,
    /// Those that the including file has brought in, or else the node's finished includes.
    OwnIncludesOrNode,
}

/// Which application `~app` removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApplicationRemoval {
    AnyEarlier,
    /// Only one that the file itself has brought in.
    OwnIncludes,
    /// An earlier one, or else the next one that is added.
    EarlierOrNext,
}

#[derive(Debug, PartialEq)]
pub struct Dialect {
    /// As `--dialect` spells it.
    pub name: &'static str,

    // Settings
    /// The marks, the `allow_*` flags, `strict_constant_parameters`, `automatic_parameters` and
    /// `default_environment` can be set. reclass-rs passes over them.
    pub has_all_settings: bool,
    /// `reclass_rs_compat_flags` is read only by reclass-rs.
    pub has_compat_flags: bool,
    /// `scalar_parameters` is read only by salt-formulas.
    pub has_scalar_parameters: bool,
    /// A setting that is a list may be null, or one string. reclass-rs refuses that.
    pub has_loose_settings: bool,
    /// A class mapping is split as a shell would, and has `\1`. reclass-rs splits it at spaces, and
    /// has `\\1` and `${1}`.
    pub mappings_are_shell_words: bool,
    /// `ignore_class_notfound_regexp` must match at the start of a name. In reclass-rs, anywhere.
    pub anchors_missing_class_patterns: bool,

    // Files
    pub yaml: YamlVersion,
    /// An anchor that is defined twice is an error. In reclass-rs the later one counts from there on.
    pub refuses_reused_anchors: bool,
    /// `'<<'` in quotes is a plain key. In reclass-rs it merges too.
    pub quotes_disarm_merge_key: bool,
    /// The last of two equal keys wins. reclass-rs refuses the file.
    pub allows_duplicate_keys: bool,
    /// A byte order mark is skipped. In reclass-rs it indents the first line.
    pub skips_byte_order_mark: bool,
    /// A section may be `null`, and a list of names may be a map or a string. reclass-rs takes only
    /// a list, but any scalar in it as a name.
    pub has_loose_sections: bool,
    /// A class name with a space or a slash is refused. reclass-rs just does not find it.
    pub checks_class_names: bool,
    /// `exports`, `environment` and `$[…]` have a meaning. reclass-rs passes over them.
    pub has_queries: bool,
    /// `nodes/web/init.yml` and `classes/init.yml` are called `init`. In reclass-rs each has the
    /// name of its folder, which for that class is empty.
    pub init_is_a_name: bool,

    // Keys
    /// Merging makes a string of a key such as `80`. In reclass-rs it stays a number, which no
    /// reference finds.
    pub makes_keys_strings: bool,
    /// An empty key crashes the merge. reclass-rs allows it.
    pub crashes_on_empty_key: bool,
    /// `~key` and `=key` keep their prefix inside a list and under `~parent`. reclass-rs removes
    /// every prefix.
    pub keeps_prefixes_in_unmerged_maps: bool,
    /// `~key` replaces all earlier layers. In reclass-rs, after `key` in the same map, it replaces
    /// only that.
    pub override_reaches_past_own_map: bool,
    /// A map that comes by reference has lost its `~` and `=`. In reclass-rs they still act.
    pub references_drop_prefixes: bool,

    // Merging
    /// Null on top of a list or a map is a conflict, unless a setting allows it. reclass-rs always
    /// allows it.
    pub null_conflicts_with_collections: bool,
    /// The layers that `~key` replaces are still rendered and merged. reclass-rs drops them unseen.
    pub renders_replaced_layers: bool,
    /// Only a missing reference is forgiven in an overwritten layer. reclass-rs forgives a cycle or a
    /// bad default too.
    pub forgives_only_missing_keys: bool,
    /// It is forgiven if the key ends up a scalar. In reclass-rs, if the next layer is one.
    pub forgives_by_final_value: bool,
    /// The layers of a key in a copied map join those of the copy, and the order of the keys decides
    /// what a reference finds. reclass-rs resolves each value by itself.
    pub resolves_in_place: bool,
    pub application_removal: ApplicationRemoval,

    // References
    /// `${a:b::default}` is a path with an empty name. In reclass-rs it has a default.
    pub has_reference_defaults: bool,
    /// `\:` in a path does not divide it. In reclass-rs it does.
    pub escapes_delimiter: bool,
    /// A string with a reference has its tabs made into spaces. reclass-rs keeps them.
    pub expands_tabs: bool,
    /// A reference may lead through an item of a list. In reclass-rs that is an error.
    pub references_enter_lists: bool,
    /// Null, a float, a list or a map inside a string is spelt as in Python. reclass-rs writes JSON.
    pub spells_values_as_python: bool,
    /// The references in such a list or map are resolved. reclass-rs leaves them if it has one layer.
    pub resolves_collections_in_text: bool,
    /// A query lists nodes in the order of their files. salt-formulas sorts them.
    pub lists_nodes_in_file_order: bool,
    /// One `+AllEnvs` widens all queries of a node. salt-formulas judges each by itself.
    pub queries_share_one_inventory: bool,

    // Class names
    pub class_name_sight: ClassNameSight,
    /// A reference in a class name can read a key that has several layers. In salt-formulas it
    /// cannot.
    pub class_names_read_merged_keys: bool,
    /// In the class name `c.${k}`, a reference that `k` itself holds stays unresolved. reclass-rs
    /// resolves it.
    pub class_names_follow_one_reference: bool,
    /// Each dot of a relative name drops one part of the file's name. In reclass-rs it drops one
    /// part of its path, which may have dots.
    pub relative_names_count_dots: bool,

    // `_reclass_:name`
    /// `short` is the last part of a node's name. In salt-formulas it is the first.
    pub short_name_is_last_part: bool,
    /// It has `path` and `parts`. In salt-formulas it has neither.
    pub name_has_path_and_parts: bool,
    /// Its parts are divided by dots. In reclass-rs they are the folders of a composed name.
    pub name_parts_are_dotted: bool,
}

impl Dialect {
    pub const KAPICORP: Dialect = Dialect {
        name: "kapicorp",
        has_all_settings: true,
        has_loose_settings: true,
        has_compat_flags: false,
        has_scalar_parameters: false,
        mappings_are_shell_words: true,
        anchors_missing_class_patterns: true,
        yaml: YamlVersion::V1_1,
        refuses_reused_anchors: true,
        quotes_disarm_merge_key: true,
        allows_duplicate_keys: true,
        skips_byte_order_mark: true,
        has_loose_sections: true,
        checks_class_names: true,
        has_queries: true,
        init_is_a_name: true,
        makes_keys_strings: true,
        crashes_on_empty_key: true,
        keeps_prefixes_in_unmerged_maps: true,
        override_reaches_past_own_map: true,
        references_drop_prefixes: true,
        null_conflicts_with_collections: true,
        renders_replaced_layers: true,
        forgives_only_missing_keys: true,
        forgives_by_final_value: true,
        resolves_in_place: true,
        application_removal: ApplicationRemoval::AnyEarlier,
        has_reference_defaults: false,
        escapes_delimiter: true,
        expands_tabs: true,
        references_enter_lists: true,
        spells_values_as_python: true,
        resolves_collections_in_text: true,
        lists_nodes_in_file_order: true,
        queries_share_one_inventory: true,
        class_name_sight: ClassNameSight::AllEarlierLayers,
        class_names_read_merged_keys: true,
        class_names_follow_one_reference: true,
        relative_names_count_dots: true,
        short_name_is_last_part: true,
        name_has_path_and_parts: true,
        name_parts_are_dotted: true,
    };

    pub const SALT_FORMULAS: Dialect = Dialect {
        name: "salt-formulas",
        has_scalar_parameters: true,
        application_removal: ApplicationRemoval::OwnIncludes,
        lists_nodes_in_file_order: false,
        queries_share_one_inventory: false,
        class_name_sight: ClassNameSight::OwnIncludesOrNode,
        class_names_read_merged_keys: false,
        short_name_is_last_part: false,
        name_has_path_and_parts: false,
        ..Dialect::KAPICORP
    };

    pub const RECLASS_RS: Dialect = Dialect {
        name: "reclass-rs",
        has_all_settings: false,
        has_loose_settings: false,
        has_compat_flags: true,
        mappings_are_shell_words: false,
        anchors_missing_class_patterns: false,
        yaml: YamlVersion::V1_2,
        refuses_reused_anchors: false,
        quotes_disarm_merge_key: false,
        allows_duplicate_keys: false,
        skips_byte_order_mark: false,
        has_loose_sections: false,
        checks_class_names: false,
        has_queries: false,
        init_is_a_name: false,
        makes_keys_strings: false,
        crashes_on_empty_key: false,
        keeps_prefixes_in_unmerged_maps: false,
        override_reaches_past_own_map: false,
        references_drop_prefixes: false,
        null_conflicts_with_collections: false,
        renders_replaced_layers: false,
        forgives_only_missing_keys: false,
        forgives_by_final_value: false,
        resolves_in_place: false,
        application_removal: ApplicationRemoval::EarlierOrNext,
        has_reference_defaults: true,
        escapes_delimiter: false,
        expands_tabs: false,
        references_enter_lists: false,
        spells_values_as_python: false,
        resolves_collections_in_text: false,
        class_names_follow_one_reference: false,
        relative_names_count_dots: false,
        name_parts_are_dotted: false,
        ..Dialect::KAPICORP
    };
}

//! `reclass-config.yml`. Keys that do not affect resolving are passed over, as reclass does.

use serde::Deserialize;

use super::mapping::Mapping;
use super::{
    ClassRegex, ConfiguredFolders, Ecosystem, Field, WrittenFlag, WrittenList, WrittenText,
};
use crate::base::data::Name;
use crate::base::dialect::{Dialect, DialectName};
use crate::base::span::Problem;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::typing;

pub const RECLASS_FILE: &str = "reclass-config.yml";
/// The first that exists counts. Kapicorp's own command reads only the one with its name.
pub const RECLASS_FILES: [&str; 2] = ["kapicorp-reclass-config.yml", RECLASS_FILE];

/// Where a model keeps its files, from its root, unless its settings say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub classes: String,
    pub nodes: String,
}

#[derive(Debug)]
pub struct Reclass {
    /// Where the files are in this checkout, once `files` has looked for `configured`.
    pub layout: Layout,
    pub ecosystem: Ecosystem,
    pub configured: ConfiguredFolders,
    pub syntax: Syntax,
    pub compose_node_name: bool,
    /// The dialect's, unless a flag of reclass-rs changes it.
    pub name_parts_are_dotted: bool,
    /// Null inside a string is `None` even in a dialect that writes `null`.
    pub null_is_none: bool,
    /// A key of each node that the names of its classes can read.
    pub scalar_parameters: Option<Name>,
    pub mappings: Vec<Mapping>,
    pub mappings_match_path: bool,
    /// Missing classes that match this are skipped.
    pub ignore_not_found: Option<ClassRegex>,
    pub none_override: bool,
    pub scalar_over_list: bool,
    pub scalar_over_map: bool,
    pub list_over_scalar: bool,
    pub map_over_scalar: bool,
    pub strict_constants: bool,
    pub forgive_overwritten: bool,
    pub default_environment: String,
    pub automatic_parameters: bool,
    pub ignore_failed_node: bool,
}

type WrittenMarks = Option<WrittenList<WrittenText>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenReclass {
    default_environment: Option<WrittenText>,
    class_mappings: WrittenList<WrittenText>,
    compose_node_name: WrittenFlag,
    class_mappings_match_path: WrittenFlag,
    ignore_class_notfound: WrittenFlag,
    allow_none_override: WrittenFlag,
    allow_scalar_over_list: WrittenFlag,
    allow_scalar_over_dict: WrittenFlag,
    allow_list_over_scalar: WrittenFlag,
    allow_dict_over_scalar: WrittenFlag,
    strict_constant_parameters: WrittenFlag,
    ignore_overwritten_missing_references: WrittenFlag,
    automatic_parameters: WrittenFlag,
    inventory_ignore_failed_node: WrittenFlag,
    reference_sentinels: WrittenMarks,
    export_sentinels: WrittenMarks,
    escape_character: WrittenMarks,
    delimiter: WrittenMarks,
    dict_key_override_prefix: WrittenMarks,
    dict_key_constant_prefix: WrittenMarks,
}

/// Read apart, because it may hold anything while `ignore_class_notfound` is off.
#[derive(Deserialize)]
struct WrittenNotFound {
    #[serde(default)]
    ignore_class_notfound_regexp: WrittenList<WrittenText>,
}

/// What is known of a model before its settings are read.
pub struct ReclassDefaults<'a> {
    pub layout: &'a Layout,
    pub ecosystem: &'a Ecosystem,
    /// The user's choice.
    pub dialect: Option<DialectName>,
}

impl Reclass {
    pub fn read(file: Field<'_>, defaults: &ReclassDefaults<'_>) -> Result<Reclass, Problem> {
        let written: WrittenReclass = file.read_with_repeats()?;
        let named = defaults.dialect.or(defaults.ecosystem.dialect());
        let dialect = named.unwrap_or_else(|| dialect_shown_by(file)).dialect();
        if !dialect.has_loose_settings {
            check_lists(file, dialect)?;
        }
        let mappings = written
            .class_mappings
            .parse_each(file.field("class_mappings"), |line| Mapping::parse(line, dialect))?;
        // Some settings are read through this, since not every engine obeys them.
        let unset = WrittenReclass::default();
        let obeyed = if dialect.has_all_settings { &written } else { &unset };
        let kapitan = defaults.ecosystem.kapitan();
        let syntax = Syntax {
            dialect,
            equals_sign_is_text: kapitan.is_some(),
            has_class_wildcards: kapitan.is_some_and(|kapitan| kapitan.has_class_wildcards),
            ..obeyed.marks(file)?
        };
        let compose_node_name =
            written.compose_node_name.or(kapitan.is_some_and(|kapitan| kapitan.composes_names));
        let has_flag = |name| dialect.has_compat_flags && has_compat_flag(file, name);
        let scalar_parameters = file.field("scalar_parameters").value().as_str();

        Ok(Reclass {
            layout: defaults.layout.clone(),
            ecosystem: defaults.ecosystem.clone(),
            configured: ConfiguredFolders::read(file)?,
            ignore_not_found: written.ignore_not_found(file, dialect)?,
            syntax,
            compose_node_name,
            name_parts_are_dotted: dialect.name_parts_are_dotted
                || (compose_node_name && has_flag("composenodenameliteraldots")),
            null_is_none: has_flag("nestedreferencenullasnone"),
            scalar_parameters: scalar_parameters
                .filter(|name| dialect.has_scalar_parameters && typing::plain(name) == Ok(None))
                .map(Name::new),
            mappings,
            mappings_match_path: written.class_mappings_match_path.or(false),
            none_override: obeyed.allow_none_override.or(kapitan.is_some()),
            scalar_over_list: obeyed.allow_scalar_over_list.or(false),
            scalar_over_map: obeyed.allow_scalar_over_dict.or(false),
            list_over_scalar: obeyed.allow_list_over_scalar.or(false),
            map_over_scalar: obeyed.allow_dict_over_scalar.or(false),
            strict_constants: obeyed.strict_constant_parameters.or(true),
            forgive_overwritten: written.ignore_overwritten_missing_references.or(true),
            default_environment: obeyed.default_environment.as_deref().unwrap_or("base").to_owned(),
            automatic_parameters: obeyed.automatic_parameters.or(true),
            ignore_failed_node: written.inventory_ignore_failed_node.or(false),
        })
    }
}

/// A setting that only one engine knows shows that engine.
fn dialect_shown_by(file: Field<'_>) -> DialectName {
    let has = |name| !file.field(name).value().is_null();
    if has("reclass_rs_compat_flags") {
        DialectName::ReclassRs
    } else if has("scalar_parameters") {
        DialectName::SaltFormulas
    } else {
        DialectName::Kapicorp
    }
}

fn check_lists(file: Field<'_>, dialect: &Dialect) -> Result<(), Problem> {
    let lists = ["class_mappings", "ignore_class_notfound_regexp", "reclass_rs_compat_flags"];
    for entry in file.entries()? {
        if lists.contains(&entry.key.as_str()) && entry.value.list().is_none() {
            let message = format!("`{}` must be a list for {}", entry.key, dialect.name);
            return Err(Problem::new(entry.key_span, message));
        }
    }
    Ok(())
}

/// A flag may be spelt with dashes, with underscores or with capitals. `name` has none of them.
fn has_compat_flag(file: Field<'_>, name: &str) -> bool {
    let flags = file.field("reclass_rs_compat_flags").items();
    let mut written = flags.iter().filter_map(|flag| flag.value().as_str());
    written.any(|flag| flag.replace(['-', '_'], "").eq_ignore_ascii_case(name))
}

impl WrittenReclass {
    fn ignore_not_found(
        &self,
        file: Field<'_>,
        dialect: &Dialect,
    ) -> Result<Option<ClassRegex>, Problem> {
        if !self.ignore_class_notfound.or(false) {
            return Ok(None);
        }
        let written: WrittenNotFound = file.read_with_repeats()?;
        let texts = written.ignore_class_notfound_regexp;
        let field = file.field("ignore_class_notfound_regexp");
        // reclass joins them into one, so flags and the numbers of groups reach across them.
        let sources: Vec<&str> = texts.items.iter().map(|text| &**text).collect();
        let compile = if dialect.anchors_missing_class_patterns {
            ClassRegex::of_python
        } else {
            ClassRegex::unanchored
        };
        let joined = compile(&sources.join("|"));
        if joined.is_err() {
            texts.parse_each(field, |text| compile(text))?;
        }
        field.blame(joined).map(Some)
    }

    fn marks(&self, file: Field<'_>) -> Result<Syntax, Problem> {
        let mut syntax = Syntax::default();
        let sentinels = [&mut syntax.open, &mut syntax.close];
        set_marks(file.field("reference_sentinels"), &self.reference_sentinels, sentinels)?;
        let sentinels = [&mut syntax.query_open, &mut syntax.query_close];
        set_marks(file.field("export_sentinels"), &self.export_sentinels, sentinels)?;
        set_marks(file.field("escape_character"), &self.escape_character, [&mut syntax.escape])?;
        set_marks(file.field("delimiter"), &self.delimiter, [&mut syntax.delimiter])?;
        let prefix = [&mut syntax.override_prefix];
        set_marks(file.field("dict_key_override_prefix"), &self.dict_key_override_prefix, prefix)?;
        let prefix = [&mut syntax.constant_prefix];
        set_marks(file.field("dict_key_constant_prefix"), &self.dict_key_constant_prefix, prefix)?;
        Ok(syntax)
    }
}

/// Fills `slots` with the marks that were read from `field`, if there are any.
fn set_marks<const N: usize>(
    field: Field<'_>,
    given: &WrittenMarks,
    slots: [&mut String; N],
) -> Result<(), Problem> {
    let Some(marks) = given else { return Ok(()) };
    if marks.items.len() != N || marks.items.iter().any(|mark| mark.is_empty()) {
        let what = if N == 1 { "a mark" } else { "a list of two marks" };
        return Err(field.named_problem(format!("must be {what}, not empty")));
    }
    for (slot, mark) in slots.into_iter().zip(&marks.items) {
        *slot = mark.to_string();
    }
    Ok(())
}

//! `reclass-config.yml`. Keys that do not affect resolving are passed over, as reclass does.

use serde::Deserialize;

use super::mapping::Mapping;
use super::{ClassRegex, ConfiguredFolders, Field, WrittenFlag, WrittenList, WrittenText};
use crate::base::span::Problem;
use crate::syntax::reference::Syntax;

pub const RECLASS_FILE: &str = "reclass-config.yml";
/// The first that exists counts. Kapicorp's own command reads only the one with its name.
pub const RECLASS_FILES: [&str; 2] = ["kapicorp-reclass-config.yml", RECLASS_FILE];

/// Where a model keeps its files, from its root, unless its settings say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub classes: String,
    pub nodes: String,
    pub kapitan: bool,
}

#[derive(Debug)]
pub struct Reclass {
    /// Where the files are in this checkout, once `files` has looked for `configured`.
    pub layout: Layout,
    pub configured: ConfiguredFolders,
    pub syntax: Syntax,
    pub compose_node_name: bool,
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

impl Reclass {
    pub fn read(file: Field<'_>, usual: &Layout) -> Result<Reclass, Problem> {
        let written: WrittenReclass = file.read_with_repeats()?;
        let mappings = written
            .class_mappings
            .parse_each(file.field("class_mappings"), |line| Mapping::parse(line))?;

        Ok(Reclass {
            layout: usual.clone(),
            configured: ConfiguredFolders::read(file)?,
            ignore_not_found: written.ignore_not_found(file)?,
            syntax: written.syntax(file)?,
            compose_node_name: written.compose_node_name.or(false),
            mappings,
            mappings_match_path: written.class_mappings_match_path.or(false),
            none_override: written.allow_none_override.or(usual.kapitan),
            scalar_over_list: written.allow_scalar_over_list.or(false),
            scalar_over_map: written.allow_scalar_over_dict.or(false),
            list_over_scalar: written.allow_list_over_scalar.or(false),
            map_over_scalar: written.allow_dict_over_scalar.or(false),
            strict_constants: written.strict_constant_parameters.or(true),
            forgive_overwritten: written.ignore_overwritten_missing_references.or(true),
            default_environment: written
                .default_environment
                .as_deref()
                .unwrap_or("base")
                .to_owned(),
            automatic_parameters: written.automatic_parameters.or(true),
            ignore_failed_node: written.inventory_ignore_failed_node.or(false),
        })
    }
}

impl WrittenReclass {
    fn ignore_not_found(&self, file: Field<'_>) -> Result<Option<ClassRegex>, Problem> {
        if !self.ignore_class_notfound.or(false) {
            return Ok(None);
        }
        let written: WrittenNotFound = file.read_with_repeats()?;
        let texts = written.ignore_class_notfound_regexp;
        let field = file.field("ignore_class_notfound_regexp");
        // reclass joins them into one, so flags and the numbers of groups reach across them.
        let sources: Vec<&str> = texts.items.iter().map(|text| &**text).collect();
        let joined = ClassRegex::of_python(&sources.join("|"));
        if joined.is_err() {
            texts.parse_each(field, |text| ClassRegex::of_python(text))?;
        }
        field.blame(joined).map(Some)
    }

    fn syntax(&self, file: Field<'_>) -> Result<Syntax, Problem> {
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

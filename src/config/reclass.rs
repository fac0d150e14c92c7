//! `reclass-config.yml`. Keys that do not affect resolving are passed over, as reclass does.

use serde::Deserialize;

use super::mapping::Mapping;
use super::project::parse_regexes;
use super::{ClassRegex, Deferred, Field, OtherKeys, Spanned};
use crate::base::span::Problem;
use crate::syntax::reference::Syntax;

pub const RECLASS_FILE: &str = "reclass-config.yml";

/// Where a model keeps its files, from its root, unless its settings say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub classes: String,
    pub nodes: String,
    pub kapitan: bool,
}

#[derive(Debug)]
pub struct Reclass {
    pub layout: Layout,
    pub syntax: Syntax,
    pub compose_node_name: bool,
    pub mappings: Vec<Mapping>,
    pub mappings_match_path: bool,
    /// Missing classes that match one of these are skipped.
    pub ignore_not_found: Vec<ClassRegex>,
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

type WrittenMarks = Option<Spanned<Vec<String>>>;

#[derive(Deserialize)]
struct WrittenReclass {
    inventory_base_uri: Option<String>,
    classes_uri: Option<String>,
    nodes_uri: Option<String>,
    default_environment: Option<String>,
    #[serde(default)]
    class_mappings: Vec<Mapping>,
    /// Deferred, because it may hold anything while `ignore_class_notfound` is off.
    ignore_class_notfound_regexp: Option<Deferred<Vec<String>>>,
    compose_node_name: Option<bool>,
    class_mappings_match_path: Option<bool>,
    ignore_class_notfound: Option<bool>,
    allow_none_override: Option<bool>,
    allow_scalar_over_list: Option<bool>,
    allow_scalar_over_dict: Option<bool>,
    allow_list_over_scalar: Option<bool>,
    allow_dict_over_scalar: Option<bool>,
    strict_constant_parameters: Option<bool>,
    ignore_overwritten_missing_references: Option<bool>,
    automatic_parameters: Option<bool>,
    inventory_ignore_failed_node: Option<bool>,
    reference_sentinels: WrittenMarks,
    export_sentinels: WrittenMarks,
    escape_character: WrittenMarks,
    delimiter: WrittenMarks,
    dict_key_override_prefix: WrittenMarks,
    dict_key_constant_prefix: WrittenMarks,
}

impl Reclass {
    pub fn read(file: Field<'_>, usual: &Layout) -> Result<Reclass, Problem> {
        let written: WrittenReclass = file.with_other_keys(OtherKeys::Ignored).read()?;
        let base = written.inventory_base_uri.as_deref();
        Ok(Reclass {
            layout: Layout {
                classes: folder(base, written.classes_uri.as_deref(), &usual.classes),
                nodes: folder(base, written.nodes_uri.as_deref(), &usual.nodes),
                kapitan: usual.kapitan,
            },
            ignore_not_found: written.ignore_not_found(file)?,
            syntax: written.syntax()?,
            compose_node_name: written.compose_node_name.unwrap_or(false),
            mappings: written.class_mappings,
            mappings_match_path: written.class_mappings_match_path.unwrap_or(false),
            none_override: written.allow_none_override.unwrap_or(usual.kapitan),
            scalar_over_list: written.allow_scalar_over_list.unwrap_or(false),
            scalar_over_map: written.allow_scalar_over_dict.unwrap_or(false),
            list_over_scalar: written.allow_list_over_scalar.unwrap_or(false),
            map_over_scalar: written.allow_dict_over_scalar.unwrap_or(false),
            strict_constants: written.strict_constant_parameters.unwrap_or(true),
            forgive_overwritten: written.ignore_overwritten_missing_references.unwrap_or(true),
            default_environment: written.default_environment.unwrap_or("base".to_owned()),
            automatic_parameters: written.automatic_parameters.unwrap_or(true),
            ignore_failed_node: written.inventory_ignore_failed_node.unwrap_or(false),
        })
    }
}

impl WrittenReclass {
    fn ignore_not_found(&self, file: Field<'_>) -> Result<Vec<ClassRegex>, Problem> {
        if self.ignore_class_notfound != Some(true) {
            return Ok(Vec::new());
        }
        let texts: Vec<Spanned<String>> = match &self.ignore_class_notfound_regexp {
            Some(texts) => file.find(texts, "ignore_class_notfound_regexp")?.read()?,
            None => Vec::new(),
        };
        if texts.is_empty() {
            let any_class = "".parse().map_err(|message: String| file.problem(message))?;
            return Ok(vec![any_class]);
        }
        parse_regexes(&texts)
    }

    fn syntax(&self) -> Result<Syntax, Problem> {
        let mut syntax = Syntax::default();
        let sentinels = [&mut syntax.open, &mut syntax.close];
        set_marks("reference_sentinels", &self.reference_sentinels, sentinels)?;
        let sentinels = [&mut syntax.query_open, &mut syntax.query_close];
        set_marks("export_sentinels", &self.export_sentinels, sentinels)?;
        set_marks("escape_character", &self.escape_character, [&mut syntax.escape])?;
        set_marks("delimiter", &self.delimiter, [&mut syntax.delimiter])?;
        let prefix = [&mut syntax.override_prefix];
        set_marks("dict_key_override_prefix", &self.dict_key_override_prefix, prefix)?;
        let prefix = [&mut syntax.constant_prefix];
        set_marks("dict_key_constant_prefix", &self.dict_key_constant_prefix, prefix)?;
        Ok(syntax)
    }
}

/// Fills `slots` with the marks that are given for `key`, if there are any.
fn set_marks<const N: usize>(
    key: &str,
    given: &WrittenMarks,
    slots: [&mut String; N],
) -> Result<(), Problem> {
    let Some(marks) = given else { return Ok(()) };
    if marks.value.len() != N || marks.value.iter().any(String::is_empty) {
        let what = if N == 1 { "a mark" } else { "a list of two marks" };
        return Err(marks.problem(format!("`{key}` must be {what}, not empty")));
    }
    for (slot, mark) in slots.into_iter().zip(&marks.value) {
        slot.clone_from(mark);
    }
    Ok(())
}

/// The folder of classes or of nodes, from `inventory_base_uri` and its own setting.
fn folder(base: Option<&str>, own: Option<&str>, usual: &str) -> String {
    let path = match (base, own) {
        (None, None) => return usual.to_owned(),
        (Some(base), None) => format!("{base}/{}", usual.trim_start_matches("inventory/")),
        (Some(base), Some(own)) if !own.starts_with('/') => format!("{base}/{own}"),
        (_, Some(own)) => own.to_owned(),
    };
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

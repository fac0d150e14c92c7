//! `reclass-config.yml`. Keys that do not affect resolving are passed over, as reclass does.

use regex::Regex;

use super::mapping::Mapping;
use super::{Field, Fields, parse_regex};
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
    pub ignore_not_found: Vec<Regex>,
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

impl Reclass {
    pub fn read(file: Field<'_>, usual: &Layout) -> Result<Reclass, Problem> {
        let fields = file.open_fields()?;
        let base = fields.text("inventory_base_uri")?;
        let folder = |key, usual: &str| -> Result<String, Problem> {
            let path = match (&base, fields.text(key)?) {
                (None, None) => return Ok(usual.to_owned()),
                (Some(base), None) => format!("{base}/{}", usual.trim_start_matches("inventory/")),
                (Some(base), Some(own)) if !own.starts_with('/') => format!("{base}/{own}"),
                (_, Some(own)) => own,
            };
            let parts: Vec<&str> =
                path.split('/').filter(|part| !["", "."].contains(part)).collect();
            Ok(format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/")))
        };
        let patterns = "ignore_class_notfound_regexp";
        let ignore_not_found = match fields.flag("ignore_class_notfound", false)? {
            false => Vec::new(),
            true if fields.texts(patterns)?.is_empty() => parse_regex("").into_iter().collect(),
            true => fields.list(patterns, parse_regex)?,
        };
        Ok(Reclass {
            layout: Layout {
                classes: folder("classes_uri", &usual.classes)?,
                nodes: folder("nodes_uri", &usual.nodes)?,
                kapitan: usual.kapitan,
            },
            syntax: syntax(fields)?,
            compose_node_name: fields.flag("compose_node_name", false)?,
            mappings: fields.list("class_mappings", Mapping::parse)?,
            mappings_match_path: fields.flag("class_mappings_match_path", false)?,
            ignore_not_found,
            none_override: fields.flag("allow_none_override", usual.kapitan)?,
            scalar_over_list: fields.flag("allow_scalar_over_list", false)?,
            scalar_over_map: fields.flag("allow_scalar_over_dict", false)?,
            list_over_scalar: fields.flag("allow_list_over_scalar", false)?,
            map_over_scalar: fields.flag("allow_dict_over_scalar", false)?,
            strict_constants: fields.flag("strict_constant_parameters", true)?,
            forgive_overwritten: fields.flag("ignore_overwritten_missing_references", true)?,
            default_environment: fields.text("default_environment")?.unwrap_or("base".to_owned()),
            automatic_parameters: fields.flag("automatic_parameters", true)?,
            ignore_failed_node: fields.flag("inventory_ignore_failed_node", false)?,
        })
    }
}

fn syntax(fields: Fields<'_>) -> Result<Syntax, Problem> {
    let mut syntax = Syntax::default();
    let marks = [
        ("reference_sentinels", vec![&mut syntax.open, &mut syntax.close]),
        ("export_sentinels", vec![&mut syntax.query_open, &mut syntax.query_close]),
        ("escape_character", vec![&mut syntax.escape]),
        ("delimiter", vec![&mut syntax.delimiter]),
        ("dict_key_override_prefix", vec![&mut syntax.override_prefix]),
        ("dict_key_constant_prefix", vec![&mut syntax.constant_prefix]),
    ];
    for (key, slots) in marks {
        let Some(field) = fields.get(key).filter(|field| !field.node.is_null()) else { continue };
        let given = fields.texts(key)?;
        if given.len() != slots.len() || given.iter().any(String::is_empty) {
            let what = if slots.len() == 1 { "a mark" } else { "a list of two marks" };
            return Err(field.problem(format!("`{key}` must be {what}, not empty")));
        }
        slots.into_iter().zip(given).for_each(|(slot, mark)| *slot = mark);
    }
    Ok(syntax)
}

//! The step `add-include`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Field, WrittenChoice, WrittenText, present};
use crate::model::{Document, File};
use crate::rules::{ClassPattern, End};
use crate::syntax::yaml::Node;

/// Adds an include beside another, or at one end of `classes`.
///
/// ```yaml
/// - add-include: time.monitoring
///   after: time.client
/// # Before: classes: [time.client, web]
/// # After:  classes: [time.client, time.monitoring, web]
/// ```
#[derive(Clone)]
pub struct AddInclude {
    /// Its wildcards stand for what the anchor matches.
    pub class: ClassPattern,
    /// With none, the class goes to one end of the list.
    pub anchor: Option<ClassPattern>,
    /// The end of the list, or the side of the anchor that faces it.
    pub end: End,
    has_paths: bool,
}

impl AddInclude {
    /// Whether a file is meant if there is no anchor. With no `paths`, only nodes are: in every
    /// class, the include would come in at the bottom of each node, wherever `at` puts it.
    pub fn is_for(&self, file: &File) -> bool {
        file.is_node() || (file.is_class() && self.has_paths)
    }

    /// The include beside which the new one goes if there is no anchor.
    pub fn end_of<'d>(&self, document: &'d Document) -> Option<&'d Node> {
        let items = document.section("classes")?.items();
        if self.end == End::Last { items.last() } else { items.first() }
    }
}

/// Adds an include beside another, or at one end of `classes`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAddInclude {
    /// The class to add. `*`, `$1`, `$2`, … stand for what `after` or `before` matches.
    add_include: WrittenText,
    /// The include that it follows. Give one of `after`, `before` and `at`.
    #[serde(default, deserialize_with = "present")]
    after: Option<WrittenText>,
    /// The include that it precedes.
    #[serde(default, deserialize_with = "present")]
    before: Option<WrittenText>,
    /// Its place in `classes` of each file in `paths`, or with no `paths` of each node.
    #[serde(default, deserialize_with = "present")]
    at: Option<WrittenChoice<End>>,
}

impl WrittenAddInclude {
    pub(super) fn check(self, step: Field<'_>) -> Result<AddInclude, Problem> {
        let verb = step.field("add-include");
        let added = verb.blame(ClassPattern::parse(&self.add_include))?;
        let anchor = match (&self.after, &self.before, &self.at) {
            (Some(after), None, None) => {
                Some(step.field("after").blame(ClassPattern::parse(after))?)
            }
            (None, Some(before), None) => {
                Some(step.field("before").blame(ClassPattern::parse(before))?)
            }
            (None, None, Some(_)) => None,
            _ => return Err(verb.problem("`add-include` needs one of `after`, `before` and `at`")),
        };

        let class = match &anchor {
            Some(anchor) => verb.blame(added.filled_from(anchor))?,
            None if added.needs_filling() => {
                return Err(verb.problem(
                    "with `at`, `add-include` takes one class: only `after` or `before` can fill \
                     a wildcard",
                ));
            }
            None => added,
        };
        let end = match self.at {
            Some(end) => end.0,
            None if self.after.is_some() => End::Last,
            None => End::First,
        };
        Ok(AddInclude { class, anchor, end, has_paths: !step.field("paths").items().is_empty() })
    }
}

//! `misplaced-param`: `_params`, or `_param` at the wrong depth.

use foldhash::HashSet;

use crate::analysis::index::mentions;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, FileId};
use crate::lint::params::PARAM;
use crate::lint::prelude::*;
use crate::syntax::yaml::Node;

pub const LINT: Lint = Lint {
    id: "misplaced-param",
    severity: Severity::Warning,
    summary: "`_params`, or `_param` at the wrong depth",
    explanation: "`${_param:x}` reads only the `_param` that is directly under `parameters`. \
                  Values anywhere else are not found, and readers get a default or fail. A block \
                  that some reference does read is fine.",
    bad: &[example("classes/web.yml", "parameters:\n  nginx:\n    _param:\n      port: 80\n")],
    good: &[example("classes/web.yml", "parameters:\n  _param:\n    port: 80\n")],
    check: Check::ClassOrNode(check),
};

const PLURAL: &str = "_params";

/// What people write directly under `parameters` where they mean `_param`.
const SLIPS: [&str; 5] = [PLURAL, "__param", "_parm", "_parms", "_Param"];

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let Some(data) = &linted.document.data else { return found };
    let (slips, param) = (SLIPS.map(Name::new), Name::new(PARAM));
    let may_have_one = |map: &Node| {
        let is_top = std::ptr::eq(map.entries(), data.entries());
        let mut names = map.entries().iter().map(|entry| entry.key);
        names.any(|name| slips.contains(&name) || (name == param && !is_top))
    };
    linted.each_in_data(may_have_one, |parent, map| {
        for entry in map.entries().iter().filter(|entry| entry.value.map().is_some()) {
            let key = Key(parent.to_vec()).child(entry.key.plain());
            if let Some(help) = help_if_misplaced(data, &key)
                && !is_read(linted, &key)
            {
                let message = format!("`{key}` is not where `${{_param:…}}` looks");
                let mut finding = LINT.finding(linted.place(entry.key_span), message).about(key);
                finding.help = Some(help);
                found.push(finding);
            }
        }
    });
    found
}

fn help_if_misplaced(data: &Node, key: &[Segment]) -> Option<Help> {
    let name = key.last()?.as_name()?.as_str();
    if key.len() == 1 && SLIPS.contains(&name) {
        // A second key of that name would hide the first.
        return Some(match data.field(PARAM) {
            Some(_) => Help::Advice("move its keys to the `_param` of this file".to_owned()),
            None => Help::DidYouMean(PARAM.to_owned()),
        });
    }
    if key.len() > 1 && (name == PARAM || name == PLURAL) {
        let advice = "move its keys to the `_param` directly under `parameters`";
        return Some(Help::Advice(advice.to_owned()));
    }
    None
}

/// Whether a file that shares a view with the document refers to the key.
fn is_read(linted: &LintedDocument<'_>, key: &[Segment]) -> bool {
    let layers = linted.hierarchy.containing(linted.doc).flat_map(|view| view.docs());
    let files: HashSet<FileId> = layers.filter_map(DocId::file).collect();
    files.into_iter().any(|file| mentions::has_reference_to(&linted.model()[file], key))
}

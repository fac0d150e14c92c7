//! `misspelt-param`: a `_param` that nobody reads, next to a similar name that is read.

use crate::analysis::index::{ReadNames, mentions};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::lint::diagnostic::Remedy;
use crate::lint::params;
use crate::lint::prelude::*;
use crate::lint::similar_names::SimilarNames;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;

pub const LINT: Lint = Lint {
    id: "misspelt-param",
    severity: Severity::Warning,
    summary: "A `_param` that nobody reads, next to a similar name that is read",
    explanation: "The readers get a default instead, and nothing fails. A name is similar if one \
                  of its words looks like a typo of the other's; names that differ only in digits \
                  or in a short word are not.",
    bad: &[example(
        "classes/web.yml",
        "parameters:\n  _param:\n    db_pasword: example\n  login: ${_param:db_password}\n",
    )],
    good: &[example(
        "classes/web.yml",
        "parameters:\n  _param:\n    db_password: example\n  login: ${_param:db_password}\n",
    )],
    check: Check::Views(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let read = params::read_names(hierarchy);
    let mut similar = SimilarNames::among(read.names());
    let mut found = Vec::new();
    for param in params::definitions(hierarchy) {
        if read.may_read(param.name) {
            continue;
        }
        let mut candidates = similar.to(param.name).iter().copied();
        let Some(meant) = candidates.find(|&name| is_read_near(hierarchy, &read, name, param.doc))
        else {
            continue;
        };
        let key = params::key(param.name);
        let meant_key = params::key(meant);
        let document = &hierarchy.model[param.doc];
        // One name may well be derived from a similar one, as `hosts` is from `host`.
        if document.written(&key).is_some_and(|value| reads(value, &meant_key)) {
            continue;
        }

        let message = format!("nothing reads `{key}`, but `{meant_key}` is read");
        let is_set_too = document.written(&meant_key).is_some();
        let mut finding = LINT.finding(param.place, message).about(key);
        let is_plain =
            |name: Name| name.as_str().chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        if !is_set_too && is_plain(param.name) && is_plain(meant) {
            finding.remedy = Remedy::Correction(meant_key.clone());
        }
        finding.meant_key = Some(meant_key);
        found.push(if is_set_too {
            finding.help(format!("this file sets `{meant}` too; keep the right value there"))
        } else {
            finding.did_you_mean(meant)
        });
    }

    // A class outside these views may be the reader.
    let keys: Vec<Key> = found.iter().filter_map(|finding| finding.key.clone()).collect();
    let read = mentions::in_any_path(&hierarchy.model, &Vec::from_iter(&keys));
    found.retain(|finding| !finding.key.as_ref().is_some_and(|key| read.contains(key)));
    found
}

fn reads(value: &Node, key: &Key) -> bool {
    let mut is_read = false;
    value.each_template(&mut |_, template| {
        template.each_path(&mut |path| is_read |= Key::of(path) == *key);
    });
    is_read
}

/// Whether a document that shares a view with `doc` reads the name.
fn is_read_near(hierarchy: &Hierarchy, read: &ReadNames, name: Name, doc: DocId) -> bool {
    let readers = read.readers(name);
    let mut layers = hierarchy.containing(doc).flat_map(|view| view.docs());
    layers.any(|layer| readers.binary_search(&layer).is_ok())
}

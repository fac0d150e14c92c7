//! `unresolved-reference`: a reference to a key that a node does not have.

use crate::base::data::Name;
use crate::base::fault::Cause;
use crate::base::key::Key;
use crate::base::wording;
use crate::lint::prelude::*;
use crate::model::Model;
use crate::resolve::{View, provenance};

pub const LINT: Lint = Lint {
    id: "unresolved-reference",
    severity: Severity::Error,
    summary: "A reference to a key that a node does not have",
    explanation: "Only nodes are checked, since a class may expect others to define its \
                  parameters. A node that includes an absent layer is not, since that layer may \
                  define anything. This lint also finds a reference that reads through another \
                  one before reclass has resolved it, which depends on the order of the keys.",
    bad: &[
        example(
            "classes/web.yml",
            "parameters:\n  _param:\n    address: 10.0.0.1\n  bind: ${_param:adress}\n",
        ),
        example("nodes/web01.yml", "classes:\n- web\n"),
    ],
    good: &[
        example(
            "classes/web.yml",
            "parameters:\n  _param:\n    address: 10.0.0.1\n  bind: ${_param:address}\n",
        ),
        example("nodes/web01.yml", "classes:\n- web\n"),
    ],
    check: Check::Fault { advise: Some(advise) },
};

fn advise(reported: &ReportedFault<'_>) -> Option<Help> {
    let advice = match &reported.fault.cause {
        // A fault with no key is one of an include.
        Cause::Unresolved { .. } if reported.fault.key.is_empty() => {
            "a class name sees only the classes before it, not the parameters of its own file"
        }
        Cause::Unresolved { path, .. } => return Some(advise_on_missing_key(reported, path)),
        Cause::ReadTooEarly(_) => {
            "refer to the key where the value is written, or put that key earlier"
        }
        _ => return None,
    };
    Some(Help::Advice(advice.to_owned()))
}

fn advise_on_missing_key(reported: &ReportedFault<'_>, path: &Key) -> Help {
    if reported.missing_keys == 1
        && let Some(view) = reported.view_to_search
        && let Some(meant) = close_key(reported.model, view, path)
    {
        return Help::DidYouMean(format!("${{{meant}}}"));
    }

    let first_name = path.first().map(ToString::to_string).unwrap_or_default();
    let advice = if first_name.starts_with(char::is_uppercase) {
        "write `\\${` to keep a shell variable as text"
    } else if reported.missing_keys == 1 {
        "define it in a class of these nodes"
    } else {
        "define them in a class of these nodes"
    };
    Help::Advice(advice.to_owned())
}

/// The path with its first unknown level replaced by a close name that the view has.
fn close_key(model: &Model, view: &View, path: &Key) -> Option<Key> {
    let is_unknown =
        |level: &usize| provenance::definitions(model, view, &path[..=*level]).is_empty();
    let level = (0..path.len()).find(is_unknown)?;
    let known = &path[..level];
    let written = path[level].to_string();

    let parents = view.docs().filter_map(|doc| model[doc].data.as_ref()?.get(known));
    let siblings = parents.flat_map(|parent| parent.entries()).map(|entry| entry.name.as_str());
    let meant = wording::closest(&written, siblings)?;
    // `node04` is another node, not a slip for `node03`.
    if without_digits(meant) == without_digits(&written) {
        return None;
    }
    Some(Key(known.to_vec()).child(Name::new(meant)).join(&path[level + 1..]))
}

fn without_digits(name: &str) -> String {
    name.replace(|letter: char| letter.is_ascii_digit(), "")
}

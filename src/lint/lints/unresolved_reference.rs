//! `unresolved-reference`: a reference to a key that a node does not have.

use foldhash::HashSet;

use super::open_reference;
use crate::base::data::Name;
use crate::base::fault::Cause;
use crate::base::key::Key;
use crate::base::lookalike::{self, Lookalike};
use crate::base::wording;
use crate::lint::prelude::*;
use crate::resolve::{View, provenance};
use crate::syntax::reference::{Piece, Syntax};

pub const LINT: Lint = Lint {
    id: "unresolved-reference",
    severity: Severity::Error,
    summary: "A reference to a key that a node does not have",
    explanation: "Only nodes are checked, since a class may expect others to define its \
                  parameters. A node that includes an absent layer gets `open-reference` instead. \
                  It also finds `${a:b}` where `a` is itself a reference, and reclass reads `b` \
                  before it has resolved it. That depends on the order of the keys; refer to the \
                  target of `a` directly.",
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

/// The closest name may be one that cannot be read.
const MOST_TRIED_NAMES: usize = 3;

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
    if let Some(view) = reported.view_to_search
        && let Some(help) = suggest(reported, view, path)
    {
        return help;
    }

    let first_name = path.first().map(ToString::to_string).unwrap_or_default();
    let advice = if first_name.starts_with(char::is_uppercase) {
        "write `\\${` to keep a shell variable as text"
    } else {
        open_reference::ADVICE
    };
    Help::Advice(advice.to_owned())
}

/// A reference that would resolve, or else why none can name the key that was meant.
fn suggest(reported: &ReportedFault<'_>, view: &View, path: &Key) -> Option<Help> {
    let model = &reported.hierarchy.model;
    let syntax = model.syntax();
    let is_unknown =
        |level: &usize| provenance::definitions(model, view, &path[..=*level]).is_empty();
    let level = (0..path.len()).find(is_unknown)?;
    let known = Key(path[..level].to_vec());
    let parents = view.docs().filter_map(|doc| model[doc].written(&known));
    let entries = parents.flat_map(|parent| parent.entries());
    let mut seen = HashSet::default();
    let names = entries.map(|entry| entry.name).filter(|name| seen.insert(*name));
    let mut siblings: Vec<&str> = names.map(Name::as_str).collect();

    let written = path[level].to_string();
    let rest = syntax.join_path(&path[level..]).replace('\\', "");
    if let Some(advice) = advise_on_odd_name(syntax, &siblings, &written, &rest) {
        return Some(Help::Advice(advice));
    }
    for _ in 0..MOST_TRIED_NAMES {
        let name = wording::meant_name(&written, siblings.iter().copied())
            .filter(|name| !wording::differ_only_in_digits(name, &written))?;
        let meant = known.child(Name::new(name)).join(&path[level + 1..]);
        if let Some(reference) = working_reference(reported, view, &meant) {
            return Some(Help::DidYouMean(reference));
        }
        siblings.retain(|sibling| *sibling != name);
    }
    None
}

/// `written` is the level that was not found, and `rest` is that with the levels after it.
fn advise_on_odd_name(
    syntax: &Syntax,
    siblings: &[&str],
    written: &str,
    rest: &str,
) -> Option<String> {
    let delimiter = &syntax.delimiter;
    for name in siblings {
        let is_meant = |rest: &str| rest.is_empty() || rest.starts_with(delimiter);
        if rest.strip_prefix(name).is_some_and(is_meant) && name.contains(delimiter) {
            return Some(format!(
                "no reference can name the key `{name}`, since it has `{delimiter}` in it; rename it"
            ));
        }
        if lookalike::look_alike(name, written)
            && let Some(found) = lookalike::all_in(name).next()
        {
            return Some(format!("a key looks like `{written}`, but holds {found}; mend that key"));
        }
    }
    None
}

/// The text that reads `key`, if it would resolve in place of the one that has not.
fn working_reference(reported: &ReportedFault<'_>, view: &View, key: &Key) -> Option<String> {
    let model = &reported.hierarchy.model;
    let syntax = model.syntax();
    let path = syntax.join_path(key.iter());
    let reference = syntax.reference_to(key.iter());
    let template = syntax.template(&reference);
    let is_spelt = matches!(template.pieces(), [Piece::Reference(read)] if Key::of(read) == *key);
    if !is_spelt || lookalike::all_in(&path).any(Lookalike::is_invisible) {
        return None;
    }

    // The keys of `exports` are apart from those that references read.
    let place = reported.fault.place;
    let is_own_key =
        key.overlaps(&reported.fault.key) && !model[place.doc].is_in_exports(place.span);
    // A value that needs the faulty key is open, and to read it would be a cycle.
    let mut resolver = reported.hierarchy.resolver(view);
    if is_own_key || resolver.get_by_reference(key)?.holds_open() {
        return None;
    }
    // A reference can lead through a list, but cannot end at an item.
    let ends_in_number = key.last()?.to_string().parse::<isize>().is_ok();
    if ends_in_number && !resolver.get(&key.parent())?.items().is_empty() {
        return None;
    }

    let is_in_query = place.span.of(model.text(place.doc)).contains(&syntax.query_open);
    Some(if is_in_query { format!("self{}{path}", syntax.delimiter) } else { reference })
}

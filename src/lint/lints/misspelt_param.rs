use foldhash::HashMap;
use rayon::prelude::*;

use super::params;
use super::{Check, Lint};
use crate::base::data::Name;
use crate::base::span::DocSpan;
use crate::lint::diagnostic::{Diagnostic, Severity};
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "misspelt-param",
    severity: Severity::Warning,
    summary: "A `_param` that nobody reads, next to a similar name that is read",
    explanation: "The readers get a default instead, and nothing fails. A name is similar if one of its words is a \
                  slip for the other's; names that differ only in digits or in a short word are not.",
    bad: &[(
        "classes/web.yml",
        "parameters:\n  _param:\n    db_pasword: example\n  login: ${_param:db_password}\n",
    )],
    good: &[(
        "classes/web.yml",
        "parameters:\n  _param:\n    db_password: example\n  login: ${_param:db_password}\n",
    )],
    check: Check::Views(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let (model, reads) = (&hierarchy.model, params::read_names(hierarchy));
    // Names that agree in all but one word are found without comparing every pair.
    let mut by_rest: HashMap<(&str, &str), Vec<Name>> = HashMap::default();
    for name in reads.names() {
        stretches(name.as_str()).for_each(|(rest, _)| by_rest.entry(rest).or_default().push(name));
    }
    let mut similar: HashMap<Name, Vec<Name>> = HashMap::default();
    let mut found = Vec::new();
    for (file, entry) in
        params::definitions(hierarchy).filter(|(_, entry)| !reads.may_read(entry.name))
    {
        let candidates = similar.entry(entry.name).or_insert_with(|| {
            let mut close = Vec::new();
            for ((before, after), word) in stretches(entry.name.as_str()) {
                let others = by_rest.get(&(before, after)).into_iter().flatten().take(2000);
                close.extend(others.filter(|other| {
                    is_slip(word, &other.as_str()[before.len()..other.as_str().len() - after.len()])
                }));
            }
            close.sort();
            close
        });
        let read_nearby = |name: Name| {
            hierarchy.containing(file).any(|view| {
                view.docs().any(|layer| reads.readers(name).binary_search(&layer).is_ok())
            })
        };
        let Some(meant) = candidates.iter().find(|name| read_nearby(**name)) else {
            continue;
        };
        // A class outside these views may be the reader.
        let uses = [&model.reclass().syntax.close, &model.reclass().syntax.delimiter]
            .map(|end| format!("_param{}{}{end}", model.reclass().syntax.delimiter, entry.name));
        if !model.files.par_iter().any(|other| uses.iter().any(|own| other.text().contains(own))) {
            let message =
                format!("nothing reads `_param:{}`, but `_param:{meant}` is read", entry.name);
            found.push(
                LINT.finding(model.place(DocSpan { doc: file, span: entry.key_span }), message)
                    .about(format!("_param:{meant}"))
                    .did_you_mean(meant),
            );
        }
    }
    found
}

/// Each word and each pair of neighbouring words, with the text before and after.
fn stretches(name: &str) -> impl Iterator<Item = ((&str, &str), &str)> {
    let ends: Vec<usize> =
        name.match_indices(['_', '-']).map(|(at, _)| at).chain([name.len()]).collect();
    (0..ends.len()).flat_map(|first| [(first, first), (first, first + 1)]).filter_map(
        move |(first, last)| {
            let (start, end) =
                (first.checked_sub(1).map_or(0, |before| ends[before] + 1), *ends.get(last)?);
            Some(((&name[..start], &name[end..]), &name[start..end]))
        },
    )
}

fn is_slip(written: &str, meant: &str) -> bool {
    if written.len().abs_diff(meant.len()) > 2 || written.len() > 100 {
        return false;
    }
    let [own, other] = [written, meant].map(|word| word.replace(['_', '-'], ""));
    let digits = |word: &str| word.replace(|c: char| !c.is_ascii_digit(), "");
    let one_word = !written.contains(['_', '-']) && !meant.contains(['_', '-']);
    // Two edits turn many a real word into another, unless the word is long.
    let reach = match own.len().max(other.len()) {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    own == other
        || (one_word
            && digits(&own) == digits(&other)
            && strsim::osa_distance(&own, &other) <= reach)
}

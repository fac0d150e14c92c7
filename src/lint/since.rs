//! `--since`: tells new findings from those that an earlier revision had too.

use foldhash::{HashMap, HashSet};

use crate::base::wording;
use crate::lint::diagnostic::Diagnostic;
use crate::model::Model;

/// What a check found in the revision that is compared with.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    pub model: &'a Model,
    pub diagnostics: &'a [Diagnostic],
}

/// A finding is matched by what it is about, so lines may move and files may be renamed.
pub fn keep_new(model: &Model, findings: &mut Vec<Diagnostic>, baseline: Baseline<'_>) {
    let Baseline { model: old_model, diagnostics: old_findings } = baseline;
    let paths = |model: &'_ Model| {
        model.iter().map(|(_, file)| file.path().to_string()).collect::<HashSet<String>>()
    };
    let (new_paths, old_paths) = (paths(model), paths(old_model));
    let mut unmatched: Vec<&Diagnostic> = old_findings.iter().collect();
    // Of several like findings in a file, those whose line still reads the same are the old ones.
    for by_line in [true, false] {
        let mut pool: HashMap<_, Vec<&Diagnostic>> = HashMap::default();
        unmatched.into_iter().rev().for_each(|old| {
            pool.entry(identity(old_model, old, &new_paths, by_line)).or_default().push(old)
        });
        findings.retain(|new| {
            let Some(old) =
                pool.get_mut(&identity(model, new, &old_paths, by_line)).and_then(Vec::pop)
            else {
                return true;
            };
            // An old fault is news to a node that it did not break before.
            super::is_fault(new) && new.nodes.len() > old.nodes.len()
        });
        unmatched = pool.into_values().flat_map(|left| left.into_iter().rev()).collect();
    }
}

/// A file that the other revision lacks has no path here, and is known by its line alone.
fn identity(
    model: &Model,
    finding: &Diagnostic,
    other_paths: &HashSet<String>,
    by_line: bool,
) -> (&'static str, String, Option<String>, Option<String>) {
    let file = &model[finding.place.file];
    let path = other_paths.get(file.path().as_str()).cloned();
    let line = file.lines().span(file.text(), model.line(finding.place)).of(file.text()).trim();
    let line = (by_line || path.is_none()).then(|| wording::brief(line));
    (finding.rule.as_str(), finding.subject.clone(), path, line)
}

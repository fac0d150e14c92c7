//! `--since`: tells new findings from those that an earlier revision had too.
//!
//! A finding is matched by what it is about, so lines may move and files may be renamed. Each old
//! finding accounts for one new finding at most.

use std::collections::VecDeque;

use camino::Utf8Path;
use foldhash::{HashMap, HashSet};

use super::diagnostic::Diagnostic;
use super::{Lint, lints};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::wording;
use crate::model::Model;

/// What a check found in the revision that is compared with.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    pub model: &'a Model,
    pub diagnostics: &'a [Diagnostic],
}

/// Removes the findings that the baseline has too.
pub fn keep_new(model: &Model, findings: &mut Vec<Diagnostic>, baseline: Baseline<'_>) {
    let shared_paths = shared_paths(model, baseline.model);
    let old = baseline.diagnostics;
    let mut unmatched: Vec<usize> = (0..old.len()).collect();

    // Of several like findings in a file, those whose line still reads the same are the old ones.
    for line_text in [LineText::MustAgree, LineText::MayDiffer] {
        let identify = |model, finding: &_| identity(model, finding, &shared_paths, line_text);
        let mut pool: HashMap<FindingIdentity<'_>, VecDeque<usize>> = HashMap::default();
        for position in unmatched {
            pool.entry(identify(baseline.model, &old[position])).or_default().push_back(position);
        }

        findings.retain(|new| {
            match pool.get_mut(&identify(model, new)).and_then(VecDeque::pop_front) {
                Some(position) => breaks_more_nodes(new, &old[position]),
                None => true,
            }
        });
        unmatched = pool.into_values().flatten().collect();
        unmatched.sort_unstable();
    }
}

/// An old fault is news to a node that it did not break before.
fn breaks_more_nodes(new: &Diagnostic, old: &Diagnostic) -> bool {
    let is_fault = lints::by_id(new.rule.as_str()).is_some_and(Lint::reports_faults);
    is_fault && new.nodes.len() > old.nodes.len()
}

fn shared_paths<'m>(model: &'m Model, other: &Model) -> HashSet<&'m Utf8Path> {
    let other_paths: HashSet<&Utf8Path> = other.iter().map(|(_, file)| file.path()).collect();
    model.iter().map(|(_, file)| file.path()).filter(|path| other_paths.contains(path)).collect()
}

/// Whether two findings match only if their lines read the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineText {
    MustAgree,
    MayDiffer,
}

#[derive(PartialEq, Eq, Hash)]
struct FindingIdentity<'m> {
    rule: Name,
    subject: FindingSubject,
    /// `None` for a file that only one of the revisions has.
    path: Option<&'m Utf8Path>,
    line: Option<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum FindingSubject {
    Key(Key),
    /// A finding that is about no one key is known by all that it says, which holds no line number.
    Message(String),
}

fn identity<'m>(
    model: &Model,
    finding: &Diagnostic,
    shared_paths: &HashSet<&'m Utf8Path>,
    line_text: LineText,
) -> FindingIdentity<'m> {
    let subject = match &finding.key {
        Some(key) => FindingSubject::Key(key.clone()),
        None => FindingSubject::Message(finding.message.clone()),
    };
    let file = &model[finding.place.file];
    let path = shared_paths.get(file.path()).copied();

    // A file that may have been renamed is known by the line alone.
    let mut line = None;
    if line_text == LineText::MustAgree || path.is_none() {
        let span = file.lines().span(file.text(), model.line(finding.place));
        line = Some(wording::brief(span.of(file.text()).trim()));
    }
    FindingIdentity { rule: finding.rule, subject, path, line }
}

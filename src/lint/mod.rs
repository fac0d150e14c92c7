//! The lints, and the findings of rules.

pub mod diagnostic;
mod duplicate_include;
mod duplicate_key;
mod fault_lints;
mod faults;
mod foreign_cluster_class;
mod literal_prefix;
mod malformed_reference;
mod misplaced_param;
mod misspelt_param;
mod params;
mod policies;
mod redundant_override;
mod reference_in_key;
mod rule_findings;
pub mod since;
mod unknown_section;
mod unused_class;
mod unused_param;
mod yaml_typing;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::base::span::{DocId, FileId, Place, Span};
use crate::change::{Change, PathFilter};
use crate::lint::diagnostic::{Diagnostic, Remedy, Severity};
use crate::model::{Document, File, Model};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::Rule;
use crate::syntax::yaml::Node;

pub struct Lint {
    pub id: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub bad: Example,
    pub good: Example,
    check: Check,
}

/// A whole model: paths and their text.
pub type Example = &'static [(&'static str, &'static str)];

enum Check {
    /// Found by resolving; see `faults`.
    Fault,
    /// Runs on each class and node.
    File(fn(&mut Subject<'_>)),
    /// Runs on documents too.
    AnyFile(fn(&mut Subject<'_>)),
    /// Runs once, and sees the views around the given paths.
    Views(fn(&Hierarchy) -> Vec<Diagnostic>),
    /// Runs once, and must see every view.
    Model(fn(&Hierarchy) -> Vec<Diagnostic>),
}

pub const LINTS: &[Lint] = &[
    fault_lints::YAML_SYNTAX,
    fault_lints::BAD_STRUCTURE,
    fault_lints::CLASS_NOT_FOUND,
    fault_lints::CLASS_CYCLE,
    fault_lints::UNRESOLVED_REFERENCE,
    fault_lints::REFERENCE_CYCLE,
    fault_lints::MERGE_CONFLICT,
    fault_lints::CONSTANT_CHANGED,
    duplicate_key::LINT,
    unknown_section::LINT,
    malformed_reference::LINT,
    reference_in_key::LINT,
    misplaced_param::LINT,
    misspelt_param::LINT,
    foreign_cluster_class::LINT,
    duplicate_include::LINT,
    literal_prefix::LINT,
    yaml_typing::LINT,
    unused_param::LINT,
    unused_class::LINT,
    redundant_override::LINT,
];

impl Lint {
    fn severity_in(&self, model: &Model) -> Severity {
        model.setup.project.severity(self.id, self.severity, true)
    }

    fn finding(&self, place: Place, message: String) -> Diagnostic {
        Diagnostic::new(self.id, self.severity.max(Severity::Warning), place, message)
    }
}

/// One file before one lint.
struct Subject<'a> {
    hierarchy: &'a Hierarchy,
    id: DocId,
    file_id: FileId,
    file: &'a File,
    document: &'a Document,
    root: &'a Node,
    found: &'a mut Vec<Diagnostic>,
}

impl<'a> Subject<'a> {
    fn at(&self, span: Span) -> Place {
        Place { file: self.file_id, span }
    }

    /// `parameters` and `exports`.
    fn sections(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.document.resolved_sections()
    }
}

#[derive(Default)]
pub struct Findings {
    /// Sorted by place.
    pub diagnostics: Vec<Diagnostic>,
    /// How many more lie in read-only files.
    pub read_only: usize,
}

fn is_fault(diagnostic: &Diagnostic) -> bool {
    LINTS
        .iter()
        .any(|lint| lint.id == diagnostic.rule.as_str() && matches!(lint.check, Check::Fault))
}

/// The views that a check of these paths needs.
pub fn scope(model: &Model, paths: PathFilter<'_>) -> Scope {
    let needs_all = LINTS.iter().any(|lint| {
        matches!(lint.check, Check::Model(_)) && lint.severity_in(model) != Severity::Off
    });
    if paths.admits_all() || needs_all {
        Scope::All
    } else {
        Scope::Around(model.ids(|file| paths.admits(file)))
    }
}

/// With `paths`: the findings under them, and the faults of the views that include them.
pub fn check(hierarchy: &Hierarchy, rules: &[&Rule], paths: PathFilter<'_>) -> Findings {
    let (model, project) = (&hierarchy.model, &hierarchy.model.setup.project);
    let lints: Vec<&Lint> =
        LINTS.iter().filter(|lint| lint.severity_in(model) != Severity::Off).collect();
    let wanted = |diagnostic: &Diagnostic| paths.admits(&model[diagnostic.place.file]);
    let faults = || {
        if lints.iter().any(|lint| matches!(lint.check, Check::Fault)) {
            faults::find(hierarchy, paths)
        } else {
            Default::default()
        }
    };
    let (((breaking, harmless), local), (of_views, of_rules)) = rayon::join(
        || rayon::join(faults, || check_files(hierarchy, &lints, paths)),
        || rayon::join(|| check_views(hierarchy, &lints), || rule_findings::find(hierarchy, rules)),
    );
    let others = [harmless, local, of_views, of_rules].into_iter().flatten().filter(wanted);
    let (own, foreign): (Vec<_>, Vec<_>) =
        others.partition(|diagnostic| model[diagnostic.place.file].is_writable());
    let mut diagnostics = [breaking, own].concat();
    diagnostics.retain_mut(|diagnostic| {
        let id = diagnostic.rule.as_str();
        let severity = project.severity(id, diagnostic.severity, true);
        if project.sets_severity(id) {
            diagnostic.severity = severity;
        }
        severity != Severity::Off
            && !model[diagnostic.place.file].ignores(diagnostic.place.span, diagnostic.rule)
    });
    drop_consequences(&mut diagnostics);
    diagnostics.sort_by(|a, b| {
        (a.place.file, a.place.span.start, a.rule, &a.message).cmp(&(
            b.place.file,
            b.place.span.start,
            b.rule,
            &b.message,
        ))
    });
    diagnostics.dedup_by(|a, b| (a.place, a.rule, &a.message) == (b.place, b.rule, &b.message));
    let counted = foreign.iter().filter(|diagnostic| {
        project.severity(diagnostic.rule.as_str(), Severity::Error, true) != Severity::Off
    });
    Findings { diagnostics, read_only: counted.count() }
}

fn check_files(hierarchy: &Hierarchy, lints: &[&Lint], paths: PathFilter<'_>) -> Vec<Diagnostic> {
    let files: Vec<(FileId, &File)> = hierarchy
        .model
        .iter()
        .filter(|(id, file)| hierarchy.is_used(*id) && paths.admits(file))
        .collect();
    let check = |&(id, file): &(FileId, &File)| {
        let mut found = Vec::new();
        for (doc, lint) in
            hierarchy.model.documents(id).flat_map(|doc| lints.iter().map(move |lint| (doc, lint)))
        {
            let document = &hierarchy.model[doc];
            let Some(root) = &document.root else { continue };
            let subject = &mut Subject {
                hierarchy,
                id: doc,
                file_id: id,
                file,
                document,
                root,
                found: &mut found,
            };
            match lint.check {
                Check::File(check) if !file.is_standalone() => check(subject),
                Check::AnyFile(check) => check(subject),
                _ => {}
            }
        }
        found
    };
    files.par_iter().flat_map_iter(check).collect()
}

fn check_views(hierarchy: &Hierarchy, lints: &[&Lint]) -> Vec<Diagnostic> {
    let check = |lint: &&Lint| match lint.check {
        Check::Views(check) | Check::Model(check) => check(hierarchy),
        _ => Vec::new(),
    };
    lints.par_iter().flat_map_iter(check).collect()
}

/// One slip is one finding. A misspelt name that breaks a node is reported as that, and a malformed
/// reference takes the nodes of the unresolved one that it also is.
fn drop_consequences(diagnostics: &mut Vec<Diagnostic>) {
    let is = |diagnostic: &Diagnostic, lint: &Lint| diagnostic.rule.as_str() == lint.id;
    let unresolved = diagnostics.iter().filter(|own| is(own, &fault_lints::UNRESOLVED_REFERENCE));
    let unresolved: HashSet<String> = unresolved.map(|own| own.subject.clone()).collect();
    diagnostics
        .retain(|own| !(is(own, &misspelt_param::LINT) && unresolved.contains(&own.subject)));
    let malformed: HashSet<(Place, String)> = diagnostics
        .iter()
        .filter(|own| is(own, &malformed_reference::LINT))
        .map(|own| (own.place, own.subject.clone()))
        .collect();
    let follows = |own: &mut Diagnostic| {
        is(own, &fault_lints::UNRESOLVED_REFERENCE)
            && malformed.contains(&(own.place, own.subject.clone()))
    };
    let nodes: HashMap<Place, _> =
        diagnostics.extract_if(.., follows).map(|own| (own.place, own.nodes)).collect();
    for cause in diagnostics.iter_mut().filter(|own| is(own, &malformed_reference::LINT)) {
        cause.nodes = nodes.get(&cause.place).cloned().unwrap_or_default();
    }
}

/// The safe fixes, as changes for the proof.
pub fn fixes(diagnostics: &[Diagnostic]) -> Vec<Change> {
    let mut changes = Vec::new();
    for diagnostic in diagnostics {
        if let Remedy::Fix(change) = &diagnostic.remedy {
            changes.push(Change::clone(change));
        }
    }
    changes
}

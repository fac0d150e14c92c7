//! `--since`: tells new findings from those that an earlier revision had too.
//!
//! A finding is matched by what it is about, so lines may move and files may be renamed. Each old
//! finding accounts for one new finding at most.

use std::collections::VecDeque;
use std::ptr;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::causes::has_read_only_reader;
use super::definition::Check;
use super::diagnostic::{Diagnostic, SharedCause};
use super::faults::open::OpenGroups;
use super::run::CheckedPart;
use super::{CheckRequest, Findings, Lint, causes, consequences, lints, run};
use crate::analysis::effects::ResolvedView;
use crate::analysis::index::KeyTree;
use crate::analysis::open_references::newly_open;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::FileId;
use crate::base::wording;
use crate::change::PathFilter;
use crate::model::{DocKind, File, Model};
use crate::resolve::{Hierarchy, ModelChange, revised_views};

/// The revision that is compared with.
pub struct Baseline {
    pub hierarchy: Hierarchy,
    /// If not, some of its classes are those of the working tree.
    pub is_whole: bool,
}

/// Fewer views cost little, and give the exact number of old findings.
const FEWEST_VIEWS_LEFT_OUT: usize = 200;

/// What `check` finds, without what the baseline has too.
pub fn check_since(
    hierarchy: &Hierarchy,
    request: CheckRequest<'_>,
    baseline: &Baseline,
) -> Findings {
    compare_revised(hierarchy, request, baseline, FEWEST_VIEWS_LEFT_OUT)
        .unwrap_or_else(|| compare_all(hierarchy, request, baseline))
}

/// A view that is the same in both revisions has no new fault, so it is not resolved.
///
/// `None` if all views must be compared: the baseline is not whole, too few would be left out, or an
/// unchanged file seems to have a new finding, which a view that was left out may have had before.
pub(super) fn compare_revised(
    hierarchy: &Hierarchy,
    request: CheckRequest<'_>,
    baseline: &Baseline,
    fewest_left_out: usize,
) -> Option<Findings> {
    if !baseline.is_whole {
        return None;
    }
    let earlier = &baseline.hierarchy;
    let (now, then) =
        rayon::join(|| revised_views(hierarchy, earlier), || revised_views(earlier, hierarchy));
    if hierarchy.views().len() - now.len() < fewest_left_out {
        return None;
    }
    let (now, then) = (hierarchy.part(&now), earlier.part(&then));
    // The lint of a single document looks no further than its views, and the names of classes.
    let has_same_names = hierarchy.model.has_same_names(&earlier.model);
    let is_settled = |file: FileId| has_same_names && !now.is_used(file) && !then.is_used(file);
    // Findings in read-only files are not compared, only counted in this revision.
    let mut settled_now = hierarchy.model.ids(File::is_writable);
    settled_now.retain(|&file| is_settled(file));
    let mut settled_then = earlier.model.ids(|_| true);
    settled_then.retain(|&file| is_settled(file) || !earlier.model[file].is_writable());
    let parts = RevisedParts {
        now: CheckedPart { views: &now, settled_files: &settled_now, sought_lints: None },
        then: CheckedPart { views: &then, settled_files: &settled_then, sought_lints: None },
        shares_keys: KeyTree::can_be_shared(hierarchy, earlier),
    };
    let findings = compare(hierarchy, parts, request, baseline);

    let unchanged: HashSet<*const File> =
        earlier.model.iter().map(|(_, file)| ptr::from_ref(file)).collect();
    for new in &findings.diagnostics {
        if unchanged.contains(&ptr::from_ref(&hierarchy.model[new.place.file])) {
            return None;
        }
    }
    Some(Findings { has_uncounted: true, ..findings })
}

/// The slow path of `check_since`.
pub(super) fn compare_all(
    hierarchy: &Hierarchy,
    request: CheckRequest<'_>,
    baseline: &Baseline,
) -> Findings {
    let (now, then) = (CheckedPart::whole(hierarchy), CheckedPart::whole(&baseline.hierarchy));
    compare(hierarchy, RevisedParts { now, then, shares_keys: false }, request, baseline)
}

struct RevisedParts<'a> {
    now: CheckedPart<'a>,
    then: CheckedPart<'a>,
    /// Whether the keys of the unchanged files are gathered only once.
    shares_keys: bool,
}

/// What an earlier revision is searched for.
struct SoughtFindings {
    lints: HashSet<&'static str>,
    /// Only in these are rare keys judged.
    files: HashSet<FileId>,
}

fn compare(
    hierarchy: &Hierarchy,
    parts: RevisedParts<'_>,
    request: CheckRequest<'_>,
    baseline: &Baseline,
) -> Findings {
    let model = &hierarchy.model;
    let shared = LazyLock::new(|| KeyTree::shared_by(hierarchy, &baseline.hierarchy));
    let tree_of = |own| {
        if parts.shares_keys { shared.copy_for(own) } else { KeyTree::new(own) }
    };
    let new_tree = || tree_of(hierarchy);
    let mut findings = run::find_at_each_place(hierarchy, parts.now, request, new_tree);

    let sought = sought_in(&baseline.hierarchy.model, model, &findings.diagnostics);
    let then = CheckedPart { sought_lints: Some(&sought.lints), ..parts.then };
    let old_tree = || {
        let mut tree = tree_of(&baseline.hierarchy);
        tree.keep_rare_keys_in(&sought.files);
        tree
    };
    let mut earlier =
        run::find_at_each_place(&baseline.hierarchy, then, request, old_tree).diagnostics;
    if !baseline.is_whole {
        // A fault may be due to the very classes that could not be read, so none counts as old.
        earlier.retain(|diagnostic| diagnostic.only_if_new || !is_fault(diagnostic));
    }
    let mut old = take_old(hierarchy, &mut findings.diagnostics, &baseline.hierarchy, &earlier);
    old.retain(|diagnostic| !diagnostic.only_if_new);
    consequences::merge_open_into_slips(model, &mut old);
    findings.held_back = causes::join(old).len();

    let lost = lost_definitions(hierarchy, request.paths, baseline);
    findings.diagnostics.extend(Findings::new(model, lost, &[]).diagnostics);
    findings.joined(model)
}

/// An old finding matters only if it accounts for one of today's. That is in a file of the same
/// path, or in one that has been renamed.
fn sought_in(old_model: &Model, model: &Model, findings: &[Diagnostic]) -> SoughtFindings {
    let is_of_keys = |finding: &&Diagnostic| {
        lints::by_id(finding.rule.as_str()).is_some_and(|lint| matches!(lint.check, Check::Keys(_)))
    };
    let mut without_findings: HashSet<&str> =
        model.iter().map(|(_, file)| file.path().as_str()).collect();
    for finding in findings.iter().filter(is_of_keys) {
        without_findings.remove(model[finding.place.file].path().as_str());
    }
    let mut lints = HashSet::default();
    for finding in findings {
        lints.insert(finding.rule.as_str());
        lints.extend(consequences::stronger_than(finding.rule.as_str()));
    }
    SoughtFindings {
        lints,
        files: HashSet::from_iter(
            old_model.ids(|file| !without_findings.contains(file.path().as_str())),
        ),
    }
}

/// Takes out the findings that the baseline has too.
fn take_old(
    hierarchy: &Hierarchy,
    findings: &mut Vec<Diagnostic>,
    baseline: &Hierarchy,
    earlier: &[Diagnostic],
) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let comparison = NodeComparison { then: node_names(baseline), now: node_names(hierarchy) };
    let mut old = take_old_missing_keys(findings, earlier, &comparison);

    let old_model = &baseline.model;
    let shared_paths = shared_paths(model, old_model);
    let mut unmatched: Vec<&Diagnostic> =
        earlier.iter().filter(|finding| !has_read_only_reader(finding)).collect();
    // Of several like findings in a file, those whose line still reads the same are the old ones.
    for line_text in [LineText::MustAgree, LineText::MayDiffer] {
        let identify = |model, finding: &_| identity(model, finding, &shared_paths, line_text);
        let mut pool: HashMap<FindingIdentity<'_>, VecDeque<&Diagnostic>> = HashMap::default();
        for finding in unmatched {
            pool.entry(identify(old_model, finding)).or_default().push_back(finding);
        }

        old.extend(findings.extract_if(.., |new| {
            match pool.get_mut(&identify(model, new)).and_then(VecDeque::pop_front) {
                Some(earlier) => !comparison.reaches_further(new, &earlier.nodes),
                None => false,
            }
        }));
        unmatched = pool.into_values().flatten().collect();
        unmatched.sort_by_key(|finding| finding.place);
    }
    old
}

/// A key that read-only classes lack is reported at whichever include brings them in first. So it is
/// known by its name and its nodes, and not by its place.
fn take_old_missing_keys(
    findings: &mut Vec<Diagnostic>,
    earlier: &[Diagnostic],
    comparison: &NodeComparison,
) -> Vec<Diagnostic> {
    let label = |finding: &Diagnostic| match finding.cause {
        Some(SharedCause::Key { .. }) => Some((finding.rule, finding.key.clone()?)),
        _ => None,
    };
    let mut nodes_by_key: HashMap<(Name, Key), HashSet<Name>> = HashMap::default();
    for finding in earlier {
        if let Some(label) = label(finding) {
            nodes_by_key.entry(label).or_default().extend(&finding.nodes);
        }
    }
    let is_old = |new: &mut Diagnostic| {
        let earlier = label(new).and_then(|label| nodes_by_key.get(&label));
        has_read_only_reader(new)
            && earlier.is_some_and(|nodes| !comparison.reaches_further(new, nodes))
    };
    findings.extract_if(.., is_old).collect()
}

/// The names of all nodes in the two revisions.
struct NodeComparison {
    then: HashSet<Name>,
    now: HashSet<Name>,
}

impl NodeComparison {
    /// An old fault is news to a node that it did not break before, unless that node only has a new
    /// name.
    fn reaches_further<'n>(
        &self,
        new: &Diagnostic,
        old: impl IntoIterator<Item = &'n Name>,
    ) -> bool {
        if !is_fault(new) {
            return false;
        }
        let old: HashSet<&Name> = old.into_iter().collect();
        let further: Vec<&Name> = new.nodes.iter().filter(|node| !old.contains(node)).collect();
        if further.iter().any(|node| self.then.contains(node)) {
            return true;
        }
        // What an absent layer has always had to define, it can define for a new node too.
        !new.only_if_new
            && further.len() > old.iter().filter(|node| !self.now.contains(node)).count()
    }
}

fn is_fault(finding: &Diagnostic) -> bool {
    lints::by_id(finding.rule.as_str()).is_some_and(Lint::reports_faults)
}

/// Also those that the check has no view of.
fn node_names(hierarchy: &Hierarchy) -> HashSet<Name> {
    let model = &hierarchy.model;
    let files = model.iter().filter(|(_, file)| file.is_node()).map(|(_, file)| file.name);
    let derived = model.derived_nodes().map(|node| model[node].name);
    files.chain(derived).chain(hierarchy.nodes().map(|node| node.name)).collect()
}

/// The references that have lost their definition in a class which nothing includes.
fn lost_definitions(
    hierarchy: &Hierarchy,
    paths: PathFilter<'_>,
    baseline: &Baseline,
) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let earlier = &baseline.hierarchy;
    if !baseline.is_whole || !lints::open_reference::LINT.runs_in(model) {
        return Vec::new();
    }
    let change = ModelChange::new(earlier, model);
    let mut groups = OpenGroups::new(hierarchy);
    for view in hierarchy.views() {
        if view.kind == DocKind::Class
            && hierarchy.is_top(view)
            && hierarchy.first_certain(view, &view.faults).is_none()
            && paths.admits_view(model, view)
            && let Some(id) = earlier.model.class(view.name).and_then(|old| earlier.own_view(old))
            && change.may_change_result(&earlier[id], view.root)
        {
            let (before, after) = (earlier.resolve(&earlier[id]), hierarchy.resolve(view));
            let old = ResolvedView { model: &earlier.model, view: &earlier[id], resolved: &before };
            for fault in newly_open(Some(old), ResolvedView { model, view, resolved: &after }) {
                groups.add_class(view, fault);
            }
        }
    }
    groups.finish()
}

fn shared_paths<'m>(model: &'m Model, other: &Model) -> HashSet<&'m str> {
    let other_paths: HashSet<&str> = other.iter().map(|(_, file)| file.path().as_str()).collect();
    model
        .iter()
        .map(|(_, file)| file.path().as_str())
        .filter(|path| other_paths.contains(path))
        .collect()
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
    /// One place may have an open reference for each cluster.
    cluster: Option<Name>,
    /// `None` for a file that only one of the revisions has.
    path: Option<&'m str>,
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
    shared_paths: &HashSet<&'m str>,
    line_text: LineText,
) -> FindingIdentity<'m> {
    let subject = match &finding.key {
        Some(key) => FindingSubject::Key(key.clone()),
        None => FindingSubject::Message(finding.message.clone()),
    };
    let file = &model[finding.place.file];
    let path = shared_paths.get(file.path().as_str()).copied();

    // A file that may have been renamed is known by the line alone.
    let mut line = None;
    if line_text == LineText::MustAgree || path.is_none() {
        let span = file.line_at(finding.place.span.range().start);
        line = Some(wording::brief(span.of(file.text()).trim()));
    }
    let is_open = lints::open_reference::LINT.has_found(finding);
    let cluster = match finding.cause {
        Some(SharedCause::Key { cluster, .. }) if path.is_some() && is_open => cluster,
        _ => None,
    };
    FindingIdentity { rule: finding.rule, subject, cluster, path, line }
}

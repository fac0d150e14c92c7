//! The words for what a result does not cover, and for the remedy.

use super::nodes::{Noun, some_names};
use super::{Page, Tone};
use crate::app::{SiteGap, Unseen};
use crate::base::data::Name;
use crate::base::fault::DocumentName;
use crate::base::{limits, wording};
use crate::files::FORMULA_LAYER;
use crate::lint::BlindSpot;
use crate::model::{GapReason, Owner};
use crate::readers::ReaderGap;

const PATHS_SHOWN: usize = 3;
const FORMULAS_SHOWN: usize = 20;
const READERS_SHOWN: usize = 5;

#[derive(Clone, PartialEq)]
pub struct UnseenPart {
    /// It completes "Not seen: …".
    pub what: String,
    pub remedy: String,
}

impl UnseenPart {
    fn new(what: impl Into<String>, remedy: impl Into<String>) -> UnseenPart {
        UnseenPart { what: what.into(), remedy: remedy.into() }
    }

    pub fn sentence(&self) -> String {
        format!("Not seen: {}; {}.", self.what, self.remedy)
    }
}

/// Those of several models, each once.
pub fn distinct<'a>(parts: impl IntoIterator<Item = &'a UnseenPart>) -> Vec<&'a UnseenPart> {
    let mut seen = foldhash::HashSet::default();
    parts.into_iter().filter(|part| seen.insert(&part.what)).collect()
}

/// The first of what is unseen is on the verdict's own line, so that nobody takes the verdict alone.
pub(super) fn write_verdict(page: &mut Page, tone: Tone, verdict: &str, unseen: &[&UnseenPart]) {
    let Some((first, others)) = unseen.split_first() else { return page.line(0, tone, verdict) };
    let tone = if matches!(tone, Tone::Bad) { tone } else { Tone::Caution };
    page.line(0, tone, &format!("{verdict} {}", first.sentence()));
    for part in others {
        page.line(0, Tone::Caution, &part.sentence());
    }
}

pub fn describe(unseen: &Unseen) -> UnseenPart {
    let some = |paths: &[String]| wording::some_of(paths, PATHS_SHOWN);
    match unseen {
        Unseen::AbsentLayer { name, folder, owner } => absent_layer(*name, folder, *owner),
        Unseen::Formulas(names) => UnseenPart::new(
            format!("the formula classes of {}", wording::some_quoted(names, FORMULAS_SHOWN)),
            "add those formulas to the folder of --formulas",
        ),
        Unseen::Templates(paths) => UnseenPart::new(
            format!("what is generated from {}", some(paths)),
            "generate those files first",
        ),
        Unseen::UnderivedNodes { places, reason } => underived_nodes(&some(places), *reason),
        Unseen::DerivingIsOff => {
            UnseenPart::new("the nodes that `reclass:storage` describes", "run without --no-derive")
        }
        Unseen::CommodoreTargets => {
            UnseenPart::new("the targets that Commodore would generate", "run without --no-derive")
        }
        Unseen::BrokenFiles { paths, revision } => broken_files(&some(paths), revision.as_deref()),
        Unseen::Airship(gap) => site_gap(gap),
        Unseen::GitFailure(reason) => UnseenPart::new(
            format!("which files git tracks and excludes ({reason})"),
            "make `git status` work in this checkout",
        ),
        Unseen::UnreadSubmodule { folder, commit } => UnseenPart::new(
            format!(
                "the changes in the submodule {folder}, which could not be read at {commit:.12}"
            ),
            "fetch that commit",
        ),
        Unseen::StagedPin(folder) => UnseenPart::new(
            format!("the staged commit of the submodule {folder}, since another is checked out"),
            "run `git submodule update`, or stage the one that is checked out",
        ),
        Unseen::SparseFiles(paths) => UnseenPart::new(
            format!("{}, which this sparse checkout leaves out", some(paths)),
            "add the whole model with `git sparse-checkout add`",
        ),
        Unseen::OldFaults => UnseenPart::new(
            "which faults the earlier revision had too",
            "until all of it can be read, every fault counts as new",
        ),
        Unseen::OutsideRepository(folder) => UnseenPart::new(
            format!("the changes in {folder}, which is outside this repository"),
            "compare two runs of `reclint render` for those",
        ),
        Unseen::MergeBase(revision) => UnseenPart::new(
            format!(
                "where `{revision}` and HEAD part, so the comparison is with `{revision}` itself"
            ),
            "in a shallow clone, run `git fetch --unshallow`",
        ),
        Unseen::Lint(spot) => blind_spot(spot),
        Unseen::Readers(gap) => reader_gap(gap),
        Unseen::KeptFormulas(names) => kept_formulas(names),
        Unseen::FailingNodes { engine, nodes } => failing_nodes(engine, nodes),
        Unseen::OpenValues(nodes) => open_values(nodes),
        Unseen::TemplateMentions(places) => template_mentions(places),
    }
}

fn kept_formulas(names: &[Name]) -> UnseenPart {
    UnseenPart::new(
        format!("any new version of {}", wording::some_quoted(names, FORMULAS_SHOWN)),
        "add those formulas to the folder of --to-formulas, unless they stay as they are",
    )
}

/// "4 nodes (a, b, c and 1 more)"
fn counted(nodes: &[Name]) -> String {
    format!("{} ({})", Noun::Node.count(nodes.len()), some_names(nodes, PATHS_SHOWN))
}

fn failing_nodes(engine: &str, nodes: &[Name]) -> UnseenPart {
    UnseenPart::new(
        format!("the values of {}, on which {engine} fails", counted(nodes)),
        "`reclint check` shows why",
    )
}

fn open_values(nodes: &[Name]) -> UnseenPart {
    UnseenPart::new(
        format!("what open references give to this key in {}", counted(nodes)),
        "`reclint explain NODE KEY` shows them; bring what defines them into sight",
    )
}

fn template_mentions(places: &[String]) -> UnseenPart {
    UnseenPart::new(
        format!("what templates do with it at {}", wording::some_of(places, FORMULAS_SHOWN)),
        "read those lines, or generate the files first",
    )
}

fn site_gap(gap: &SiteGap) -> UnseenPart {
    match gap {
        SiteGap::GeneratedSecrets { sites, secrets } => generated_secrets(sites, secrets),
        SiteGap::Folder(folder) => UnseenPart::new(
            format!("the documents of {folder}, which this checkout does not have"),
            "copy or link that folder here from its repository",
        ),
        SiteGap::LooseDocuments(paths) => UnseenPart::new(
            format!(
                "how Deckhand renders {}, which no site has",
                wording::some_of(paths, PATHS_SHOWN)
            ),
            "a site has the `.yaml` files of global/, of its type and of its own folder",
        ),
        SiteGap::Ciphertext(paths) => UnseenPart::new(
            format!(
                "the data that Pegleg has encrypted in {}, and what that is layered over",
                wording::some_of(paths, PATHS_SHOWN)
            ),
            "decrypt it with Pegleg, and run again",
        ),
    }
}

fn generated_secrets(sites: &[Name], secrets: &[DocumentName]) -> UnseenPart {
    let sites = wording::some_quoted(sites, PATHS_SHOWN);
    let what = match secrets {
        [only] => format!("the secret `{}`", only.name),
        [first, ..] => format!("{} secrets such as `{}`", secrets.len(), first.name),
        [] => "the secrets".to_owned(),
    };
    UnseenPart::new(
        format!("{what}, which the deployment generates for {sites}"),
        "generate the secrets into the site's folder, as Pegleg does",
    )
}

fn broken_files(paths: &str, revision: Option<&str>) -> UnseenPart {
    match revision {
        None => UnseenPart::new(
            format!("{paths}, which cannot be read as YAML"),
            "`reclint check` shows the cause, without --since and with --writable for a read-only file",
        ),
        Some(revision) => UnseenPart::new(
            format!("{paths}, which cannot be read as YAML at `{revision}`"),
            "mend or decrypt it, and compare with a revision in which it is sound",
        ),
    }
}

fn reader_gap(gap: &ReaderGap) -> UnseenPart {
    let search = "search that code for the key yourself";
    match gap {
        ReaderGap::NoCode(top) => UnseenPart::new(
            format!("the code that reads `{top}`"),
            "if it is a Salt formula, give it with --formulas DIR, or else search it yourself",
        ),
        ReaderGap::Components => UnseenPart::new(
            "the code of the components, which may read these keys",
            "run reclint where `commodore catalog compile` has put them together",
        ),
        ReaderGap::Charts => UnseenPart::new(
            "the charts and the programs that read the rendered documents",
            "search those yourself",
        ),
        ReaderGap::OtherFormulas(names) => UnseenPart::new(
            format!("which keys the formulas {} read", wording::some_quoted(names, READERS_SHOWN)),
            "add them to the folder of --formulas, since one formula may read the keys of another",
        ),
        ReaderGap::UnsureFormula(name, doubt) => UnseenPart::new(
            format!("which keys the formula `{name}` reads, since {doubt}"),
            "search that formula for the key yourself",
        ),
        ReaderGap::AbsentCode(paths) => UnseenPart::new(
            format!("the code in {}, which is not here", wording::some_of(paths, PATHS_SHOWN)),
            "fetch it, or search it for the key yourself",
        ),
        ReaderGap::UnsureCode(doubts) => {
            let doubts: Vec<String> = doubts.iter().map(ToString::to_string).collect();
            let reasons = wording::some_of(&doubts, PATHS_SHOWN);
            UnseenPart::new(format!("what some code reads, since {reasons}"), search)
        }
        ReaderGap::PassedOn(key, line) => UnseenPart::new(
            format!("what becomes of `{key}` after {line} passes on the whole map that holds it"),
            "make sure that what gets that map expects the change",
        ),
    }
}

fn underived_nodes(places: &str, reason: GapReason) -> UnseenPart {
    match reason {
        GapReason::TooMany => UnseenPart::new(
            format!(
                "the nodes of a `repeat` past the limit of {}, at {places}",
                limits::REPEAT_COUNT
            ),
            "split it into several entries",
        ),
        GapReason::TooManyInAll => UnseenPart::new(
            format!(
                "the nodes of {places}, which are past the limit of {} derived nodes in all",
                limits::DESCRIBED_HOSTS
            ),
            "lower the counts of `repeat`, or keep fewer clusters in one model",
        ),
        GapReason::TooDeep => UnseenPart::new(
            format!(
                "the nodes of masters past the limit of {} levels, at {places}",
                limits::MASTER_LEVELS
            ),
            "give one of those masters a node file",
        ),
        GapReason::TooManyFacts => UnseenPart::new(
            format!(
                "the choices of facts past the limit of {}, from {places}",
                limits::FACT_CHOICES
            ),
            "check each cluster where `commodore catalog compile` has put it together",
        ),
        GapReason::Open => UnseenPart::new(
            format!("the nodes that {places} describes with a reference that stays open"),
            "define that key for the master",
        ),
    }
}

fn absent_layer(name: Name, folder: &str, owner: Owner) -> UnseenPart {
    let what = match owner {
        Owner::Submodule => format!("the submodule {folder}, which is not checked out"),
        Owner::Unmounted | Owner::Waived => {
            format!("the classes `{name}.*`, which are outside this model")
        }
        Owner::OtherRepo => {
            format!("the classes `{name}.*`, which Commodore takes from other repos")
        }
        Owner::Link => format!("what the link {folder} stands for, since it leads nowhere"),
        Owner::Formula | Owner::Template => format!("{folder}, which is not here"),
        Owner::Ignored | Owner::Flag | Owner::Deployment | Owner::Commodore => {
            format!("{folder}, which is {} and not here", owner.describe())
        }
    };
    let holds_formulas = name.as_str().rsplit('/').next() == Some(FORMULA_LAYER);
    let remedy = match owner {
        Owner::Submodule => "run `git submodule update --init`",
        Owner::OtherRepo => "run reclint where `commodore catalog compile` has put them together",
        _ if holds_formulas => "give a folder with all the model's formulas with --formulas DIR",
        Owner::Unmounted | Owner::Waived => "run reclint in a model that has them",
        _ => "copy or link its classes there",
    };
    UnseenPart::new(what, remedy)
}

fn blind_spot(spot: &BlindSpot) -> UnseenPart {
    let put_in_place = "put that layer in place";
    match spot {
        BlindSpot::NoNodes => UnseenPart::new(
            "whether references resolve, since no node includes these classes",
            "check them together with a node that does",
        ),
        BlindSpot::BesideAbsentLayer { lint, files } => UnseenPart::new(
            format!(
                "what `{lint}` would find in {} beside an absent layer",
                wording::count(*files, "file")
            ),
            put_in_place,
        ),
        BlindSpot::IncludesOfAbsentLayer { lint } => UnseenPart::new(
            format!("whether an absent layer includes what `{lint}` reports"),
            put_in_place,
        ),
        BlindSpot::NoFormulas { lint } => UnseenPart::new(
            format!("what `{lint}` would find, since the states of no formula are in sight"),
            "give a folder of formulas with --formulas DIR",
        ),
        BlindSpot::Readers(gap) => reader_gap(gap),
        BlindSpot::Refs(folder) => UnseenPart::new(
            format!("whether the refs have files, since {folder} is git-ignored and not here"),
            "copy or link them there",
        ),
        BlindSpot::OtherMarks { lint } => UnseenPart::new(
            format!("what `{lint}` would find, since it knows only the marks `${{a:b}}`"),
            format!("leave it out with --ignore {lint}"),
        ),
    }
}

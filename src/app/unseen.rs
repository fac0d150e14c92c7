//! What a result does not cover. Every verdict names it, with the remedy.

use std::collections::BTreeSet;

use crate::base::data::Name;
use crate::base::fault::{Cause, DocumentName, SiteMistake};
use crate::base::span::FileId;
use crate::files::RevisionGaps;
use crate::files::git::Pin;
use crate::lint::BlindSpot;
use crate::model::salt::formula_of;
use crate::model::{Absent, GapReason, Model, Owner, deckhand};
use crate::readers::ReaderGap;
use crate::resolve::{self, Hierarchy};

/// Paths start at the working folder.
pub enum Unseen {
    /// A layer of classes is included, and is not here.
    AbsentLayer {
        name: Name,
        folder: String,
        owner: Owner,
    },
    /// `--formulas` is given, and lacks these formulas, whose classes are included.
    Formulas(Vec<Name>),
    /// Classes are included, or nodes meant, that exist only as these templates.
    Templates(Vec<String>),
    /// What stands at these places describes nodes that were not derived.
    UnderivedNodes {
        places: Vec<String>,
        reason: GapReason,
    },
    /// The model describes nodes, and `--no-derive` is given.
    DerivingIsOff,
    /// The same for a repo of Commodore.
    CommodoreTargets,
    /// These files are in use, and cannot be read or do not parse.
    BrokenFiles {
        paths: Vec<String>,
        revision: Option<String>,
    },
    /// Git could not say which files it tracks, for this reason.
    GitFailure(String),
    UnreadSubmodule {
        folder: String,
        commit: String,
    },
    /// The commit that is staged for this submodule is not the one that is checked out.
    StagedPin(String),
    /// A sparse checkout leaves out these files of the model.
    SparseFiles(Vec<String>),
    /// A part of the revision of `--since` could not be read, so no fault counts as old.
    OldFaults,
    /// This folder of classes or of nodes is no part of any revision.
    OutsideRepository(String),
    /// This clone does not show where the revision and `HEAD` part.
    MergeBase(String),
    Lint(BlindSpot),
    Readers(ReaderGap),
    /// `--to-formulas` lacks these formulas, so they count as staying what they are.
    KeptFormulas(Vec<Name>),
    /// The engine fails on these nodes, so they have no values.
    FailingNodes {
        engine: &'static str,
        nodes: Vec<Name>,
    },
    /// In these nodes, the answer depends on a reference that stays open.
    OpenValues(Vec<Name>),
    /// At these places, templates of classes or nodes seem to name what was asked for.
    TemplateMentions(Vec<String>),
    Airship(SiteGap),
}

pub enum SiteGap {
    /// These sites read secrets that they do not have.
    GeneratedSecrets { sites: Vec<Name>, secrets: Vec<DocumentName> },
    /// A site has this folder in another repository.
    Folder(String),
    /// These files have Deckhand documents that no site has, so they are not rendered.
    LooseDocuments(Vec<String>),
    /// Pegleg has encrypted documents in these files, and their data may have keys.
    Ciphertext(Vec<String>),
}

/// What no result for this model covers.
pub(super) fn in_model(hierarchy: &Hierarchy) -> Vec<Unseen> {
    let model = &hierarchy.model;
    let setup = &model.setup;
    let mut unseen = Vec::new();
    let mut templates = model.templates_of_missing_nodes();
    for layer in hierarchy.absent() {
        let folder = setup.show(layer.folder.as_str());
        let formulas = lacking_formulas(hierarchy, layer);
        match layer.owner {
            Owner::Template => templates.push(folder),
            _ if !formulas.is_empty() => unseen.push(Unseen::Formulas(formulas)),
            owner => unseen.push(Unseen::AbsentLayer { name: layer.folder, folder, owner }),
        }
    }
    if !templates.is_empty() {
        unseen.push(Unseen::Templates(templates));
    }

    for reason in [
        GapReason::TooMany,
        GapReason::TooManyInAll,
        GapReason::TooDeep,
        GapReason::Open,
        GapReason::TooManyFacts,
    ] {
        let gaps = model.derivation().gaps.iter().filter(|gap| gap.reason == reason);
        let places: BTreeSet<String> = gaps.map(|gap| model.locate(gap.origin)).collect();
        if !places.is_empty() {
            unseen.push(Unseen::UnderivedNodes { places: Vec::from_iter(places), reason });
        }
    }
    if setup.project.no_derive {
        if setup.reclass.ecosystem.commodore().is_some() && setup.project.mount.is_some() {
            unseen.push(Unseen::CommodoreTargets);
        } else if resolve::describes_nodes(model) {
            unseen.push(Unseen::DerivingIsOff);
        }
    }
    unseen.extend(of_sites(hierarchy).into_iter().map(Unseen::Airship));
    let snapshot = model.snapshot();
    if let Some(reason) = &snapshot.surroundings.git_failure {
        unseen.push(Unseen::GitFailure(reason.clone()));
    }
    let sparse = snapshot.surroundings.sparse_files.iter();
    let of_model = sparse.filter(|path| snapshot.selection.contains(path));
    let paths: Vec<String> = of_model.map(|path| setup.show(path)).collect();
    if !paths.is_empty() {
        unseen.push(Unseen::SparseFiles(paths));
    }
    unseen
}

fn of_sites(hierarchy: &Hierarchy) -> Vec<SiteGap> {
    let model = &hierarchy.model;
    let folders: BTreeSet<Name> =
        hierarchy.airship_sites().iter().flat_map(|site| site.absent_folders.clone()).collect();
    let mut unseen: Vec<SiteGap> =
        folders.iter().map(|folder| SiteGap::Folder(model.setup.show(folder.as_str()))).collect();

    let (mut sites, mut secrets) = (BTreeSet::new(), BTreeSet::new());
    let (mut loose, mut encrypted) = (BTreeSet::new(), BTreeSet::new());
    for view in hierarchy.views() {
        let Some(member) = &view.member else {
            if model[view.root].deckhand.is_some() {
                loose.insert(model.shown_doc(view.root));
            }
            continue;
        };
        for doc in view.docs() {
            if deckhand::hides_keys(&model[doc]) {
                encrypted.insert(model.shown_doc(doc));
            }
        }
        for fault in view.open_faults() {
            if let Cause::Site(SiteMistake::GeneratedSecret(name)) = fault.cause {
                sites.insert(member.site.name);
                secrets.insert(name);
            }
        }
    }
    if !secrets.is_empty() {
        let (sites, secrets) = (Vec::from_iter(sites), Vec::from_iter(secrets));
        unseen.push(SiteGap::GeneratedSecrets { sites, secrets });
    }
    if !loose.is_empty() {
        unseen.push(SiteGap::LooseDocuments(Vec::from_iter(loose)));
    }
    if !encrypted.is_empty() {
        unseen.push(SiteGap::Ciphertext(Vec::from_iter(encrypted)));
    }
    unseen
}

/// Where some formulas are supplied, the others that an absent layer stands for.
fn lacking_formulas(hierarchy: &Hierarchy, layer: Absent) -> Vec<Name> {
    let model = &hierarchy.model;
    if model.setup.project.formulas.is_empty() {
        return Vec::new();
    }
    let mut formulas = BTreeSet::new();
    for view in hierarchy.views().iter().filter(|view| view.absent.contains(&layer)) {
        for class in view.looked_up_names(model) {
            if model.class(class).is_none() && model.missing(class).layer == Some(layer) {
                formulas.extend(formula_of(class.as_str()));
            }
        }
    }
    formulas.into_iter().map(Name::new).collect()
}

/// `is_told` says whether the report has a finding of its own for a file.
pub(super) fn broken_files(
    hierarchy: &Hierarchy,
    revision: Option<&str>,
    is_told: impl Fn(FileId) -> bool,
) -> Option<Unseen> {
    broken_among(&hierarchy.model, revision, |id| hierarchy.is_used(id) && !is_told(id))
}

pub(super) fn broken_among(
    model: &Model,
    revision: Option<&str>,
    is_wanted: impl Fn(FileId) -> bool,
) -> Option<Unseen> {
    let mut paths = Vec::new();
    for (id, file) in model.iter() {
        if is_wanted(id) && file.is_broken() {
            paths.push(model.shown(id));
        }
    }
    let revision = revision.map(str::to_owned);
    if paths.is_empty() { None } else { Some(Unseen::BrokenFiles { paths, revision }) }
}

/// What a comparison misses. `working` is the model of the working tree.
pub(super) fn in_revisions(working: &Model, old: &RevisionGaps, new: &RevisionGaps) -> Vec<Unseen> {
    // An unread pin matters if the other side has another one, or has files for it.
    let matters = |pin: &&Pin| {
        let is_on_both_sides = old.unread_pins.contains(pin) && new.unread_pins.contains(pin);
        !is_on_both_sides || working.snapshot().has_files_in(&pin.folder)
    };
    let pins: BTreeSet<&Pin> =
        old.unread_pins.iter().chain(&new.unread_pins).filter(matters).collect();

    let mut unseen = Vec::new();
    for Pin { folder, commit } in pins {
        let folder = working.setup.show(folder);
        unseen.push(Unseen::UnreadSubmodule { folder, commit: commit.clone() });
    }
    for folder in &old.outside_folders {
        unseen.push(Unseen::OutsideRepository(working.setup.show(folder)));
    }
    unseen
}

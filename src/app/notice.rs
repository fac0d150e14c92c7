//! What a user should know beside the result of a command, and how the news reaches the caller.

use super::{UnknownName, UnmatchedGlob, Unseen};
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::files::write::{self, LockEvent};
use crate::model::kapitan;
use crate::resolve::Hierarchy;

/// Paths that are strings start at the working folder.
pub enum Notice {
    /// For a command that has no verdict to say it in.
    Unseen(Unseen),
    /// A link leads back to a folder above it.
    LinkLoop { link: String },
    /// A journal shows a write that is under way, or was cut short.
    UnfinishedWrite { journal: String },
    /// Kapitan has one name for a target, and its back end another.
    MisnamedTarget { path: String, in_kapitan: String, in_engine: Name },
    /// A glob of the settings or the flags matches no file.
    UnmatchedGlob(UnmatchedGlob),
    /// These paths on the command line have no file of a model at or below them.
    UnmatchedPaths(Vec<String>),
    /// The model's classes of these formulas, in this folder, are not those of their checkouts.
    OtherRevision { folder: String, formulas: Vec<Name> },
    /// A hook was given no path, and the commit has no other that concerns a model.
    NothingStaged,
    /// An inline ignore has the id of no lint and no rule.
    UnknownIgnore { location: String, id: String, meant: Option<&'static str> },
    /// Taking a model's lock had to wait, or to undo an earlier write.
    Lock { root: String, event: LockEvent },
    /// `migrate` was asked to run a rule that changes nothing.
    ReportOnlyRule(Name),
    /// `render` was asked for all nodes, and there are none.
    NoNodes,
    /// The same for `get` and `nodes`.
    NoNodesToAsk,
    /// A name or a glob stands for no node, or for no class.
    UnknownName(UnknownName),
    /// None of the nodes that were asked has this key.
    KeyInNoNode { key: String, meant: Option<String> },
    /// No file sets this key or reads it.
    KeyInNoFile { key: String, meant: Option<String> },
    /// None of the nodes that were asked has this class.
    ClassInNoNode(String),
    /// The engine fails on a view that `explain` was asked about, for lack of an absent layer or on
    /// another key. `subject` tells it from the others, if there are several.
    FailingView { engine: &'static str, subject: Option<String>, location: String, fault: Fault },
    /// The key that `explain` was asked about is not set, but one with a similar name is.
    SimilarKey(String),
}

/// Hears of a job while it runs, from any thread.
pub trait Observer: Sync {
    /// News that cannot wait for the result. All other notices come with the result.
    fn notice(&self, notice: &Notice);

    /// Work on so many models begins.
    fn begin(&self, models: usize);

    fn model_done(&self);

    fn end(&self);
}

/// What a reader of any result for this model should know.
pub(super) fn about_model(hierarchy: &Hierarchy) -> Vec<Notice> {
    let setup = &hierarchy.model.setup;
    let mut notices = Vec::new();
    for link in &hierarchy.model.snapshot().surroundings.loops {
        notices.push(Notice::LinkLoop { link: setup.show(link) });
    }
    if let Some(name) = write::unfinished(&setup.root) {
        notices.push(Notice::UnfinishedWrite { journal: setup.show(name) });
    }
    if let Some(target) = kapitan::misnamed_target(&hierarchy.model) {
        notices.push(Notice::MisnamedTarget {
            path: hierarchy.model.shown(target.file),
            in_kapitan: target.name_in_kapitan,
            in_engine: hierarchy.model[target.file].name,
        });
    }
    notices
}

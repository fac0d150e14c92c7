//! The words for the notices of the application.

use super::unseen::{self, UnseenPart};
use crate::app::Notice;
use crate::base::wording;
use crate::files::write::LockEvent;

/// One line for standard error. It is not yet escaped.
pub fn line(notice: &Notice) -> String {
    let message = match notice {
        Notice::Unseen(part) => return of_unseen(&unseen::describe(part)),
        Notice::LinkLoop { link } => {
            format!("the link {link} leads back to a folder above it, and is not followed")
        }
        Notice::UnfinishedWrite { journal } => format!(
            "{journal} shows a write that is under way or was cut short; run `reclint recover` in \
             that model to undo it, or delete {journal} to keep the files as they are"
        ),
        Notice::MisnamedTarget { path, in_kapitan, in_engine } => format!(
            "Kapitan calls {path} `{in_kapitan}` and its back end calls it `{in_engine}`, so Kapitan \
             will stop; compose names only with `compose-target-name` in .kapitan, and start no \
             folder of targets with `_`"
        ),
        Notice::UnmatchedGlob(glob) => glob.to_string(),
        Notice::UnmatchedPaths(paths) => {
            format!("no class, node or document of a model is at {}", wording::some_of(paths, 3))
        }
        Notice::OtherRevision { folder, formulas } => format!(
            "the classes of {} in {folder} differ from the `metadata/service` of --formulas, so \
             those may not be the revisions that are deployed",
            wording::some_quoted(formulas, 10)
        ),
        Notice::NothingStaged => {
            "no file was named, and no staged deletion, link or submodule concerns a model"
                .to_owned()
        }
        Notice::UnknownIgnore { location, id, meant } => unknown_ignore(location, id, *meant),
        Notice::Lock { root, event } => format!("{root}: {}", lock_event(event)),
        Notice::ReportOnlyRule(id) => {
            format!("{id} only reports, and changes nothing; run `reclint check --select {id}`")
        }
        Notice::NoNodes => "this model has no nodes; use --class NAME to render a class".to_owned(),
        Notice::NoNodesToAsk => {
            "this model has no nodes; `uses` and `explain --class NAME` need none".to_owned()
        }
        Notice::UnknownName(unknown) => {
            wording::with_guess(&unknown.message, unknown.meant.as_deref())
        }
        Notice::KeyInNoNode { key, meant } => guess_or(
            &format!("no node that was asked has `{key}`"),
            meant.as_deref(),
            "; `reclint uses` shows where a key is set",
        ),
        Notice::KeyInNoFile { key, meant } => {
            wording::with_guess(&format!("no file in sight names `{key}`"), meant.as_deref())
        }
        Notice::ClassInNoNode(class) => format!(
            "no node that was asked has `{class}`; `reclint uses --class` shows what includes a class"
        ),
        Notice::FailingView { engine, subject, location, fault } => {
            let subject = subject.as_deref().unwrap_or("this view");
            format!("{engine} fails on {subject}: {location}: {}", fault.message())
        }
        // This one reads as the end of the explanation above it.
        Notice::SimilarKey(key) => return format!("did you mean `{key}`?"),
    };
    format!("notice: {message}")
}

/// For a format that has no verdict to say it in.
pub fn of_unseen(part: &UnseenPart) -> String {
    format!("notice: not seen: {}; {}", part.what, part.remedy)
}

fn guess_or(message: &str, meant: Option<&str>, otherwise: &str) -> String {
    match meant {
        Some(_) => wording::with_guess(message, meant),
        None => format!("{message}{otherwise}"),
    }
}

fn lock_event(event: &LockEvent) -> String {
    match event {
        LockEvent::Waiting => "waiting for another reclint run in this model".to_owned(),
        LockEvent::Undone { files: 0 } => {
            "an earlier run was cut short while writing; no file has its edits".to_owned()
        }
        LockEvent::Undone { files } => format!(
            "an earlier run was cut short while writing; its edits to {} have been undone",
            wording::count(*files, "file")
        ),
        LockEvent::Kept => {
            "an earlier run was cut short after it had written all its edits; they stay".to_owned()
        }
    }
}

fn unknown_ignore(location: &str, id: &str, meant: Option<&str>) -> String {
    let advice = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`reclint rules` lists them".to_owned(),
    };
    format!("{location}: the comment ignores `{id}`, which is no lint or rule; {advice}")
}

//! `recover --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::{VERSION, Version, encode};
use crate::files::write::WriteState;
use crate::report::recovery::Recovered;

/// The output of `reclint recover --format json`. Paths start at the working folder.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint recover")]
pub(super) struct Report<'a> {
    version: Version,
    /// One entry for each model.
    models: Vec<Model<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Model<'a> {
    /// The model's folder.
    root: &'a str,
    /// The file or folder of the journal. It is null if there is none, or none that can be used.
    journal: Option<&'a str>,
    /// Whether the files were restored. It is false in a dry run, and if none needed it.
    written: bool,
    /// Why the write could not be undone.
    error: Option<&'a str>,
    /// The files of the interrupted write.
    files: Vec<File<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct File<'a> {
    /// Where the file was looked for.
    path: &'a str,
    /// What was found there.
    state: State,
    /// The path that the file gets back, if the write has moved it.
    moves_to: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    /// It has its old text.
    Unchanged,
    /// It has its new text. An undo restores the old one.
    Rewritten,
    /// The write has moved it here. An undo moves it back, with its old text.
    Moved,
    /// The write has put it here, and it is still at its old path too. An undo removes it.
    Copied,
    /// The write has made it. An undo removes it.
    Created,
    /// It has been edited or made since, so nothing is undone.
    Edited,
    /// It has been deleted or moved since, so nothing is undone.
    Missing,
}

pub fn json(models: &[Recovered]) -> String {
    encode(&Report { version: VERSION, models: models.iter().map(model).collect() })
}

fn model(model: &Recovered) -> Model<'_> {
    Model {
        root: &model.root,
        journal: model.journal(),
        written: model.is_written(),
        error: model.error.as_deref(),
        files: model.files.iter().map(|found| file(&found.path, &found.state)).collect(),
    }
}

fn file<'a>(path: &'a str, found: &'a WriteState) -> File<'a> {
    let mut moves_to = None;
    let state = match found {
        WriteState::Unchanged => State::Unchanged,
        WriteState::Rewritten => State::Rewritten,
        WriteState::Moved { from } => {
            moves_to = Some(from.as_str());
            State::Moved
        }
        WriteState::Copied => State::Copied,
        WriteState::Created => State::Created,
        WriteState::Edited => State::Edited,
        WriteState::Missing => State::Missing,
    };
    File { path, state, moves_to }
}

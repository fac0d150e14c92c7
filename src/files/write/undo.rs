//! Takes back what a write has done, all or nothing. An undo that is killed can be run again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::journal::{Journal, JournalEntry};
use super::operations::{self, remove, remove_empty_folders};
use super::scratch::Scratch;
use super::staging::{self, FileText, StagedTexts};
use super::survey::survey;
use crate::base::error::{Error, Result};

/// Gives each file its old text and its old path. The journal stays.
pub fn restore(root: &Path, journal: &Journal) -> Result<()> {
    let files = survey(root, journal);
    if let Some(file) = files.iter().find(|file| file.state.blocks_undo()) {
        return Err(Error::Refused(format!("{} has been changed since it was written", file.path)));
    }
    let written = files.iter().filter(|file| file.state.is_written());
    let positions: BTreeSet<usize> = written.map(|file| file.entry).collect();
    let entries: Vec<&JournalEntry> = positions.iter().map(|&at| &journal.entries[at]).collect();

    let scratch = Scratch::of_model(root);
    scratch.prepare()?;
    let texts = entries.iter().filter_map(|entry| old_text(root, entry)).collect();
    let staged = StagedTexts::stage(&scratch, texts)?;
    // Staging takes time, in which someone may have saved one of the files.
    if survey(root, journal) != files {
        return Err(Error::Refused("a file was changed just now; run again".to_owned()));
    }
    staged.install()?;

    for target in entries.iter().filter_map(|entry| entry.moves_to.as_ref()) {
        remove(&root.join(target))?;
    }
    staging::remove_nearby_drafts(root, journal)?;
    remove_new_folders(root, journal);
    operations::sync_folders(&journal.folders(root))
}

/// `None` for a new file, and for one that has been copied to its new path and is still at its old one.
fn old_text<'a>(root: &Path, entry: &'a JournalEntry) -> Option<FileText<'a>> {
    let mut sources = entry.sources(root);
    if sources.iter().all(|source| operations::has_text(source, &entry.before)) {
        return None;
    }
    let like = entry.targets(root).into_iter().next()?;
    // The name that was written first is restored last. Until then, a second undo sees that the
    // file's hard links are still to be joined.
    sources.reverse();
    Some(FileText { targets: sources, text: &entry.before, like })
}

/// Release 0.1.0 stages each text beside its file, where a kill leaves it.
pub fn remove_old_drafts(root: &Path, journal: &Journal) -> Result<()> {
    for path in journal.paths() {
        remove(&old_draft(&root.join(path)))?;
    }
    remove_new_folders(root, journal);
    Ok(())
}

/// Also for a move that was not made, since its folders come first.
fn remove_new_folders(root: &Path, journal: &Journal) {
    for target in journal.new_paths() {
        remove_empty_folders(root, &root.join(target));
    }
}

fn old_draft(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{name}.reclint"))
}

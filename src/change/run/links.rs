//! A file with several names, by symbolic or hard links, can be edited only if all of them are in
//! the model and are to get the same text.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::base::span::FileId;
use crate::change::prove::Failure;
use crate::files::Inode;
use crate::model::Model;

/// `texts` are the new texts of the edited files.
pub fn check(model: &Model, texts: &BTreeMap<FileId, String>) -> Vec<Failure> {
    let names = names_by_inode(model, texts);
    let mut failures = Vec::new();
    for (&id, text) in texts {
        let Some(inode) = model[id].content().inode else { continue };
        let Some(own_names) = names.get(&inode) else { continue };

        let path = model.shown(id);
        let differing = own_names.iter().find(|name| texts.get(name) != Some(text));
        let message = if let Some(&other) = differing {
            let other = model.shown(other);
            format!("{path} is the same file as {other}, which must not get this edit")
        } else if inode.hard_links > count_hard_links(model, own_names) {
            format!("{path} has a hard link outside the model, which would be changed or broken")
        } else {
            continue;
        };
        failures.push(Failure { files: vec![id], message, ..Failure::default() });
    }
    failures
}

/// The names of the files that may have several. Most models have none, so the others are left out.
fn names_by_inode(model: &Model, texts: &BTreeMap<FileId, String>) -> HashMap<Inode, Vec<FileId>> {
    let mut edited_inodes = texts.keys().filter_map(|&id| model[id].content().inode);
    let edits_hard_link = edited_inodes.any(|inode| inode.hard_links > 1);

    let mut names: HashMap<Inode, Vec<FileId>> = HashMap::default();
    for (id, file) in model.iter() {
        if (edits_hard_link || model.is_link_target(file.real_path()))
            && let Some(inode) = file.content().inode
        {
            names.entry(inode).or_default().push(id);
        }
    }
    names
}

/// Symbolic links among the names lead to a path that is counted anyway.
fn count_hard_links(model: &Model, names: &[FileId]) -> u64 {
    let paths: HashSet<&str> = names.iter().map(|&id| model[id].real_path().as_str()).collect();
    paths.len() as u64
}

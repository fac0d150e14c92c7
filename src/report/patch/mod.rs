//! The difference between two texts of a file: as a patch for `git apply`, and for reading.

mod git;
mod readable;

pub use git::{PatchSide, git_creation, git_deletion, git_hunks, git_patch};
pub use readable::{DiffLine, readable_hunks};
use similar::{DiffOp, DiffTag};

use super::Tone;
use crate::base::slices;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unchanged,
    Removed,
    Added,
}

impl Sign {
    pub fn symbol(self) -> char {
        match self {
            Sign::Unchanged => ' ',
            Sign::Removed => '-',
            Sign::Added => '+',
        }
    }

    /// The tone of a line with this sign, given that of an unchanged one.
    pub fn tone(self, unchanged: Tone) -> Tone {
        match self {
            Sign::Unchanged => unchanged,
            Sign::Removed => Tone::Bad,
            Sign::Added => Tone::Good,
        }
    }
}

/// Changed lines that lie close together, with the unchanged ones around them.
struct Hunk {
    /// The index of its first line in the old text.
    old_start: usize,
    lines: Vec<HunkLine>,
}

struct HunkLine {
    sign: Sign,
    /// Among the new lines for one that is added, and among the old ones otherwise.
    index: usize,
}

impl Hunk {
    fn new(operations: &[DiffOp]) -> Hunk {
        let mut lines = Vec::new();
        for operation in operations {
            let (tag, old, new) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                lines.extend(old.map(|index| HunkLine { sign: Sign::Unchanged, index }));
            } else {
                lines.extend(old.map(|index| HunkLine { sign: Sign::Removed, index }));
                lines.extend(new.map(|index| HunkLine { sign: Sign::Added, index }));
            }
        }
        let old_start = operations.first().map_or(0, |first| first.old_range().start);
        Hunk { old_start, lines }
    }

    fn old_length(&self) -> usize {
        self.lines.iter().filter(|line| line.sign != Sign::Added).count()
    }

    fn new_length(&self) -> usize {
        self.lines.iter().filter(|line| line.sign != Sign::Removed).count()
    }
}

/// Lines as git sees them: only `\n` ends one, and it is part of the line.
fn split_lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn hunks(old: &[&str], new: &[&str], context_lines: usize) -> Vec<Hunk> {
    let operations = slices::differences(old, new);
    let groups = similar::group_diff_ops(operations, context_lines);
    groups.iter().map(|group| Hunk::new(group)).collect()
}

//! The lines that read one key.

use super::tree::CodeLine;
use crate::base::data::Name;

/// By the way in which they do.
#[derive(Clone, Default)]
pub struct KeyReads {
    /// They spell out its name.
    pub named: Vec<CodeLine>,
    /// They take it in a loop, or by a name that they put together.
    pub computed: Vec<CodeLine>,
    /// They use a map or a list that holds it, whole.
    pub whole: Vec<CodeLine>,
    /// They have its name where the code could not be followed.
    pub possible: Vec<CodeLine>,
}

impl KeyReads {
    pub fn lines(&self) -> impl Iterator<Item = &CodeLine> {
        self.named.iter().chain(&self.possible).chain(&self.computed).chain(&self.whole)
    }

    pub fn is_empty(&self) -> bool {
        self.lines().next().is_none()
    }

    fn lists(&mut self) -> [&mut Vec<CodeLine>; 4] {
        [&mut self.named, &mut self.computed, &mut self.whole, &mut self.possible]
    }

    pub fn joined(mut self, mut other: KeyReads) -> KeyReads {
        for (own, further) in self.lists().into_iter().zip(other.lists()) {
            own.append(further);
        }
        self.tidy()
    }

    pub fn in_file(&self, file: Name) -> KeyReads {
        let mut reads = self.clone();
        for lines in reads.lists() {
            lines.retain(|line| line.file == file);
        }
        reads
    }

    pub(super) fn tidy(mut self) -> KeyReads {
        for lines in self.lists() {
            lines.sort_unstable();
            lines.dedup();
        }
        self
    }
}

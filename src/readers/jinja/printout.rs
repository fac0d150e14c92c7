//! What a template, a macro or a block prints. A print is not yet a use: the text may be loaded
//! again as data, or be passed on to another template.

use super::Evaluator;
use super::values::{Atom, Atoms, ONLY_HOLE};

/// A longer printout is no key and no file name.
const MOST_CHUNKS_IN_NAME: usize = 12;

#[derive(Clone)]
pub enum Chunk<'a> {
    Raw { text: &'a str, template: usize, offset: u32 },
    Printed(PrintedValue),
}

/// It holds no printout.
#[derive(Clone)]
pub struct PrintedValue {
    pub value: Atoms,
    pub template: usize,
    pub offset: u32,
}

pub struct Printout<'a> {
    pub chunks: Vec<Chunk<'a>>,
    is_used_whole: bool,
}

impl Printout<'_> {
    /// The values in it, the first time that it is used whole.
    pub fn take_unused(&mut self) -> Vec<Atom> {
        let mut atoms = Vec::new();
        if !std::mem::replace(&mut self.is_used_whole, true) {
            for chunk in &self.chunks {
                if let Chunk::Printed(printed) = chunk {
                    atoms.extend(printed.value.iter().cloned());
                }
            }
        }
        atoms
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn capture(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Chunk<'a>> {
        let outer = std::mem::take(&mut self.printed);
        work(self);
        std::mem::replace(&mut self.printed, outer)
    }

    pub(super) fn new_printout(&mut self, chunks: Vec<Chunk<'a>>) -> Atoms {
        self.printouts.push(Printout { chunks, is_used_whole: false });
        Atom::Printout(self.printouts.len() - 1).into()
    }

    pub(super) fn print(&mut self, value: &Atoms) {
        let mut plain = Atoms::default();
        let mut has_lines = false;
        for atom in value.iter() {
            let Atom::Printout(id) = atom else {
                plain.add(atom.clone());
                continue;
            };
            if !self.spend(self.printouts[*id].chunks.len()) {
                return;
            }
            match &self.printouts[*id].chunks[..] {
                [Chunk::Printed(only)] => plain.add_all(&only.value),
                chunks => {
                    self.printed.extend_from_slice(chunks);
                    has_lines = true;
                }
            }
        }
        if !has_lines || !plain.is_empty() {
            self.printed.push(self.chunk_of(plain));
        }
    }

    fn chunk_of(&self, value: Atoms) -> Chunk<'a> {
        Chunk::Printed(PrintedValue { value, template: self.template, offset: self.offset })
    }

    /// `value | yaml`
    pub(super) fn serialised(&mut self, value: &Atoms) -> Atoms {
        let mut data = Atoms::default();
        for atom in value.iter() {
            match atom {
                Atom::Printout(id) => data.add_all(&self.data_of_printout(*id)),
                _ => data.add(atom.clone()),
            }
        }
        self.new_printout(vec![self.chunk_of(data)])
    }

    /// `value | load_yaml`
    pub(super) fn loaded(&mut self, value: &Atoms) -> Atoms {
        let mut data = Atoms::default();
        for atom in value.iter() {
            match atom {
                Atom::Printout(id) => data.add_all(&self.data_of_printout(*id)),
                _ => {
                    self.use_whole(&atom.clone().into());
                    data.add(Atom::Unknown);
                }
            }
        }
        data
    }

    pub(super) fn text_of_printout(&mut self, id: usize) -> Atoms {
        self.use_whole(&Atom::Printout(id).into());
        if self.printouts[id].chunks.len() > MOST_CHUNKS_IN_NAME {
            return Atoms::text(ONLY_HOLE);
        }
        let mut text = Atoms::text("");
        for chunk in self.printouts[id].chunks.clone() {
            text = text.followed_by(&match chunk {
                Chunk::Raw { text, .. } => Atoms::text(text),
                Chunk::Printed(printed) => self.as_text(&printed.value),
            });
        }
        text
    }

    /// The use is noted at the line that printed it.
    pub(super) fn use_printed_whole(&mut self, printed: &PrintedValue) {
        self.inside(printed.template, self.scope, |own| {
            own.offset = printed.offset;
            own.use_whole(&printed.value);
        });
    }

    pub(super) fn use_chunks_whole(&mut self, chunks: &[Chunk<'a>]) {
        for chunk in chunks {
            if let Chunk::Printed(printed) = chunk {
                self.use_printed_whole(printed);
            }
        }
    }
}

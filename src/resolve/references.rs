//! Follows references through the merged tree, and puts their values into text.

use std::fmt::Write;

use compact_str::CompactString;

use super::evaluate::{Asker, Missing, Resolver, Trouble};
use super::merge::{Item, Shape, State};
use crate::base::data::{Name, Scalar};
use crate::base::fault::Cause;
use crate::base::key::Key;
use crate::base::limits;
use crate::syntax::reference::{Path, Piece};

impl<'m> Resolver<'m> {
    /// The value of a string with references.
    pub(super) fn render(
        &mut self,
        pieces: &'m [Piece],
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Item<'m> {
        let scalar = match pieces {
            [Piece::Query(query)] => return self.query(query, asker, trouble),
            [whole @ (Piece::Reference(_) | Piece::Nested(_))] => {
                match self.reference(whole, asker, trouble) {
                    Ok(item) => return item,
                    Err(open) => Scalar::Open(open),
                }
            }
            _ => self.text(pieces, asker, trouble).map_or_else(Scalar::Open, Scalar::Text),
        };
        self.scalar(scalar, asker)
    }

    /// `Err` holds the text of one that stays open.
    fn reference(
        &mut self,
        piece: &'m Piece,
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Result<Item<'m>, CompactString> {
        let syntax = &self.model.reclass().syntax;
        match piece {
            Piece::Reference(path) => self.lookup(path, asker, trouble),
            Piece::Nested(inner) => {
                self.reads_values = true;
                let mut own = Trouble::default();
                self.nesting += 1;
                let path = self.text(inner, asker, &mut own);
                self.nesting -= 1;
                own.missing
                    .into_iter()
                    .for_each(|path| self.fault(asker, Cause::Unresolved { path, fatal: true }));
                let path = path.map_err(|open| {
                    [syntax.open.as_str(), &open, &syntax.close]
                        .into_iter()
                        .collect::<CompactString>()
                })?;
                self.lookup(&syntax.split_path(&path), asker, trouble)
            }
            Piece::Text(_) | Piece::Query(_) => Err(CompactString::default()),
        }
    }

    /// Joins pieces into text. `Err` holds text that is still open.
    fn text(
        &mut self,
        pieces: &'m [Piece],
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Result<CompactString, CompactString> {
        let (mut text, mut open) = (CompactString::default(), false);
        for piece in pieces {
            let before = text.len();
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                _ => match self.reference(piece, asker, trouble) {
                    Ok(item) => open |= self.embed(item, piece, &mut text, trouble),
                    Err(unresolved) => {
                        text.push_str(&unresolved);
                        open = true;
                    }
                },
            }
            self.spent_bytes += (text.len() - before) as u64;
            if self.spent_bytes > limits::VIEW_TEXT_BYTES {
                self.halt_for_size(asker.slot);
                return Err(CompactString::default());
            }
        }
        if open { Err(text) } else { Ok(text) }
    }

    /// Appends a value in Python's spelling, and says whether it is open.
    fn embed(
        &mut self,
        item: Item<'m>,
        piece: &Piece,
        text: &mut CompactString,
        trouble: &mut Trouble,
    ) -> bool {
        match self.tree.scalar(item) {
            Some(Scalar::Text(own)) => text.push_str(own),
            Some(scalar) => drop(write!(text, "{scalar}")),
            None => {
                let waiting = self.keeps_order() && self.holds_waiting(item, 0);
                if waiting {
                    trouble.early = Some(if let Piece::Reference(path) = piece {
                        Key::of(path)
                    } else {
                        Key::default()
                    });
                }
                if waiting && self.missing == Missing::Null {
                    // reclass puts its unresolved objects into the text as they are.
                    return true;
                }
                let value = self.value(item, 0);
                text.push_str(&value.python());
                return value.holds_open();
            }
        }
        self.is_open(item)
    }

    fn holds_waiting(&mut self, item: Item<'m>, depth: u32) -> bool {
        let Item::Slot(slot) = self.tree.follow(item) else { return false };
        self.spent_values += 1;
        self.tree.expand(slot);
        let mut index = 0;
        while let Some(child) = self
            .tree
            .child(slot, index)
            .filter(|_| depth < limits::VIEW_DEPTH && self.spent_values < limits::VIEW_VALUES)
        {
            if self.tree.waiting(child).is_some() || self.holds_waiting(child, depth + 1) {
                return true;
            }
            index += 1;
        }
        false
    }

    pub(super) fn lookup(
        &mut self,
        path: &[Name],
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Result<Item<'m>, CompactString> {
        let (mut item, mut forced, mut in_list) = (self.parameters, false, false);
        for (at, &name) in path.iter().enumerate() {
            let last = at + 1 == path.len();
            let next = match self.tree.member(item, name) {
                None if !last && self.tree.shape(item) == Shape::List => {
                    in_list = true;
                    let found = name
                        .as_str()
                        .trim()
                        .parse()
                        .ok()
                        .and_then(|index| self.tree.list_item(item, index));
                    if found.is_none() && self.view.is_node() {
                        self.fault(
                            asker,
                            Cause::Crash(format!(
                                "`{}` is a list, and has no item `{name}`",
                                Key::of(&path[..at])
                            )),
                        );
                        return Err(self.open(path));
                    }
                    found
                }
                None if self.is_open(item) => return Err(self.open(path)),
                next => next,
            };
            let waiting = next.and_then(|next| self.tree.waiting(next));
            // reclass resolves nothing inside a list on behalf of a reference.
            let blocked = waiting.is_some() && in_list && !last && self.queue.is_some();
            let Some(next) = next.filter(|_| !blocked) else {
                trouble.missing.push(Key::of(path));
                return Err(self.open(path));
            };
            if let Some(slot) = waiting {
                let early = last && (forced || in_list) && self.keeps_order();
                trouble.early = early.then(|| Key::of(path)).or(trouble.early.take());
                if early && self.missing == Missing::Null {
                    return Err(self.open(path));
                } else if matches!(self.tree.slots[slot].state, State::Active) {
                    if !(early && in_list) {
                        self.fault(asker, Cause::ReferenceCycle(Key::of(path)));
                    }
                    return Err(self.open(path));
                }
                self.force(slot);
                forced = true;
            }
            item = next;
        }
        Ok(self.tree.follow(item))
    }

    /// A computed class name, or the path that is missing. reclass resolves no references for it.
    pub(super) fn class_name(&mut self, pieces: &[Piece]) -> Result<String, Key> {
        let mut name = String::new();
        for piece in pieces {
            let path = match piece {
                Piece::Text(text) => {
                    name.push_str(text);
                    continue;
                }
                Piece::Reference(path) => path.clone(),
                Piece::Nested(inner) => {
                    self.model.reclass().syntax.split_path(&self.class_name(inner)?)
                }
                Piece::Query(_) => Path::new(),
            };
            let item =
                path.iter().try_fold(self.parameters, |item, name| self.tree.member(item, *name));
            match self.tree.scalar(item.ok_or_else(|| Key::of(&path))?) {
                Some(scalar) => name.push_str(&scalar.to_string()),
                None => name.push_str(&self.open(&path)),
            }
        }
        Ok(name)
    }

    fn open(&self, path: &[Name]) -> CompactString {
        let syntax = &self.model.reclass().syntax;
        [syntax.open.as_str(), &syntax.join_path(path), &syntax.close].into_iter().collect()
    }

    /// Whether keys are met in reclass's order, so that its accidents can be foreseen.
    fn keeps_order(&self) -> bool {
        self.queue.is_some() || self.missing == Missing::Null
    }
}

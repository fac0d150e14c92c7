//! Follows references through the merged tree, and puts their values into text.

use compact_str::{CompactString, ToCompactString};

use super::merge::{SlotId, ValueRef};
use super::resolver::{KeySite, Resolver};
use super::{extract, queries};
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::{Cause, CrashReason, ValueType};
use crate::base::key::Key;
use crate::base::limits;
use crate::syntax::reference::{Operand, Piece, Query, ReferencePath, Syntax, Template};
use crate::syntax::yaml::emit;

/// What went wrong in one layer. `fold` decides whether it counts.
#[derive(Default)]
pub(super) struct ReferenceProblems {
    pub missing: Vec<Key>,
    /// A target that reclass reads before it has resolved it.
    pub read_early: Option<Key>,
}

/// Text in which a reference stays unresolved.
#[derive(Default)]
struct OpenText(CompactString);

impl OpenText {
    fn around(inside: &str, syntax: &Syntax) -> OpenText {
        OpenText([syntax.open.as_str(), inside, &syntax.close].into_iter().collect())
    }

    fn of_path(path: &[Name], syntax: &Syntax) -> OpenText {
        OpenText::around(&syntax.join_path(path), syntax)
    }
}

/// What a reference has met on its way so far.
#[derive(Default)]
struct PathProgress {
    entered_list: bool,
    resolved_parent: bool,
}

/// Renders one string with references.
pub(super) struct StringRenderer<'r, 'm> {
    resolver: &'r mut Resolver<'m>,
    site: KeySite,
    problems: ReferenceProblems,
}

impl<'r, 'm> StringRenderer<'r, 'm> {
    pub fn new(resolver: &'r mut Resolver<'m>, site: KeySite) -> StringRenderer<'r, 'm> {
        StringRenderer { resolver, site, problems: ReferenceProblems::default() }
    }

    pub fn finish(self) -> ReferenceProblems {
        self.problems
    }

    pub fn render(&mut self, template: &'m Template) -> ValueRef<'m> {
        if let Some(text) = template.literal() {
            return self.resolver.tree.add_scalar(Scalar::Text(text.into()), self.site.slot);
        }
        let scalar = match template.pieces() {
            [Piece::Query(query)] if self.resolver.dialect().has_queries => {
                let operands = self.operands(query);
                return queries::answer(self.resolver, query, operands, self.site);
            }
            [Piece::Query(_)] => Scalar::Text(template.text.clone()),
            [whole @ (Piece::Reference(_) | Piece::Nested(_))] => match self.target_of(whole) {
                Ok(value) => return value,
                Err(OpenText(text)) => Scalar::Open(text),
            },
            pieces => match self.join(pieces) {
                Ok(text) => Scalar::Text(text),
                Err(OpenText(text)) => Scalar::Open(text),
            },
        };
        self.resolver.tree.add_scalar(scalar, self.site.slot)
    }

    /// What the tests of a query compare with. `None` if one of them stays open.
    fn operands(&mut self, query: &Query) -> Option<Vec<Value>> {
        self.resolver.note_value_was_read();
        let mut operands = Vec::new();
        for test in &query.tests {
            operands.push(match &test.operand {
                Operand::Literal(scalar) => Value::Scalar(scalar.clone()),
                Operand::Own(path) => {
                    let value = self.look_up(path).ok()?;
                    extract::copy_out(self.resolver, value)
                }
            });
        }
        Some(operands)
    }

    fn target_of(&mut self, piece: &'m Piece) -> Result<ValueRef<'m>, OpenText> {
        match piece {
            Piece::Reference(path) => self.look_up(path),
            Piece::Nested(inner) => {
                let path = self.computed_path(inner)?;
                self.look_up(&path)
            }
            Piece::Text(_) | Piece::Query(_) => Err(OpenText::default()),
        }
    }

    /// reclass does not go on after a missing reference inside another.
    fn computed_path(&mut self, pieces: &'m [Piece]) -> Result<ReferencePath, OpenText> {
        self.resolver.note_value_was_read();
        self.resolver.budget.enter_levels(1);
        let mut inner = StringRenderer::new(self.resolver, self.site);
        let joined = inner.join(pieces);
        let missing = inner.finish().missing;
        self.resolver.budget.leave_levels(1);
        for path in missing {
            self.resolver.report(self.site, Cause::Unresolved { path, fatal: true });
        }
        let syntax = self.resolver.model().syntax();
        match joined {
            Ok(text) => Ok(syntax.split_path(&text)),
            Err(OpenText(text)) => Err(OpenText::around(&text, syntax)),
        }
    }

    fn join(&mut self, pieces: &'m [Piece]) -> Result<CompactString, OpenText> {
        let mut text = CompactString::default();
        let mut is_open = false;
        for piece in pieces {
            let length_before = text.len();
            if let Piece::Text(literal) = piece {
                text.push_str(literal);
            } else {
                match self.target_of(piece) {
                    Ok(value) => is_open |= self.append(value, piece, &mut text),
                    Err(OpenText(unresolved)) => {
                        text.push_str(&unresolved);
                        is_open = true;
                    }
                }
            }
            self.resolver.budget.spend_text(text.len() - length_before);
            if self.resolver.budget.has_too_much_text() {
                self.resolver.halt_for_size(self.site.slot);
                return Err(OpenText::default());
            }
        }
        if is_open { Err(OpenText(text)) } else { Ok(text) }
    }

    /// Appends the value that `piece` has led to, and says whether it is open.
    fn append(&mut self, value: ValueRef<'m>, piece: &Piece, text: &mut CompactString) -> bool {
        let as_python = self.resolver.dialect().spells_values_as_python;
        if let Some(scalar) = self.resolver.tree.scalar(value) {
            match scalar {
                Scalar::Text(own) => text.push_str(own),
                Scalar::Null if !as_python => text.push_str("null"),
                _ => text.push_str(&scalar.to_compact_string()),
            }
            return matches!(scalar, Scalar::Open(_));
        }
        if self.resolver.keeps_reclass_order() && self.holds_waiting(value, 0) {
            self.problems.read_early = Some(match piece {
                Piece::Reference(path) => Key::of(path),
                _ => Key::default(),
            });
            if self.resolver.mode().gives_up_as_reclass() {
                // reclass puts its unresolved objects into the text as they are.
                return true;
            }
        }
        let collection = extract::copy_out(self.resolver, value);
        text.push_str(&if as_python { collection.python() } else { emit::JSON.flow(&collection) });
        collection.holds_open()
    }

    /// Whether some key in a map or a list, at any depth, is not resolved yet.
    fn holds_waiting(&mut self, value: ValueRef<'m>, depth: u32) -> bool {
        let ValueRef::Slot(slot) = self.resolver.tree.follow(value) else { return false };
        self.resolver.budget.spend_value();
        self.resolver.tree.expand(slot);
        let mut index = 0;
        while depth < limits::VIEW_DEPTH
            && self.resolver.budget.has_values_left()
            && let Some(child) = self.resolver.tree.child(slot, index)
        {
            if self.resolver.tree.waiting(child).is_some() || self.holds_waiting(child, depth + 1) {
                return true;
            }
            index += 1;
        }
        false
    }

    fn look_up(&mut self, path: &[Name]) -> Result<ValueRef<'m>, OpenText> {
        self.follow_path(path)
            .ok_or_else(|| OpenText::of_path(path, self.resolver.model().syntax()))
    }

    /// `None` if the reference stays open. The reason has then been noted, where there is a new one.
    fn follow_path(&mut self, path: &[Name]) -> Option<ValueRef<'m>> {
        let mut value = ValueRef::Slot(self.resolver.parameters());
        let mut progress = PathProgress::default();
        for (level, &name) in path.iter().enumerate() {
            let is_last = level + 1 == path.len();
            let tree = &mut self.resolver.tree;
            value = match tree.member(value, name) {
                Some(member) => member,
                None if !is_last && tree.type_of(value) == Some(ValueType::List) => {
                    progress.entered_list = true;
                    self.enter_list(value, path, level)?
                }
                None if tree.is_open(value) => return None,
                None => {
                    self.note_missing(path);
                    return None;
                }
            };
            let Some(slot) = self.resolver.tree.waiting(value) else { continue };
            // reclass resolves nothing inside a list on behalf of a reference.
            if progress.entered_list && !is_last && self.resolver.is_in_full_run() {
                self.note_missing(path);
                return None;
            }
            let is_early = is_last
                && (progress.resolved_parent || progress.entered_list)
                && self.resolver.keeps_reclass_order();
            if is_early {
                self.problems.read_early = Some(Key::of(path));
                let is_own_list = progress.entered_list && self.resolver.tree.is_active(slot);
                if is_own_list || self.resolver.mode().gives_up_as_reclass() {
                    return None;
                }
            }
            if !self.resolve_on_path(slot, path) {
                return None;
            }
            progress.resolved_parent = true;
        }
        Some(self.resolver.tree.follow(value))
    }

    /// The item that `path[level]` names.
    fn enter_list(
        &mut self,
        list: ValueRef<'m>,
        path: &[Name],
        level: usize,
    ) -> Option<ValueRef<'m>> {
        if !self.resolver.dialect().references_enter_lists {
            self.note_missing(path);
            return None;
        }
        let name = path[level];
        if let Ok(index) = name.as_str().trim().parse()
            && let Some(item) = self.resolver.tree.list_item(list, index)
        {
            return Some(item);
        }
        if self.resolver.view().is_node() {
            let reason = CrashReason::NoSuchItem { list: Key::of(&path[..level]), item: name };
            self.resolver.report(self.site, Cause::Crash(reason));
        } else {
            self.note_missing(path);
        }
        None
    }

    /// Resolves a key that a reference needs. False if that key is waiting for this very reference.
    fn resolve_on_path(&mut self, slot: SlotId, path: &[Name]) -> bool {
        if self.resolver.tree.is_active(slot) {
            self.resolver.report(self.site, Cause::ReferenceCycle(Key::of(path)));
            return false;
        }
        self.resolver.resolve_slot(slot);
        true
    }

    fn note_missing(&mut self, path: &[Name]) {
        self.problems.missing.push(Key::of(path));
    }
}

/// A computed class name, or the path that is missing.
pub(super) fn class_name(resolver: &mut Resolver<'_>, pieces: &[Piece]) -> Result<String, Key> {
    let syntax = resolver.model().syntax();
    let mut name = String::new();
    for piece in pieces {
        let path = match piece {
            Piece::Text(text) => {
                name.push_str(text);
                continue;
            }
            Piece::Reference(path) => path.clone(),
            Piece::Nested(inner) => syntax.split_path(&class_name(resolver, inner)?),
            Piece::Query(_) => ReferencePath::new(),
        };
        let mut value = ValueRef::Slot(resolver.parameters());
        for &level in &path {
            value = resolver.tree.member(value, level).ok_or_else(|| Key::of(&path))?;
            if !resolver.dialect().class_names_follow_one_reference {
                resolver.resolve_if_pending(value);
            }
        }
        match resolver.tree.scalar(value) {
            Some(scalar) => name.push_str(&scalar.to_string()),
            None => name.push_str(&OpenText::of_path(&path, syntax).0),
        }
    }
    Ok(name)
}

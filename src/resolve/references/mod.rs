//! Follows references through the merged tree, and puts their values into text.

mod defaults;
mod path;

use compact_str::CompactString;

use self::path::PathTarget;
use super::merge::ValueRef;
use super::resolver::{KeySite, Resolver};
use super::{extract, queries, spelling};
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::{Cause, CrashReason};
use crate::base::key::Key;
use crate::base::limits;
use crate::syntax::reference::{Operand, Piece, Query, Syntax, Template};
use crate::syntax::yaml::Node;

/// Room for most strings, such as a URL, so that they need not grow.
const USUAL_TEXT_BYTES: usize = 96;

/// What went wrong in one layer. `fold` decides whether it counts.
#[derive(Default)]
pub(super) struct ReferenceProblems {
    pub missing: Vec<Key>,
    /// A target that reclass reads before it has resolved it.
    pub read_early: Option<Key>,
    /// Other faults, in a dialect that forgives those too.
    pub forgivable: Vec<Cause>,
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

/// Whether a reference is a whole value. Only then are those in its default resolved.
#[derive(Clone, Copy, PartialEq)]
enum ReferenceRole {
    WholeValue,
    InText,
}

/// Renders one string with references.
pub(super) struct StringRenderer<'r, 'm> {
    resolver: &'r mut Resolver<'m>,
    site: KeySite,
    problems: ReferenceProblems,
    /// The target of the last reference as a document has it, if that is its only layer.
    written_target: Option<&'m Node>,
    /// The missing keys whose defaults are being resolved.
    defaulted: Vec<Key>,
}

impl<'r, 'm> StringRenderer<'r, 'm> {
    pub fn new(resolver: &'r mut Resolver<'m>, site: KeySite) -> StringRenderer<'r, 'm> {
        StringRenderer {
            resolver,
            site,
            problems: ReferenceProblems::default(),
            written_target: None,
            defaulted: Vec::new(),
        }
    }

    pub fn finish(self) -> ReferenceProblems {
        self.problems
    }

    pub fn render(&mut self, template: &Template) -> ValueRef<'m> {
        if let Some(text) = template.literal() {
            return self.resolver.tree.add_scalar(Scalar::Text(text.into()), self.site.slot);
        }
        let scalar = match template.pieces() {
            [Piece::Query(query)] => {
                let operands = self.operands(query);
                return queries::answer(self.resolver, query, operands, self.site);
            }
            [whole] if whole.is_reference() => {
                match self.target_of(whole, ReferenceRole::WholeValue) {
                    Ok(value) => return value,
                    Err(OpenText(text)) => Scalar::Open(text),
                }
            }
            pieces => match self.join(pieces) {
                Ok(text) => Scalar::Text(text),
                Err(OpenText(text)) => Scalar::Open(text),
            },
        };
        self.resolver.tree.add_scalar(scalar, self.site.slot)
    }

    /// The pieces as one string. `None` if a reference stays open.
    pub fn render_text(&mut self, pieces: &[Piece]) -> Option<CompactString> {
        self.join(pieces).ok()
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

    fn target_of(&mut self, piece: &Piece, role: ReferenceRole) -> Result<ValueRef<'m>, OpenText> {
        let syntax = self.resolver.model().syntax();
        match piece {
            Piece::Reference(path) => self.look_up(path),
            Piece::Nested(inner) => {
                let inside =
                    self.inner_text(inner).map_err(|open| OpenText::around(&open.0, syntax))?;
                match syntax.split_default(&inside) {
                    Some((path, default)) => {
                        self.look_up_or(&syntax.split_path(path), default, role)
                    }
                    None => self.look_up(&syntax.split_path(&inside)),
                }
            }
            Piece::Defaulted(reference) => match self.inner_text(&reference.default) {
                Ok(default) => self.look_up_or(&reference.path, &default, role),
                Err(open) => {
                    Err(OpenText::around(&syntax.join_default(&reference.path, &open.0), syntax))
                }
            },
            Piece::Text(_) | Piece::Query(_) => Err(OpenText::default()),
        }
    }

    /// reclass does not go on after a missing reference inside another.
    fn inner_text(&mut self, pieces: &[Piece]) -> Result<CompactString, OpenText> {
        self.resolver.note_value_was_read();
        self.resolver.budget.enter_levels(1);
        let mut inner = StringRenderer::new(self.resolver, self.site);
        let joined = inner.join(pieces);
        let problems = inner.finish();
        self.resolver.budget.leave_levels(1);
        for path in problems.missing {
            self.report(Cause::Unresolved { path, fatal: true });
        }
        self.problems.forgivable.extend(problems.forgivable);
        joined
    }

    fn report(&mut self, cause: Cause) {
        if self.resolver.dialect().forgives_only_missing_keys {
            self.resolver.report(self.site, cause);
        } else {
            self.problems.forgivable.push(cause);
        }
    }

    fn join(&mut self, pieces: &[Piece]) -> Result<CompactString, OpenText> {
        let mut text = String::with_capacity(USUAL_TEXT_BYTES);
        let mut is_open = false;
        for piece in pieces {
            let length_before = text.len();
            if let Piece::Text(literal) = piece {
                text.push_str(literal);
            } else {
                match self.target_of(piece, ReferenceRole::InText) {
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
        let text = CompactString::from(text);
        if is_open { Err(OpenText(text)) } else { Ok(text) }
    }

    /// Appends the value that `piece` has led to, and says whether it is open.
    fn append(&mut self, value: ValueRef<'m>, piece: &Piece, text: &mut String) -> bool {
        let reclass = self.resolver.model().reclass();
        if let Some(scalar) = self.resolver.tree.scalar(value) {
            match scalar {
                Scalar::Text(own) => text.push_str(own),
                _ => text.push_str(&spelling::of_scalar(scalar, reclass)),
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
        let collection = match self.written_target {
            Some(written) => {
                let mut is_layered = false;
                written.each_written(&mut |node| {
                    is_layered |= node.map().is_some_and(|map| map.is_layered())
                });
                if is_layered {
                    self.resolver.report(self.site, Cause::Crash(CrashReason::LayeredKeyInText));
                }
                written.to_value()
            }
            None => extract::copy_out(self.resolver, value),
        };
        // All that still waits in it now is waiting for this very string.
        if self.written_target.is_none()
            && !self.resolver.dialect().resolves_in_place
            && self.holds_waiting(value, 0)
        {
            let path = piece.fixed_path().map_or(self.resolver.tree.key(self.site.slot), Key::of);
            self.report(Cause::ReferenceCycle(path));
        }
        text.push_str(&spelling::of_collection(&collection, &reclass.syntax));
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
        match self.follow_path(path) {
            PathTarget::Found(value) => return Ok(value),
            PathTarget::NoSuchKey => self.note_missing(path),
            PathTarget::Open => {}
        }
        Err(OpenText::of_path(path, self.resolver.model().syntax()))
    }

    fn note_missing(&mut self, path: &[Name]) {
        self.problems.missing.push(Key::of(path));
    }
}

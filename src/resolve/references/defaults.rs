//! `${a:b::default}`: what a reference gives when a map lacks its key.

use super::path::PathTarget;
use super::{OpenText, ReferenceRole, StringRenderer};
use crate::base::data::Name;
use crate::base::fault::{BadStructure, Cause};
use crate::base::key::Key;
use crate::resolve::extract;
use crate::resolve::merge::{MapMember, ValueRef};
use crate::resolve::mode::Mode;
use crate::resolve::resolver::CUT_OFF;
use crate::syntax::yaml::{self, Flavor, Kind, Node};

impl<'m> StringRenderer<'_, 'm> {
    /// In a part of a node the default is not taken, since the rest may still define the key.
    pub(super) fn look_up_or(
        &mut self,
        path: &[Name],
        default: &str,
        role: ReferenceRole,
    ) -> Result<ValueRef<'m>, OpenText> {
        let syntax = self.resolver.model().syntax();
        let is_final =
            self.resolver.view().is_whole() || matches!(self.resolver.mode(), Mode::Building);
        match self.follow_path(path) {
            PathTarget::Found(value) => return Ok(value),
            PathTarget::NoSuchKey if self.defaulted.contains(&Key::of(path)) => {
                self.report(Cause::ReferenceCycle(Key::of(path)));
            }
            PathTarget::NoSuchKey if is_final => {
                match yaml::parse_one(default, Flavor::Marked(syntax)) {
                    Ok(node) => return Ok(self.take_default(path, &node, role)),
                    Err(problem) => {
                        self.report(Cause::Structure(BadStructure::BadDefault(problem.message)))
                    }
                }
            }
            PathTarget::NoSuchKey | PathTarget::Open => {}
        }
        Err(OpenText::around(&syntax.join_default(path, default), syntax))
    }

    fn take_default(&mut self, path: &[Name], default: &Node, role: ReferenceRole) -> ValueRef<'m> {
        if role == ReferenceRole::InText || !default.is_collection() {
            return self.resolver.tree.add_value(&default.to_value(), self.site.slot);
        }
        self.defaulted.push(Key::of(path));
        self.resolver.budget.enter_key();
        let value = self.resolve_default(default);
        self.resolver.budget.leave_key();
        self.defaulted.pop();
        value
    }

    /// A default is text before it is YAML, so a map in it still has its references as written.
    fn resolve_default(&mut self, node: &Node) -> ValueRef<'m> {
        let slot = self.site.slot;
        self.resolver.halt_if_too_deep(slot);
        if self.resolver.is_halted() {
            return self.resolver.tree.add_scalar(CUT_OFF, slot);
        }
        self.resolver.budget.enter_levels(1);
        let value = match &node.kind {
            Kind::Scalar(scalar) => self.resolver.tree.add_scalar(scalar.clone(), slot),
            Kind::Template(template) => {
                let value = self.render(template);
                // A map or a list that it has led to may still hold waiting keys.
                let copy = extract::copy_out(self.resolver, value);
                self.resolver.tree.add_value(&copy, slot)
            }
            Kind::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.resolve_default(item)).collect();
                self.resolver.tree.add_list(&items, slot)
            }
            Kind::Map(_) => {
                let mut members = Vec::new();
                for entry in node.entries() {
                    let value = self.resolve_default(&entry.value);
                    members.push(MapMember { name: entry.name, value });
                }
                self.resolver.tree.add_map(&members, slot)
            }
        };
        self.resolver.budget.leave_levels(1);
        value
    }
}

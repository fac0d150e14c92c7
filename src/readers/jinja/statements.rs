//! Follows statements: branches, loops and assignments.

use minijinja::machinery::ast::{Expr, ForLoop, IfCond, Stmt};

use super::Evaluator;
use super::objects::Object;
use super::printout::Chunk;
use super::scopes::Variable;
use super::values::{Atom, Atoms};
use super::writes::WriteSlot;

/// A loop that builds data is followed again, since one round may read what another has written.
/// What has not settled after so many rounds is used whole.
const MOST_LOOP_ROUNDS: usize = 4;

impl<'a> Evaluator<'a> {
    pub(super) fn statements(&mut self, body: &'a [Stmt<'a>]) {
        for statement in body {
            self.nested(|own| own.statement(statement));
        }
    }

    fn statement(&mut self, statement: &'a Stmt<'a>) {
        match statement {
            Stmt::Template(template) => self.statements(&template.children),
            Stmt::EmitRaw(raw) => self.printed.push(Chunk::Raw {
                text: raw.raw,
                template: self.template,
                offset: raw.span().start_offset,
            }),
            Stmt::EmitExpr(emit) => {
                let value = self.expression(&emit.expr);
                self.print(&value);
            }
            Stmt::IfCond(branches) => self.branches(branches),
            Stmt::ForLoop(for_loop) => self.for_loop(for_loop),
            Stmt::WithBlock(with) => self.in_inner_scope(|own| {
                for (target, value) in &with.assignments {
                    let value = own.expression(value);
                    own.assign(target, value);
                }
                own.statements(&with.body);
            }),
            Stmt::Set(set) => {
                let value = self.expression(&set.expr);
                self.assign(&set.target, value);
            }
            Stmt::SetBlock(set) => {
                let value = self.block_value(&set.body, set.filter.as_ref());
                self.assign(&set.target, value);
            }
            Stmt::FilterBlock(block) => {
                let value = self.block_value(&block.body, Some(&block.filter));
                self.print(&value);
            }
            Stmt::AutoEscape(block) => self.statements(&block.body),
            Stmt::Block(block) => self.in_inner_scope(|own| own.statements(&block.body)),
            Stmt::Extends(extends) => {
                self.expression(&extends.name);
                self.doubt("uses `extends`, which is not followed");
            }
            Stmt::Include(include) => self.include(include),
            Stmt::Import(import) => self.import(import),
            Stmt::FromImport(import) => self.import_names(import),
            Stmt::Macro(definition) => {
                let value = self.define_macro(definition);
                self.set_variable(definition.name, value);
            }
            Stmt::CallBlock(block) => {
                let caller = self.define_macro(&block.macro_decl);
                let value = self.call(&block.call, Some(caller));
                self.print(&value);
            }
            Stmt::Do(call) => drop(self.call(&call.call, None)),
            Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }

    fn block_value(&mut self, body: &'a [Stmt<'a>], filter: Option<&'a Expr<'a>>) -> Atoms {
        let chunks = self.in_inner_scope(|own| own.capture(|own| own.statements(body)));
        let printout = self.new_printout(chunks);
        match filter {
            Some(filter) => self.filter_block(filter, printout),
            None => printout,
        }
    }

    /// After an `if`, a variable has what it has at the end of either arm.
    fn branches(&mut self, branches: &'a IfCond<'a>) {
        self.expression(&branches.expr);
        let [mut first, mut second] = [&branches.true_body, &branches.false_body].map(|body| {
            let moment = self.scopes.moment();
            self.statements(body);
            self.scopes.undo_since(self.scope, moment)
        });

        let mut names: Vec<&'a str> = first.keys().chain(second.keys()).copied().collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let mut joined = Variable { value: Atoms::default(), is_imported: true };
            for in_arm in [first.remove(name), second.remove(name)] {
                let variable = in_arm.unwrap_or_else(|| self.variable_before_branches(name));
                self.spend(joined.value.len() * variable.value.len());
                joined.value.add_all(&variable.value);
                joined.is_imported &= variable.is_imported;
            }
            self.scopes.set(self.scope, name, joined);
        }
    }

    fn variable_before_branches(&mut self, name: &'a str) -> Variable {
        match self.set_by_template(name) {
            Some(variable) => variable,
            None => Variable { value: self.unset_variable(name), is_imported: true },
        }
    }

    fn for_loop(&mut self, for_loop: &'a ForLoop<'a>) {
        let sequence = self.expression(&for_loop.iter);
        let start = self.offset;
        let first_own_object = self.objects.len();
        for round in 1..=MOST_LOOP_ROUNDS {
            let (first_write, first_fresh) = (self.writes.len(), self.objects.len());
            self.offset = start;
            let item = self.each(&sequence);
            self.in_inner_scope(|own| own.loop_round(for_loop, item));

            let mut unsettled = Atoms::default();
            for position in first_write..self.writes.len() {
                let object = self.writes[position].object;
                let is_from_outside = object < first_own_object && self.spend(1 + unsettled.len());
                if is_from_outside && (round == 1 || self.is_still_moving(position, first_fresh)) {
                    unsettled.add(Atom::Object(object));
                }
            }
            if unsettled.is_empty() {
                break;
            }
            if round == MOST_LOOP_ROUNDS {
                self.use_whole(&unsettled);
            }
        }
        self.in_inner_scope(|own| own.statements(&for_loop.else_body));
    }

    /// Whether a write of a later round calls for one more. Each round makes new objects, so those
    /// do not. Strings may grow without end, so the object is told once that it may hold any.
    fn is_still_moving(&mut self, write: usize, first_fresh: usize) -> bool {
        let write = &self.writes[write];
        let others = &mut self.objects[write.object].others;
        if write.gained.texts().next().is_some() && !others.contains(&Atom::Unknown) {
            others.add(Atom::Unknown);
            return true;
        }
        write.gained.iter().any(|atom| match atom {
            Atom::Object(id) => *id < first_fresh,
            other => matches!(other, Atom::Key(_)),
        })
    }

    fn loop_round(&mut self, for_loop: &'a ForLoop<'a>, item: Atoms) {
        let mut about_loop = Object::open();
        for name in ["previtem", "nextitem"] {
            about_loop.slot(name).add_all(&item);
        }
        let value = self.new_object(about_loop);
        self.scopes.set(self.scope, "loop", Variable { value, is_imported: true });
        self.assign(&for_loop.target, item);
        if let Some(condition) = &for_loop.filter_expr {
            self.expression(condition);
        }
        self.statements(&for_loop.body);
    }

    pub(super) fn set_variable(&mut self, name: &'a str, value: Atoms) {
        self.scopes.set(self.scope, name, Variable { value, is_imported: false });
    }

    fn assign(&mut self, target: &'a Expr<'a>, value: Atoms) {
        let parts = match target {
            Expr::Var(variable) => return self.set_variable(variable.id, value),
            Expr::GetAttr(attribute) => {
                let namespace = self.expression(&attribute.expr);
                let name = Atoms::text(attribute.name);
                return self.write(&namespace, WriteSlot::Named(&name), &value);
            }
            Expr::List(list) => &list.items,
            Expr::Tuple(tuple) => &tuple.items,
            _ => return self.use_whole(&value),
        };
        for (position, part) in (0..).zip(parts) {
            let member = self.member(&value, &Atom::Number(position).into());
            self.nested(|own| own.assign(part, member));
        }
    }
}

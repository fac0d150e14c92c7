//! Follows expressions: variables, members, operators and literals.

use minijinja::machinery::ast::{BinOp, BinOpKind, Compare, CompareOpKind, Expr, Map};
use minijinja::value::{Value, ValueKind};

use super::objects::Object;
use super::scopes::Variable;
use super::values::{Atom, Atoms};
use super::{Evaluator, JinjaHost};
use crate::readers::tree::ReadTree;

/// What is the same in every template of a formula.
const SALT_GLOBALS: [&str; 7] = ["pillar", "salt", "grains", "opts", "saltenv", "tpldir", "range"];
/// What Salt says of the file that is being rendered.
const ABOUT_ROOT: [&str; 5] = ["sls", "slspath", "slsdotpath", "tplfile", "tpldot"];
/// What Ansible gives to every template. Its `item` may hold anything.
const ANSIBLE_GLOBALS: [&str; 3] = ["item", "groups", "inventory_hostname"];

impl<'a> Evaluator<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr<'a>) -> Atoms {
        self.nested(|own| {
            own.offset = expression.span().start_offset;
            own.evaluate(expression)
        })
    }

    fn evaluate(&mut self, expression: &'a Expr<'a>) -> Atoms {
        match expression {
            Expr::Var(variable) => self.variable(variable.id),
            Expr::Const(constant) => atom_of(&constant.value).into(),
            Expr::GetAttr(attribute) => {
                let value = self.expression(&attribute.expr);
                self.field(&value, attribute.name)
            }
            Expr::GetItem(item) => {
                let value = self.expression(&item.expr);
                let key = self.expression(&item.subscript_expr);
                self.member(&value, &key)
            }
            Expr::Slice(slice) => {
                let value = self.expression(&slice.expr);
                for bound in [&slice.start, &slice.stop, &slice.step].into_iter().flatten() {
                    self.expression(bound);
                }
                self.rearranged(&value)
            }
            Expr::UnaryOp(operation) => {
                self.expression(&operation.expr);
                Atoms::unknown()
            }
            Expr::BinOp(operation) => self.binary_operation(operation),
            Expr::Compare(chain) => self.comparisons(chain),
            Expr::IfExpr(choice) => {
                self.expression(&choice.test_expr);
                let value = self.expression(&choice.true_expr);
                match &choice.false_expr {
                    Some(other) => value.or(&self.expression(other)),
                    None => value.or(&Atoms::text("")),
                }
            }
            Expr::Filter(_) => self.filter_block(expression, Atoms::default()),
            Expr::Test(test) => self.test(test),
            Expr::Call(call) => self.call(call, None),
            Expr::List(list) => self.sequence(&list.items),
            Expr::Tuple(tuple) => self.sequence(&tuple.items),
            Expr::Map(map) => self.map(map),
        }
    }

    fn variable(&mut self, name: &'a str) -> Atoms {
        if let Some(variable) = self.set_by_template(name) {
            return variable.value;
        }
        let value = self.unset_variable(name);
        if value.is_empty() { Atoms::unknown() } else { value }
    }

    pub(super) fn set_by_template(&mut self, name: &str) -> Option<Variable> {
        let (scope, variable) = self.scopes.get(self.scope, name)?;
        self.oldest_scope_read = self.oldest_scope_read.min(Some(scope));
        self.steps += variable.value.len() as u64;
        Some(variable.clone())
    }

    /// Whether a variable may be another here than in any other template.
    pub(super) fn is_given(&self, name: &str) -> bool {
        let is_from_state = self.context.is_some() && !SALT_GLOBALS.contains(&name);
        is_from_state || ABOUT_ROOT.contains(&name) || self.scopes.get(self.scope, name).is_some()
    }

    /// What the host or a state gives to a variable. It is empty if it is known that none does.
    pub(super) fn unset_variable(&mut self, name: &'a str) -> Atoms {
        self.unset_names.push(name);
        let model = Atoms::from(Atom::Key(ReadTree::ROOT));
        match (self.host, name) {
            (JinjaHost::Salt, _) => self.salt_variable(name),
            (_, "pillar") | (JinjaHost::Ansible, "vars") | (JinjaHost::Kapitan, "parameters") => {
                model
            }
            (JinjaHost::Kapitan, "inventory") => self.inventory(),
            (JinjaHost::Kapitan, "inventory_global") => {
                let inventory = self.inventory();
                self.new_object(Object::list_of(inventory))
            }
            (JinjaHost::Ansible, "salt") => Atom::Salt("".into()).into(),
            (JinjaHost::Ansible, "hostvars") => self.new_object(Object::list_of(model)),
            (JinjaHost::Ansible, _) if !ANSIBLE_GLOBALS.contains(&name) => self.field(&model, name),
            _ => Atoms::unknown(),
        }
    }

    fn inventory(&mut self) -> Atoms {
        let mut inventory = Object::default();
        inventory.slot("parameters").add(Atom::Key(ReadTree::ROOT));
        self.new_object(inventory)
    }

    fn salt_variable(&mut self, name: &str) -> Atoms {
        let root = &self.sources.all[self.root];

        let dotted = |path: &str| Atoms::text(&path.replace('/', "."));
        match name {
            "pillar" => return Atom::Key(ReadTree::ROOT).into(),
            "salt" => return Atom::Salt("".into()).into(),
            "opts" => {
                let mut settings = Object::open();
                settings.slot("pillar").add(Atom::Key(ReadTree::ROOT));
                return self.new_object(settings);
            }
            "tpldir" | "slspath" => return self.template_folders(name),
            "tplfile" => return Atoms::text(&root.name),
            "tpldot" | "slsdotpath" => return dotted(root.folder()),
            "sls" => return dotted(root.name.trim_end_matches(".sls").trim_end_matches("/init")),
            _ if SALT_GLOBALS.contains(&name) => return Atoms::unknown(),
            _ => {}
        }
        match self.context.clone() {
            Some(context) => self.field(&context, name),
            None if root.is_state() => Atoms::default(),
            None => Atoms::unknown(),
        }
    }

    /// The versions of Salt differ in which file's folder that is, and a state may pass its own.
    fn template_folders(&mut self, name: &str) -> Atoms {
        let root = &self.sources.all[self.root];
        let mut folders = Atoms::text(root.folder()).or(&Atoms::text(self.source().folder()));
        let passed = self.field(&self.context.clone().unwrap_or_default(), name);
        for folder in passed.texts() {
            folders.add(Atom::text(folder));
        }
        folders
    }

    fn sequence(&mut self, items: &'a [Expr<'a>]) -> Atoms {
        let positions = items.iter().map(|item| self.expression(item)).collect();
        self.new_object(Object::tuple(positions))
    }

    fn map(&mut self, map: &'a Map<'a>) -> Atoms {
        let mut object = Object::default();
        for (key, value) in map.keys.iter().zip(&map.values) {
            let key = self.expression(key);
            let value = self.expression(value);
            for name in self.names_in(&key).texts() {
                object.slot(name).add_all(&value);
            }
            // `True` is a key too.
            if key.contains(&Atom::Constant) {
                object.others.add_all(&value);
            }
        }
        self.new_object(object)
    }

    fn binary_operation(&mut self, operation: &'a BinOp<'a>) -> Atoms {
        let left = self.expression(&operation.left);
        if let (BinOpKind::Rem, Expr::Tuple(tuple)) = (operation.op, &operation.right) {
            let fields: Vec<Atoms> = tuple.items.iter().map(|item| self.expression(item)).collect();
            return self.formatted(&left, &fields);
        }
        let right = self.expression(&operation.right);
        self.spend(left.len() * right.len());
        match operation.op {
            BinOpKind::ScAnd | BinOpKind::ScOr => return left.or(&right),
            BinOpKind::Add => return self.sum(&left, &right),
            BinOpKind::Concat => return self.as_text(&left).followed_by(&self.as_text(&right)),
            BinOpKind::Rem => return self.formatted(&left, &[right]),
            BinOpKind::In => self.search(&right, &left),
            BinOpKind::Eq | BinOpKind::Ne => self.compare(&left, &right),
            _ => self.use_whole(&left.or(&right)),
        }
        Atoms::unknown()
    }

    fn comparisons(&mut self, chain: &'a Compare<'a>) -> Atoms {
        let mut left = self.expression(&chain.expr);
        for operation in &chain.ops {
            let right = self.expression(&operation.expr);
            match operation.op {
                CompareOpKind::In | CompareOpKind::NotIn => self.search(&right, &left),
                _ => self.compare(&left, &right),
            }
            left = right;
        }
        Atoms::unknown()
    }
}

fn atom_of(constant: &Value) -> Atom {
    match (constant.as_str(), constant.as_i64()) {
        (Some(text), _) => Atom::text(text),
        (_, Some(number)) if constant.kind() == ValueKind::Number => Atom::Number(number),
        _ => Atom::Constant,
    }
}

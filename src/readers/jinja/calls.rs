//! Follows calls of macros, of Jinja's functions, and of the methods of maps, lists and strings.

use minijinja::machinery::ast::{Call, CallArg, Expr, Macro};

use super::objects::Object;
use super::scopes::ScopeId;
use super::values::{Atom, Atoms};
use super::writes::WriteSlot;
use super::{Evaluator, JinjaHost};
use crate::readers::tree::ReadTree;

pub struct DefinedMacro<'a> {
    definition: &'a Macro<'a>,
    template: usize,
    scope: ScopeId,
    is_running: bool,
    is_recursive: bool,
}

#[derive(Default)]
pub struct CallArguments<'a> {
    pub positional: Vec<Atoms>,
    pub named: Vec<(&'a str, Atoms)>,
    /// There are further ones in `*x` or `**x`, which have been noted as used whole.
    pub has_unknown: bool,
}

impl CallArguments<'_> {
    pub fn called(&self, name: &str) -> Option<&Atoms> {
        self.named.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn given(&self, position: usize, name: &str) -> Option<&Atoms> {
        self.positional.get(position).or(self.called(name))
    }

    pub fn get(&self, position: usize, name: &str) -> Atoms {
        match self.given(position, name) {
            Some(value) => value.clone(),
            None if self.has_unknown => Atoms::unknown(),
            None => Atoms::default(),
        }
    }

    /// One that has no name.
    pub fn at(&self, position: usize) -> Atoms {
        self.get(position, "")
    }

    pub fn all(&self) -> impl Iterator<Item = &Atoms> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    /// What `dict(…)` makes of them.
    fn as_map(&self) -> Object {
        let mut map = if self.has_unknown { Object::open() } else { Object::default() };
        for (name, value) in &self.named {
            map.slot(name).add_all(value);
        }
        map
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn arguments(&mut self, written: &'a [CallArg<'a>]) -> CallArguments<'a> {
        let start = self.offset;
        let mut arguments = CallArguments::default();
        for argument in written {
            match argument {
                CallArg::Pos(value) => arguments.positional.push(self.expression(value)),
                CallArg::Kwarg(name, value) => arguments.named.push((name, self.expression(value))),
                CallArg::PosSplat(value) | CallArg::KwargSplat(value) => {
                    let value = self.expression(value);
                    self.use_whole(&value);
                    arguments.has_unknown = true;
                }
            }
        }
        self.offset = start;
        arguments
    }

    /// The result of what is not understood.
    pub(super) fn unknown_call(&mut self, subject: &Atoms, arguments: &CallArguments<'_>) -> Atoms {
        let result = self.unknown_function(arguments);
        self.use_whole(subject);
        result
    }

    pub(super) fn unknown_function(&mut self, arguments: &CallArguments<'_>) -> Atoms {
        for value in arguments.all() {
            self.use_whole(value);
        }
        Atoms::unknown()
    }

    /// The last resort for a method or a filter.
    pub(super) fn string_method_or_unknown(
        &mut self,
        subject: &Atoms,
        name: &str,
        arguments: &CallArguments<'_>,
    ) -> Atoms {
        match self.string_method(subject, name, &arguments.positional) {
            Some(result) => result,
            None => self.unknown_call(subject, arguments),
        }
    }

    /// `caller` is the body of a `call` block.
    pub(super) fn call(&mut self, call: &'a Call<'a>, caller: Option<Atoms>) -> Atoms {
        let subject = match &call.expr {
            Expr::GetAttr(method) => self.expression(&method.expr),
            Expr::Var(function) if self.scopes.get(self.scope, function.id).is_none() => {
                self.unset_names.push(function.id);
                Atoms::default()
            }
            other => self.expression(other),
        };
        let mut arguments = self.arguments(&call.args);
        if let Some(caller) = caller {
            arguments.named.push(("caller", caller));
        }
        match &call.expr {
            Expr::GetAttr(method) => self.method(&subject, method.name, &arguments),
            Expr::Var(function) if subject.is_empty() => self.function(function.id, &arguments),
            _ => self.call_value(&subject, &arguments),
        }
    }

    fn call_value(&mut self, callee: &Atoms, arguments: &CallArguments<'a>) -> Atoms {
        if callee.is_empty() {
            return self.unknown_function(arguments);
        }
        let mut results = Atoms::default();
        for atom in callee.iter() {
            let result = match atom {
                Atom::Macro(id) => self.call_macro(*id, arguments),
                Atom::Salt(function) => self.salt_function(function, arguments),
                // It is a method that was kept in a variable, as in `set get = server.get`.
                Atom::Key(id) => {
                    let owner = Atom::Key(self.found.tree.get(*id).parent);
                    self.unknown_call(&owner.into(), arguments)
                }
                _ => self.unknown_function(arguments),
            };
            results.add_all(&result);
        }
        results
    }

    fn function(&mut self, name: &str, arguments: &CallArguments<'a>) -> Atoms {
        let first = arguments.at(0);
        match name {
            "dict" | "namespace" => {
                let map = self.new_object(arguments.as_map());
                self.update(&map, &first);
                map
            }
            "lookup" | "query" | "q"
                if self.host == JinjaHost::Ansible
                    && first.exact_text().is_some_and(|plugin| plugin.ends_with("vars")) =>
            {
                self.member(&Atom::Key(ReadTree::ROOT).into(), &arguments.at(1))
            }
            "show_full_context" => self.unknown_call(&Atom::Key(ReadTree::ROOT).into(), arguments),
            _ => self.unknown_function(arguments),
        }
    }

    /// `other` may also be a list of pairs.
    fn update(&mut self, map: &Atoms, other: &Atoms) {
        for atom in other.iter() {
            match atom {
                Atom::Object(id) if self.objects[*id].is_list => {
                    self.use_whole(&atom.clone().into());
                    self.write(map, WriteSlot::Merged, &Atoms::unknown());
                }
                _ => self.write(map, WriteSlot::Merged, &atom.clone().into()),
            }
        }
    }

    fn method(&mut self, subject: &Atoms, name: &str, arguments: &CallArguments<'a>) -> Atoms {
        // A module has macros, and `salt` has functions, under any name.
        let mut callees = Atoms::default();
        let mut data = Atoms::default();
        for atom in subject.iter() {
            match atom {
                Atom::Salt(start) if start.is_empty() && name == "get" => {
                    return self.member(subject, &arguments.at(0));
                }
                Atom::Salt(_) => callees.add_all(&self.field(&atom.clone().into(), name)),
                Atom::Object(id) if self.objects[*id].has_macro(name) => {
                    callees.add_all(&self.objects[*id].named[name]);
                }
                _ => data.add(atom.clone()),
            }
        }
        if callees.is_empty() {
            return self.data_method(&data, name, arguments);
        }
        let result = self.call_value(&callees, arguments);
        if data.is_empty() { result } else { result.or(&self.data_method(&data, name, arguments)) }
    }

    fn data_method(&mut self, subject: &Atoms, name: &str, arguments: &CallArguments<'a>) -> Atoms {
        let (first, second) = (arguments.at(0), arguments.get(1, "default"));
        match name {
            "get" => return self.member(subject, &first).or(&second),
            "pop" => {
                self.forget_positions(subject);
                let key = arguments.positional.first().cloned().unwrap_or(Atom::Number(-1).into());
                return self.member(subject, &key).or(&second);
            }
            "setdefault" => {
                self.write(subject, WriteSlot::Named(&first), &second);
                return self.member(subject, &first).or(&second);
            }
            "items" | "iteritems" | "viewitems" => return self.pairs(subject),
            "keys" | "iterkeys" | "viewkeys" => {
                let names = self.names(subject);
                return self.new_object(Object::list_of(names));
            }
            "values" | "itervalues" | "viewvalues" => {
                let members = self.members(subject);
                return self.new_object(Object::list_of(members));
            }
            "copy" => return self.new_object(Object::merge_of(subject.clone())),
            "format" if arguments.named.is_empty() => {
                return self.formatted(subject, &arguments.positional);
            }
            "join" => return self.joined(&first, subject),
            "has_key" | "__contains__" => self.search(subject, &first),
            "update" => {
                let named = self.new_object(arguments.as_map());
                self.update(subject, &first.or(&named));
            }
            "__setitem__" => self.write(subject, WriteSlot::Named(&first), &second),
            "append" | "add" => self.write(subject, WriteSlot::Appended, &first),
            "extend" => {
                let items = self.each(&first);
                self.write(subject, WriteSlot::Appended, &items);
            }
            "insert" => {
                self.forget_positions(subject);
                self.write(subject, WriteSlot::Appended, &second);
            }
            _ => {
                self.forget_positions(subject);
                return self.string_method_or_unknown(subject, name, arguments);
            }
        }
        Atom::Constant.into()
    }

    pub(super) fn define_macro(&mut self, definition: &'a Macro<'a>) -> Atoms {
        let (template, scope) = (self.template, self.scope);
        self.macros.push(DefinedMacro {
            definition,
            template,
            scope,
            is_running: false,
            is_recursive: false,
        });
        Atom::Macro(self.macros.len() - 1).into()
    }

    fn call_macro(&mut self, id: usize, arguments: &CallArguments<'a>) -> Atoms {
        let DefinedMacro { definition, template, scope, is_running, .. } = self.macros[id];
        if is_running {
            self.macros[id].is_recursive = true;
            return self.unknown_function(arguments);
        }
        self.macros[id].is_running = true;
        let run = |arguments: &CallArguments<'a>, own: &mut Self| {
            let scope = own.scopes.open(Some(scope));
            own.inside(template, scope, |own| {
                own.bind_parameters(definition, arguments);
                own.capture(|own| own.statements(&definition.body))
            })
        };
        let mut chunks = run(arguments, self);
        // The inner call may get other strings, and take other keys by them.
        if self.macros[id].is_recursive {
            chunks.extend(run(&CallArguments { has_unknown: true, ..Default::default() }, self));
        }
        self.macros[id].is_running = false;
        self.new_printout(chunks)
    }

    fn bind_parameters(&mut self, definition: &'a Macro<'a>, arguments: &CallArguments<'a>) {
        let without_default = definition.args.len().saturating_sub(definition.defaults.len());
        let mut further = arguments.as_map();
        for (position, parameter) in definition.args.iter().enumerate() {
            let Expr::Var(parameter) = parameter else { continue };
            let mut value = arguments.get(position, parameter.id);
            let default = position.checked_sub(without_default).map(|at| &definition.defaults[at]);
            if let (None, Some(default)) = (arguments.given(position, parameter.id), default) {
                value.add_all(&self.expression(default));
            }
            further.named.remove(parameter.id);
            self.set_variable(parameter.id, value);
        }
        if let Some(caller) = arguments.called("caller") {
            self.set_variable("caller", caller.clone());
        }
        let mut rest = further.others.clone();
        for value in arguments.positional.iter().skip(definition.args.len()) {
            rest.add_all(value);
        }
        for (name, object) in [("varargs", Object::list_of(rest)), ("kwargs", further)] {
            let value = self.new_object(object);
            self.set_variable(name, value);
        }
    }
}

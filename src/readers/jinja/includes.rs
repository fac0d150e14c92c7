//! Follows `include` and `import`.

use std::path::Path;

use minijinja::machinery::ast::{Expr, FromImport, Import, Include};

use super::objects::Object;
use super::scopes::{ScopeId, Variable};
use super::values::{Atom, Atoms, HOLE, has_known_part};
use super::{Evaluator, JinjaBody, JinjaHost};
use crate::files;
use crate::readers::CodeDoubt;

/// A file such as `map.jinja` is imported hundreds of times, so it is followed once where that
/// gives the same.
pub struct ImportedModule<'a> {
    value: Atoms,
    /// The variables that it would take from an importer that has them.
    unset_names: Vec<&'a str>,
}

/// The templates that a name may stand for.
#[derive(Default)]
struct NamedTemplates {
    ids: Vec<usize>,
    /// It may also stand for one of which nothing is known.
    has_unknown: bool,
    /// The name, if no template has it.
    absent: Option<String>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn follow_template(&mut self, id: usize, scope: ScopeId) {
        self.followed.insert(id);
        let source = &self.sources.all[id];
        match &self.sources.bodies[id] {
            JinjaBody::Plain => {}
            JinjaBody::Parsed(body) => {
                self.open_templates.push(id);
                self.inside(id, scope, |own| own.statements(std::slice::from_ref(body)));
                self.open_templates.pop();
            }
            JinjaBody::Broken(_) if source.is_state() || source.is_unreadable() => {
                self.inside(id, scope, |own| own.doubt_if_broken(id));
            }
            // The caller counts each word of such a file as read.
            JinjaBody::Broken(_) => {}
        }
    }

    fn doubt_if_broken(&mut self, id: usize) {
        if let Some(CodeDoubt { line, reason }) = self.sources.failure(id) {
            self.doubt_at(line, &reason);
        }
    }

    fn templates_named(&mut self, name: &'a Expr<'a>) -> NamedTemplates {
        let mut names = self.expression(name);
        // Of a list, Jinja takes the first that exists.
        if matches!(name, Expr::List(_) | Expr::Tuple(_)) {
            names = self.members(&names);
        }
        let mut named = NamedTemplates::default();
        for name in self.as_text(&names).texts() {
            if !has_known_part(name) {
                named.has_unknown = true;
                continue;
            }
            let ids = self.templates_called(name);
            if ids.is_empty() {
                named.absent = Some(name.to_owned());
            }
            named.ids.extend(ids);
        }
        // The other names may be those of branches that are never taken.
        if !named.ids.is_empty() {
            named.absent = None;
        }
        named
    }

    pub(super) fn templates_called(&mut self, name: &str) -> Vec<usize> {
        let name = name.trim_start_matches("salt://").trim_start_matches('/');
        let beside = files::join(self.source().folder(), name);
        let beside = files::slashed(&files::normal(Path::new(&beside)));
        let mut ids = self.sources.called(if name.starts_with('.') { &beside } else { name });
        if ids.is_empty() && self.host != JinjaHost::Salt {
            ids = self.sources.called(&beside);
            ids.extend(self.sources.called(&format!("{HOLE}/{name}")));
        }
        self.spend(if name.starts_with(HOLE) { self.sources.all.len() } else { ids.len() });
        ids
    }

    pub(super) fn include(&mut self, include: &'a Include<'a>) {
        let named = self.templates_named(&include.name);
        let mut is_out_of_sight = named.has_unknown;
        if let Some(name) = named.absent.filter(|_| !include.ignore_missing) {
            is_out_of_sight = true;
            self.note_absent(&name);
        }
        let is_computed = named.ids.len() > 1 || !matches!(include.name, Expr::Const(_));
        for id in named.ids {
            let is_broken = matches!(self.sources.bodies[id], JinjaBody::Broken(_));
            let is_open = self.open_templates.contains(&id);
            is_out_of_sight |= is_broken || is_open;
            if is_broken && !is_computed && self.sources.all[self.root].is_state() {
                self.doubt_if_broken(id);
            }
            if is_open {
                continue;
            }
            // A formula that gathers `*/meta/x.yml` does not answer for what those files do.
            let includer = self.formula;
            if is_computed {
                self.formula = includer.map(|_| self.sources.all[id].top_folder());
            }
            let scope = self.scopes.open(Some(self.scope));
            self.follow_template(id, scope);
            self.formula = includer;
        }
        if is_out_of_sight {
            self.use_set_variables_whole();
        }
    }

    /// For a template out of sight. It is taken to import what it needs, as templates do, and to
    /// read all that was set for it.
    fn use_set_variables_whole(&mut self) {
        let set = self.scopes.visible(self.scope).filter(|variable| !variable.is_imported);
        let mut values: Vec<Atoms> = set.map(|variable| variable.value.clone()).collect();
        values.extend(self.context.clone());
        self.spend(values.len());
        for value in values {
            self.use_whole(&value);
        }
    }

    /// A template of a formula that is not in sight is no more than any other file of that
    /// formula. But without it, a state of this one is not known whole.
    fn note_absent(&mut self, name: &str) {
        let source = self.source();
        let top = name.trim_start_matches("salt://").split('/').next().unwrap_or_default();
        let is_of_other_formula = self.host == JinjaHost::Salt
            && !top.starts_with('.')
            && self.sources.starting_with(&format!("{top}/")).is_empty();
        let is_state = source.is_state() || source.name.ends_with("/map.jinja");
        // Those two kinds of file read the keys of the formula that they come from: its
        // `map.jinja`, and what any formula may offer to this one, as in `*/meta/x.yml`.
        let is_optional = name.ends_with("/map.jinja") || top.starts_with(HOLE);
        if !is_of_other_formula || (is_state && !is_optional) {
            self.doubt(&format!("needs {}, which is not here", name.replace(HOLE, "*")));
        }
    }

    /// Also `import_yaml` and its twins: the value has both the variables and the data of the file.
    pub(super) fn import(&mut self, import: &'a Import<'a>) {
        let value = self.modules_named(&import.expr);
        self.set_imported(&import.name, value);
    }

    pub(super) fn import_names(&mut self, import: &'a FromImport<'a>) {
        let module = self.modules_named(&import.expr);
        for (name, alias) in &import.names {
            let Expr::Var(variable) = name else { continue };
            let mut value = Atoms::default();
            for atom in module.iter() {
                match atom {
                    Atom::Object(id) => {
                        let own = self.objects[*id].named.get(variable.id);
                        value.add_all(own.unwrap_or(&Atoms::default()));
                    }
                    _ => value.add(Atom::Unknown),
                }
            }
            self.set_imported(alias.as_ref().unwrap_or(name), value);
        }
    }

    fn set_imported(&mut self, name: &'a Expr<'a>, value: Atoms) {
        if let Expr::Var(variable) = name {
            self.scopes.set(self.scope, variable.id, Variable { value, is_imported: true });
        }
    }

    fn modules_named(&mut self, name: &'a Expr<'a>) -> Atoms {
        let named = self.templates_named(name);
        let mut value = Atoms::default();
        if let Some(name) = &named.absent {
            self.note_absent(name);
        }
        if named.has_unknown || named.absent.is_some() {
            value.add(Atom::Unknown);
        }
        for id in named.ids {
            self.doubt_if_broken(id);
            if self.open_templates.contains(&id) {
                self.doubt("is part of a circle of imports");
            } else {
                value.add_all(&self.module(id));
            }
        }
        value
    }

    fn module(&mut self, id: usize) -> Atoms {
        if let Some(known) = self.modules.get(&id)
            && !known.unset_names.iter().any(|name| self.is_given(name))
        {
            self.unset_names.extend(&known.unset_names);
            return known.value.clone();
        }
        let scope = self.scopes.open(Some(self.scope));
        let outer_read = self.oldest_scope_read.replace(scope);
        let first_unset = self.unset_names.len();
        let chunks = self.capture(|own| own.follow_template(id, scope));

        let printout = self.new_printout(chunks);
        let mut module = Object::merge_of(self.loaded(&printout));
        for (name, variable) in self.scopes.own(scope) {
            module.slot(name).add_all(&variable.value);
        }
        // A macro looks its variables up only when it is called.
        let has_macro = module.named.keys().any(|name| module.has_macro(name));
        let value = self.new_object(module);

        let mut unset_names = self.unset_names.split_off(first_unset);
        unset_names.sort_unstable();
        unset_names.dedup();
        self.unset_names.extend(&unset_names);
        let takes_nothing_from_importer = self.oldest_scope_read == Some(scope);
        if takes_nothing_from_importer
            && !has_macro
            && !unset_names.iter().any(|name| self.is_given(name))
        {
            self.modules.insert(id, ImportedModule { value: value.clone(), unset_names });
        }
        self.oldest_scope_read = self.oldest_scope_read.min(outer_read);
        value
    }
}

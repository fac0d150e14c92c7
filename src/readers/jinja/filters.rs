//! Follows filters and tests.

use minijinja::machinery::ast::{Expr, Test};

use super::Evaluator;
use super::calls::CallArguments;
use super::objects::Object;
use super::values::{Atom, Atoms, HOLE, has_known_part};

impl<'a> Evaluator<'a> {
    /// A chain of filters. In a block, the first has no subject and gets `body`.
    pub(super) fn filter_block(&mut self, chain: &'a Expr<'a>, body: Atoms) -> Atoms {
        let Expr::Filter(filter) = chain else { return self.expression(chain) };
        let subject = match &filter.expr {
            Some(inner) => self.nested(|own| own.filter_block(inner, body)),
            None => body,
        };
        let arguments = self.arguments(&filter.args);
        self.filter(&subject, filter.name, &arguments)
    }

    fn filter(&mut self, subject: &Atoms, name: &str, arguments: &CallArguments<'a>) -> Atoms {
        let first = arguments.at(0);
        match name {
            "default" | "d" => subject.clone().or(&arguments.get(0, "default_value")),
            "safe" | "sequence" | "mandatory" => subject.clone(),
            "length" | "count" => {
                let line = self.line();
                for layer in self.layers(subject) {
                    match layer {
                        Atom::Key(id) => self.found.tree.note_count(id, line),
                        Atom::Printout(_) => self.use_whole(&layer.into()),
                        _ => {}
                    }
                }
                Atoms::unknown()
            }
            "attr" => self.member(subject, &first),
            "traverse" => {
                let found = self.member_at_path(subject, &first, &arguments.get(2, "delimiter"));
                found.or(&arguments.get(1, "default"))
            }
            "dictsort" | "items" => self.pairs(subject),
            "yaml" | "json" | "tojson" | "python" | "string" | "to_yaml" | "to_json" => {
                self.serialised(subject)
            }
            "load_yaml" | "load_json" | "from_yaml" | "from_json" => self.loaded(subject),
            "load_text" => subject.clone(),
            // The text no longer fits the lines around it, but what it holds is the same.
            "indent" if subject.iter().all(|atom| matches!(atom, Atom::Printout(_))) => {
                let data = self.loaded(subject);
                self.serialised(&data)
            }
            // Formulas fill the values of a whole map in this way, and load it again.
            "replace" | "trim" if subject.iter().any(|atom| matches!(atom, Atom::Printout(_))) => {
                self.unknown_function(arguments);
                let data = self.loaded(subject);
                self.serialised(&data)
            }
            "format" if arguments.named.is_empty() => {
                self.formatted(subject, &arguments.positional)
            }
            _ => match self.list_filter(subject, name, arguments) {
                Some(result) => result,
                None => self.string_method_or_unknown(subject, name, arguments),
            },
        }
    }

    /// `None` if it is none that is understood.
    fn list_filter(
        &mut self,
        list: &Atoms,
        name: &str,
        arguments: &CallArguments<'a>,
    ) -> Option<Atoms> {
        let attribute = match name {
            "join" => arguments.given(1, "attribute"),
            "selectattr" | "rejectattr" => arguments.positional.first(),
            "sort" => arguments.given(2, "attribute"),
            _ => arguments.called("attribute"),
        };
        let of_items = attribute.map(|attribute| {
            let items = self.each(list);
            self.member_at_path(&items, attribute, &Atoms::text("."))
        });
        Some(match (name, of_items) {
            ("first" | "last" | "random", None) => self.each(list),
            ("list" | "reverse" | "sort", None) => self.rearranged(list),
            ("join", None) => {
                self.joined(list, &arguments.given(0, "d").cloned().unwrap_or(Atoms::text("")))
            }
            ("map", Some(values)) => {
                self.new_object(Object::list_of(values.or(&arguments.get(0, "default"))))
            }
            ("join" | "sum", Some(values)) => self.unknown_call(&values, arguments),
            ("selectattr" | "rejectattr" | "sort" | "unique", Some(values)) => {
                self.unknown_call(&values, arguments);
                self.rearranged(list)
            }
            _ => return None,
        })
    }

    /// Some of the items of a list, or of the letters of a string, in any order.
    pub(super) fn rearranged(&mut self, value: &Atoms) -> Atoms {
        let items = self.each(value);
        self.new_object(Object::list_of(items))
    }

    /// `value` at `a:b:c`. Without a `delimiter`, it is the colon.
    pub(super) fn member_at_path(
        &mut self,
        value: &Atoms,
        path: &Atoms,
        delimiter: &Atoms,
    ) -> Atoms {
        let Some(delimiter) = delimiter.exact_text().or(delimiter.is_empty().then_some(":")) else {
            self.use_whole(value);
            return Atoms::unknown();
        };
        let mut found = Atoms::default();
        for path in self.names_in(path).texts() {
            let mut member = value.clone();
            for name in path.split(delimiter) {
                member = self.field(&member, name);
            }
            // A path of which nothing is known may have several levels.
            if path.contains(HOLE) && !has_known_part(path) {
                self.use_whole(value);
            }
            found.add_all(&member);
        }
        found
    }

    pub(super) fn test(&mut self, test: &'a Test<'a>) -> Atoms {
        let subject = self.expression(&test.expr);
        let arguments = self.arguments(&test.args);
        match (test.name, arguments.positional.first()) {
            ("in", Some(list)) => self.search(list, &subject),
            (_, Some(other)) => self.compare(&subject, other),
            (_, None) => {}
        }
        Atoms::unknown()
    }
}

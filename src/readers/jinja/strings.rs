//! Strings that a template puts together or takes apart, which may become keys or file names.

use std::sync::LazyLock;

use regex::Regex;

use super::Evaluator;
use super::objects::Object;
use super::values::{Atom, Atoms, HOLE, ONLY_HOLE};
use crate::base::fixed_regex::regex;

/// A field of `%` or of `format`.
static FORMAT_FIELD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"%%|%(?:\(\w*\))?[^a-zA-Z%]*[a-zA-Z]|\{[^{}]*\}"));

impl Evaluator<'_> {
    /// The strings that a value may print as. That is a use of all of it.
    pub(super) fn as_text(&mut self, value: &Atoms) -> Atoms {
        self.use_whole(value);
        self.as_scalar_text(value)
    }

    /// The same for a value that cannot be a map or a list.
    fn as_scalar_text(&mut self, value: &Atoms) -> Atoms {
        let mut texts = self.names_in(value);
        if texts.is_empty() || value.contains(&Atom::Constant) {
            texts.add(Atom::text(ONLY_HOLE));
        }
        texts
    }

    /// `left + right`, of strings, lists or numbers.
    pub(super) fn sum(&mut self, left: &Atoms, right: &Atoms) -> Atoms {
        if left.are_all_texts() || right.are_all_texts() {
            return self.as_scalar_text(left).followed_by(&self.as_scalar_text(right));
        }
        let mut sum = Atoms::default();
        let is_list = |atom: &Atom| matches!(atom, Atom::Object(_));
        if !left.iter().all(is_list) && !right.iter().all(is_list) {
            sum = self.as_scalar_text(left).followed_by(&self.as_scalar_text(right));
        }
        let members = self.members(left).or(&self.members(right));
        sum.or(&self.new_object(Object::list_of(members)))
    }

    /// `format % fields`, or `format.format(fields)`.
    pub(super) fn formatted(&mut self, format: &Atoms, fields: &[Atoms]) -> Atoms {
        let fields: Vec<Atoms> = fields.iter().map(|field| self.as_text(field)).collect();
        let hole = Atoms::text(ONLY_HOLE);
        let mut results = Atoms::default();
        for format in self.as_text(format).texts() {
            let mut text = Atoms::text("");
            let mut done = 0;
            for (count, field) in FORMAT_FIELD.find_iter(format).enumerate() {
                let position = match field.as_str() {
                    // It takes no field, so the later ones are out of step.
                    _ if format.contains("%%") => None,
                    "%s" | "%d" | "{}" => Some(count),
                    other => other.trim_matches(['{', '}']).parse().ok(),
                };
                let filling = position.and_then(|at| fields.get(at)).unwrap_or(&hole);
                self.spend(text.len() * filling.len());
                text = text.followed_by(&Atoms::text(&format[done..field.start()]));
                text = text.followed_by(filling);
                done = field.end();
            }
            results.add_all(&text.followed_by(&Atoms::text(&format[done..])));
        }
        results
    }

    /// A method or a filter of a string. `None` if it is not one that is worked out.
    pub(super) fn string_method(
        &mut self,
        text: &Atoms,
        name: &str,
        arguments: &[Atoms],
    ) -> Option<Atoms> {
        let exact: Vec<&str> = arguments.iter().map(Atoms::exact_text).collect::<Option<_>>()?;
        if !text.are_all_texts() || text.texts().any(|text| text.contains(HOLE)) {
            return None;
        }
        let mut results = Atoms::default();
        for text in text.texts() {
            let result = match (name, &exact[..]) {
                ("lower", []) => Atoms::text(&text.to_lowercase()),
                ("upper", []) => Atoms::text(&text.to_uppercase()),
                ("strip" | "trim", []) => Atoms::text(text.trim()),
                ("replace", [old, new]) => Atoms::text(&text.replace(old, new)),
                ("split", []) => self
                    .new_object(Object::tuple(text.split_whitespace().map(Atoms::text).collect())),
                ("split", [separator]) => {
                    self.new_object(Object::tuple(text.split(separator).map(Atoms::text).collect()))
                }
                _ => return None,
            };
            results.add_all(&result);
        }
        Some(results)
    }

    /// `separator.join(list)`, if the list is still as it was written.
    pub(super) fn joined(&mut self, list: &Atoms, separator: &Atoms) -> Atoms {
        self.use_whole(&list.clone().or(separator));
        let mut results = Atoms::default();
        for atom in list.iter() {
            let items = match atom {
                Atom::Object(id) => self.objects[*id].written_items().map(<[Atoms]>::to_vec),
                _ => None,
            };
            let (Some(items), true) = (items, separator.are_all_texts()) else {
                results.add(Atom::text(ONLY_HOLE));
                continue;
            };
            let mut text = Atoms::text("");
            for (position, item) in items.iter().enumerate() {
                if position > 0 {
                    text = text.followed_by(separator);
                }
                self.spend(text.len() * item.len());
                text = text.followed_by(&self.as_text(item));
            }
            results.add_all(&text);
        }
        results
    }
}

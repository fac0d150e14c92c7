//! Follows the functions of Salt that read the pillar, or that merge maps.

use super::Evaluator;
use super::calls::CallArguments;
use super::objects::Object;
use super::values::{Atom, Atoms, HOLE};
use super::writes::WriteSlot;
use crate::model::salt::SHARED_KEYS;
use crate::readers::tree::ReadTree;

/// A start that is not known may be several levels long, except before what all formulas have
/// right below their name.
pub(super) fn may_start_anywhere(path: &str) -> bool {
    let Some(rest) = path.strip_prefix(HOLE) else { return false };
    let Some(below) = rest.strip_prefix(':') else { return true };
    let second_level = below.split(':').next().unwrap_or_default();
    !SHARED_KEYS.contains(&second_level)
}

impl<'a> Evaluator<'a> {
    pub(super) fn salt_function(&mut self, name: &str, arguments: &CallArguments<'a>) -> Atoms {
        let pillar = Atoms::from(Atom::Key(ReadTree::ROOT));
        match name {
            "pillar.get" | "pillar.fetch" | "config.get" | "config.option" | "pillar.keys" => {
                let delimiter = arguments.called("delimiter").cloned().unwrap_or_default();
                let found = self.pillar_at(&arguments.get(0, "key"), &delimiter, name);
                if name == "pillar.keys" {
                    let names = self.names(&found);
                    return self.new_object(Object::list_of(names));
                }
                let default = arguments.get(1, "default");
                if arguments.given(2, "merge").is_none() {
                    return found.or(&default);
                }
                self.merged(found.or(&default))
            }
            "pillar.items" | "pillar.data" | "pillar.raw" if arguments.positional.is_empty() => {
                pillar
            }
            "grains.filter_by" => self.filter_by(arguments),
            "pillar.filter_by" => {
                self.pillar_at(&arguments.get(1, "pillar"), &Atoms::default(), name);
                self.filter_by(arguments)
            }
            "slsutil.merge" => {
                self.merged(arguments.get(0, "obj_a").or(&arguments.get(1, "obj_b")))
            }
            "defaults.deepcopy" => self.merged(arguments.get(0, "source")),
            "defaults.merge" | "slsutil.update" => {
                let (target, source) = (arguments.get(0, "dest"), arguments.get(1, "src"));
                let source = source.or(&arguments.get(1, "upd"));
                self.write(&target, WriteSlot::Merged, &source);
                self.merged(target.or(&source))
            }
            _ => self.other_salt_function(name, arguments),
        }
    }

    fn other_salt_function(&mut self, name: &str, arguments: &CallArguments<'a>) -> Atoms {
        let module = name.split('.').next().unwrap_or_default();
        let may_read = module.contains(HOLE) || matches!(module, "pillar" | "config");
        if may_read && name.contains(HOLE) {
            self.doubt("calls a function of Salt whose name is computed");
        } else if may_read || name == "match.pillar" {
            for key in arguments.positional.iter().chain(arguments.called("key")) {
                let found = self.pillar_at(key, &Atoms::default(), name);
                self.use_whole(&found);
            }
        }
        self.unknown_function(arguments)
    }

    fn pillar_at(&mut self, key: &Atoms, delimiter: &Atoms, function: &str) -> Atoms {
        let paths = self.names_in(key);
        if paths.texts().any(may_start_anywhere) {
            self.doubt(&format!("calls `{function}` with a key that is not known"));
            return Atoms::unknown();
        }
        self.member_at_path(&Atom::Key(ReadTree::ROOT).into(), &paths, delimiter)
    }

    /// Any entry of the table, with `merge` laid over it.
    fn filter_by(&mut self, arguments: &CallArguments<'a>) -> Atoms {
        let entries = self.members(&arguments.get(0, "lookup_dict"));
        match arguments.given(2, "merge") {
            Some(merge) => self.merged(entries.or(merge)),
            None => entries,
        }
    }

    /// A new map, so that what is later written into it does not seem to go into the pillar.
    fn merged(&mut self, parts: Atoms) -> Atoms {
        let mut result = Atoms::default();
        for atom in parts.iter() {
            if !matches!(atom, Atom::Key(_) | Atom::Object(_) | Atom::Unknown) {
                result.add(atom.clone());
            }
        }
        result.or(&self.new_object(Object::merge_of(parts)))
    }
}

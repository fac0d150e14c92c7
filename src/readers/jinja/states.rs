//! Reads what an `.sls` file prints as Salt states: what each passes to its template, and which
//! keys of the pillar it names.

use super::outline::{OutlineLevel, OutlineRow};
use super::printout::Chunk;
use super::salt_functions::may_start_anywhere;
use super::values::{Atom, Atoms, HOLE, has_known_part};
use super::{Evaluator, JinjaHost};
use crate::readers::CodeLine;
use crate::readers::project_code::PILLAR_ARGUMENT;

const CONTEXT_ARGUMENTS: [&str; 2] = ["context", "defaults"];
/// Salt's other languages for templates.
const OTHER_ENGINES: [&str; 5] = ["mako", "py", "wempy", "cheetah", "genshi"];

/// The name of the state's argument that a row lies in, and how many levels lead to its value.
fn argument_of(row: &OutlineRow) -> Option<(&str, usize)> {
    let item = row.path.iter().position(|level| *level == OutlineLevel::Item)?;
    Some((row.path.get(item + 1)?.key()?, item + 2))
}

fn last_key(row: &OutlineRow) -> &str {
    row.path.iter().rev().find_map(OutlineLevel::key).unwrap_or_default()
}

impl<'a> Evaluator<'a> {
    pub(super) fn read_states(&mut self, chunks: &[Chunk<'a>]) {
        let rows = self.outline(chunks);
        for state in rows.chunk_by(|_, next| !next.starts_block) {
            self.read_state(state);
        }
    }

    fn read_state(&mut self, rows: &[OutlineRow]) {
        let mut passed = Atoms::default();
        let mut has_template = false;
        for argument in rows.chunk_by(|one, next| argument_of(one) == argument_of(next)) {
            let first = &argument[0];
            match argument_of(first) {
                Some((name, levels)) if CONTEXT_ARGUMENTS.contains(&name) => {
                    passed.add_all(&self.data_of_rows(&Vec::from_iter(argument), levels));
                    continue;
                }
                Some(("template", _)) => {
                    has_template = true;
                    let engines = self.text_of_row(first);
                    if let Some(engine) = engines.texts().find(|own| OTHER_ENGINES.contains(own)) {
                        self.doubt_at_row(
                            first,
                            &format!("has a template in {engine}, not in Jinja"),
                        );
                    }
                }
                Some(("contents_delimiter", _)) => {
                    self.doubt_at_row(first, "divides a key with another delimiter");
                }
                _ => {}
            }
            argument.iter().for_each(|row| self.use_row_whole(row));
        }
        if passed.is_empty() && !has_template {
            return;
        }
        let Some(ids) = self.templates_of_state(rows) else { return self.use_whole(&passed) };
        for id in ids {
            self.spend(passed.len());
            self.contexts.entry(id).or_insert_with(Atoms::unknown).add_all(&passed);
        }
    }

    fn doubt_at_row(&mut self, row: &OutlineRow, reason: &str) {
        self.doubt_at(self.line_of_row(row), reason);
    }

    fn line_of_row(&self, row: &OutlineRow) -> CodeLine {
        self.sources.all[row.template].line_at(row.offset)
    }

    /// `None` if it may have one that is not in sight.
    fn templates_of_state(&mut self, rows: &[OutlineRow]) -> Option<Vec<usize>> {
        let mut ids = Vec::new();
        for row in rows.iter().filter(|row| matches!(last_key(row), "source" | "sources")) {
            let is_passed =
                argument_of(row).is_some_and(|(name, _)| CONTEXT_ARGUMENTS.contains(&name));
            if row.value.is_empty() || is_passed {
                continue;
            }
            for source in self.text_of_row(row).texts() {
                let path = source.strip_prefix("salt://")?.split('?').next()?;
                // `file.recurse` names a folder.
                let mut found = self.templates_called(path);
                found.extend(
                    self.templates_called(&format!("{}/{HOLE}", path.trim_end_matches('/'))),
                );
                if found.is_empty() || !has_known_part(path) {
                    return None;
                }
                ids.extend(found);
            }
        }
        Some(ids).filter(|ids| !ids.is_empty())
    }

    /// `contents_pillar: a:b`, and the like.
    pub(super) fn read_pillar_argument(&mut self, row: &OutlineRow) {
        let argument = last_key(row);
        if self.host != JinjaHost::Salt
            || !argument.ends_with(PILLAR_ARGUMENT)
            || row.value.is_empty()
        {
            return;
        }
        let is_in_model = self.prints_path_of_model(row);
        for paths in self.text_of_row(row).texts() {
            for path in paths.split(',').map(|path| path.trim_matches(['[', ']', ' ', '\'', '"'])) {
                if !may_start_anywhere(path) {
                    let line = self.line_of_row(row);
                    self.found.tree.use_path_whole(path, line);
                } else if !is_in_model {
                    self.doubt_at_row(row, &format!("gives `{argument}` a key that is not known"));
                }
            }
        }
    }

    /// Whether the row passes on a key such as `contents_pillar` of the model. The path that it
    /// holds is found in the model.
    fn prints_path_of_model(&self, row: &OutlineRow) -> bool {
        let Some(value) = row.only_print() else { return false };
        for atom in value.iter() {
            if let Atom::Key(id) = atom
                && let Some(name) = self.found.tree.get(*id).name()
                && name.as_str().ends_with(PILLAR_ARGUMENT)
            {
                return true;
            }
        }
        false
    }
}

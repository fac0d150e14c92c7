//! Reads what an `.sls` file prints as Salt states: what each passes to its template, and which
//! keys of the pillar it names.

use super::outline::{OutlineLevel, OutlineRow};
use super::printout::Chunk;
use super::values::{Atom, Atoms, HOLE, has_known_part};
use super::{Evaluator, JinjaHost};
use crate::readers::tree::ReadTree;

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
        for row in rows {
            match argument_of(row) {
                Some((name, levels)) if CONTEXT_ARGUMENTS.contains(&name) => {
                    if !row.prints.is_empty() {
                        passed.add_all(&self.data_of_rows(&[row], levels));
                    }
                    if row.value.starts_with(['&', '{']) && !row.value.contains('}') {
                        rows.iter().for_each(|row| self.use_row_whole(row));
                    }
                }
                Some(("template", _)) if OTHER_ENGINES.contains(&row.value.as_str()) => {
                    let line = self.sources.all[row.template].line_at(row.offset);
                    self.doubt_at(line, &format!("has a template in {}, not in Jinja", row.value));
                }
                _ => self.use_row_whole(row),
            }
        }
        if passed.is_empty() {
            return;
        }
        match self.templates_of_state(rows) {
            Some(ids) => {
                for id in ids {
                    self.spend(passed.len());
                    self.contexts.entry(id).or_default().add_all(&passed);
                }
            }
            None => rows.iter().for_each(|row| self.use_row_whole(row)),
        }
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
        if self.host != JinjaHost::Salt
            || !last_key(row).ends_with("_pillar")
            || row.value.is_empty()
        {
            return;
        }
        // Then the model has the path, as a string under such a key.
        let is_from_model = |atom: &Atom| matches!(atom, Atom::Key(_));
        let is_from_model = row.only_print().is_some_and(|value| value.iter().any(is_from_model));
        self.inside(row.template, self.scope, |own| {
            own.offset = row.offset;
            for paths in own.text_of_row(row).texts() {
                for path in
                    paths.split(',').map(|path| path.trim_matches(['[', ']', ' ', '\'', '"']))
                {
                    if has_known_part(path) {
                        let pillar = Atom::Key(ReadTree::ROOT).into();
                        let found =
                            own.member_at_path(&pillar, &Atoms::text(path), &Atoms::default());
                        own.use_whole(&found);
                    } else if path.contains(HOLE) && !is_from_model {
                        own.doubt(&format!("gives `{}` a key that is not known", last_key(row)));
                    }
                }
            }
        });
    }
}

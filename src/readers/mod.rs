//! Which keys the code that consumes a model reads: Salt formulas, the inputs of Kapitan and
//! Commodore, and Ansible. The code is parsed, and never run or changed.
//!
//! `jinja` and `script` follow the languages. `salt`, `kapitan` and `ansible` know where each tool
//! keeps its code. What they find is a `tree` of keys with their lines.

mod ansible;
mod found;
mod jinja;
mod kapitan;
mod key_reads;
mod project;
mod project_code;
pub mod references;
mod salt;
mod script;
pub mod tree;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub use found::CodeDoubt;
pub use kapitan::KAPITAN_KEY;
pub use key_reads::KeyReads;
pub use project::ProjectReads;
#[cfg(any(test, fuzzing))]
pub use project::script_lines;
pub use project_code::PILLAR_ARGUMENT;
pub use salt::FormulaReads;
pub use tree::CodeLine;

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::config::Ecosystem;
use crate::model::salt::formula_of;
use crate::model::{Model, PARAM};
use crate::resolve::Hierarchy;

/// The formulas of one model, which are read when they are first needed.
#[derive(Default)]
pub struct Formulas(OnceLock<FormulaReads>);

impl Formulas {
    pub fn reads(&self, model: &Model) -> &FormulaReads {
        if let Some(reads) = self.0.get() {
            return reads;
        }
        // Not inside the cell: a thread of the pool may take up other work that asks for it too.
        let reads = FormulaReads::find(&model.setup.project.formulas, &model.setup.here);
        self.0.get_or_init(|| reads)
    }

    /// `None` if nothing has needed them.
    pub fn if_read(&self) -> Option<&FormulaReads> {
        self.0.get()
    }
}

/// All code in sight, for one state of a model.
pub struct CodeReaders<'a> {
    pub hierarchy: &'a Hierarchy,
    pub formulas: &'a FormulaReads,
    pub project: Arc<ProjectReads>,
    other_formulas: OnceLock<Option<ReaderGap>>,
}

/// Code that may read a key, and that was not seen.
#[derive(Clone, PartialEq)]
pub enum ReaderGap {
    /// None is in sight for this top key.
    NoCode(Name),
    /// The same in a repo of Commodore that has no components.
    Components,
    /// The same in an Airship repo.
    Charts,
    /// The model uses these formulas, and `--formulas` lacks them.
    OtherFormulas(Vec<Name>),
    UnsureFormula(Name, CodeDoubt),
    /// The project needs these files or roles, and they are not here.
    AbsentCode(Vec<String>),
    UnsureCode(Vec<CodeDoubt>),
    /// This line passes on a map that holds the key, so its name may matter further on.
    PassedOn(Key, CodeLine),
}

impl<'a> CodeReaders<'a> {
    pub fn new(hierarchy: &'a Hierarchy, formulas: &'a Formulas) -> CodeReaders<'a> {
        CodeReaders::with(hierarchy, formulas, Arc::new(ProjectReads::find(hierarchy)))
    }

    pub fn with(
        hierarchy: &'a Hierarchy,
        formulas: &'a Formulas,
        project: Arc<ProjectReads>,
    ) -> CodeReaders<'a> {
        let formulas = formulas.reads(&hierarchy.model);
        CodeReaders { hierarchy, formulas, project, other_formulas: OnceLock::new() }
    }

    pub fn reads_of(&self, key: &[Segment]) -> KeyReads {
        self.formulas.reads_of(key).joined(self.project.reads_of(key))
    }

    pub fn has_code(&self) -> bool {
        !self.formulas.folders.is_empty() || self.project.has_files
    }

    /// What may read a key, beside the code that is known.
    pub fn gaps(&self, key: &[Segment]) -> Vec<ReaderGap> {
        let mut gaps = self.project.gaps.clone();
        // By convention only references read `_param`, so it is no news that no code is in sight.
        let top = key.first().and_then(|top| top.as_name());
        let Some(top) = top.filter(|top| top.as_str() != PARAM) else { return gaps };
        let model = &self.hierarchy.model;
        let is_salt = !self.formulas.folders.is_empty() || model.has_formulas();
        let has_project = self.project.has_files
            || gaps.iter().any(|gap| matches!(gap, ReaderGap::AbsentCode(_)));
        if self.formulas.folders.contains_key(&top) {
            gaps.extend(self.other_formulas());
        } else if is_salt || !has_project {
            gaps.push(match model.reclass().ecosystem {
                Ecosystem::Commodore(_) => ReaderGap::Components,
                Ecosystem::Airship => ReaderGap::Charts,
                Ecosystem::Reclass | Ecosystem::Kapitan(_) => ReaderGap::NoCode(top),
            });
        }
        gaps.extend(self.unsure_formulas());
        gaps
    }

    pub fn unsure_formulas(&self) -> impl Iterator<Item = ReaderGap> {
        self.formulas
            .doubts
            .iter()
            .map(|(name, doubt)| ReaderGap::UnsureFormula(*name, doubt.clone()))
    }

    /// One formula may read the keys of another.
    pub fn other_formulas(&self) -> Option<ReaderGap> {
        self.other_formulas.get_or_init(|| self.find_other_formulas()).clone()
    }

    fn find_other_formulas(&self) -> Option<ReaderGap> {
        let mut used = BTreeSet::new();
        for (_, document) in self.hierarchy.documents() {
            used.extend(document.includes.iter().filter_map(|own| formula_of(own.name.as_str())));
            used.extend(
                document.applications.iter().filter_map(|own| own.as_str().split('.').next()),
            );
        }
        used.retain(|name| {
            name.starts_with(char::is_alphanumeric)
                && !self.formulas.folders.contains_key(&Name::new(name))
        });
        let names: Vec<Name> = used.into_iter().map(Name::new).collect();
        if names.is_empty() { None } else { Some(ReaderGap::OtherFormulas(names)) }
    }
}

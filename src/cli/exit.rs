//! The exit status of each command. A command that ends with an error could not run.

use std::process::ExitCode;

use crate::analysis::explain::Answer;
use crate::app::{Explanations, TestedRule};
use crate::learn::Learnt;
use crate::report::check::Checked;
use crate::report::comparison::Compared;
use crate::report::migration::Migrated;
use crate::report::recovery::Recovered;
use crate::report::render::RenderStream;

#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    /// Errors were found, or something needs a person.
    Attention = 1,
    CouldNotRun = 2,
}

impl Exit {
    pub fn of_check(models: &[Checked]) -> Exit {
        if !models.is_empty() && models.iter().all(|model| model.error.is_some()) {
            return Exit::CouldNotRun;
        }
        if models.iter().any(Checked::fails) { Exit::Attention } else { Exit::Done }
    }

    pub fn of_migration(models: &[Migrated]) -> Exit {
        if !models.is_empty() && models.iter().all(|model| model.error.is_some()) {
            return Exit::CouldNotRun;
        }
        if models.iter().any(Migrated::needs_person) { Exit::Attention } else { Exit::Done }
    }

    pub fn of_learning(learnt: &Learnt) -> Exit {
        if learnt.omissions.is_empty() { Exit::Done } else { Exit::Attention }
    }

    pub fn of_recovery(models: &[Recovered]) -> Exit {
        if models.iter().any(|model| model.error.is_some() && !model.is_blocked()) {
            return Exit::CouldNotRun;
        }
        if models.iter().any(Recovered::is_blocked) { Exit::Attention } else { Exit::Done }
    }

    pub fn of_render(stream: &RenderStream) -> Exit {
        if stream.has_failure() { Exit::Attention } else { Exit::Done }
    }

    pub fn of_explain(explanations: &Explanations) -> Exit {
        let mut answers = explanations.keys.iter().map(|key| &key.explanation.answer);
        Exit::of_search(answers.all(|answer| matches!(answer, Answer::Value(_))))
    }

    /// As with grep, to find nothing is no success.
    pub fn of_search(is_found: bool) -> Exit {
        if is_found { Exit::Done } else { Exit::Attention }
    }

    pub fn of_diff(compared: &Compared) -> Exit {
        if compared.needs_attention() { Exit::Attention } else { Exit::Done }
    }

    pub fn of_rule_tests(rules: &[TestedRule]) -> Exit {
        if rules.iter().any(TestedRule::has_failure) { Exit::Attention } else { Exit::Done }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}

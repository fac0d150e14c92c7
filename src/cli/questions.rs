//! The questions of `--interactive`.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::console;
use super::progress::ModelProgress;
use crate::app::Question;
use crate::report::{OutputOptions, migration};

const PROMPT: &str = "Continue? [yN] (a: all, q: quit) ";
const PROMPT_WITH_HELP: &str = "y accepts these edits, n skips them, a accepts all the rest, \
                                q skips all the rest. Continue? [yN] ";

pub struct Questions<'a> {
    progress: &'a ModelProgress,
    options: OutputOptions,
    /// Whether all further edits are accepted, after `all` or `quit`.
    standing_answer: OnceLock<bool>,
    shown_notices: Mutex<BTreeSet<String>>,
}

impl<'a> Questions<'a> {
    pub fn new(progress: &'a ModelProgress, options: OutputOptions) -> Questions<'a> {
        Questions {
            progress,
            options,
            standing_answer: OnceLock::new(),
            shown_notices: Mutex::default(),
        }
    }

    /// A rule's notice stands only above the first of its questions.
    fn has_new_notice(&self, question: &Question<'_>) -> bool {
        let mut shown = self.shown_notices.lock().unwrap_or_else(PoisonError::into_inner);
        question.proposal.notice.is_some_and(|notice| shown.insert(notice.to_owned()))
    }

    /// Shows a group of edits, and asks until the answer is understood.
    pub fn accepts(&self, question: Question<'_>) -> bool {
        if let Some(answer) = self.standing_answer.get() {
            return *answer;
        }
        let has_new_notice = self.has_new_notice(&question);
        let edits = migration::proposal(question, has_new_notice, self.options);
        let mut question = format!("\n{edits}\n{PROMPT}");
        loop {
            let answer = self.progress.suspend(|| console::ask(&question));
            match answer.as_deref() {
                Some("y" | "yes") => return true,
                Some("" | "n" | "no") => return false,
                Some("a" | "all") => return *self.standing_answer.get_or_init(|| true),
                Some("q" | "quit") | None => return *self.standing_answer.get_or_init(|| false),
                Some(_) => question = PROMPT_WITH_HELP.to_owned(),
            }
        }
    }
}

//! Why a run could not be made. Faults of a model are findings, never errors.

use std::io;
use std::path::{Path, PathBuf};

use super::span::{LineColumn, Lines, Problem, Span};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    /// A mistake in a rule file or in settings.
    #[error("{path}:{line}:{column}: {message}")]
    Invalid {
        path: String,
        line: usize,
        column: usize,
        message: String,
        /// The whole file, so that the line with the mistake can be shown.
        text: String,
        span: Span,
    },
}

impl Error {
    /// A problem in `text`, which is the content of the file that is shown as `path`.
    pub fn invalid(path: &str, text: &str, problem: Problem) -> Error {
        let LineColumn { line, column } = Lines::new(text).line_column(text, problem.span.start);
        Error::Invalid {
            path: path.to_owned(),
            line,
            column,
            message: problem.message,
            text: text.to_owned(),
            span: problem.span,
        }
    }

    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Error + '_ {
        move |source| Error::Io { path: path.to_owned(), source }
    }

    /// The system refuses a thread, mostly for a limit on memory or on processes.
    pub fn no_thread(cause: impl std::error::Error) -> Error {
        Error::Refused(format!("cannot start threads: {cause}"))
    }
}

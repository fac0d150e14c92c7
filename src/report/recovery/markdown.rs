//! The report of `recover` for a pull request comment.

use super::Recovered;
use crate::report::markdown::{COMMENT_BYTES, code, message, text};

const CUT: &str = "\nThe rest is too long for a comment; `--format json` has all of it.\n";

pub fn markdown(models: &[Recovered]) -> String {
    let mut report = "## reclint\n".to_owned();
    for piece in models.iter().flat_map(pieces) {
        if report.len() + piece.len() + CUT.len() > COMMENT_BYTES {
            return report + CUT;
        }
        report += &piece;
    }
    report
}

/// The report may end after any of these.
fn pieces(model: &Recovered) -> Vec<String> {
    let mut pieces = vec![format!("\n**{}**\n", text(&model.verdict()))];
    if let Some(error) = &model.error {
        pieces.push(format!("\n{}\n", message(error)));
    }
    if !model.files.is_empty() {
        pieces.push("\n".to_owned());
    }
    for file in &model.files {
        pieces.push(format!("- {} {}\n", code(&file.path), text(&model.describe(file))));
    }
    pieces
}

//! The report of a migration as one page that needs no network. The markup is in `templates/`.
//!
//! The templates use the items that are imported here. Every value that they write is escaped;
//! none of them uses askama's `safe`.

use askama::Template;

use super::Migrated;
use super::chain::ChainDiagram;
use super::migrated::ManualTask;
use super::overview::{self, all_tasks, all_warnings, unwrapped_notices};
use super::verdict::verdict;
use crate::app::WriteMode;
use crate::base::wording;
use crate::change::Warning;
use crate::report::message::{self, MessagePart};
use crate::report::nodes;
use crate::report::patch::Sign;

#[derive(Template)]
#[template(path = "page.html")]
struct HtmlPage<'a> {
    verdict: String,
    tasks: Vec<ManualTask<'a>>,
    warnings: Vec<&'a Warning>,
    notices: Vec<String>,
    has_edits: bool,
    models: &'a [Migrated],
}

pub fn html(models: &[Migrated], mode: WriteMode) -> String {
    let page = HtmlPage {
        verdict: verdict(models, mode),
        tasks: all_tasks(models),
        warnings: all_warnings(models),
        notices: unwrapped_notices(models),
        has_edits: models.iter().any(Migrated::has_edits),
        models,
    };
    // askama drops the line break at the end of a template.
    format!("{page}\n")
}

//! The report of `recover` as one page. The template uses the items that are imported here.

use askama::Template;

use super::Recovered;
use crate::report::message::{self, MessagePart};

#[derive(Template)]
#[template(path = "recovery.html")]
struct RecoveryPage<'a> {
    models: &'a [Recovered],
}

pub fn html(models: &[Recovered]) -> String {
    // askama drops the line break at the end of a template.
    format!("{}\n", RecoveryPage { models })
}

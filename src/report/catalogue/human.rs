//! Lints and rules for a terminal: all of them in a table, or one in full.

use super::CatalogueItem;
use crate::report::{OutputOptions, Page, Tone};

pub fn table(items: &[CatalogueItem], options: OutputOptions) -> String {
    let mut rows = Vec::new();
    for item in items {
        let severity = item.severity.name().to_owned();
        rows.push([item.id.to_owned(), severity, item.kind.to_string(), item.summary.clone()]);
    }

    let mut page = Page::new(options);
    page.table(["Id", "Severity", "Kind", "Summary"], &rows);
    page.gap();
    page.line(0, Tone::Faint, "`reclint rules ID` explains one.");
    page.into_text()
}

pub fn explanation(item: &CatalogueItem, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    page.heading(&format!("{} ({}; {})", item.id, item.severity.name(), item.kind));
    page.gap();
    page.prose(0, Tone::Plain, &item.summary);
    page.gap();
    page.prose(0, Tone::Plain, &item.explanation);

    for example in &item.examples {
        page.heading(&format!("{}:", example.title()));
        for line in example.listing() {
            page.line(4, Tone::Plain, &line);
        }
    }
    page.into_text()
}

//! The page of lints in the docs.

use super::{CatalogueItem, ItemKind};
use crate::report::markdown::block;

const INTRODUCTION: &str = "\
# Lints

This page is the output of `reclint rules --format markdown`.
The [glossary](glossary.md) explains words such as layer, view and absent layer.

| Id | Severity | Finds |
|---|---|---|
";

/// The lints only: their texts are reclint's own Markdown, which those of rules need not be.
pub fn markdown(items: &[CatalogueItem]) -> String {
    let lints: Vec<&CatalogueItem> =
        items.iter().filter(|item| item.kind == ItemKind::Lint).collect();
    let mut out = INTRODUCTION.to_owned();
    for CatalogueItem { id, severity, summary, .. } in &lints {
        out += &format!("| [`{id}`](#{id}) | {} | {summary} |\n", severity.name());
    }

    for CatalogueItem { id, summary, explanation, examples, .. } in &lints {
        out += &format!("\n## {id}\n\n{summary}. {explanation}\n");
        for example in examples {
            out += &format!("\n{}:\n\n{}", example.title(), block("yaml", &example.listing()));
        }
    }
    out
}

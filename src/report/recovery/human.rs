//! The report of `recover` for a terminal. The errors go to standard error beside it.

use super::Recovered;
use crate::files::write::WriteState;
use crate::report::{OutputOptions, Page, Tone};

pub fn human(models: &[Recovered], options: OutputOptions) -> String {
    let mut page = Page::new(options);
    for model in models {
        let tone = if model.error.is_some() { Tone::Bad } else { Tone::Heading };
        page.line(0, tone, &model.verdict());
        for file in &model.files {
            let tone = match &file.state {
                WriteState::Unchanged => Tone::Faint,
                state if state.blocks_undo() => Tone::Bad,
                _ => Tone::Plain,
            };
            page.line(2, tone, &format!("{} {}", file.path, model.describe(file)));
        }
    }
    page.into_text()
}

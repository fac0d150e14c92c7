//! The report of `explain`: a value, and the layers and references that it comes from.

use super::{OutputOptions, Page, Tone};
use crate::analysis::explain::{ExplainedLayer, Explanation, Fate};
use crate::base::data::Value;
use crate::base::wording;
use crate::syntax::yaml::emit::YAML;

/// A value of this length no longer fits into the heading.
const INLINE_BYTES: usize = 100;

/// `subject` names the view.
pub fn human(subject: &str, explanation: &Explanation, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    write_value(&mut page, subject, explanation);
    if !explanation.layers.is_empty() {
        page.gap();
        page.line(0, Tone::Plain, "Layers, in merge order:");
        write_layers(&mut page, 2, &explanation.layers);
    }
    page.into_trimmed_text()
}

fn write_value(page: &mut Page, subject: &str, explanation: &Explanation) {
    let key = &explanation.key;
    let Some(value) = &explanation.value else {
        page.heading(&format!("`{key}` is not set for {subject}"));
        return;
    };

    let inline = YAML.inline(value);
    if inline.len() < INLINE_BYTES {
        page.heading(&format!("`{key}` of {subject} is {inline}"));
    } else {
        page.heading(&format!("`{key}` of {subject} is"));
        page.prose(2, Tone::Plain, &YAML.block(value, 0));
    }
}

fn write_layers(page: &mut Page, indent: usize, layers: &[ExplainedLayer]) {
    for (layer, number) in layers.iter().zip(1..) {
        let ExplainedLayer { place, written, key, fate, chain, references } = layer;
        let tone = if *fate == Fate::InForce { Tone::Good } else { Tone::Plain };
        page.line(indent, tone, &format!("{number}. {place}  {key}: {}  ({fate})", brief(written)));

        if !chain.is_empty() {
            let includers: Vec<String> = chain.iter().map(ToString::to_string).collect();
            page.line(indent + 3, Tone::Faint, &format!("included by {}", includers.join(" → ")));
        }
        for target in references {
            let value = target.value.as_ref().map_or("not defined".to_owned(), brief);
            page.line(indent + 3, Tone::Plain, &format!("${{{}}} is {value}", target.key));
            write_layers(page, indent + 5, &target.layers);
        }
    }
}

fn brief(value: &Value) -> String {
    wording::brief(&YAML.inline(value))
}

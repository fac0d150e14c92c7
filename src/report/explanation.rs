//! The output of `explain`.

use super::{Page, Tone};
use crate::analysis::explain::{Explanation, Fate};
use crate::base::data::Value;
use crate::base::wording;
use crate::syntax::yaml::emit::YAML;

pub fn human(subject: &str, explanation: &Explanation, color: bool) -> String {
    let mut page = Page::new(color);
    let key = &explanation.key;
    match &explanation.value {
        None => page.line(0, Tone::Heading, &format!("`{key}` is not set for {subject}")),
        Some(value) if YAML.inline(value).len() < 100 => {
            page.line(0, Tone::Heading, &format!("`{key}` of {subject} is {}", YAML.inline(value)))
        }
        Some(value) => {
            page.line(0, Tone::Heading, &format!("`{key}` of {subject} is"));
            page.prose(2, Tone::Plain, &YAML.block(value, 0));
        }
    }
    page.gap();
    if !explanation.layers.is_empty() {
        page.line(0, Tone::Plain, "Layers, in merge order:");
    }
    layers(&mut page, explanation, 2);
    page.text.trim_end().to_owned() + "\n"
}

fn short(value: &Value) -> String {
    wording::brief(&YAML.inline(value))
}

fn layers(page: &mut Page, explanation: &Explanation, indent: usize) {
    for (layer, number) in explanation.layers.iter().zip(1..) {
        let tone = if layer.fate == Fate::InForce { Tone::Good } else { Tone::Plain };
        page.line(
            indent,
            tone,
            &format!(
                "{number}. {}  {}: {}  ({})",
                layer.place,
                layer.key,
                short(&layer.written),
                layer.fate
            ),
        );
        if !layer.chain.is_empty() {
            let chain: Vec<String> = layer.chain.iter().map(ToString::to_string).collect();
            page.line(indent + 3, Tone::Faint, &format!("included by {}", chain.join(" → ")));
        }
        for target in &layer.references {
            let value = target.value.as_ref().map_or("not defined".to_owned(), short);
            page.line(indent + 3, Tone::Plain, &format!("${{{}}} is {value}", target.key));
            layers(page, target, indent + 5);
        }
    }
}

//! The report of `explain`: a value, the layers and references that it comes from, and the code
//! that reads it.

use super::{OutputOptions, Page, Tone, unseen};
use crate::analysis::explain::{
    Answer, ExplainedLayer, ExplainedReference, Explanation, Fate, ItemFate, ReferenceSources,
};
use crate::app::{ExplainedKey, Explanations};
use crate::base::data::Value;
use crate::base::{limits, wording};
use crate::readers::KeyReads;
use crate::syntax::yaml::emit::YAML;

/// A value of this length no longer fits into the heading.
const INLINE_BYTES: usize = 100;

const READERS_SHOWN: usize = 20;

pub fn human(explanations: &Explanations, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    for explained in &explanations.keys {
        write_key(&mut page, explained);
    }
    page.into_trimmed_text()
}

fn write_key(page: &mut Page, explained: &ExplainedKey) {
    let ExplainedKey { subject, explanation, .. } = explained;
    write_answer(page, subject, explanation);
    if !explanation.layers.is_empty() {
        page.gap();
        page.line(0, Tone::Plain, "Layers, in merge order:");
        let view_fails = matches!(explanation.answer, Answer::Failure { .. });
        LayerWriter { page, view_fails }.layers(2, &explanation.layers);
    }
    if let Some(reads) = &explained.reads {
        page.gap();
        write_readers(page, reads);
        for part in &explained.unseen {
            page.line(0, Tone::Caution, &unseen::describe(part).sentence());
        }
    }
}

fn write_readers(page: &mut Page, reads: &KeyReads) {
    if reads.is_empty() {
        return page.line(0, Tone::Plain, "No code in sight reads it.");
    }
    page.line(0, Tone::Plain, "Code that reads it:");
    let kinds = [
        (&reads.named, ""),
        (&reads.possible, "  (has its name, and could not be followed)"),
        (&reads.computed, "  (in a loop, or by a computed name)"),
        (&reads.whole, "  (uses all of a map that holds it)"),
    ];
    let mut rows = Vec::new();
    for (lines, how) in kinds {
        rows.extend(lines.iter().map(|line| format!("{line}{how}")));
    }
    for row in rows.iter().take(READERS_SHOWN) {
        page.line(2, Tone::Plain, row);
    }
    if rows.len() > READERS_SHOWN {
        page.line(2, Tone::Faint, &format!("and {} more", rows.len() - READERS_SHOWN));
    }
}

fn write_answer(page: &mut Page, subject: &str, explanation: &Explanation) {
    let key = &explanation.key;
    match &explanation.answer {
        Answer::Value(value) => {
            let inline = YAML.inline(value);
            if inline.len() < INLINE_BYTES {
                page.heading(&format!("`{key}` of {subject} is {inline}"));
            } else {
                page.heading(&format!("`{key}` of {subject} is"));
                page.prose(2, Tone::Plain, &YAML.block(value, 0));
            }
        }
        Answer::NotSet { .. } => page.heading(&format!("`{key}` is not set for {subject}")),
        Answer::NotKnown => page.heading(&format!(
            "`{key}` is not set for {subject}, unless an open reference holds it"
        )),
        Answer::Failure { location, fault } => {
            let message = fault.message();
            page.heading(&format!(
                "`{key}` has no value, since {subject} fails: {location}: {message}"
            ));
        }
    }
}

struct LayerWriter<'p> {
    page: &'p mut Page,
    /// Then nothing is in force.
    view_fails: bool,
}

impl LayerWriter<'_> {
    fn layers(&mut self, indent: usize, layers: &[ExplainedLayer]) {
        let counting = layers.iter().filter(|layer| layer.fate == Fate::Counts).count();
        for (layer, number) in layers.iter().zip(1..) {
            let counts = layer.fate == Fate::Counts && !self.view_fails;
            let tone = if counts { Tone::Good } else { Tone::Plain };
            let fate = layer.item_fate.map_or(self.fate(layer.fate, counting), item_fate);
            self.page.line(indent, tone, &format!("{number}. {}  ({fate})", source(layer)));
            self.details(indent + 3, layer);
        }
    }

    /// `counting` is how many layers make up the value.
    fn fate(&self, fate: Fate, counting: usize) -> &'static str {
        match fate {
            Fate::Counts if counting > 1 => "merged",
            Fate::Counts if self.view_fails => "not overridden",
            Fate::Counts => "in force",
            Fate::Overridden => "overridden",
            Fate::Discarded => "discarded with a parent",
            Fate::ReplacesParent => "replaces the parent",
            Fate::Repeated => "lost to a duplicate key",
            Fate::Sealed => "comes after a constant",
            Fate::Conflicts => "cannot be merged",
            Fate::Open => "open, and may hold it",
            Fate::NotResolved => "not resolved",
            Fate::NotTaken => "no action takes it",
            Fate::DropsInherited => "drops what came before",
            Fate::NotApplied => "not applied",
        }
    }

    fn details(&mut self, indent: usize, layer: &ExplainedLayer) {
        if !layer.chain.is_empty() {
            let includers: Vec<String> = layer.chain.iter().map(ToString::to_string).collect();
            self.page.line(indent, Tone::Faint, &format!("included by {}", includers.join(" → ")));
        }
        if layer.is_of_copy {
            let note = "written for a copy of the parent; the engine adds it to the original too";
            self.page.line(indent, Tone::Caution, note);
        }
        for reference in &layer.references {
            self.reference(indent, reference);
        }
        if layer.has_more_references {
            let most = limits::EXPLAINED_ENTRIES;
            let note = format!("… more references, past the limit of {most} references and layers");
            self.page.line(indent, Tone::Caution, &note);
        }
    }

    fn reference(&mut self, indent: usize, reference: &ExplainedReference) {
        let value = reference.value.as_ref().map_or("not defined".to_owned(), brief);
        let line = format!("{} is {value}", wording::brief(&reference.text));
        match &reference.sources {
            ReferenceSources::Layers(layers) => {
                self.page.line(indent, Tone::Plain, &line);
                self.layers(indent + 2, layers);
            }
            ReferenceSources::ShownAbove => {
                self.page.line(indent, Tone::Plain, &format!("{line}  (see above)"));
            }
            ReferenceSources::TooDeep(key) => {
                self.page.line(indent, Tone::Plain, &line);
                let note = format!(
                    "… cut at the limit of {} references in a row; explain `{}` to go on",
                    limits::EXPLAINED_DEPTH,
                    wording::brief(key)
                );
                self.page.line(indent + 2, Tone::Caution, &note);
            }
        }
    }
}

fn item_fate(fate: ItemFate) -> &'static str {
    match fate {
        ItemFate::InList => "in the list",
        ItemFate::Removed => "removed",
        ItemFate::Removes => "removes it",
        ItemFate::RemovesInVain => "a removal, but the list has it",
        ItemFate::Mapped => "by class_mappings",
    }
}

/// Where a layer is, and what it says.
fn source(layer: &ExplainedLayer) -> String {
    let place = layer.place.as_ref().map_or("added by reclass".to_owned(), ToString::to_string);
    let written = brief(&layer.written);
    match layer.key {
        Some(key) => format!("{place}  {}: {written}", wording::brief(key.as_str())),
        None => format!("{place}  - {written}"),
    }
}

fn brief(value: &Value) -> String {
    wording::brief(&YAML.inline(value))
}

//! Applies the substitutions of a document, in order: each reads a source, and writes its
//! destinations.

use super::heap::{CellWriter, DestinationId, HeapCell, HeapObject, HeapValue, ObjectId};
use super::lookup::followed;
use super::missing::MissingSources;
use super::site::{MissingSecrets, RenderedSite};
use super::size::require_within_limits;
use crate::base::data::{Scalar, Value};
use crate::base::fault::{Cause, Fault, Gravity, SiteMistake};
use crate::base::span::Span;
use crate::model::deckhand::{Destination, Substitution, TextPattern, data_key};
use crate::resolve::size::UnfoldedSize;

pub(super) struct SourceReader {
    missing: MissingSources,
    /// Counts what patterns have added to the site's text.
    growth: UnfoldedSize,
}

/// What goes wrong, and at which part of the substitution.
struct Setback {
    span: Span,
    cause: Cause,
}

/// One destination with a pattern, and the text that takes the place of its matches.
struct PatternPatch<'a> {
    id: DestinationId,
    pattern: &'a TextPattern,
    text: String,
    has_matched: bool,
    searched: UnfoldedSize,
}

impl Setback {
    fn new(span: Span, mistake: SiteMistake) -> Setback {
        Setback { span, cause: Cause::Site(mistake) }
    }
}

impl SourceReader {
    pub fn new(site: &RenderedSite) -> SourceReader {
        SourceReader { missing: MissingSources::new(site), growth: UnfoldedSize::default() }
    }

    pub fn apply_all(&mut self, site: &mut RenderedSite, position: usize) {
        let (doc, header) = (site.documents[position].doc, site.documents[position].header.clone());
        for (index, substitution) in header.substitutions.iter().enumerate() {
            let Some(value) = self.read(site, position, substitution) else { continue };
            for (number, destination) in substitution.destinations.iter().enumerate() {
                if site.heap.is_full() {
                    return;
                }
                let id = DestinationId { doc, substitution: index, destination: number };
                let written = match &destination.pattern {
                    Some(pattern) => self.patch(site, position, id, pattern, &value),
                    None => write(site, position, id, &value),
                };
                let Err(Setback { span, cause }) = written else { continue };
                let key = destination.path.key_or_all();
                // A value that is out of sight may be the one that the pattern is for.
                let has_doubt =
                    destination.pattern.is_some() && site.doubt_about(position, &key).is_some();
                if !has_doubt || matches!(cause, Cause::Limit(_)) {
                    site.report(position, span, key, cause);
                }
            }
        }
    }

    /// `None` if the substitution is passed over. Its faults are reported by then.
    fn read(
        &mut self,
        site: &mut RenderedSite,
        position: usize,
        substitution: &Substitution,
    ) -> Option<HeapValue> {
        let report = |site: &mut RenderedSite, setback: Setback| {
            for destination in &substitution.destinations {
                site.report(
                    position,
                    setback.span,
                    destination.path.key_or_all(),
                    setback.cause.clone(),
                );
            }
        };
        let Some(&source) = site.sources.get(&substitution.source) else {
            let mistake = self.missing.explain(site, substitution.source);
            let gets_stand_in = matches!(mistake, SiteMistake::GeneratedSecret(_))
                && site.missing_secrets == MissingSecrets::StandIn;
            report(site, Setback::new(substitution.source_span, mistake));
            return gets_stand_in.then(|| HeapValue::stand_in(substitution.source.name));
        };

        let read = substitution.path.key_or_all();
        let doubt = site.doubt_about(source, &read).cloned();
        if let Some(fault) = &doubt {
            pass_on(site, position, substitution, fault);
        }
        let value = match value_of(site, source, substitution) {
            Ok(value) => value,
            Err(_) if doubt.is_some() => return None,
            Err(setback) => {
                report(site, setback);
                return None;
            }
        };
        let Some(pattern) = &substitution.pattern else { return Some(value) };
        if value.is_stand_in() {
            return Some(value);
        }
        let Some(text) = value.as_str() else {
            let mistake = SiteMistake::NoText { key: read, pattern: pattern.text };
            report(site, Setback::new(pattern.span, mistake));
            return None;
        };
        match pattern.search(text, substitution.match_group) {
            Ok(Some(part)) => {
                Some(HeapValue::of_scalar(part.scalar().cloned().unwrap_or(Scalar::Null)))
            }
            Ok(None) => {
                report(
                    site,
                    Setback::new(pattern.span, SiteMistake::SourcePatternUnmatched(pattern.text)),
                );
                Some(value)
            }
            Err(cause) => {
                report(site, Setback { span: pattern.span, cause });
                None
            }
        }
    }

    fn patch(
        &mut self,
        site: &mut RenderedSite,
        position: usize,
        id: DestinationId,
        pattern: &TextPattern,
        value: &HeapValue,
    ) -> Result<(), Setback> {
        let (root, header) =
            (site.documents[position].root, site.documents[position].header.clone());
        let destination = &header.substitutions[id.substitution].destinations[id.destination];
        let at_pattern = |cause: Cause| Setback { span: pattern.span, cause };
        let key = followed(&destination.path)
            .map_err(|cause| Setback { span: destination.path.span, cause })?;
        let text = site.heap.to_value(value).map_err(|own| at_pattern(own.into()))?.python();
        let mut patch = PatternPatch {
            id,
            pattern,
            text,
            has_matched: false,
            searched: UnfoldedSize::default(),
        };

        let Some(cell) = site.heap.find(root, key) else {
            return Err(no_text(destination, pattern));
        };
        match (cell.held.object(), destination.depth) {
            (Some(object), Some(depth)) => {
                self.patch_below(site, object, &mut patch, depth, 0).map_err(at_pattern)?;
            }
            _ if cell.held.is_stand_in() => return Ok(()),
            _ if cell.held.as_str().is_some() => {
                self.patch_text(cell, &mut patch).map_err(at_pattern)?
            }
            _ => return Err(no_text(destination, pattern)),
        }
        if patch.has_matched {
            return Ok(());
        }
        let mistake = SiteMistake::PatternUnmatched { key: key.clone(), pattern: pattern.text };
        Err(Setback::new(pattern.span, mistake))
    }

    /// Here Deckhand tries only the strings that hold the pattern letter for letter.
    fn patch_below(
        &mut self,
        site: &mut RenderedSite,
        object: ObjectId,
        patch: &mut PatternPatch<'_>,
        most: usize,
        depth: u32,
    ) -> Result<(), Cause> {
        if depth as usize >= most {
            return Ok(());
        }
        let mut position = 0;
        while let Some(cell) = site.heap.open(object).cell_mut(position) {
            let text = cell.held.as_str();
            patch.searched.add_value(depth, text.map_or(0, str::len));
            require_within_limits(patch.searched)?;
            if let Some(inner) = cell.held.object() {
                self.patch_below(site, inner, patch, most, depth + 1)?;
            } else if text.is_some_and(|text| text.contains(patch.pattern.text.as_str())) {
                self.patch_text(cell, patch)?;
            }
            position += 1;
        }
        Ok(())
    }

    fn patch_text(
        &mut self,
        cell: &mut HeapCell,
        patch: &mut PatternPatch<'_>,
    ) -> Result<(), Cause> {
        let old = cell.held.as_str().unwrap_or_default();
        let Some(new) = patch.pattern.replace(old, &patch.text)? else { return Ok(()) };
        self.growth.add_value(0, new.len().saturating_sub(old.len()));
        require_within_limits(self.growth)?;
        cell.held = HeapValue::of_scalar(Scalar::Text(new.into()));
        cell.patches.push(patch.id);
        patch.has_matched = true;
        Ok(())
    }
}

fn no_text(destination: &Destination, pattern: &TextPattern) -> Setback {
    let mistake = SiteMistake::NoText { key: destination.path.key_or_all(), pattern: pattern.text };
    Setback::new(destination.path.span, mistake)
}

/// What is wrong or unknown in a source is so in the document that reads it. One fatal fault is
/// enough for a document.
fn pass_on(site: &mut RenderedSite, position: usize, substitution: &Substitution, fault: &Fault) {
    let faults = &mut site.documents[position].faults;
    if fault.gravity() == Gravity::Fatal && faults.iter().any(|own| own.gravity() == Gravity::Fatal)
    {
        return;
    }
    for destination in &substitution.destinations {
        faults.push(Fault { key: destination.path.key_or_all(), ..fault.clone() });
    }
}

/// Where the source's data is no map, Deckhand takes all of it, whatever the path.
fn value_of(
    site: &mut RenderedSite,
    source: usize,
    substitution: &Substitution,
) -> Result<HeapValue, Setback> {
    let span = substitution.path.span;
    let data = site.data(source);
    let key = match site.heap.as_map(&data.held) {
        Some(_) => followed(&substitution.path).map_err(|cause| Setback { span, cause })?.clone(),
        None => data_key(),
    };
    let found = site.heap.value_at(site.documents[source].root, &key);
    found.ok_or_else(|| {
        Setback::new(span, SiteMistake::NoSourcePath { document: substitution.source, key })
    })
}

fn write(
    site: &mut RenderedSite,
    position: usize,
    id: DestinationId,
    value: &HeapValue,
) -> Result<(), Setback> {
    let (root, header) = (site.documents[position].root, site.documents[position].header.clone());
    let substitution = &header.substitutions[id.substitution];
    let path = &substitution.destinations[id.destination].path;
    let at_path = |cause: Cause| Setback { span: path.span, cause };
    let data = site.data(position);
    let heap = &mut site.heap;
    let copy = if substitution.is_deep_copy {
        heap.deep_copy(value).map_err(|own| at_path(own.into()))?
    } else {
        heap.shallow_copy(value)
    };

    // A map that is put in the place of all data sets its own keys, and leaves the others.
    let writer = CellWriter::Substitution(id);
    if path.is_all_data()
        && let (Some(own), Some(added)) = (heap.as_map(&data.held), heap.as_map(&copy))
        && let HeapObject::Map(added) = heap.open(added).clone()
        && let HeapObject::Map(members) = heap.open(own)
    {
        members
            .extend(added.into_iter().map(|(name, cell)| (name, HeapCell::new(cell.held, writer))));
        return Ok(());
    }
    if path.is_all_data() && is_false(&heap.to_value(&copy).map_err(|own| at_path(own.into()))?) {
        return Err(Setback::new(path.span, SiteMistake::WritesEmptyValue(data_key())));
    }
    heap.put(root, path, HeapCell::new(copy, writer)).map_err(at_path)
}

/// Python's `not`.
fn is_false(value: &Value) -> bool {
    match value {
        Value::Scalar(scalar) => scalar.as_str() == Some("") || scalar.number() == Some(0.0),
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
    }
}

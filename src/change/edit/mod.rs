//! Turns intended changes into the fewest bytes.
//!
//! Edits are addressed by key and made in phases. Within a phase, all that do not overlap are
//! spliced at once; the text is parsed again, and the others get their turn.

mod depart;
mod insert;
mod layout;
mod remove;
mod value;

use std::ops::Range;

use foldhash::HashSet;
use insert::Piece;
use layout::Text;

use crate::base::fault::Cause;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::change::{Comments, Operation, Rewrite};
use crate::model::File;
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{Node, Style};

/// Why an edit cannot be made in this layout.
pub type Refusal = String;

/// OLD API: use `change::Operation`.
#[derive(Clone)]
pub struct Edit {
    pub part: usize,
    /// From the root of the file.
    pub key: Key,
    pub op: Op,
}

/// OLD API: use `change::Operation`.
#[derive(Clone)]
pub enum Op {
    /// Changes a string, keeping its quotes and line breaks.
    Retext(Rewrite),
    /// Changes these bytes of a template.
    RetextRaw(Span, Rewrite),
    Set(Literal),
    /// Like `Set`, for the same thing said in another way: comments are kept, and the key loses its prefix.
    Recast(Literal),
    /// Makes a scalar the only item of a list.
    Wrap,
    /// Puts the items of this list before the key's index.
    InsertItems(Literal),
    /// Removes the copy of the key that is written at this span.
    DropCopy(Span),
    /// Merges into a map that is there.
    Move(Key),
    Remove,
    /// Like `Remove`, for what lives on elsewhere: its comments stay.
    Retire,
    /// Merges into a map that is there.
    Insert(Literal),
    /// Writes `~` before the key.
    Override,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Splice {
    range: Range<usize>,
    text: String,
}

impl Splice {
    fn new(range: Range<usize>, text: impl Into<String>) -> Splice {
        Splice { range, text: text.into() }
    }

    fn insert(at: usize, text: impl Into<String>) -> Splice {
        Splice::new(at..at, text)
    }
}

/// An edit in one of its phases.
#[derive(Clone)]
struct Job<T> {
    part: usize,
    key: Key,
    what: T,
}

/// What a job does in this round. `None` asks for the next round.
type Turn<R> = Result<Option<(Vec<Splice>, R)>, Refusal>;

pub fn apply_operations(file: &File, operations: &[&Operation]) -> Result<File, Refusal> {
    let mut edits = Vec::new();
    for operation in operations {
        let nowhere = || super::Address { document: 0, key: Key::default() };
        let (target, op) = match (*operation).clone() {
            Operation::RewriteString { target, rewrite } => (target, Op::Retext(rewrite)),
            Operation::RewriteSource { span, rewrite } => (nowhere(), Op::RetextRaw(span, rewrite)),
            Operation::Set { target, value } => (target, Op::Set(value)),
            Operation::Restate { target, value } => (target, Op::Recast(value)),
            Operation::WrapInList { target } => (target, Op::Wrap),
            Operation::MarkOverride { target } => (target, Op::Override),
            Operation::Insert { target, value } => (target, Op::Insert(value)),
            Operation::InsertItems { before, items } => (before, Op::InsertItems(items)),
            Operation::Remove { target, comments: Comments::Remove } => (target, Op::Remove),
            Operation::Remove { target, comments: Comments::Keep } => (target, Op::Retire),
            Operation::RemoveDuplicate { key_span } => (nowhere(), Op::DropCopy(key_span)),
            Operation::MoveKey { target, to } => (target, Op::Move(to)),
            Operation::MoveFile { .. } => continue,
        };
        edits.push(Edit { part: target.document, key: target.key, op });
    }
    apply(file, &edits)
}

pub fn apply(file: &File, edits: &[Edit]) -> Result<File, Refusal> {
    let text = file.text();
    if text.is_empty() || text.ends_with(['\n', '\r']) || edits.is_empty() {
        return run(file, edits);
    }
    // Every line gets its end while the file is edited. A block scalar at the very end would gain
    // that line break, so if it stops being last, it needs `|-`.
    let line_end = Text::new(file).line_end;
    let tail = last_block_scalar(file);
    let mut edited = run(&file.trial([text, line_end].concat()), edits)?;
    let new_tail = last_block_scalar(&edited)
        .and_then(Node::as_str)
        .map(|text| text.strip_suffix('\n').unwrap_or(text));
    if new_tail != tail.and_then(Node::as_str) {
        let gains_break = new_tail.is_some();
        let header = tail.and_then(|node| {
            Some(node.span.start as usize + node.span.of(text).find(['|', '>'])? + 1)
        });
        if let Some(at) = header.filter(|&at| !text[at..].starts_with(['-', '+'])) {
            edited = run(&file.trial([&text[..at], "-", &text[at..], line_end].concat()), edits)?;
        }
        if gains_break {
            return Ok(edited);
        }
    }
    Ok(edited.trial(edited.text().strip_suffix(line_end).unwrap_or(edited.text()).to_owned()))
}

/// The block scalar that the text ends in.
fn last_block_scalar(file: &File) -> Option<&Node> {
    let root = file.roots().next_back()?;
    let last = |node: &&'_ Node| node.is_collection() && !node.alias;
    let mut node = root;
    while last(&node) {
        node = node
            .map()
            .map_or(node.items().last(), |map| map.written().last().map(|entry| &entry.value))?;
    }
    let rest = file.text().get(node.span.end as usize..)?;
    (node.style == Style::Block && !node.alias && ["", "\n", "\r\n"].contains(&rest))
        .then_some(node)
}

fn run(original: &File, edits: &[Edit]) -> Result<File, Refusal> {
    let jobs = |wanted: fn(&Op) -> bool| -> Vec<Job<Op>> {
        let own = edits.iter().filter(|edit| wanted(&edit.op));
        own.map(|edit| Job { part: edit.part, key: edit.key.clone(), what: edit.op.clone() })
            .collect()
    };
    let mut editor = Editor { original, edited: None };
    // These name bytes of the original, so they have one round only.
    editor
        .round(jobs(|op| matches!(op, Op::DropCopy(_) | Op::RetextRaw(..))), &mut value::change)?;
    editor.phase(
        jobs(|op| {
            matches!(op, Op::Retext(_) | Op::Set(_) | Op::Recast(_) | Op::Wrap | Op::InsertItems(_))
        }),
        value::change,
    )?;

    let text = Text::new(editor.file());
    let mut departures: Vec<_> = jobs(|op| matches!(op, Op::Move(_) | Op::Remove | Op::Retire))
        .iter()
        .flat_map(|job| depart::departures(&text, job))
        .collect();
    // Inner keys and later list items first, so that the keys of the others still hold.
    departures.sort_by(|a, b| b.key.cmp(&a.key));
    let mut created = insert::Created::default();
    let mut emptied: Vec<Job<bool>> = departures.iter().flat_map(depart::parents).collect();
    let mut pieces: Vec<(usize, Job<Piece>)> = editor
        .phase(departures, |text, job| depart::depart(text, job, &mut created))?
        .into_iter()
        .flatten()
        .collect();
    pieces.sort_by_key(|(order, _)| *order);

    let mut place = |text: &Text<'_>, job: &Job<Piece>| insert::place(text, job, &mut created);
    editor.phase(pieces.into_iter().map(|(_, piece)| piece).collect(), &mut place)?;
    let text = Text::new(editor.file());
    let fresh = jobs(|op| matches!(op, Op::Insert(_)))
        .iter()
        .flat_map(|job| insert::pieces(&text, job))
        .collect();
    editor.phase(fresh, &mut place)?;
    editor.phase(jobs(|op| matches!(op, Op::Override)), value::change)?;

    let mut seen = HashSet::default();
    emptied.retain(|job| seen.insert((job.part, job.key.clone())));
    emptied.sort_by(|a, b| (b.key.len(), &b.key).cmp(&(a.key.len(), &a.key)));
    for level in emptied.chunk_by(|a, b| a.key.len() == b.key.len()) {
        editor.phase(level.to_vec(), remove::prune)?;
    }
    Ok(editor.edited.unwrap_or_else(|| original.trial(original.text().to_owned())))
}

struct Editor<'a> {
    original: &'a File,
    edited: Option<File>,
}

impl Editor<'_> {
    fn file(&self) -> &File {
        self.edited.as_ref().unwrap_or(self.original)
    }

    fn phase<T, R>(
        &mut self,
        mut jobs: Vec<Job<T>>,
        mut turn: impl FnMut(&Text<'_>, &Job<T>) -> Turn<R>,
    ) -> Result<Vec<R>, Refusal> {
        let mut results = Vec::new();
        while !jobs.is_empty() {
            let count = jobs.len();
            let (done, waiting) = self.round(jobs, &mut turn)?;
            if waiting.len() == count {
                return Err("its edits get in each other's way".to_owned());
            }
            results.extend(done);
            jobs = waiting;
        }
        Ok(results)
    }

    fn round<T, R>(
        &mut self,
        jobs: Vec<Job<T>>,
        turn: &mut impl FnMut(&Text<'_>, &Job<T>) -> Turn<R>,
    ) -> Result<(Vec<R>, Vec<Job<T>>), Refusal> {
        if jobs.is_empty() {
            return Ok((Vec::new(), jobs));
        }
        let text = Text::new(self.file());
        let (mut done, mut waiting, mut splices) = (Vec::new(), Vec::new(), Splices::default());
        let mut stalled_lists: HashSet<(usize, Key)> = HashSet::default();
        for job in jobs {
            let list = matches!(job.key.last(), Some(Segment::Index(_)))
                .then(|| (job.part, job.key.parent()));
            let stalled = list.as_ref().is_some_and(|list| stalled_lists.contains(list));
            match if stalled { None } else { turn(&text, &job)? } {
                Some((own, result)) if splices.admit(&own) => done.push(result),
                _ => {
                    stalled_lists.extend(list);
                    waiting.push(job);
                }
            }
        }
        if let Some(spliced) = splices.apply(text.source) {
            let edited = self.file().trial(spliced);
            if let Some(Cause::Syntax(cause)) = edited.parse_error().map(|flaw| &flaw.cause) {
                return Err(format!("the edited text would not parse: {cause}"));
            }
            self.edited = Some(edited);
        }
        Ok((done, waiting))
    }
}

/// Splices that do not overlap, by start, end and order of arrival.
#[derive(Default)]
struct Splices {
    ordered: std::collections::BTreeMap<(usize, usize, usize), String>,
    /// An anchor and its alias, or two branches of a template, ask for the same splice twice.
    known: HashSet<Splice>,
}

impl Splices {
    fn admit(&mut self, own: &[Splice]) -> bool {
        let new: Vec<&Splice> = own.iter().filter(|splice| !self.known.contains(splice)).collect();
        let clashes = |splice: &&Splice| {
            let before = self.ordered.range(..(splice.range.end, 0, 0)).next_back();
            before.is_some_and(|((_, end, _), _)| *end > splice.range.start)
        };
        if new.iter().any(clashes) {
            return false;
        }
        for splice in new {
            self.ordered.insert(
                (splice.range.start, splice.range.end, self.ordered.len()),
                splice.text.clone(),
            );
            self.known.insert(splice.clone());
        }
        true
    }

    fn apply(&self, source: &str) -> Option<String> {
        self.ordered.first_key_value()?;
        let (mut out, mut done) = (String::with_capacity(source.len() + 100), 0);
        for (&(start, end, _), text) in &self.ordered {
            out.extend([source.get(done..start).unwrap_or(""), text]);
            done = done.max(end);
        }
        Some(out + source.get(done..).unwrap_or(""))
    }
}

#[cfg(test)]
mod tests;

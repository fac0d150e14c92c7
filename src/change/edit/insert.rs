//! Puts a key into a map: first if its parent is there, and with missing parents last.

use foldhash::HashMap;

use super::layout::{Text, reindent};
use super::value::spell_key;
use super::{Job, Op, Refusal, Splice, Turn};
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{Entry, Node, Style};

/// A key and its value, new or cut out elsewhere.
#[derive(Clone)]
pub struct Piece {
    /// With its prefix.
    pub name: String,
    pub literal: Literal,
    pub written: Option<Written>,
}

#[derive(Clone)]
pub struct Written {
    /// Comment lines.
    pub above: Vec<String>,
    pub key: String,
    /// From the colon to the end of the value, and of its comments.
    pub rest: String,
    pub margin: usize,
    /// It stood in a flow map.
    pub flow: bool,
}

/// A new map that meets a map is inserted key by key.
pub fn pieces(text: &Text<'_>, job: &Job<Op>) -> Vec<Job<Piece>> {
    fn split(text: &Text<'_>, part: usize, key: Key, literal: Literal, out: &mut Vec<Job<Piece>>) {
        match (text.node(part, &key).and_then(Node::map), literal.value) {
            (Some(_), Value::Map(entries)) => {
                for (name, value) in entries {
                    split(
                        text,
                        part,
                        key.child(name.plain()),
                        Literal { value, spellings: literal.spellings.clone() },
                        out,
                    );
                }
            }
            (_, value) => {
                let name = key.last().map(Segment::to_string).unwrap_or_default();
                out.push(Job {
                    part,
                    key,
                    what: Piece { name, literal: Literal { value, ..literal }, written: None },
                });
            }
        }
    }
    let mut out = Vec::new();
    if let Op::Insert(literal) = &job.what {
        split(text, job.part, job.key.clone(), literal.clone(), &mut out);
    }
    out
}

/// The parents made so far, each with the length of the text in which that began.
#[derive(Default)]
pub struct Created(HashMap<(usize, Key), usize>);

impl Created {
    /// Of several keys that need the same new parent in one round, only the first may go ahead.
    /// The parents of `key` from the length `first` on are new.
    pub fn claim(&mut self, text: &Text<'_>, part: usize, key: &Key, first: usize) -> bool {
        let mut made =
            (first..key.len()).map(|length| (part, Key(key[..length].to_vec()))).peekable();
        let round = text.source.len();
        let taken = made.peek().is_some_and(|first| self.0.get(first) == Some(&round));
        self.0.extend(made.filter(|_| !taken).map(|key| (key, round)));
        !taken
    }
}

/// Whole lines for a piece below new parents, the first of which is in `column`.
pub fn lines(text: &Text<'_>, piece: &Piece, parents: &[Segment], column: usize) -> String {
    Site { text, piece, owner: None, in_flow: false }.lines(parents, column)
}

pub fn place(text: &Text<'_>, job: &Job<Piece>, created: &mut Created) -> Turn<()> {
    let Job { part, key, what: piece } = job;
    let present = text.present(*part, key);
    let (known, missing) = key.split_at(present);
    let parent = text.node(*part, known).ok_or("the file has no content to add to")?;
    let site =
        Site { text, piece, owner: text.entry(*part, known), in_flow: text.in_flow(*part, known) };
    let hollow = parent.is_null() || (parent.map().is_some() && parent.entries().is_empty());
    if missing.is_empty() {
        return match site.owner.filter(|_| hollow && piece.written.is_some()) {
            Some(owner) => Ok(Some((vec![site.overwrite(owner)?], ()))),
            // An alias of the map, or another branch of the template, has already got it.
            None if parent.to_value() == piece.literal.value => Ok(Some((Vec::new(), ()))),
            None => Err(format!("`{}` is there already", Key(known.to_vec()))),
        };
    } else if (parent.map().is_none() && !parent.is_null())
        || missing.iter().any(|step| step.as_name().is_none())
    {
        return Err(format!("`{}` is not a map here", Key(known.to_vec())));
    } else if hollow && parent.alias {
        return Err(format!("`{}` is an alias of something empty", Key(known.to_vec())));
    }
    if !created.claim(text, *part, key, if hollow { present } else { present + 1 }) {
        return Ok(None);
    }
    let follows = created.0.contains_key(&(*part, Key(known.to_vec())));
    // The last key of a template's map differs from branch to branch.
    let last = (follows || missing.len() > 1) && !text.file.is_template();
    let parents = &missing[..missing.len() - 1];
    let tall = piece
        .written
        .as_ref()
        .is_some_and(|own| !own.flow && (own.rest.contains(['#', '\n']) || !own.above.is_empty()));
    let splice = match parent.style {
        Style::Flow if !(hollow && tall && !site.in_flow && site.owner.is_some()) => {
            site.put_in_flow(parent, parents, last)?
        }
        _ if site.in_flow => {
            Splice::new(parent.span.range(), format!(" {{{}}}", site.flow_entry(parents, None)?))
        }
        _ if hollow => site.put_in_empty(parent, parents),
        _ => site.put_in_block(parent, parents, last),
    };
    Ok(Some((vec![splice], ())))
}

struct Site<'a> {
    text: &'a Text<'a>,
    piece: &'a Piece,
    /// The entry whose value is the parent.
    owner: Option<&'a Entry>,
    /// The parent itself stands in a flow collection.
    in_flow: bool,
}

impl Site<'_> {
    fn key(&self, flow: bool) -> String {
        spell_key(
            self.text,
            self.piece.written.as_ref().map_or("", |own| &own.key),
            &self.piece.name,
            flow,
        )
    }

    /// Whole lines, for keys in `column`.
    fn lines(&self, parents: &[Segment], mut column: usize) -> String {
        let emitter = self.text.emitter(&self.piece.literal.spellings);
        let mut out = String::new();
        let mut line = |column: usize, content: &str| {
            out.extend([&" ".repeat(column), content, emitter.line_end])
        };
        for name in parents.iter().filter_map(|step| step.as_name()) {
            line(column, &format!("{}:", emitter.key(name, false)));
            column += emitter.indent;
        }
        let rest = match &self.piece.written {
            Some(own) if !own.flow || own.rest.starts_with(": ") => {
                own.above.iter().for_each(|comment| line(column, comment));
                reindent(&own.rest, own.margin, &" ".repeat(column))
            }
            _ => format!(":{}", emitter.after_key(&self.piece.literal.value, column)),
        };
        line(column, &(self.key(false) + &rest));
        out
    }

    /// `margin` is that of its line, if it is to have one of its own.
    fn flow_entry(&self, parents: &[Segment], margin: Option<&str>) -> Result<String, Refusal> {
        let emitter = self.text.emitter(&self.piece.literal.spellings);
        let habits = self.text.habits();
        let layout = margin.zip(habits.flow_indent.as_deref());
        if let Some((name, rest)) =
            parents.split_first().and_then(|(first, rest)| Some((first.as_name()?, rest)))
        {
            let (key, end) = (emitter.key(name, true), emitter.line_end);
            return Ok(match layout {
                Some((margin, unit)) => format!(
                    "{key}: {{{end}{margin}{unit}{}{end}{margin}}}",
                    self.flow_entry(rest, Some(&format!("{margin}{unit}")))?
                ),
                None => format!("{key}: {{{}}}", self.flow_entry(rest, None)?),
            });
        }
        let value = &self.piece.literal.value;
        let rest = match (&self.piece.written, layout) {
            (Some(own), _) if own.flow => {
                margin.map_or(own.rest.clone(), |margin| reindent(&own.rest, own.margin, margin))
            }
            (Some(own), _)
                if !own.above.is_empty()
                    || own.rest.matches('#').count() > emitter.flow(value).matches('#').count() =>
            {
                return Err(
                    "its comments would be lost in the flow map that it goes into".to_owned()
                );
            }
            (_, Some((margin, unit)))
                if !matches!(value, Value::List(_)) || habits.tall_lists == Some(true) =>
            {
                format!(": {}", emitter.spread(value, margin, unit))
            }
            _ => format!(": {}", emitter.flow(value)),
        };
        Ok(self.key(true) + &rest)
    }

    fn put_in_flow(&self, map: &Node, parents: &[Segment], last: bool) -> Result<Splice, Refusal> {
        let text = self.text;
        let entries = map.written();
        let Some(neighbour) = (if last { entries.last() } else { entries.first() }) else {
            let (open, close, end) = (text.body(map) + 1, map.span.end as usize - 1, text.line_end);
            let margin = text.margin(open);
            let inside =
                if text.slice(open..close).contains('#') { open..open } else { open..close };
            return Ok(
                match text.habits().flow_indent.as_ref().filter(|_| text.file.parsed().json) {
                    Some(unit) => Splice::new(
                        inside,
                        format!(
                            "{end}{margin}{unit}{}{end}{margin}",
                            self.flow_entry(parents, Some(&format!("{margin}{unit}")))?
                        ),
                    ),
                    None => Splice::new(inside, self.flow_entry(parents, None)?),
                },
            );
        };
        let start = neighbour.key_span.start as usize;
        let margin = text.starts_line(start).then(|| text.margin(start));
        let comma = margin.map_or(", ".to_owned(), |margin| format!(",{}{margin}", text.line_end));
        let entry = self.flow_entry(parents, margin)?;
        Ok(if last {
            Splice::insert(neighbour.value.span.end as usize, comma + &entry)
        } else {
            Splice::insert(start, entry + &comma)
        })
    }

    fn put_in_block(&self, map: &Node, parents: &[Segment], last: bool) -> Splice {
        let text = self.text;
        let entries = map.written();
        let first = entries.first().map_or(0, |entry| entry.key_span.start as usize);
        let (column, mut at) = (text.column(first), text.line_start(first));
        if last || !text.starts_line(first) {
            at = text.after_block(
                entries.last().map_or(first, |entry| entry.value.span.end as usize),
                column,
            );
        } else {
            // Right below the parent's key, so that a comment or an `if` stays with the key it is about.
            let owner = self.owner.map_or(0, |owner| text.file.branch(owner.key_span));
            let in_branch = |at: usize| text.file.branch(Span::new(at, at)) != owner;
            let passable = |at: &usize| {
                in_branch(text.next_line(*at))
                    || in_branch(*at)
                    || (self.owner.is_some()
                        && (text.is_tag_line(*at)
                            || text.is_comment(*at)
                            || text.line(*at).trim().is_empty()))
            };
            while let Some(above) = text.previous_line(at).filter(passable).filter(|&above| {
                self.owner.is_none_or(|owner| map.alias || above > owner.key_span.start as usize)
            }) {
                at = above;
            }
        }
        Splice::insert(at, self.lines(parents, column))
    }

    /// The parent is null or `{}`, in block context.
    fn put_in_empty(&self, parent: &Node, parents: &[Segment]) -> Splice {
        let text = self.text;
        let (start, end) = (text.body(parent), parent.span.end as usize);
        if self.owner.is_none() && text.column(start) == 0 && start == end {
            return Splice::insert(start, self.lines(parents, 0));
        }
        let column = match self.owner {
            Some(owner) => text.column(owner.key_span.start as usize) + text.emitter(&[]).indent,
            None => text
                .dash(parent)
                .ok()
                .filter(|_| !text.line(start).starts_with("---"))
                .map_or(0, |dash| text.column(dash) + 2),
        };
        let from = text.slice(0..start).trim_end_matches(' ').len();
        Splice::new(
            from..text.next_line(end),
            format!(
                "{}{}{}",
                text.slice(end..text.line_stop(end)),
                text.line_end,
                self.lines(parents, column)
            ),
        )
    }

    /// Takes the place of an entry that is empty.
    fn overwrite(&self, entry: &Entry) -> Result<Splice, Refusal> {
        let (text, start, end) =
            (self.text, entry.key_span.start as usize, entry.value.span.end as usize);
        if self.in_flow {
            return Ok(Splice::new(
                start..end,
                self.flow_entry(&[], text.starts_line(start).then(|| text.margin(start)))?,
            ));
        }
        let comment = text.slice(end..text.line_stop(end)).trim();
        let kept = if comment.is_empty() {
            String::new()
        } else {
            format!("{comment}{}{}", text.line_end, " ".repeat(text.column(start)))
        };
        Ok(Splice::new(
            start..text.next_line(end),
            kept + self.lines(&[], text.column(start)).trim_start_matches(' '),
        ))
    }
}

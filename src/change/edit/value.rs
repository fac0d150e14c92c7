//! Edits that leave a key where it is.

use super::layout::{Text, reindent};
use super::{Job, Op, Refusal, Rewrite, Splice, Turn, remove};
use crate::base::data::{Name, Value};
use crate::base::key::Segment;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::{self, Literal};
use crate::syntax::yaml::{self, Entry, Flavor, Node, Style};

pub fn change(text: &Text<'_>, job: &Job<Op>) -> Turn<()> {
    let Job { part, key, what } = job;
    let node =
        || text.node(*part, key).ok_or_else(|| format!("`{key}` is not where it was expected"));
    let spot = Spot { text, entry: text.entry(*part, key), flow: text.in_flow(*part, key) };
    let splices = match what {
        Op::RetextRaw(span, rewrite) => {
            vec![Splice::new(span.range(), rewrite(span.of(text.source)))]
        }
        Op::Retext(rewrite) => spot.retext(node()?, rewrite),
        Op::Set(literal) => spot.set(node()?, literal)?,
        Op::Recast(literal) => {
            let bare = spot
                .entry
                .filter(|entry| entry.prefix != Prefix::None)
                .map(|entry| rename(text, entry, entry.name.as_str(), spot.flow));
            [spot.hoist_comments(node()?), bare.into_iter().collect(), spot.set(node()?, literal)?]
                .concat()
        }
        Op::Wrap => spot.wrap(node()?)?,
        Op::InsertItems(items) => match (text.parent(*part, key), key.last()) {
            (Some(list), Some(&Segment::Index(index))) => {
                vec![insert_items(text, list, index, items)?]
            }
            _ => Vec::new(),
        },
        Op::DropCopy(span) => remove::drop_copy(text, *span)?,
        Op::Override => {
            let entry = spot.entry.filter(|entry| entry.key.plain() == entry.name);
            let key =
                |entry: &Entry| format!("{}{}", text.file.syntax().override_prefix, entry.name);
            entry.map(|entry| rename(text, entry, &key(entry), spot.flow)).into_iter().collect()
        }
        Op::Move(_) | Op::Remove | Op::Retire | Op::Insert(_) => Vec::new(),
    };
    Ok(Some((splices, ())))
}

/// A key in the quotes that `like` has.
pub fn spell_key(text: &Text<'_>, like: &str, key: &str, flow: bool) -> String {
    let numeric = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match like.chars().next() {
        Some('"') => emit::quote(key, Style::Double),
        Some('\'') => emit::quote(key, Style::Single),
        _ if like == key || (!like.is_empty() && numeric(like) && numeric(key)) => key.to_owned(),
        _ => text.emitter(&[]).key(Name::new(key), flow),
    }
}

pub fn rename(text: &Text<'_>, entry: &Entry, key: &str, flow: bool) -> Splice {
    Splice::new(entry.key_span.range(), spell_key(text, entry.key_span.of(text.source), key, flow))
}

struct Spot<'a> {
    text: &'a Text<'a>,
    /// `None` for a list item.
    entry: Option<&'a Entry>,
    flow: bool,
}

impl Spot<'_> {
    /// An alias is left alone: the text is changed at its anchor.
    fn retext(&self, node: &Node, rewrite: &Rewrite) -> Vec<Splice> {
        let Some(new) = node.as_str().filter(|_| !node.alias).map(|old| rewrite(old)) else {
            return Vec::new();
        };
        let (mut start, end) = (self.text.body(node), node.span.end as usize);
        if node.style == Style::Block {
            start = self.text.next_line(start).min(end);
            return vec![Splice::new(start..end, rewrite(self.text.slice(start..end)))];
        }
        let raw = rewrite(self.text.slice(start..end));
        let sample = if self.flow { format!("k: [{raw}]") } else { format!("k: {raw}") };
        let parsed = yaml::parse_one(&sample, Flavor::Plain).ok().map(|root| root.to_value());
        let wanted =
            if self.flow { Value::List(vec![Value::text(&new)]) } else { Value::text(&new) };
        let kept = parsed == Some(Value::map([("k", wanted)]));
        vec![Splice::new(
            start..end,
            if kept { raw } else { self.spell(node, &Value::text(&new).into()) },
        )]
    }

    /// On one line, in the quotes that `old` has.
    fn spell(&self, old: &Node, new: &Literal) -> String {
        let emitter = self.text.emitter(&new.spellings);
        match (new.value.as_str(), old.style) {
            (Some(text), Style::Single | Style::Double) if !emitter.json => {
                emit::quote(text, old.style)
            }
            (Some(text), Style::Plain) if !emitter.json && emit::fits_plain(text, self.flow) => {
                text.to_owned()
            }
            _ if self.flow => self.in_flow(old, new),
            _ => emitter.inline(&new.value),
        }
    }

    fn in_flow(&self, old: &Node, new: &Literal) -> String {
        let (emitter, habits) = (self.text.emitter(&new.spellings), self.text.habits());
        let at = self.entry.map_or(old.span.start, |entry| entry.key_span.start) as usize;
        let tall = !matches!(new.value, Value::List(_)) || habits.tall_lists == Some(true);
        match &habits.flow_indent {
            Some(unit) if tall && self.text.starts_line(at) => {
                emitter.spread(&new.value, self.text.margin(at), unit)
            }
            _ => emitter.flow(&new.value),
        }
    }

    fn set(&self, old: &Node, new: &Literal) -> Result<Vec<Splice>, Refusal> {
        let text = self.text;
        let (start, end) = (text.body(old), old.span.end as usize);
        text.check_certain(start, old)?;
        let tall = !self.flow
            && old.style != Style::Flow
            && new.value.entries().len() + new.value.items().len() > 0;
        let Some(entry) = self.entry.filter(|_| tall || (old.style == Style::Block && !old.alias))
        else {
            let space = if start == end { " " } else { "" };
            // A tag would impose the old type.
            let from = if old.span.of(text.source).starts_with('!') {
                old.span.start as usize
            } else {
                start
            };
            return Ok(vec![Splice::new(from..end, format!("{space}{}", self.spell(old, new)))]);
        };
        // The key's line keeps its anchor and its comment.
        let colon = text.after_colon(entry)?;
        let head = if text.after_properties(old) > old.span.start as usize {
            text.after_properties(old)
        } else {
            colon
        };
        let stop = text.line_stop(head);
        let on_line = match old.style {
            _ if start > stop => head,
            Style::Block if !old.alias => {
                start + text.slice(start..stop).find(' ').unwrap_or(stop - start)
            }
            _ => end.min(stop),
        };
        let rest = text
            .emitter(&new.spellings)
            .after_key(&new.value, text.column(entry.key_span.start as usize));
        let (inline, below) = if tall { ("", &*rest) } else { (&*rest, "") };
        let replaced = format!("{inline}{}{below}", text.slice(on_line..stop));
        Ok(vec![Splice::new(head..if end > stop { text.line_stop(end) } else { stop }, replaced)])
    }

    /// Copies the comments below a key's line to above it.
    fn hoist_comments(&self, node: &Node) -> Vec<Splice> {
        let text = self.text;
        let Some(key) = self
            .entry
            .map(|entry| entry.key_span.start as usize)
            .filter(|&key| !self.flow && text.starts_line(key))
        else {
            return Vec::new();
        };
        let below = text.line_stop(key)..text.line_stop(node.span.end as usize);
        vec![Splice::insert(
            text.line_start(key),
            text.comment_lines(below, node, text.margin(key)),
        )]
    }

    fn wrap(&self, node: &Node) -> Result<Vec<Splice>, Refusal> {
        let text = self.text;
        let (range, raw) = (node.span.range(), node.span.of(text.source));
        let Some(entry) = self.entry.filter(|_| !node.is_collection()) else {
            return Ok(Vec::new());
        };
        let key = entry.key_span.start as usize;
        if self.flow {
            let (habits, margin, end) = (text.habits(), text.margin(key), text.line_end);
            return Ok(vec![match &habits.flow_indent {
                Some(unit) if habits.tall_lists == Some(true) && text.starts_line(key) => {
                    Splice::new(range, format!("[{end}{margin}{unit}{raw}{end}{margin}]"))
                }
                _ => Splice::new(range, format!("[{raw}]")),
            }]);
        }
        text.check_certain(key, node)?;
        text.check_shiftable(node)?;
        let colon = text.after_colon(entry)?;
        if range.start > text.line_stop(colon) {
            return Ok(vec![Splice::new(range, format!("- {}", reindent(raw, 0, "  ")))]);
        }
        let offset = " ".repeat(text.emitter(&[]).list_indent);
        let item = format!(
            "{}{}{offset}- {}",
            text.line_end,
            " ".repeat(text.column(key)),
            reindent(raw, 0, &offset)
        );
        Ok(vec![Splice::new(colon..range.end, item)])
    }
}

fn insert_items(
    text: &Text<'_>,
    list: &Node,
    index: usize,
    new: &Literal,
) -> Result<Splice, Refusal> {
    let emitter = text.emitter(&new.spellings);
    let flow: Vec<String> = new.value.items().iter().map(|item| emitter.flow(item)).collect();
    // After the item before, so that a comment stays with the item below it.
    let Some(neighbour) = list.items().get(index.saturating_sub(1)) else {
        return match list.alias {
            true => Err("the list is an alias".to_owned()),
            false => Ok(Splice::insert(text.body(list) + 1, flow.join(", "))),
        };
    };
    let start = neighbour.span.start as usize;
    if list.style == Style::Flow {
        let comma = if text.starts_line(start) {
            format!(",{}{}", text.line_end, text.margin(start))
        } else {
            ", ".to_owned()
        };
        return Ok(match index {
            0 => Splice::insert(start, flow.join(&comma) + &comma),
            _ => {
                Splice::insert(neighbour.span.end as usize, format!("{comma}{}", flow.join(&comma)))
            }
        });
    }
    let dash = text.dash(neighbour)?;
    let column = text.column(dash);
    let at = if index == 0 {
        text.comments_above(dash)
    } else {
        text.after_block(neighbour.span.end as usize, column)
    };
    Ok(Splice::insert(
        at,
        format!("{}{}{}", " ".repeat(column), emitter.block(&new.value, column), text.line_end),
    ))
}

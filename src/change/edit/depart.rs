//! Keys that leave their place: for good, under a new name, or to be put somewhere else.

use super::insert::{self, Created, Piece, Written};
use super::layout::Text;
use super::remove::{copies, remove_entry, remove_item};
use super::{Job, Op, Refusal, Splice, Turn, value};
use crate::base::key::{Key, Segment};
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{Entry, Node, Style};

#[derive(Clone, Default)]
pub struct Departure {
    to: Option<Key>,
    /// The block that this is the first part of, which is merged away and hands on its comments.
    heir_of: Option<Key>,
    /// It goes for good, and its comments with it.
    with_comments: bool,
}

/// A block that meets a map at its destination goes key by key. What is there already just goes.
pub fn departures(text: &Text<'_>, job: &Job<Op>) -> Vec<Job<Departure>> {
    fn split(text: &Text<'_>, part: usize, key: Key, to: Key, out: &mut Vec<Job<Departure>>) {
        let (own, there) =
            (text.node(part, &key), text.node(part, &to).filter(|_| !to.starts_with(&key)));
        let Some(there) = there.filter(|there| !there.is_null()) else {
            return out.push(Job {
                part,
                key,
                what: Departure { to: Some(to), ..Departure::default() },
            });
        };
        let entries = own.filter(|_| there.map().is_some()).map_or(&[][..], Node::entries);
        let first = out.len();
        entries
            .iter()
            .for_each(|entry| split(text, part, key.child(entry.name), to.child(entry.name), out));
        if let Some(heir) = out[first..].iter_mut().find(|job| job.what.to.is_some()) {
            heir.what.heir_of = Some(key);
        } else if entries.is_empty() {
            let to = key.starts_with(&to).then_some(to);
            out.push(Job { part, key, what: Departure { to, ..Departure::default() } });
        }
    }
    let mut out = Vec::new();
    match &job.what {
        Op::Move(to) => split(text, job.part, job.key.clone(), to.clone(), &mut out),
        op => out.push(Job {
            part: job.part,
            key: job.key.clone(),
            what: Departure { with_comments: matches!(op, Op::Remove), ..Departure::default() },
        }),
    }
    out
}

/// The parents that a departure may empty, and whether each is a list.
pub fn parents(job: &Job<Departure>) -> impl Iterator<Item = Job<bool>> {
    (1..job.key.len()).map(|length| Job {
        part: job.part,
        key: Key(job.key[..length].to_vec()),
        what: job.key[length].as_name().is_none(),
    })
}

/// Gives what was cut out, with its offset.
pub fn depart(
    text: &Text<'_>,
    job: &Job<Departure>,
    created: &mut Created,
) -> Turn<Option<(usize, Job<Piece>)>> {
    let Job { part, key, what } = job;
    let (Some(parent), Some(node)) = (text.parent(*part, key), text.node(*part, key)) else {
        return Ok(Some((Vec::new(), None)));
    };
    let gone = |splices: Vec<Splice>| {
        Ok(Some((
            if what.with_comments { splices } else { leave_comments(text, node, splices, false) },
            None,
        )))
    };
    let entry = match (text.entry(*part, key), key.last()) {
        (Some(entry), _) => entry,
        (None, Some(&Segment::Index(index))) => return gone(remove_item(text, parent, index)?),
        (None, _) => return gone(Vec::new()),
    };
    let mut splices = Vec::new();
    // An earlier copy would come into force. In a template it belongs to another branch.
    for copy in copies(parent, entry).filter(|_| !text.file.is_template()) {
        let removal = remove_entry(text, parent, copy)?;
        splices.extend(if what.with_comments {
            removal
        } else {
            leave_comments(text, &copy.value, removal, false)
        });
    }
    let Some(to) = &what.to else {
        return gone([splices, remove_entry(text, parent, entry)?].concat());
    };
    let prefix = entry.key.as_str().strip_suffix(entry.name.as_str()).unwrap_or("");
    let name = format!("{prefix}{}", to.last().map(Segment::to_string).unwrap_or_default());
    if to.parent() == key.parent() && text.node(*part, to).is_none() {
        splices.push(value::rename(text, entry, &name, parent.style == Style::Flow));
        return Ok(Some((splices, None)));
    }
    let (cuts, written) = cut(text, job, parent, entry)?;
    let piece = Piece { name, literal: Literal::of(node, text.source), written: Some(written) };
    let start = entry.key_span.start as usize;
    let present = text.present(*part, &to.parent());
    let home =
        text.entry(*part, &to[..present]).map_or(0, |owner| text.file.branch(owner.key_span));
    if home == text.file.branch(entry.key_span) {
        splices.extend(cuts);
        return Ok(Some((
            splices,
            Some((start, Job { part: *part, key: to.clone(), what: piece })),
        )));
    }
    // The key must stay in its branch of the template, so its new parents are made right there.
    let whole = cuts
        .iter()
        .map(|cut| cut.range.start)
        .min()
        .zip(cuts.iter().map(|cut| cut.range.end).max());
    match whole.filter(|_| {
        to[..present] == key[..key.len() - 1]
            && parent.style == Style::Block
            && what.heir_of.is_none()
            && text.starts_line(start)
    }) {
        Some(_) if !created.claim(text, *part, to, present + 1) => Ok(None),
        Some((from, end)) => Ok(Some((
            vec![Splice::new(
                from..end,
                insert::lines(text, &piece, &to[present..to.len() - 1], text.column(start)),
            )],
            None,
        ))),
        None => Err(format!(
            "`{}` and its new parent are in different branches of the template",
            entry.name
        )),
    }
}

/// The splices that take an entry out with its comments, and its text.
fn cut(
    text: &Text<'_>,
    job: &Job<Departure>,
    parent: &Node,
    entry: &Entry,
) -> Result<(Vec<Splice>, Written), Refusal> {
    let (Job { part, key, what }, node) = (job, &entry.value);
    let (start, flow) = (entry.key_span.start as usize, parent.style == Style::Flow);
    text.check_certain(start, node)?;
    text.check_shiftable(node)?;
    let (column, whole_lines) = (text.column(start), !flow && text.starts_line(start));
    let (mut splices, mut above) = (Vec::new(), Vec::new());
    let heads = what.heir_of.iter().flat_map(|block| {
        (block.len()..key.len()).filter_map(|length| text.entry(*part, &key[..length]))
    });
    for at in
        heads.chain([entry]).map(|entry| entry.key_span.start as usize).filter(|_| whole_lines)
    {
        let comments = text.comments_above(at)..text.line_start(at);
        above.extend(text.slice(comments.clone()).lines().map(|line| line.trim_start().to_owned()));
        splices.push(Splice::new(comments, ""));
        let after_key = text.slice(at..text.line_stop(at));
        if let Some(comment) =
            after_key.find(" #").filter(|_| at != start && !after_key.contains('{'))
        {
            above.push(after_key[comment + 1..].to_owned());
            splices.push(Splice::new(
                at + after_key[..comment].trim_end().len()..text.line_stop(at),
                "",
            ));
        }
    }
    let end = match flow {
        true => node.span.end as usize,
        false if whole_lines => {
            text.line_stop(text.line_start(text.after_block(node.span.end as usize, column) - 1))
        }
        false => text.line_stop(node.span.end as usize),
    };
    match whole_lines {
        true => splices.push(Splice::new(text.line_start(start)..text.next_line(end), "")),
        false => {
            splices.extend(leave_comments(text, node, remove_entry(text, parent, entry)?, true))
        }
    }
    splices.retain(|splice| !splice.range.is_empty());
    let (key, rest) = (
        entry.key_span.of(text.source).to_owned(),
        text.slice(entry.key_span.end as usize..end).to_owned(),
    );
    Ok((
        splices,
        Written {
            above,
            key,
            rest,
            margin: if flow { text.margin(start).len() } else { column },
            flow,
        },
    ))
}

/// Where whole lines go, their comments stay on lines of their own. If the value `travels`, so do those in it.
fn leave_comments(
    text: &Text<'_>,
    value: &Node,
    mut splices: Vec<Splice>,
    travels: bool,
) -> Vec<Splice> {
    let holds_value = |splice: &&mut Splice| splice.range.contains(&(value.span.start as usize));
    for splice in
        splices.iter_mut().filter(holds_value).filter(|splice| text.column(splice.range.start) == 0)
    {
        let from = if travels { value.span.end as usize } else { splice.range.start };
        splice.text =
            text.comment_lines(from..splice.range.end, value, text.margin(splice.range.start));
    }
    splices
}

//! The difference between two texts of a file: as a patch for `git apply`, and for reading.

use std::collections::BTreeSet;

use similar::{Algorithm, DiffOp, DiffTag};

use crate::analysis::secret;
use crate::base::span::Span;
use crate::base::wording;
use crate::model::File;

/// Lines as git sees them: only `\n` ends one.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn hunks(old: &[&str], new: &[&str], context: usize) -> Vec<Vec<DiffOp>> {
    similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, old, new), context)
}

/// Each line of a hunk: its sign, and its index in the old text, or for `+` in the new one.
fn signed(hunk: &[DiffOp]) -> impl Iterator<Item = (char, usize)> {
    hunk.iter().map(DiffOp::as_tag_tuple).flat_map(|(tag, old, new)| {
        let same = tag == DiffTag::Equal;
        old.map(move |at| (if same { ' ' } else { '-' }, at))
            .chain(new.filter(move |_| !same).map(|at| ('+', at)))
    })
}

/// Git's quoting for a path with unusual bytes.
fn quoted(path: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\".contains(&byte);
    let spell = |byte: u8| {
        if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") }
    };
    if path.bytes().all(is_plain) {
        path.to_owned()
    } else {
        format!("\"{}\"", path.bytes().map(spell).collect::<String>())
    }
}

pub fn git_patch((old_path, old): (&str, &str), (new_path, new): (&str, &str)) -> String {
    let (a, b) = (quoted(&format!("a/{old_path}")), quoted(&format!("b/{new_path}")));
    let mut out = format!("diff --git {a} {b}\n");
    if old_path != new_path {
        out += &format!("rename from {}\nrename to {}\n", quoted(old_path), quoted(new_path));
    }
    if old != new {
        let tab = |path: &str| if path.contains(' ') { "\t" } else { "" };
        out += &format!("--- {a}{}\n+++ {b}{}\n", tab(&a), tab(&b));
    }
    let (old, new) = (lines(old), lines(new));
    let (mut section, mut searched, mut shift) = ("", 0, 0isize);
    for hunk in hunks(&old, &new, 3) {
        let start = hunk.first().map_or(0, |op| op.old_range().start);
        let count = |skipped: char| signed(&hunk).filter(|(sign, _)| *sign != skipped).count();
        let range = |start: usize, count: usize| match count {
            1 => format!("{}", start + 1),
            _ => format!("{},{count}", start + usize::from(count > 0)),
        };
        let above = old.get(searched..start).unwrap_or_default();
        section = above
            .iter()
            .rfind(|line| line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
            .map_or(section, |line| line.split_inclusive(':').next().unwrap_or("").trim_end());
        searched = start;
        out += format!(
            "@@ -{} +{} @@ {section}",
            range(start, count('+')),
            range(start.saturating_add_signed(shift), count('-'))
        )
        .trim_end();
        out.push('\n');
        shift += count('-') as isize - count('+') as isize;
        for (sign, at) in signed(&hunk) {
            let line = if sign == '+' { new[at] } else { old[at] };
            out += &format!(
                "{sign}{line}{}",
                if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }
            );
        }
    }
    out
}

pub struct Line {
    /// ` `, `-`, `+`, or `@` between hunks.
    pub sign: char,
    pub number: usize,
    pub text: String,
}

pub fn for_reading(before: &File, after: &File, show_secrets: bool) -> Vec<Line> {
    let (old, new) = (lines(before.text()), lines(after.text()));
    let [old_secrets, new_secrets] =
        [before, after].map(|file| if show_secrets { BTreeSet::new() } else { secret_spans(file) });
    let mut out = Vec::new();
    for hunk in hunks(&old, &new, 2) {
        out.extend((!out.is_empty()).then(|| Line { sign: '@', number: 0, text: String::new() }));
        for (sign, at) in signed(&hunk) {
            let (file, line, secrets) = if sign == '+' {
                (after, new[at], &new_secrets)
            } else {
                (before, old[at], &old_secrets)
            };
            let start = line.as_ptr().addr() - file.text().as_ptr().addr();
            let text = masked(
                file.text(),
                Span::new(start, start + line.trim_end_matches(['\r', '\n']).len()),
                secrets,
            );
            let text = if text.len() > 400 { wording::brief(&text) } else { text };
            out.push(Line {
                sign,
                number: at + 1,
                text: text.trim_start_matches('\u{feff}').to_owned(),
            });
        }
    }
    out
}

/// By their end. A value that is just one reference gives nothing away.
fn secret_spans(file: &File) -> BTreeSet<(u32, u32)> {
    let mut spans = BTreeSet::new();
    for root in file.roots() {
        root.walk(&mut Vec::new(), &mut |key, node| {
            let is_reference = node.template().is_some_and(|template| {
                template.pieces().len() == 1 && template.literal().is_none()
            });
            if !node.is_collection() && !node.is_null() && !is_reference && secret::is_secret(key) {
                spans.insert((node.span.end, node.span.start));
            }
        });
    }
    spans
}

fn masked(text: &str, line: Span, secrets: &BTreeSet<(u32, u32)>) -> String {
    let margin = (line.of(text).len() - line.of(text).trim_start().len()) as u32;
    let (mut out, mut done) = (String::new(), line.start);
    for &(end, start) in
        secrets.range((line.start + 1, 0)..).take_while(|(_, start)| *start < line.end)
    {
        out.extend([
            Span { start: done, end: start.max(line.start + margin) }.of(text),
            secret::HIDDEN,
        ]);
        done = end.min(line.end);
    }
    out + Span { start: done, end: line.end }.of(text)
}

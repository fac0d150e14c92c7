//! A tag on a line of its own puts out keys or items that no branch shows. They must keep their
//! parent.

use foldhash::HashMap;

use crate::model::File;
use crate::syntax::template::{Tag, WordKind};

/// A line that is neither blank, nor a comment, nor made of tags.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct KeyLine<'a> {
    margin: usize,
    /// Up to its first colon.
    key: &'a str,
}

/// A tag with output that stands alone.
struct TagOutput<'a> {
    line: usize,
    parent: Option<KeyLine<'a>>,
}

#[derive(Default)]
struct OutputParents<'a> {
    outputs: Vec<TagOutput<'a>>,
    counts: HashMap<KeyLine<'a>, usize>,
}

impl OutputParents<'_> {
    fn count(&self, line: KeyLine<'_>) -> usize {
        self.counts.get(&line).copied().unwrap_or(0)
    }
}

pub fn check(old: &File, new: &File) -> Result<(), String> {
    let (before, after) = (output_parents(old), output_parents(new));
    for (old_output, new_output) in before.outputs.iter().zip(&after.outputs) {
        if old_output.parent == new_output.parent {
            continue;
        }
        if let Some(from) = old_output.parent
            && let Some(to) = new_output.parent
            && is_renamed(from, to, &before, &after)
        {
            continue;
        }
        let line = old_output.line;
        return Err(format!("the output of the tag on line {line} would get another parent"));
    }
    Ok(())
}

/// A key that is only new is no rename: the old one must have gone, too.
fn is_renamed(
    from: KeyLine<'_>,
    to: KeyLine<'_>,
    before: &OutputParents<'_>,
    after: &OutputParents<'_>,
) -> bool {
    let old_has_gone = after.count(from) < before.count(from);
    let new_has_come = after.count(to) > before.count(to);
    from.margin == to.margin && old_has_gone && new_has_come
}

fn output_parents(file: &File) -> OutputParents<'_> {
    let text = file.text();
    let mut found = OutputParents::default();
    let mut tags = file.parsed().tags.iter().filter(|tag| tag.alone).peekable();
    let mut open: Vec<KeyLine<'_>> = Vec::new();
    let mut awaits_value = false;
    let mut tags_end = 0;
    for number in 1..=file.lines().line(text.len() as u32) {
        let span = file.lines().span(text, number);
        while let Some(tag) = tags.next_if(|tag| tag.span.start < span.end) {
            tags_end = tag.span.end;
            if tag.role.has_output() {
                let column = output_column(file, tag);
                let owner = open
                    .last()
                    .filter(|last| awaits_value && (column == 0 || last.margin <= column));
                let above = &open[..open.partition_point(|line| line.margin < column)];
                let parent = owner.or(above.last()).copied();
                found.outputs.push(TagOutput { line: file.shown_line(tag.span.start), parent });
            }
        }

        let line = span.of(text);
        let content = line.trim_start();
        if span.start < tags_end || content.is_empty() || content.starts_with('#') {
            continue;
        }
        let key = content.split(':').next().unwrap_or(content);
        let key_line = KeyLine { margin: line.len() - content.len(), key };
        open.truncate(open.partition_point(|above| above.margin < key_line.margin));
        open.push(key_line);
        *found.counts.entry(key_line).or_default() += 1;
        awaits_value =
            content.split(" #").next().is_some_and(|code| code.trim_end().ends_with(':'));
    }
    found
}

/// The number after `indent` or `nindent`, or else the column of the tag.
fn output_column(file: &File, tag: &Tag) -> usize {
    let text = file.text();
    for pair in tag.words.windows(2) {
        if matches!(pair[0].span.of(text), "indent" | "nindent")
            && pair[1].kind == WordKind::Number
            && let Ok(width) = pair[1].span.of(text).parse()
        {
            return width;
        }
    }
    let line = file.line_at(tag.span.range().start).of(text);
    line.len() - line.trim_start().len()
}

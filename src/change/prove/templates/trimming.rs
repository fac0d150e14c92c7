//! An edit may not depend on the white space that tags trim.
//!
//! A Jinja template does not say whether `trim_blocks` and `lstrip_blocks` are on. So an edit must
//! hold under all settings that suit the old text as well as those do that it is read with.

use crate::base::data::Value;
use crate::base::span::Problem;
use crate::model::File;
use crate::syntax::template::{Branches, Seam, SeamKind, TemplateFormat, Trimming};
use crate::syntax::yaml::{Node, Style};

/// A template before or after the edit.
struct TemplateSide<'a> {
    file: &'a File,
    branches: Branches<'a>,
}

impl<'a> TemplateSide<'a> {
    fn of(file: &'a File) -> Result<TemplateSide<'a>, String> {
        let branches = Branches::new(file.text(), &file.parsed().tags);
        Ok(TemplateSide { file, branches: branches.map_err(|problem| problem.message)? })
    }

    /// For each document, whether these settings give it the data that it was read with.
    fn agreement(&self, format: TemplateFormat, trimming: Trimming) -> Result<Vec<bool>, Problem> {
        let roots = self.branches.parse(trimming, format.body)?;
        let data: Vec<Value> = roots.iter().map(Node::to_value).collect();
        Ok(self.file.roots().zip(data).map(|(root, data)| root.to_value() == data).collect())
    }
}

pub fn check(format: TemplateFormat, old: &File, new: &File) -> Result<(), String> {
    let (before, after) = (TemplateSide::of(old)?, TemplateSide::of(new)?);
    let own = if format.trimming == Trimming::Ignored { Trimming::Marks } else { format.trimming };
    let own_faults = faults(&before.branches.seams(own));

    for &trimming in Trimming::of(format.engine) {
        // An indented tag often suits `trim_blocks` alone by chance, and hardly any edit would.
        if trimming == Trimming::TrimBlocks && trimming != own {
            continue;
        }
        let old_seams = before.branches.seams(trimming);
        if faults(&old_seams) > own_faults {
            continue;
        }
        let mut unsound = changed_seam(&old_seams, &after.branches.seams(trimming));
        if faults(&old_seams) < own_faults {
            // These settings read the lines at the seams in another way, and may be the real ones.
            unsound = unsound.or_else(|| changed_line(own, &before, &after));
        }
        if let Some(side) = unsound {
            return Err(describe(side, old, new, trimming));
        }
        if trimming != format.trimming && !keeps_block_scalars(format, trimming, &before, &after) {
            let options = trimming.options().unwrap_or("no options");
            return Err(format!("with Jinja's {options}, trimming would change a block of text"));
        }
    }
    Ok(())
}

/// How many lines are not where the template shows them.
fn faults(seams: &[Vec<Seam>]) -> usize {
    seams.iter().flatten().filter(|seam| seam.kind != SeamKind::BesideOutput).count()
}

enum ChangedSeam {
    Old(Seam),
    New(Seam),
}

fn changed_seam(old: &[Vec<Seam>], new: &[Vec<Seam>]) -> Option<ChangedSeam> {
    for (old, new) in old.iter().zip(new) {
        if let Some(seam) = first_unmatched(new, old) {
            return Some(ChangedSeam::New(seam.clone()));
        }
        if let Some(seam) = first_unmatched(old, new) {
            return Some(ChangedSeam::Old(seam.clone()));
        }
    }
    None
}

fn first_unmatched<'s>(these: &'s [Seam], others: &[Seam]) -> Option<&'s Seam> {
    let mut counts: foldhash::HashMap<(SeamKind, &str), usize> = Default::default();
    for seam in others {
        *counts.entry((seam.kind, &seam.words)).or_default() += 1;
    }
    for seam in these {
        match counts.get_mut(&(seam.kind, seam.words.as_str())) {
            Some(count) if *count > 0 => *count -= 1,
            _ => return Some(seam),
        }
    }
    None
}

fn changed_line(
    trimming: Trimming,
    before: &TemplateSide<'_>,
    after: &TemplateSide<'_>,
) -> Option<ChangedSeam> {
    let line = |file: &'_ File, seam: &Seam| file.line_at(seam.offset).of(file.text()).to_owned();
    let old = before.branches.seams(trimming).into_iter().flatten();
    let new = after.branches.seams(trimming).into_iter().flatten();
    let mut pairs = old.zip(new);
    let (changed, _) = pairs.find(|(old, new)| line(before.file, old) != line(after.file, new))?;
    Some(ChangedSeam::Old(changed))
}

/// With the same seams, the settings can differ only in the blank lines of a block scalar.
fn keeps_block_scalars(
    format: TemplateFormat,
    trimming: Trimming,
    before: &TemplateSide<'_>,
    after: &TemplateSide<'_>,
) -> bool {
    let mut has_block_scalar = false;
    for root in after.file.roots() {
        root.each_written(&mut |node| {
            has_block_scalar |= node.style == Style::Block && !node.is_collection();
        });
    }
    if !has_block_scalar {
        return true;
    }
    let Ok(old) = before.agreement(format, trimming) else { return true };
    let Ok(new) = after.agreement(format, trimming) else { return false };
    old.iter().zip(&new).all(|(&agreed, &agrees)| agrees || !agreed)
}

fn describe(changed: ChangedSeam, old: &File, new: &File, trimming: Trimming) -> String {
    let (seam, file) = match &changed {
        ChangedSeam::Old(seam) => (seam, old),
        ChangedSeam::New(seam) => (seam, new),
    };
    // The user has the old text. The tags that shape it are the same in both.
    let text = seam.tag.of(file.text());
    let tags = file.parsed().tags.iter().take_while(|tag| tag.span.start < seam.tag.start);
    let earlier = tags.filter(|tag| tag.span.of(file.text()) == text).count();
    let mut equal = old.parsed().tags.iter().filter(|tag| tag.span.of(old.text()) == text);
    let tag = match equal.nth(earlier) {
        Some(tag) => format!("the tag on line {}", old.shown_line(tag.span.start)),
        None => "a tag".to_owned(),
    };

    let effect = match (&changed, seam.kind) {
        (ChangedSeam::Old(_), _) => "decides where an edited line belongs",
        (_, SeamKind::Shifted(_)) => "would give the next line another indentation",
        (_, SeamKind::Joined) => "would join two lines",
        (_, SeamKind::BesideOutput) => "would join a line to the output of a tag",
    };
    let settings =
        trimming.options().map_or(String::new(), |names| format!(" with Jinja's {names}"));
    format!("{tag} trims white space{settings}, and that {effect}; make this edit by hand")
}

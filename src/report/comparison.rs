//! The output of `diff`: an outline of what changes, once for each set of nodes that it changes for.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::escape::{markdown_block, markdown_code, markdown_message, markdown_text};
use super::migration::{COMMENT_BYTES, folded};
use super::value::{effect_json, names, pretty};
use super::{Page, Tone};
use crate::analysis::diff::Comparison;
use crate::analysis::effects::Effect;
use crate::base::data::{Name, Value};
use crate::base::key::Segment;
use crate::base::wording::{self, count};
use crate::syntax::yaml::emit::YAML;

pub struct Compared {
    comparison: Comparison,
    effects: Vec<Effect>,
    noun: &'static str,
    /// What the comparison could not see.
    caveats: Vec<String>,
}

impl Compared {
    pub fn new(
        mut comparison: Comparison,
        noun: &'static str,
        caveats: Vec<String>,
        show_secrets: bool,
    ) -> Compared {
        Compared {
            effects: std::mem::take(&mut comparison.effects).finish(show_secrets),
            comparison,
            noun,
            caveats,
        }
    }

    pub fn needs_attention(&self) -> bool {
        self.breaks_something() || !self.caveats.is_empty()
    }

    fn breaks_something(&self) -> bool {
        !self.comparison.broken.is_empty()
    }

    fn verdict(&self) -> String {
        let Comparison { broken, mended, added, removed, compared, .. } = &self.comparison;
        let changed =
            self.effects.iter().flat_map(|effect| &effect.nodes).collect::<BTreeSet<_>>().len();
        let counts = [
            (broken.len(), "newly failing"),
            (mended.len(), "no longer failing"),
            (added.len(), "added"),
            (removed.len(), "removed"),
            (changed, "changed"),
        ];
        let parts: Vec<String> = counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!("{number} {what}"))
            .collect();
        format!(
            "{} compared: {}.",
            count(*compared, self.noun),
            if parts.is_empty() { "no difference".to_owned() } else { parts.join(", ") }
        )
    }

    /// Each fault with the nodes that it breaks.
    fn faults(&self) -> BTreeMap<&str, Vec<Name>> {
        let mut faults: BTreeMap<&str, Vec<Name>> = BTreeMap::new();
        self.comparison
            .broken
            .iter()
            .for_each(|view| faults.entry(&view.fault).or_default().push(view.name));
        faults
    }

    fn lists(&self) -> impl Iterator<Item = (&'static str, &Vec<Name>)> {
        let Comparison { mended, added, removed, .. } = &self.comparison;
        [("Stop failing", mended), ("Added", added), ("Removed", removed)]
            .into_iter()
            .filter(|(_, nodes)| !nodes.is_empty())
    }

    /// The largest set of nodes first.
    fn outlines(&self) -> Vec<(String, Vec<String>)> {
        let mut groups: BTreeMap<_, Vec<&Effect>> = BTreeMap::new();
        self.effects.iter().for_each(|effect| {
            groups
                .entry((std::cmp::Reverse(effect.nodes.len()), &effect.nodes))
                .or_default()
                .push(effect)
        });
        let title = |nodes: &[Name]| {
            format!("{}: {}", count(nodes.len(), self.noun), wording::some_of(&names(nodes), 8))
        };
        groups.iter().map(|((_, nodes), effects)| (title(nodes), outline(effects))).collect()
    }

    pub fn human(&self, color: bool) -> String {
        let mut page = Page::new(color);
        page.line(
            0,
            if self.breaks_something() { Tone::Bad } else { Tone::Heading },
            &self.verdict(),
        );
        self.caveats.iter().for_each(|caveat| page.line(0, Tone::Caution, caveat));
        if self.breaks_something() {
            page.heading("Start failing");
        }
        for (fault, nodes) in self.faults() {
            page.line(2, Tone::Bad, fault);
            page.line(4, Tone::Plain, &names(&nodes).join(", "));
        }
        for (title, nodes) in self.lists() {
            page.heading(title);
            page.line(2, Tone::Plain, &names(nodes).join(", "));
        }
        for (title, lines) in self.outlines() {
            page.heading(&title);
            for line in &lines {
                page.line(
                    0,
                    [('+', Tone::Good), ('-', Tone::Bad)]
                        .iter()
                        .find(|(sign, _)| line.starts_with(*sign))
                        .map_or(Tone::Plain, |(_, tone)| *tone),
                    line,
                );
            }
        }
        page.text
    }

    pub fn markdown(&self) -> String {
        let some = |nodes: &[Name]| markdown_text(&wording::some_of(&names(nodes), 30));
        let faults = self.faults().into_iter().map(|(fault, nodes)| {
            format!("- **Start failing**: {}. {}\n\n", some(&nodes), markdown_message(fault))
        });
        let lists =
            self.lists().map(|(title, nodes)| format!("- **{title}**: {}\n\n", some(nodes)));
        let outlines = self.outlines().into_iter().map(|(title, lines)| match lines.len() {
            0..=20 => format!("{}\n\n{}\n", markdown_text(&title), markdown_block("diff", &lines)),
            _ => folded(&title, &(markdown_block("diff", &lines) + "\n")),
        });
        let (mut out, mut left_out) = (format!("## reclint diff\n\n**{}**\n\n", self.verdict()), 0);
        for part in self
            .caveats
            .iter()
            .map(|caveat| format!("> {}\n\n", markdown_text(caveat)))
            .chain(faults)
            .chain(lists)
            .chain(outlines)
        {
            if out.len() + part.len() < COMMENT_BYTES { out += &part } else { left_out += 1 }
        }
        out + &if left_out > 0 {
            format!(
                "_{} left out to fit a comment; {} has all._\n",
                count(left_out, "part"),
                markdown_code("reclint diff")
            )
        } else {
            String::new()
        }
    }

    pub fn json(&self) -> String {
        let Comparison { broken, mended, added, removed, .. } = &self.comparison;
        pretty(&json!({
            "version": 1,
            "start_failing": broken.iter().map(|view| json!({"node": view.name.as_str(), "message": view.fault})).collect::<Vec<_>>(),
            "caveats": self.caveats, "stop_failing": names(mended), "added": names(added), "removed": names(removed),
            "changes": self.effects.iter().map(effect_json).collect::<Vec<_>>(),
        }))
    }
}

/// `effects` are in the order of their keys, so each parent is written once.
fn outline(effects: &[&Effect]) -> Vec<String> {
    let (mut lines, mut open): (Vec<String>, &[Segment]) = (Vec::new(), &[]);
    for effect in effects {
        let (last, parents) = effect
            .key
            .split_last()
            .map_or((None, &[][..]), |(last, parents)| (Some(*last), parents));
        // Lists that differ only in hidden secrets are shown whole.
        let lists =
            effect.before.as_ref().zip(effect.after.as_ref()).filter(|pair| {
                matches!(pair, (Value::List(_), Value::List(_))) && pair.0 != pair.1
            });
        let parents = if lists.is_some() { &effect.key[..] } else { parents };
        let shared = open.iter().zip(parents).take_while(|(a, b)| a == b).count();
        lines.extend(parents.iter().enumerate().skip(shared).map(|(depth, step)| match step {
            Segment::Named(name) => format!(
                "  {}- name: {}",
                "  ".repeat(depth_of(&parents[..depth]).saturating_sub(1)),
                YAML.key(*name, false)
            ),
            step => format!(
                "  {}{}:",
                "  ".repeat(depth_of(&parents[..depth])),
                YAML.key(Name::new(&step.to_string()), false)
            ),
        }));
        open = parents;
        let mut write = |sign: char, depth: usize, value: Value| {
            lines.extend(
                YAML.block(&value, 0)
                    .lines()
                    .map(|line| format!("{sign} {}{line}", "  ".repeat(depth))),
            );
        };
        let depth = depth_of(parents);
        if let Some((before, after)) = lists {
            let [old, new] = [before, after]
                .map(|list| list.items().iter().map(|item| YAML.flow(item)).collect::<Vec<_>>());
            for (tag, removed, added) in
                similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new)
                    .iter()
                    .map(similar::DiffOp::as_tag_tuple)
            {
                let mut items = |sign, items: &[Value]| {
                    items.iter().for_each(|item| {
                        write(sign, depth.saturating_sub(1), Value::List(vec![item.clone()]))
                    })
                };
                if tag != similar::DiffTag::Equal {
                    items('-', &before.items()[removed]);
                    items('+', &after.items()[added]);
                } else if removed.len() <= 5 {
                    items(' ', &before.items()[removed]);
                }
            }
            continue;
        }
        for (sign, value) in [('-', &effect.before), ('+', &effect.after)]
            .into_iter()
            .filter_map(|(sign, value)| Some((sign, value.clone()?)))
        {
            match last {
                Some(Segment::Name(name)) => write(sign, depth, Value::Map(vec![(name, value)])),
                Some(_) => write(sign, depth.saturating_sub(1), Value::List(vec![value])),
                None => write(sign, 0, value),
            }
        }
    }
    lines
}

/// A list's dashes stand in the column of its key, so an item adds no level.
fn depth_of(parents: &[Segment]) -> usize {
    parents.iter().enumerate().filter(|(at, step)| *at == 0 || step.as_name().is_some()).count()
}

//! Turns a template into plain YAML texts, one for each choice of branches. Tags and the branches
//! not chosen are masked byte for byte, so an offset means the same in all of them.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::tags::{Role, Tag};
use crate::base::limits;
use crate::base::span::{Problem, Span};

/// Up to this many, every combination of branches is tried.
const ALL_COMBINATIONS: usize = 64;

struct Block {
    /// Positions in the list of tags, from the opening tag to the closing one.
    tags: Vec<usize>,
    /// The block and the arm that this one stands in.
    within: Option<(usize, usize)>,
    /// Blocks with the same conditions are switched together.
    switch: Option<usize>,
}

pub fn variants(text: &str, tags: &mut [Tag]) -> Result<Vec<String>, Problem> {
    let mut blocks = nest(tags)?;
    let mut arms: Vec<usize> = Vec::new();
    let mut switches: HashMap<Vec<&str>, usize> = HashMap::default();
    for block in &mut blocks {
        let own = || block.tags.iter().map(|&at| &tags[at]);
        if own().next().is_some_and(|tag| tag.role == Role::Open) && own().all(|tag| tag.alone) {
            let switch =
                *switches.entry(own().map(|tag| tag.inner(text)).collect()).or_insert(arms.len());
            if switch == arms.len() {
                arms.push(block.tags.len() - usize::from(own().any(|tag| tag.role == Role::Else)));
            }
            block.switch = Some(switch);
        }
    }
    let refuse = |what: String| {
        Err(Problem::new(Span::default(), format!("the template is past the limit of {what}")))
    };
    if tags.iter().filter(|tag| matches!(tag.role, Role::Open | Role::ElseIf)).count()
        > limits::TEMPLATE_BRANCHES
    {
        return refuse(format!("{} branches", limits::TEMPLATE_BRANCHES));
    }
    let choices = choices(&blocks, &arms);
    if (choices.len() * text.len()) as u64 > limits::FILE_BYTES {
        return refuse(format!("{} MiB for all its branches together", limits::FILE_BYTES >> 20));
    }
    Ok(choices.iter().map(|choice| mask(text, tags, &blocks, choice)).collect())
}

fn nest(tags: &mut [Tag]) -> Result<Vec<Block>, Problem> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (at, tag) in tags.iter_mut().enumerate() {
        match tag.role {
            Role::Open | Role::OpenAside | Role::OpenPlain => {
                let within = open.last().map(|&outer| (outer, blocks[outer].tags.len() - 1));
                open.push(blocks.len());
                blocks.push(Block { tags: vec![at], within, switch: None });
            }
            Role::ElseIf | Role::Else | Role::End => {
                let stray = || Problem::new(tag.span, "this template tag has no opening tag");
                blocks[*open.last().ok_or_else(stray)?].tags.push(at);
                open.pop_if(|_| tag.role == Role::End);
            }
            Role::Emits | Role::Silent => {}
        }
        tag.branch =
            open.last().and_then(|&block| blocks[block].tags.last()).map_or(0, |at| at + 1);
    }
    match open.last() {
        Some(&block) => {
            Err(Problem::new(tags[blocks[block].tags[0]].span, "this template tag is never closed"))
        }
        None => Ok(blocks),
    }
}

/// An arm for each switch. Where there are too many combinations, each arm is tried against the
/// first arms of all other switches, and against their last arms.
fn choices(blocks: &[Block], arms: &[usize]) -> BTreeSet<Vec<usize>> {
    let total = arms.iter().fold(1usize, |total, &count| total.saturating_mul(count));
    if total <= ALL_COMBINATIONS {
        let digits = |mut number: usize| {
            arms.iter()
                .map(|count| {
                    let digit = number % count;
                    number /= count;
                    digit
                })
                .collect()
        };
        return (0..total).map(digits).collect();
    }
    let mut choices = BTreeSet::new();
    for base in [vec![0; arms.len()], arms.iter().map(|count| count - 1).collect()] {
        for (at, block) in blocks.iter().enumerate() {
            for arm in 0..block.switch.map_or(0, |switch| arms[switch]) {
                let mut choice = base.clone();
                for (block, arm) in
                    std::iter::successors(Some((at, arm)), |&(at, _)| blocks[at].within)
                {
                    blocks[block].switch.into_iter().for_each(|switch| choice[switch] = arm);
                }
                choices.insert(choice);
            }
        }
    }
    choices
}

fn mask(text: &str, tags: &[Tag], blocks: &[Block], choice: &[usize]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for tag in tags {
        let mut range = tag.span.range();
        // Empty lines are harmless everywhere, also at the start of a block scalar.
        let filler = if tag.alone {
            b'\n'
        } else if tag.role == Role::Silent {
            b' '
        } else {
            b'x'
        };
        while tag.alone && range.start > 0 && matches!(bytes[range.start - 1], b' ' | b'\t') {
            range.start -= 1;
        }
        bytes[range].fill(filler);
    }
    for block in blocks {
        let aside = tags[block.tags[0]].role == Role::OpenAside
            && block.tags.iter().all(|&at| tags[at].alone);
        for (arm, ends) in block.tags.windows(2).enumerate() {
            if aside || block.switch.is_some_and(|switch| choice[switch] != arm) {
                bytes[tags[ends[0]].span.end as usize..tags[ends[1]].span.start as usize]
                    .fill(b'\n');
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

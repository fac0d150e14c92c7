//! Turns a template into plain YAML texts, one for each choice of branches. Tags and the branches
//! not chosen are masked byte for byte, so an offset means the same in all of them.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::tags::{Tag, TagRole};
use crate::base::limits;
use crate::base::span::{Problem, Span};

/// Up to this many, every combination of branches is tried.
const ALL_COMBINATIONS: usize = 64;

/// An opening tag with its `elif`, `else` and closing tags. An arm is the text between two of them.
struct TagBlock {
    /// Positions in the list of tags, from the opening tag to the closing one.
    tags: Vec<usize>,
    /// The arm that this block stands in.
    within: Option<BlockArm>,
    /// Blocks with the same conditions are switched together. With no switch, all arms are kept.
    switch: Option<usize>,
}

#[derive(Clone, Copy)]
struct BlockArm {
    block: usize,
    arm: usize,
}

/// The chosen arm of each switch.
type ArmChoice = Vec<usize>;

/// Also sets the `branch` of each tag.
pub fn variants(text: &str, tags: &mut [Tag]) -> Result<Vec<String>, Problem> {
    let mut blocks = nest(tags)?;
    let branches = tags.iter().filter(|tag| matches!(tag.role, TagRole::Open | TagRole::ElseIf));
    if branches.count() > limits::TEMPLATE_BRANCHES {
        return Err(past_limit(&format!("{} branches", limits::TEMPLATE_BRANCHES)));
    }
    let arm_counts = assign_switches(text, tags, &mut blocks);
    let choices = choices(&blocks, &arm_counts);
    if (choices.len() * text.len()) as u64 > limits::FILE_BYTES {
        let mebibytes = limits::FILE_BYTES >> 20;
        return Err(past_limit(&format!("{mebibytes} MiB for all its branches together")));
    }
    Ok(choices.iter().map(|choice| mask(text, tags, &blocks, choice)).collect())
}

fn past_limit(limit: &str) -> Problem {
    Problem::new(Span::default(), format!("the template is past the limit of {limit}"))
}

fn nest(tags: &mut [Tag]) -> Result<Vec<TagBlock>, Problem> {
    let mut blocks: Vec<TagBlock> = Vec::new();
    let mut unclosed: Vec<usize> = Vec::new();
    for (position, tag) in tags.iter_mut().enumerate() {
        match tag.role {
            TagRole::Open | TagRole::OpenAside | TagRole::OpenPlain => {
                let outer = unclosed.last().copied();
                let within =
                    outer.map(|block| BlockArm { block, arm: blocks[block].tags.len() - 1 });
                unclosed.push(blocks.len());
                blocks.push(TagBlock { tags: vec![position], within, switch: None });
            }
            TagRole::ElseIf | TagRole::Else | TagRole::End => {
                let Some(&block) = unclosed.last() else {
                    return Err(Problem::new(tag.span, "this template tag has no opening tag"));
                };
                blocks[block].tags.push(position);
                if tag.role == TagRole::End {
                    unclosed.pop();
                }
            }
            TagRole::Emits | TagRole::Silent => {}
        }
        let arm_start = unclosed.last().and_then(|&block| blocks[block].tags.last());
        tag.branch = arm_start.map_or(0, |position| position + 1);
    }
    if let Some(&block) = unclosed.last() {
        let opening = &tags[blocks[block].tags[0]];
        return Err(Problem::new(opening.span, "this template tag is never closed"));
    }
    Ok(blocks)
}

/// Gives a switch to each conditional block whose tags stand alone, and returns the number of arms
/// of each switch.
fn assign_switches(text: &str, tags: &[Tag], blocks: &mut [TagBlock]) -> Vec<usize> {
    let mut arm_counts = Vec::new();
    let mut switches: HashMap<Vec<&str>, usize> = HashMap::default();
    for block in blocks {
        let own: Vec<&Tag> = block.tags.iter().map(|&position| &tags[position]).collect();
        if own[0].role != TagRole::Open || !own.iter().all(|tag| tag.alone) {
            continue;
        }
        let conditions = own.iter().map(|tag| tag.inner(text)).collect();
        let switch = *switches.entry(conditions).or_insert(arm_counts.len());
        if switch == arm_counts.len() {
            // Without an `else`, taking no arm is one more choice.
            let has_else = own.iter().any(|tag| tag.role == TagRole::Else);
            arm_counts.push(if has_else { own.len() - 1 } else { own.len() });
        }
        block.switch = Some(switch);
    }
    arm_counts
}

/// Where there are too many combinations, each arm is tried against the first arms of all other
/// switches, and against their last arms.
fn choices(blocks: &[TagBlock], arm_counts: &[usize]) -> BTreeSet<ArmChoice> {
    let total = arm_counts.iter().copied().fold(1, usize::saturating_mul);
    if total <= ALL_COMBINATIONS {
        return (0..total).map(|number| nth_combination(number, arm_counts)).collect();
    }
    let first_arms = vec![0; arm_counts.len()];
    let last_arms: ArmChoice = arm_counts.iter().map(|count| count - 1).collect();
    let mut choices = BTreeSet::new();
    for (position, block) in blocks.iter().enumerate() {
        let Some(switch) = block.switch else { continue };
        for arm in 0..arm_counts[switch] {
            let wanted = BlockArm { block: position, arm };
            choices.insert(reaching(wanted, blocks, &first_arms));
            choices.insert(reaching(wanted, blocks, &last_arms));
        }
    }
    choices
}

fn nth_combination(mut number: usize, arm_counts: &[usize]) -> ArmChoice {
    let mut choice = ArmChoice::new();
    for count in arm_counts {
        choice.push(number % count);
        number /= count;
    }
    choice
}

/// `base`, changed so that it takes the wanted arm and every arm around it.
fn reaching(wanted: BlockArm, blocks: &[TagBlock], base: &[usize]) -> ArmChoice {
    let mut choice = base.to_vec();
    let mut next = Some(wanted);
    while let Some(BlockArm { block, arm }) = next {
        if let Some(switch) = blocks[block].switch {
            choice[switch] = arm;
        }
        next = blocks[block].within;
    }
    choice
}

fn mask(text: &str, tags: &[Tag], blocks: &[TagBlock], choice: &[usize]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for tag in tags {
        mask_tag(&mut bytes, tag);
    }
    for block in blocks {
        let is_aside = tags[block.tags[0]].role == TagRole::OpenAside
            && block.tags.iter().all(|&position| tags[position].alone);
        for (arm, ends) in block.tags.windows(2).enumerate() {
            if is_aside || block.switch.is_some_and(|switch| choice[switch] != arm) {
                let body = Span { start: tags[ends[0]].span.end, end: tags[ends[1]].span.start };
                bytes[body.range()].fill(b'\n');
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn mask_tag(bytes: &mut [u8], tag: &Tag) {
    let mut range = tag.span.range();
    if tag.alone {
        while range.start > 0 && matches!(bytes[range.start - 1], b' ' | b'\t') {
            range.start -= 1;
        }
        // Empty lines are harmless everywhere, also at the start of a block scalar.
        bytes[range].fill(b'\n');
    } else if tag.role == TagRole::Silent {
        bytes[range].fill(b' ');
    } else {
        bytes[range].fill(b'x');
    }
}

//! Pairs the tags of a template into blocks, and lists the choices of their arms.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::stand_ins::StandIns;
use super::tags::{Tag, TagRole};
use super::variables::{self, SeenAssignments};
use crate::base::limits;
use crate::base::span::{Problem, Span};

/// Up to this many, every combination of branches is tried.
const ALL_COMBINATIONS: usize = 64;

/// An opening tag with its `elif`, `else` and closing tags. An arm is the text between two of them.
pub(super) struct TagBlock {
    /// Positions in the list of tags, from the opening tag to the closing one.
    pub tags: Vec<usize>,
    /// Its tags have lines of their own. Any other block is a part of a value, with all its arms.
    pub alone: bool,
    /// The arm that this block stands in.
    within: Option<BlockArm>,
    /// Blocks with the same conditions are switched together. With no switch, all arms are kept.
    pub switch: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct BlockArm {
    pub block: usize,
    pub arm: usize,
}

/// The chosen arm of each switch.
pub(super) type ArmChoice = Vec<usize>;

/// A template with all the ways in which it is tried.
pub struct Branches<'a> {
    pub(super) text: &'a str,
    pub(super) tags: &'a [Tag],
    pub(super) blocks: Vec<TagBlock>,
    /// For each tag of a block, the arm that it starts. That of a closing tag is past the last.
    pub(super) arms: Vec<Option<BlockArm>>,
    pub(super) choices: BTreeSet<ArmChoice>,
    pub(super) stand_ins: StandIns<'a>,
}

impl<'a> Branches<'a> {
    pub fn new(text: &'a str, tags: &'a [Tag]) -> Result<Branches<'a>, Problem> {
        let mut blocks = nest(tags)?;
        let conditions =
            tags.iter().filter(|tag| tag.role.is_conditional() || tag.role == TagRole::ElseIf);
        if conditions.count() > limits::TEMPLATE_BRANCHES {
            return Err(past_limit(&format!("{} branches", limits::TEMPLATE_BRANCHES)));
        }
        let arm_counts = assign_switches(text, tags, &mut blocks);
        let choices = choices(&blocks, &arm_counts);
        if (choices.len() * text.len()) as u64 > limits::FILE_BYTES {
            let mebibytes = limits::FILE_BYTES >> 20;
            return Err(past_limit(&format!("{mebibytes} MiB for all its branches together")));
        }

        let mut arms = vec![None; tags.len()];
        for (block, TagBlock { tags, .. }) in blocks.iter().enumerate() {
            for (arm, &position) in tags.iter().enumerate() {
                arms[position] = Some(BlockArm { block, arm });
            }
        }
        Ok(Branches { text, tags, blocks, arms, choices, stand_ins: StandIns::new(text, tags) })
    }
}

fn past_limit(limit: &str) -> Problem {
    Problem::new(Span::default(), format!("the template is past the limit of {limit}"))
}

fn nest(tags: &[Tag]) -> Result<Vec<TagBlock>, Problem> {
    let mut blocks: Vec<TagBlock> = Vec::new();
    let mut unclosed: Vec<usize> = Vec::new();
    for (position, tag) in tags.iter().enumerate() {
        if tag.role.opens() {
            let outer = unclosed.last().copied();
            let within = outer.map(|block| BlockArm { block, arm: blocks[block].tags.len() - 1 });
            unclosed.push(blocks.len());
            blocks.push(TagBlock { tags: vec![position], alone: tag.alone, within, switch: None });
        } else if tag.role.ends_arm() {
            let Some(&block) = unclosed.last() else {
                return Err(Problem::new(tag.span, "this template tag has no opening tag"));
            };
            blocks[block].tags.push(position);
            blocks[block].alone &= tag.alone;
            if tag.role == TagRole::End {
                unclosed.pop();
            }
        }
    }
    if let Some(&block) = unclosed.last() {
        let opening = &tags[blocks[block].tags[0]];
        return Err(Problem::new(opening.span, "this template tag is never closed"));
    }
    Ok(blocks)
}

/// Two tags decide alike if they agree in this.
#[derive(PartialEq, Eq, Hash)]
struct TagCondition<'a> {
    text: &'a str,
    assignments: &'a SeenAssignments,
}

/// Gives a switch to each conditional block whose tags stand alone, and returns the number of arms
/// of each switch.
fn assign_switches(text: &str, tags: &[Tag], blocks: &mut [TagBlock]) -> Vec<usize> {
    let seen = variables::seen_assignments(text, tags);
    let mut arm_counts = Vec::new();
    let mut switches: HashMap<Vec<TagCondition<'_>>, usize> = HashMap::default();
    for block in blocks {
        if !block.alone || !tags[block.tags[0]].role.is_conditional() {
            continue;
        }
        let condition = |&position: &usize| TagCondition {
            text: tags[position].inner(text),
            assignments: &seen[position],
        };
        let conditions = block.tags.iter().map(condition).collect();
        let switch = *switches.entry(conditions).or_insert(arm_counts.len());
        if switch == arm_counts.len() {
            // Without an `else`, taking no arm is one more choice.
            let has_else = block.tags.iter().any(|&position| tags[position].role == TagRole::Else);
            arm_counts.push(block.tags.len() - usize::from(has_else));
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

//! The steps for classes that one proof is about: one step, or many that change different classes.

use foldhash::HashMap;

use super::attempt::{Attempt, Intent};
use super::contract::Contract;
use super::scope::StepScope;
use super::steps::class_lists::{ClassListContract, ListStep};
use super::steps::move_class::MoveClassContract;
use crate::base::data::Name;
use crate::rules::Action;

pub struct ClassSteps<'a, A> {
    /// At least one.
    all: Vec<ClassStep<'a, A>>,
    /// Positions in `all`. It is empty for one step, which may have a pattern.
    by_class: HashMap<Name, usize>,
    by_anchor: HashMap<Name, Vec<usize>>,
}

pub struct ClassStep<'a, A> {
    pub scope: StepScope<'a>,
    pub action: A,
}

impl<'a, A> ClassSteps<'a, A> {
    pub fn one(scope: StepScope<'a>, action: A) -> ClassSteps<'a, A> {
        ClassSteps { all: vec![ClassStep { scope, action }], ..ClassSteps::none() }
    }

    fn none() -> ClassSteps<'a, A> {
        ClassSteps { all: Vec::new(), by_class: HashMap::default(), by_anchor: HashMap::default() }
    }

    /// `None` unless the steps are of one kind, and each has the classes that it changes to itself.
    fn many(
        shares: &'a [Attempt<'a>],
        action_of: impl Fn(&'a Action) -> Option<A>,
    ) -> Option<ClassSteps<'a, A>> {
        let mut steps = ClassSteps::none();
        let mut kind = None;
        for (position, share) in shares.iter().enumerate() {
            let Intent::Step { rule, step } = share.intent else { return None };
            let footprint = step.class_footprint()?;
            if *kind.get_or_insert(footprint.kind) != footprint.kind {
                return None;
            }
            if let Some(anchor) = footprint.anchor {
                steps.by_anchor.entry(anchor).or_default().push(position);
            }
            for class in footprint.changed {
                let owner = *steps.by_class.entry(class).or_insert(position);
                if owner != position {
                    return None;
                }
            }
            let scope = StepScope::new(share, rule, step);
            steps.all.push(ClassStep { scope, action: action_of(&step.action)? });
        }
        let are_anchors_fixed = steps.by_anchor.keys().all(|own| !steps.by_class.contains_key(own));
        (are_anchors_fixed && !steps.all.is_empty()).then_some(steps)
    }

    pub fn all(&self) -> &[ClassStep<'a, A>] {
        &self.all
    }

    pub fn first(&self) -> &ClassStep<'a, A> {
        &self.all[0]
    }

    /// The position of the step that is about a class. The first is asked about all the rest.
    pub fn step_number(&self, class: Name) -> usize {
        self.by_class.get(&class).copied().unwrap_or(0)
    }

    /// The positions of the steps that put an include beside a class, ascending.
    pub fn anchored_at(&self, class: Name) -> &[usize] {
        self.by_anchor.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn for_class(&self, class: Name) -> &ClassStep<'a, A> {
        &self.all[self.step_number(class)]
    }
}

/// `whole` has the claims and excuses of all `shares`. `None` if one of these changes a class that another names.
pub fn joint_contract<'a>(
    whole: &'a Attempt<'a>,
    shares: &'a [Attempt<'a>],
) -> Option<Box<dyn Contract + 'a>> {
    let as_move = |action: &'a Action| match action {
        Action::MoveClass(step) => Some(step),
        _ => None,
    };
    let as_list_step = |action: &'a Action| -> Option<&'a dyn ListStep> {
        match action {
            Action::ReplaceInclude(step) => Some(step),
            Action::AddInclude(step) => Some(step),
            Action::RemoveInclude(step) => Some(step),
            _ => None,
        }
    };
    match ClassSteps::many(shares, as_move) {
        Some(moves) => Some(Box::new(MoveClassContract::new(whole, moves))),
        None => {
            Some(Box::new(ClassListContract::new(whole, ClassSteps::many(shares, as_list_step)?)))
        }
    }
}

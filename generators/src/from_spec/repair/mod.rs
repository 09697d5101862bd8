//! Changes a drawn line, or the lines of a block, as little as it can until a `require` holds.
//!
//! 1. [`freedom`] finds the fields that may change: those of the condition, and those tied to them.
//! 2. [`replay`] walks the drawn values again, and [`ground`] writes every condition that it meets
//!    as facts on single [`cells`]. The result is a [`network`], in which each cell has its drawn
//!    value as a hint. A condition that no fact can say keeps its cells as they are.
//! 3. [`arrange`] sorts the hints that must be in order, and spreads a limited sum evenly.
//! 4. [`search`] goes through the cells in the order of reading. It keeps each hint that the cells
//!    before it allow, draws another value where they do not, and jumps back from a dead end.
//!
//! Grounding makes random choices, such as which pair has the required sum, so a repair that fails
//! is tried a few times. The spec's own evaluation has the last word on the result.

mod arrange;
mod cells;
mod freedom;
mod ground;
mod network;
mod replay;
mod search;

use caseforge_validators::ir::{Item, Requirement, Scope, Span, Step};

use super::intervals::Range;
use super::prepared::Prepared;
use crate::random::Random;
pub(super) use freedom::Freedom;
use ground::Grounder;
use replay::Listener;

/// The ways in which a repair is tried, in order.
#[rustfmt::skip]
const TACTICS: [Tactics; 4] = [
    Tactics { commits: true, keeps_scalars: true, swaps: false },
    Tactics { commits: false, keeps_scalars: true, swaps: true },
    Tactics { commits: true, keeps_scalars: false, swaps: false },
    Tactics { commits: false, keeps_scalars: false, swaps: false },
];

#[derive(Clone, Copy)]
struct Tactics {
    /// Whether it decides beforehand which cells meet a count or hold an extreme, which elements an
    /// index names and what share of a sum each term gets. Otherwise the search finds that out.
    commits: bool,
    /// Whether a single number stays that the recipe has steered, or that a count is compared with.
    keeps_scalars: bool,
    /// Whether hints change places first, as they always do in a distinct array.
    swaps: bool,
}

/// In the sampler's units of work: any attempt, grounding one cell, and applying one fact.
const ATTEMPT_WORK: u64 = 600;
const CELL_WORK: u64 = 45;
const FACT_WORK: u64 = 12;

/// What was drawn up to the requirement that has failed.
#[derive(Clone, Copy)]
pub(super) enum Part<'f> {
    /// Steps of one block, none of which is a `repeat`.
    Steps(&'f [Step]),
    Line(&'f [Item]),
}

/// A part of the input, and how things stood before it was drawn.
#[derive(Clone, Copy)]
pub(super) struct Frame<'f> {
    pub(super) part: Part<'f>,
    pub(super) ranges: &'f [Range],
    /// Of the states.
    pub(super) mark: usize,
    /// Whether this line has been drawn before.
    pub(super) is_retry: bool,
}

/// One requirement to meet.
#[derive(Clone, Copy)]
pub(super) struct Repair<'r> {
    pub(super) prepared: &'r Prepared,
    pub(super) frame: Frame<'r>,
    pub(super) target: &'r Requirement,
    pub(super) freedom: &'r Freedom,
    /// If not, the lines may come out without the fields that their new values call for.
    pub(super) keeps_branches: bool,
}

pub(super) enum Outcome {
    Repaired {
        /// Whether a string was replaced, which may have changed its length.
        has_copies: bool,
    },
    /// No values of the free fields will do. It has the text of the spec at which that showed.
    Impossible(Span),
    GaveUp {
        /// Whether other branches might have helped.
        has_branches: bool,
    },
}

impl Repair<'_> {
    /// Adds to `work`, and starts no attempt beyond `budget`. Unless it succeeds, the values stay as
    /// they were, but the states may not.
    pub(super) fn run(
        self,
        scope: &mut Scope<'_>,
        random: &mut Random,
        work: &mut u64,
        budget: u64,
    ) -> Outcome {
        let mut has_branches = false;
        let steps = scope.steps().get();
        let mut charge = |scope: &Scope<'_>, more: u64| {
            *work += more + scope.steps().replace(steps).saturating_sub(steps);
            *work <= budget
        };
        for tactics in TACTICS.into_iter().filter(|_| self.freedom.moves(&self.target.condition)) {
            let mut grounder = Grounder::new(self, scope, random, tactics);
            let is_whole = grounder.replay(self.frame, self.target);
            let mut grounded = grounder.finish();
            has_branches = grounded.has_branches;
            if !charge(scope, ATTEMPT_WORK + CELL_WORK * grounded.size as u64)
                && !tactics.keeps_scalars
                || !is_whole
            {
                break;
            }
            let network = &mut grounded.network;
            let is_line = matches!(self.frame.part, Part::Line(_));
            let solved = search::solve(network, self.freedom, random, tactics, is_line);
            charge(scope, FACT_WORK * network.ticks);
            match network.contradiction.take() {
                Some(source) if grounded.is_exact => return Outcome::Impossible(source),
                Some(_) if has_branches && !is_line => break,
                None if solved => {}
                _ => continue,
            }
            let mut edits = grounded.edits();
            edits.iter_mut().for_each(|edit| edit.swap(scope));
            let holds = !self.keeps_branches
                || Check { scope, freedom: self.freedom }.replay(self.frame, self.target);
            charge(scope, 0);
            if holds {
                let has_copies = matches!(edits.last(), Some(cells::Edit::Text(..)));
                return Outcome::Repaired { has_copies };
            }
            edits.iter_mut().rev().for_each(|edit| edit.swap(scope));
        }
        Outcome::GaveUp { has_branches }
    }
}

/// Evaluates the requirements on what has changed.
struct Check<'r, 'a> {
    scope: &'r mut Scope<'a>,
    freedom: &'r Freedom,
}

impl<'a> Listener<'a> for Check<'_, 'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        self.scope
    }

    fn require(&mut self, requirement: &Requirement) -> bool {
        let condition = &requirement.condition;
        !self.freedom.moves(condition) && !condition.has_state()
            || self.scope.holds(condition).is_ok_and(|holds| holds)
    }
}

//! Divides a search between small and full-size inputs. It goes by their cost in bytes, and not by
//! the clock, so that a search can be repeated.

use rand::RngExt;

use super::draws::{Draw, FULL_SIZE};
use super::engine::Goal;
use super::recipes::{any_magnitude, seeded_rng};

/// The first draws are tiny, and grow.
const TINY_DRAWS: u64 = 64;

/// Starting the programs of one input takes about as long as so many bytes of it do.
const COST_OF_A_DRAW: u64 = 40_000;
/// The same for a small input, if fork servers run the programs.
const COST_OF_A_SERVED_DRAW: u64 = 8_000;

/// After this many draws without a new input, there are no more.
const FRUITLESS_DRAWS: u64 = 2000;

/// One draw to make.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) number: u64,
    pub(super) size: u64,
}

pub(super) struct Schedule {
    goal: Goal,
    seed: u64,
    drawn: u64,
    /// Whether the current batch is at full size, which is the index into the arrays.
    is_full: bool,
    cost: [u64; 2],
    since_gain: [u64; 2],
    since_input: u64,
}

impl Schedule {
    pub(super) fn new(goal: Goal, seed: u64) -> Self {
        let (cost, since_gain) = Default::default();
        Self { goal, seed, drawn: 0, is_full: false, cost, since_gain, since_input: 0 }
    }

    /// For new suspects, against which nothing has stalled yet.
    pub(super) fn renew(&mut self) {
        self.since_gain = [0; 2];
    }

    /// No input of it needs more than `longest` bytes.
    pub(super) fn next_batch(&mut self, longest: u64, is_served: bool) -> Vec<Slot> {
        let [small, full] = self.cost;
        self.is_full = match self.goal {
            Goal::Slowest => true,
            _ if self.drawn < TINY_DRAWS => false,
            Goal::Failure { .. } => 3 * full < small,
            Goal::Cases => full < 3 * small,
        };
        let count = match self.goal {
            // Neighbours would disturb the measurement.
            Goal::Slowest => 1,
            _ if self.is_full => 8,
            _ => 16,
        };
        let numbers = self.drawn..self.drawn + count;
        // Where even the largest inputs are short, they get no more draws than the small ones.
        self.cost[usize::from(self.is_full)] += count
            * match (self.is_full, is_served) {
                (true, _) => 3 * COST_OF_A_DRAW,
                (false, true) => COST_OF_A_SERVED_DRAW,
                (false, false) => COST_OF_A_DRAW,
            };
        self.since_gain[usize::from(self.is_full)] += count;
        (self.drawn, self.since_input) = (numbers.end, self.since_input + count);
        let slot = |number| Slot { number, size: self.size(number).min(longest / 2).max(1) };
        numbers.map(slot).collect()
    }

    fn size(&self, number: u64) -> u64 {
        let rng = &mut seeded_rng(self.seed, "size", number);
        match rng.random_range(0..100) {
            _ if self.is_full => FULL_SIZE,
            _ if number < TINY_DRAWS => 1 + number / 8,
            ..75 => rng.random_range(3..=12),
            75..94 => 12 + any_magnitude(rng, 60),
            _ => 60 + any_magnitude(rng, 3000),
        }
    }

    pub(super) fn charge<'d>(&mut self, draws: impl Iterator<Item = &'d Draw>) {
        let cost = |draw: &Draw| draw.bytes.len() as u64 + draw.parts * COST_OF_A_DRAW / 16;
        self.cost[usize::from(self.is_full)] += draws.map(cost).sum::<u64>();
    }

    /// Notes a new and valid input.
    pub(super) fn note_input(&mut self, is_gain: bool) {
        self.since_input = 0;
        if is_gain {
            self.since_gain[usize::from(self.is_full)] = 0;
        }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.since_input > FRUITLESS_DRAWS
    }

    /// Whether so many small draws, and so many at full size, have gained nothing.
    pub(super) fn has_stalled(&self, small: u64, full: u64) -> bool {
        self.since_gain[0] >= small && self.since_gain[1] >= full
    }
}

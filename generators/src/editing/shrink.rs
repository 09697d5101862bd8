//! Shrinks a failing input: cuts, then lower values, then a walk where both are stuck.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::rc::Rc;

use caseforge_validators::Spec;

use super::cuts::{Cutter, Strategy};
use super::hints::Hints;
use super::mutate::Mutator;
use super::parsed::Parsed;
use super::search::{Flow, Search};
use crate::random::Random;

/// A walk gives up after this many calls that lead to nothing shorter.
const WALK_CALLS: usize = 400;
/// Beyond this many bytes, random steps are too unlikely to matter.
const MAX_WALK_BYTES: usize = 2000;

/// The smallest valid input that is found for which `still_fails` says `Continue(true)`.
///
/// Smaller means shorter, and then nearer to zero. `still_fails` sees only valid inputs, none twice
/// and none longer than the last that failed. They are smaller than that one, except during a
/// bounded walk among inputs of its length. `Break` ends the search with the best input so far, and
/// so does a fixed limit on calls and work. An invalid `input` comes back as it is.
///
/// ```
/// # use std::ops::ControlFlow::Continue;
/// # use caseforge_validators::Spec;
/// let spec = Spec::parse("line n: 1..9\nline a[n]: -99..99")?;
/// let has_minus = |input: &[u8]| Continue(input.contains(&b'-'));
/// assert_eq!(caseforge_generators::shrink(&spec, b"3\n7 -52 9\n", has_minus), b"1\n-1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn shrink(
    spec: &Spec,
    input: &[u8],
    mut still_fails: impl FnMut(&[u8]) -> ControlFlow<(), bool>,
) -> Vec<u8> {
    let hints = Hints::new(spec);
    let Some(parsed) = Parsed::new(&hints, input.to_vec()) else { return input.to_vec() };
    let mut search = Search::new(&hints, parsed, &mut still_fails);
    // Whether it ended or was stopped, the answer is the same.
    let _ = search.run();
    search.best.bytes.clone()
}

impl Search<'_> {
    fn run(&mut self) -> Flow {
        self.minimize()?;
        let local_minimum = Rc::clone(&self.best);
        self.walk()?;
        self.current = Rc::clone(&self.best);
        if Rc::ptr_eq(&local_minimum, &self.best) { Continue(()) } else { self.minimize() }
    }

    /// Descends to a fixed point.
    fn minimize(&mut self) -> Flow {
        loop {
            let before = self.current.measure();
            self.cut_axes(true)?;
            self.cut_axes(false)?;
            self.lower_together()?;
            if self.current.measure() == before {
                self.lower_each()?;
            }
            if self.current.measure() == before {
                return Continue(());
            }
        }
    }

    /// Delta debugging on all axes at once: each loses halves before any loses quarters.
    fn cut_axes(&mut self, only_rounds: bool) -> Flow {
        for level in 0..i64::BITS {
            let (mut axis, mut has_finer) = (0, false);
            while axis < self.current.axes.len() {
                if !only_rounds || self.current.axes[axis].is_rounds {
                    has_finer |= self.cut_axis(axis, level)?;
                }
                axis += 1;
            }
            if !has_finer {
                break;
            }
        }
        Continue(())
    }

    /// Tries chunks of a `2^level`th of an axis. Tells whether there are smaller ones to try.
    fn cut_axis(&mut self, axis: usize, level: u32) -> Flow<bool> {
        let parsed = Rc::clone(&self.current);
        let positions = parsed.positions(axis);
        if parsed.spare(axis) == 0 || positions >> level == 0 {
            return Continue(false);
        }
        if level == 0 {
            if let Some(change) = Cutter::new(self.hints, &parsed, axis).compact()
                && self.descend(&change)?
            {
                return Continue(true);
            }
            return self
                .cut(axis, positions - parsed.spare(axis)..positions)
                .map_continue(|_| true);
        }
        // Where nothing is stored per position, a long row of tries is no better than a short one.
        let patience = if parsed.axes[axis].lists.is_empty() { 8 } else { self.patience() };
        let (mut end, mut misses, mut chunk) = (positions, 0, positions >> level);
        while end > 0 && misses < patience && axis < self.current.axes.len() {
            let (positions, spare) = (self.current.positions(axis), self.current.spare(axis));
            chunk = chunk.min(spare).min((positions / 2).max(1));
            end = end.min(positions);
            if chunk == 0 {
                break;
            }
            let start = (end - chunk).max(0);
            misses = if self.cut(axis, start..end)? { 0 } else { misses + 1 };
            end = start;
        }
        Continue(chunk > 1)
    }

    fn cut(&mut self, axis: usize, range: Range<i64>) -> Flow<bool> {
        let parsed = Rc::clone(&self.current);
        let cutter = Cutter::new(self.hints, &parsed, axis);
        for strategy in Strategy::ALL {
            if (strategy != Strategy::KeepSum || range.end - range.start == 1)
                && let Some(change) = cutter.cut(range.clone(), strategy)
                && self.descend(&change)?
            {
                return Continue(true);
            }
        }
        Continue(false)
    }

    /// Steps at random among failing inputs of one length, in the hope of one that can be cut.
    fn walk(&mut self) -> Flow {
        let random = &mut Random::new(0);
        let (mut last_gain, mut idle) = (self.calls, 0);
        while self.current.bytes.len() <= MAX_WALK_BYTES && idle < 10 * WALK_CALLS {
            let parsed = Rc::clone(&self.current);
            if self.calls - last_gain >= WALK_CALLS.min(8 * parsed.bytes.len()) {
                break;
            }
            if let Some(change) = Mutator::new(self.hints, &parsed, random).step() {
                self.step_sideways(&change)?;
            }
            idle += 1;
            if self.current.bytes.len() < parsed.bytes.len() {
                (last_gain, idle) = (self.calls, 0);
            }
        }
        Continue(())
    }
}

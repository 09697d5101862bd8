//! Bounds the work that a spec can ask for, and remembers what has not changed.
//!
//! Every change to a field or a state gets a new time from one clock. A memo belongs to one
//! expression, and holds as long as the latest time of its inputs and their counters are the same.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::ptr;
use std::rc::Rc;

use super::data::Datum;
use super::{Evaluated, Scope, Undefined};
use crate::ir::{Expr, FieldId, Node, Span, StateId};

/// How many steps one input may take. A round of a fold or of a `total` is one.
pub const MAX_STEPS: u64 = 200_000_000;

/// A pass over an array is about this much cheaper than a fold over it.
pub(crate) const ELEMENTS_PER_STEP: usize = 16;

/// Anything cheaper is computed again.
const WORTH_KEEPING: u64 = 4;
pub(super) const WORTH_AN_INDEX: usize = WORTH_KEEPING as usize * ELEMENTS_PER_STEP;

/// An index costs about as much as this many passes, so it is built once they have been made.
const PASSES_BEFORE_INDEX: usize = 8;

/// The address and the text of an expression, and the kind of thing that is kept for it.
pub(super) type Memos = foldhash::HashMap<(usize, Span, TypeId), Memo>;

pub(super) struct Memo {
    fields: Vec<FieldId>,
    states: Vec<StateId>,
    /// The depth of each counter that the inputs take from outside, and its value then.
    counters: Vec<(usize, i128)>,
    time: u64,
    /// Elements that were passed over without an index.
    scanned: usize,
    kept: Option<Rc<dyn Any>>,
}

fn key<T: 'static>(owner: &Expr) -> (usize, Span, TypeId) {
    (ptr::from_ref(owner).addr(), owner.span.clone(), TypeId::of::<T>())
}

impl Scope<'_> {
    /// The steps that conditions have taken. The generator takes back those of a failed draw.
    pub fn steps(&self) -> &Cell<u64> {
        &self.steps
    }

    pub(super) fn spend(&self, expr: &Expr, steps: u64) -> Evaluated<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MAX_STEPS {
            let reason = format!("takes more than the {MAX_STEPS} steps allowed");
            return Err(Undefined::limit(expr, reason));
        }
        Ok(())
    }

    /// Charges for a pass over `data`, if it can repeat: in a loop or a fold.
    pub(super) fn spend_on(&self, expr: &Expr, data: &[Datum<'_>]) -> Evaluated<()> {
        if !self.is_in_loop() {
            return Ok(());
        }
        self.spend(expr, (data.iter().map(Datum::size).sum::<usize>() / ELEMENTS_PER_STEP) as u64)
    }

    fn is_in_loop(&self) -> bool {
        !self.counters.borrow().is_empty()
    }

    /// What `compute` gives for `expr`, or gave before if nothing in it has changed.
    pub(super) fn remembered<T: Clone + 'static>(
        &self,
        expr: &Expr,
        compute: impl FnOnce() -> Evaluated<T>,
    ) -> Evaluated<T> {
        if let Some(memo) = self.memos.borrow_mut().get_mut(&key::<T>(expr))
            && let Some(value) =
                self.refreshed(memo).kept.as_ref().and_then(|it| it.downcast_ref::<T>())
        {
            return Ok(value.clone());
        }
        let before = self.steps.get();
        let value = compute()?;
        if self.is_in_loop() && self.steps.get() >= before + WORTH_KEEPING {
            self.memo::<T, _>(expr, &[expr], |memo| memo.kept = Some(Rc::new(value.clone())));
        }
        Ok(value)
    }

    /// An index over `size` elements of `inputs`, if it pays. Without one, the caller passes over
    /// `scanned` of them.
    pub(super) fn index<T: 'static>(
        &self,
        owner: &Expr,
        inputs: &[&Expr],
        (scanned, size): (usize, usize),
        build: impl FnOnce() -> T,
    ) -> Evaluated<Option<Rc<T>>> {
        if scanned < WORTH_AN_INDEX || !self.is_in_loop() {
            return Ok(None);
        }
        let kept = self.memo::<T, _>(owner, inputs, |memo| {
            memo.scanned = memo.scanned.saturating_add(scanned);
            if memo.kept.is_none() && memo.scanned / PASSES_BEFORE_INDEX >= size {
                self.spend(owner, (size / ELEMENTS_PER_STEP) as u64)?;
                memo.kept = Some(Rc::new(build()));
            }
            Evaluated::Ok(memo.kept.clone())
        })?;
        Ok(kept.and_then(|kept| kept.downcast().ok()))
    }

    /// The same for an index that costs no more than one pass.
    pub(super) fn cheap_index<T: 'static>(
        &self,
        owner: &Expr,
        inputs: &[&Expr],
        size: usize,
        build: impl FnOnce() -> T,
    ) -> Evaluated<Option<Rc<T>>> {
        let scanned = if size < WORTH_AN_INDEX { size } else { size * PASSES_BEFORE_INDEX };
        self.index(owner, inputs, (scanned, size), build)
    }

    /// The range that a fold last summed over, and its sum. A longer range takes up from there.
    pub(super) fn running(
        &self,
        fold: &Expr,
        body: &Expr,
        rounds: u64,
    ) -> Evaluated<Option<Rc<Running>>> {
        let scanned = usize::try_from(rounds).unwrap_or(usize::MAX);
        self.index(fold, &[body], (scanned, 0), Running::default)
    }

    fn memo<T: 'static, R>(
        &self,
        owner: &Expr,
        inputs: &[&Expr],
        action: impl FnOnce(&mut Memo) -> R,
    ) -> R {
        let mut memos = self.memos.borrow_mut();
        let memo = memos.entry(key::<T>(owner)).or_insert_with(|| {
            let parts = || inputs.iter().flat_map(|input| input.descendants());
            let outer = |part: &Expr| match part.node {
                Node::Counter(depth) if depth < self.counters.borrow().len() => Some((depth, 0)),
                _ => None,
            };
            Memo {
                fields: parts().filter_map(Expr::field).collect(),
                states: parts().filter_map(Expr::state).collect(),
                counters: parts().filter_map(outer).collect(),
                time: 0,
                scanned: 0,
                kept: None,
            }
        });
        action(self.refreshed(memo))
    }

    /// Empties a memo whose inputs have changed.
    fn refreshed<'m>(&self, memo: &'m mut Memo) -> &'m mut Memo {
        let of_field = |&field: &FieldId| {
            // The rounds that a `total` sums over lie in the innermost record.
            let depth = self.spec.field(field).path.len().min(self.records.len() - 1);
            self.changed[field.0].max(self.entered[depth])
        };
        let of_states = memo.states.iter().map(|state| self.states.changed(*state));
        let time = memo.fields.iter().map(of_field).chain(of_states).max().unwrap_or(0);
        let mut is_stale = std::mem::replace(&mut memo.time, time) != time;
        for (depth, value) in &mut memo.counters {
            let now = self.counters.borrow()[*depth];
            is_stale |= std::mem::replace(value, now) != now;
        }
        if is_stale {
            (memo.scanned, memo.kept) = (0, None);
        }
        memo
    }
}

/// The first and the last value of a fold's variable, and the sum over them.
pub(super) type Running = Cell<Option<(i128, i128, i128)>>;

//! Bounds the work that a spec can ask for, and keeps running sums linear.

use std::ptr;

use super::calls::count;
use super::data::Datum;
use super::{Evaluated, Scope, Undefined};
use crate::ir::{Expr, Function};

/// How many steps one input may take. A round of a fold or of a `total` is one.
const MAX_STEPS: u64 = 200_000_000;

/// A pass over an array is about this much cheaper than a fold over it.
const ELEMENTS_PER_STEP: usize = 16;

/// What a `sum` or `count` in the open folds last gave. No value changes while a fold runs, so
/// addresses tell the call and its array.
pub(super) struct Running {
    call: usize,
    start: usize,
    wanted: Vec<u8>,
    length: usize,
    value: i128,
}

impl Scope<'_> {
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
        if self.counters.borrow().is_empty() {
            return Ok(());
        }
        self.spend(expr, (data.iter().map(Datum::size).sum::<usize>() / ELEMENTS_PER_STEP) as u64)
    }

    /// In a fold, `sum(a[1..i])` and `count(a[1..i], x)` look only at what they have not yet seen.
    pub(super) fn running(
        &self,
        expr: &Expr,
        function: Function,
        data: &[Datum<'_>],
    ) -> Evaluated<Option<i128>> {
        let mut known = self.running.borrow_mut();
        let (Some(known), Function::Sum | Function::Count) = (known.as_mut(), function) else {
            return Ok(None);
        };
        let start = match data[0] {
            Datum::Ints(array) => array.as_ptr().addr(),
            Datum::Text(text) => text.as_ptr().addr(),
            _ => return Ok(None),
        };
        let wanted = match data.get(1) {
            Some(Datum::Int(value)) => value.to_le_bytes().into(),
            Some(Datum::Text(symbols)) => symbols.to_vec(),
            _ => Vec::new(),
        };
        let (call, length) = (ptr::from_ref(expr).addr(), data[0].length());
        let earlier = known.iter().position(|running| running.call == call);
        let (seen, so_far) = earlier
            .map(|place| known.swap_remove(place))
            .filter(|last| last.start == start && last.wanted == wanted && last.length <= length)
            .map_or((0, 0), |last| (last.length, last.value));
        let unseen = data[0].slice(seen..length);
        self.spend_on(expr, std::slice::from_ref(&unseen))?;
        let value = so_far
            + match data.get(1) {
                Some(wanted) => count(&unseen, wanted) as i128,
                None => unseen.sum(),
            };
        known.push(Running { call, start, wanted, length, value });
        Ok(Some(value))
    }
}

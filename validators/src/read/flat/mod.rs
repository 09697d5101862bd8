//! Reads a valid input quickly, with the spec compiled to a flat program.
//!
//! # Theory of operation
//!
//! [`compile`] turns a spec, once, into the [`ops`] of a register machine. A field's latest value
//! lives in a register, so bounds, branches, conditions on single values, counters and the sums of
//! `total` are arithmetic and jumps. [`tokens`] takes a number or a word with a few wide loads, and
//! long runs of integers go to [`super::bulk`]. Sets and their like are in [`stores`], and
//! [`summaries`] have what is most often asked of a whole array.
//!
//! What has no op, such as `tree(n, u, v)`, a fold or a grid, is *delegated* to the plain reader
//! and its [`Scope`](crate::eval::Scope). Only the fields that it mentions are stored there, unless
//! the caller wants the record. Integers collect in columns, which move to the scope when their
//! loop ends. So a line or a round allocates nothing unless something reads its values later.
//!
//! The [`machine`] only accepts. At a fault, an overflow of its 64 bits or a limit it gives up, and
//! the plain reader starts from the top and decides. It charges at least the steps that the plain
//! reader would, so it accepts no input that is beyond a limit.

mod compile;
mod expressions;
mod fields;
mod machine;
mod needs;
mod ops;
mod slow;
mod stores;
mod summaries;
mod tokens;

use std::fmt;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use crate::{Record, Spec};
use ops::Program;

/// What the caller wants to know of a valid input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Verdict,
    Record,
}

/// A spec's program for each [`Goal`], from its first use on. `None` if it needs too many registers.
#[derive(Clone, Default)]
pub(crate) struct Programs([OnceLock<Option<Arc<Program>>>; 2]);

impl fmt::Debug for Programs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Programs")
    }
}

/// `None` proves nothing. For [`Goal::Verdict`] the record has gaps.
pub(super) fn accept(spec: &Spec, bytes: &[u8], goal: Goal, level: Level) -> Option<Record> {
    let program =
        spec.programs().0[goal as usize].get_or_init(|| compile::program(spec, goal).map(Arc::new));
    machine::run(spec, program.as_ref()?, bytes, level)
}

//! The length, sum and extremes of an array, kept in registers so that it need not be stored.

use super::compile::{Compiler, GIVE_UP};
use super::machine::RegisterFile;
use super::ops::{Op, Register, Slow, Target};
use crate::eval::ELEMENTS_PER_STEP;
use crate::ir::{Arithmetic, Comparison, Expr, FieldId, Function, Node, Scalar, Type};

#[derive(Clone, Copy)]
pub(super) struct Summary {
    length: Register,
    least: Register,
    greatest: Register,
    /// Only where it is asked for, as it can overflow.
    sum: Option<Register>,
}

impl Summary {
    #[inline(always)]
    pub(super) fn add(self, registers: &mut RegisterFile, values: &[i64]) -> Option<()> {
        let [mut least, mut greatest] = registers.pair([self.least, self.greatest]);
        for &value in values {
            (least, greatest) = (least.min(value), greatest.max(value));
        }
        (registers[self.least], registers[self.greatest]) = (least, greatest);
        registers[self.length] += values.len() as i64;
        if let Some(sum) = self.sum {
            registers[sum] =
                values.iter().try_fold(registers[sum], |sum, &it| sum.checked_add(it))?;
        }
        Some(())
    }
}

impl<'a> Compiler<'a> {
    /// Starts the summary of a field whose loop comes next, if it needs one.
    pub(super) fn begin_summary(&mut self, field: FieldId) {
        if !self.needs.summarized[field.0] {
            return;
        }
        let is_summed = self.needs.summed[field.0];
        let mut start = |value| {
            let (to, from) = (self.lasting(), self.constant(value));
            self.ops.push(Op::Copy { to, from });
            to
        };
        let [length, least, greatest] = [0, i64::MAX, i64::MIN].map(&mut start);
        let sum = is_summed.then(|| start(0));
        self.summaries[field.0] = Some(Summary { length, least, greatest, sum });
    }

    /// Not in a loop over an unchanged array, where the scope's memos save steps.
    fn summary(&mut self, array: &Expr, is_summed: bool) -> Option<Summary> {
        let (Node::Field(field), Type::Array(Scalar::Int)) = (&array.node, array.ty) else {
            return None;
        };
        if self.open.len() != self.spec.field(*field).path.len() {
            return None;
        }
        self.needs.summarized[field.0] = true;
        self.needs.summed[field.0] |= is_summed;
        // Without one, another pass follows.
        let none = Summary { length: 0, least: 0, greatest: 0, sum: None };
        Some(self.summaries[field.0].unwrap_or(none))
    }

    fn charge_pass(&mut self, summary: Summary) {
        if !self.open.is_empty() {
            let (to, pair) =
                (self.scratch(), [summary.length, self.constant(ELEMENTS_PER_STEP as i64)]);
            let end = self.label();
            self.jump_if(Comparison::Less, pair, true, end);
            self.ops.push(Op::Arithmetic { to, pair, operation: Arithmetic::Divide });
            self.emit_slow(Slow::Spend(to));
            self.place(end);
        }
    }

    pub(super) fn summarized_call(&mut self, function: Function, array: &Expr) -> Option<Register> {
        if !matches!(function, Function::Len | Function::Sum | Function::Min | Function::Max) {
            return None;
        }
        let summary = self.summary(array, function == Function::Sum)?;
        if function == Function::Len {
            return Some(summary.length);
        }
        self.charge_pass(summary);
        if function == Function::Sum {
            return summary.sum.or(Some(0));
        }
        let zero = self.constant(0);
        self.jump_if(Comparison::Equal, [summary.length, zero], true, GIVE_UP);
        Some(if function == Function::Min { summary.least } else { summary.greatest })
    }

    /// As [`Self::jump`], if `condition` bounds every element of an array from one side.
    pub(super) fn summarized_jump(
        &mut self,
        condition: &'a Expr,
        wanted: bool,
        target: Target,
    ) -> Option<()> {
        let Node::Compare(comparison, pair) = &condition.node else { return None };
        let side = pair.iter().position(|side| side.ty != Type::INT)?;
        let is_upper = match comparison {
            _ if pair[1 - side].ty != Type::INT => return None,
            Comparison::Less | Comparison::AtMost => side == 0,
            Comparison::Greater | Comparison::AtLeast => side == 1,
            Comparison::Equal | Comparison::Unequal => return None,
        };
        let summary = self.summary(&pair[side], false)?;
        let mut registers = [self.int(&pair[1 - side]); 2];
        registers[side] = if is_upper { summary.greatest } else { summary.least };
        self.charge_pass(summary);
        let (zero, end) = (self.constant(0), self.label());
        self.jump_if(
            Comparison::Equal,
            [summary.length, zero],
            true,
            if wanted { target } else { end },
        );
        self.jump_if(*comparison, registers, wanted, target);
        self.place(end);
        Some(())
    }
}

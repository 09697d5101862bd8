//! Writes the last loop of an input straight to text, with the same draws as the sampler's walk.
//!
//! The walk propagates intervals after each value, which costs far more than drawing it. In most
//! loops the outcome follows a simple law: each field's range is fixed, or is an earlier field plus
//! a constant. [`compile`] finds that law by running the solver on a few probes, and makes a
//! [`program`] of it. A sum that the rounds share narrows each round in its own way, so there is a
//! program for each such narrowing.
//!
//! No `require` is evaluated. The walk leaves this course only when one fails, so a draft that the
//! spec accepts is the walk's own input. On anything that it cannot follow, it gives `None`.

mod compile;
mod program;
mod suitable;

use caseforge_validators::ir::{Count, FieldId, Item, Kind, Step};
use caseforge_validators::{Spec, write_integers};
use foldhash::HashMap;

use super::Sampler;
use crate::from_spec::intervals::{Domains, Range, Variable};
use crate::from_spec::prepared::Prepared;
use crate::random::Random;
use compile::{Compiler, Piece};
use program::{Machine, Program};

/// A shorter loop does not repay its compilation.
const LEAST_ROUNDS: usize = if cfg!(test) { 1 } else { 1000 };

/// How many times the solver may run for the programs of one loop, beyond once a round.
const SPARE_PROBES: usize = 5000;

/// With more ways to start a round than this, the programs would hardly be used twice.
const MAX_STARTS: usize = 2000;

pub(crate) fn draft(spec: &Spec, prepared: &Prepared, random: &mut Random) -> Option<Vec<u8>> {
    let steps = &spec.root().steps;
    let last = steps.iter().rposition(Step::reads)?;
    let (count, body) = match &steps[last] {
        Step::Line(items) if let [Item::Arrays { count, .. }] = &items[..] => (count, Vec::new()),
        Step::Lines { count, items } => (count, Piece::of_line(items)),
        Step::Repeat { count, body, .. } => (count, body.steps.iter().map(Piece::Step).collect()),
        _ => return None,
    };
    let (Count::Exactly(rounds), region) = (count, prepared.model.region_of(count)) else {
        return None;
    };
    let own = &prepared.model.regions[region];
    let column = match (&body[..], &own.fields[..]) {
        _ if !suitable::is_suitable(spec, prepared, region) => return None,
        _ if !suitable::has_whole_columns(spec, own) && !body.is_empty() => None,
        ([], &[field]) => Some((field, b' ')),
        ([Piece::Item(Item::Field(_)), Piece::EndLine], &[field]) => Some((field, b'\n')),
        // The walk is as quick on several whole columns, which must be kept anyway.
        _ => return None,
    };
    let mut sampler = Sampler::new(spec, prepared, random, None);
    sampler.ranges.clone_from(&prepared.ranges[..].into());
    sampler.scope.enter(spec.root());
    sampler.steps(&steps[..last]).ok()?;
    // An earlier array has drawn this one too, as the other half of a graph.
    sampler.columns.iter().all(Option::is_none).then_some(())?;
    let rounds = sampler.count(rounds).ok().filter(|&rounds| rounds >= LEAST_ROUNDS)?;
    let mut out = spec.write_start(sampler.scope.record_mut(), last).ok()?;
    match column {
        Some((field, end)) => sampler.write_column(field, rounds, end, &mut out)?,
        None => Sampler { region, ..sampler }.write_rounds(&body, rounds, &mut out)?,
    }
    Some(out)
}

/// The ranges at the start of a round, and its program once it has been needed.
struct Start {
    ranges: Domains,
    program: Option<Program>,
}

impl Sampler<'_> {
    /// One array of plain integers, a part at a time, so that only its text is ever whole.
    fn write_column(
        &mut self,
        field: FieldId,
        length: usize,
        end: u8,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let own = &self.model.regions[self.model.fields[field.0].region];
        let is_uniform = matches!(self.spec.field(field).kind, Kind::Int(_))
            && suitable::has_whole_columns(self.spec, own)
            && own.tallies.is_empty()
            && self.prepared.steer(field).end.is_none();
        let (low, high) = self.column_range(field).ok().filter(|_| is_uniform)?.ends();
        let mut part = [0; 512];
        out.reserve(
            (length + part.len()) * (low.to_string().len().max(high.to_string().len()) + 1) + 4096,
        );
        for first in (0..length).step_by(part.len()) {
            let part = &mut part[..(length - first).min(512)];
            self.random.fill(part, |random, _| random.between(low, high));
            write_integers(out, part, end);
        }
        if end == b' ' {
            program::end_line(out);
        }
        Some(())
    }
    fn write_rounds(&mut self, body: &[Piece], rounds: usize, out: &mut Vec<u8>) -> Option<()> {
        let (own, solver) = (&self.model.regions[self.region], self.solver());
        let (mut compiler, is_even) = (Compiler::new(self, rounds)?, self.is_even(self.region));
        let mut starts = vec![Start { ranges: self.ranges.clone(), program: None }];
        solver.settle(&mut starts[0].ranges).ok()?;
        let mut narrowed = HashMap::<(usize, Variable, [i128; 2]), usize>::default();
        // What the rounds left must add to each sum; `None` once they cannot fail to.
        let mut owed = Vec::from_iter(own.tallies.iter().map(|it| Some(self.ranges[it.total])));
        let (mut shares, mut registers) = (Vec::new(), vec![0; self.ranges.len() + 1]);
        let (first, mut round) = (out.len(), 0);
        while round < rounds {
            let left = (rounds - round) as i128;
            // Once no sum can fail, a round only spends a draw on each share.
            let is_steady = round > LEAST_ROUNDS && owed.iter().all(Option::is_none);
            let (end, idle) = if is_steady { (rounds, owed.len()) } else { (round + 1, 0) };
            shares.clear();
            for (tally, owed) in own.tallies.iter().zip(&mut owed) {
                if let Some(sum) = *owed {
                    let each = self.ranges[tally.each];
                    let mut now = each.meet(sum.minus(each.times(Range::point(left - 1))));
                    if left > 1 {
                        now = now.meet(self.fair_share(sum, each, left, is_even));
                    }
                    let all = each.times(Range::point(left));
                    owed.take_if(|_| sum.meet(all) == all);
                    shares.push((tally.each, now));
                } else if left > 1 && !is_steady {
                    self.random.below(left as u64);
                }
            }
            // The first sum is the input's size, which seldom narrows more than the others have.
            let mut at = 0;
            for &(each, share) in shares.iter().rev() {
                let (old, count) = (&starts[at].ranges, starts.len());
                let new = old[each].meet(share);
                if new != old[each] {
                    at = *narrowed.entry((at, each, [new.low, new.high])).or_insert(count);
                    if at == count {
                        let mut ranges = old.clone();
                        (count < MAX_STARTS && solver.assume(&mut ranges, each, new))
                            .then_some(())?;
                        starts.push(Start { ranges, program: None });
                    }
                }
            }
            let Start { ranges, program } = &mut starts[at];
            if program.is_none() {
                *program = compiler.compile(self, body, ranges);
                (compiler.probes <= SPARE_PROBES + rounds).then_some(())?;
            }
            let machine = &mut Machine { sampler: self, registers: &mut registers, out };
            let added = program.as_ref()?.run(machine, round..end, |random, round| {
                for _ in 0..if rounds - round > 1 { idle } else { 0 } {
                    random.below((rounds - round) as u64);
                }
            });
            for (owed, added) in owed.iter_mut().zip(added) {
                if let Some(sum) = owed {
                    let added = added.as_ref()?.range(&registers);
                    *sum = Range::new(sum.low - added.high, sum.high - added.low);
                }
            }
            if round == LEAST_ROUNDS {
                // Growing by doubling would copy the text over and over.
                out.reserve(
                    ((out.len() - first) * 9 / 8).saturating_mul(rounds / round).min(1 << 28),
                );
            }
            round = end;
        }
        Some(())
    }
}

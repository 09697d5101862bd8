//! Writes the long loops of an input straight to text, with the same draws as the sampler's walk.
//!
//! The walk propagates intervals after each value, which costs far more than drawing it. In most
//! loops the outcome follows a simple law: each field's range is fixed, or is an earlier field plus
//! a constant. [`compile`] finds that law by running the solver on a few probes, and makes a
//! [`program`] of it. A sum that the rounds share narrows each round in its own way, so there is a
//! program for each such narrowing.
//!
//! No `require` on their values is evaluated. The walk leaves this course only when one fails, so a draft that the
//! spec accepts is the walk's own input. On anything that it cannot follow, it gives `None`.

mod compile;
mod program;
mod suitable;
mod words;

use caseforge_validators::ir::{Count, Expr, FieldId, Item, Kind, Step, Visitor};
use caseforge_validators::{Spec, write_integers};
use foldhash::{HashMap, HashSet};

use super::{Sampled, Sampler};
use crate::from_spec::intervals::{Domains, Range, Variable};
use crate::from_spec::prepared::Prepared;
use crate::random::Random;
use compile::{Compiler, Piece};
use program::{Machine, Program};
use words::Words;

/// A shorter loop does not repay its compilation.
const LEAST_ROUNDS: usize = if cfg!(test) { 1 } else { 1000 };

/// How many times the solver may run for the programs of one loop, beyond once a round.
const SPARE_PROBES: usize = 5000;

/// With more ways to start a round than this, the programs would hardly be used twice.
const MAX_STARTS: usize = 2000;

/// The loops that have become text in place of values.
#[derive(Default)]
pub(super) struct Drafted {
    texts: Vec<Vec<u8>>,
    pub(super) fields: HashSet<FieldId>,
}

/// How the last step goes straight to the end of the text.
enum Tail<'s> {
    /// One array, with what follows each element.
    Column(FieldId, u8),
    Rounds(Vec<Piece<'s>>),
}

pub(crate) fn draft(spec: &Spec, prepared: &Prepared, random: &mut Random) -> Option<Vec<u8>> {
    let (steps, start) = (&spec.root().steps, random.clone());
    let last = steps.iter().rposition(Step::reads)?;
    let with_tail = tail(spec, prepared, &steps[last]).and_then(|(count, region, tail)| {
        let mut sampler = Sampler::drafting(spec, prepared, random, &steps[..last])?;
        // An earlier array has drawn this one too, as the other half of a graph.
        sampler.columns.iter().all(Option::is_none).then_some(())?;
        let rounds = sampler.count(count).ok().filter(|&rounds| rounds >= LEAST_ROUNDS)?;
        let mut out = sampler.text_of(last)?;
        match tail {
            Tail::Column(field, end) => sampler.write_column(field, rounds, end, &mut out)?,
            Tail::Rounds(body) => {
                _ = Sampler { region, ..sampler }.write_rounds(&body, rounds, false, &mut out)?
            }
        }
        Some(out)
    });
    with_tail.or_else(|| {
        let mut loops = Loops(Vec::new());
        loops.steps(steps);
        loops.0.iter().any(|items| is_draftable(spec, prepared, items)).then_some(())?;
        *random = start;
        Sampler::drafting(spec, prepared, random, steps)?.text_of(steps.len())
    })
}

fn tail<'s>(
    spec: &Spec,
    prepared: &Prepared,
    step: &'s Step,
) -> Option<(&'s Expr, usize, Tail<'s>)> {
    let (count, body) = match step {
        Step::Line(items) if let [Item::Arrays { count, .. }] = &items[..] => (count, Vec::new()),
        Step::Lines { count, items } => (count, Piece::of_line(items)),
        Step::Repeat { count, body, .. } => (count, body.steps.iter().map(Piece::Step).collect()),
        _ => return None,
    };
    let (Count::Exactly(rounds), region) = (count, prepared.model.region_of(count)) else {
        return None;
    };
    let own = &prepared.model.regions[region];
    let tail = match (&body[..], &own.fields[..]) {
        _ if !suitable::is_suitable(spec, prepared, region) => return None,
        _ if !suitable::has_whole_columns(spec, own) && !body.is_empty() => Tail::Rounds(body),
        ([], &[field]) => Tail::Column(field, b' '),
        ([Piece::Item(Item::Field(_)), Piece::EndLine], &[field]) => Tail::Column(field, b'\n'),
        // The walk is as quick on several whole columns, which must be kept anyway.
        _ => return None,
    };
    Some((rounds, region, tail))
}

/// The items of each `lines`.
struct Loops<'s>(Vec<&'s [Item]>);

impl<'s> Visitor<'s> for Loops<'s> {
    fn lines(&mut self, items: &'s [Item]) {
        self.0.push(items);
    }
}

fn is_draftable(spec: &Spec, prepared: &Prepared, items: &[Item]) -> bool {
    let model = &prepared.model;
    let region = Item::fields(items).iter().map(|id| model.fields[id.0].region).min();
    region.is_some_and(|region| {
        !suitable::has_whole_columns(spec, &model.regions[region])
            && suitable::is_suitable(spec, prepared, region)
            && suitable::is_unread(spec, prepared, items)
    })
}

/// The ranges at the start of a round, and its program once it has been needed.
struct Start {
    ranges: Domains,
    program: Option<Program>,
}

impl<'a> Sampler<'a> {
    /// The walk over the spec's first `steps`.
    fn drafting(
        spec: &'a Spec,
        prepared: &'a Prepared,
        random: &'a mut Random,
        steps: &[Step],
    ) -> Option<Self> {
        let mut sampler = Self::new(spec, prepared, random, None);
        sampler.drafted = Some(Drafted::default());
        sampler.ranges.clone_from(&prepared.ranges[..].into());
        sampler.scope.enter(spec.root());
        sampler.steps(steps).ok()?;
        Some(sampler)
    }

    fn text_of(&mut self, steps: usize) -> Option<Vec<u8>> {
        self.spec.write_start(self.scope.record_mut(), steps, self.drafted.take()?.texts).ok()
    }

    /// Whether a draft has a loop as text, so that the work so far is no longer the walk's.
    pub(super) fn has_drafted(&self) -> bool {
        self.drafted.as_ref().is_some_and(|it| !it.texts.is_empty())
    }

    /// In a draft, makes text of a long loop whose values nothing needs. Tells whether it has.
    pub(super) fn draft_lines(
        &mut self,
        count: &Count,
        rounds: usize,
        items: &[Item],
    ) -> Sampled<bool> {
        let region = self.model.region_of(count);
        if self.drafted.is_none()
            || rounds < LEAST_ROUNDS
            || !matches!(count, Count::Exactly(_))
            || self.columns.iter().any(Option::is_some)
            || !is_draftable(self.spec, self.prepared, items)
        {
            return Ok(false);
        }
        let (outside, start, mut text) = (self.region, self.random.clone(), Vec::new());
        self.region = region;
        let used = self.write_rounds(&Piece::of_line(items), rounds, true, &mut text);
        self.region = outside;
        let (Some(used), Some(drafted)) = (used, &mut self.drafted) else {
            *self.random = start;
            return Ok(false);
        };
        drafted.texts.push(text);
        drafted.fields.extend(Item::fields(items));
        self.next_field = Item::fields(items).iter().fold(0, |next, it| next.max(it.0 + 1));
        for (tally, used) in self.model.regions[region].tallies.iter().zip(used) {
            self.set_range(tally.total, used);
        }
        self.propagate().map(|()| true)
    }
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
            && self.spec.field(field).spelling.is_none()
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
    /// If `is_counted`, it gives what the rounds have added to each sum.
    fn write_rounds(
        &mut self,
        body: &[Piece],
        rounds: usize,
        is_counted: bool,
        out: &mut Vec<u8>,
    ) -> Option<Vec<Range>> {
        let (own, solver) = (&self.model.regions[self.region], self.solver());
        let (mut compiler, is_even) = (Compiler::new(self, rounds)?, self.is_even(self.region));
        let mut starts = vec![Start { ranges: self.ranges.clone(), program: None }];
        solver.settle(&mut starts[0].ranges).ok()?;
        let mut narrowed = HashMap::<(usize, Variable, [i128; 2]), usize>::default();
        // What the rounds left must add to each sum; `None` once they cannot fail to.
        let mut owed = Vec::from_iter(own.tallies.iter().map(|it| Some(self.ranges[it.total])));
        let (mut shares, mut registers) = (Vec::new(), vec![0; self.ranges.len() + 1]);
        let mut used = vec![Range::point(0); if is_counted { owed.len() } else { 0 }];
        let (first, mut round) = (out.len(), 0);
        while round < rounds {
            let left = (rounds - round) as i128;
            // Once no sum can fail, a round only spends a draw on each share.
            let is_steady =
                round > LEAST_ROUNDS && used.is_empty() && owed.iter().all(Option::is_none);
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
            let program = program.as_ref()?;
            if let Some(words) = Words::of(program, idle).filter(|_| is_steady) {
                round = words.write(round..end, self.random, out);
            }
            let machine = &mut Machine { sampler: self, registers: &mut registers, out };
            let added = program.run(machine, round..end, |random, round| {
                for _ in 0..if rounds - round > 1 { idle } else { 0 } {
                    random.below((rounds - round) as u64);
                }
            });
            for (used, added) in used.iter_mut().zip(added) {
                *used = used.plus(added.as_ref()?.range(&registers));
            }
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
        Some(used)
    }
}

//! Finds the program of a round by running the solver on probes.
//!
//! A probe gives each field so far a value: an end of its range, or its middle. Where the rules are
//! linear, a range that follows one line on all probes follows it in between too.
//! A field that decides a branch, or occurs in any other rule, gets a program for each of its values.

use caseforge_validators::ir::{Arithmetic, Branch, Comparison, Count, FieldId, Item, Kind, Step};

use super::program::{Column, Draw, Ends, Instruction, Linear, Next, Operation, Program, Word};
use super::suitable::has_whole_columns;
use crate::from_spec::intervals::{Domains, End, Fact, Range, Term, Variable};
use crate::from_spec::sampler::Sampler;

const MAX_CASES: i128 = 32;
const MAX_PROBES_AT_ONCE: usize = 243;
const MAX_PROBES: usize = 1 << 20;

/// What is left of a round.
#[derive(Clone, Copy)]
pub(super) enum Piece<'s> {
    Step(&'s Step),
    Item(&'s Item),
    EndLine,
}

impl<'s> Piece<'s> {
    pub(super) fn of_line(items: &'s [Item]) -> Vec<Self> {
        items.iter().map(Self::Item).chain([Self::EndLine]).collect()
    }
}

pub(super) struct Compiler {
    /// For each variable: how many rules read it, and whether it needs a program for each value.
    readers: Vec<usize>,
    is_switched: Vec<bool>,
    rounds: usize,
    /// How often the solver has run.
    pub(super) probes: usize,
}

/// Marks the variables in which a term is not linear. A fixed factor counts as linear only in a
/// size: elsewhere its rounding could hide a bend between the probes.
struct Marker<'m> {
    ranges: &'m [Range],
    is_size: bool,
    marks: Vec<bool>,
}

impl Marker<'_> {
    fn term(&mut self, term: &Term) {
        let is_fixed = |factor: &Term| factor.range(self.ranges).value().is_some();
        match term {
            Term::Constant(_) | Term::Within(_) | Term::Variable(_) => {}
            Term::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, pair) => {
                pair.iter().for_each(|term| self.term(term))
            }
            Term::Arithmetic(Arithmetic::Multiply, pair)
                if self.is_size && pair.iter().any(is_fixed) =>
            {
                pair.iter().for_each(|term| self.term(term))
            }
            &(Term::Choices(variable) | Term::Points(_, variable)) => self.marks[variable] = true,
            _ => term.each_variable(&[], &mut |variable| self.marks[variable] = true),
        }
    }

    /// A disjunction is some exceptions, and then what holds without them.
    fn fact(&mut self, fact: &Fact) {
        match fact {
            Fact::Compare(Comparison::Unequal, ..) => self.all(fact),
            Fact::Compare(_, left, right) => [left, right].into_iter().for_each(|it| self.term(it)),
            Fact::All(facts) => facts.iter().for_each(|fact| self.fact(fact)),
            Fact::Any(facts) => {
                let Some((last, exceptions)) = facts.split_last() else { return };
                exceptions
                    .iter()
                    .filter(|it| it.is_possible(self.ranges))
                    .for_each(|it| self.all(it));
                self.fact(last);
            }
        }
    }

    fn all(&mut self, fact: &Fact) {
        fact.each_variable(&[], &mut |variable| self.marks[variable] = true);
    }
}

impl Compiler {
    pub(super) fn new(sampler: &Sampler, rounds: usize) -> Option<Self> {
        let Sampler { model, ranges, .. } = sampler;
        let own = &model.regions[sampler.region];
        let mut readers = vec![0; ranges.len()];
        let mut marker = Marker { ranges, is_size: false, marks: vec![false; ranges.len()] };
        let bounds_index = |fact: &Fact| {
            let is_own = |last: &Fact| {
                let mut all = model.regions.iter();
                all.any(|it| *last == Term::Variable(it.index).at_most(it.count.clone()))
            };
            is_own(fact) || matches!(fact, Fact::Any(facts) if facts.last().is_some_and(is_own))
        };
        for rule in
            own.active.iter().map(|&rule| &model.rules[rule]).filter(|it| !bounds_index(&it.fact))
        {
            rule.fact.each_variable(&[], &mut |variable| readers[variable] += 1);
            marker.is_size = rule.source.is_none();
            marker.fact(&rule.fact);
        }
        marker.is_size = true;
        for inner in model.regions.iter().filter(|it| it.parent == Some(sampler.region)) {
            inner.count.each_variable(&[], &mut |variable| readers[variable] += 1);
            marker.term(&inner.count);
        }
        for (taken, _) in own.fields.iter().flat_map(|field| &model.fields[field.0].branches) {
            marker.all(taken);
        }
        let is_switched = marker.marks;
        own.tallies.iter().for_each(|tally| readers[tally.each] += 1);
        let can_switch = |variable: Variable| {
            ranges[variable].value().is_some()
                || own.fields.contains(&FieldId(variable))
                || own.tallies.iter().any(|tally| tally.each == variable)
        };
        (0..ranges.len())
            .all(|variable| !is_switched[variable] || can_switch(variable))
            .then_some(Self { readers, is_switched, rounds, probes: 0 })
    }

    pub(super) fn compile(
        &mut self,
        sampler: &Sampler,
        body: &[Piece],
        start: &Domains,
    ) -> Option<Program> {
        let index = sampler.model.regions[sampler.region].index;
        let mut path = Path {
            compiler: self,
            sampler,
            probes: vec![start.clone()],
            drawn: Vec::new(),
            depth: 0,
        };
        let rounds = Range::new(1, path.compiler.rounds as i128);
        (start[index].meet(rounds) == rounds).then_some(())?;
        path.spread(index, |_| rounds)?;
        path.rest(body.iter().rev().map(|&piece| (piece, 0)).collect(), Vec::new())
    }
}

/// One way through the switches of a round.
struct Path<'p, 'a> {
    compiler: &'p mut Compiler,
    sampler: &'p Sampler<'a>,
    probes: Vec<Domains>,
    /// The variables that differ among the probes.
    drawn: Vec<Variable>,
    /// How many branches are around the piece at hand.
    depth: usize,
}

/// The next piece is the last, and each comes with its depth.
type Pieces<'s> = Vec<(Piece<'s>, usize)>;

impl Path<'_, '_> {
    fn rest<'s>(
        &mut self,
        mut pieces: Pieces<'s>,
        mut instructions: Vec<Instruction>,
    ) -> Option<Program> {
        while let Some((piece, depth)) = pieces.pop() {
            self.depth = depth;
            let mut push = |inner: Vec<Piece<'s>>, depth| {
                pieces.extend(inner.into_iter().rev().map(|it| (it, depth)))
            };
            match piece {
                Piece::EndLine => match instructions.last_mut().filter(|it| !it.ends_line) {
                    Some(last) => last.ends_line = true,
                    None => instructions.push(Instruction {
                        operation: Operation::Word(Word::new("")),
                        ends_line: true,
                    }),
                },
                Piece::Step(Step::Line(items)) => push(Piece::of_line(items), depth),
                Piece::Step(Step::If(branch)) => {
                    let first = |step: &Step| {
                        if let Step::Line(items) = step { first_field(items) } else { None }
                    };
                    let arm = self.taken(branch, |steps| steps.iter().find_map(first))?;
                    push(arm.iter().map(Piece::Step).collect(), depth + 1);
                }
                Piece::Item(Item::If(branch)) => push(
                    self.taken(branch, first_field)?.iter().map(Piece::Item).collect(),
                    depth + 1,
                ),
                Piece::Step(Step::Lines { count, items }) => {
                    let field = |item: &Item| {
                        if let Item::Field(field) = item { Some(*field) } else { None }
                    };
                    let fields: Vec<_> = items.iter().map(field).collect::<Option<_>>()?;
                    instructions.push(self.columns(count, &fields, true)?.into());
                }
                Piece::Item(Item::Arrays { count, fields }) => {
                    instructions.push(self.columns(count, fields, false)?.into())
                }
                Piece::Item(Item::Literal(text)) => {
                    instructions.push(Operation::Word(Word::new(text)).into())
                }
                Piece::Item(&Item::Field(field)) => {
                    let (mut operation, ends) = self.token(field)?;
                    if let Some(spelling) = &self.sampler.spec.field(field).spelling {
                        operation = Operation::Spelt(Box::new((*spelling.clone(), operation)));
                    }
                    instructions.push(operation.into());
                    let Some(ends) = ends else { continue };
                    if self.compiler.is_switched[field.0] {
                        return Some(Program {
                            instructions,
                            next: self.switch(field.0, ends, &pieces)?,
                        });
                    }
                    self.spread(field.0, |probe| range_on(ends, probe))?;
                }
                Piece::Step(Step::Require(_)) | Piece::Item(Item::Require(_)) => {}
                Piece::Step(Step::Grid { .. } | Step::Repeat { .. } | Step::Do(_))
                | Piece::Item(Item::Do(_)) => {
                    return None;
                }
            }
        }
        let tallies = &self.sampler.model.regions[self.sampler.region].tallies;
        let added = tallies.iter().map(|tally| self.ends(|probe| Some(probe[tally.each])));
        Some(Program { instructions, next: Next::Finish(added.collect()) })
    }

    /// The arm that every probe takes. The model knows a branch by the fields in it.
    fn taken<'s, T>(
        &self,
        branch: &'s Branch<T>,
        first: impl Fn(&[T]) -> Option<FieldId>,
    ) -> Option<&'s [T]> {
        let arms = [&branch.then[..], &branch.otherwise];
        let side = (0..2).find(|&side| first(arms[side]).is_some())?;
        let (taken, skipped) =
            self.sampler.model.fields[first(arms[side])?.0].branches.get(self.depth)?;
        let never = |fact: &Fact| self.probes.iter().all(|probe| !fact.is_possible(probe));
        (never(skipped) != never(taken)).then(|| arms[side ^ usize::from(never(taken))])
    }

    /// Draws and writes a field. Gives the range of its variable, if it has one.
    fn token(&mut self, field: FieldId) -> Option<(Operation, Option<Ends>)> {
        let Sampler { spec, prepared, model, region, .. } = *self.sampler;
        let (steer, variable) = (prepared.steer(field), field.0);
        let kind = &spec.field(field).kind;
        if let Kind::Real { range, decimals } = kind {
            let (places, units) = self.sampler.real_ranges(field, range, decimals).ok()?;
            let fits =
                |it: Range| (!it.is_empty() && it.meet(Range::WORD) == it).then(|| it.ends());
            let units = (places.low..=places.high).map(|places| fits(units(places as u32)));
            let units = units.collect::<Option<_>>()?;
            return Some((Operation::Real { fewest: places.low as i64, units }, None));
        }
        // The walk would first make room for a later `min` or `max`.
        let makes_room =
            steer.range.is_none() && prepared.pins(region, Some(field)).next().is_some();
        let ends = self.ends(|probe| match steer.end {
            Some(end) => {
                Some(self.sampler.solver().extreme(probe, variable, Range::ANY, end)?[variable])
            }
            None => Some(probe[variable]).filter(|range| !makes_room || range.value().is_some()),
        })?;
        let is_sized = prepared.steering.size.is_some() && model.fields[variable].is_size;
        let is_uniform = steer.range.is_some() || !model.regions[region].is_block && !is_sized;
        let draw = Draw { field, ends, is_uniform };
        let operation = match kind {
            Kind::Word(words) => Operation::Choice {
                place: draw,
                words: words.iter().map(|it| Word::new(it)).collect(),
            },
            Kind::Text { .. } => Operation::Letters {
                length: draw,
                letters: prepared.strings[variable].letters.clone(),
            },
            _ => Operation::Integer(draw),
        };
        Some((operation, Some(ends)))
    }

    fn columns(&self, count: &Count, fields: &[FieldId], ends_lines: bool) -> Option<Operation> {
        let Sampler { spec, prepared, model, .. } = *self.sampler;
        let inner = &model.regions[model.region_of(count)];
        let is_plain =
            matches!(count, Count::Exactly(_)) && !fields.is_empty() && inner.tallies.is_empty();
        (is_plain && has_whole_columns(spec, inner)).then_some(())?;
        let rows = self.line(|probe| inner.count.range(probe).value().filter(|&rows| rows >= 0))?;
        let column = |&field: &FieldId| {
            let (Kind::Int(_), None) = (&spec.field(field).kind, &spec.field(field).spelling)
            else {
                return None;
            };
            // Its bounds may be excused where there are no rows.
            let is_bounded = |probe: &Domains| inner.skips.iter().all(|it| !it.is_possible(probe));
            let is_free =
                model.fields[field.0].bounds.is_empty() && self.compiler.readers[field.0] == 0;
            let Ends([low, high]) =
                self.ends(|probe| (is_free || is_bounded(probe)).then(|| probe[field.0]))?;
            let end = prepared.steer(field).end;
            let ends = Ends([if end == Some(End::Max) { high } else { low }, high]);
            Some(Column { ends, is_drawn: end.is_none() })
        };
        Some(Operation::Columns {
            rows,
            columns: fields.iter().map(column).collect::<Option<_>>()?,
            ends_lines,
        })
    }

    /// Replaces each probe by those that put `variable` at the ends and the middle of its range.
    fn spread(&mut self, variable: Variable, range: impl Fn(&Domains) -> Range) -> Option<()> {
        if self.compiler.readers[variable] == 0 {
            return Some(());
        }
        let mut spread = Vec::new();
        for probe in &self.probes {
            let Range { low, high } = range(probe);
            let mut values = vec![low, low.midpoint(high), high];
            values.dedup();
            for value in values {
                spread.push(self.compiler.fixed(self.sampler, probe, variable, value)?);
            }
        }
        self.drawn.push(variable);
        self.probes = spread;
        (self.probes.len() <= MAX_PROBES_AT_ONCE).then_some(())
    }

    fn switch(
        &mut self,
        variable: Variable,
        Ends([low, high]): Ends,
        pieces: &Pieces,
    ) -> Option<Next> {
        let values = Range::new(low.offset.into(), high.offset.into());
        (low.factor == 0 && high.factor == 0 && values.width() <= MAX_CASES).then_some(())?;
        let case = |value| {
            let fixed = self
                .probes
                .iter()
                .map(|probe| self.compiler.fixed(self.sampler, probe, variable, value));
            let (probes, drawn) = (fixed.collect::<Option<_>>()?, self.drawn.clone());
            Path { compiler: self.compiler, sampler: self.sampler, probes, drawn, depth: 0 }
                .rest(pieces.clone(), Vec::new())
        };
        let cases = (values.low..=values.high).map(case).collect::<Option<_>>()?;
        Some(Next::Switch { variable, first: low.offset, cases })
    }

    fn ends(&self, range: impl Fn(&Domains) -> Option<Range>) -> Option<Ends> {
        let low = self.line(|probe| Some(range(probe)?.low))?;
        Some(Ends([low, self.line(|probe| Some(range(probe)?.high))?]))
    }

    /// The line over one drawn variable on which a value lies in every probe.
    fn line(&self, value: impl Fn(&Domains) -> Option<i128>) -> Option<Linear> {
        let values: Vec<_> = self
            .probes
            .iter()
            .map(|it| value(it).filter(|&it| Range::WORD.contains(it)))
            .collect::<Option<_>>()?;
        let Some(other) = values.iter().position(|&it| it != values[0]) else {
            return Some(Linear { variable: 0, factor: 0, offset: values[0] as i64 });
        };
        self.drawn.iter().find_map(|&variable| {
            let at = |probe: usize| self.probes[probe][variable].low;
            let factor =
                i64::try_from((values[other] - values[0]).checked_div(at(other) - at(0))?).ok()?;
            let offset = i64::try_from(values[0] - i128::from(factor) * at(0)).ok()?;
            let is_on =
                |probe: usize| values[probe] == i128::from(factor) * at(probe) + i128::from(offset);
            (0..values.len()).all(is_on).then_some(Linear { variable, factor, offset })
        })
    }
}

impl Compiler {
    fn fixed(
        &mut self,
        sampler: &Sampler,
        probe: &Domains,
        variable: Variable,
        value: i128,
    ) -> Option<Domains> {
        let mut probe = probe.clone();
        self.probes += 1;
        (self.probes < MAX_PROBES
            && sampler.solver().assume(&mut probe, variable, Range::point(value)))
        .then_some(probe)
    }
}

fn range_on(Ends(ends): Ends, probe: &Domains) -> Range {
    let [low, high] =
        ends.map(|it| i128::from(it.factor) * probe[it.variable].low + i128::from(it.offset));
    Range::new(low, high)
}

/// One that lies in no further branch or loop.
fn first_field(items: &[Item]) -> Option<FieldId> {
    items.iter().find_map(|item| if let Item::Field(field) = item { Some(*field) } else { None })
}

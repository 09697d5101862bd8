//! Walks a spec and samples one input, with bounded backtracking.

mod cells;
mod columns;
mod distinct;
mod failure;
mod flat;
mod loops;
mod outlook;
mod planting;
mod relations;
mod relearn;
mod requirements;
mod sentinels;
mod streaks;
mod structures;
mod tokens;

use std::rc::Rc;

use caseforge_validators::ir::{Block, Count, Expr, FieldId, Item, MAX_STEPS, Scope, Step};
use caseforge_validators::{Record, Spec, Value};

use super::intervals::{Domains, Range, Solver, Variable};
use super::model::{Model, ROOT};
use super::prepared::{Prepared, SIZE_LIMIT};
use super::repair::{Frame, Freedom, Part};
use crate::RequestError;
use crate::random::Random;
pub(super) use cells::pack;
use failure::{Failure, Sampled, Unmet};
pub(super) use flat::draft;

/// Work is counted in integers of a plain array. A value chosen by the rules costs this many.
const CHOICE_WORK: u64 = 60;
/// And a step of a condition this many.
const STEP_WORK: u64 = 6;
/// What it weighs against an allowance: `gen` evaluates each condition once more, to validate.
const STEP_EFFORT: u64 = 2 * STEP_WORK;
/// The backtracking budget: a constant, plus a multiple of the largest partial input so far.
const SPARE_WORK: u64 = 1_000_000;
const SPARE_TIMES: u64 = 20;
/// The same for repairs.
const SPARE_REPAIR_WORK: u64 = 4_000_000;
const SPARE_REPAIR_TIMES: u64 = 400;
const MAX_WASTE: u64 = 500_000_000;

struct Sampler<'a> {
    spec: &'a Spec,
    prepared: &'a Prepared,
    model: &'a Model,
    random: &'a mut Random,
    scope: Scope<'a>,
    region: usize,
    /// A region, and its rules with the case of a disjunction that this line takes.
    case: Option<(usize, &'a [usize])>,
    ranges: Domains,
    /// Buffers that are not in use, so that a line or a round allocates only its values.
    spare_ranges: Vec<Domains>,
    spare_marks: Vec<Vec<Checkpoint>>,
    /// Columns that were sampled ahead of their loop.
    columns: Vec<Option<Vec<i64>>>,
    /// The columns of a loop while they are sampled, from which later ones may be made.
    ahead: Vec<(FieldId, Vec<i64>)>,
    /// Under `.seed`: what each field's random source starts from, and how often it has started.
    seed: Option<u64>,
    draws: Vec<u64>,
    /// The effort after which it stops, without changing what it does until then.
    allowance: Option<u64>,
    /// The effort that `work` and `waste` do not count, or no longer.
    spent: u64,
    /// For each field, whether its `ensures` hold by construction and need no evaluation.
    is_ensured: Vec<bool>,
    /// The id after that of the latest field.
    next_field: usize,
    /// Whether the finished input must be written and read back to be sure that it is valid.
    needs_check: bool,
    /// Whether some graph had no path that a `reaches` asks for.
    lacked_path: bool,
    plants_paths: bool,
    /// Whether a draw that fails a requirement is repaired before it is drawn again.
    repairs: bool,
    /// By the address of their requirements.
    freedoms: foldhash::HashMap<usize, Rc<Freedom>>,
    /// How often a statement has changed the values of earlier ones.
    revisions: usize,
    streak: streaks::Streak,
    /// Only in a draft.
    drafted: Option<flat::Drafted>,
    /// Why no draw can work, once that is certain.
    impossible: Option<String>,
    /// Restarts so far. After two, earlier fields stop reserving room for a later `min` or `max`.
    restarts: usize,
    /// How often each field has, in this round, duplicated an earlier row or matched a sentinel.
    clashes: Vec<u32>,
    work: u64,
    /// The number of values so far. A letter or a cell counts as one.
    held: i128,
    peak_work: u64,
    waste: u64,
}

/// The state to restore when backtracking.
struct Checkpoint {
    ranges: Domains,
    next_field: usize,
    filled: usize,
    states: usize,
    work: u64,
    held: i128,
}

pub(super) fn input(
    spec: &Spec,
    prepared: &Prepared,
    random: &mut Random,
) -> Result<Record, RequestError> {
    input_within(spec, prepared, random, None).0
}

/// Also gives the effort that it took, in units of work.
pub(super) fn input_within(
    spec: &Spec,
    prepared: &Prepared,
    random: &mut Random,
    allowance: Option<u64>,
) -> (Result<Record, RequestError>, u64) {
    if prepared.steering.exhaust == Some(true) {
        return super::exhaust::smallest_rounds(spec, prepared);
    }
    let mut sampler = Sampler::new(spec, prepared, random, allowance);
    let record = sampler.input().map(|it| super::rescale::apply(spec, &prepared.steering, it));
    (record, sampler.effort())
}

fn has_repeat(step: &Step) -> bool {
    match step {
        Step::If(branch) => branch.then.iter().chain(&branch.otherwise).any(has_repeat),
        _ => matches!(step, Step::Repeat { .. }),
    }
}

impl<'a> Sampler<'a> {
    fn new(
        spec: &'a Spec,
        prepared: &'a Prepared,
        random: &'a mut Random,
        allowance: Option<u64>,
    ) -> Self {
        let (fields, seed) = (spec.fields().len(), prepared.steering.seed.map(|()| random.word()));
        Self {
            spec,
            prepared,
            model: &prepared.model,
            random,
            scope: Scope::new(spec),
            region: ROOT,
            case: None,
            ranges: Domains::default(),
            spare_ranges: Vec::new(),
            spare_marks: Vec::new(),
            columns: vec![None; fields],
            ahead: Vec::new(),
            seed,
            draws: vec![0; fields],
            allowance,
            spent: 0,
            is_ensured: vec![false; fields],
            next_field: 0,
            needs_check: false,
            lacked_path: false,
            plants_paths: prepared.repairs == Some(true),
            repairs: prepared.repairs == Some(true),
            freedoms: foldhash::HashMap::default(),
            revisions: 0,
            streak: streaks::Streak::default(),
            drafted: None,
            impossible: None,
            restarts: 0,
            clashes: vec![0; fields],
            work: 0,
            held: 0,
            peak_work: 0,
            waste: 0,
        }
    }

    fn input(&mut self) -> Result<Record, RequestError> {
        loop {
            self.scope = Scope::new(self.spec);
            self.scope.steps().set(self.steps_withheld());
            self.ranges = Domains::from(&self.prepared.ranges[..]);
            (self.next_field, self.held) = (0, 0);
            let failure = match self.block(self.spec.root()).and_then(|it| self.read_back(it)) {
                Ok(record) => return Ok(record),
                Err(failure) => failure,
            };
            if let Some(reason) = self.impossible.take() {
                return Err(RequestError(reason));
            }
            self.restarts += 1;
            let goes_on = self.discard_since(0);
            self.spent = self.effort() - self.waste;
            self.scope.steps().set(0);
            if goes_on {
                continue;
            }
            // Rejection sampling is unbiased, so paths are planted only once it has failed.
            if !self.is_allowed() {
                return Err(RequestError(
                    "it takes more work than a default plan gives one case".into(),
                ));
            }
            if self.lacked_path && !self.plants_paths {
                self.plants_paths = true;
            } else if let Some(other) = self.prepared.for_repairs.as_deref() {
                (self.prepared, self.model) = (other, &other.model);
                (self.repairs, self.plants_paths, self.restarts) = (true, true, 0);
            } else if self.prepared.repairs.is_none() && !self.repairs && self.held <= SIZE_LIMIT {
                (self.repairs, self.plants_paths, self.restarts) = (true, true, 0);
            } else {
                return Err(failure.what.gave_up(self.spec));
            }
            self.spent += std::mem::take(&mut self.waste);
        }
    }

    /// An allowance takes steps off the spec's own limit.
    fn steps_withheld(&self) -> u64 {
        self.allowance.map_or(0, |allowance| MAX_STEPS.saturating_sub(allowance / STEP_EFFORT))
    }

    fn effort(&self) -> u64 {
        let steps = self.scope.steps().get().min(MAX_STEPS).saturating_sub(self.steps_withheld());
        self.spent + self.work + self.waste + STEP_EFFORT * steps
    }

    fn solver(&self) -> Solver<'a> {
        let own = self.model.solver(self.region);
        let case = self.case.filter(|case| case.0 == self.region);
        case.map_or(own, |(_, active)| Solver { active, ..own })
    }

    fn propagate(&mut self) -> Sampled {
        self.solver().settle(&mut self.ranges).map_err(Failure::rule)
    }

    /// A copy of the ranges, to be given to `spare_ranges` after use.
    fn copy_ranges(&mut self) -> Domains {
        let mut copy = self.spare_ranges.pop().unwrap_or_default();
        copy.clone_from(&self.ranges);
        copy
    }

    fn set_range(&mut self, variable: Variable, range: Range) {
        self.ranges.set(variable, range, &self.model.watchers);
    }

    /// Fixes a variable to its actual value, even outside its interval.
    fn learn(&mut self, variable: Variable, value: i128) {
        self.set_range(variable, Range::point(value));
    }

    fn budget(&self) -> u64 {
        MAX_WASTE.min(match self.repairs {
            true => SPARE_REPAIR_WORK + SPARE_REPAIR_TIMES * self.peak_work.max(self.work),
            false => SPARE_WORK + SPARE_TIMES * self.peak_work,
        })
    }

    /// Charges the work since `start` to the backtracking budget, and tells whether any is left.
    fn discard_since(&mut self, start: u64) -> bool {
        self.peak_work = self.peak_work.max(self.work);
        self.waste += self.work.saturating_sub(start) + CHOICE_WORK;
        self.work = start;

        // Another try at an input that has outgrown the limit would cost as much again.
        self.held <= SIZE_LIMIT
            && self.waste < self.budget()
            && (self.prepared.repairs.is_some() || self.repairs || !self.streak.is_over())
            && self.impossible.is_none()
            && !self.has_drafted()
            && self.is_allowed()
    }

    fn is_allowed(&self) -> bool {
        self.allowance.is_none_or(|allowance| self.effort() <= allowance)
    }

    fn read_back(&self, record: Record) -> Sampled<Record> {
        if !self.needs_check {
            return Ok(record);
        }
        let mut bytes = Vec::new();
        self.spec.write(&record, &mut bytes).map_err(|error| Failure::other(error.to_string()))?;
        match self.spec.read(&bytes) {
            Ok(read) if read == record => Ok(record),
            Ok(_) => Err(Failure::other("keeping a loop from ending early".into())),
            Err(fault) => Err(Failure::other(format!("a valid input ({})", fault.message))),
        }
    }

    fn block(&mut self, block: &Block) -> Sampled<Record> {
        self.spent += 4 * CHOICE_WORK;
        self.scope.enter(block);
        let outcome = self.steps(&block.steps).and_then(|()| self.relate_back());
        let record = self.scope.leave();
        outcome.map(|()| record.into_owned())
    }

    fn steps(&mut self, steps: &[Step]) -> Sampled {
        let mut marks = self.spare_marks.pop().unwrap_or_default();
        let outcome = self.backtrack(steps, &mut marks);
        self.spare_ranges.extend(marks.drain(..).map(|mark| mark.ranges));
        self.spare_marks.push(marks);
        outcome
    }

    /// After a failure it goes back to the field at fault, and every third time to the start.
    fn backtrack(&mut self, steps: &[Step], marks: &mut Vec<Checkpoint>) -> Sampled {
        let (mut failures, mut first, mut settled) = (0, 0, 0);
        while let Some(step) = steps.get(marks.len()) {
            let filled =
                self.scope.record_mut().iter().rposition(|value| !matches!(value, Value::Absent));
            let filled = filled.map_or(0, |last| last + 1);
            marks.push(Checkpoint {
                ranges: self.copy_ranges(),
                next_field: self.next_field,
                filled,
                states: self.scope.mark(),
                work: self.work,
                held: self.held,
            });
            // A repair does not reach into a `repeat`, nor past one.
            let (so_far, later) = steps.split_at(marks.len());

            let (start, revisions) = (&marks[first], self.revisions);
            let part = Part::Steps(&so_far[first..]);
            let outcome = self.step(
                step,
                (so_far, later),
                Frame { part, ranges: &start.ranges, mark: start.states, is_retry: false },
            );
            if self.repairs && self.revisions != revisions && !step.reads() {
                settled = marks.len();
            }
            let Err(failure) = outcome else {
                first = if has_repeat(step) { marks.len() } else { first };
                continue;
            };
            failures += 1;
            let declares =
                |field: FieldId| marks.iter().rposition(|mark| mark.next_field <= field.0);
            let back = match failure.field.map(declares) {
                _ if failures % 3 == 0 => 0,
                Some(step) => step.unwrap_or(0),
                None => marks.len() - 1,
            };
            // The checkpoints before a repair no longer fit the values.
            let back = if back < settled { 0 } else { back };
            let drawn = steps[..=back].iter().rposition(Step::reads).filter(|_| self.repairs);
            let back = drawn.filter(|&drawn| drawn >= settled).unwrap_or(back);
            settled = settled.min(back);
            first = steps[..back].iter().rposition(has_repeat).map_or(0, |last| last + 1);
            let Some(mark) = marks
                .drain(back..)
                .next()
                .filter(|mark| self.discard_since(mark.work) && failures < 15)
            else {
                return Err(failure);
            };
            self.scope.record_mut()[mark.filled..].fill(Value::Absent);
            self.scope.roll_back(mark.states);
            (self.ranges, self.next_field, self.held) = (mark.ranges, mark.next_field, mark.held);
        }
        Ok(())
    }

    /// `so_far` ends with this step.
    fn step(&mut self, step: &Step, (so_far, later): (&[Step], &[Step]), frame: Frame) -> Sampled {
        match step {
            Step::Line(items) => self.line(items),
            Step::Lines { count, items } => self.lines(count, items, later),
            Step::Grid { field, rows, columns } => {
                let size = (self.count(rows)?, self.count(columns)?);
                self.grid(*field, size)
            }
            Step::Repeat { slot, count, body } => self.repeat(*slot, count, body),
            Step::If(branch) if self.repairs && !step.reads() => {
                let arm = self.scope.taken(branch)?;
                arm.iter().try_for_each(|inner| self.step(inner, (arm, &[]), frame))
            }
            Step::If(branch) => self.steps(self.scope.taken(branch)?),
            Step::Do(action) => Ok(self.scope.apply(action)?),
            Step::Require(requirement) => self.statement(requirement, so_far, frame),
        }
    }

    /// Without a frame, nothing is repaired.
    fn items(&mut self, items: &[Item], frame: Option<Frame>) -> Sampled {
        items.iter().try_for_each(|item| match item {
            Item::Literal(_) => Ok(()),
            Item::Field(field) => self.token(*field).map(|value| self.scope.put(*field, value)),
            Item::Arrays { count, fields } => self.arrays(count, fields),
            Item::If(branch) => self.items(self.scope.taken(branch)?, frame),
            Item::Require(requirement) => match (self.require(requirement), frame) {
                (Err(failure), Some(frame)) => self.repair(requirement, frame, failure),
                (outcome, _) => outcome,
            },
            Item::Do(action) => {
                self.work += CHOICE_WORK;
                Ok(self.scope.apply(action)?)
            }
        })
    }

    /// A count that the model cannot bound may be too large.
    fn count(&mut self, expr: &Expr) -> Sampled<usize> {
        let count = self.scope.count(expr)?;
        self.afford(count as i128)?;
        Ok(count)
    }

    /// Counts values against the size limit. Counts outside the model may each be small, and multiply.
    fn hold(&mut self, values: i128) -> Sampled {
        self.afford(values)?;
        self.held += values;
        self.afford(0)
    }

    fn afford(&self, values: i128) -> Sampled {
        let is_within = values <= self.prepared.ranges[self.model.size].high
            && self.held <= SIZE_LIMIT
            && self.work < 20 * MAX_WASTE
            && self.is_allowed();
        if is_within { Ok(()) } else { Err(Failure::new(Unmet::Rule(None))) }
    }

    /// How many rounds a loop gets.
    fn rounds(&mut self, count: &Count) -> Sampled<usize> {
        match count {
            Count::Exactly(expr) => self.count(expr),
            Count::Until { field, .. } => {
                self.needs_check = true;
                let value = self.token(*field)?;
                self.scope.put(*field, value);
                Ok(self.ranges[field.0].low as usize)
            }
        }
    }
}

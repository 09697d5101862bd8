//! Walks a spec and draws one input, going back a bounded number of times where it gets stuck.

mod cells;
mod columns;
mod loops;
mod mend;
mod sentinels;
mod structures;
mod tokens;

use caseforge_validators::ir::{
    Block, Count, Expr, FieldId, Item, Requirement, Scope, Span, Step, Undefined,
};
use caseforge_validators::{Record, Spec, Value};

use super::logic::{Range, Rule, Solver, Variable};
use super::model::{Model, ROOT};
use super::prepared::{Prepared, SIZE_LIMIT, blame};
use crate::RequestError;
use crate::random::Random;
pub(super) use tokens::constant_real;

/// Work is counted in integers of a plain array. A value chosen by the rules costs this many.
const CHOICE_WORK: u64 = 60;
/// The work that may be thrown away: so much, and so many times the most that ever stood.
const SPARE_WORK: u64 = 1_000_000;
const SPARE_TIMES: u64 = 20;
const MAX_WASTE: u64 = 500_000_000;

/// Why a try has failed.
struct Stuck {
    what: Unmet,
    /// The field that is most worth drawing again.
    field: Option<FieldId>,
}

enum Unmet {
    Rule(Option<Span>),
    Requirement(Span, Option<String>),
    Sentinel,
    Other(String),
}

type Drawn<T = ()> = Result<T, Box<Stuck>>;

impl Stuck {
    fn other(what: String) -> Box<Self> {
        Box::new(Self { what: Unmet::Other(what), field: None })
    }

    fn rule(rule: &Rule) -> Box<Self> {
        Box::new(Self { what: Unmet::Rule(rule.source.clone()), field: None })
    }

    fn span(span: Span) -> Box<Self> {
        Box::new(Self { what: Unmet::Rule(Some(span)), field: None })
    }
}

impl From<Box<Undefined>> for Box<Stuck> {
    fn from(undefined: Box<Undefined>) -> Self {
        let what = Unmet::Requirement(undefined.span, Some(format!("it {}", undefined.reason)));
        Box::new(Stuck { what, field: undefined.field })
    }
}

struct Drawer<'a> {
    spec: &'a Spec,
    prepared: &'a Prepared,
    model: &'a Model,
    random: &'a mut Random,
    scope: Scope<'a>,
    region: usize,
    ranges: Vec<Range>,
    /// Columns that were drawn ahead of their loop.
    columns: Vec<Option<Vec<i64>>>,
    /// For each field, whether it stands as it was drawn, with all that it ensures.
    is_ensured: Vec<bool>,
    /// The id after that of the latest field.
    next_field: usize,
    /// Whether the walk has done something that only reading the input back can vouch for.
    needs_reading: bool,
    /// Whether some graph had no path that a `reaches` asks for.
    lacked_path: bool,
    plants_paths: bool,
    /// How often a block has started over. From the second time, ends are no longer made room for.
    restarts: usize,
    /// How often each field has, in this round, repeated an earlier row or spelled a sentinel.
    clashes: Vec<u32>,
    work: u64,
    /// The values that stand, a letter or a cell each counting as one.
    held: i128,
    peak_work: u64,
    waste: u64,
}

/// A point in a block to go back to.
struct Mark {
    ranges: Vec<Range>,
    next_field: usize,
    filled: usize,
    work: u64,
    held: i128,
}

pub(super) fn input(
    spec: &Spec,
    prepared: &Prepared,
    random: &mut Random,
) -> Result<Record, RequestError> {
    let fields = spec.fields().len();
    let mut drawer = Drawer {
        spec,
        prepared,
        model: &prepared.model,
        random,
        scope: Scope::new(spec),
        region: ROOT,
        ranges: Vec::new(),
        columns: vec![None; fields],
        is_ensured: vec![false; fields],
        next_field: 0,
        needs_reading: false,
        lacked_path: false,
        plants_paths: false,
        restarts: 0,
        clashes: vec![0; fields],
        work: 0,
        held: 0,
        peak_work: 0,
        waste: 0,
    };
    loop {
        drawer.scope = Scope::new(spec);
        drawer.ranges.clone_from(&prepared.ranges);
        (drawer.next_field, drawer.held) = (0, 0);
        let stuck = match drawer.block(spec.root()).and_then(|record| drawer.read_back(record)) {
            Ok(record) => return Ok(record),
            Err(stuck) => stuck,
        };
        drawer.restarts += 1;
        if !drawer.discard_since(0) {
            // Rejection sampling is unbiased, so paths are planted only once it has failed.
            if drawer.lacked_path && !drawer.plants_paths {
                (drawer.plants_paths, drawer.waste) = (true, 0);
                continue;
            }
            let what = match stuck.what {
                Unmet::Rule(source) => blame(spec, source.as_ref()),
                Unmet::Requirement(span, None) => blame(spec, Some(&span)),
                Unmet::Requirement(span, Some(message)) => format!(
                    "{} ({})",
                    blame(spec, Some(&span)),
                    caseforge_validators::printable(message.as_bytes())
                ),
                Unmet::Sentinel => "keeping a loop from spelling its own end".into(),
                Unmet::Other(what) => what,
            };
            return Err(RequestError(format!(
                "gave up on {what} after many tries; steer its fields to values that meet it, or write a generator"
            )));
        }
    }
}

impl<'a> Drawer<'a> {
    fn solver(&self) -> Solver<'a> {
        self.model.solver(self.region)
    }

    fn settle(&mut self) -> Drawn {
        self.solver().settle(&mut self.ranges).map_err(Stuck::rule)
    }

    /// Records what a variable has turned out to be, whatever was hoped for.
    fn learn(&mut self, variable: Variable, value: i128) {
        self.ranges[variable] = Range::point(value);
    }

    /// Gives up the work since `start`, and tells whether there is any left for another try.
    fn discard_since(&mut self, start: u64) -> bool {
        self.peak_work = self.peak_work.max(self.work);
        self.waste += self.work.saturating_sub(start) + CHOICE_WORK;
        self.work = start;
        // Another try at an input that has outgrown the limit would cost as much again.
        self.held <= SIZE_LIMIT
            && self.waste < MAX_WASTE.min(SPARE_WORK + SPARE_TIMES * self.peak_work)
    }

    fn read_back(&self, record: Record) -> Drawn<Record> {
        if !self.needs_reading {
            return Ok(record);
        }
        let mut bytes = Vec::new();
        self.spec.write(&record, &mut bytes).map_err(|error| Stuck::other(error.to_string()))?;
        match self.spec.read(&bytes) {
            Ok(read) if read == record => Ok(record),
            Ok(_) => Err(Stuck::other("keeping a loop from ending early".into())),
            Err(fault) => Err(Stuck::other(format!("a valid input ({})", fault.message))),
        }
    }

    fn block(&mut self, block: &Block) -> Drawn<Record> {
        self.scope.enter(block);
        let outcome = self.steps(&block.steps);
        let record = self.scope.leave();
        outcome.map(|()| record.into_owned())
    }

    /// After a failure it goes back to the step of the field at fault, and now and then to the start.
    fn steps(&mut self, steps: &[Step]) -> Drawn {
        let mut marks: Vec<Mark> = Vec::with_capacity(steps.len());
        let mut failures = 0;
        while let Some(step) = steps.get(marks.len()) {
            let filled =
                self.scope.record_mut().iter().rposition(|value| !matches!(value, Value::Absent));
            let filled = filled.map_or(0, |last| last + 1);
            marks.push(Mark {
                ranges: self.ranges.clone(),
                next_field: self.next_field,
                filled,
                work: self.work,
                held: self.held,
            });
            let Err(stuck) = self.step(step, &steps[..marks.len()]) else { continue };
            failures += 1;
            let declares =
                |field: FieldId| marks.iter().rposition(|mark| mark.next_field <= field.0);
            let back = match stuck.field.map(declares) {
                _ if failures % 3 == 0 => 0,
                Some(step) => step.unwrap_or(0),
                None => marks.len() - 1,
            };
            let Some(mark) = marks
                .drain(back..)
                .next()
                .filter(|mark| self.discard_since(mark.work) && failures < 15)
            else {
                return Err(stuck);
            };
            self.scope.record_mut()[mark.filled..].fill(Value::Absent);
            (self.ranges, self.next_field, self.held) = (mark.ranges, mark.next_field, mark.held);
        }
        Ok(())
    }

    /// `so_far` ends with this step.
    fn step(&mut self, step: &Step, so_far: &[Step]) -> Drawn {
        match step {
            Step::Line(items) => self.items(items),
            Step::Lines { count, items } => self.lines(count, items),
            Step::Grid { field, rows, columns } => {
                let size = (self.count(rows)?, self.count(columns)?);
                self.grid(*field, size)
            }
            Step::Repeat { slot, count, body } => self.repeat(*slot, count, body),
            Step::If(branch) => self.steps(if self.scope.holds(&branch.condition)? {
                &branch.then
            } else {
                &branch.otherwise
            }),
            Step::Require(requirement) => self.require(requirement).or_else(|stuck| {
                if !self.mend(&requirement.condition)? {
                    return Err(stuck);
                }
                self.needs_reading = true;
                so_far.iter().try_for_each(|step| match step {
                    Step::Require(requirement) => self.require(requirement),
                    _ => Ok(()),
                })
            }),
        }
    }

    fn items(&mut self, items: &[Item]) -> Drawn {
        items.iter().try_for_each(|item| match item {
            Item::Literal(_) => Ok(()),
            Item::Field(field) => self.token(*field).map(|value| self.scope.put(*field, value)),
            Item::Arrays { count, fields } => self.arrays(count, fields),
            Item::If(branch) => self.items(if self.scope.holds(&branch.condition)? {
                &branch.then
            } else {
                &branch.otherwise
            }),
            Item::Require(requirement) => self.require(requirement),
        })
    }

    fn require(&mut self, requirement: &Requirement) -> Drawn {
        let condition = &requirement.condition;
        let ensures = |field: FieldId| {
            self.is_ensured[field.0] && self.model.fields[field.0].ensures.contains(&condition.span)
        };
        if condition.operands().into_iter().filter_map(Expr::field).any(ensures)
            || self.scope.holds(condition)?
        {
            return Ok(());
        }
        let what = Unmet::Requirement(condition.span.clone(), requirement.message.clone());
        Err(Box::new(Stuck { what, field: condition.last_field() }))
    }

    /// A count that the rules could not follow may still be too large.
    fn count(&mut self, expr: &Expr) -> Drawn<usize> {
        let count = self.scope.count(expr)?;
        self.afford(count as i128)?;
        Ok(count)
    }

    /// Makes room for values. Counts that the rules cannot follow may each be small, and multiply.
    fn hold(&mut self, values: i128) -> Drawn {
        self.afford(values)?;
        self.held += values;
        self.afford(0)
    }

    fn afford(&self, values: i128) -> Drawn {
        let is_within = values <= self.prepared.ranges[self.model.size].high
            && self.held <= SIZE_LIMIT
            && self.work < 20 * MAX_WASTE;
        if is_within {
            Ok(())
        } else {
            Err(Box::new(Stuck { what: Unmet::Rule(None), field: None }))
        }
    }

    /// How many rounds a loop gets.
    fn rounds(&mut self, count: &Count) -> Drawn<usize> {
        match count {
            Count::Exactly(expr) => self.count(expr),
            Count::Until { field, .. } => {
                self.needs_reading = true;
                let value = self.token(*field)?;
                self.scope.put(*field, value);
                Ok(self.ranges[field.0].low as usize)
            }
        }
    }
}

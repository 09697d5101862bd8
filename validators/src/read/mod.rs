//! Reads an input as testlib's strict mode does.
//!
//! The compiled program of [`flat`] tries it first. What that does not accept goes to the plain
//! reader here, which interprets the steps of the spec and has the last word.
//!
//! Each value goes into a [`Scope`], where later bounds, counts and requirements are evaluated.
//! The [`scanner`] takes tokens and separators, and on failure says only what it expected.
//! [`explain`] builds the message afterwards, so valid input pays nothing for it. No offsets are
//! kept: to locate a value that fails a `require`, the input is read a second time.
//!
//! Grids, arrays and columns of integers are first tried with vector code in [`bulk`]. That path
//! only accepts: it leaves anything doubtful to the scanner, which alone decides what is wrong.

mod blanks;
mod bulk;
mod explain;
mod flat;
mod grids;
mod lines;
mod scanner;
mod spelled;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use fearless_simd::Level;

use crate::eval::{Evaluated, Place, Scope};
use crate::ir::{Action, Block, Count, End, Expr, FieldId, Requirement, Step, Undefined};
use crate::{Fault, Record, Spec, Value};
use flat::Goal;
pub(crate) use flat::Programs;
use scanner::{Expected, Scanner};

/// How many rounds of a `repeat` or an array may read nothing. The input's size bounds the rest.
const MAX_EMPTY_ROUNDS: usize = 1_000_000;

/// Such a round still holds a value for each field, so it counts once for this many of them.
const FIELDS_PER_ROUND: usize = 4;

type Read<T> = Result<T, Box<Fault>>;

impl Spec {
    /// Reads an input, strict to the byte.
    pub fn read(&self, bytes: &[u8]) -> Result<Record, Box<Fault>> {
        flat::accept(self, bytes, Goal::Record, Level::new())
            .map_or_else(|| self.read_plainly(bytes), Ok)
    }

    /// The verdict of [`Spec::read`]. It is quicker, and keeps only the values that the spec
    /// itself reads again.
    pub fn validate(&self, bytes: &[u8]) -> Result<(), Box<Fault>> {
        match flat::accept(self, bytes, Goal::Verdict, Level::new()) {
            Some(_) => Ok(()),
            None => self.read_plainly(bytes).map(drop),
        }
    }

    /// The same as [`Spec::read`] without the compiled program, for tests that compare the two.
    #[doc(hidden)]
    pub fn read_plainly(&self, bytes: &[u8]) -> Result<Record, Box<Fault>> {
        Reader::new(self, Scanner::strict(bytes)).input()
    }

    /// Reads an input, forgiving faults of whitespace and encoding.
    ///
    /// Returns the first fault that it forgave, too. [`Spec::write`] gives the clean bytes.
    pub fn read_lenient(&self, bytes: &[u8]) -> Result<(Record, Option<Box<Fault>>), Box<Fault>> {
        match self.read(bytes) {
            Ok(record) => Ok((record, None)),
            Err(fault) if fault.cause.is_cosmetic() => {
                Ok((self.read_forgiving(bytes)?, Some(fault)))
            }
            Err(fault) => Err(fault),
        }
    }

    /// The second half of [`Spec::read_lenient`], for an input whose first fault is cosmetic.
    #[doc(hidden)]
    pub fn read_forgiving(&self, bytes: &[u8]) -> Result<Record, Box<Fault>> {
        Reader::new(self, Scanner::lenient(&blanks::to_plain(bytes))).input()
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    scanner: Scanner<'a>,
    scope: Scope<'a>,
    /// The vector code for reading in bulk. Without it every token goes through the scanner.
    level: Option<Level>,
    /// What the scanner is to read next or, at the end of a line, what it read last.
    wanted: Wanted<'a>,
    /// The round of each open `repeat`, and its number of rounds where that is known.
    rounds: Vec<(usize, Option<usize>)>,
    empty_rounds: usize,
    watch: Option<Watch>,
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Nothing,
    Field(Place),
    Literal(&'a str),
}

/// A value that has failed a requirement, and where the second read last saw it.
struct Watch {
    place: Place,
    seen: Option<Range<usize>>,
}

/// A loop over rounds, lines or elements.
struct Loop<'a> {
    count: &'a Count,
    of_tokens: bool,
    /// Whether an empty line is a round, and no stray whitespace before the end.
    takes_empty_lines: bool,
    least: usize,
    most: usize,
    done: usize,
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, scanner: Scanner<'a>) -> Self {
        Self {
            spec,
            scanner,
            scope: Scope::new(spec),
            level: Some(Level::new()),
            wanted: Wanted::Nothing,
            rounds: Vec::new(),
            empty_rounds: 0,
            watch: None,
        }
    }

    fn input(mut self) -> Read<Record> {
        let record = self.block(self.spec.root())?;
        self.wanted = Wanted::Nothing;
        self.scan(Scanner::end_file)?;
        Ok(record)
    }

    fn block(&mut self, block: &'a Block) -> Read<Record> {
        self.scope.enter(block);
        self.steps(&block.steps)?;
        Ok(self.scope.leave().into_owned())
    }

    fn steps(&mut self, steps: &'a [Step]) -> Read<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Line(items) => self.line(items),
            Step::Lines { count, items } => self.lines(count, items),
            Step::Grid { field, rows, columns } => self.grid(*field, rows, columns),
            Step::Repeat { slot, count, body } => self.repeat(*slot, count, body),
            Step::If(branch) => self.steps(self.evaluate(|scope| scope.taken(branch))?),
            Step::Require(requirement) => self.require(requirement),
            Step::Do(action) => self.apply(action),
        })
    }

    fn repeat(&mut self, slot: usize, count: &'a Count, body: &'a Block) -> Read<()> {
        let mut rounds = self.begin_loop(count, false)?;
        rounds.takes_empty_lines = self.spec.round_may_be_empty(body);
        let mut records = Vec::new();
        while self.goes_on(&mut rounds)? {
            let start = self.scanner.offset();
            self.rounds
                .push((records.len(), matches!(count, Count::Exactly(_)).then_some(rounds.most)));
            records.push(self.block(body)?);
            self.rounds.pop();
            self.note_round(count, start, body.slots)?;
        }
        self.scope.put_rounds(slot, records);
        Ok(())
    }

    fn note_round(&mut self, count: &'a Count, start: usize, fields: usize) -> Read<()> {
        self.count_round(start, fields).map_err(|most| {
            let reason = format!("asks for over {most} rounds that read nothing");
            self.undefined(&Undefined::limit(self.count_expression(count), reason))
        })
    }

    /// Counts a round that began at `start`, if it read nothing. The error is how many may.
    fn count_round(&mut self, start: usize, fields: usize) -> Result<(), usize> {
        if self.scanner.offset() != start {
            return Ok(());
        }
        let weight = fields.div_ceil(FIELDS_PER_ROUND).max(1);
        self.empty_rounds += weight;
        if self.empty_rounds > MAX_EMPTY_ROUNDS { Err(MAX_EMPTY_ROUNDS / weight) } else { Ok(()) }
    }

    fn require(&self, requirement: &Requirement) -> Read<()> {
        match self.evaluate(|scope| scope.holds(&requirement.condition))? {
            true => Ok(()),
            false => Err(self.unmet(requirement)),
        }
    }

    fn apply(&mut self, action: &Action) -> Read<()> {
        self.scope.apply(action).map_err(|undefined| self.undefined(&undefined))
    }

    fn begin_loop(&mut self, count: &'a Count, of_tokens: bool) -> Read<Loop<'a>> {
        let (least, most) = self.evaluate(|scope| match count {
            Count::Exactly(count) => scope.count(count).map(|count| (count, count)),
            Count::Until { field, .. } => {
                let (low, high) = scope.bounds(self.spec.field(*field).kind.bounds()[0])?;
                // A range below zero has no count in it, not even 0.
                let low = if high < 0 { low.max(1) } else { low };
                Ok([low, high].map(|end| end.clamp(0, usize::MAX as i128) as usize).into())
            }
        })?;
        self.scope.enter_loop();
        Ok(Loop { count, of_tokens, takes_empty_lines: false, least, most, done: 0 })
    }

    /// Whether another round follows. If none does, the loop is closed and its sentinel taken.
    fn goes_on(&mut self, rounds: &mut Loop<'a>) -> Read<bool> {
        let more = match rounds.count {
            Count::Exactly(_) => rounds.done < rounds.most,
            Count::Until { end, .. } => {
                !self.scanner.is_at(end, rounds.of_tokens, rounds.takes_empty_lines)
            }
        };
        if more && rounds.done < rounds.most {
            self.scope.set_round(rounds.done);
            rounds.done += 1;
            return Ok(true);
        }
        self.scope.leave_loop();
        let Count::Until { field, end } = rounds.count else { return Ok(false) };
        if more || rounds.done < rounds.least {
            return Err(self.miscounted(*field, rounds.done, more));
        }
        self.scope.put(*field, Value::Int(rounds.done as i64));
        if let End::Sentinel(sentinel) = end {
            self.literal(sentinel)?;
            if !rounds.of_tokens {
                self.scan(Scanner::end_line)?;
            }
        }
        Ok(false)
    }

    fn count_expression(&self, count: &'a Count) -> &'a Expr {
        match count {
            Count::Exactly(count) => count,
            Count::Until { field, .. } => &self.spec.field(*field).kind.bounds()[0].high,
        }
    }

    fn evaluate<T>(&self, query: impl FnOnce(&Scope<'a>) -> Evaluated<T>) -> Read<T> {
        query(&self.scope).map_err(|undefined| self.undefined(&undefined))
    }

    fn scan<T>(&mut self, step: impl FnOnce(&mut Scanner<'a>) -> Result<T, Expected>) -> Read<T> {
        step(&mut self.scanner).map_err(|expected| self.unexpected(expected))
    }

    /// Scans the value of `place`, and notes where it stood if it is being watched for.
    fn scan_value<T>(
        &mut self,
        place: Place,
        step: impl FnOnce(&mut Scanner<'a>) -> Result<T, Expected>,
    ) -> Read<T> {
        self.wanted = Wanted::Field(place);
        let value = self.scan(step)?;
        let first_of = |place: Place| (place.field, place.indices.map(Option::unwrap_or_default));
        if let Some(watch) =
            self.watch.as_mut().filter(|watch| first_of(watch.place) == first_of(place))
        {
            watch.seen = Some(self.scanner.last_value());
        }
        Ok(value)
    }

    /// The range of an integer field, if it can be read in bulk.
    fn bulk_range(&self, field: FieldId) -> Option<(i128, i128)> {
        self.scope.bounds(self.spec.field(field).bulk_bounds()?).ok()
    }
}

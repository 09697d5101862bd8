//! Lists every smallest instance of a problem with rounds, as the rounds of one input.
//!
//! A level limits how many of its simplest values a size may take, and how many any other number or
//! letter may. An odometer runs through all choices of a level. Levels are added while they fit.

use caseforge_validators::ir::{Block, Count, FieldId, Item, Kind, Scope, Step};
use caseforge_validators::{Grid, Record, Spec, Value};
use foldhash::HashSet;

use super::catalogue::{counts_tests, ids, is_size};
use super::intervals::Range;
use super::prepared::Prepared;
use super::sampler::pack;
use crate::RequestError;

const LEVELS: [(i128, i128); 13] = [
    (1, 2),
    (2, 2),
    (3, 3),
    (4, 3),
    (6, 2),
    (4, 4),
    (5, 3),
    (8, 2),
    (3, 8),
    (5, 5),
    (2, 20),
    (12, 2),
    (1, 100),
];

/// The choices that one level may make, and the rounds of the whole input.
const MAX_CHOICES: u64 = 1_000_000;
const MAX_ROUNDS: usize = 20_000;
const CHOICE_WORK: u64 = 20;

struct Lister<'a> {
    spec: &'a Spec,
    prepared: &'a Prepared,
    scope: Scope<'a>,
    /// Of each field, how many values it may take.
    widths: Vec<i128>,
    /// Each choice so far, and how many there are to choose from.
    odometer: Vec<(i128, i128)>,
    next: usize,
    choices: u64,
}

/// Also gives the work that it took.
pub(super) fn smallest_rounds(
    spec: &Spec,
    prepared: &Prepared,
) -> (Result<Record, RequestError>, u64) {
    let refusal = |why: &str| RequestError(format!(".exhaust=yes: {why}; leave it out"));
    let count = ids(spec).find(|&id| counts_tests(spec, &prepared.model, id));
    let repeat = spec.root().steps.iter().find_map(|step| match step {
        Step::Repeat { slot, body, .. } => Some((*slot, body)),
        _ => None,
    });
    let (Some(count), Some((slot, body))) = (count, repeat) else {
        return (Err(refusal("expected a spec that is a count and a `repeat`")), 0);
    };
    let input = |rounds: &[Record]| {
        let (mut record, mut bytes) = (vec![Value::Absent; spec.root().slots], Vec::new());
        record[spec.field(count).slot] = Value::Int(rounds.len() as i64);
        record[slot] = Value::Repeat(rounds.to_vec());
        spec.write(&record, &mut bytes).ok().map(|_| (record, bytes))
    };
    let valid = |rounds: &[Record]| {
        input(rounds).filter(|(record, bytes)| spec.read(bytes).is_ok_and(|read| read == *record))
    };
    let most = prepared.ranges[count.0].high.clamp(0, MAX_ROUNDS as i128) as usize;
    let (mut rounds, mut seen, mut work) = (Vec::new(), HashSet::default(), 0);
    for (sizes, values) in LEVELS {
        let width = |id| if is_size(spec, &prepared.model, id) { sizes } else { values };
        let (scope, widths) = (Scope::new(spec), ids(spec).map(width).collect());
        let mut lister =
            Lister { spec, prepared, scope, widths, odometer: Vec::new(), next: 0, choices: 0 };
        let (before, level) = (rounds.len(), lister.level(body, most));
        work += CHOICE_WORK * lister.choices;
        let is_new = |round: &Record| {
            input(std::slice::from_ref(round)).is_some_and(|it| !seen.contains(&it.1))
        };
        rounds.extend(level.into_iter().flatten().filter(is_new));
        if rounds.len() > most || rounds.len() > before && valid(&rounds).is_none() {
            rounds.truncate(before);
        }
        seen.extend(rounds[before..].chunks(1).filter_map(|round| Some(input(round)?.1)));
    }
    (
        valid(&rounds)
            .map(|it| it.0)
            .ok_or_else(|| refusal("the smallest instances do not fit one input")),
        work,
    )
}

impl Lister<'_> {
    /// `None` if there are over `most`, or if that takes too long to tell.
    fn level(&mut self, body: &Block, most: usize) -> Option<Vec<Record>> {
        let mut all = Vec::new();
        self.scope.enter(self.spec.root());
        self.scope.enter_loop();
        self.scope.set_round(0);
        loop {
            self.next = 0;
            all.extend(self.block(body));
            self.odometer.truncate(self.next);
            while self.odometer.pop_if(|(choice, count)| *choice + 1 == *count).is_some() {}
            if all.len() > most || self.choices > MAX_CHOICES {
                return None;
            }
            let Some(last) = self.odometer.last_mut() else { return Some(all) };
            last.0 += 1;
        }
    }

    /// One of the `width` values of a range that lie nearest to zero.
    fn choose(&mut self, range: Range, width: i128) -> Option<i64> {
        let low = (-(width - 1) / 2).min(range.high - width + 1).max(range.low);
        let count = Some(width.min(range.width()))
            .filter(|&count| count > 0 && self.choices <= MAX_CHOICES)?;
        if self.next == self.odometer.len() {
            self.odometer.push((0, count));
        }
        (self.next, self.choices) = (self.next + 1, self.choices + 1);
        Some((low + self.odometer[self.next - 1].0) as i64)
    }

    fn symbol(&mut self, symbols: &[u8]) -> Option<u8> {
        let width = self.widths.iter().copied().min()?.max(2);
        Some(symbols[self.choose(Range::new(0, symbols.len() as i128 - 1), width)? as usize])
    }

    fn value(&mut self, field: FieldId) -> Option<Value> {
        let (own, width) = (self.prepared.ranges[field.0], self.widths[field.0]);
        let mut range = own;
        if let Kind::Int(bounds)
        | Kind::Text { length: Some(bounds), .. }
        | Kind::Text { number: Some(bounds), .. } = &self.spec.field(field).kind
        {
            let (low, high) = self.scope.bounds(bounds).ok()?;
            range = own.meet(Range::new(low, high));
        }
        // Labels, such as vertices, must all be there.
        let is_label = !self.prepared.model.fields[field.0].bounds.is_empty() && range.width() <= 6;
        Some(match &self.spec.field(field).kind {
            Kind::Int(_) => Value::Int(self.choose(range, if is_label { 6 } else { width })?),
            Kind::Word(_) => Value::Int(self.choose(range, 8)?),
            Kind::Char(alphabet) => Value::Int(self.symbol(&alphabet.symbols())?.into()),
            Kind::Text { pattern, .. } => {
                let (length, letters) =
                    (self.choose(range, width)?, &self.prepared.strings[field.0].letters);
                let text: Vec<_> =
                    (0..length).map(|_| self.symbol(letters)).collect::<Option<_>>()?;
                let text = pattern.spell(&text).into_bytes();
                pattern.mismatch(&text).is_none().then_some(Value::Text(text))?
            }
            Kind::Real { .. } | Kind::Big { .. } => return None,
        })
    }

    fn block(&mut self, block: &Block) -> Option<Record> {
        self.scope.enter(block);
        let is_valid = self.steps(&block.steps);
        let record = self.scope.leave();
        is_valid.map(|()| record.into_owned())
    }

    fn each(&mut self, count: &Count, mut body: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let rounds = match count {
            Count::Exactly(count) => self.scope.count(count).ok()?,
            Count::Until { field, .. } => {
                let Value::Int(rounds) = self.value(*field)? else { return None };
                self.scope.put(*field, Value::Int(rounds));
                rounds.try_into().ok()?
            }
        };
        self.choices += rounds as u64 / 4;
        self.scope.enter_loop();
        let is_valid = (0..rounds).try_for_each(|round| {
            self.scope.set_round(round);
            body(self).filter(|()| self.choices <= MAX_CHOICES)
        });
        self.scope.leave_loop();
        is_valid
    }

    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Line(items) => self.items(items),
            Step::Lines { count, items } => {
                self.scope.begin_lines(items);
                self.each(count, |this| this.items(items))
            }
            Step::Grid { field, rows, columns } => {
                let (rows, columns) =
                    (self.scope.count(rows).ok()?, self.scope.count(columns).ok()?);
                let cell =
                    |_| if let Value::Int(cell) = self.value(*field)? { Some(cell) } else { None };
                let cells = (0..rows.checked_mul(columns)?).map(cell).collect::<Option<_>>()?;
                self.scope.put(
                    *field,
                    pack(&self.spec.field(*field).kind, Grid::from_cells(rows, columns, cells)),
                );
                Some(())
            }
            Step::Repeat { slot, count, body } => {
                let mut rounds = Vec::new();
                self.each(count, |this| this.block(body).map(|round| rounds.push(round)))?;
                self.scope.put_rounds(*slot, rounds);
                Some(())
            }
            Step::If(branch) => self.steps(self.scope.taken(branch).ok()?),
            Step::Require(requirement) => {
                self.scope.holds(&requirement.condition).ok()?.then_some(())
            }
            Step::Do(action) => self.scope.apply(action).ok(),
        })
    }

    fn items(&mut self, items: &[Item]) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Literal(_) => Some(()),
            Item::Field(field) => self.value(*field).map(|value| self.scope.put(*field, value)),
            Item::Arrays { count, fields } => {
                fields.iter().for_each(|&field| {
                    self.scope.put(field, self.spec.field(field).kind.empty_array())
                });
                self.each(count, |this| {
                    fields.iter().try_for_each(|&field| {
                        this.value(field).map(|value| this.scope.put_element(field, value))
                    })
                })
            }
            Item::If(branch) => self.items(self.scope.taken(branch).ok()?),
            Item::Require(requirement) => {
                self.scope.holds(&requirement.condition).ok()?.then_some(())
            }
            Item::Do(action) => self.scope.apply(action).ok(),
        })
    }
}

//! Writes the bytes of a changed input.
//!
//! The spec decides: a list is cut or repeated to the count that it now has, a value is clamped to
//! the bounds that it now has, and what a newly taken branch needs is as simple as can be. A line or
//! a round that its state no longer allows, such as the removal of what was never added, is left out.

use caseforge_validators::ir::{
    Block, Bounds, Branch, Count, Expr, FieldId, Item, Kind, Scope, Step,
};
use caseforge_validators::{BitGrid, Decimal, Grid, Record, Value};

use super::decompose::limits;
use super::hints::Hints;
use super::parsed::{Change, Parsed, Part};

impl Parsed {
    /// The spec may still refuse these bytes, as nothing here looks at requirements without state.
    pub(super) fn rebuild(&self, hints: &Hints, change: &Change) -> Option<Vec<u8>> {
        let build = |change: &Change| {
            let (scope, room) = (Scope::new(hints.spec), 8 * self.bytes.len() + 1000);
            let mut builder = Builder {
                hints,
                parsed: self,
                change,
                scope,
                room,
                is_refused: false,
                pruned: None,
            };
            Some((builder.block(hints.spec.root(), &self.root)?, builder.pruned))
        };
        let record = match build(change)? {
            (_, Some(pruned)) => build(&pruned)?.0,
            (record, None) => record,
        };
        let mut bytes = Vec::new();
        hints.spec.write(&record, &mut bytes).ok().map(|()| bytes)
    }
}

struct Builder<'a> {
    hints: &'a Hints<'a>,
    parsed: &'a Parsed,
    change: &'a Change,
    scope: Scope<'a>,
    /// How many more entries may be made, since a changed value can become a huge count.
    room: usize,
    /// Whether a state refuses the entry that is being made.
    is_refused: bool,
    /// The change without such entries, if there are any.
    pruned: Option<Change>,
}

fn nth(parts: &[Part], index: usize) -> &Part {
    parts.get(index).unwrap_or(&Part::Nothing)
}

impl<'a> Builder<'a> {
    fn block(&mut self, block: &Block, parts: &'a [Part]) -> Option<Record> {
        self.scope.enter(block);
        self.steps(&block.steps, parts)?;
        Some(self.scope.leave().into_owned())
    }

    fn steps(&mut self, steps: &[Step], parts: &'a [Part]) -> Option<()> {
        steps.iter().enumerate().try_for_each(|(index, step)| self.step(step, nth(parts, index)))
    }

    fn step(&mut self, step: &Step, part: &'a Part) -> Option<()> {
        match step {
            Step::Line(items) => {
                self.items(items, if let Part::Group(parts) = part { parts } else { &[] })
            }
            Step::Lines { count, items } => {
                self.scope.begin_lines(items);
                self.each(count, part, |builder, parts| builder.items(items, parts))
            }
            Step::Grid { field, rows, columns } => self.grid(*field, [rows, columns], part),
            Step::Repeat { slot, count, body } => {
                let mut rounds = Vec::new();
                self.each(count, part, |builder, parts| {
                    builder.block(body, parts).map(|round| rounds.push(round))
                })?;
                self.scope.put_rounds(*slot, rounds);
                Some(())
            }
            Step::If(branch) => {
                let (steps, parts) = self.way(branch, part)?;
                self.steps(steps, parts)
            }
            Step::Require(requirement) => self.require(&requirement.condition),
            Step::Do(action) => self.scope.apply(action).ok(),
        }
    }

    fn require(&mut self, condition: &Expr) -> Option<()> {
        self.is_refused |= !self.hints.spec.states().is_empty()
            && condition.has_state()
            && !self.scope.holds(condition).unwrap_or(false);
        Some(())
    }

    fn items(&mut self, items: &[Item], parts: &'a [Part]) -> Option<()> {
        for (index, item) in items.iter().enumerate() {
            let part = nth(parts, index);
            match item {
                Item::Literal(_) => {}
                Item::Require(requirement) => self.require(&requirement.condition)?,
                Item::Do(action) => self.scope.apply(action).ok()?,
                Item::Field(field) => {
                    let value = self.token(*field, part)?;
                    self.scope.put(*field, value);
                }
                Item::Arrays { count, fields } => {
                    for &field in fields {
                        self.scope.put(field, self.hints.spec.field(field).kind.empty_array());
                    }
                    self.each(count, part, |builder, parts| {
                        fields.iter().enumerate().try_for_each(|(index, &field)| {
                            let value = builder.token(field, nth(parts, index));
                            value.map(|value| builder.scope.put_element(field, value))
                        })
                    })?;
                }
                Item::If(branch) => {
                    let (items, parts) = self.way(branch, part)?;
                    self.items(items, parts)?;
                }
            }
        }
        Some(())
    }

    fn way<'b, T>(&self, branch: &'b Branch<T>, part: &'a Part) -> Option<(&'b [T], &'a [Part])> {
        let holds = self.scope.holds(&branch.condition).ok()?;
        let parts = match part {
            Part::Branch { taken, parts } if *taken == holds => &parts[..],
            _ => &[],
        };
        Some((if holds { &branch.then } else { &branch.otherwise }, parts))
    }

    fn each(
        &mut self,
        count: &Count,
        part: &Part,
        mut entry: impl FnMut(&mut Self, &'a [Part]) -> Option<()>,
    ) -> Option<()> {
        let list = if let Part::List(list) = part { Some(*list) } else { None };
        let length = match count {
            Count::Exactly(count) => self.scope.count(count).ok()?,
            Count::Until { field, .. } => {
                let range = self.hints.spec.field(*field).kind.bounds().first().copied();
                let length = self.free_length(list, range)?;
                self.scope.put(*field, Value::Int(length as i64));
                length
            }
        };
        self.scope.enter_loop();
        let (mut kept, was_refused) = (Vec::new(), std::mem::take(&mut self.is_refused));
        for (round, source) in self.sources(list, length)?.into_iter().enumerate() {
            self.scope.set_round(round);
            let mark = self.scope.mark();
            let parts = list.zip(source).map_or(&[][..], |(list, source)| {
                let list = &self.parsed.lists[list];
                let stride = list.parts.len() / list.length;
                &list.parts[source * stride..][..stride]
            });
            entry(self, parts)?;
            match std::mem::take(&mut self.is_refused) {
                true => self.scope.roll_back(mark),
                false => kept.extend(source),
            }
        }
        self.scope.leave_loop();
        self.is_refused = was_refused;
        if let Some(list) = list.filter(|&list| self.parsed.lists[list].length > 0)
            && let Some(axis) = self.parsed.lists[list].axis.filter(|_| kept.len() < length)
        {
            let pruned = self.pruned.get_or_insert_with(|| self.change.clone());
            let size = &mut pruned.values[self.parsed.axes[axis].size];
            *size = size.saturating_sub((length - kept.len()) as i64);
            pruned.orders.insert(list, kept);
        }
        Some(())
    }

    fn free_length(&self, list: Option<usize>, range: Option<&Bounds>) -> Option<usize> {
        let size = list.and_then(|list| self.parsed.lists[list].size);
        let wanted = size.map_or(1, |size| self.change.values[size]);
        let (low, high) = range.map_or(Some((0, i64::MAX)), |range| limits(&self.scope, range))?;
        usize::try_from(wanted.min(high).max(low)).ok()
    }

    /// For each of `length` new entries, the old one that it copies.
    fn sources(&mut self, list: Option<usize>, length: usize) -> Option<Vec<Option<usize>>> {
        self.room = self.room.checked_sub(length)?;
        let order = list.and_then(|list| self.change.orders.get(&list));
        let old = list.map_or(0, |list| self.parsed.lists[list].length);
        let source = |index: usize| match order {
            Some(order) => index.checked_rem(order.len()).map(|index| order[index]),
            None => index.checked_rem(old),
        };
        Some((0..length).map(source).collect())
    }

    fn token(&mut self, field: FieldId, part: &Part) -> Option<Value> {
        let value = if let Part::Atom(atom) = part { self.change.values[*atom] } else { 0 };
        Some(match &self.hints.spec.field(field).kind {
            Kind::Int(range) => {
                let (low, high) = limits(&self.scope, range)?;
                self.is_refused |= low > high && (range.low.has_state() || range.high.has_state());
                Value::Int(value.min(high).max(low))
            }
            Kind::Word(words) => Value::Int(value.clamp(0, words.len() as i64 - 1)),
            Kind::Text { length, number: None, .. } => {
                Value::Text(self.text(field, part, length.as_ref())?.into())
            }
            Kind::Text { .. } | Kind::Big { .. } => {
                Value::Text(self.text(field, part, None)?.into())
            }
            Kind::Real { range, decimals } => {
                let text = self.text(field, part, None)?;
                Value::Real(self.real(&text, range, decimals)?)
            }
            Kind::Char(_) => return None,
        })
    }

    fn text(&mut self, field: FieldId, part: &Part, length: Option<&Bounds>) -> Option<String> {
        let (list, start) = match *part {
            Part::Text { list, start } => (Some(list), start),
            _ => (None, 0),
        };
        let sources = self.sources(list, self.free_length(list, length)?)?;
        sources.into_iter().map(|at| self.symbol(field, at.map(|at| start + at))).collect()
    }

    fn symbol(&self, field: FieldId, atom: Option<usize>) -> Option<char> {
        self.hints.fields[field.0].symbol(atom.map_or(0, |atom| self.change.values[atom]))
    }

    fn real(&self, text: &str, range: &Bounds, decimals: &Bounds) -> Option<Decimal> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let spelt =
            Decimal::new(format!("{whole}{fraction}").parse().ok()?, fraction.len() as u32)?;
        let (fewest, most) = limits(&self.scope, decimals)?;
        let places = u32::try_from((fraction.len() as i64).min(most).max(fewest)).ok()?;
        let end = |end| self.scope.real(end).ok()?.floor_and_ceiling(places);
        let units = spelt.floor_and_ceiling(places)?.0;
        Decimal::new(units.min(end(&range.high)?.0).max(end(&range.low)?.1), places)
    }

    fn grid(&mut self, field: FieldId, sides: [&Expr; 2], part: &Part) -> Option<()> {
        let old = if let Part::Grid(grid) = part { Some(self.parsed.grids[*grid]) } else { None };
        let [height, width] = [self.scope.count(sides[0]).ok()?, self.scope.count(sides[1]).ok()?];
        self.room = self.room.checked_sub(height.checked_mul(width)?)?;
        let rows = self.sources(old.map(|old| old.sides[0]), height)?;
        let columns = self.sources(old.map(|old| old.sides[1]), width)?;
        let atoms = rows
            .iter()
            .flat_map(|&row| columns.iter().map(move |&column| Some(old?.at(row?, column?))));
        let value = if let Kind::Int(range) = &self.hints.spec.field(field).kind {
            let (low, high) = limits(&self.scope, range)?;
            let cells = atoms
                .map(|atom| atom.map_or(0, |atom| self.change.values[atom]).min(high).max(low));
            if range.is_binary() {
                let mut bits = BitGrid::new(height, width);
                cells
                    .enumerate()
                    .for_each(|(at, cell)| bits.set(at / width, at % width, cell == 1));
                bits.into()
            } else {
                Grid::from_cells(height, width, cells.collect()).into()
            }
        } else {
            let cell = |atom| u8::try_from(self.symbol(field, atom)?).ok();
            let cells = atoms.map(cell).collect::<Option<_>>()?;
            Grid::<u8>::from_cells(height, width, cells).into()
        };
        self.scope.put(field, value);
        Some(())
    }
}

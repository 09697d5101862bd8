//! One token at a time: an integer, a word, a real, a big integer or a string.

use caseforge_validators::ir::{Bounds, Comparison, FieldId, Kind, Pattern};
use caseforge_validators::{Decimal, Value};

use super::{CHOICE_WORK, Failure, Sampled, Sampler};
use crate::from_spec::big;
use crate::from_spec::intervals::{Domains, End, Range};
use crate::from_spec::model::Measure;
use crate::from_spec::prepared::Spelling;
use crate::random::Random;
use crate::shapes::arrays::fit_count;
use crate::shapes::{Shape, numbers, strings};

/// How far from the sampled length to search for one that the regular expression allows.
const LENGTH_SEARCH: i128 = 5000;

/// What each rule of its line or round adds to the effort of a token.
const RULE_WORK: u64 = 2;

impl Sampler<'_> {
    pub(super) fn token(&mut self, field: FieldId) -> Sampled<Value> {
        self.next_field = field.0 + 1;
        self.work += CHOICE_WORK;
        self.spent += RULE_WORK * self.model.regions[self.region].active.len() as u64;
        self.held += 1;
        if self.model.regions[self.region].is_block {
            self.own_source(field);
        }
        self.learn_inputs(field)?;
        match &self.spec.field(field).kind {
            Kind::Int(bounds) => {
                let allowed = self.allowed(Some(bounds))?;
                Ok(Value::Int(self.choose(field, allowed, self.end_of(field))? as i64))
            }
            Kind::Real { range, decimals } => self.real(field, range, decimals).map(Value::Real),
            Kind::Big { low, high, .. } => self.big(field, low, high).map(Value::Text),
            Kind::Text { pattern, length, number } => {
                let word = self.text(field, pattern, length.as_ref())?;
                Ok(Value::Text(self.number(field, number.as_ref())?.unwrap_or(word)))
            }
            Kind::Word(_) | Kind::Char(_) => {
                Ok(Value::Int(self.choose(field, Range::ANY, self.end_of(field))? as i64))
            }
        }
    }

    pub(super) fn learn_inputs(&mut self, field: FieldId) -> Sampled {
        let inputs = &self.model.fields[field.0].inputs;
        for (variable, expr) in inputs {
            if let Ok(value) = self.scope.int(expr) {
                self.learn(*variable, value);
            }
        }
        if inputs.is_empty() { Ok(()) } else { self.propagate() }
    }

    fn allowed(&self, bounds: Option<&Bounds>) -> Sampled<Range> {
        let Some(bounds) = bounds else { return Ok(Range::ANY) };
        let (low, high) = self.scope.bounds(bounds)?;
        if low > high { Err(Failure::span(bounds.span())) } else { Ok(Range::new(low, high)) }
    }

    fn end_of(&self, field: FieldId) -> Option<End> {
        self.prepared.steer(field).end
    }

    /// The end to take this time, under the shape `extremes` too.
    fn some_end(&mut self, field: FieldId) -> Option<End> {
        let is_extreme = self.prepared.steer(field).shape == Some(Shape::Extremes);
        self.end_of(field).or_else(|| is_extreme.then(|| self.random.pick(&[End::Min, End::Max])))
    }

    /// Gives a field's variable a value that contradicts no rule.
    fn choose(&mut self, field: FieldId, allowed: Range, end: Option<End>) -> Sampled<i128> {
        let (solver, variable) = (self.solver(), field.0);
        let mut range = self.ranges[variable].meet(allowed);
        if let Some(value) = self.ranges[variable].value().filter(|&value| allowed.contains(value))
        {
            return Ok(value);
        }
        let mut end = end.or_else(|| self.some_end(field));
        if let Some(end) = end.take_if(|_| self.must_leave_end(field)) {
            range = range.near(end, 1 << self.clashes[variable].min(64));
        }
        let is_found = match end {
            Some(end) => solver.assume_end(&mut self.ranges, variable, allowed, end),
            None if range.is_empty() => false,
            None => match self.pinned(field, allowed) {
                None => self.draw(field, &mut range, None),
                Some(mut pinned) => {
                    range = pinned[variable].meet(allowed);
                    let value = match self.draw(field, &mut range, Some(&mut pinned)) {
                        true => pinned[variable].low,
                        false => self.suggest(field, range),
                    };
                    self.spare_ranges.push(pinned);
                    solver.assume(&mut self.ranges, variable, Range::point(value))
                }
            },
        };
        if !is_found {
            self.work += 20 * CHOICE_WORK;
            if !range.is_empty() {
                self.learn(variable, range.low);
                self.propagate()?;
            }
            return Err(self.no_value(field));
        }
        Ok(self.ranges[variable].low)
    }

    /// The ranges with each later `min` or `max` at its end, if `field` is to leave room for those.
    fn pinned(&mut self, field: FieldId, allowed: Range) -> Option<Domains> {
        self.prepared.pins(self.region, Some(field)).next()?;
        if self.prepared.steer(field).range.is_some() || self.restarts >= 2 {
            return None;
        }
        let mut pinned = self.copy_ranges();
        if self.prepared.pin(&mut pinned, self.region, Some(field))
            && !pinned[field.0].meet(allowed).is_empty()
        {
            return Some(pinned);
        }
        self.spare_ranges.push(pinned);
        None
    }

    /// Fixes a field to a value from `range`, in `pinned` or else in the sampler's own ranges.
    fn draw(
        &mut self,
        field: FieldId,
        range: &mut Range,
        mut pinned: Option<&mut Domains>,
    ) -> bool {
        let (solver, variable) = (self.solver(), field.0);
        for attempt in 0..4 {
            let value = self.suggest(field, *range);
            let base = pinned.as_deref_mut().unwrap_or(&mut self.ranges);
            if solver.assume(base, variable, Range::point(value)) {
                return true;
            } else if attempt == 0 {
                continue;
            }
            // The interval has holes: search for the nearest feasible value on each side.
            let sides = [
                (Range::new(value, range.high), End::Min),
                (Range::new(range.low, value), End::Max),
            ];
            let nearest = sides.map(|(side, end)| {
                let mut left = base.clone();
                solver.assume_end(&mut left, variable, side, end).then_some(left)
            });
            match nearest {
                [Some(above), None] if attempt < 3 => range.low = above[variable].low,
                [None, Some(below)] if attempt < 3 => range.high = below[variable].high,
                [Some(found), _] | [_, Some(found)] => {
                    *base = found;
                    return true;
                }
                [None, None] => {}
            }
        }
        false
    }

    fn no_value(&self, field: FieldId) -> Box<Failure> {
        Failure::other(format!("finding a value for {}", self.spec.field(field).name))
    }

    /// Whether the field's `min` or `max` has caused a duplicate or matched a sentinel.
    fn must_leave_end(&self, field: FieldId) -> bool {
        self.clashes[field.0] > 0
    }

    /// A single number or a length, if the recipe gives it a shape or a relation.
    fn shaped_number(&mut self, field: FieldId, range: Range) -> Option<i64> {
        let (steer, is_int) =
            (self.prepared.steer(field), self.spec.field(field).kind.is_integer());
        let shape = match is_int {
            true if !self.model.regions[self.region].is_block => return None,
            true => steer.shape,
            false => steer.scale,
        };
        let mut value = match shape {
            Some(shape) => vec![numbers::sample(shape, range.ends(), self.random)],
            None => self.related(field, 1, Some(range).filter(|_| is_int)?)?,
        };
        if is_int {
            self.change(field, &mut value, range);
        }
        Some(value[0])
    }

    /// Elements and steered ranges are uniform. Other fields also take their ends and small values.
    pub(super) fn suggest(&mut self, field: FieldId, mut range: Range) -> i128 {
        if let Some(value) = self.shaped_number(field, range) {
            return value.into();
        }
        let is_steered = self.prepared.steer(field).range.is_some();
        let size = self
            .prepared
            .steering
            .size
            .filter(|_| self.model.fields[field.0].is_size && !is_steered);
        if let Some(size) = size {
            range.high = range.high.min(size.max(range.low + size / 2));
        }
        let is_varied = self.model.regions[self.region].is_block && !is_steered && size.is_none();
        let anchor = 0.clamp(range.low, range.high);
        let mut beside =
            |end: i128| self.random.magnitude(end.abs_diff(anchor).min(u64::MAX.into()) as u64);
        let (above, below) =
            if is_varied { (beside(range.high), beside(range.low)) } else { (0, 0) };
        match if is_varied { self.random.below(16) } else { 15 } {
            0 => range.low,
            1 => range.high,
            2..=4 if range.high > anchor => anchor + i128::from(above),
            5 if range.low < anchor => anchor - i128::from(below),
            _ => self.random.between_wide(range.low, range.high),
        }
    }

    fn real(&mut self, field: FieldId, bounds: &Bounds, decimals: &Bounds) -> Sampled<Decimal> {
        let end = self.some_end(field);
        let (places, units) = self.real_ranges(field, bounds, decimals)?;
        let wanted = if end.is_some() {
            places.high
        } else {
            self.random.between_wide(places.low, places.high)
        };
        for places in [wanted as u32, places.high as u32] {
            let units = units(places);
            let chosen = match end.filter(|_| !self.must_leave_end(field)) {
                _ if units.is_empty() => continue,
                Some(End::Min) => units.low,
                Some(End::Max) => units.high,
                None => self.random.between_wide(units.low, units.high),
            };
            return Decimal::new(chosen, places).ok_or_else(|| Failure::span(decimals.span()));
        }
        Err(self.no_value(field))
    }

    /// How many decimals a real may have, and for each number of them its range in units of the last.
    pub(super) fn real_ranges(
        &self,
        field: FieldId,
        bounds: &Bounds,
        decimals: &Bounds,
    ) -> Sampled<(Range, impl Fn(u32) -> Range + use<>)> {
        let steer = self.prepared.steer(field);
        let places = self
            .allowed(Some(decimals))?
            .meet(Range::new(0, 18))
            .meet(steer.decimals.unwrap_or(Range::ANY));
        let own = [
            (Comparison::AtLeast, self.scope.real(&bounds.low)?),
            (Comparison::AtMost, self.scope.real(&bounds.high)?),
        ];
        let mut limits = Vec::new();
        let steered = [Comparison::AtLeast, Comparison::AtMost]
            .into_iter()
            .zip(steer.reals.unwrap_or_default());
        limits.extend(steered.filter_map(|(comparison, limit)| Some((comparison, limit?))));
        let required = self.model.fields[field.0].limits.iter();
        limits.extend(
            required.filter_map(|(comparison, limit)| {
                Some((*comparison, self.scope.real(limit).ok()?))
            }),
        );
        if places.is_empty() {
            return Err(Failure::span(decimals.span()));
        }
        let units = move |places| {
            let narrow = |units: Range, &(comparison, limit): &(Comparison, Decimal)| {
                let huge = limit.units().signum() * Range::ANY.high;
                let (floor, ceiling) = limit.floor_and_ceiling(places).unwrap_or((huge, huge));
                units.meet(match comparison {
                    Comparison::Less => Range::at_most(ceiling - 1),
                    Comparison::AtMost => Range::at_most(floor),
                    Comparison::Equal => Range::new(ceiling, floor),
                    Comparison::Unequal => Range::ANY,
                    Comparison::AtLeast => Range::at_least(ceiling),
                    Comparison::Greater => Range::at_least(floor + 1),
                })
            };
            own.iter().chain(&limits).fold(Range::ANY, narrow)
        };
        Ok((places, units))
    }

    fn big(&mut self, field: FieldId, low: &[u8], high: &[u8]) -> Sampled<Vec<u8>> {
        let end = self.some_end(field).filter(|_| !self.must_leave_end(field));
        let (low, high) =
            self.prepared.steer(field).bigs.as_ref().map_or((low, high), |[low, high]| (low, high));
        let sides = big::sides(low, high);
        let side = &sides[match end {
            Some(End::Min) => 0,
            Some(End::Max) => sides.len() - 1,
            None => self.random.within(0..=sides.len() - 1),
        }];
        let end = end.map(|end| side.magnitude_end(end));
        let digits = self.choose(field, side.digits(), end)? as usize;
        self.hold(digits as i128)?;
        self.work += digits as u64;
        Ok(side.sample(digits, end, self.random))
    }

    /// What stands in place of the word half of the time, unless the recipe spells the word.
    fn number(&mut self, field: FieldId, bounds: Option<&Bounds>) -> Sampled<Option<Vec<u8>>> {
        let steer = self.prepared.steer(field);
        let Some(bounds) = bounds.filter(|_| steer.text.is_none()) else { return Ok(None) };
        let (low, high) = self.scope.bounds(bounds)?;
        let range = Range::new(low, high).meet(Range::WORD);
        let range = steer.end.map_or(range, |end| range.near(end, 0));
        let is_number = !range.is_empty() && self.random.one_in(2);
        Ok(is_number.then(|| self.random.between_wide(range.low, range.high).to_string().into()))
    }

    fn text(
        &mut self,
        field: FieldId,
        pattern: &Pattern,
        bounds: Option<&Bounds>,
    ) -> Sampled<Vec<u8>> {
        let (steer, own) = (self.prepared.steer(field), &self.model.fields[field.0]);
        let Spelling { symbols, letters, lengths } = &self.prepared.strings[field.0];
        let allowed = self.allowed(bounds)?.meet(Range::NATURAL);
        let before = lengths.as_ref().map(|lengths| (lengths, self.copy_ranges()));
        let source = self.source(field).zip(steer.relation.map(|it| it.0));
        let wished = source.as_ref().filter(|_| steer.end.is_none()).map(|(source, relation)| {
            Range::new(
                if relation.keeps_length() { source.len() as i128 } else { 0 },
                source.len() as i128,
            )
        });
        let wished = wished
            .map(|it| it.meet(allowed))
            .filter(|it| !it.meet(self.ranges[field.0]).is_empty());
        let mut length = self.choose(field, wished.unwrap_or(allowed), steer.end)?;
        if let Some((lengths, mut before)) = before {
            if !lengths.allows(length as usize) {
                let range = before[field.0].meet(allowed);
                let mut near = (1..LENGTH_SEARCH).flat_map(|step| [length - step, length + step]);
                let other =
                    near.find(|&other| range.contains(other) && lengths.allows(other as usize));
                std::mem::swap(&mut self.ranges, &mut before);
                let other = other.ok_or_else(|| Failure::span(pattern.span().clone()))?;
                length = self.choose(field, Range::point(other), None)?;
            }
            self.spare_ranges.push(before);
        }
        self.hold(length)?;
        self.work += length as u64;
        let length = length as usize;
        let shape =
            steer.shape().unwrap_or(if own.balanced { Shape::Brackets } else { Shape::Uniform });
        if self.model.regions[self.region].is_block {
            self.own_source(field);
        }
        let mut text = match (&steer.text, source) {
            (Some(text), _) if pattern.is_wide() => return Ok(text.clone()),
            (Some(text), _) => text.clone(),
            (None, Some((source, relation))) => {
                let made = relation.apply(&source, length, self.random);
                let letter = |letter: i128| match symbols.binary_search(&(letter as u8)) {
                    Ok(_) => letter as u8,
                    Err(_) => self.random.pick(letters),
                };
                made.into_iter().map(letter).collect()
            }
            _ if own.within.distinct && length <= letters.len() => {
                let mut text = letters.clone();
                self.random.shuffle(&mut text);
                text.truncate(length);
                text
            }
            _ => strings::sample(shape, length, letters, steer.parameter, self.random),
        };
        if steer.change.is_some() {
            self.change_symbol(field, &mut text, [letters, symbols]);
        }
        for (variable, measure) in own.measures.iter().filter(|_| steer.text.is_none()) {
            let target =
                measure.of(&text).clamp(self.ranges[*variable].low, self.ranges[*variable].high);
            fit_letters(&mut text, target as usize, measure, &own.measures, letters, self.random);
        }
        own.within.arrange(&mut text, Ord::cmp);
        if let (Pattern::Regex(automaton), Some(lengths)) = (pattern, lengths) {
            self.spent += 5 * CHOICE_WORK + 12 * length as u64;
            lengths.conform(automaton, &mut text, self.random);
        }
        if !own.measures.is_empty() {
            own.measures
                .iter()
                .for_each(|(variable, measure)| self.learn(*variable, measure.of(&text)));
            self.propagate()?;
        }
        Ok(if pattern.is_wide() { pattern.spell(&text).into() } else { text })
    }
}

/// Rewrites cells with some of `letters` until `measure` counts `target` of them.
pub(super) fn fit_letters<T: Copy + Into<i64>>(
    cells: &mut [T],
    target: usize,
    measure: &Measure,
    all: &[(usize, Measure)],
    letters: &[T],
    random: &mut Random,
) {
    let kept = |cell: T| all.iter().any(|(_, other)| other.counts(cell.into()));
    let (counted, mut others): (Vec<T>, Vec<T>) =
        letters.iter().partition(|&&letter| measure.counts(letter.into()));
    if !others.iter().all(|&letter| kept(letter)) {
        others.retain(|&letter| !kept(letter));
    }
    let replace = |add, random: &mut Random| {
        Some(if add { &counted } else { &others })
            .filter(|pool| !pool.is_empty())
            .map(|pool| random.pick(pool))
    };
    fit_count(cells, target, |cell| measure.counts(cell.into()), kept, replace, random);
}

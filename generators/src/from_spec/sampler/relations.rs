//! Fields that a recipe makes from other fields, changes in one place, or pairs as ranges.

use caseforge_validators::Value;
use caseforge_validators::ir::{Arithmetic, FieldId, Kind, Node};

use super::cells::widen;
use super::{Sampled, Sampler};
use crate::from_spec::intervals::Range;
use crate::random::Random;
use crate::shapes::ranges;

impl Sampler<'_> {
    /// Under `.seed`, gives a field a random source of its own, which no other word disturbs.
    pub(super) fn own_source(&mut self, field: FieldId) {
        if let Some(seed) = self.seed {
            self.draws[field.0] += 1;
            *self.random = Random::new(seed ^ (field.0 as u64) << 40 ^ self.draws[field.0]);
        }
    }

    /// The values of a field's source, if it has some yet. Of several strings or rows, it takes one.
    pub(super) fn source(&mut self, field: FieldId) -> Option<Vec<i64>> {
        let (_, source) = self.prepared.steer(field).relation?;
        if let Some((_, column)) = self.ahead.iter().find(|it| it.0 == source) {
            return Some(column.clone());
        }
        let is_same_line = source != field && self.region == self.model.fields[source.0].region;
        let value = match self.scope.slot(source) {
            Value::List(all) if is_same_line => all.last()?,
            // Some lines must bring something new.
            Value::List(_) if source == field && self.random.one_in(4) => return None,
            Value::List(all) => &all[self.random.within(0..=all.len().checked_sub(1)?)],
            value => value,
        };
        let values = match value {
            Value::Int(value) => vec![*value],
            Value::Ints(values) => values.clone(),
            Value::Text(text) => text.iter().map(|&letter| letter.into()).collect(),
            grid => widen(grid)?.cells().to_vec(),
        };
        self.work += values.len() as u64;
        Some(values).filter(|values| !values.is_empty())
    }

    /// `length` values within `range`, if the recipe makes this field from another.
    pub(super) fn related(
        &mut self,
        field: FieldId,
        length: usize,
        range: Range,
    ) -> Option<Vec<i64>> {
        if let (relation, source) = self.prepared.steer(field).relation?
            && source == field
        {
            return Some(relation.apply_to_own(length, range.ends(), self.random));
        }
        let source = self.source(field)?;
        let values = self.prepared.steer(field).relation?.0.apply(&source, length, self.random);
        Some(values.into_iter().map(|value| value.clamp(range.low, range.high) as i64).collect())
    }

    /// Changes one value by one or, where the values are labels, to any other.
    pub(super) fn change(&mut self, field: FieldId, values: &mut [i64], range: Range) {
        let Some(place) = self.prepared.steer(field).change.filter(|_| !values.is_empty()) else {
            return;
        };
        let (at, structure) =
            (place.index(values.len(), self.random), self.model.structure_of(field));
        let (own, old) = (&self.model.fields[field.0], i128::from(values[at]));
        let step = match structure {
            Some(_) => match self.random.between_wide(range.low, range.high) - old {
                0 => 1,
                step => step,
            },
            None => self.random.pick(&[-1, 1]),
        };
        if own.order.distinct || own.within.distinct {
            values.swap(at, if at == 0 { 1 % values.len() } else { at - 1 });
        } else if let Some(new) =
            [old + step, old - step].into_iter().find(|&new| range.contains(new))
        {
            values[at] = new as i64;
        }
        self.is_ensured[structure.map_or(field, |it| it.fields()[0]).0] = false;
    }

    /// The same among some symbols, or among all if those are just one.
    pub(super) fn change_symbol<T: Copy + PartialEq>(
        &mut self,
        field: FieldId,
        cells: &mut [T],
        symbols: [&[T]; 2],
    ) {
        let Some(place) = self.prepared.steer(field).change.filter(|_| !cells.is_empty()) else {
            return;
        };
        let cell = &mut cells[place.index(cells.len(), self.random)];
        let old = *cell;
        for all in symbols {
            let mut others = all.iter().copied().filter(|&it| it != old);
            if let Some(last) = others.clone().count().checked_sub(1) {
                *cell = others.nth(self.random.within(0..=last)).unwrap_or(old);
                return;
            }
        }
    }

    /// Gives the single numbers of a finished block the values that its later arrays decide.
    pub(super) fn relate_back(&mut self) -> Sampled {
        for &field in &self.model.regions[self.region].fields {
            let is_later = self.prepared.steer(field).relation.is_some_and(|it| it.1 > field);
            if let (true, Value::Int(_), Kind::Int(bounds)) =
                (is_later, self.scope.slot(field), &self.spec.field(field).kind)
            {
                let (low, high) = self.scope.bounds(bounds)?;
                let range = Range::new(low, high).meet(self.prepared.ranges[field.0]);
                self.own_source(field);
                if let Some(mut value) = self.related(field, 1, range) {
                    self.change(field, &mut value, range);
                    *self.scope.slot_mut(field) = Value::Int(value[0]);
                    self.needs_check = true;
                }
            }
        }
        Ok(())
    }

    /// Leaves the ends of ranges in `self.columns`, if the recipe names a shape for them.
    pub(super) fn range_columns(
        &mut self,
        [left, right]: [FieldId; 2],
        count: usize,
    ) -> Option<()> {
        let steers = [left, right].map(|end| self.prepared.steer(end));
        let shape =
            steers.iter().find_map(|it| it.shape.filter(|it| ranges::SHAPES.contains(it)))?;
        let bounds = self.spec.field(right).kind.bounds()[0];
        let (starts, mut ends) = (self.column_range(left).ok()?, self.ranges[right.0]);
        let is_steady = |field: FieldId| {
            field < left && self.model.fields[field.0].region != self.model.fields[left.0].region
        };
        if bounds.high.fields().all(is_steady)
            && !bounds.high.has_counter()
            && !bounds.high.has_state()
        {
            ends = ends.meet(Range::at_most(self.scope.int(&bounds.high).ok()?));
        }
        let gap = match &bounds.low.node {
            Node::Arithmetic(Arithmetic::Add, pair) => pair[1].constant()?.clamp(0, 1 << 62),
            _ => (ends.low - starts.low).clamp(0, 1),
        };
        let all = Range::new(starts.low, ends.high);
        self.own_source(left);
        let mut pairs = (all.width() > gap)
            .then(|| ranges::sample(shape, count, all.ends(), gap as i64, self.random))?;
        if steers.iter().all(|it| it.shuffle != Some(false))
            && self.model.fields[left.0].order.is_free()
        {
            self.random.shuffle(&mut pairs);
        }
        pairs.iter_mut().for_each(|pair| pair[0] = pair[0].min(starts.high as i64));
        for (side, end) in [left, right].into_iter().enumerate() {
            self.columns[end.0] = Some(pairs.iter().map(|pair| pair[side]).collect());
            self.is_ensured[end.0] = false;
        }
        Some(())
    }
}

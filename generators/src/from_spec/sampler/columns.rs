//! Whole columns of integers, each in its shape.

use caseforge_validators::Value;
use caseforge_validators::ir::{Count, FieldId, Kind};

use super::{Failure, Sampled, Sampler};
use crate::from_spec::intervals::{End, Range};
use crate::from_spec::model::{Geometry, Measure, Order, Structure};
use crate::shapes::Shape;
use crate::shapes::arrays::{Array, fit_count, fit_sum};

impl Sampler<'_> {
    /// Samples a loop a column at a time, unless a constraint must be checked on each line.
    pub(super) fn whole_columns(
        &mut self,
        count: &Count,
        rounds: usize,
        fields: &[FieldId],
    ) -> Sampled<bool> {
        let region = self.model.region_of(count);
        let own = &self.model.regions[region];
        let is_rising_tree = matches!(own.structures[..], [Structure::Parents { .. }])
            && fields.len() == 1
            && own.active.len() == 2;
        let is_plain = |&field: &FieldId| {
            let declared = self.spec.field(field);
            declared.kind.is_integer()
                && !declared.varies
                && self.model.fields[field.0].inputs.is_empty()
        };
        // What links them is a later requirement, which a repair meets better than a blind draw.
        let is_left = self.repairs && self.restarts.is_multiple_of(2) && own.structures.is_empty();
        let is_free = (!own.is_linked || is_left) && fields.iter().all(is_plain)
            || is_rising_tree && self.is_whole_tree(fields[0]);
        if !is_free
            || rounds == 0
            || own.tallies.iter().any(|tally| tally.of.is_none())
            || self.may_hit_sentinel(count, fields)
        {
            return Ok(false);
        }
        self.hold(rounds as i128 * fields.len() as i128)?;
        for (field, column) in self.presets(region, rounds, true)? {
            for tally in &own.tallies {
                if let Some((_, measure)) = tally.of.as_ref().filter(|of| of.0 == field) {
                    self.learn(tally.total, measure.of(&column));
                }
            }
            self.next_field = field.0 + 1;
            *self.column_mut(field, region) = Value::Ints(column);
        }
        self.propagate().map(|()| true)
    }

    /// Whether `parent[n-1]: 1..index` is free to be any tree.
    fn is_whole_tree(&self, field: FieldId) -> bool {
        let steer = self.prepared.steer(field);
        let is_implied = matches!(
            self.model.structure_of(field),
            Some(Structure::Parents { is_rising: true, .. })
        );
        is_implied
            && steer.range.is_none()
            && steer.end.is_none()
            && steer.change.is_none()
            && self.model.fields[field.0].order.is_free()
    }

    /// The columns of a loop that have a structure or a shape, or else `all` of them.
    pub(super) fn presets(
        &mut self,
        region: usize,
        rounds: usize,
        all: bool,
    ) -> Sampled<Vec<(FieldId, Vec<i64>)>> {
        let own = &self.model.regions[region];
        if rounds == 0 {
            return Ok(Vec::new());
        }
        self.work += (rounds * own.fields.len()) as u64;
        if let Some(axes) = own.plane.filter(|axes| self.prepared.joint_shape(axes).is_some()) {
            let points = Structure::Points { axes, geometry: Geometry::default() };
            self.structure(&points, region, rounds)?;
        } else {
            own.structures.iter().try_for_each(|it| self.structure(it, region, rounds))?;
        }
        own.ranges.iter().for_each(|&ends| _ = self.range_columns(ends, rounds));
        self.ahead.clear();
        for &field in own.fields.iter().filter(|&&field| self.spec.field(field).kind.is_integer()) {
            let (steer, facts) = (self.prepared.steer(field), &self.model.fields[field.0]);
            let ahead = self.columns[field.0].take().filter(|column| column.len() == rounds);
            if ahead.is_none()
                && !all
                && facts.order.is_free()
                && self.weighted_by_potential(region).is_none_or(|it| !it.0.contains(&field))
                && steer.change.is_none()
                && steer.relation.is_none()
                && own
                    .fields
                    .iter()
                    .all(|&it| self.prepared.steer(it).relation.is_none_or(|it| it.1 != field))
                && matches!(steer.shape(), None | Some(Shape::Uniform | Shape::Extremes))
            {
                continue;
            }
            let range = match self.column_range(field) {
                Err(_) if !all => continue,
                range => range?,
            };
            let (low, high) = range.ends();
            let mut column = match ahead {
                Some(column) if !all || column.iter().all(|value| (low..=high).contains(value)) => {
                    column
                }
                _ if let Some(weights) = self.potential(field, range) => weights,
                _ => self.array(field, rounds, range)?,
            };
            self.change(field, &mut column, range);
            self.ahead.push((field, column));
        }
        Ok(std::mem::take(&mut self.ahead))
    }

    /// What every element of a column lies within.
    pub(super) fn column_range(&mut self, field: FieldId) -> Sampled<Range> {
        let (declared, range) = (self.spec.field(field), self.ranges[field.0]);
        let Kind::Int(bounds) = &declared.kind else { return Ok(range) };
        if declared.varies
            || Some(self.next_field)
                <= bounds.low.last_field().max(bounds.high.last_field()).map(|last| last.0)
        {
            return Ok(range);
        }
        let (low, high) = self.scope.bounds(bounds)?;
        Some(range.meet(Range::new(low, high)))
            .filter(|range| !range.is_empty())
            .ok_or_else(|| Failure::span(bounds.span()))
    }

    fn array(&mut self, field: FieldId, length: usize, range: Range) -> Sampled<Vec<i64>> {
        let own = &self.model.fields[field.0];
        let tallies = self.model.regions[own.region].tallies.iter();
        let measures = tallies.filter_map(|tally| {
            tally.of.as_ref().filter(|of| of.0 == field).map(|of| (tally.total, of.1.clone()))
        });
        let measures: Vec<_> = measures.collect();
        self.own_source(field);
        let values = self.shaped(field, length, range, own.order, &measures)?;
        let structure = self.model.structure_of(field);
        self.is_ensured[field.0] = measures.is_empty()
            && structure.is_none()
            && self.prepared.steer(field).relation.is_none()
            && !(own.order.rising && own.order.falling);
        if let Some(structure) = structure {
            self.is_ensured[structure.fields()[0].0] = false;
        }
        Ok(values)
    }

    /// Integers in the field's shape, moved until each sum and count is in its range.
    pub(super) fn shaped(
        &mut self,
        field: FieldId,
        length: usize,
        range: Range,
        mut order: Order,
        measures: &[(usize, Measure)],
    ) -> Sampled<Vec<i64>> {
        let (steer, (low, high)) = (self.prepared.steer(field), range.ends());
        if order.distinct && range.width() < length as i128 {
            return Err(Failure::other(format!(
                "{length} different values of {} within {range}",
                self.spec.field(field).name
            )));
        }
        let shape = match steer.end {
            Some(End::Min) => Shape::Min,
            Some(End::Max) => Shape::Max,
            None if order.rising && order.falling => Shape::Constant,
            None => steer.shape().unwrap_or(Shape::Uniform),
        };
        let array = Array { length, low, high, distinct: order.distinct };
        let mut values = match (self.related(field, length, range), steer.mostly) {
            (Some(related), _) => related,
            (None, Some(value)) if !order.distinct => array.mostly(value, self.random),
            (None, _) => array.sample(shape, steer.parameter, self.random),
        };
        for (variable, measure) in measures {
            let (now, wanted) = (measure.of(&values), self.ranges[*variable]);
            if wanted.contains(now) {
                continue;
            }
            let target = now.clamp(wanted.low, wanted.high);
            match measure {
                Measure::Sum if order.distinct && steer.relation.is_none() => {
                    // Subtracting ranks turns a strictly increasing array into a non-decreasing one.
                    values.sort_unstable();
                    values.iter_mut().zip(0..).for_each(|(value, rank)| *value -= rank);
                    let ranks = length as i128 * (length as i128 - 1) / 2;
                    fit_sum(&mut values, low, high - (length as i64 - 1), target - ranks);
                    values.sort_unstable();
                    values.iter_mut().zip(0..).for_each(|(value, rank)| *value += rank);
                    self.random.shuffle(&mut values);
                }
                Measure::Sum => fit_sum(&mut values, low, high, target),
                Measure::Count(counted) => {
                    let kept = |value| measures.iter().any(|(_, other)| other.counts(value));
                    let replace = |add, random: &mut crate::random::Random| match add {
                        true => Some(counted[0]).filter(|value| (low..=high).contains(value)),
                        false => (0..64)
                            .map(|_| random.between(low, high))
                            .filter(|&value| value != counted[0])
                            .enumerate()
                            .find(|&(tries, value)| tries > 8 || !kept(value))
                            .map(|found| found.1),
                    };
                    let counts = |value| measure.counts(value);
                    fit_count(&mut values, target as usize, counts, kept, replace, self.random);
                }
            }
        }
        order.rising |= steer.shape == Some(Shape::Sorted);
        order.falling |= steer.shape == Some(Shape::Reversed);
        if order.rising || order.falling {
            values.sort_unstable();
        }
        if order.falling {
            values.reverse();
        }
        Ok(values)
    }
}

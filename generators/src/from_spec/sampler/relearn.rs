//! Brings the sampler's ranges up to date with what a repair has changed.

use caseforge_validators::Value;
use caseforge_validators::ir::FieldId;

use super::cells::widen;
use super::{Sampled, Sampler};
use crate::from_spec::catalogue::ids;
use crate::from_spec::model::Measure;
use crate::from_spec::repair::{Frame, Freedom};

impl Sampler<'_> {
    /// What a field holds or, inside its `lines`, what it holds in this line.
    fn held(&self, field: FieldId) -> Option<Value> {
        let (line, is_inside) = (self.scope.line(field), !self.model.regions[self.region].is_block);
        match self.scope.slot(field) {
            Value::Ints(column) if is_inside => column.get(line).copied().map(Value::Int),
            Value::List(column) if is_inside => column.get(line).cloned(),
            whole => Some(whole.clone()),
        }
    }

    fn measure(&self, field: FieldId, measure: &Measure) -> Option<i128> {
        Some(match self.held(field)? {
            Value::Ints(values) => measure.of(&values),
            Value::Text(text) => measure.of(&text),
            grid => measure.of(widen(&grid)?.cells()),
        })
    }

    /// Makes the ranges agree with the repaired values.
    pub(super) fn relearn(&mut self, frame: Frame, freedom: &Freedom) -> Sampled {
        let (model, region) = (self.model, self.region);
        let old = std::mem::replace(&mut self.ranges, frame.ranges.into());
        let mut known = Vec::new();
        for &field in model.regions[region].fields.iter().filter(|it| it.0 < self.next_field) {
            let is_free = freedom.is_free(field);
            known.push((
                field.0,
                is_free.then(|| match self.held(field)? {
                    Value::Int(value) => Some(value.into()),
                    Value::Text(text) => {
                        Some(String::from_utf8_lossy(&text).chars().count() as i128)
                    }
                    _ => None,
                }),
            ));
            for (total, measure) in &model.fields[field.0].measures {
                known.push((*total, is_free.then(|| self.measure(field, measure))));
            }
        }
        let loops = model.regions.iter().filter(|inner| inner.parent == Some(region));
        for tally in loops.flat_map(|inner| &inner.tallies) {
            let of = tally.of.as_ref().filter(|of| freedom.is_free(of.0));
            known.push((tally.total, of.map(|(field, measure)| self.measure(*field, measure))));
        }
        for (variable, new) in known {
            if let Some(value) = old[variable].value().and_then(|old| new.unwrap_or(Some(old))) {
                self.learn(variable, value);
            }
        }
        ids(self.spec).filter(|&id| freedom.is_free(id)).for_each(|id| {
            let lead = model.structure_of(id).map_or(id, |structure| structure.fields()[0]);
            (self.is_ensured[id.0], self.is_ensured[lead.0]) = (false, false);
        });
        self.propagate()
    }
}

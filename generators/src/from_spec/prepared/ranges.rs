//! Takes the ranges that a recipe gives its fields, or says why one cannot be.

use caseforge_validators::ir::{FieldId, Kind};
use caseforge_validators::{Decimal, Spec, printable};

use super::{Prepared, describe_rule};
use crate::RequestError;
use crate::from_spec::catalogue::{counts_edges, counts_tests, ids, is_size};
use crate::from_spec::intervals::Range;
use crate::from_spec::model::{ROOT, Structure};
use crate::from_spec::steering::Steer;
use crate::shapes::Shape;

impl Prepared {
    pub(super) fn apply_ranges(&mut self, spec: &Spec) -> Result<(), RequestError> {
        let (mut accepted, mut refusals) = (Vec::new(), Vec::new());
        for id in ids(spec) {
            if let (Kind::Real { range, .. }, Some([low, high])) =
                (&spec.field(id).kind, self.steer(id).reals)
            {
                let is_beyond = |first: Option<Decimal>, last| {
                    first.zip(last).is_some_and(|(first, last)| first.compare(last).is_gt())
                };
                if is_beyond(low, range.high.constant_real())
                    || is_beyond(range.low.constant_real(), high)
                {
                    let (name, allowed) = (&spec.field(id).name, spec.text(&range.span()));
                    return Err(RequestError(format!(
                        "{name} is out of range; choose it within {allowed}"
                    )));
                }
            }
            let Some((range, word)) = self.steer(id).range.clone() else { continue };
            // Its bounds must hold even where the field could be skipped, or nothing would make room.
            let own = &self.model.fields[id.0];
            if self.try_rules(own.region, own.bounds.clone(), Some((id, range))) {
                accepted.push((id, range, word));
            } else {
                refusals.push((self.refusal(spec, id, range, &word, &accepted), word));
                self.steering.fields[id.0] = Steer::default();
            }
        }
        let refused =
            refusals.into_iter().find(|(_, word)| accepted.iter().all(|other| other.2 != *word));
        refused.map_or(Ok(()), |(refusal, _)| Err(refusal))
    }

    /// Keeps each size to `.cap`, or to the least power of two times it that the spec allows.
    pub(super) fn apply_cap(&mut self, spec: &Spec) {
        let Some(cap) = self.steering.cap else { return };
        for id in ids(spec) {
            let (steer, ends) = (self.steer(id), counts_edges(&self.model, id));
            let is_exempt = steer.range.is_some()
                || steer.end.is_some() && counts_tests(spec, &self.model, id)
                || ends.is_some_and(|ends| self.joint_shape(&ends) == Some(Shape::Complete));
            if is_size(spec, &self.model, id) && !is_exempt {
                let (region, first) = (self.model.fields[id.0].region, u32::from(ends.is_some()));
                let mut limits = (first..64).map(|doublings| Range::at_most(cap << doublings));
                limits.any(|limit| self.try_rules(region, Vec::new(), Some((id, limit))));
            }
        }
    }

    fn refusal(
        &self,
        spec: &Spec,
        id: FieldId,
        range: Range,
        word: &str,
        accepted: &[(FieldId, Range, String)],
    ) -> RequestError {
        let (field, mut model) = (spec.field(id), self.model.clone());
        self.model.fields[id.0].bounds.iter().for_each(|rule| model.add_rule(ROOT, rule.clone()));
        let solver = model.solver(ROOT);
        let reach = solver.reach(&self.ranges, id.0).unwrap_or(self.ranges[id.0]);
        let mut ranges = model.ranges.clone();
        let mut structures = model.counted_by(id).flat_map(|region| &region.structures);
        let unit =
            if structures.any(|it| matches!(it, Structure::Graph { .. })) { " edges" } else { "" };
        let limit = match (range.low > reach.high, range.high < reach.low) {
            (true, _) => format!("allows at most {}{unit}", reach.high),
            (_, true) => format!("needs at least {}{unit}", reach.low),
            _ => "rules this out".into(),
        };
        let reason = if ranges[id.0].meet(range).is_empty() {
            "out of range".into()
        } else {
            for &(id, range, _) in accepted.iter().chain([&(id, range, String::new())]) {
                ranges[id.0] = ranges[id.0].meet(range);
            }
            let rule = solver
                .propagate(&mut ranges)
                .err()
                .map_or("the spec".into(), |rule| describe_rule(spec, rule.source.as_ref()));
            let others: Vec<_> = accepted.iter().map(|other| other.2.as_str()).collect();
            let with = if others.is_empty() {
                String::new()
            } else {
                format!("with {}, ", others.join(" "))
            };
            format!("{with}{rule} {limit}")
        };
        let remedy = match &field.kind {
            Kind::Word(_) => "choose another word".into(),
            Kind::Int(_) => format!("choose {} within {reach}", field.name),
            _ => format!("choose a length within {reach}"),
        };
        RequestError(format!("{}: {reason}; {remedy}", printable(word.as_bytes())))
    }
}

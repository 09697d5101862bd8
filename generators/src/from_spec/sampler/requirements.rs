//! Checks each `require`, and has one that fails planted or repaired.

use std::ptr;
use std::rc::Rc;

use caseforge_validators::Value;
use caseforge_validators::ir::{Expr, FieldId, Item, Kind, MAX_STEPS, Requirement, Span, Step};

use super::{Failure, STEP_WORK, Sampled, Sampler, Unmet};
use crate::from_spec::catalogue::ids;
use crate::from_spec::model::ROOT;
use crate::from_spec::prepared::describe_rule;
use crate::from_spec::repair::{Frame, Freedom, Outcome, Part, Repair};

impl Sampler<'_> {
    pub(super) fn require(&mut self, requirement: &Requirement) -> Sampled {
        let (condition, before) = (&requirement.condition, self.scope.steps().get());
        let ensures = |field: FieldId| {
            self.is_ensured[field.0] && self.model.fields[field.0].ensures.contains(&condition.span)
        };
        if self
            .drafted
            .as_ref()
            .is_some_and(|it| condition.fields().any(|id| it.fields.contains(&id)))
        {
            return Ok(());
        }
        let is_ensured = condition.predicate().is_some()
            && condition.operands().into_iter().filter_map(Expr::field).any(ensures);
        let failure = match if is_ensured { Ok(true) } else { self.scope.holds(condition) } {
            Ok(true) => {
                self.streak.end(condition);
                return Ok(());
            }
            Ok(false) => {
                let what = Unmet::Requirement(condition.span.clone(), requirement.message.clone());
                Box::new(Failure { what, field: condition.last_field() })
            }
            Err(undefined) => undefined.into(),
        };
        let steps = self.scope.steps().get().saturating_sub(before);
        if self.scope.steps().get() > MAX_STEPS && self.allowance.is_some() {
            self.impossible = Some(format!(
                "checking {} takes too long",
                describe_rule(self.spec, Some(&condition.span))
            ));
        }
        if self.repairs {
            self.scope.steps().set(before);
            self.waste = self.waste.saturating_add(steps.min(MAX_STEPS) * STEP_WORK);
        } else {
            self.note_rejection(condition, steps);
        }
        Err(failure)
    }

    /// A `require` that is a statement, and the last of `so_far`.
    pub(super) fn statement(
        &mut self,
        target: &Requirement,
        so_far: &[Step],
        frame: Frame,
    ) -> Sampled {
        let planted = self.require(target).or_else(|failure| {
            if !self.plant(&target.condition)? {
                return Err(failure);
            }
            self.needs_check = true;
            self.revisions += 1;
            so_far.iter().try_for_each(|step| match step {
                Step::Require(earlier) if !earlier.condition.has_state() => self.require(earlier),
                _ => Ok(()),
            })
        });
        planted.or_else(|failure| self.repair(target, frame, failure))
    }

    /// Draws one line, and repairs it at each of its requirements.
    pub(super) fn line(&mut self, items: &[Item]) -> Sampled {
        let is_plain =
            |item: &Item| matches!(item, Item::Field(_) | Item::Literal(_) | Item::Do(_));
        if !self.repairs || items.iter().all(is_plain) {
            return self.items(items, None);
        }
        let mut ranges = self.copy_ranges();
        // A column that has only its shape to keep gives way.
        for &field in &self.model.regions[self.region].fields {
            let steer = self.prepared.steer(field);
            if (steer.shape().is_some() || steer.relation.is_some())
                && self.model.fields[field.0].order.is_free()
                && self.model.structure_of(field).is_none()
            {
                ranges.set(field.0, self.prepared.ranges[field.0], &self.model.watchers);
            }
        }
        let frame = Frame {
            part: Part::Line(items),
            ranges: &ranges,
            mark: self.scope.mark(),
            is_retry: self.model.regions[self.region]
                .fields
                .iter()
                .any(|it| self.clashes[it.0] > 0),
        };
        let outcome = self.items(items, Some(frame));
        self.spare_ranges.push(ranges);
        outcome
    }

    pub(super) fn repair(
        &mut self,
        target: &Requirement,
        frame: Frame,
        mut failure: Box<Failure>,
    ) -> Sampled {
        if !self.repairs {
            return Err(failure);
        }
        let freedom = self.freedoms.entry(ptr::from_ref(target).addr());
        let new = || Rc::new(Freedom::new(self.spec, self.prepared, frame.part, target));
        let freedom = Rc::clone(freedom.or_insert_with(new));
        let repair = Repair {
            prepared: self.prepared,
            frame,
            target,
            freedom: &freedom,
            keeps_branches: true,
        };
        let (mut work, budget) = (0, self.budget().saturating_sub(self.waste));
        let outcome = repair.run(&mut self.scope, self.random, &mut work, budget);
        // In time, a unit of a repair is worth two of a draw.
        self.spent += work;
        match outcome {
            Outcome::Repaired { has_copies } => {
                self.work += work;
                self.revisions += usize::from(matches!(frame.part, Part::Steps(_)));
                self.needs_check |= has_copies || matches!(frame.part, Part::Steps(_));
                return self.relearn(frame, &freedom);
            }
            Outcome::Impossible(source) if self.region == ROOT => {
                self.impossible = self.proof(target, &source, &freedom);
            }
            Outcome::GaveUp { has_branches: true } if matches!(frame.part, Part::Steps(_)) => {
                let (loose, before) = (Repair { keeps_branches: false, ..repair }, work);
                if let Outcome::Repaired { .. } =
                    loose.run(&mut self.scope, self.random, &mut work, budget)
                {
                    failure.field = self.keep_columns(&freedom);
                }
                self.spent += work - before;
            }
            Outcome::Impossible(_) | Outcome::GaveUp { .. } => {}
        }
        self.waste += work;
        Err(failure)
    }

    /// Has the next draw begin from the columns that every line has. Gives the first free field.
    fn keep_columns(&mut self, freedom: &Freedom) -> Option<FieldId> {
        let free = || ids(self.spec).filter(|&id| freedom.is_free(id));
        for id in free().filter(|id| self.model.fields[id.0].branches.is_empty()) {
            if let Value::Ints(column) = self.scope.slot(id) {
                self.columns[id.0] = Some(column.clone());
            }
        }
        free().next()
    }

    /// Why no draw can work, if all that the repair could not change is the recipe's own choice.
    fn proof(&self, target: &Requirement, source: &Span, freedom: &Freedom) -> Option<String> {
        let mut given = Vec::new();
        for id in ids(self.spec).take(self.next_field).filter(|&id| !freedom.is_free(id)) {
            let (field, range) = (self.spec.field(id), self.prepared.ranges[id.0]);
            let is_chosen = range.value().is_some() || self.prepared.steer(id).end.is_some();
            let is_single = field.path.is_empty() && matches!(field.kind, Kind::Int(_));
            let Value::Int(value) = (is_single && is_chosen).then(|| self.scope.slot(id))? else {
                return None;
            };
            given.push(format!("{} = {value}", field.name));
        }
        // A repair keeps each string's length and each drawn branch.
        let is_text = |id: FieldId| matches!(self.spec.field(id).kind, Kind::Text { .. });
        if ids(self.spec).take(self.next_field).any(is_text) {
            return None;
        }
        let rule = |span| describe_rule(self.spec, Some(span));
        let own = &target.condition.span;
        let other =
            if source == own { String::new() } else { format!(" together with {}", rule(source)) };
        let given =
            if given.is_empty() { String::new() } else { format!(" with {}", given.join(", ")) };
        Some(format!(
            "no input{given} can meet {}{other}; choose other sizes or ranges, or check the spec",
            rule(own)
        ))
    }
}

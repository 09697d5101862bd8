//! Walks the values of a valid input in the spec's order, with each field's bounds at hand.

use caseforge_validators::ir::{Block, Count, FieldId, Item, Layout, Scope, Step};
use caseforge_validators::{Spec, Value};

use super::seen::Observations;

/// `record` must be one that `spec` has read or that its generator has made.
pub(super) fn observe(spec: &Spec, record: &[Value], observations: &mut Observations) {
    let next_lines = vec![0; spec.fields().len()];
    Observer { spec, scope: Scope::new(spec), next_lines, observations }.block(spec.root(), record);
}

struct Observer<'a> {
    spec: &'a Spec,
    scope: Scope<'a>,
    /// For each field in `lines`, how many of its values have been visited.
    next_lines: Vec<usize>,
    observations: &'a mut Observations,
}

impl<'a> Observer<'a> {
    fn block(&mut self, block: &'a Block, record: &'a [Value]) {
        self.scope.enter_record(record);
        self.steps(&block.steps, record);
        self.scope.leave();
    }

    fn steps(&mut self, steps: &'a [Step], record: &'a [Value]) {
        for step in steps {
            match step {
                Step::Line(items) => self.items(items, record, false),
                Step::Lines { count, items } => self.lines(count, items, record),
                Step::Grid { field, .. } => self.field(*field, record),
                Step::Repeat { slot, count, body } => {
                    self.count(count, record);
                    if let Value::Repeat(rounds) = &record[*slot] {
                        self.each(rounds.len(), |this, round| this.block(body, &rounds[round]));
                    }
                }
                Step::If(branch) => self.steps(self.scope.taken(branch).unwrap_or(&[]), record),
                Step::Require(rule) => self.observations.requirement(&self.scope, &rule.condition),
                Step::Do(action) => _ = self.scope.apply(action),
            }
        }
    }

    fn lines(&mut self, count: &Count, items: &'a [Item], record: &'a [Value]) {
        self.count(count, record);
        let (spec, fields) = (self.spec, Item::fields(items));
        if spec.states().is_empty() && fields.iter().all(|&id| !spec.field(id).varies) {
            for id in fields {
                self.note(id, &record[spec.field(id).slot]);
            }
            return;
        }
        let lines = self.scope.rounds(count).unwrap_or(0);
        fields.iter().for_each(|field| self.next_lines[field.0] = 0);
        self.each(lines, |this, _| this.items(items, record, true));
    }

    fn items(&mut self, items: &'a [Item], record: &'a [Value], in_lines: bool) {
        for item in items {
            match item {
                Item::Field(field) => self.field(*field, record),
                Item::Arrays { count, fields } => {
                    self.count(count, record);
                    self.arrays(fields, record);
                }
                Item::If(branch) => {
                    self.items(self.scope.taken(branch).unwrap_or(&[]), record, in_lines);
                }
                Item::Require(rule) if !in_lines => {
                    self.observations.requirement(&self.scope, &rule.condition);
                }
                Item::Do(action) => _ = self.scope.apply(action),
                Item::Require(_) | Item::Literal(_) => {}
            }
        }
    }

    fn count(&mut self, count: &Count, record: &'a [Value]) {
        if let Count::Until { field, .. } = count {
            self.field(*field, record);
        }
    }

    fn field(&mut self, id: FieldId, record: &'a [Value]) {
        let line = self.advance(id);
        self.show(id, &record[self.spec.field(id).slot], line);
    }

    fn arrays(&mut self, fields: &[FieldId], record: &'a [Value]) {
        let mut arrays = Vec::with_capacity(fields.len());
        for &id in fields {
            debug_assert_eq!(self.spec.field(id).layout, Layout::Array);
            arrays.push(match (&record[self.spec.field(id).slot], self.advance(id)) {
                (Value::List(lines), Some(line)) => &lines[line],
                (array, _) => array,
            });
        }
        if fields.iter().all(|&id| !self.spec.field(id).varies) {
            return fields.iter().zip(arrays).for_each(|(&id, array)| self.show(id, array, None));
        }
        self.each(arrays[0].length().unwrap_or(0), |this, element| {
            for (&id, array) in fields.iter().zip(&arrays) {
                this.scope.select_element(id, element);
                this.show(id, array, Some(element));
            }
        });
    }

    /// In `lines`, makes a field's next line the current one.
    fn advance(&mut self, id: FieldId) -> Option<usize> {
        let line = self.spec.field(id).in_lines.then_some(self.next_lines[id.0])?;
        self.scope.select_line(id, line);
        self.next_lines[id.0] += 1;
        Some(line)
    }

    fn show(&mut self, id: FieldId, values: &Value, index: Option<usize>) {
        match (values, index) {
            (Value::Ints(array), Some(index)) => self.note(id, &Value::Int(array[index])),
            (Value::List(array), Some(index)) => self.note(id, &array[index]),
            _ => self.note(id, values),
        }
    }

    fn note(&mut self, id: FieldId, values: &Value) {
        self.observations.fields[id.0].observe(&self.scope, &self.spec.field(id).kind, values);
    }

    fn each(&mut self, rounds: usize, mut body: impl FnMut(&mut Self, usize)) {
        self.scope.enter_loop();
        for round in 0..rounds {
            self.scope.set_round(round);
            body(self, round);
        }
        self.scope.leave_loop();
    }
}

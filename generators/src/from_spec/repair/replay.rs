//! Walks the values of a frame again, in the order of reading, with the scope as it then stood.

use std::ptr;

use caseforge_validators::Value;
use caseforge_validators::ir::{
    Action, Branch, Count, Expr, FieldId, Item, Requirement, Scope, Step,
};

use super::{Frame, Part};

/// Each event tells whether the walk may go on.
pub(super) trait Listener<'a>: Sized {
    fn scope(&mut self) -> &mut Scope<'a>;

    fn require(&mut self, requirement: &Requirement) -> bool;

    /// Whether the elements of these arrays are of interest one by one.
    fn wants_elements(&self, _fields: &[FieldId]) -> bool {
        false
    }

    /// The field's current value, or one element of it.
    fn value(&mut self, _field: FieldId, _element: Option<usize>) {}

    fn size(&mut self, _size: &Expr) {}

    fn branch(&mut self, _condition: &Expr, _truth: bool) {}

    /// Comes before the action is carried out.
    fn action(&mut self, _action: &Action) {}

    /// Tells whether it has come through the target.
    fn replay(&mut self, frame: Frame, target: &Requirement) -> bool {
        self.scope().roll_back(frame.mark);
        let mut walk = Walk { listener: self, target, lines: None };
        let end = match frame.part {
            Part::Steps(steps) => walk.steps(steps),
            Part::Line(items) => walk.items(items),
        };
        end == Err(End::Target)
    }
}

#[derive(PartialEq)]
enum End {
    Target,
    Refused,
}

type Walked<T = ()> = Result<T, End>;

struct Walk<'w, L> {
    listener: &'w mut L,
    target: &'w Requirement,
    /// In a `lines`: how many lines so far have had each field.
    lines: Option<Vec<usize>>,
}

impl<'a, L: Listener<'a>> Walk<'_, L> {
    fn steps(&mut self, steps: &[Step]) -> Walked {
        steps.iter().try_for_each(|step| match step {
            Step::Line(items) => self.items(items),
            Step::Lines { count, items } => {
                self.count(count)?;
                let rounds = self.listener.scope().rounds(count).ok_or(End::Refused)?;
                self.lines = Some(vec![0; self.listener.scope().spec().fields().len()]);
                let walked = self.each(rounds, |this, _| this.items(items));
                self.lines = None;
                walked
            }
            Step::Grid { field, rows, columns } => {
                [rows, columns].into_iter().for_each(|side| self.listener.size(side));
                self.field(*field)
            }
            Step::Repeat { .. } => Err(End::Refused),
            Step::If(branch) => self.taken(branch).and_then(|arm| self.steps(arm)),
            Step::Require(requirement) => self.require(requirement),
            Step::Do(action) => self.action(action),
        })
    }

    fn items(&mut self, items: &[Item]) -> Walked {
        items.iter().try_for_each(|item| match item {
            Item::Literal(_) => Ok(()),
            Item::Field(field) => self.field(*field),
            Item::Arrays { count, fields } => self.arrays(count, fields),
            Item::If(branch) => self.taken(branch).and_then(|arm| self.items(arm)),
            Item::Require(requirement) => self.require(requirement),
            Item::Do(action) => self.action(action),
        })
    }

    fn arrays(&mut self, count: &Count, fields: &[FieldId]) -> Walked {
        self.count(count)?;
        if !self.listener.wants_elements(fields) {
            return fields.iter().try_for_each(|&field| self.field(field));
        }
        fields.iter().try_for_each(|&field| self.select(field))?;
        let scope = self.listener.scope();
        let array = match scope.slot(fields[0]) {
            Value::List(rows) if scope.spec().field(fields[0]).in_lines => {
                &rows[scope.line(fields[0])]
            }
            array => array,
        };
        let length = array.length().ok_or(End::Refused)?;
        self.each(length, |this, element| {
            for &field in fields {
                this.listener.scope().select_element(field, element);
                this.listener.value(field, Some(element));
            }
            Ok(())
        })
    }

    fn each(&mut self, rounds: usize, mut body: impl FnMut(&mut Self, usize) -> Walked) -> Walked {
        self.listener.scope().enter_loop();
        let walked = (0..rounds).try_for_each(|round| {
            self.listener.scope().set_round(round);
            body(self, round)
        });
        self.listener.scope().leave_loop();
        walked
    }

    /// Makes the field's next line current. It has none if a branch has changed.
    fn select(&mut self, field: FieldId) -> Walked {
        let scope = self.listener.scope();
        if let Some(lines) = &mut self.lines {
            scope.select_line(field, lines[field.0]);
            lines[field.0] += 1;
        }
        let is_there = !scope.spec().field(field).in_lines
            || scope.slot(field).length() > Some(scope.line(field));
        if is_there { Ok(()) } else { Err(End::Refused) }
    }

    fn field(&mut self, field: FieldId) -> Walked {
        self.select(field).map(|()| self.listener.value(field, None))
    }

    fn count(&mut self, count: &Count) -> Walked {
        match count {
            Count::Exactly(size) => self.listener.size(size),
            Count::Until { field, .. } => self.field(*field)?,
        }
        Ok(())
    }

    fn taken<'b, T>(&mut self, branch: &'b Branch<T>) -> Walked<&'b [T]> {
        let truth = self.listener.scope().holds(&branch.condition).map_err(|_| End::Refused)?;
        self.listener.branch(&branch.condition, truth);
        Ok(if truth { &branch.then } else { &branch.otherwise })
    }

    fn require(&mut self, requirement: &Requirement) -> Walked {
        match self.listener.require(requirement) {
            true if ptr::eq(requirement, self.target) => Err(End::Target),
            true => Ok(()),
            false => Err(End::Refused),
        }
    }

    fn action(&mut self, action: &Action) -> Walked {
        self.listener.action(action);
        self.listener.scope().apply(action).map_err(|_| End::Refused)
    }
}

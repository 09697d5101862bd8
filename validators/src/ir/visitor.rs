//! A walk over the text of a spec. Passes that follow an input's values match on [`Step`] instead.

use super::{Action, Block, Branch, Count, FieldId, Item, Requirement, Step};

/// By default it enters every loop, and both arms of every `if`.
pub trait Visitor<'a> {
    fn field(&mut self, _field: FieldId) {}

    /// The fields that get one element in every pass of a `lines` or of an array.
    fn columns(&mut self, _count: &'a Count, _columns: &[FieldId]) {}

    fn require(&mut self, _requirement: &'a Requirement) {}

    fn action(&mut self, _action: &'a Action) {}

    fn lines(&mut self, items: &'a [Item]) {
        self.items(items);
    }

    fn repeat(&mut self, _slot: usize, body: &'a Block) {
        self.steps(&body.steps);
    }

    fn arms<T>(&self, branch: &'a Branch<T>) -> [&'a [T]; 2] {
        [&branch.then, &branch.otherwise]
    }

    fn steps(&mut self, steps: &'a [Step]) {
        for step in steps {
            match step {
                Step::Line(items) => self.items(items),
                Step::Lines { count, items } => {
                    let column =
                        |item: &Item| if let Item::Field(id) = item { Some(*id) } else { None };
                    self.columns(count, &Vec::from_iter(items.iter().filter_map(column)));
                    self.lines(items);
                }
                Step::Grid { field, .. } => self.field(*field),
                Step::Repeat { slot, body, .. } => self.repeat(*slot, body),
                Step::If(branch) => self.arms(branch).into_iter().for_each(|arm| self.steps(arm)),
                Step::Require(requirement) => self.require(requirement),
                Step::Do(action) => self.action(action),
            }
        }
    }

    fn items(&mut self, items: &'a [Item]) {
        for item in items {
            match item {
                Item::Literal(_) => {}
                Item::Field(field) => self.field(*field),
                Item::Arrays { count, fields } => {
                    self.columns(count, fields);
                    fields.iter().for_each(|&field| self.field(field));
                }
                Item::If(branch) => self.arms(branch).into_iter().for_each(|arm| self.items(arm)),
                Item::Require(requirement) => self.require(requirement),
                Item::Do(action) => self.action(action),
            }
        }
    }
}

impl<'a> Visitor<'a> for Vec<&'a Requirement> {
    fn require(&mut self, requirement: &'a Requirement) {
        self.push(requirement);
    }
}

/// Every `require` of a spec, in its order.
pub fn requirements(spec: &crate::Spec) -> Vec<&Requirement> {
    let mut all = Vec::new();
    all.steps(&spec.root().steps);
    all
}

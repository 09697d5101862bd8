//! What one block of a spec reads and requires.

use caseforge_validators::ir::{
    Block, Branch, Count, Expr, FieldId, Item, Predicate, Requirement, Scope, Visitor,
};

/// What a block holds for one record: the branches not taken are left out.
pub(super) struct Outline<'a, 's> {
    pub(super) scope: &'s Scope<'a>,
    pub(super) fields: Vec<FieldId>,
    /// Arrays that are read side by side.
    pub(super) groups: Vec<Vec<FieldId>>,
    /// The predicates that are required outright.
    pub(super) predicates: Vec<&'a Predicate>,
    pub(super) repeats: Vec<(usize, &'a Block)>,
}

impl<'a, 's> Outline<'a, 's> {
    pub(super) fn of(block: &'a Block, scope: &'s Scope<'a>) -> Self {
        let mut outline =
            Self { scope, fields: vec![], groups: vec![], predicates: vec![], repeats: vec![] };
        outline.steps(&block.steps);
        outline
    }
}

impl<'a> Visitor<'a> for Outline<'a, '_> {
    fn field(&mut self, field: FieldId) {
        self.fields.push(field);
    }

    fn columns(&mut self, _: &Count, columns: &[FieldId]) {
        self.groups.push(columns.into());
    }

    fn require(&mut self, requirement: &'a Requirement) {
        let conjuncts = requirement.condition.conjuncts();
        self.predicates.extend(conjuncts.into_iter().filter_map(Expr::predicate));
    }

    fn lines(&mut self, items: &[Item]) {
        self.fields.extend(Item::fields(items));
    }

    fn repeat(&mut self, slot: usize, body: &'a Block) {
        self.repeats.push((slot, body));
    }

    fn arms<T>(&self, branch: &'a Branch<T>) -> [&'a [T]; 2] {
        [self.scope.taken(branch).unwrap_or_default(), &[]]
    }
}

//! What the later parts of a program need of the earlier ones.

use std::collections::BTreeSet;

use super::Goal;
use crate::Spec;
use crate::ir::{Expr, FieldId, Layout, Node, Type};

/// One pass of the compiler finds these, and the next provides for them. They only grow.
#[derive(Clone)]
pub(super) struct Needs<'a> {
    goal: Goal,
    fields: Vec<Reads>,
    /// Whether a field has a summary, and whether that has its sum.
    pub(super) summarized: Vec<bool>,
    pub(super) summed: Vec<bool>,
    /// Whether a state is in the scope, and not in a register or a store.
    pub(super) delegated: Vec<bool>,
    /// Whether a state is asked about its members, and not only about its ends and its size.
    pub(super) searched: Vec<bool>,
    /// The paths of the `repeat`s whose rounds a delegated `total` sums over.
    rounds: BTreeSet<Vec<usize>>,
    /// The paths of the blocks that have a record in the scope.
    records: BTreeSet<Vec<usize>>,
    pub(super) totals: Vec<Total<'a>>,
}

/// What is read of a field in the scope.
#[derive(Clone, Copy, Default)]
pub(super) struct Reads {
    /// All that its slot holds.
    pub(super) whole: bool,
    /// The array of the current line.
    row: bool,
    /// The latest single value, while its loop is open.
    latest: bool,
}

/// A `total` that is added up while its rounds are read.
#[derive(Clone)]
pub(super) struct Total<'a> {
    pub(super) body: &'a Expr,
    /// The path of the rounds that it sums over.
    pub(super) path: Vec<usize>,
    /// The length of the path of the block that asks for it.
    pub(super) depth: usize,
}

impl Reads {
    pub(super) fn any(self) -> bool {
        self.whole || self.row || self.latest
    }
}

impl Needs<'_> {
    pub(super) fn new(spec: &Spec, goal: Goal) -> Self {
        let reads = Reads { whole: goal == Goal::Record, ..Reads::default() };
        Self {
            goal,
            fields: vec![reads; spec.fields().len()],
            summarized: vec![false; spec.fields().len()],
            summed: vec![false; spec.fields().len()],
            delegated: vec![false; spec.states().len()],
            searched: vec![false; spec.states().len()],
            rounds: BTreeSet::new(),
            records: BTreeSet::from([Vec::new()]),
            totals: Vec::new(),
        }
    }

    /// How many there are.
    pub(super) fn count(&self) -> usize {
        let reads = self.fields.iter().flat_map(|reads| [&reads.whole, &reads.row, &reads.latest]);
        let others = [&self.summarized, &self.summed, &self.delegated, &self.searched];
        let flags = reads.chain(others.into_iter().flatten()).filter(|&&flag| flag);
        flags.count() + self.rounds.len() + self.records.len() + self.totals.len()
    }

    pub(super) fn reads(&self, field: FieldId) -> Reads {
        self.fields[field.0]
    }

    /// Whether a field's values collect outside the scope until its loop ends.
    pub(super) fn has_column(&self, spec: &Spec, id: FieldId) -> bool {
        let (field, reads) = (spec.field(id), self.reads(id));
        let repeats = field.in_lines || field.layout == Layout::Array;
        repeats && field.kind.is_integer() && reads.any() && !reads.latest
    }

    pub(super) fn keeps_rounds(&self, path: &[usize]) -> bool {
        self.goal == Goal::Record || self.rounds.contains(path)
    }

    pub(super) fn has_record(&self, path: &[usize]) -> bool {
        self.goal == Goal::Record || self.records.contains(path)
    }

    pub(super) fn add_record(&mut self, path: &[usize]) {
        if !self.records.contains(path) {
            self.records.extend((1..=path.len()).map(|length| path[..length].to_vec()));
        }
    }

    pub(super) fn add_whole(&mut self, spec: &Spec, field: FieldId) {
        self.fields[field.0].whole = true;
        self.add_record(&spec.field(field).path);
    }

    /// Adds all that the scope needs to evaluate `expr` in the block at `here`.
    pub(super) fn add(&mut self, spec: &Spec, here: &[usize], expr: &Expr) {
        for part in expr.descendants() {
            if let Some(state) = part.state() {
                self.delegated[state.0] = true;
            }
            if let Node::Total { path, .. } = &part.node {
                self.rounds.extend((1..=path.len()).map(|length| [here, &path[..length]].concat()));
            }
            let Some(field) = part.field() else { continue };
            self.add_record(&spec.field(field).path);
            let reads = &mut self.fields[field.0];
            match (&part.node, part.ty) {
                (Node::Current(_), Type::One(_)) => reads.latest = true,
                (Node::Current(_), _) => reads.row = true,
                _ => reads.whole = true,
            }
        }
    }
}

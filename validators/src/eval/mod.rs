//! Holds the values of an input while it is read, written or made, and evaluates expressions.
//!
//! Evaluation happens once per field, array or requirement. Only a bound or a condition that
//! depends on its own line or element is evaluated each time. There, [`effort`] keeps the value of
//! each costly part that has not changed, and [`indexes`] answers for parts of unchanged arrays.

#![allow(missing_docs, reason = "exported only through `ir`, which is internal")]

mod calls;
mod conditions;
mod data;
mod effort;
mod indexes;
mod predicates;
mod ratio;
mod state;
mod values;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use crate::ir::{Block, Count, Expr, FieldId, Item, Layout, Span};
use crate::{Record, Spec, Value};
use data::Window;
pub(crate) use effort::ELEMENTS_PER_STEP;
pub use effort::MAX_STEPS;
use effort::Memos;
pub use state::Key;
pub(crate) use state::STEPS_PER_MEMBER;
use state::States;

/// The records of the open blocks, and the counters of the open loops.
pub struct Scope<'a> {
    spec: &'a Spec,
    records: Vec<Cow<'a, [Value]>>,
    /// For each field, which of its lines and which of its elements are current.
    cursors: Vec<[usize; 2]>,
    counters: RefCell<Vec<i128>>,
    steps: Cell<u64>,
    states: States,
    memos: RefCell<Memos>,
    clock: u64,
    /// When each field, and each of the records as a whole, may last have changed.
    changed: Vec<u64>,
    entered: Vec<u64>,
}

/// Why an expression has no value for an input.
#[derive(Debug)]
pub struct Undefined {
    pub span: Span,
    pub field: Option<FieldId>,
    /// It completes a sentence about the expression, as in "divides by zero".
    pub reason: String,
    /// Whether it has a value after all, which lies beyond a limit on work or on precision.
    pub(crate) is_limit: bool,
}

pub(crate) type Evaluated<T> = Result<T, Box<Undefined>>;

/// A field, or one element or cell of it, with indices from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) field: FieldId,
    pub(crate) indices: [Option<usize>; 2],
}

impl Place {
    pub(crate) fn whole(field: FieldId) -> Self {
        Self { field, indices: [None; 2] }
    }

    /// One level further in.
    pub(crate) fn at(self, index: usize) -> Self {
        let indices = match self.indices {
            [None, _] => [Some(index), None],
            [outer, _] => [outer, Some(index)],
        };
        Self { indices, ..self }
    }
}

impl Undefined {
    pub(crate) fn new(expr: &Expr, reason: impl Into<String>) -> Box<Self> {
        let (span, field) = (expr.span.clone(), expr.last_field());
        Box::new(Self { span, field, reason: reason.into(), is_limit: false })
    }

    pub(crate) fn limit(expr: &Expr, reason: impl Into<String>) -> Box<Self> {
        Box::new(Self { is_limit: true, ..*Self::new(expr, reason) })
    }
}

impl<'a> Scope<'a> {
    /// A scope in which no block is open yet.
    pub fn new(spec: &'a Spec) -> Self {
        let cursors = vec![[0; 2]; spec.fields().len()];
        Self {
            spec,
            records: Vec::new(),
            cursors,
            counters: RefCell::default(),
            steps: Cell::new(0),
            states: States::new(spec.states()),
            memos: RefCell::default(),
            clock: 0,
            changed: vec![0; spec.fields().len()],
            entered: Vec::new(),
        }
    }

    pub fn spec(&self) -> &'a Spec {
        self.spec
    }

    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    fn open(&mut self, record: Cow<'a, [Value]>) {
        let now = self.tick();
        self.entered.push(now);
        self.records.push(record);
    }

    /// Opens a block whose values are still to come.
    pub fn enter(&mut self, block: &Block) {
        self.enter_slots(block.slots);
    }

    pub(crate) fn enter_slots(&mut self, slots: usize) {
        self.open(std::iter::repeat_with(|| Value::Absent).take(slots).collect());
    }

    /// Opens a block whose values are there. They must have the shape that the spec gives them.
    pub fn enter_record(&mut self, record: &'a [Value]) {
        self.open(record.into());
    }

    /// Closes the innermost block, and gives its values.
    pub fn leave(&mut self) -> Cow<'a, [Value]> {
        self.entered.pop();
        self.records.pop().unwrap_or_default()
    }

    /// The values of the innermost block.
    pub fn record(&self) -> &[Value] {
        self.records.last().map_or(&[], |record| record)
    }

    /// The values of the innermost block, to change.
    pub fn record_mut(&mut self) -> &mut Record {
        let innermost = self.records.len() - 1;
        self.entered[innermost] = self.tick();
        self.records[innermost].to_mut()
    }

    /// Stores the rounds of a `repeat` of the innermost block.
    pub fn put_rounds(&mut self, slot: usize, rounds: Vec<Record>) {
        self.record_mut()[slot] = Value::Repeat(rounds);
    }

    /// Gives each field of a `lines` its empty column.
    pub fn begin_lines(&mut self, items: &[Item]) {
        Item::fields(items).into_iter().for_each(|field| self.clear_lines(field));
    }

    pub(crate) fn clear_lines(&mut self, id: FieldId) {
        let field = self.spec.field(id);
        match (self.slot_mut(id), field.layout) {
            (Value::List(lines), _) => lines.clear(),
            (slot, Layout::Array) => *slot = Value::List(Vec::new()),
            (Value::Ints(lines), _) => lines.clear(),
            (slot, _) => *slot = field.kind.empty_array(),
        }
    }

    /// Stores a field's value. In `lines`, that is its value for one more line.
    pub fn put(&mut self, field: FieldId, value: Value) {
        if self.spec.field(field).in_lines {
            self.cursors[field.0][0] = self.slot(field).length().unwrap_or(0);
            self.slot_mut(field).push(value);
        } else {
            *self.slot_mut(field) = value;
        }
    }

    /// Appends to the array that was last [`Scope::put`].
    pub fn put_element(&mut self, field: FieldId, element: Value) {
        let array = self.current_mut(field);
        let length = array.length().unwrap_or(0);
        array.push(element);
        self.cursors[field.0][1] = length;
    }

    /// Makes a line of a field in `lines` the current one, counted from 0 among those that have it.
    pub fn select_line(&mut self, field: FieldId, line: usize) {
        self.changed[field.0] = self.tick();
        self.cursors[field.0][0] = line;
    }

    /// Which line of a field in `lines` is the current one.
    pub fn line(&self, field: FieldId) -> usize {
        self.cursors[field.0][0]
    }

    /// Makes an element of an array the current one, counted from 0.
    pub fn select_element(&mut self, field: FieldId, element: usize) {
        self.changed[field.0] = self.tick();
        self.cursors[field.0][1] = element;
    }

    /// All that a field of an open block holds.
    pub fn slot(&self, field: FieldId) -> &Value {
        let field = self.spec.field(field);
        &self.records[field.path.len()][field.slot]
    }

    pub fn slot_mut(&mut self, field: FieldId) -> &mut Value {
        self.changed[field.0] = self.tick();
        let field = self.spec.field(field);
        &mut self.records[field.path.len()].to_mut()[field.slot]
    }

    /// The array that was last [`Scope::put`].
    pub fn current_mut(&mut self, field: FieldId) -> &mut Value {
        let line = self.spec.field(field).in_lines.then(|| self.cursors[field.0][0]);
        match (self.slot_mut(field), line) {
            (Value::List(lines), Some(line)) => &mut lines[line],
            (whole, _) => whole,
        }
    }

    /// How many rounds a loop has in a record that is complete.
    pub fn rounds(&self, count: &Count) -> Option<usize> {
        match count {
            Count::Exactly(count) => self.count(count).ok(),
            Count::Until { field, .. } => match self.slot(*field) {
                Value::Int(count) => usize::try_from(*count).ok(),
                _ => None,
            },
        }
    }

    /// Opens the loop of a `repeat`, a `lines` or an array.
    pub fn enter_loop(&self) {
        self.counters.borrow_mut().push(0);
    }

    /// Says which round of the innermost loop this is, from 0.
    pub fn set_round(&self, round: usize) {
        self.set_counter(round as i128 + 1);
    }

    /// How many loops and folds are open.
    pub fn depth(&self) -> usize {
        self.counters.borrow().len()
    }

    pub fn leave_loop(&self) {
        self.counters.borrow_mut().pop();
    }

    /// Gives the variable of the innermost loop or fold any value.
    pub fn set_counter(&self, value: i128) {
        if let Some(counter) = self.counters.borrow_mut().last_mut() {
            *counter = value;
        }
    }

    /// Makes these the counters of the open loops, outermost first.
    pub(crate) fn set_counters(&mut self, values: impl Iterator<Item = i128>) {
        self.counters.get_mut().clear();
        self.counters.get_mut().extend(values);
    }

    /// Where a field's next value will go.
    pub(crate) fn next_place(&self, field: FieldId) -> Place {
        match self.slot(field).length() {
            Some(lines) if self.spec.field(field).in_lines => Place::whole(field).at(lines),
            _ => Place::whole(field),
        }
    }
}

//! Decomposes a valid input into atoms, lists and axes.

use std::collections::{BTreeSet, HashMap};

use caseforge_validators::ir::{
    Block, Bounds, Count, Expr, FieldId, Function, Item, Kind, Layout, Node, Scope, Step, Type,
};
use caseforge_validators::{Value, characters};

use super::hints::Hints;
use super::parsed::{Atom, Axis, Cells, List, Parsed, Part, Reference, Role, Tie};

impl Parsed {
    /// `None` if the spec refuses the input.
    pub(super) fn new(hints: &Hints, bytes: Vec<u8>) -> Option<Self> {
        let record = hints.spec.read(&bytes).ok()?;
        let fields = hints.fields.len();
        let mut this = Decomposer {
            hints,
            scope: Scope::new(hints.spec),
            parsed: Self { bytes, ..Self::default() },
            latest: vec![None; fields],
            next_lines: vec![0; fields],
            axes: HashMap::new(),
            open: None,
        };
        this.parsed.root = this.block(hints.spec.root(), &record)?;
        Some(this.parsed)
    }
}

struct Decomposer<'a> {
    hints: &'a Hints<'a>,
    scope: Scope<'a>,
    parsed: Parsed,
    /// For each field, the atom of its latest value or, for a string, of its length.
    latest: Vec<Option<usize>>,
    /// For each field in `lines`, how many of its values have been seen.
    next_lines: Vec<usize>,
    /// The axis of each atom that has one.
    axes: HashMap<usize, usize>,
    /// The innermost list.
    open: Option<usize>,
}

/// The nearest 64-bit integers to a range's ends.
pub(super) fn limits(scope: &Scope, bounds: &Bounds) -> Option<(i64, i64)> {
    let narrow = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    scope.bounds(bounds).ok().map(|(low, high)| (narrow(low), narrow(high)))
}

impl<'a> Decomposer<'a> {
    fn block(&mut self, block: &'a Block, record: &'a [Value]) -> Option<Vec<Part>> {
        self.scope.enter_record(record);
        let parts = self.steps(&block.steps, record);
        self.scope.leave();
        parts
    }

    fn steps(&mut self, steps: &'a [Step], record: &'a [Value]) -> Option<Vec<Part>> {
        steps.iter().map(|step| self.step(step, record)).collect()
    }

    fn step(&mut self, step: &'a Step, record: &'a [Value]) -> Option<Part> {
        Some(match step {
            Step::Line(items) => Part::Group(self.items(items, record)?),
            Step::Lines { count, items } => {
                Item::fields(items).iter().for_each(|field| self.next_lines[field.0] = 0);
                let list = self.counted(count, record)?;
                self.each(list, |this, _| this.items(items, record))?
            }
            Step::Grid { field, rows, columns } => self.grid(*field, [rows, columns], record)?,
            Step::Repeat { slot, count, body } => {
                let Value::Repeat(rounds) = &record[*slot] else { return None };
                let list = self.counted(count, record)?;
                if let Some(axis) = self.parsed.lists[list].axis {
                    self.parsed.axes[axis].is_rounds = true;
                }
                self.each(list, |this, round| this.block(body, rounds.get(round)?))?
            }
            Step::If(branch) => {
                let taken = self.scope.holds(&branch.condition).ok()?;
                Part::Branch { taken, parts: self.steps(self.scope.taken(branch).ok()?, record)? }
            }
            Step::Require(_) => Part::Nothing,
            Step::Do(action) => self.scope.apply(action).map(|()| Part::Nothing).ok()?,
        })
    }

    fn items(&mut self, items: &'a [Item], record: &'a [Value]) -> Option<Vec<Part>> {
        items.iter().map(|item| self.item(item, record)).collect()
    }

    fn item(&mut self, item: &'a Item, record: &'a [Value]) -> Option<Part> {
        Some(match item {
            Item::Literal(_) | Item::Require(_) => Part::Nothing,
            Item::Do(action) => self.scope.apply(action).map(|()| Part::Nothing).ok()?,
            Item::Field(field) => {
                let value = self.advance(*field, record)?;
                self.token(*field, &value)?
            }
            Item::Arrays { count, fields } => {
                let list = self.counted(count, record)?;
                let arrays = fields.iter().map(|&field| self.advance(field, record));
                let arrays: Vec<_> = arrays.collect::<Option<_>>()?;
                self.each(list, |this, index| {
                    let token = |(&field, array)| {
                        this.scope.select_element(field, index);
                        this.token(field, &element(array, index)?)
                    };
                    fields.iter().zip(&arrays).map(token).collect()
                })?
            }
            Item::If(branch) => {
                let taken = self.scope.holds(&branch.condition).ok()?;
                Part::Branch { taken, parts: self.items(self.scope.taken(branch).ok()?, record)? }
            }
        })
    }

    /// A field's value or, in `lines`, that of its next line.
    fn advance(&mut self, id: FieldId, record: &[Value]) -> Option<Value> {
        let (field, line) = (self.hints.spec.field(id), self.next_lines[id.0]);
        if !field.in_lines {
            return Some(record[field.slot].clone());
        }
        self.scope.select_line(id, line);
        self.next_lines[id.0] += 1;
        element(&record[field.slot], line)
    }

    fn each(
        &mut self,
        list: usize,
        mut entry: impl FnMut(&mut Self, usize) -> Option<Vec<Part>>,
    ) -> Option<Part> {
        let outer = self.open.replace(list);
        self.scope.enter_loop();
        for index in 0..self.parsed.lists[list].length {
            self.scope.set_round(index);
            let parts = entry(self, index)?;
            self.parsed.lists[list].parts.extend(parts);
        }
        self.scope.leave_loop();
        self.open = outer;
        Some(Part::List(list))
    }

    fn token(&mut self, field: FieldId, value: &Value) -> Option<Part> {
        match (&self.hints.spec.field(field).kind, value) {
            (Kind::Int(range), &Value::Int(value)) => {
                let atom = self.atom(field, Role::Number, limits(&self.scope, range)?, value);
                self.refer(field, atom);
                self.latest[field.0] = Some(atom);
                Some(Part::Atom(atom))
            }
            (Kind::Word(words), &Value::Int(position)) => {
                let range = (0, words.len() as i64 - 1);
                Some(Part::Atom(self.atom(field, Role::Symbol, range, position)))
            }
            (Kind::Text { length, number: None, .. }, Value::Text(text)) => {
                self.text(field, text, length.as_ref())
            }
            (_, Value::Text(digits)) => self.text(field, digits, None),
            (_, Value::Real(real)) => self.text(field, real.to_string().as_bytes(), None),
            _ => None,
        }
    }

    fn text(&mut self, field: FieldId, text: &[u8], length: Option<&Bounds>) -> Option<Part> {
        let (text, count) = (str::from_utf8(text).ok()?, characters(text));
        let list = match length {
            Some(length) if length.low.span == length.high.span => self.list(&length.low)?,
            Some(length) => self.free_list(field, limits(&self.scope, length)?, count),
            None => self.free_list(field, (0, i64::MAX), count),
        };
        let start = self.parsed.atoms.len();
        self.symbols(field, text.chars());
        Some(Part::Text { list, start })
    }

    fn symbols(&mut self, field: FieldId, text: impl Iterator<Item = char>) {
        let hint = &self.hints.fields[field.0];
        for letter in text {
            let range = (0, hint.symbols.len() as i64 - 1);
            self.atom(field, Role::Symbol, range, hint.position(letter));
        }
    }

    fn grid(&mut self, id: FieldId, sides: [&Expr; 2], record: &[Value]) -> Option<Part> {
        let sides = [self.list(sides[0])?, self.list(sides[1])?];
        let [height, width] = sides.map(|list| self.parsed.lists[list].length);
        self.parsed.grids.push(Cells { start: self.parsed.atoms.len(), sides, height, width });
        let field = self.hints.spec.field(id);
        let range = field.kind.bounds().first().and_then(|range| limits(&self.scope, range));
        match &record[field.slot] {
            Value::Chars(grid) => self.symbols(id, grid.cells().iter().map(|&cell| cell.into())),
            Value::Numbers(grid) => {
                for &cell in grid.cells() {
                    self.atom(id, Role::Number, range?, cell);
                }
            }
            Value::Bits(grid) => {
                for at in 0..height * width {
                    self.atom(id, Role::Symbol, (0, 1), grid.get(at / width, at % width).into());
                }
            }
            _ => return None,
        }
        Some(Part::Grid(self.parsed.grids.len() - 1))
    }

    fn atom(&mut self, field: FieldId, role: Role, (low, high): (i64, i64), value: i64) -> usize {
        self.parsed.atoms.push(Atom { field, role, low, high });
        self.parsed.values.push(value);
        self.parsed.atoms.len() - 1
    }

    fn counted(&mut self, count: &Count, record: &[Value]) -> Option<usize> {
        let field = match count {
            Count::Exactly(count) => return self.list(count),
            Count::Until { field, .. } => *field,
        };
        let Value::Int(length) = self.advance(field, record)? else { return None };
        let range = limits(&self.scope, self.hints.spec.field(field).kind.bounds().first()?)?;
        Some(self.free_list(field, range, length as usize))
    }

    /// A list whose length no expression gives.
    fn free_list(&mut self, field: FieldId, range: (i64, i64), length: usize) -> usize {
        let size = self.atom(field, Role::Size, range, length as i64);
        self.latest[field.0] = Some(size);
        self.parsed.lists.push(List { length, size: Some(size), ..List::default() });
        self.tie(size, 1);
        self.parsed.lists.len() - 1
    }

    /// A list that is tied to the axis of each field with which its count grows.
    fn list(&mut self, count: &Expr) -> Option<usize> {
        let length = self.scope.count(count).ok()?;
        self.parsed.lists.push(List { length, ..List::default() });
        for field in BTreeSet::from_iter(count.fields()) {
            let slope = self.raised(count, field).map(|raised| raised - length as i128);
            let slope = slope.and_then(|slope| i64::try_from(slope).ok());
            if let (Some(size), Some(slope @ 1..)) = (self.latest[field.0], slope) {
                self.tie(size, slope);
            }
        }
        Some(self.parsed.lists.len() - 1)
    }

    /// The value of `expr` if a field, or its length, were greater by one.
    fn raised(&self, expr: &Expr, field: FieldId) -> Option<i128> {
        let is_raised = match &expr.node {
            Node::Arithmetic(operation, pair) => {
                let (left, right) = (self.raised(&pair[0], field)?, self.raised(&pair[1], field)?);
                return operation.apply(left, right).ok();
            }
            Node::Call(Function::Len, arguments) => {
                arguments[0].ty == Type::TEXT && arguments[0].field() == Some(field)
            }
            _ => expr.field() == Some(field),
        };
        self.scope.int(expr).ok()?.checked_add(is_raised.into())
    }

    /// Ties the newest list.
    fn tie(&mut self, size: usize, slope: i64) {
        let (axis, list) = (self.axis(size), self.parsed.lists.len() - 1);
        self.parsed.atoms[size].role = Role::Size;
        self.parsed.axes[axis].lists.push(Tie { list, slope });
        self.parsed.lists[list].axis = Some(axis);
    }

    fn axis(&mut self, size: usize) -> usize {
        *self.axes.entry(size).or_insert_with(|| {
            self.parsed.axes.push(Axis { size, ..Axis::default() });
            self.parsed.axes.len() - 1
        })
    }

    /// Notes the axes whose positions a number may name.
    fn refer(&mut self, field: FieldId, atom: usize) {
        let (hints, reference) = (self.hints, Reference { atom, list: self.open });
        let hint = &hints.fields[field.0];
        let own = self.open.filter(|_| hint.names_own_list);
        let mut axes = Vec::from_iter(own.and_then(|list| self.parsed.lists[list].axis));
        for counter in &hint.counters {
            let counts_positions = hints.spec.field(*counter).layout != Layout::Array
                && hints.fields[counter.0].counters.iter().all(|far| !hint.counters.contains(far));
            let size = self.latest[counter.0];
            let size = size.filter(|size| counts_positions || self.axes.contains_key(size));
            axes.extend(size.map(|size| self.axis(size)).filter(|axis| !axes.contains(axis)));
        }
        axes.into_iter().for_each(|axis| self.parsed.axes[axis].references.push(reference));
    }
}

fn element(array: &Value, index: usize) -> Option<Value> {
    match array {
        Value::Ints(array) => array.get(index).copied().map(Value::Int),
        Value::List(array) => array.get(index).cloned(),
        _ => None,
    }
}

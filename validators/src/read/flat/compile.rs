//! Compiles the steps of a spec: its blocks, loops and branches.

use super::Goal;
use super::needs::Needs;
use super::ops::{
    Bulk, BulkField, Delegated, Held, Op, Program, Register, Registers, Rounds, Slow, Target,
};
use super::summaries::Summary;
use crate::Spec;
use crate::ir::{Block, Branch, Comparison, Count, End, Expr, FieldId, Item, Kind, Layout, Step};

/// Delegating one state can force the next. After this many passes all are, which bounds the time.
const PATIENCE: usize = 4;

/// The label of [`Op::GiveUp`].
pub(super) const GIVE_UP: Target = 0;

pub(super) fn program(spec: &Spec, goal: Goal) -> Option<Program> {
    let (mut needs, mut passes) = (Needs::new(spec, goal), 0);
    loop {
        let before = needs.count();
        let mut compiler = Compiler::new(spec, needs);
        compiler.emit_slow(Slow::Enter(spec.root().slots));
        compiler.block(spec.root());
        if compiler.lasting + compiler.most_scratch > compiler.registers.len() {
            return None;
        } else if compiler.needs.count() == before {
            return Some(compiler.finish());
        }
        (needs, passes) = (compiler.needs, passes + 1);
        if passes == PATIENCE {
            needs.delegated.fill(true);
        }
    }
}

pub(super) struct Compiler<'a> {
    pub(super) spec: &'a Spec,
    pub(super) needs: Needs<'a>,
    pub(super) ops: Vec<Op>,
    /// Where each label stands.
    labels: Vec<Target>,
    registers: Registers,
    /// How many registers are taken for good, from the lowest up.
    lasting: usize,
    /// How many the current statement or item has, from the highest down.
    scratch: usize,
    most_scratch: usize,
    constants: foldhash::HashMap<i64, Register>,
    pub(super) held: Vec<Option<Held>>,
    pub(super) summaries: Vec<Option<Summary>>,
    /// For each field that every round of its block has, how many ops there are once it is read.
    pub(super) known_from: Vec<Option<usize>>,
    /// The same count at the end of a round of each `repeat`, by its path.
    pub(super) round_ends: foldhash::HashMap<Vec<usize>, usize>,
    pub(super) counters: Vec<Option<Register>>,
    /// The sum and the steps of each of the totals that the last pass found.
    pub(super) totals: Vec<[Register; 2]>,
    /// The round of each open loop.
    pub(super) open: Vec<Register>,
    /// The slot of each open `repeat`.
    pub(super) path: Vec<usize>,
    /// Whether an `if` is open in the innermost block.
    pub(super) in_branch: bool,
}

impl<'a> Compiler<'a> {
    fn new(spec: &'a Spec, needs: Needs<'a>) -> Self {
        let mut compiler = Self {
            spec,
            needs,
            ops: Vec::new(),
            labels: vec![0],
            registers: [0; _],
            lasting: 0,
            scratch: 0,
            most_scratch: 0,
            constants: Default::default(),
            held: vec![None; spec.fields().len()],
            summaries: vec![None; spec.fields().len()],
            known_from: vec![None; spec.fields().len()],
            round_ends: Default::default(),
            counters: vec![None; spec.states().len()],
            totals: Vec::new(),
            open: Vec::new(),
            path: Vec::new(),
            in_branch: false,
        };
        let totals = 0..compiler.needs.totals.len();
        compiler.totals = totals.map(|_| [compiler.lasting(), compiler.lasting()]).collect();
        compiler
    }

    /// Resolves the labels, and joins the ops that end a line or an arm with the end of their loop.
    fn finish(mut self) -> Program {
        self.ops.push(Op::Accept);
        self.place(GIVE_UP);
        self.ops.push(Op::GiveUp);
        let Self { mut ops, labels, registers, .. } = self;
        for target in ops.iter_mut().flat_map(Op::targets) {
            *target = labels[*target as usize];
        }
        for at in (0..ops.len()).rev() {
            let next = if let Op::Jump(target) = ops[at] { target as usize } else { at + 1 };
            ops[at] = match (&ops[at], ops.get(next)) {
                (Op::EndLine, Some(&Op::Next(rounds)))
                | (Op::Jump(_), Some(&Op::NextLine(rounds))) => Op::NextLine(rounds),
                (Op::Jump(_), Some(&Op::Next(rounds))) => Op::Next(rounds),
                (Op::Jump(_), Some(&Op::Jump(further))) => Op::Jump(further),
                _ => continue,
            };
        }
        Program { ops, registers }
    }

    /// With too many registers their numbers wrap, and [`program`] drops the result.
    pub(super) fn lasting(&mut self) -> Register {
        self.lasting += 1;
        (self.lasting - 1) as Register
    }

    pub(super) fn scratch(&mut self) -> Register {
        self.scratch += 1;
        self.most_scratch = self.most_scratch.max(self.scratch);
        self.scratch.wrapping_neg() as Register
    }

    pub(super) fn constant(&mut self, value: i64) -> Register {
        if let Some(&known) = self.constants.get(&value) {
            return known;
        }
        let register = self.lasting();
        self.registers[usize::from(register)] = value;
        self.constants.insert(value, register);
        register
    }

    pub(super) fn label(&mut self) -> Target {
        self.labels.push(0);
        self.labels.len() as Target - 1
    }

    pub(super) fn place(&mut self, label: Target) {
        self.labels[label as usize] = self.ops.len() as Target;
    }

    pub(super) fn emit_slow(&mut self, op: Slow) {
        self.ops.push(Op::Slow(op.into()));
    }

    pub(super) fn delegate<'e>(
        &mut self,
        work: Delegated,
        operands: impl IntoIterator<Item = &'e Expr>,
    ) {
        operands.into_iter().for_each(|expr| self.needs.add(self.spec, &self.path, expr));
        self.emit_slow(Slow::Delegate { work: work.into(), open: self.open.clone() });
    }

    fn block(&mut self, block: &'a Block) {
        let from = self.constant(0);
        for (total, registers) in self.needs.totals.iter().zip(&self.totals) {
            if total.path[..total.depth] == self.path {
                self.ops.extend(registers.map(|to| Op::Copy { to, from }));
            }
        }
        let in_branch = std::mem::take(&mut self.in_branch);
        self.steps(&block.steps);
        self.in_branch = in_branch;
        self.round_ends.insert(self.path.clone(), self.ops.len());
        for at in 0..self.totals.len() {
            if self.needs.totals[at].path == self.path {
                self.scratch = 0;
                let (to, term) = (self.totals[at][0], self.int(self.needs.totals[at].body));
                self.ops.push(Op::Add { to, pair: [to, term] });
            }
        }
    }

    fn steps(&mut self, steps: &'a [Step]) {
        for step in steps {
            self.scratch = 0;
            match step {
                Step::Line(items) => self.line(items),
                Step::Lines { count, items } => self.lines(count, items),
                Step::Grid { field, rows, columns } => self.grid(*field, rows, columns),
                Step::Repeat { slot, count, body } => self.repeat(*slot, count, body),
                Step::If(branch) => self.branch(branch, Self::steps),
                Step::Require(requirement) => self.jump(&requirement.condition, false, GIVE_UP),
                Step::Do(action) => self.action(action),
            }
        }
    }

    fn line(&mut self, items: &'a [Item]) {
        self.items(items);
        self.ops.push(Op::EndLine);
    }

    fn items(&mut self, items: &'a [Item]) {
        for item in items {
            self.scratch = 0;
            match item {
                Item::Literal(text) => self.literal(text),
                Item::Field(field) => self.field(*field),
                Item::Arrays { count, fields } => self.arrays(count, fields),
                Item::If(branch) => self.branch(branch, Self::items),
                Item::Require(requirement) => self.jump(&requirement.condition, false, GIVE_UP),
                Item::Do(action) => self.action(action),
            }
        }
    }

    fn branch<T>(&mut self, branch: &'a Branch<T>, arm: fn(&mut Self, &'a [T])) {
        let (otherwise, end) = (self.label(), self.label());
        self.jump(&branch.condition, false, otherwise);
        let outer = std::mem::replace(&mut self.in_branch, true);
        arm(self, &branch.then);
        if !branch.otherwise.is_empty() {
            self.ops.push(Op::Jump(end));
        }
        self.place(otherwise);
        arm(self, &branch.otherwise);
        self.in_branch = outer;
        self.place(end);
    }

    fn lines(&mut self, count: &'a Count, items: &'a [Item]) {
        let (mut columns, mut others) = (Vec::new(), Vec::new());
        for field in Item::fields(items) {
            self.begin_summary(field);
            let is_array = self.spec.field(field).layout == Layout::Array;
            match self.needs.has_column(self.spec, field) && !is_array {
                true => columns.push(field),
                false => others.extend(self.needs.reads(field).any().then_some(field)),
            }
        }
        others.into_iter().for_each(|field| self.emit_slow(Slow::ClearLines(field)));
        let only = |item: &Item| if let Item::Field(field) = item { Some(*field) } else { None };
        let fields = items.iter().map(only).collect::<Option<Vec<_>>>().unwrap_or_default();
        let takes_empty_lines = self.spec.line_may_be_empty(items);
        let shape = Shape { fields: &fields, takes_empty_lines, ..Shape::default() };
        self.rounds(count, shape, |compiler| compiler.line(items));
        columns.into_iter().for_each(|field| self.emit_slow(Slow::Flush(field)));
    }

    fn arrays(&mut self, count: &'a Count, fields: &'a [FieldId]) {
        for &field in fields {
            self.begin_summary(field);
            let reads = self.needs.reads(field);
            if reads.any() && !self.needs.has_column(self.spec, field) {
                self.forget_lines(field);
                self.emit_slow(Slow::BeginArray(field));
            }
        }
        let is_text = |field: &FieldId| matches!(self.spec.field(*field).kind, Kind::Text { .. });
        let if_empty = fields.iter().any(is_text).then_some(fields.len());
        let shape = Shape { fields, of_tokens: true, if_empty, ..Shape::default() };
        self.rounds(count, shape, |compiler| fields.iter().for_each(|&it| compiler.field(it)));
        for &field in fields {
            if self.needs.has_column(self.spec, field) {
                self.forget_lines(field);
                self.emit_slow(Slow::Flush(field));
            }
        }
    }

    fn repeat(&mut self, slot: usize, count: &'a Count, body: &'a Block) {
        let path = [&self.path[..], &[slot]].concat();
        let is_kept = self.needs.keeps_rounds(&path);
        let is_reused = !is_kept && self.needs.has_record(&path);
        let always_reads = body.steps.iter().any(|step| matches!(step, Step::Line(_)));
        let shape = Shape {
            takes_empty_lines: self.spec.round_may_be_empty(body),
            if_empty: (!always_reads).then_some(body.slots),
            reused_slots: is_reused.then_some(body.slots),
            ..Shape::default()
        };
        let done = self.rounds(count, shape, |compiler| {
            compiler.path.push(slot);
            compiler.ops.extend(is_kept.then(|| Op::Slow(Slow::Enter(body.slots).into())));
            compiler.block(body);
            compiler.ops.extend(is_kept.then(|| Op::Slow(Slow::Leave { is_kept }.into())));
            compiler.path.pop();
        });
        // Even without rounds to store, this outdates the memos that it does in the plain reader.
        if self.needs.has_record(&self.path) {
            let count = if is_kept { done } else { self.constant(0) };
            self.emit_slow(Slow::PutRounds { slot, count });
        }
        for (total, &[_, to]) in self.needs.totals.iter().zip(&self.totals) {
            if total.path.starts_with(&path) && total.depth < path.len() {
                self.ops.push(Op::Add { to, pair: [to, done] });
            }
        }
    }

    /// Compiles a loop, and gives the register that then has its number of rounds.
    fn rounds(
        &mut self,
        count: &'a Count,
        shape: Shape<'_>,
        body: impl FnOnce(&mut Self),
    ) -> Register {
        let Shape { of_tokens, takes_empty_lines, .. } = shape;
        let rounds = self.new_rounds();
        let (least, most) = match count {
            Count::Exactly(count) => (None, self.int(count)),
            Count::Until { field, .. } => {
                let [from, most] = self.range(self.spec.field(*field).kind.bounds()[0]);
                let to = self.lasting();
                self.ops.push(Op::Copy { to, from });
                (Some(to), most)
            }
        };
        let next = || match count {
            Count::Exactly(_) => Op::Next(rounds),
            Count::Until { end, .. } => Op::Slow(
                Slow::Until { rounds, end: end.clone(), of_tokens, takes_empty_lines }.into(),
            ),
        };
        self.ops.extend(shape.reused_slots.map(|slots| Op::Slow(Slow::Enter(slots).into())));
        if least.is_some() {
            let (to, from) = (rounds.round, self.constant(0));
            self.ops.extend([
                Op::Copy { to, from },
                Op::Copy { to: rounds.last, from: most },
                next(),
            ]);
        } else {
            let bulk = self.bulk(shape, most, rounds);
            self.ops.push(Op::Begin { count: most, rounds, bulk });
        }

        self.place(rounds.body);
        self.open.push(rounds.round);
        self.ops.extend(shape.reused_slots.map(|_| Op::Slow(Slow::Renew.into())));
        let mark = shape.if_empty.map(|fields| (self.lasting(), fields));
        self.ops.extend(mark.map(|(start, _)| Op::Slow(Slow::Mark(start).into())));
        body(self);
        self.ops
            .extend(mark.map(|(start, fields)| Op::Slow(Slow::NoteRound { start, fields }.into())));
        self.open.pop();
        self.ops.push(next());
        self.place(rounds.exit);
        self.ops
            .extend(shape.reused_slots.map(|_| Op::Slow(Slow::Leave { is_kept: false }.into())));

        if let (Count::Until { field, end }, Some(least)) = (count, least) {
            self.jump_if(Comparison::Less, [rounds.round, least], true, GIVE_UP);
            self.jump_if(Comparison::Greater, [rounds.round, rounds.last], true, GIVE_UP);
            self.store(*field, Held::Int(rounds.round));
            if let End::Sentinel(sentinel) = end {
                self.literal(sentinel);
                self.ops.extend((!of_tokens).then_some(Op::EndLine));
            }
        }
        rounds.round
    }

    pub(super) fn new_rounds(&mut self) -> Rounds {
        Rounds {
            round: self.lasting(),
            last: self.lasting(),
            body: self.label(),
            exit: self.label(),
        }
    }

    /// Evaluates the ranges of a loop that can be read in bulk, unless it has no rounds.
    fn bulk(&mut self, shape: Shape<'_>, count: Register, rounds: Rounds) -> Option<Box<Bulk>> {
        let spec = self.spec;
        let bounds = |&id: &FieldId| spec.field(id).bulk_bounds().map(|bounds| (id, bounds));
        let fields = shape.fields.iter().map(bounds).collect::<Option<Vec<_>>>()?;
        let is_plain = |end: &Expr| end.constant().is_some() || self.held(end).is_some();
        if !fields.iter().all(|(_, bounds)| is_plain(&bounds.low) && is_plain(&bounds.high)) {
            let zero = self.constant(0);
            self.ops.push(Op::Copy { to: rounds.round, from: zero });
            self.jump_if(Comparison::Equal, [count, zero], true, rounds.exit);
        }
        self.open.push(rounds.round);
        let column = |(id, bounds)| BulkField {
            id,
            range: self.range(bounds),
            has_column: self.needs.has_column(spec, id),
            summary: self.summaries[id.0],
        };
        let fields: Vec<_> = fields.into_iter().map(column).collect();
        self.open.pop();
        (!fields.is_empty()).then(|| Bulk { fields, is_line: !shape.of_tokens, width: None }.into())
    }
}

/// What tells the loops of `repeat`, `lines` and arrays apart.
#[derive(Clone, Copy, Default)]
struct Shape<'s> {
    /// The fields of a round, if it has nothing else.
    fields: &'s [FieldId],
    of_tokens: bool,
    takes_empty_lines: bool,
    /// How many fields a round counts for, if it may read nothing.
    if_empty: Option<usize>,
    /// The length of the one record that serves for every round.
    reused_slots: Option<usize>,
}

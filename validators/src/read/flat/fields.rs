//! Compiles the reading and the storing of one field.

use super::compile::{Compiler, GIVE_UP};
use super::ops::{Bulk, BulkField, Delegated, Held, Op, Slow};
use super::tokens::{Letters, Words};
use crate::ir::{Comparison, Expr, FieldId, Kind, Layout, Pattern, Spelling};
use crate::read::blanks;

impl<'a> Compiler<'a> {
    pub(super) fn literal(&mut self, text: &str) {
        if !text.split(' ').all(is_token) {
            self.ops.push(Op::GiveUp);
        }
        self.ops.push(Op::Space);
        self.sign(text, false);
    }

    fn sign(&mut self, text: &str, attaches: bool) {
        self.ops.push(Op::Sign { attaches, text: text.as_bytes().into() });
    }

    pub(super) fn field(&mut self, id: FieldId) {
        let field = self.spec.field(id);
        if !self.has_op(id) {
            return self.delegate_field(id);
        }
        field.spelling.iter().for_each(|spelling| self.signs_before(spelling));
        let held = self.token(id);
        if let Some(spelling) = field.spelling.as_ref().filter(|it| !it.after.is_empty()) {
            self.sign(&spelling.after, false);
        }
        self.store(id, held);
    }

    fn has_op(&self, id: FieldId) -> bool {
        let field = self.spec.field(id);
        match &field.kind {
            Kind::Int(_) => true,
            Kind::Real { range, .. } => self.has_real(&range.low) && self.has_real(&range.high),
            // Signs can cut these short.
            _ if field.spelling.is_some() => false,
            Kind::Word(words) => words.iter().all(|it| it.len() <= Words::LONGEST && is_token(it)),
            Kind::Text { pattern, number, .. } => number.is_none() && !pattern.is_wide(),
            Kind::Big { .. } | Kind::Char(_) => false,
        }
    }

    fn token(&mut self, id: FieldId) -> Held {
        let (field, to) = (self.spec.field(id), self.lasting());
        let end = self.label();
        let (op, held) = match &field.kind {
            Kind::Int(bounds) => {
                let range = self.range(bounds);
                let op = match field.spelling.as_ref().and_then(|spelling| spelling.digits) {
                    Some(digits) => Op::Padded { to, range, digits: digits as u8 },
                    None if self.is_natural(&bounds.low) => Op::Natural { to, range },
                    None => Op::Integer { to, range },
                };
                (op, Held::Int(to))
            }
            Kind::Word(words) => (Op::Word { to, words: Words::new(words).into() }, Held::Int(to)),
            Kind::Real { range, decimals } => {
                let (to, places) = ([to, self.lasting()], self.lasting());
                let range = [self.real(&range.low), self.real(&range.high)];
                let op = Op::Real { to, places, range, decimals: self.range(decimals) };
                (op, Held::Real(to, places))
            }
            Kind::Text { pattern, length, .. } => {
                let to = [to, self.lasting()];
                let has_room = length
                    .as_ref()
                    .is_none_or(|it| it.high.constant().is_some_and(|most| most > 0));
                let length = match length {
                    Some(length) => self.range(length),
                    None => [self.constant(0), self.constant(i64::MAX)],
                };
                // A string that must be empty leaves the next token to the next field.
                if !has_room && !pattern.has_space() && pattern.mismatch(b"").is_none() {
                    let (zero, token) = (self.constant(0), self.label());
                    self.jump_if(Comparison::Equal, [length[1], zero], false, token);
                    self.jump_if(Comparison::Greater, [length[0], zero], true, GIVE_UP);
                    self.ops.extend([Op::Copy { to: to[1], from: zero }, Op::Jump(end)]);
                    self.place(token);
                }
                let op = match pattern {
                    Pattern::Alphabet(alphabet) => {
                        Op::Letters { to, length, letters: Letters::new(alphabet).into() }
                    }
                    Pattern::Regex(_) => Op::Regex { to, length, field: id },
                };
                (op, Held::Text(to))
            }
            Kind::Big { .. } | Kind::Char(_) => unreachable!("it has no op"),
        };
        self.ops.push(op);
        self.place(end);
        held
    }

    /// Whether a lower bound is sure not to be negative.
    fn is_natural(&self, low: &Expr) -> bool {
        let constant = match low.whole_field().map(|field| &self.spec.field(field).kind) {
            Some(Kind::Int(bounds)) => bounds.low.constant(),
            _ => low.constant(),
        };
        constant.is_some_and(|low| low >= 0)
    }

    fn signs_before(&mut self, spelling: &Spelling) {
        let (first, joined) = (self.label(), self.label());
        if let (Some(separator), Some(&round)) = (&spelling.separator, self.open.last()) {
            let one = self.constant(1);
            self.jump_if(Comparison::Equal, [round, one], true, first);
            self.sign(&format!("{separator}{}", spelling.before), true);
            self.ops.push(Op::Jump(joined));
        }
        self.place(first);
        if spelling.is_attached || !spelling.before.is_empty() {
            self.ops.extend((!spelling.is_attached).then_some(Op::Space));
            self.sign(&spelling.before, true);
        }
        self.place(joined);
    }

    fn delegate_field(&mut self, id: FieldId) {
        let (field, is_kept) = (self.spec.field(id), self.needs.reads(id).any());
        let to = if field.kind.is_integer() { self.lasting() } else { 0 };
        if is_kept && !field.kind.is_integer() && field.layout != Layout::Array {
            self.forget_lines(id);
        }
        let ends = field.kind.bounds().into_iter().flat_map(|it| [&it.low, &it.high]);
        self.delegate(Delegated::Field { field: id, to, is_kept }, ends);
        self.note_read(id);
        if field.kind.is_integer() {
            self.store(id, Held::Int(to));
        }
    }

    /// Notes where a field's value is, and stores it if the scope needs it.
    pub(super) fn store(&mut self, field: FieldId, held: Held) {
        self.held[field.0] = Some(held);
        if let (Held::Int(from), Some(summary)) = (held, self.summaries[field.0]) {
            self.ops.push(Op::Summarize { from, summary });
        }
        match held {
            Held::Int(from) if self.needs.has_column(self.spec, field) => {
                self.ops.push(Op::Push { from, field });
            }
            from if self.needs.reads(field).any() => {
                if self.spec.field(field).layout != Layout::Array {
                    self.forget_lines(field);
                }
                self.emit_slow(Slow::Put { field, from });
            }
            _ => {}
        }
        self.note_read(field);
    }

    fn note_read(&mut self, field: FieldId) {
        self.known_from[field.0] = (!self.in_branch).then_some(self.ops.len());
    }

    /// Drops the earlier lines of a field of which only the current one is read.
    pub(super) fn forget_lines(&mut self, field: FieldId) {
        if self.spec.field(field).in_lines && !self.needs.reads(field).whole {
            self.emit_slow(Slow::ClearLines(field));
        }
    }

    /// A grid that nothing reads is two loops over its tokens. The plain reader is quicker on bits.
    pub(super) fn grid(&mut self, field: FieldId, rows: &'a Expr, columns: &'a Expr) {
        let kind = &self.spec.field(field).kind;
        if self.needs.reads(field).any() || matches!(kind, Kind::Int(it) if it.is_binary()) {
            self.needs.add_record(&self.path);
            let ends = kind.bounds().into_iter().flat_map(|it| [&it.low, &it.high]);
            let grid = Delegated::Grid { field, rows: rows.clone(), columns: columns.clone() };
            self.delegate(grid, ends.chain([rows, columns]));
            return self.note_read(field);
        }
        let (height, width, zero) = (self.int(rows), self.int(columns), self.constant(0));
        self.jump_if(Comparison::Less, [width, zero], true, GIVE_UP);
        let (lines, to) = (self.new_rounds(), self.scratch());
        let range = kind.bounds().first().map(|bounds| self.range(bounds));
        let bulk = |is_line: bool| {
            let cell = BulkField { id: field, range: range?, has_column: false, summary: None };
            Some(Bulk { fields: vec![cell], is_line, width: is_line.then_some(width) }.into())
        };
        self.ops.push(Op::Begin { count: height, rounds: lines, bulk: bulk(true) });
        self.place(lines.body);
        if let Some(range) = range {
            let cells = self.new_rounds();
            self.ops.push(Op::Begin { count: width, rounds: cells, bulk: bulk(false) });
            self.place(cells.body);
            self.ops.extend([Op::Integer { to, range }, Op::Next(cells)]);
            self.place(cells.exit);
        } else if let Kind::Char(alphabet) = kind {
            let letters = Letters::new(alphabet).into();
            self.ops.push(Op::Letters { to: [to; 2], length: [width; 2], letters });
        }
        self.ops.push(Op::NextLine(lines));
        self.place(lines.exit);
        self.note_read(field);
    }
}

fn is_token(word: &str) -> bool {
    blanks::token(word.as_bytes()).len() == word.len()
}

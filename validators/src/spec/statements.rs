//! Parses statements.

use std::mem;

use super::SpecError;
use super::lexer::{Class, Token};
use super::names::Meaning;
use super::parser::{Context, Parsed, Parser};
use crate::ir::{Block, Branch, Count, End, Expr, Kind, Layout, Node, Requirement, Step, Type};

const STATEMENTS: [&str; 9] =
    ["line", "lines", "grid", "repeat", "if", "require", "const", "state", "do"];

/// A count whose name, if it has one, comes into scope only after its loop.
pub(super) struct OpenCount<'a>(Count, Option<Token<'a>>);

impl<'a> Parser<'a> {
    pub(super) fn spec(&mut self) -> Parsed<Block> {
        let root = self.block()?;
        if self.peek().class != Class::End {
            return Err(self.unexpected("a statement").help("this `}` closes nothing"));
        }
        Ok(root)
    }

    fn block(&mut self) -> Parsed<Block> {
        let outer_slots = mem::take(&mut self.slots);
        let steps = self.scoped(Self::steps)?;
        if steps.iter().all(|step| matches!(step, Step::Require(_) | Step::Do(_))) {
            return Err(self
                .unexpected("a statement that reads input")
                .help("for example `line n: 1..100`"));
        }
        Ok(Block { steps, slots: mem::replace(&mut self.slots, outer_slots) })
    }

    /// Statements, up to a `}` or the end of the spec.
    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        self.skip_newlines();
        while !self.at_block_end() {
            let start = self.progress();
            steps.extend(self.statement()?);
            // These two read the same as statements and as the items of a line.
            let is_item = matches!(steps.last(), Some(Step::Require(_) | Step::Do(_)));
            if !(self.at_block_end() || is_item && self.eat(",")) {
                self.expect_class(Class::Newline, "the end of the line")?;
            }
            self.skip_newlines();
            steps.extend(self.due_extras(start, false).into_iter().map(Step::Require));
        }
        Ok(steps)
    }

    pub(super) fn at_block_end(&self) -> bool {
        self.peek().class == Class::End || self.peek().text == "}"
    }

    fn statement(&mut self) -> Parsed<Option<Step>> {
        self.count_part()?;
        self.operators = 0;
        let keyword = self.peek().text;
        if !STATEMENTS.contains(&keyword) {
            return Err(self
                .unexpected("a statement")
                .help(format!("statements start with one of: {}", STATEMENTS.join(", ")))
                .suggest(keyword, STATEMENTS));
        }
        self.advance();
        Ok(Some(match keyword {
            "line" => Step::Line(self.line_items()?),
            "lines" => self.lines()?,
            "grid" => self.grid()?,
            "repeat" => self.repeat()?,
            "if" => Step::If(self.branch(Self::steps, Step::If)?),
            "require" => Step::Require(self.requirement()?),
            "state" => Step::Do(self.declaration(true)?),
            "do" => Step::Do(self.action()?),
            _ => return self.constant().map(|()| None),
        }))
    }

    fn constant(&mut self) -> Parsed<()> {
        let name = self.expect_class(Class::Word, "the constant's name")?;
        self.expect("=")?;
        match self.expression()? {
            Expr { node: node @ (Node::Int(_) | Node::Real(_)), ty, .. } => {
                let digits = match &node {
                    Node::Int(value) => Some(value.to_string()),
                    Node::Real(value) => Some(value.to_string()),
                    _ => None,
                };
                self.constants.extend(digits.map(|digits| (name.text.into(), digits)));
                self.names.declare(name, Meaning::Value(node, ty))
            }
            other => {
                Err(SpecError::new(other.span, "expected a constant number, found something else"))
            }
        }
    }

    fn lines(&mut self) -> Parsed<Step> {
        let count = self.count(End::File)?;
        let first_name = self.names.count();
        let context = Context { lines_from: Some(self.fields.len()), ..self.context.in_loop() };
        let items = self.within(context, |parser| parser.braced(Self::braced_items))?;
        self.names.reveal_fields_from(first_name);
        Ok(Step::Lines { count: self.close(count)?, items })
    }

    fn grid(&mut self) -> Parsed<Step> {
        let name = self.expect_class(Class::Word, "the grid's name")?;
        let mut side = || {
            self.expect("[")?;
            let size = self.exact_count()?;
            self.expect("]").map(|()| size)
        };
        let (rows, columns) = (side()?, side()?);
        self.expect(":")?;
        let kind = self.in_bounds(Self::cell_kind)?;
        Ok(Step::Grid { field: self.declare_field(name, kind, Layout::Grid)?, rows, columns })
    }

    fn repeat(&mut self) -> Parsed<Step> {
        let count = self.count(End::File)?;
        let slot = self.take_slot();
        self.path.push(slot);
        let body = self.within(self.context.in_loop(), |parser| parser.braced(Self::block))?;
        self.path.pop();
        Ok(Step::Repeat { slot, count: self.close(count)?, body })
    }

    /// What follows an `if`. `wrap` makes an `else if` one of the things in the `else`.
    pub(super) fn branch<T>(
        &mut self,
        body: fn(&mut Self) -> Parsed<Vec<T>>,
        wrap: fn(Branch<T>) -> T,
    ) -> Parsed<Branch<T>> {
        let condition = self.typed(Type::Bool)?;
        let then = self.scoped(|parser| parser.braced(body))?;
        let newlines =
            (0..).take_while(|&ahead| self.peek_at(ahead).class == Class::Newline).count();
        let mut otherwise = Vec::new();
        if self.peek_at(newlines).text == "else" {
            self.next += newlines + 1;
            otherwise = self.scoped(|parser| match parser.eat("if") {
                true => Ok(vec![wrap(parser.branch(body, wrap)?)]),
                false => parser.braced(body),
            })?;
        }
        Ok(Branch { condition, then, otherwise })
    }

    pub(super) fn requirement(&mut self) -> Parsed<Requirement> {
        let condition = self.typed(Type::Bool)?;
        let before_comma = self.next;
        if self.eat_comma() && self.peek().class == Class::String && self.peek_at(1).text != "~" {
            let message = crate::printable(self.advance().unquoted().as_bytes());
            return Ok(Requirement { condition, message: Some(message) });
        }
        self.next = before_comma;
        Ok(Requirement { condition, message: None })
    }

    /// `natural_end` is what the loop can run to without a sentinel.
    pub(super) fn count(&mut self, natural_end: End) -> Parsed<OpenCount<'a>> {
        let usage = "name and bound the count, as in `k: 1..100 until eof`";
        if self.peek().text == "until" {
            return Err(self.unexpected("a count").help(usage));
        }
        if !self.at_name_before(":") {
            return Ok(OpenCount(Count::Exactly(self.exact_count()?), None));
        }
        let name = self.advance();
        self.advance();
        let bounds = self.int_range()?;
        self.expect("until").map_err(|error| error.help(usage))?;
        let word = if natural_end == End::File { "eof" } else { "eol" };
        let end = match self.peek().class {
            Class::String => End::Sentinel(self.literal()?),
            _ if self.eat(word) => natural_end,
            _ => return Err(self.unexpected(&format!("`{word}`, or a sentinel such as \"0\""))),
        };
        let field = self.add_field(name, Kind::Int(bounds), Layout::Counted);
        Ok(OpenCount(Count::Until { field, end }, Some(name)))
    }

    pub(super) fn close(&mut self, OpenCount(count, name): OpenCount<'a>) -> Parsed<Count> {
        if let (Count::Until { field, .. }, Some(name)) = (&count, name) {
            self.names.declare(name, Meaning::Field(*field))?;
        }
        Ok(count)
    }

    fn exact_count(&mut self) -> Parsed<Expr> {
        let count = self.typed(Type::INT)?;
        match count.constant() {
            Some(value @ ..0) => {
                Err(SpecError::new(count.span, format!("expected a count, found {value}")))
            }
            _ => Ok(count),
        }
    }
}

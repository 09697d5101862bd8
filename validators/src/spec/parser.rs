//! The parser's state, and its place in the tokens.

use super::SpecError;
use super::extras::Extra;
use super::lexer::{self, Class, Token};
use super::limits;
use super::names::Names;
use crate::ir::{Field, Span, State, StateId};

pub(super) type Parsed<T> = Result<T, SpecError>;

pub(super) struct Parser<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) next: usize,
    nesting: usize,
    /// The statements and items so far.
    parts: usize,
    /// The bytes of the automata and of the big bounds so far.
    tables: usize,
    /// The operators met in the current statement.
    pub(super) operators: usize,
    pub(super) fields: Vec<Field>,
    pub(super) states: Vec<State>,
    pub(super) constants: Vec<(String, String)>,
    /// The state of each `state` and `do` so far.
    pub(super) changes: Vec<StateId>,
    pub(super) names: Names<'a>,
    pub(super) context: Context,
    /// The slot of each open `repeat`.
    pub(super) path: Vec<usize>,
    /// How many values the current block's record has so far.
    pub(super) slots: usize,
    /// Conditions from outside the spec.
    pub(super) extras: Vec<Extra<'a>>,
}

/// What lies around the text that is being parsed.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// How many loops and folds are open.
    pub(super) counters: usize,
    /// Which of them `index` means.
    pub(super) index: Option<usize>,
    /// The first field of the open `lines`, and of the open array.
    pub(super) lines_from: Option<usize>,
    pub(super) array_from: Option<usize>,
    pub(super) in_total: bool,
    /// In a field's bounds and outside any brackets, `|` comes before another kind of token.
    pub(super) in_bounds: bool,
}

impl Context {
    pub(super) fn in_loop(self) -> Self {
        Self { counters: self.counters + 1, index: Some(self.counters), ..self }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a str) -> Parsed<Self> {
        Ok(Self {
            tokens: lexer::tokens(source, 0)?,
            next: 0,
            nesting: 0,
            parts: 0,
            tables: 0,
            operators: 0,
            fields: Vec::new(),
            states: Vec::new(),
            constants: Vec::new(),
            changes: Vec::new(),
            names: Names::default(),
            context: Context::default(),
            path: Vec::new(),
            slots: 0,
            extras: Vec::new(),
        })
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.class != Class::End);
        token
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn span_from(&self, start: usize) -> Span {
        start..self.tokens[self.next - 1].span().end.max(start)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    /// Takes a comma. The list may go on in the next line.
    pub(super) fn eat_comma(&mut self) -> bool {
        let found = self.eat(",");
        if found {
            self.skip_newlines();
        }
        found
    }

    pub(super) fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub(super) fn expect_class(&mut self, class: Class, what: &str) -> Parsed<Token<'a>> {
        if self.peek().class == class { Ok(self.advance()) } else { Err(self.unexpected(what)) }
    }

    pub(super) fn unexpected(&self, expected: &str) -> SpecError {
        let token = self.peek();
        let span =
            if token.class == Class::Newline { token.start..token.start } else { token.span() };
        SpecError::new(span, format!("expected {expected}, found {}", token.describe()))
    }

    /// Counts the statement or the item that comes next.
    pub(super) fn count_part(&mut self) -> Parsed<()> {
        self.parts += 1;
        limits::PARTS.check(self.parts, self.peek().span())
    }

    pub(super) fn count_table(&mut self, bytes: usize, span: Span) -> Parsed<()> {
        self.tables += bytes;
        limits::TABLES.check(self.tables, span)
    }

    /// Runs `parse` one level deeper.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        limits::NESTING.check(self.nesting + 1, self.peek().span())?;
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Runs `parse` one level deeper, in another context.
    pub(super) fn within<T>(
        &mut self,
        context: Context,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let parsed = self.nested(parse);
        self.context = outer;
        parsed
    }

    /// Runs `parse`, and ends the names that it declares.
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.names.count();
        let parsed = self.nested(parse);
        self.names.end_from(outer);
        parsed
    }

    /// `{`, then `parse`, then `}`.
    pub(super) fn braced<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("{")?;
        self.skip_newlines();
        let parsed = parse(self)?;
        self.expect("}").map(|()| parsed)
    }

    /// Whether `NAME :` or the like comes next.
    pub(super) fn at_name_before(&self, text: &str) -> bool {
        self.peek().class == Class::Word && self.peek_at(1).text == text
    }

    /// Whether `keyword` and then a name come next. No field starts so.
    pub(super) fn at_keyword(&self, keyword: &str) -> bool {
        self.peek().text == keyword && self.peek_at(1).class == Class::Word
    }

    /// The next place in the current block's record.
    pub(super) fn take_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }
}

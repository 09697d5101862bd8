//! Inserts a subtask's conditions into a spec.

use std::mem;

use super::SpecError;
use super::lexer::{self, Class, Token};
use super::parser::{Context, Parsed, Parser};
use crate::ir::{Expr, Node, Requirement, Span, Type};

/// A condition whose text stands after the spec's own.
#[derive(Clone, Debug)]
pub(super) struct Addition {
    pub(super) span: Span,
    pub(super) message: String,
}

/// One operand of a condition's `&&`.
pub(super) struct Extra<'a> {
    tokens: Vec<Token<'a>>,
    message: &'a str,
    /// Whether it is tried among the items in braces, and not after statements.
    pub(super) per_line: bool,
    pub(super) placed: bool,
    /// The error of the attempt that came furthest, and how many tokens it took.
    failure: Option<(usize, SpecError)>,
}

impl Addition {
    pub(super) fn operands<'a>(&'a self, source: &'a str) -> Parsed<Vec<Extra<'a>>> {
        let mut tokens = lexer::tokens(&source[..self.span.end], self.span.start)?;
        let end = tokens.pop().expect("the tokens are closed");
        tokens.retain(|token| token.class != Class::Newline);
        let mut depth = 0isize;
        let mut is_outermost = |token: &Token<'_>, text| {
            depth += isize::from(token.text == "(") - isize::from(token.text == ")");
            depth == 0 && token.text == text
        };
        let divisible = !tokens.iter().any(|token| is_outermost(token, "||"));
        let extra = |tokens: &[Token<'a>]| Extra {
            tokens: [tokens, &[end]].concat(),
            message: &self.message,
            per_line: false,
            placed: false,
            failure: None,
        };
        Ok(tokens.split(|token| divisible && is_outermost(token, "&&")).map(extra).collect())
    }
}

impl Extra<'_> {
    /// Why it has no place, if it has none.
    pub(super) fn into_error(self) -> Option<SpecError> {
        let nowhere = || SpecError::new(self.tokens[0].span(), "expected a condition on fields");
        (!self.placed).then(|| self.failure.map_or_else(nowhere, |(_, error)| error))
    }
}

/// How many fields and changes of states the parser has met.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    fields: usize,
    changes: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn progress(&self) -> Progress {
        Progress { fields: self.fields.len(), changes: self.changes.len() }
    }

    /// The conditions to check after the fields and the changes of states since `start`. A name may
    /// come again in another branch or `repeat`, so a condition may have several places.
    pub(super) fn due_extras(&mut self, start: Progress, per_line: bool) -> Vec<Requirement> {
        let mut extras = mem::take(&mut self.extras);
        let mut due = Vec::new();
        let has_changes = self.changes.len() > start.changes;
        for extra in extras.iter_mut().filter(|extra| extra.per_line == per_line || has_changes) {
            let Some(condition) = self.attempt(extra) else { continue };
            let is_news = condition.last_field().is_some_and(|field| field.0 >= start.fields);
            let is_its_place = extra.per_line == per_line && (is_news || !extra.placed);
            let has_changed = (condition.descendants().filter_map(Expr::state))
                .any(|state| self.changes[start.changes..].contains(&state));
            if (is_its_place || has_changed) && !self.sums_further_out(&condition) {
                extra.placed |= is_its_place;
                due.push(Requirement { condition, message: Some(extra.message.into()) });
            }
        }
        self.extras = extras;
        due
    }

    fn attempt(&mut self, extra: &mut Extra<'a>) -> Option<Expr> {
        mem::swap(&mut self.tokens, &mut extra.tokens);
        let resume = mem::take(&mut self.next);
        self.operators = 0;
        let untyped: Vec<_> =
            (0..self.states.len()).filter(|&state| self.states[state].key.is_empty()).collect();
        // Seen from outside, `index` can only mean a line.
        let index = self.context.lines_from.and(self.context.index);
        let parsed = self.within(Context { index, ..self.context }, |parser| {
            let condition = parser.typed(Type::Bool)?;
            parser.expect_class(Class::End, "the end of the condition").map(|_| condition)
        });
        let taken = mem::replace(&mut self.next, resume);
        mem::swap(&mut self.tokens, &mut extra.tokens);
        let note = |error| {
            if extra.failure.as_ref().is_none_or(|(furthest, _)| taken >= *furthest) {
                extra.failure = Some((taken, error));
            }
        };
        // What a state holds is for the spec to say, so the condition waits until it has.
        let keys = untyped.into_iter().map(|state| mem::take(&mut self.states[state].key));
        let is_early = keys.flatten().count() > 0;
        parsed.map_err(note).ok().filter(|_| !is_early)
    }

    /// A `total` covers the open `repeat` too, unless it is compared with a field of this round.
    fn sums_further_out(&self, condition: &Expr) -> bool {
        let (mut has_total, mut pending) = (false, vec![condition]);
        while let Some(expr) = pending.pop() {
            if expr.field().is_some_and(|field| self.fields[field.0].path == self.path) {
                return false;
            }
            match expr.node {
                Node::Total { .. } => has_total = true,
                _ => pending.extend(expr.operands()),
            }
        }
        has_total && !self.path.is_empty()
    }
}

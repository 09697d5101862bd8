//! Compiles the text of an `input.spec` into the steps of [`crate::ir`].
//!
//! It is a recursive-descent parser over the tokens of [`lexer`]. Names are declared before use, so
//! one pass also resolves names, checks types, folds constants and gives each field a slot in its
//! block's record. A call is matched to a row of [`signatures`]. Every error in a spec is found
//! here, so later passes trust the types, and [`limits`] bounds their recursion and memory.
//!
//! A subtask's condition is added by parsing the spec again: [`extras`] tries each operand of its
//! `&&` after every statement, and inserts a `require` wherever its fields have just been read.

mod calls;
mod expressions;
mod extras;
mod items;
mod kinds;
mod lexer;
mod limits;
mod names;
mod operators;
mod parser;
mod signatures;
mod spelling;
mod state;
mod statements;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::ir::{Block, Expr, Field, FieldId, Kind, Node, State, Type};
use crate::read::Programs;
use extras::{Addition, Extra};
use parser::Parser;

/// A compiled description of a problem's input.
#[derive(Clone, Debug)]
pub struct Spec {
    /// The spec's own text, and then that of each addition.
    source: String,
    additions: Vec<Addition>,
    fields: Vec<Field>,
    states: Vec<State>,
    constants: Vec<(String, String)>,
    root: Block,
    programs: Programs,
}

/// A mistake in the text of a spec.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct SpecError {
    /// The bytes of the text that are wrong.
    pub span: Range<usize>,
    /// What was expected and what was found.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Spec {
    /// Compiles a spec.
    pub fn parse(source: &str) -> Result<Self, SpecError> {
        let mut parser = Parser::new(source)?;
        let root = parser.spec()?;
        Ok(Self::new(
            source.into(),
            Vec::new(),
            (parser.fields, parser.states, parser.constants, root),
        ))
    }

    fn new(source: String, additions: Vec<Addition>, compiled: Compiled) -> Self {
        let (fields, states, constants, root) = compiled;
        Self { source, additions, fields, states, constants, root, programs: Programs::default() }
    }

    pub(crate) fn programs(&self) -> &Programs {
        &self.programs
    }

    /// This spec with one more condition, such as a subtask's `n <= 100 && total(n) <= 500`.
    ///
    /// Each operand of `&&` is required wherever its fields are read: one on a field of a `repeat`
    /// holds for every round. One that means nothing for the arrays that `lines` leave, such as
    /// `v == u + 1`, holds for every line. An error's span lies in `condition`.
    pub fn with_requirement(&self, condition: &str, message: &str) -> Result<Self, SpecError> {
        let (start, source) = (self.source.len(), format!("{}{condition}", self.source));
        let mut additions = self.additions.clone();
        additions.push(Addition { span: start..source.len(), message: message.into() });
        let compiled = parse_with(&source, &additions).map_err(|error| SpecError {
            span: error.span.start.saturating_sub(start)..error.span.end.saturating_sub(start),
            ..error
        })?;
        Ok(Self::new(source, additions, compiled))
    }

    #[doc(hidden)]
    pub fn root(&self) -> &Block {
        &self.root
    }

    #[doc(hidden)]
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    #[doc(hidden)]
    pub fn field(&self, id: FieldId) -> &Field {
        &self.fields[id.0]
    }

    #[doc(hidden)]
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The name of each `const`, and its value in decimal digits.
    #[doc(hidden)]
    pub fn constants(&self) -> &[(String, String)] {
        &self.constants
    }

    /// Whether `expr` is a string of which a character may take several bytes.
    #[doc(hidden)]
    pub fn is_wide(&self, expr: &Expr) -> bool {
        if expr.ty != Type::TEXT {
            return false;
        }
        let mut whole = expr;
        loop {
            whole = match &whole.node {
                Node::Element(pair) => &pair[0],
                Node::Slice(outer, _) => outer,
                Node::Text(text) => return !text.is_ascii(),
                Node::Field(id) | Node::Current(id) => {
                    let kind = &self.field(*id).kind;
                    return matches!(kind, Kind::Text { pattern, .. } if pattern.is_wide());
                }
                // Any string may have been put into a state.
                _ => return whole.state().is_some(),
            };
        }
    }

    /// The text that it was parsed from, without the conditions that were added.
    #[doc(hidden)]
    pub fn own_text(&self) -> &str {
        &self.source[..self.additions.first().map_or(self.source.len(), |first| first.span.start)]
    }

    /// A piece of the spec's text, on one line.
    #[doc(hidden)]
    pub fn text(&self, span: &Range<usize>) -> String {
        let lines: Vec<_> = self.source[span.clone()].lines().map(str::trim).collect();
        crate::printable(lines.join(" ").as_bytes())
    }
}

type Compiled = (Vec<Field>, Vec<State>, Vec<(String, String)>, Block);

fn parse_with(source: &str, additions: &[Addition]) -> Result<Compiled, SpecError> {
    let mut extras = Vec::new();
    for addition in additions {
        extras.extend(addition.operands(source)?);
    }
    let parse = |extras| {
        let mut parser = Parser::new(&source[..additions[0].span.start])?;
        parser.extras = extras;
        parser.spec().map(|root| (parser, root))
    };
    // The first pass only finds out which conditions have no place after a statement.
    let mut extras = parse(extras)?.0.extras;
    for extra in &mut extras {
        extra.per_line = !std::mem::take(&mut extra.placed);
    }
    let (Parser { fields, states, constants, extras, .. }, root) = parse(extras)?;
    extras
        .into_iter()
        .find_map(Extra::into_error)
        .map_or(Ok((fields, states, constants, root)), Err)
}

impl SpecError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match crate::nearest(word, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }
}

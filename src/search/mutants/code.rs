//! Enough of a source's structure to tell where an operand starts and ends.
//!
//! Positions count tokens. One that is out of range reads as an empty symbol, so a look at a
//! neighbour needs no check.

use std::ops::Range;

use super::edit::{Edit, Kind, Switch};
use crate::run::Syntax;
use crate::run::tokens::{self, Class, Token};

/// A guard repeats its expression, so long ones are left alone.
const MOST_TOKENS: usize = 120;

pub(super) const COMPARISON: u8 = 7;

pub(super) struct Code<'a> {
    pub(super) text: &'a str,
    pub(super) syntax: Syntax,
    tokens: Vec<Token>,
    partners: Vec<Option<usize>>,
    parents: Vec<Option<usize>>,
    /// Tokens that must stay known at compile time, or that are not worth a mutant.
    frozen: Vec<bool>,
    line_ends: Vec<usize>,
}

impl<'a> Code<'a> {
    pub(super) fn new(text: &'a str, syntax: Syntax) -> Self {
        let mut tokens = vec![Token { class: Class::Symbol, span: 0..0 }; 2];
        tokens.extend(tokens::split(text, syntax));
        let (mut partners, mut parents) = (vec![None; tokens.len()], Vec::new());
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let symbol = &text[token.span.clone()];
            if matches!(symbol, ")" | "]" | "}")
                && let Some(start) = open.pop()
            {
                (partners[start], partners[at]) = (Some(at), Some(start));
            }
            parents.push(open.last().copied());
            if matches!(symbol, "(" | "[" | "{") {
                open.push(at);
            }
        }
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let frozen = vec![false; tokens.len()];
        Self { text, syntax, tokens, partners, parents, frozen, line_ends }
    }

    pub(super) fn positions(&self) -> Range<usize> {
        2..self.tokens.len()
    }

    pub(super) fn is_python(&self) -> bool {
        self.syntax == Syntax::Python
    }

    pub(super) fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.span.clone()])
    }

    pub(super) fn class(&self, at: usize) -> Class {
        self.tokens.get(at).map_or(Class::Symbol, |token| token.class)
    }

    pub(super) fn bytes(&self, range: &Range<usize>) -> Range<usize> {
        self.tokens[range.start].span.start..self.tokens[range.end - 1].span.end
    }

    pub(super) fn slice(&self, range: &Range<usize>) -> &'a str {
        &self.text[self.bytes(range)]
    }

    pub(super) fn partner(&self, at: usize) -> Option<usize> {
        *self.partners.get(at)?
    }

    /// The innermost bracket that is open at a token.
    pub(super) fn parent(&self, at: usize) -> Option<usize> {
        *self.parents.get(at)?
    }

    pub(super) fn freeze(&mut self, range: Range<usize>) {
        self.frozen.iter_mut().take(range.end).skip(range.start).for_each(|it| *it = true);
    }

    pub(super) fn is_frozen(&self, at: usize) -> bool {
        self.frozen[at]
    }

    /// The tokens from `at` to the end of the bracket around it, without what inner ones hold.
    pub(super) fn onwards(&self, at: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.partner(at).filter(|&end| end > at).unwrap_or(at) + 1);
        std::iter::successors(Some(at), next)
            .take_while(|&at| !matches!(self.word(at), "" | ")" | "]" | "}"))
    }

    pub(super) fn is_name(&self, at: usize) -> bool {
        self.class(at) == Class::Word && self.binding(at).is_none() && self.word(at) != "not"
    }

    pub(super) fn ends_operand(&self, at: usize) -> bool {
        self.is_name(at)
            || matches!(self.class(at), Class::Number | Class::Quoted)
            || matches!(self.word(at), ")" | "]" | "++" | "--")
    }

    /// The name of the macro that a token defines, and all that follows the name.
    pub(super) fn macro_at(&self, at: usize) -> Option<(&'a str, &'a str)> {
        let rest =
            self.word(at).strip_prefix('#')?.trim_start().strip_prefix("define")?.trim_start();
        Some(rest.split_at(rest.find([' ', '\t', '('])?))
    }

    /// How tightly an operator binds. What ends any operand has 0, and part of one has nothing.
    fn binding(&self, at: usize) -> Option<u8> {
        let python = self.is_python();
        Some(match self.word(at) {
            "" | "\n" | "," | ";" | "?" | ":" | "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&="
            | "|=" | "^=" | "<<=" | ">>=" | "**=" | "//=" | ":=" | "return" | "if" | "else"
            | "for" | "while" => 0,
            "do" | "case" | "switch" | "throw" | "goto" | "{" | "}" if !python => 0,
            "elif" | "lambda" | "assert" | "yield" | "from" | "as" | "del" if python => 0,
            "||" | "or" => 1,
            "&&" | "and" => 2,
            "not" if python => 3,
            "|" | "^" | "&" if python => 8,
            "|" | "^" | "&" => 4,
            "==" | "!=" if !python => 6,
            "in" | "is" if python => COMPARISON,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "<=>" => COMPARISON,
            "<<" | ">>" => 9,
            "+" | "-" => 10,
            "*" | "/" | "//" | "%" => 11,
            _ if self.class(at) == Class::Directive => 0,
            _ => return None,
        })
    }

    /// As `binding`, but a sign is part of its operand.
    fn strength(&self, at: usize) -> Option<u8> {
        let is_sign = matches!(self.word(at), "+" | "-" | "*" | "&") && !self.ends_operand(at - 1);
        self.binding(at).filter(|_| !is_sign)
    }

    /// The expression that starts at `start`, up to an operator no stronger than `strength`.
    pub(super) fn operand_from(&self, start: usize, strength: u8) -> Option<Range<usize>> {
        let mut end = start;
        for at in self.onwards(start) {
            if self.strength(at).is_some_and(|it| it <= strength) {
                break;
            }
            end = self.partner(at).unwrap_or(at) + 1;
        }
        let is_cut = self.word(end) == "{" || self.class(end) == Class::Directive;
        (end > start && end - start <= MOST_TOKENS && !is_cut).then_some(start..end)
    }

    /// The expression that ends before `end`, back to an operator weaker than `strength`.
    pub(super) fn operand_before(&self, end: usize, strength: u8) -> Option<Range<usize>> {
        let mut start = end;
        loop {
            let at = start - 1;
            if matches!(self.word(at), "(" | "[" | "{")
                || self.strength(at).is_some_and(|it| it < strength)
                || self.ends_header(at)
            {
                break;
            }
            start = self.partner(at).unwrap_or(at);
            if end - start > MOST_TOKENS {
                return None;
            }
        }
        (start < end && !matches!(self.word(start), "." | "->")).then_some(start..end)
    }

    /// Whether a token is the `)` of `if (…)`, or of a macro that stands for a loop.
    fn ends_header(&self, at: usize) -> bool {
        let Some(open) = self.partner(at).filter(|_| self.word(at) == ")" && !self.is_python())
        else {
            return false;
        };
        matches!(self.word(open - 1), "if" | "for" | "while" | "switch" | "constexpr")
            || (self.is_name(open - 1)
                && (self.is_name(at + 1) || matches!(self.word(at + 1), "++" | "--")))
    }

    /// Both sides of a binary operator.
    pub(super) fn operands(&self, at: usize) -> Option<(Range<usize>, Range<usize>)> {
        let strength = self.strength(at).filter(|_| self.ends_operand(at - 1))?;
        Some((self.operand_before(at, strength.max(1))?, self.operand_from(at + 1, strength)?))
    }

    /// An edit that puts `replacement` for the tokens of `scope`, and is reported at token `at`.
    pub(super) fn edit(
        &self,
        kind: Kind,
        at: usize,
        scope: &Range<usize>,
        replacement: String,
        change: String,
    ) -> Edit {
        Edit {
            kind,
            number: 0,
            line: self.line_ends.partition_point(|&end| end < self.tokens[at].span.start) + 1,
            span: self.bytes(scope),
            replacement,
            switch: Switch::Guard(""),
            change,
        }
    }

    /// Tokens as a report shows them: on one short line, between backticks.
    pub(super) fn quote(&self, range: &Range<usize>) -> String {
        let words: Vec<_> = self.slice(range).split_whitespace().collect();
        let line = words.join(" ").replace(char::is_control, "?");
        match line.char_indices().nth(70) {
            Some((cut, _)) => format!("`{}…`", &line[..cut]),
            None => format!("`{line}`"),
        }
    }

    /// The expression around a token, with the call or subscript that it is in.
    pub(super) fn context(&self, at: usize) -> Range<usize> {
        let mut start = self.operand_before(at, 3).map_or(at, |it| it.start);
        let end = self.operand_from(at, 2).map_or(at + 1, |it| it.end);
        if self.word(start - 1).ends_with('=') {
            start = self.operand_before(start - 1, 1).map_or(start, |it| it.start);
        } else if end - start <= 2
            && let Some(open) = self.parent(at)
            && let Some(close) = self.partner(open).filter(|close| close - open < 20)
        {
            return self.operand_before(open, 12).map_or(open, |it| it.start)..close + 1;
        } else if end - start == 1 && self.word(start - 1) == "," {
            start = self.operand_before(start - 1, 1).map_or(start, |it| it.start);
        }
        start..end
    }
}

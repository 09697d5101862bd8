//! Parses what follows a field's colon.

use super::SpecError;
use super::lexer::{Class, Token};
use super::limits;
use super::operators::{demand, number_operand};
use super::parser::{Context, Parsed, Parser};
use crate::Decimal;
use crate::ir::{Alphabet, Automaton, Bounds, Expr, Kind, Node, Notation, Pattern, Span, Type};
use crate::value::compare_big;

/// With a bound of 64 bits, this many still fit the 128 bits of a [`Decimal`].
const MAX_DECIMALS: i128 = 18;
const MAX_BIG_DIGITS: i128 = 10_000_000;

impl Parser<'_> {
    pub(super) fn in_bounds(&mut self, parse: fn(&mut Self) -> Parsed<Kind>) -> Parsed<Kind> {
        let outer = self.context;
        self.context = Context { in_bounds: true, ..outer };
        let kind = parse(self);
        self.context = outer;
        kind
    }

    /// One kind, or an integer's range and a kind of word with `|` between.
    pub(super) fn kind(&mut self) -> Parsed<Kind> {
        let start = self.peek().start;
        let first = self.one_kind()?;
        let first_end = self.span_from(start).end;
        if !self.eat("|") {
            return Ok(first);
        }
        self.skip_newlines();
        let second_start = self.peek().start;
        let (kinds, span) = ((first, self.one_kind()?), self.span_from(start));
        let words_span = if kinds.0.is_integer() && matches!(kinds.1, Kind::Word(_)) {
            second_start..span.end
        } else {
            start..first_end
        };
        let error = |found: &str| {
            let message =
                format!("expected an integer's range and words around `|`, found {found}");
            SpecError::new(span.clone(), message)
                .help("as in `1..n | \"none\"`; for two ranges, give one and `require` the gap")
        };
        let ((Kind::Int(number), other) | (other, Kind::Int(number))) = kinds else {
            return Err(error("no such range"));
        };
        let (pattern, length) = match other {
            _ if super::items::takes_line_end(&other) => {
                return Err(error("a string that may be empty or have spaces"));
            }
            Kind::Text { pattern, length, .. } => (pattern, length),
            Kind::Word(words) => {
                let words: Vec<_> = words.iter().map(|word| regex_syntax::escape(word)).collect();
                (self.regex(&words.join("|"), Notation::Words, words_span)?, None)
            }
            _ => return Err(error("two kinds of number")),
        };
        Ok(Kind::Text { pattern, length, number: Some(number) })
    }

    fn one_kind(&mut self) -> Parsed<Kind> {
        if self.peek().class == Class::String {
            return self.choices();
        }
        if self.eat("char") {
            let (token, _) = (self.peek(), self.spaceless_alphabet()?);
            let mut letters = Vec::from_iter(self.symbols(token)?.chars());
            limits::WORDS.check(letters.len(), token.span())?;
            letters.sort_unstable();
            letters.dedup();
            return Ok(Kind::Word(letters.into_iter().map(String::from).collect()));
        }
        if self.eat("string") {
            let pattern = self.alphabet()?;
            self.expect("length").map_err(|error| error.help("for example `length 1..100`"))?;
            return Ok(Kind::Text { pattern, length: Some(self.size()?), number: None });
        }
        if self.eat("regex") {
            let token =
                self.expect_class(Class::String, "a regular expression in double quotes")?;
            // Backslashes are the expression's own, so they are not taken out first.
            let pattern =
                self.regex(&token.text[1..token.text.len() - 1], Notation::Regex, token.span())?;
            let length = self.eat("length").then(|| self.size()).transpose()?;
            return Ok(Kind::Text { pattern, length, number: None });
        }
        match () {
            _ if self.eat("real") => self.real(),
            _ if self.eat("bigint") => self.big(),
            _ => self.int_range().map(Kind::Int),
        }
    }

    fn regex(&mut self, regex: &str, notation: Notation, span: Span) -> Parsed<Pattern> {
        let automaton = Automaton::compile(regex, notation, span.clone()).map_err(|reason| {
            SpecError::new(span.clone(), format!("expected a regular expression, but: {reason}"))
                .help("a long string is bounded with `length`, not with `{…}`")
        })?;
        self.count_table(size_of_val(&automaton.next[..]), span)?;
        Ok(Pattern::Regex(automaton))
    }

    pub(super) fn cell_kind(&mut self) -> Parsed<Kind> {
        if self.eat("char") {
            return match self.spaceless_alphabet()? {
                Pattern::Alphabet(alphabet) => Ok(Kind::Char(alphabet)),
                Pattern::Regex(Automaton { span, .. }) => {
                    Err(SpecError::new(span, "expected ASCII for a grid, found other characters")
                        .help("`lines n { row: string \"…\" length m }` takes any alphabet"))
                }
            };
        }
        let start = self.peek().start;
        match self.kind()? {
            kind @ Kind::Int(_) => Ok(kind),
            _ => Err(SpecError::new(
                self.span_from(start),
                "expected a range or `char` for a grid, found another kind",
            )
            .help("`lines n { a[m]: KIND }` takes any kind")),
        }
    }

    pub(super) fn int_range(&mut self) -> Parsed<Bounds> {
        let range = self.range(|end| {
            let is_real = end.ty == Type::REAL;
            demand(end, Type::INT).map_err(|error| {
                if is_real {
                    error.help("a real field is `real 0..1 decimals 0..6`")
                } else {
                    error
                }
            })
        })?;
        checked(range)
    }

    /// A range, or one value.
    fn size(&mut self) -> Parsed<Bounds> {
        let low = self.typed(Type::INT)?;
        let high = if self.eat("..") { self.typed(Type::INT)? } else { low.clone() };
        checked(Bounds { low, high })
    }

    fn real(&mut self) -> Parsed<Kind> {
        let range = checked(self.range(number_operand)?)?;
        self.expect("decimals").map_err(|error| error.help("for example `decimals 0..6`"))?;
        let decimals = self.size()?;
        if ![&decimals.low, &decimals.high]
            .iter()
            .all(|end| end.constant().is_none_or(|value| (0..=MAX_DECIMALS).contains(&value)))
        {
            return Err(SpecError::new(
                decimals.span(),
                format!("expected 0 to {MAX_DECIMALS} decimals"),
            ));
        }
        Ok(Kind::Real { range, decimals })
    }

    fn big(&mut self) -> Parsed<Kind> {
        let start = self.peek().start;
        let low = self.big_bound()?;
        self.expect("..")?;
        let high = self.big_bound()?;
        let span = self.span_from(start);
        self.count_table(low.len() + high.len(), span.clone())?;
        if compare_big(&low, &high).is_gt() {
            return Err(backward(span));
        }
        Ok(Kind::Big { low, high, span })
    }

    /// The digits of a bound, which are spelled out here, never computed.
    fn big_bound(&mut self) -> Parsed<Vec<u8>> {
        let (resume, start) = (self.next, self.peek().start);
        if let Ok(Expr { node: Node::Int(value), .. }) = self.expression() {
            return Ok(value.to_string().into());
        }
        self.next = resume;
        let sign = if self.eat("-") { "-" } else { "" };
        let token = self.advance();
        let digits = token.text.replace('_', "");
        let zeros = match digits.strip_prefix("1e") {
            Some(zeros) => zeros.parse().ok(),
            None if self.eat("^") => self.atom()?.constant().filter(|_| digits == "10"),
            None if digits.starts_with(|first| matches!(first, '1'..='9'))
                && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                return Ok(format!("{sign}{digits}").into());
            }
            None => None,
        };
        let Some(zeros @ 1..=MAX_BIG_DIGITS) = zeros else {
            let message =
                format!("expected a constant, `10^K` or `10^K-1` with K up to {MAX_BIG_DIGITS}");
            return Err(SpecError::new(self.span_from(start), message));
        };
        let zeros = zeros as usize;
        if !self.eat(if sign.is_empty() { "-" } else { "+" }) {
            return Ok(format!("{sign}1{}", "0".repeat(zeros)).into());
        }
        self.expect("1").map(|()| format!("{sign}{}", "9".repeat(zeros)).into())
    }

    fn choices(&mut self) -> Parsed<Kind> {
        let mut words = Vec::new();
        while words.is_empty() || self.eat_bar_before_word() {
            let span = self.peek().span();
            limits::WORDS.check(words.len() + 1, span.clone())?;
            let word = self.literal()?;
            if word.contains(' ') || words.contains(&word) {
                return Err(SpecError::new(span, "expected a new word without spaces"));
            }
            words.push(word);
        }
        Ok(Kind::Word(words))
    }

    fn eat_bar_before_word(&mut self) -> bool {
        let before = self.next;
        if self.eat("|") {
            self.skip_newlines();
        }
        self.next = if self.peek().class == Class::String { self.next } else { before };
        self.next > before
    }

    fn symbols(&self, token: Token<'_>) -> Parsed<String> {
        Alphabet::expand_ranges(&token.unquoted()).map_err(|found| no_alphabet(token, &found))
    }

    fn alphabet(&mut self) -> Parsed<Pattern> {
        let token = self.expect_class(Class::String, "an alphabet such as \"a-z\"")?;
        let pattern = Pattern::over(&token.unquoted(), token.span());
        let pattern = pattern.map_err(|found| no_alphabet(token, &found))?;
        if let Pattern::Regex(automaton) = &pattern {
            let spelled = self.symbols(token)?.len();
            self.count_table(size_of_val(&automaton.next[..]) + spelled, token.span())?;
        }
        Ok(pattern)
    }

    fn spaceless_alphabet(&mut self) -> Parsed<Pattern> {
        let alphabet = self.alphabet()?;
        if alphabet.has_space() {
            let span = alphabet.span().clone();
            return Err(SpecError::new(span, "expected an alphabet without a space")
                .help("only a `string` may have spaces"));
        }
        Ok(alphabet)
    }
}

/// Refuses constant ends that are out of order, or that no field can hold.
fn checked(range: Bounds) -> Parsed<Bounds> {
    let value = |end: &Expr| match end.node {
        Node::Int(value) => Some(Decimal::from(value)),
        Node::Real(value) => Some(value),
        _ => None,
    };
    for end in [&range.low, &range.high] {
        if let Some(value) = value(end).filter(|value| i64::try_from(value.sort_key().0).is_err()) {
            let message = format!("expected a bound that fits 64 bits, found {value}");
            return Err(SpecError::new(end.span.clone(), message).help("`bigint` takes any size"));
        }
    }
    match (value(&range.low), value(&range.high)) {
        (Some(low), Some(high)) if low.compare(high).is_gt() => Err(backward(range.span())),
        _ => Ok(range),
    }
}

fn no_alphabet(token: Token<'_>, found: &str) -> SpecError {
    SpecError::new(
        token.span(),
        format!("expected an alphabet of visible characters, found {found}"),
    )
}

fn backward(span: Span) -> SpecError {
    SpecError::new(span, "expected a range with some value in it, found an empty one")
        .help("the lower end comes first")
}

//! Cuts the text of a spec into tokens.

use super::{SpecError, limits};
use crate::ir::Span;
use crate::text::quoted;

/// Longer symbols come first, so that `<=` is not read as `<`.
const SYMBOLS: &[&str] = &[
    "..", "<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "&", "|", "~", "<", ">", "=", "!", "+",
    "-", "*", "/", "%", "^", "(", ")", "[", "]", "{", "}", ",", ":",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    /// Text in double quotes, the quotes included.
    String,
    Symbol,
    Newline,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) class: Class,
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }

    pub(super) fn describe(&self) -> String {
        match self.class {
            Class::Newline => "the end of the line".into(),
            Class::End => "the end of the spec".into(),
            _ => quoted(self.text.as_bytes()),
        }
    }

    /// What a string stands for. A backslash escapes only a quote or a backslash.
    pub(super) fn unquoted(&self) -> String {
        let mut symbols = self.text[1..self.text.len() - 1].chars().peekable();
        let mut text = String::new();
        while let Some(symbol) = symbols.next() {
            let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '"' | '\\'));
            text.push(escaped.unwrap_or(symbol));
        }
        text
    }
}

/// The tokens of `source` from `start`, closed by [`Class::End`]. Inside `(…)` and `[…]` lines run on.
pub(super) fn tokens(source: &str, mut start: usize) -> Result<Vec<Token<'_>>, SpecError> {
    limits::TEXT.check(source.len() - start, start..start)?;
    let (mut tokens, beginning) = (Vec::new(), start);
    let mut open_brackets = 0usize;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (class, length) = match first {
            '\n' if open_brackets == 0 => (Some(Class::Newline), 1),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            _ if first.is_whitespace() || first == '\u{FEFF}' => (None, first.len_utf8()),
            '"' => (Some(Class::String), string_length(rest, start)?),
            '0'..='9' => (Some(Class::Number), number_length(rest)),
            _ if is_word_part(first) => (Some(Class::Word), word_length(rest)),
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                Some(symbol) => (Some(Class::Symbol), symbol.len()),
                None => return Err(stray(first, start)),
            },
        };
        match first {
            '(' | '[' => open_brackets += 1,
            ')' | ']' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        tokens.extend(class.map(|class| Token { class, text: &rest[..length], start }));
        start += length;
    }
    let end = source.trim_end().len().max(beginning);
    tokens.push(Token { class: Class::End, text: "", start: end });
    Ok(tokens)
}

fn is_word_part(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

fn word_length(text: &str) -> usize {
    text.find(|symbol| !is_word_part(symbol)).unwrap_or(text.len())
}

/// Takes any letters too, so that `2n` is reported as one bad number.
fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    if let [b'.', b'0'..=b'9', ..] = text.as_bytes()[length..] {
        length += 1 + word_length(&text[length + 1..]);
    }
    if let [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] = text.as_bytes()[length - 1..] {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

fn string_length(text: &str, start: usize) -> Result<usize, SpecError> {
    let mut bytes = text.bytes().take_while(|&byte| byte != b'\n').enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'"' => return Ok(index + 1),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    let line = text.lines().next().unwrap_or(text);
    Err(SpecError::new(start..start + line.len(), "expected a closing `\"` on this line"))
}

fn stray(symbol: char, start: usize) -> SpecError {
    let shown = quoted(symbol.to_string().as_bytes());
    let error = SpecError::new(
        start..start + symbol.len_utf8(),
        format!("expected a name, a number, a string or an operator, found {shown}"),
    );
    let meant = match symbol {
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '−' | '–' => "-",
        '×' | '·' | '⋅' => "*",
        '“' | '”' | '\'' | '‘' | '’' => "\"",
        '.' | '…' => "..",
        '⊕' => "xor",
        _ => return error,
    };
    error.help(format!("write `{meant}`"))
}

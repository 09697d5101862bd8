//! Splits a source into tokens. Any text is taken: what is not understood is a symbol.

use std::ops::Range;

use super::Syntax;

/// Whether more is known of this family than its tokens: how to find its `main`, and to mutate it.
pub(crate) fn knows(syntax: Syntax) -> bool {
    matches!(syntax, Syntax::C | Syntax::Cpp | Syntax::Python)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    Number,
    Quoted,
    Symbol,
    /// A whole line for the preprocessor.
    Directive,
    /// A template's arguments, with their angle brackets.
    Arguments,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) class: Class,
    pub(crate) span: Range<usize>,
}

const LONG_SYMBOLS: &[&str] = &[
    "<<=", ">>=", "<=>", "**=", "//=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->",
];

/// Leaves out comments and white space, save the line ends that end a Python statement.
pub(crate) fn split(text: &str, syntax: Syntax) -> Vec<Token> {
    let (python, is_c) = (syntax == Syntax::Python, matches!(syntax, Syntax::C | Syntax::Cpp));
    let (mut tokens, mut at, mut depth) = (Vec::new(), 0, 0usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (class, length) = match first {
            '\n' if python && depth == 0 => (Some(Class::Symbol), 1),
            '\\' if rest.starts_with("\\\n") => (None, 2),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '#' if python => (None, rest.find('\n').unwrap_or(rest.len())),
            '#' if is_c => (Some(Class::Directive), directive(rest)),
            '/' if is_c && rest.starts_with("//") => (None, continued_line(rest)),
            '/' if !python && rest.starts_with("//") => (None, through(rest, 2, "\n")),
            '/' if !python && rest.starts_with("/*") => (None, through(rest, 2, "*/")),
            _ => {
                let (class, length) = lexeme(rest, first, syntax);
                (Some(class), length)
            }
        };
        match first {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        tokens.extend(class.map(|class| Token { class, span: at..at + length }));
        at += length;
    }
    if syntax == Syntax::Cpp { with_template_arguments(text, &tokens) } else { tokens }
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn is_in_java_word(letter: char) -> bool {
    is_in_word(letter) || letter == '$' || !letter.is_ascii() && !letter.is_whitespace()
}

fn lexeme(rest: &str, first: char, syntax: Syntax) -> (Class, usize) {
    let (python, java) = (syntax == Syntax::Python, syntax == Syntax::Java);
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) {
        let mut previous = first;
        let end = rest.find(|it: char| {
            let is_sign = matches!((previous, it), ('e' | 'E', '+' | '-'));
            previous = it;
            !(is_in_word(it) || it == '.' || is_sign || (it == '\'' && !python))
        });
        return (Class::Number, end.unwrap_or(rest.len()));
    }
    let continues = if java { is_in_java_word } else { is_in_word };
    let word = rest.find(|it| !continues(it)).unwrap_or(rest.len());
    let (prefix, after) = rest.split_at(word);
    if !python && matches!(prefix, "R" | "LR" | "uR" | "UR" | "u8R") && after.starts_with('"') {
        let tag = after[1..].split('(').next().unwrap_or_default();
        return (Class::Quoted, through(rest, word + 1, &format!("){tag}\"")));
    }
    let is_prefix = word <= 2 && prefix.chars().all(|it| "rRbBfFuUL8".contains(it));
    if is_prefix && after.starts_with(['"', '\'']) {
        return (Class::Quoted, word + quoted(after, python || java));
    }
    if word > 0 {
        return (Class::Word, word);
    }
    let own: &[&str] = if python { &["**", "//", ":="] } else { &["++", "--", "::"] };
    let symbol = LONG_SYMBOLS.iter().chain(own).find(|symbol| rest.starts_with(**symbol));
    (Class::Symbol, symbol.map_or(first.len_utf8(), |symbol| symbol.len()))
}

fn quoted(rest: &str, has_long: bool) -> usize {
    let is_long = has_long && (rest.starts_with("'''") || rest.starts_with("\"\"\""));
    let bytes = rest.as_bytes();
    let quote = &bytes[..if is_long { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if !is_long => return at,
            _ if bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

fn through(rest: &str, from: usize, end: &str) -> usize {
    rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
}

fn continued_line(rest: &str) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !rest[..at].ends_with('\\')).unwrap_or(rest.len())
}

/// A comment that goes on past the line is not part of it.
fn directive(rest: &str) -> usize {
    let line = &rest[..continued_line(rest)];
    let is_open = |&at: &usize| !line[at..].contains("*/") && !line[..at].contains("//");
    line.rfind("/*").filter(is_open).unwrap_or(line.len())
}

fn with_template_arguments(text: &str, tokens: &[Token]) -> Vec<Token> {
    let mut joined = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let opens =
            at > 0 && tokens[at - 1].class == Class::Word && &text[token.span.clone()] == "<";
        if let Some(last) = opens.then(|| closing_angle(text, &tokens[at..])).flatten() {
            at += last;
            let span = token.span.start..tokens[at].span.end;
            joined.push(Token { class: Class::Arguments, span });
        } else {
            joined.push(token.clone());
        }
        at += 1;
    }
    joined
}

/// Where in doubt, a `<` is taken for a bracket, which costs only a mutant.
fn closing_angle(text: &str, tokens: &[Token]) -> Option<usize> {
    let (mut angles, mut brackets) = (0usize, 0usize);
    for (at, token) in tokens.iter().enumerate().take(200) {
        let symbol = &text[token.span.clone()];
        match symbol {
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.checked_sub(1)?,
            ";" | "{" | "}" => return None,
            _ if brackets > 0 => {}
            "<" => angles += 1,
            ">" | ">>" => angles = angles.checked_sub(symbol.len())?,
            "&&" | "||" | "and" | "or" | "?" | "==" | "!=" | "<=" | ">=" => return None,
            _ => {}
        }
        if angles == 0 {
            return Some(at);
        }
    }
    None
}

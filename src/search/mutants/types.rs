//! Tells a declaration by the type in front of its name.

use std::ops::Range;

use super::code::Code;
use crate::run::tokens::Class;

pub(super) fn follows_type(code: &Code, name: usize) -> bool {
    code.is_name(name) && (code.is_name(name - 1) || code.class(name - 1) == Class::Arguments)
}

/// The tokens that give the type, if `name` is being declared.
pub(super) fn declared_type(code: &Code, name: usize) -> Option<Range<usize>> {
    let mut first = name;
    if code.word(name - 1) == "," || (code.word(name - 1) == "*" && code.word(name - 2) != ")") {
        let mut start = name;
        while !matches!(code.word(start - 1), "" | ";" | "{" | "(" | "[")
            && code.class(start - 1) != Class::Directive
        {
            if code.word(start - 1) == "}" && code.word(start) != "," {
                break;
            }
            start = code.partner(start - 1).unwrap_or(start - 1);
        }
        let is_of_type =
            |it| code.is_name(it) || code.class(it) == Class::Arguments || code.word(it) == "::";
        let end = (start..=name).find(|&it| !is_of_type(it)).unwrap_or(name + 1);
        if end == name - 1 && end > start && code.word(end) == "*" {
            return (code.word(start - 1) != "[" && code.word(start - 1) != "(")
                .then_some(start..name);
        }
        first = Some(end - 1).filter(|&it| it > start && code.word(name - 1) == ",")?;
    }
    let length =
        (0..first).rev().take_while(|&it| code.is_name(it) || code.class(it) == Class::Arguments);
    (code.is_name(name) && follows_type(code, first)).then(|| first - length.count()..first)
}

//! The edits that store a number in too few bits, in C and C++.

use std::collections::HashMap;

use super::code::Code;
use super::edit::{Edit, Kind, Switch};
use super::types::declared_type;
use crate::run::Syntax;
use crate::run::tokens::is_in_word;

pub(super) fn edits(code: &Code) -> Vec<Edit> {
    let widths = widths(code);
    code.positions().filter_map(|at| narrowing(code, at, &widths)).collect()
}

/// Whether each variable that holds integers has 64 bits of them.
fn widths<'a>(code: &Code<'a>) -> HashMap<&'a str, bool> {
    let mut types = HashMap::from([("int", false), ("long", true), ("int64_t", true)]);
    let mut variables = HashMap::new();
    for at in code.positions() {
        let width = |text: &str| {
            text.split(|it| !is_in_word(it)).filter_map(|word| types.get(word).copied()).max()
        };
        if let Some((name, rest)) = code.macro_at(at).filter(|(_, rest)| !rest.contains('(')) {
            types.extend(width(rest).map(|is_long| (name, is_long)));
        } else if code.word(at - 1) == "using" {
            let meaning = code.operand_from(at + 2, 0).and_then(|it| width(code.slice(&it)));
            types.extend(meaning.map(|is_long| (code.word(at), is_long)));
        } else if let Some(kind) = declared_type(code, at).filter(|_| code.word(at - 1) != "*") {
            let entry = width(code.slice(&kind)).map(|is_long| (code.word(at), is_long));
            if code.word(kind.start) == "typedef" { &mut types } else { &mut variables }
                .extend(entry);
        }
    }
    variables
}

/// Cuts a sum or product down as it is stored, as a narrower variable would. Unlike a changed
/// type, that needs no build of its own and breaks no `scanf` or `min`.
fn narrowing(code: &Code, at: usize, widths: &HashMap<&str, bool>) -> Option<Edit> {
    let operator = code.word(at);
    if !matches!(operator, "=" | "+=" | "*=") || code.is_frozen(at) {
        return None;
    }
    let mut name = at - 1;
    while code.word(name) == "]" {
        name = code.partner(name)? - 1;
    }
    let (old, new) =
        if *widths.get(code.word(name))? { ("long long", "int") } else { ("int", "short") };
    let cast =
        if code.syntax == Syntax::C { format!("({new})") } else { format!("caseforge_{new}") };
    let value = code.operand_from(at + 1, 0).filter(|it| !code.is_frozen(it.start))?;
    let change = format!("`{old}` to `{new}` in {}", code.quote(&(name..value.end)));
    if operator == "=" {
        value.clone().find(|&it| matches!(code.word(it), "+" | "*" | "<<"))?;
        let replacement = format!("{cast}({})", code.slice(&value));
        return Some(code.edit(Kind::Narrowing, at, &value, replacement, change));
    }
    let target = code.operand_before(at, 1).filter(|_| code.word(value.end) == ";")?;
    if matches!(code.word(target.start - 1), "=" | "return") || code.slice(&target).contains("++") {
        return None;
    }
    let (scope, target) = (target.start..value.end, code.slice(&target));
    let replacement = format!("{}, {target} = {cast}({target})", code.slice(&scope));
    Some(
        code.edit(Kind::Narrowing, at, &scope, replacement, change)
            .switched(Switch::Guard("(void)")),
    )
}

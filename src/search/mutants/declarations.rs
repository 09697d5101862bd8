//! The edits of named constants and array sizes, in C and C++.

use std::collections::HashSet;
use std::ops::Range;

use super::code::Code;
use super::edit::{Edit, Kind, Switch};
use super::numbers::{neighbours, number_at};
use super::types::declared_type;
use crate::run::Syntax;
use crate::run::tokens::{Class, is_in_word};

/// A size up to this is likely that of a table, such as of directions, which cannot shrink.
const LARGEST_TABLE: i128 = 12;

/// Also freezes the tokens that `expressions` must leave alone.
pub(super) fn edits(code: &mut Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    let sizes: Vec<_> = code.positions().flat_map(|at| array_sizes(code, at)).collect();
    for (name, size) in &sizes {
        let change = format!("size {} of `{}` to one less", code.quote(size), code.word(*name));
        let replacement = format!("({}) - 1", code.slice(size));
        let edit = code.edit(Kind::Bound, *name, size, replacement, change);
        // A table that is written out in full does not compile with a smaller size.
        let after = code.onwards(name + 1).find(|&at| code.word(at) != "[");
        if !after.is_some_and(|at| matches!(code.word(at), "=" | "{")) {
            edits.push(edit.switched(Switch::OwnBuild));
        }
        code.freeze(size.clone());
    }
    let constants: Vec<_> = code.positions().filter_map(|at| constant(code, at)).collect();
    let needed = needed_by_compiler(code, &constants);
    for constant in &constants {
        edits.extend(constant.edits(code, needed.contains(constant.name)));
        code.freeze(constant.tokens.clone());
    }
    edits
}

/// Each size in `int name[rows][columns]`.
fn array_sizes(code: &Code, name: usize) -> Vec<(usize, Range<usize>)> {
    let is_array = code.word(name + 1) == "[" && code.word(name - 1) != "delete";
    if !is_array || declared_type(code, name).is_none() {
        return Vec::new();
    }
    let brackets = code.onwards(name + 1).take_while(|&at| code.word(at) == "[");
    let sizes = brackets.filter_map(|open| Some(open + 1..code.partner(open)?));
    sizes.filter(|size| !size.is_empty()).map(|size| (name, size)).collect()
}

/// A name that `const`, `constexpr` or `#define` gives to a value.
struct NamedValue<'a> {
    name: &'a str,
    tokens: Range<usize>,
    value: Range<usize>,
    is_constexpr: bool,
}

fn constant<'a>(code: &Code<'a>, at: usize) -> Option<NamedValue<'a>> {
    if let Some((name, rest)) = code.macro_at(at).filter(|(_, rest)| !rest.starts_with('(')) {
        let end = code.bytes(&(at..at + 1)).end;
        let value = end - rest.len()..end;
        return Some(NamedValue { name, tokens: at..at + 1, value, is_constexpr: false });
    }
    let tokens = (code.word(at + 1) == "=").then(|| code.operand_from(at + 2, 0))??;
    declared_type(code, at)?.find(|&it| matches!(code.word(it), "const" | "constexpr"))?;
    let (value, is_constexpr) = (code.bytes(&tokens), code.is_frozen(at + 1));
    // A local that depends on variables is no constant to the compiler.
    let is_fixed = |it| !code.is_name(it) || !code.word(it).contains(char::is_lowercase);
    (code.parent(at).is_none() || tokens.clone().all(is_fixed)).then(|| NamedValue {
        name: code.word(at),
        tokens,
        value,
        is_constexpr,
    })
}

/// The words in array sizes, template arguments, other constants and the like.
fn needed_by_compiler<'a>(code: &Code<'a>, constants: &[NamedValue]) -> HashSet<&'a str> {
    let is_fixed = |&at: &usize| code.is_frozen(at) || code.class(at) == Class::Arguments;
    let fixed = code.positions().filter(is_fixed).map(|at| code.word(at));
    let values = constants.iter().map(|constant| &code.text[constant.value.clone()]);
    fixed.chain(values).flat_map(|text| text.split(|it| !is_in_word(it))).collect()
}

impl NamedValue<'_> {
    fn edits(&self, code: &Code, is_needed: bool) -> Vec<Edit> {
        let inner = Code::new(&code.text[self.value.clone()], Syntax::C);
        let Some((value, tokens)) = inner.positions().find_map(|at| number_at(&inner, at)) else {
            return Vec::new();
        };
        let is_used = |at| code.word(at) == self.name;
        let is_modulus =
            code.positions().any(|at| is_used(at) && code.word(at - 1).starts_with('%'));
        // Dividing by a number that is not known at compile time is several times slower.
        let is_fixed = is_needed || is_modulus || self.is_constexpr;
        if is_needed && value <= LARGEST_TABLE {
            return Vec::new();
        }
        let (kind, mut values) = neighbours(value, is_modulus || is_needed);
        values.truncate(if is_fixed { 1 } else { usize::MAX });
        let bytes = inner.bytes(&tokens);
        let span = self.value.start + bytes.start..self.value.start + bytes.end;
        let edit = |new: i128| {
            let change = format!("{} to `{new}` in `{}`", inner.quote(&tokens), self.name);
            let edit = code.edit(kind, self.tokens.start, &self.tokens, new.to_string(), change);
            let switch = if is_fixed { Switch::OwnBuild } else { edit.switch };
            Edit { span: span.clone(), switch, ..edit }
        };
        values.into_iter().map(edit).collect()
    }
}

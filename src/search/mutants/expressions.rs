//! The edits of comparisons, loop limits, operators, conditions and numbers.

use std::ops::Range;

use super::code::{COMPARISON, Code};
use super::edit::{Edit, Kind, Switch};
use super::numbers::{neighbours, number_at};
use crate::run::Syntax;
use crate::run::tokens::Class;

const AS_TRUTH: Switch = Switch::Guard("!!");

pub(super) fn edits(code: &Code) -> Vec<Edit> {
    let mut finder = EditFinder { code, edits: Vec::new() };
    let loop_macros = loop_macros(code);
    for at in code.positions().filter(|&at| !code.is_frozen(at)) {
        let is_call = code.word(at + 1) == "(" && !matches!(code.word(at - 1), "." | "->" | "def");
        match code.word(at) {
            "<" | "<=" | ">" | ">=" | "==" | "!=" => finder.comparison(at),
            "&&" | "||" | "and" | "or" => finder.connective(at),
            "+" | "-" | "+=" | "-=" => finder.sum(at),
            "if" | "elif" => finder.condition(at),
            "min" | "max" if is_call => finder.extreme(at),
            "range" if is_call && code.is_python() => finder.limit(at, 1),
            name if is_call && loop_macros.contains(&name) => finder.limit(at, usize::MAX),
            _ => finder.number(at),
        };
    }
    finder.edits
}

/// Each method gives nothing where the code is not what it looked like.
struct EditFinder<'a> {
    code: &'a Code<'a>,
    edits: Vec<Edit>,
}

impl EditFinder<'_> {
    fn comparison(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let (left, right) = code.operands(at)?;
        let (old, scope) = (code.word(at), left.start..right.end);
        let (first, second) = (code.slice(&left), code.slice(&right));
        let new = match old {
            "<" => "<=",
            "<=" => "<",
            ">" => ">=",
            ">=" => ">",
            "==" => "!=",
            _ => "==",
        };
        // A type may have no other operator than the one in use.
        let replacement = match old {
            "<" | ">" if !code.is_python() => format!("!(({second}) {old} ({first}))"),
            "==" | "!=" if !code.is_python() => format!("!({})", code.slice(&scope)),
            _ => format!("{first} {new} {second}"),
        };
        self.swap(Kind::Comparison, at, &scope, new, replacement);

        let header = if code.is_python() { scope.start } else { code.parent(at)? };
        if matches!(code.word(header - 1), "for" | "while") && !matches!(old, "==" | "!=") {
            // The step the other way is the changed comparison.
            let step = if matches!(old, "<" | ">=") { "-" } else { "+" };
            let limit = code.operand_from(at + 1, COMPARISON + 2).filter(|it| *it == right)?;
            self.shift(at, &limit, step, &scope);
        }
        Some(())
    }

    /// The argument of a `range` or a loop macro that says where it stops.
    fn limit(&mut self, at: usize, index: usize) -> Option<()> {
        let code = self.code;
        let commas = code.onwards(at + 2).filter(|&it| code.word(it) == ",");
        let start = commas.take(index).last().unwrap_or(at + 1) + 1;
        let limit = code.operand_from(start, 0).filter(|_| code.word(start) != "*")?;
        for step in ["-", "+"] {
            self.shift(at, &limit, step, &(at..code.partner(at + 1)? + 1));
        }
        Some(())
    }

    fn shift(&mut self, at: usize, limit: &Range<usize>, step: &str, context: &Range<usize>) {
        let code = self.code;
        let amount = if step == "+" { "more" } else { "less" };
        let change = format!("{} to one {amount} in {}", code.quote(limit), code.quote(context));
        let replacement = format!("({}) {step} 1", code.slice(limit));
        self.edits.push(code.edit(Kind::Bound, at, limit, replacement, change));
    }

    fn connective(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let (left, right) = code.operands(at)?;
        let old = code.word(at);
        // `auto&& item` declares a reference.
        if matches!(code.word(at - 1), "auto" | "const") {
            return None;
        }
        let new = match old {
            "&&" => "||",
            "||" => "&&",
            "and" => "or",
            _ => "and",
        };
        let scope = left.start..right.end;
        let replacement = format!("(({}) {new} ({}))", code.slice(&left), code.slice(&right));
        self.swap(Kind::Operator, at, &scope, new, replacement);
        let is_chain =
            code.onwards(left.start).take_while(|&it| it < at).any(|it| code.word(it) == old);
        for operand in [left, right].into_iter().skip(is_chain.into()) {
            self.settle(operand.start, &operand, matches!(old, "&&" | "and"));
        }
        Some(())
    }

    fn condition(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let test = if code.is_python() {
            code.operand_from(at + 1, 0).filter(|test| code.word(test.end) != ":=")?
        } else {
            code.operand_from(at + 2, 0).filter(|test| code.partner(at + 1) == Some(test.end))?
        };
        for value in [false, true] {
            self.settle(at, &test, value);
        }
        Some(())
    }

    fn settle(&mut self, at: usize, test: &Range<usize>, value: bool) {
        let code = self.code;
        let replacement = match (code.is_python(), value) {
            (true, true) => " True ",
            (true, false) => " False ",
            (false, true) => "!0",
            (false, false) => "!1",
        };
        let change = format!("{} to {value}", code.quote(test));
        let edit = code.edit(Kind::Condition, at, test, replacement.into(), change);
        self.edits.push(edit.switched(AS_TRUTH));
    }

    fn sum(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let (left, right) = code.operands(at)?;
        let (old, scope) = (code.word(at), left.start..right.end);
        let is_no_number = |it| {
            let word = code.word(it);
            matches!(word, "begin" | "end" | "to_string" | "lower_bound" | "upper_bound" | "str")
                || (code.class(it) == Class::Quoted && (code.is_python() || word.ends_with('"')))
                || (word == "[" && !code.ends_operand(it - 1))
        };
        let is_statement = matches!(code.word(right.end), ";" | "\n" | "")
            && matches!(
                code.word(left.start - 1),
                ";" | "{" | "}" | ")" | "else" | ":" | "\n" | ""
            );
        if scope.clone().any(is_no_number) || (old.ends_with('=') && !is_statement) {
            return None;
        }
        let (new, helper) = match old {
            "+" => ("-", "minus"),
            "-" => ("+", "plus"),
            "+=" => ("-=", "subtract"),
            _ => ("+=", "add"),
        };
        let (first, second) = (code.slice(&left), code.slice(&right));
        let replacement = match code.syntax {
            Syntax::Cpp => format!("caseforge_{helper}(({first}), ({second}), 0)"),
            _ => format!("{first} {new} {second}"),
        };
        self.swap(Kind::Operator, at, &scope, new, replacement);
        Some(())
    }

    fn extreme(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let end = code.partner(at + 1)? + 1;
        let new = if code.word(at) == "min" { "max" } else { "min" };
        let start =
            if code.word(at - 1) == "::" && code.word(at - 2) == "std" { at - 2 } else { at };
        if code.is_name(start - 1) || code.word(start - 1) == "::" {
            return None;
        }
        // A program that brings its own `min` may have no `max`.
        let is_own = |name| {
            macros(code).any(|(known, _)| known == name)
                || code.positions().any(|it| code.word(it) == name && code.is_name(it - 1))
        };
        if is_own(code.word(at)) != is_own(new) {
            return None;
        }
        let namespace = if start < at { "std::" } else { "" };
        let replacement = format!("{namespace}{new}{}", code.slice(&(at + 1..end)));
        self.swap(Kind::Operator, at, &(start..end), new, replacement);
        Some(())
    }

    fn swap(
        &mut self,
        kind: Kind,
        at: usize,
        scope: &Range<usize>,
        new: &str,
        replacement: String,
    ) {
        let code = self.code;
        let change = format!("`{}` to `{new}` in {}", code.word(at), code.quote(scope));
        let switch = match code.word(at) {
            "+=" | "-=" => Switch::Guard("(void)"),
            "+" | "-" | "min" | "max" => Switch::Guard(""),
            _ => AS_TRUTH,
        };
        self.edits.push(code.edit(kind, at, scope, replacement, change).switched(switch));
    }

    fn number(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let (value, scope) = number_at(code, at)?;
        let is_idiom = (code.word(at - 1) == "{" && matches!(code.word(at + 1), "}" | ","))
            && code.partner(at - 1).is_some_and(|end| end <= at + 2);
        if is_idiom {
            return None;
        }
        let (kind, values) = neighbours(value, code.word(at - 1) == "%");
        let context = code.quote(&code.context(at));
        for new in values {
            let change = format!("{} to `{new}` in {context}", code.quote(&scope));
            self.edits.push(code.edit(kind, at, &scope, new.to_string(), change));
        }
        Some(())
    }
}

fn macros<'a>(code: &Code<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    code.positions().filter_map(|at| code.macro_at(at))
}

fn loop_macros<'a>(code: &Code<'a>) -> Vec<&'a str> {
    let counts = |rest: &str| {
        rest.split_once(')').is_some_and(|(_, body)| body.trim_start().starts_with("for"))
            && rest.contains('<')
            && !rest.contains('.')
    };
    macros(code).filter(|(_, rest)| counts(rest)).map(|(name, _)| name).collect()
}

//! The code that must stay as it is: what the compiler needs, and what no answer depends on.

use super::code::Code;
use super::types::follows_type;
use crate::run::Syntax;

/// Calls whose arguments have nothing to do with the answer.
const HOUSEKEEPING: &[&str] = &[
    "tie",
    "sync_with_stdio",
    "setvbuf",
    "setbuf",
    "exit",
    "reserve",
    "time",
    "assert",
    "alignas",
    "static_assert",
    "_Static_assert",
    "decltype",
    "noexcept",
    "__attribute__",
    "setrecursionlimit",
    "stack_size",
    "open",
    "fstat",
];

pub(super) fn freeze(code: &mut Code) {
    for at in code.positions() {
        if let Some(end) = end_of_fixed(code, at) {
            code.freeze(at..end + 1);
        }
    }
}

/// The last token of a stretch that starts at `at` and takes no guard.
fn end_of_fixed(code: &Code, at: usize) -> Option<usize> {
    let next = |ends: &[&str]| {
        let end = code.onwards(at).find(|&it| ends.contains(&code.word(it)))?;
        Some(code.partner(end).unwrap_or(end))
    };
    let is_c = code.syntax == Syntax::C;
    match code.word(at) {
        word if HOUSEKEEPING.contains(&word) && code.word(at + 1) == "(" => code.partner(at + 1),
        "if" if code.word(at + 1) == "__name__" => next(&[":"]),
        "case" if code.is_python() && code.word(at + 1) == "=" => None,
        "case" => next(&[":", "\n"]),
        _ if code.is_python() => None,
        "constexpr" if code.word(at - 1) == "if" => code.partner(at + 1),
        "constexpr" | "consteval" | "enum" | "typedef" | "using" => next(&[";", "{"]),
        "static" if is_c && code.parent(at).is_some() => next(&[";"]),
        "static" if code.word(at + 1) == "const" && code.parent(at).is_some() => next(&[";", "{"]),
        "=" if is_c && code.parent(at).is_none() => next(&[";"]),
        "operator" => Some(at + 1),
        // The parameters of a function, where `&&` is a reference and `0` may be a pointer.
        "(" if code.word(code.partner(at)? + 1) == "{" && follows_type(code, at - 1) => {
            code.partner(at)
        }
        "return" if code.word(at + 1) == "0" => {
            let body = std::iter::successors(Some(at), |&it| code.parent(it)).last()?;
            let parameters = code.partner(body - 1)?;
            (code.word(parameters - 1) == "main" || code.word(parameters - 2) == "*")
                .then_some(at + 1)
        }
        _ => None,
    }
}

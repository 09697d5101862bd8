//! Makes a user's names and text safe in C++.

use std::collections::BTreeSet;

use super::runtime;

/// Keywords, macros in lower case, and the names that `main` has for itself.
const TAKEN: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else \
    enum explicit export extern false float for friend goto if inline int long mutable namespace \
    new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union \
    unsigned using virtual void volatile wchar_t while xor xor_eq \
    errno i386 linux math_errhandling sched_priority stderr stdin stdout sun unix \
    argc argv group main std END_OF_FILE END_OF_LINE LINE TOKENS \
    COUNTED IN_ORDER UNIQUE VALUES";

pub(super) struct Names {
    taken: BTreeSet<String>,
    /// Those with capitals, which some standard header may have made a macro.
    pub(super) macro_like: BTreeSet<String>,
}

impl Names {
    pub(super) fn new() -> Self {
        let taken = TAKEN.split(' ').chain(runtime::names()).map(String::from).collect();
        Self { taken, macro_like: BTreeSet::new() }
    }

    /// An identifier that is not in use, and as like `wish` as may be.
    pub(super) fn claim(&mut self, wish: &str) -> String {
        let parts = wish.split(|symbol: char| !symbol.is_ascii_alphanumeric());
        let mut stem = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem.insert_str(0, "field");
        }
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        if name.len() > 1 && name.contains(|symbol: char| symbol.is_ascii_uppercase()) {
            self.macro_like.insert(name.clone());
        }
        name
    }

    pub(super) fn release(&mut self, name: &str) {
        self.taken.remove(name);
    }
}

/// A string literal.
pub(super) fn literal(text: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for &byte in text.as_ref() {
        match byte {
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            // Two in a row may start a trigraph.
            b'?' if literal.ends_with('?') => literal += "\\?",
            b' '..=b'~' => literal.push(byte.into()),
            _ => literal += &format!("\\{byte:03o}"),
        }
    }
    literal + "\""
}

/// A comment of one line, which cannot run on into the next.
pub(super) fn comment(text: &str) -> String {
    let text = caseforge_validators::printable(text.trim_end().as_bytes());
    format!("// {text}{}", if text.ends_with(['\\', '/']) { "." } else { "" })
}

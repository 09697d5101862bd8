//! Finds the statements of a C or C++ source before which a counter goes.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::run::Syntax;
use crate::run::tokens::{self, Class, Token};

/// After these words, `(…) {` opens no block of statements.
const NOT_FUNCTIONS: &[&str] = &["switch", "return", "decltype", "alignas", "__attribute__"];

/// An `if` with one of these asks whether a read has failed, and no valid input makes one fail.
const READS: &[&str] = &["scanf", "cin", "getline", "fgets", "fread"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// A statement of its own, within a block.
    Statement,
    /// `if (hit) {} else`, which keeps a body one statement and leaves each `else` to its `if`.
    Prefix,
}

pub(super) struct Sites {
    /// The byte and the form of each counter, in order.
    pub(super) places: Vec<(usize, Form)>,
    /// For each `if`: the counters of its test and of its body.
    pub(super) conditions: Vec<[usize; 2]>,
    /// For each counter: the number of the function that it is in.
    pub(super) functions: Vec<usize>,
}

impl Sites {
    pub(super) fn of(text: &str, syntax: Syntax) -> Self {
        let tokens = unconditional(text, tokens::split(text, syntax));
        let word = |at: usize| tokens.get(at).map_or("", |token| &text[token.span.clone()]);
        let (mut closing, mut open) = (HashMap::new(), Vec::new());
        for at in 0..tokens.len() {
            match word(at) {
                "(" => open.push(at),
                ")" => closing.extend(open.pop().map(|opening| (opening, at))),
                _ => {}
            }
        }
        let after_brackets = |at| closing.get(&at).map(|end| end + 1);
        let body = |at| match (word(at), word(at + 1)) {
            (";" | "", _) | ("{", "}" | "") => None,
            ("{", _) => Some((at + 1, Form::Statement)),
            _ => Some((at, Form::Prefix)),
        };
        let (mut sites, mut conditions, mut failed_reads) =
            (Vec::new(), Vec::new(), HashSet::new());
        for (at, token) in tokens.iter().enumerate() {
            match word(at) {
                "if" | "for" | "while" => {
                    // The end of a `do` has no body, and is no statement.
                    let head = at + 1 + usize::from(word(at + 1) == "constexpr");
                    let Some(body) = after_brackets(head).and_then(body) else { continue };
                    sites.extend([(at, Form::Prefix), body]);
                    match word(at) {
                        "if" if (at..body.0).any(|it| READS.contains(&word(it))) => {
                            failed_reads.insert(body.0);
                        }
                        "if" => conditions.push([at, body.0]),
                        _ => {}
                    }
                }
                "else" | "do" => sites.extend(body(at + 1)),
                "return" | "break" | "continue" => sites.push((at, Form::Prefix)),
                "case" | "default" => {
                    let is_last =
                        |it: &usize| word(*it) == ":" && word(it - 1) != ":" && word(it + 1) != ":";
                    let colon =
                        (at + 1..).take_while(|&it| ![";", ""].contains(&word(it))).find(is_last);
                    let next = colon.map(|colon| colon + 1);
                    let next = next.filter(|&it| !["case", "default", "}", ""].contains(&word(it)));
                    sites.extend(next.map(|next| (next, Form::Statement)));
                }
                name if (token.class == Class::Word || name == "]")
                    && !NOT_FUNCTIONS.contains(&name) =>
                {
                    let end =
                        after_brackets(at + 1).map(|it| it + usize::from(word(it) == "const"));
                    sites.extend(end.filter(|&end| word(end) == "{").and_then(body));
                }
                _ => {}
            }
        }
        sites.retain(|(at, _)| !failed_reads.contains(at));
        conditions.retain(|both| !both.iter().any(|at| failed_reads.contains(at)));
        // Where both forms are asked for, the prefix serves for both.
        sites.sort();
        let sites: BTreeMap<_, _> = sites.into_iter().collect();
        let numbers: HashMap<_, _> = sites.keys().zip(0..).collect();
        let functions = functions((0..tokens.len()).map(word));
        Self {
            functions: sites.keys().map(|&at| functions[at]).collect(),
            conditions: conditions.iter().map(|both| both.map(|at| numbers[&at])).collect(),
            places: sites.iter().map(|(&at, &form)| (tokens[at].span.start, form)).collect(),
        }
    }
}

/// For each word, how many functions have begun up to it. A body is the first block after a `)`.
fn functions<'a>(words: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let (mut count, mut depth, mut has_parameters) = (0, 0usize, false);
    let number = |word| {
        match word {
            "{" if depth > 0 => depth += 1,
            "{" if has_parameters => (count, depth) = (count + 1, 1),
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        has_parameters = word == ")" || has_parameters && ![";", "{", "}"].contains(&word);
        count
    };
    words.map(number).collect()
}

/// Without directives, and without the code under an `#if`, which may not be compiled at all.
fn unconditional(text: &str, mut tokens: Vec<Token>) -> Vec<Token> {
    let mut depth = 0usize;
    tokens.retain(|token| {
        if token.class != Class::Directive {
            return depth == 0;
        }
        let name = text[token.span.clone()].trim_start_matches(['#', ' ', '\t']);
        depth += usize::from(name.starts_with("if"));
        depth = depth.saturating_sub(name.starts_with("endif").into());
        false
    });
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `@` marks a prefix, and `$` a statement.
    #[test]
    fn counters_go_before_bodies_and_jumps() {
        for marked in [
            "int f(int a) { $a++; @if (a) @return 1; else { $g(); } do @a--; while (a); }",
            "void f() const { @for (auto x : v) @if constexpr (x) @g(); else @while (x) { @break; } }",
            "void f() { $switch (x) { case A::b: default: $g(); } P p = (P){1}; }",
            "int main() {\n#ifdef LOCAL\nif (a) b();\n#endif\n$g([&](int) { $h(); }); }",
            "int main() { @if (!(cin >> n)) if (n) @return 1; }",
            "@if ( ) @) while ( case { default",
        ] {
            let mut text = marked.replace(['@', '$'], "");
            for (at, form) in Sites::of(&text, Syntax::Cpp).places.into_iter().rev() {
                text.insert(at, if form == Form::Prefix { '@' } else { '$' });
            }
            assert_eq!(text, marked);
        }
    }
}

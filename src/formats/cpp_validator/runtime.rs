//! Picks the pieces of the C++ runtime that a program uses.
//!
//! A piece is a paragraph of a header that starts in the first column. Its name is the first that
//! it defines, and it is used if `main` or another used piece mentions that name.

use std::collections::BTreeSet;

/// Each after those that it includes.
const HEADERS: [&str; 11] = [
    include_str!("runtime/input.hpp"),
    include_str!("runtime/numbers.hpp"),
    include_str!("runtime/texts.hpp"),
    include_str!("runtime/signs.hpp"),
    include_str!("runtime/loops.hpp"),
    include_str!("runtime/arrays.hpp"),
    include_str!("runtime/grids.hpp"),
    include_str!("runtime/graphs.hpp"),
    include_str!("runtime/geometry.hpp"),
    include_str!("runtime/memos.hpp"),
    include_str!("runtime/state.hpp"),
];

struct Piece {
    name: &'static str,
    code: &'static str,
}

fn pieces() -> impl Iterator<Item = Piece> {
    let paragraphs = HEADERS.into_iter().flat_map(|header| {
        let starts = header.match_indices("\n\n").map(|(at, _)| at + 2);
        let mut starts: Vec<_> = starts.filter(|&at| !header[at..].starts_with(' ')).collect();
        starts.push(header.len());
        (1..starts.len()).map(move |next| header[starts[next - 1]..starts[next]].trim_end())
    });
    // The protocol's constants are declared there, and defined by the program.
    paragraphs.filter(|code| !code.starts_with("extern")).map(|code| {
        let is_head = |line: &&str| !line.starts_with("//") && !line.starts_with("template");
        let head = code.lines().find(is_head).unwrap_or_default();
        let declarator = head.split(['(', '=', '{', ';']).next().unwrap_or_default();
        let declarator = declarator.split(" : ").next().unwrap_or_default();
        Piece { name: declarator.split_whitespace().last().unwrap_or_default(), code }
    })
}

/// All that the runtime defines.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    pieces().map(|piece| piece.name)
}

/// The `#include` lines and the definitions that `program` needs.
pub(super) fn needed_by(program: &str) -> (String, String) {
    let mut mentioned = words(program);
    let mut used = Vec::new();
    // A piece mentions only earlier ones.
    for piece in pieces().collect::<Vec<_>>().into_iter().rev() {
        if mentioned.contains(piece.name) {
            mentioned.extend(words(piece.code));
            used.push(piece.code);
        }
    }
    used.reverse();
    let lines = HEADERS.iter().flat_map(|header| header.split_inclusive('\n'));
    let includes: BTreeSet<_> = lines.filter(|line| line.starts_with("#include <")).collect();
    (includes.into_iter().collect(), used.join("\n\n"))
}

/// The identifiers outside comments and strings, but for those of members and of `std`.
fn words(code: &str) -> BTreeSet<&str> {
    let is_word = |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_';
    let (mut words, mut rest) = (BTreeSet::new(), code);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n'),
            '"' | '\'' => {
                let mut escaped = true;
                let closes = |symbol| {
                    let closes = !escaped && symbol == first;
                    escaped = !escaped && symbol == '\\';
                    closes
                };
                rest.find(closes).map(|last| last + 1)
            }
            _ if is_word(first) => rest.find(|symbol| !is_word(symbol)),
            _ => Some(first.len_utf8()),
        };
        let before = &code[..code.len() - rest.len()];
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if is_word(first) && !before.ends_with('.') && !before.ends_with("::") {
            words.insert(token);
        }
        rest = after;
    }
    words
}

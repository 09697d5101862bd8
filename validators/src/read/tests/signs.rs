//! Tokens that are joined by signs, that may be a word or a number, or that go beyond ASCII.

use proptest::prelude::*;

use super::language::check;
use super::{spec, written};
use crate::testing::seeded;

#[test]
fn signs_join_values() {
    check(
        r#"line h: 0..23 digits 2 ~ ":" ~ m: 0..59 digits 2 ~ half: "a" | "am", n: 1..9"#,
        &["09:30am 1\n", "00:00a 2\n"],
        &[
            ("9:30am 1\n", "h: expected an integer in 0..23 with 2 digits, found `9`"),
            ("09:60am 1\n", "column 4: m: expected an integer in 0..59 with 2 digits, found `60`"),
            ("09.30am 1\n", "column 3: expected `:`, found `.30am`"),
            ("09:30pm 1\n", "half: expected one of a, am"),
            ("09:30amx 1\n", "column 8: n: expected"),
        ],
    );
    check(
        r#"line "[" ~ x: real -9..9 decimals 0..2 ~ ".." ~ b: bigint -99..99 ~ "] = " ~ s: string "a-z" length 2 ~ k: 0..9"#,
        &["[-1.50..-7] = ab3\n", "[1..0] = zz0\n"],
        &[("[1..07] = ab3\n", "leading zero"), ("[1..7] = abc3\n", "k: expected")],
    );
}

#[test]
fn arrays_take_a_separator() {
    check(
        r#"line n: 0..3, a[n]: -9..9 separated ", ", d[2]: 0..9 digits 1 separated """#,
        &["3 1, -2, 3 07\n", "0 10\n"],
        &[("2 1 2 07\n", "expected `, `"), ("1 5 7\n", "d[2]: expected")],
    );
    check(
        r#"line ("(" ~ x: 0..9 ~ "," ~ y: 0..9 ~ ")")[k: 0..2 until eol] separated ";""#,
        &["(1,2);(3,4)\n", "\n"],
        &[("(1,2);\n", "expected `(`"), ("(1,2);(1,2);(1,2)\n", "no end after 2")],
    );
}

#[test]
fn a_joined_value_is_never_empty() {
    let source = r#"line k: 0..1, s[1]: string "a" length k separated ",""#;
    check(source, &["1 a\n"], &[("0 \n", "s[1]: expected")]);
}

#[test]
fn a_token_may_be_a_number_or_a_word() {
    check(
        "line n: 1..9, t: 1..n | \"none\" | \"-\"\nrequire !is_number(t) || number(t) != 2",
        &["3 none\n", "3 -\n", "3 3\n"],
        &[
            ("3 4\n", r#"t: expected an integer in 1..n = 1..3 or "none" | "-", found `4`"#),
            ("3 03\n", "t: expected"),
            ("3 2\n", "number(t) = 2"),
        ],
    );
    check("line t: \"x\" | 0..9\nrequire number(t) > 0", &["5\n"], &[("x\n", "is taken of `x`")]);
    let source = r#"line k: 0..1, t: 1..9 | string "a" length k"#;
    check(source, &["0 5\n", "1 a\n"], &[("0\n", "t: expected")]);
}

#[test]
fn strings_beyond_ascii_count_characters() {
    check(
        r#"line s: string "а-яa" length 3, c: char "←→"
        require s[2] == "a" && s[2..3] == "aя" && len(s[1..2]) == 2 && distinct(s) && len("я") == 1
        require count(s, "а-в") == 1 && contains(s, "aя") && c != "←""#,
        &["бaя →\n"],
        &[
            ("бa →\n", r#"a string over "а-яa", of length 3, found one of length 2"#),
            ("бaё →\n", "found `ё` as character 3"),
            ("яaя →\n", "`я` as element 1 and again as 3"),
            ("гaя →\n", "= 0"),
        ],
    );
    check("line n: 1..9\nrequire len(\"é\") == n", &["1\n"], &[]);
}

#[test]
fn no_pattern_takes_a_blank_or_a_control_character() {
    let faults = ["a\u{A0}b\n", "a\u{3000}b\n", "a\u{85}b\n"].map(|it| (it, "column 2"));
    check(r#"line s: regex "[^é]+( x)?""#, &["añb x\n"], &faults);
    check(r#"line s: regex "(é+)?(ab|c){2}""#, &["abc\n", "éécc\n"], &[("éab\n", "too soon")]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_is_read_is_written_back(
        rounds in prop::collection::vec((0..100u8, -20..20i8, "[a-cя]{1,3}|-?[1-9]", "[01]{0,3}"), 0..4),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..2usize, "[-:,01 aя]?"), 30),
    ) {
        let spec = spec(r#"lines q: 0..9 until eof {
            h: 0..99 digits 2 ~ ":" ~ k: -20..20 ~ ", " ~ t: -9..9 | string "a-cя" length 1..3
            bits[j: 0..3 until eol]: char "01" separated ""
        }"#);
        let line = |(h, k, t, bits): &(u8, i8, String, String)| format!("{h:02}:{k}, {t} {bits}").trim_end().to_string() + "\n";
        let input = Vec::from(rounds.iter().map(line).collect::<String>());
        prop_assert_eq!(&written(&spec, &spec.read(&input).unwrap()), &input);
        for (at, removed, inserted) in edits {
            let (mut input, at) = (input.clone(), at.index(input.len() + 1));
            input.splice(at..input.len().min(at + removed), inserted.bytes());
            if let Ok(record) = spec.read(&input) {
                prop_assert_eq!(written(&spec, &record), input);
            }
        }
    }
}

use fearless_simd::dispatch;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::pieces::{Piece, Pieces};
use super::{Checker, Unit, is_space, trim_end};
use crate::testing::{levels, seeded};

fn difference(checker: &str, answer: &str, output: &str) -> Option<String> {
    let checker: Checker = checker.parse().unwrap();
    checker.compare(answer.as_bytes(), output.as_bytes()).err().map(|found| found.to_string())
}

#[test]
fn each_checker_accepts_what_it_should_and_no_more() {
    let cases = [
        ("tokens", "1\n2\n", " 1 \t2\n\n", true),
        ("tokens", "YES\n", "yes\n", false),
        ("tokens", "1\n", "", false),
        ("caseless", "YES\n", "yEs", true),
        ("caseless", "YES\n", "YESS", false),
        ("lines", "1 2\n\n3\n", "1 2 \n\n3\n\n", true),
        ("lines", "1 2\n3\n", "1\n2 3\n", false),
        ("lines", "1 2\n", "1  2\n", false),
        ("lines", "1\n2\n", "1\n\n2\n", false),
        ("exact", "1\n", "1 \n", false),
        ("exact", "1\n", "1", false),
        ("exact", "1\n", "1\n\n", false),
        ("floats 1e-6", "0.100000", "0.100001", true),
        ("floats 1e-6", "0.100000", "0.1000011", false),
        ("floats 1e-6", "0.0", "-1e-7", true),
        ("floats 1e-6", "inf", "0", false),
        ("floats 1e-6", "1.0", "nan", false),
        ("floats 1e-6", "1e308", "1e999", false),
        ("floats 1e-6", "10000000", "10000001", false),
        ("floats 1e-6", "100000000000000000", "100000000000000001", false),
        ("floats 1e-6", "16", "0x10", false),
        ("floats 1e-6", "3", "3.000000", true),
        ("floats 1e-6 integers", "10000000", "10000001", true),
        ("floats abs=1e-3", "1000.0", "1000.5", false),
        ("floats rel=1e-3", "1000.0", "1001", true),
        ("floats rel=1e-3", "0.001", "0.0011", false),
        ("floats", "Case 1.5", "case 1.5", false),
        ("floats caseless", "Case 1.5", "case 1.5000001", true),
    ];
    for (checker, answer, output, accepted) in cases {
        assert_eq!(
            difference(checker, answer, output).is_none(),
            accepted,
            "{checker}: {answer:?} {output:?}"
        );
    }
}

#[test]
fn a_bom_and_crlf_never_count_and_names_print_as_they_parse() {
    for name in ["tokens", "caseless", "lines", "exact", "floats abs=1e-6 integers caseless"] {
        assert_eq!(difference(name, "1\n2\n", "\u{FEFF}1\r\n2\r\n"), None);
        assert_eq!(name.parse::<Checker>().unwrap().to_string(), name);
    }
    for name in ["", "token", "floats -1", "floats nan", "lines 1e-6"] {
        assert!(name.parse::<Checker>().is_err(), "{name}");
    }
}

#[test]
fn a_tolerance_that_makes_no_sense_is_refused() {
    for options in ["1e6", "1", "6", "0,001", "rel=1", "abs=1e6", "abs=1E+2", "abs=1e-6 rel=1e9"] {
        let error = format!("floats {options}").parse::<Checker>().unwrap_err().to_string();
        assert!(error.contains("below 1, such as 1e-6"), "{error}");
    }
    for options in ["0", "0.5", "abs=1.5", "abs=1.5e0", "abs=1000 rel=0.1"] {
        let checker: Checker = format!("floats {options}").parse().unwrap();
        assert_eq!(checker.to_string().parse(), Ok(checker));
    }
}

#[test]
fn the_first_difference_is_named() {
    let long = "x".repeat(50);
    let cases = [
        (
            "tokens",
            "4\n16\n",
            "4\n0x10\n",
            "line 2, column 1: token 2: expected `16`, found `0x10`",
        ),
        (
            "tokens",
            "4\n0\n",
            "4\n",
            "line 1, column 2: token 2: expected `0`, found the end of the output",
        ),
        (
            "tokens",
            "4\n",
            "4 5",
            "line 1, column 3: token 2: expected the end of the output, found `5`",
        ),
        ("lines", "a\nb c\n", "a\nb d\n", "line 2, column 3: expected `b c`, found `b d`"),
        (
            "lines",
            &format!("{long}a"),
            &format!("{long}b"),
            "line 1, column 51: expected …`xxxxxxxxxxa`, found …`xxxxxxxxxxb`",
        ),
        ("exact", "1\n", "1", "line 1, column 2: expected a final newline, found none"),
    ];
    for (checker, answer, output, message) in cases {
        assert_eq!(difference(checker, answer, output).as_deref(), Some(message));
    }
}

fn plain_pieces(unit: Unit, text: &[u8]) -> Vec<Piece> {
    let mut start = 0;
    let parts = text
        .split_inclusive(|byte| if unit == Unit::Token { is_space(byte) } else { *byte == b'\n' });
    let pieces = parts.map(|whole| {
        let kept = match unit {
            Unit::ExactLine => {
                whole.strip_suffix(b"\r\n").or(whole.strip_suffix(b"\n")).unwrap_or(whole)
            }
            _ => trim_end(whole),
        };
        let span = start..start + kept.len();
        start += whole.len();
        Piece { span, has_newline: unit == Unit::ExactLine && kept.len() < whole.len() }
    });
    pieces.filter(|piece| unit != Unit::Token || !piece.span.is_empty()).collect()
}

/// Runs of bytes, among them the neighbours of every kind of whitespace.
fn runs(count: usize) -> impl Strategy<Value = Vec<u8>> {
    let run = (
        select(&b"aab   \n\n\r\t\x0B\x0C\x08\x0E\x1F!\0\x89\xA0"[..]),
        prop_oneof![9 => 1..3usize, 1 => 28..70usize],
    );
    prop::collection::vec(run, 0..count)
        .prop_map(|runs| runs.into_iter().flat_map(|(byte, length)| vec![byte; length]).collect())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn vectors_agree_with_single_bytes(
        unit in select(&[Unit::Token, Unit::TrimmedLine, Unit::ExactLine][..]),
        answer in runs(50),
        edits in prop::collection::vec((any::<Index>(), 0..2usize, runs(2)), 0..3),
    ) {
        let mut output = answer.clone();
        for (at, removed, inserted) in edits {
            let at = at.index(output.len() + 1);
            output.splice(at..output.len().min(at + removed), inserted);
        }
        let contents = |text: &[u8]| -> Vec<_> {
            plain_pieces(unit, text).into_iter().map(|piece| (text[piece.span].to_vec(), piece.has_newline)).collect()
        };
        let checker = Checker { unit, ..Checker::default() };
        for level in levels() {
            let pieces: Vec<_> = dispatch!(level, simd => Pieces::new(simd, unit, &output).collect());
            prop_assert_eq!(pieces, plain_pieces(unit, &output));
            let verdict = dispatch!(level, simd => checker.compare_pieces(simd, &answer, &output));
            prop_assert_eq!(verdict.is_ok(), contents(&answer) == contents(&output));
        }
    }
}

use proptest::prelude::*;

mod bulk;
mod corners;
mod flat;
mod language;
mod memos;
mod random;
mod signs;
mod state;

use super::{Reader, Scanner};
use crate::testing::{levels, seeded};
use crate::{Cause, Spec};

const BITS: &str = "line n: 1..9, m: 1..200
grid g[n][m]: 0..1
line r: 1..n, c: 1..m
require sum(g[r..r][c..c]) == 0, \"the start is a wall\"";

const MAPS: &str = "line t: 1..9
repeat t {
  line h: 1..9, w: 1..200
  grid g[h][w]: char \".*$\"
  require count(g, \"$\") <= 2, \"too many\"
  require reaches_border(g, \"$\", blocked: \"*\"), \"no way out\"
}";

fn spec(source: &str) -> Spec {
    Spec::parse(source).unwrap()
}

fn fault(source: &str, input: &[u8]) -> String {
    spec(source).read(input).unwrap_err().to_string()
}

fn written(spec: &Spec, record: &[crate::Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    spec.write(record, &mut bytes).unwrap();
    bytes
}

#[test]
fn whitespace_and_encoding_faults_are_named_and_forgiven() {
    let clean = "1 2\n0 1\n1 1\n";
    let utf16: Vec<u8> =
        "\u{FEFF}1 2\r\n0 1\r\n1 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 16] = [
        (b"1 2\r\n0 1\r\n1 1\r\n", "line 1, column 4: CRLF line ending: expected LF right after m"),
        (b"1 2\r0 1\r1 1\r", "line 1, column 4: lone carriage return"),
        (b"\xEF\xBB\xBF1 2\n0 1\n1 1\n", "line 1, column 1: byte order mark (BOM)"),
        (&utf16, "line 1, column 1: UTF-16"),
        (&utf16[2..], "line 1, column 1: UTF-16"),
        (b"1 2\n0 1 \n1 1\n", "line 2, column 4: trailing space"),
        (b"1 2\n0 1\n1 1 ", "line 3, column 4: trailing space"),
        (b"1 2\n 0 1\n1 1\n", "line 2, column 1: leading space"),
        (b"1 2\n0  1\n1 1\n", "line 2, column 3: extra space"),
        (b"1 2\n0\t1\n1 1\n", "line 2, column 2: tab: expected one space before g[1][2]"),
        (b"1\xC2\xA02\n0 1\n1 1\n", "line 1, column 2: non-breaking space"),
        (b"1\xA02\n0 1\n1 1\n", "line 1, column 2: non-breaking space"),
        (b"1\xE3\x80\x802\n0 1\n1 1\n", "line 1, column 2: Unicode space"),
        (b"1 2\n0 1\n1 1", "line 3, column 4: missing final newline"),
        (b"1 2\n\n0 1\n1 1\n", "line 2, column 1: blank line"),
        (b"1 2\n0 1\n1 1\n  \n", "line 4, column 1: blank line"),
    ];
    let spec = spec(BITS);
    for (input, start) in cases {
        let strict = spec.read(input).unwrap_err();
        assert!(strict.to_string().starts_with(start), "{strict}");
        let (record, forgiven) = spec.read_lenient(input).unwrap();
        assert_eq!(forgiven, Some(strict));
        assert_eq!(written(&spec, &record), clean.as_bytes());
    }
}

#[test]
fn a_lenient_read_keeps_lines_apart_and_their_numbers_true() {
    let spec = spec(BITS);
    let error = |input: &[u8]| spec.read_lenient(input).unwrap_err().to_string();
    assert!(error(b"1 2\r\n\r\n0 7\r\n1 1\r\n").starts_with("line 3, column 3: g[1][2]"));
    assert!(error(b"1 2 \n0\n1\n1 1\n").ends_with("found the end of the line"));
    assert!(error(b"1  2 0 1\n1 1\n").contains("expected the end of the line after m"));
}

#[test]
fn each_integer_has_one_spelling() {
    let cases: [(&[u8], &str); 9] = [
        (b"0\x000", "`0\\x000`"),
        (b"18446744073709551621", "`18446744073709551621`"),
        (b"9223372036854775808", "`9223372036854775808`"),
        (b"05", "`05`, which has a leading zero"),
        (b"-0", "`-0`, which is a negative zero"),
        (b"+1", "`+1`, which has a plus sign"),
        (b"1.0", "`1.0`"),
        (b"-", "`-`"),
        (b"", "the end of the line"),
    ];
    for (token, found) in cases {
        let message = fault("line a: 1..1, x: -9..9", &[b"1 ", token, b"\n"].concat());
        assert_eq!(
            message,
            format!("line 1, column 3: x: expected an integer in -9..9, found {found}")
        );
    }
}

#[test]
fn faults_say_where_and_what() {
    let cases: [(&str, &[u8], &str); 9] = [
        (BITS, b"", "line 1, column 1: n: expected an integer in 1..9, found the end of the file"),
        (
            BITS,
            b"1 2\n0 1 0\n1 1\n",
            "line 2, column 5: expected the end of the line after g[1][2], found `0`",
        ),
        (
            BITS,
            b"1 2\n0 1\n1 3\n",
            "line 3, column 3: c: expected an integer in 1..m = 1..2, found `3`",
        ),
        (BITS, b"1 2\n0 1\n1 1\nx\n", "line 4, column 1: expected the end of the file, found `x`"),
        (
            BITS,
            b"1 2\n0 1\n1 2\n",
            "line 3, column 3: the start is a wall: expected sum(g[r..r][c..c]) == 0, found sum(g[r..r][c..c]) = 1",
        ),
        (
            MAPS,
            b"1\n1 3\n. $\n",
            "line 3, column 2: g[1][2]: expected one of \".*$\", found ` ` (in repeat 1 of 1)",
        ),
        (
            MAPS,
            b"2\n1 1\n.\n3 3\n$*.\n*$*\n.*.\n",
            "line 6, column 2: no way out: expected reaches_border(g, \"$\", blocked: \"*\"), \
             found no way at g[2][2] (in repeat 2 of 2)",
        ),
        (
            "line n: 0..9, k: 0..9/n",
            b"0 0\n",
            "line 1, column 1: for this input, the spec's `9/n` divides by zero",
        ),
        (
            "line n: 1..9\ngrid g[1][2]: 0..9\nrequire count(g[1..1][1..n], 5) == 0",
            b"3\n1 2\n",
            "line 2, column 1: for this input, the spec's `g[1..1][1..n]` asks for columns 1..3 of 1..2",
        ),
    ];
    for (source, input, message) in cases {
        assert_eq!(fault(source, input), message);
    }
}

#[test]
fn a_long_line_is_shown_as_a_window() {
    let input = format!("1 200\n{}2{}\n1 1\n", "0 ".repeat(100), " 0".repeat(99));
    let fault = spec(BITS).read(input.as_bytes()).unwrap_err();
    assert_eq!(
        (fault.location.line, fault.location.column, fault.field.as_deref()),
        (2, 201, Some("g[1][101]"))
    );
    let text = &fault.location.excerpt;
    assert!(text.starts_with('…') && text.ends_with('…') && text.len() < 100, "{text}");
    assert_eq!(&text[fault.location.marked], "2");
}

#[test]
fn counts_beyond_the_file_cost_nothing() {
    for kind in ["0..1", "0..9", "char \"0\""] {
        let spec = spec(&format!("line n: 0..1e18, m: 0..1e18\ngrid g[n][m]: {kind}"));
        let huge = spec.read(b"1000000000000000000 1000000000000000000\n0\n");
        assert_eq!(huge.unwrap_err().cause, Cause::MissingData);
        assert!(spec.read_lenient(b"1000000000000000000 0\r\n\r\n").is_err());
    }
    let idle = fault("line t: 0..1e18\nrepeat t { grid g[0][0]: 0..1 }", b"1000000000000000000\n");
    assert!(idle.contains("rounds that read nothing"), "{idle}");
}

/// A valid input of `BITS` or `MAPS`, requirements aside.
fn inputs() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let widths = prop_oneof![1..5usize, 31..34usize, 63..66usize, 127..130usize];
    (1..4usize, widths, any::<bool>()).prop_flat_map(|(rows, columns, maps)| {
        prop::collection::vec(any::<bool>(), rows * columns).prop_map(move |cells| {
            let (symbols, gap) = if maps { ([".", "*"], "") } else { (["0", "1"], " ") };
            let cells: Vec<_> = cells.iter().map(|&cell| symbols[usize::from(cell)]).collect();
            let grid: String = cells.chunks(columns).map(|row| row.join(gap) + "\n").collect();
            match maps {
                true => (MAPS, format!("1\n{rows} {columns}\n{grid}").into_bytes()),
                false => (BITS, format!("{rows} {columns}\n{grid}1 1\n").into_bytes()),
            }
        })
    })
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn whole_rows_agree_with_single_tokens(
        (source, mut input) in inputs(),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..2usize, prop::option::of(prop::sample::select(&b"012 \n\r\t$#%)+-/\0\xA0\xB1\xED"[..]))),
            0..3,
        ),
    ) {
        for (at, removed, inserted) in edits {
            let at = at.index(input.len());
            input.splice(at..at + removed, inserted);
        }
        let spec = spec(source);
        let read = |level| Reader { level, ..Reader::new(&spec, Scanner::strict(&input)) }.input();
        let plain = read(None);
        for level in levels() {
            prop_assert_eq!(&read(Some(level)), &plain);
        }
        if let Ok(record) = plain {
            prop_assert_eq!(&written(&spec, &record), &input);
        }
        // Fixing moves nothing but whitespace, and its result is valid.
        if let Ok((record, _)) = spec.read_lenient(&input) {
            let fixed = written(&spec, &record);
            let visible = |bytes: &[u8]| bytes.iter().copied().filter(u8::is_ascii_graphic).collect::<Vec<_>>();
            prop_assert_eq!(visible(&fixed), visible(&input));
            prop_assert_eq!(spec.read(&fixed), Ok(record));
        }
    }
}

use proptest::prelude::*;

use crate::Spec;
use crate::testing::seeded;

/// The text that the error points at, and its message and help.
fn mistake(source: &str) -> (&str, String) {
    let error = Spec::parse(source).expect_err(source);
    (&source[error.span], format!("{}; {}", error.message, error.help.unwrap_or_default()))
}

#[test]
fn mistakes_point_at_their_text() {
    let grid = "line n: 1..9\ngrid g[n][n]: char \"ab\"\n";
    let cases = [
        ("lien n: 1..9", "lien", "did you mean `line`?"),
        ("line n 1..9", "1", "expected `:`, found `1`"),
        ("line n: 9..1", "9..1", "the lower end comes first"),
        ("line n: 1..n", "n", "only after it is declared"),
        ("line size: 1..9, k: 1..szie", "szie", "did you mean `size`?"),
        ("line n: 1..9, n: 1..9", "n", "found `n` again"),
        ("line n: 1..1e19", "1e19", "fits 64 bits"),
        ("line n: 1..2n", "2n", "expected a number"),
        ("line n: 1..10^40", "10^40", "overflows 128 bits"),
        ("line n: 1..9/0", "9/0", "divides by zero"),
        ("line n: 1..9\nrequire n ≤ 5", "≤", "write `<=`"),
        ("line n: 1..9\nrequire n = 5", "=", "compare with `==`"),
        ("line n: 1..9\nrequire n + 1", "n + 1", "expected a condition, found an integer"),
        ("line n: 1..9\nrequire n > 1, \"oops", "\"oops", "closing"),
        ("line n: 1..9\nconst K = n", "n", "expected a constant"),
        ("repeat 2 { line n: 1..9 }\nrequire n > 1", "n", "`repeat` that has ended"),
        ("repeat 2 { }", "}", "a statement that reads input"),
        ("repeat 2 {\n  line n: 1..9\n", "", "expected `}`, found the end of the spec"),
        ("line n: 1..9\n}", "}", "closes nothing"),
        ("# nothing\n", "", "a statement that reads input"),
        ("line x: 0.5..1", "0.5", "a real field is"),
        ("line x: real 0..1", "", "decimals 0..6"),
        ("line x: real 0..1 decimals 19", "19", "0 to 18 decimals"),
        ("line x: bigint 0..3^500", "3^500", "`10^K`"),
        ("line s: regex \"[a-z\"", "\"[a-z\"", "unclosed character class"),
        ("line s: regex \"[a-z]{1,100000}\"", "\"[a-z]{1,100000}\"", "bounded with `length`"),
        ("line s: string \"a \" length 1..9, n: 1..9", "n: 1..9", "come last"),
        ("line op: \"add\" | \"ask\"\nrequire op == \"ad\"", "\"ad\"", "one of add, ask"),
        ("line n: 1..index", "index", "only in an array"),
        ("line a[3]: 1..9\nrequire a % 2 == 0", "a", "take elements"),
        ("line a[3]: 1..9\nrequire total(a) < 9", "a", "`sum` adds up an array"),
        (
            "lines 3 { s: string \"a\" length 1..9 }\nrequire sum(len(s)) < 9",
            "sum(len(s))",
            "len(s[i])",
        ),
        ("lines until eof { x: 1..9 }", "until", "name and bound the count"),
        ("line n: 1..9, if n > 1 { k: 1..9 }\nrequire k > 1", "k", "branch"),
        ("line x: bigint # later", "", "`10^K`"),
        ("line a[2]: char \"ab\", b: char \"bc\"\nrequire count(a, b) > 0", "a, b", "same choices"),
        ("grid g[2][2]: char \"z-a\"", "\"z-a\"", "backward range"),
        (&format!("{grid}require sum(g) > 0"), "sum(g)", "expected `sum(integers)`"),
        (&format!("{grid}require cuont(g, \"a\") > 0"), "cuont", "did you mean `count`?"),
    ];
    for (source, text, words) in cases {
        let (marked, message) = mistake(source);
        assert_eq!(marked, text, "{source}: {message}");
        assert!(message.contains(words), "{source}: {message}");
    }
}

#[test]
fn mistakes_in_state_and_signs_point_at_their_text() {
    let cases = [
        ("state s: sett", "sett", "did you mean `set`?"),
        ("state s set", "set", "for example `state seen: set`"),
        (
            "state s: set = n",
            "n",
            "expected an array of integers, words or strings, found an integer",
        ),
        ("state s: map = a, a", "a", "one array of integers for a map"),
        ("state n: set", "n", "found `n` again"),
        ("do insert(a, 1)", "a", "a field cannot change"),
        ("state s: set\ndo push(s, 1)", "push", "for this set, found `push`; here it takes insert"),
        ("state s: int\ndo insert(s, 1)", "insert", "a counter is assigned"),
        ("state s: set\nrequire s > 1", "s", "found the set `s`; it takes contains, len"),
        ("state s: set = a\ndo insert(s, \"x\")", "\"x\"", "expected an integer, found a string"),
        ("state s: set = a, a\nrequire contains(s, 1)", "1", "an integer and an integer"),
        ("state s: stack = a, a\nrequire top(s) > 1", "s", "a state of its own"),
        ("state s: set\ndo insert(s, 0.5)", "0.5", "an integer, a word or a string"),
        ("lines 2 { state s: set }\ndo clear(s)", "s", "declare it first"),
        ("state s: int\nrepeat 2 { line x: 1..9 }\nrequire total(x + s) > 1", "x + s", "a counter"),
        ("require (n > 1) | (n < 5)", "(n > 1)", "joined by `&&` and `||`"),
        ("require n ⊕ 1 > 0", "⊕", "write `xor`"),
        ("line x: 1..3 | 5..9", "1..3 | 5..9", "`require` the gap"),
        ("line x: 1|2..9", "|", "needs parentheses"),
        ("line x: 0..100 digits 2", "digits 2", "within 0..99 for so many, found 100"),
        ("line x: 0..9 digits 19", "digits 19", "1 to 18 digits"),
        ("line \"a\" ~ \"b\"", "\"a\" ~ \"b\"", "found only signs"),
        ("line \"<\" ~ x: regex \"a*\"", "\"<\" ~ x: regex \"a*\"", "may be empty"),
        ("line b[k: 1..9 until \"0\"]: 1..9 separated \",\"", "separated \",\"", "a sentinel"),
        ("grid g[2][2]: char \"аб\"", "\"аб\"", "takes any alphabet"),
        ("line x: string \"я-а\" length 1", "\"я-а\"", "backward range"),
    ];
    for (statements, text, words) in cases {
        let source = format!("line n: 1..9, a[n]: 1..9\n{statements}");
        let (marked, message) = mistake(&source);
        assert_eq!(marked, text, "{source}: {message}");
        assert!(message.contains(words), "{source}: {message}");
    }
}

#[test]
fn a_field_may_have_the_name_of_a_keyword_or_a_function() {
    let names = "state do contains number digits separated forest xor set top popcount disjoint";
    for name in names.split(' ') {
        let sources = [
            ("line @: 1..9, k: 1..@\nrequire @ > 1 && -@ < @ - 1", "2 2\n"),
            ("line k: 1..9, @[k]: 1..9\nrequire @[1] == 2 && sum(@) == 2", "1 2\n"),
            ("lines 1 {\n k: 1..9\n @: 1..k\n if @ == 1 { j: @..9 } }", "1 1 1\n"),
            ("lines 1 {\n a[1]: 1..9\n @[1]: 1..9\n}", "1 1\n"),
            ("line (k: 1..9,\n @: 1..9)[1]", "1 1\n"),
            ("const @ = 1\nrepeat @ { lines @ { x: real 0..@ decimals @ } }", "0.5\n"),
            ("lines @: 1..2 until eof { x: 1..9 }\nrequire all(i in 1..@: i < 2)", "1\n"),
        ];
        for (source, input) in sources {
            let source = source.replace('@', name);
            Spec::parse(&source).expect(&source).read(input.as_bytes()).expect(&source);
        }
    }
}

#[test]
fn size_limits_stop_deep_recursion() {
    for deep in ["(".repeat(9999), "-".repeat(9999), "2^".repeat(9999)] {
        assert!(mistake(&format!("line n: 1..{deep}")).1.contains("levels of nesting"));
    }
    assert!(mistake(&"repeat 1 {".repeat(9999)).1.contains("levels of nesting"));
    for (before, after) in
        [("sum(g[1..1][", "])"), ("count(g[1..1][1..1], count(i in 1..1: 0 < ", " < 9))")]
    {
        let level = |inner, depth| {
            format!("{}{inner}{after}", before.replace("i in", &format!("i{depth} in")))
        };
        let doubling = (0..12).fold("1".to_string(), level);
        let source = format!("grid g[1][1]: 1..1\nrequire {doubling} > 0");
        assert!(mistake(&source).1.contains("at most 256 operators"));
    }
    let long = format!("line n: 1..9\nrequire n{} > 0", "+n".repeat(9999));
    assert!(mistake(&long).1.contains("at most 256 operators"));
}

#[test]
fn a_spec_is_bounded_in_every_direction() {
    let many = |count, text: &str| -> String {
        (0..count).map(|number: usize| text.replace('@', &number.to_string())).collect()
    };
    // What comes first, what is repeated, what comes last, and how many repeats pass.
    let cases = [
        ("line\n#", "#", "", (1 << 20) - 6, "bytes in a spec"),
        ("", "line\n", "", 8000, "statements and items"),
        ("line \"a\"", ", \"a\"", "", 7998, "statements and items"),
        ("line\n", "const K@ = 1\n", "", 4000, "names"),
        ("line w: \"w\"", " | \"@\"", "", 9999, "words"),
        ("line a[2]: 1..2\nrequire distinct(a", ", a", ")", 63, "arguments"),
        ("", "line b@: bigint 0..10^9999999\n", "", 13, "`bigint` bounds"),
        (
            &many(13, "line b@: bigint 0..10^9999999\n"),
            "line s@: regex \"a{2000}\"\n",
            "",
            2,
            "regular",
        ),
    ];
    for (first, repeated, last, most, words) in cases {
        let source = |count| format!("{first}{}{last}", many(count, repeated));
        assert_eq!(Spec::parse(&source(most)).err(), None, "{words}");
        assert!(mistake(&source(most + 1)).1.contains(words), "{words}");
    }
}

#[test]
fn numbers_and_operators_mean_what_a_statement_means() {
    let cases = [
        ("1_000", 1000),
        ("2.5e3", 2500),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("7-2-1", 4),
        ("1+2*3", 7),
        ("(1+2)*3", 9),
        ("-7/2", -3),
        ("-7%2", -1),
        ("-2^63", i64::MIN),
        ("2*3%4-1-1", 0),
        ("1<<2+1", 8),
        ("1|6 xor 3&1<<1", 5),
        ("-5>>1", -3),
    ];
    for (text, value) in cases {
        let spec = Spec::parse(&format!("const K = {text}\nline x: K..K")).unwrap();
        assert!(spec.read(format!("{value}\n").as_bytes()).is_ok(), "{text}");
    }
}

#[test]
fn a_spec_may_be_saved_on_windows_and_wrap_its_lines() {
    let source = "\u{FEFF}# 크기\r\nline\tn: 1..9,\r\n  k: 1..n\r\nrequire 1 < k <=\r\n n\r\n";
    let spec = Spec::parse(source).unwrap();
    assert!(spec.read(b"3 2\n").is_ok());
    assert!(spec.read(b"3 1\n").is_err());
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn errors_lie_within_any_text(words in prop::collection::vec(prop::sample::select(&[
        "line", "grid", "repeat", "require", "const", "char", "n", "g", "sum", "1", "1e9", "..", ":", ",",
        "[", "]", "(", ")", "{", "}", "\n", "-", "^", "==", "\"", "\"é\"", "\\", "#", "line n: 1..9\n",
    ][..]), 0..14)) {
        let source = words.join(" ");
        if let Err(error) = Spec::parse(&source) {
            prop_assert!(source.get(error.span).is_some());
        }
    }
}

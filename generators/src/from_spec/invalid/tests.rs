use caseforge_validators::Cause;

use super::*;

fn derive(spec: &str) -> (Arc<Spec>, Derived) {
    let spec = Arc::new(Spec::parse(spec).unwrap());
    let derived = invalid_inputs(&spec, None);
    assert!(derived.inputs.iter().all(|input| spec.read(&input.bytes).is_err()));
    (spec, derived)
}

#[track_caller]
fn find<'a>(derived: &'a Derived, about: &str) -> &'a [u8] {
    let input = derived.inputs.iter().find(|input| input.about == about);
    &input.unwrap_or_else(|| panic!("no input has {about}")).bytes
}

#[test]
fn an_input_beyond_one_range_is_valid_once_that_range_is_wider() {
    let text = "line n: 2..9, k: 1..n\nline a[n]: -5..50\nrequire distinct(a)\ngrid g[n][k]: 0..1\n\
        line s: string \"a-c\" length 2..4, x: real 0..1 decimals 1..2";
    let (_, derived) = derive(text);
    for (about, narrow, wide) in [
        ("n below its range", "2..9", "1..9"),
        ("n above its range", "2..9", "2..10"),
        ("k above its range", "1..n", "1..n+1"),
        ("a below its range", "-5..", "-6.."),
        ("a above its range", "..50", "..51"),
        ("g above its range", ": 0..1", ": 0..2"),
        ("len(s) below its range", "2..4", "1..4"),
        ("s with a character outside its alphabet", "a-c", "a-d"),
        ("x above its range", "real 0..1", "real 0..1.01"),
        ("the number of decimals of x above its range", "decimals 1..2", "decimals 1..3"),
    ] {
        let wider = Spec::parse(&text.replace(narrow, wide)).unwrap();
        assert_eq!(wider.read(find(&derived, about)).err(), None, "{about}");
    }
}

#[test]
fn each_requirement_is_broken_alone() {
    let rules = ["tree(n, u, v)", "(n + 1) % 3 != 0", "(n > 3) || (u[1] == 1)", "total(n) <= 5000"];
    let text = format!(
        "line t: 1..100\nrepeat t {{\nline n: 2..1000\nlines n-1 {{ u: 1..n, v: 1..n }}\n\
        require {}\nrequire {}\nrequire {}\n}}\nrequire {}\nrequire t > 0",
        rules[0], rules[1], rules[2], rules[3]
    );
    let (spec, derived) = derive(&text);
    assert_eq!(derived.unbroken, ["t > 0"]);
    for rule in rules {
        let bytes = find(&derived, &format!("`{rule}` broken"));
        assert_eq!(spec.read(bytes).unwrap_err().cause, Cause::Requirement);
        assert!(Spec::parse(&text.replace(rule, "0 == 0")).unwrap().read(bytes).is_ok(), "{rule}");
    }
}

#[test]
fn strong_connectivity_is_broken_alone() {
    let (spec, derived) = derive(
        "line n: 2..9, m: 0..20\nlines m { u: 1..n, v: 1..n }\nrequire strongly_connected(n, u, v)",
    );
    let fault = spec.read(find(&derived, "`strongly_connected(n, u, v)` broken")).unwrap_err();
    assert!(fault.message.contains("no path from"), "{}", fault.message);
}

#[test]
fn tokens_are_misspelt_and_whitespace_is_spoilt() {
    let (_, derived) = derive("line n: 5..5, w: \"on\" | \"off\"\ngrid g[1][2]: char \"#\"");
    assert!(find(&derived, "n with a leading zero").starts_with(b"05 o"));
    assert!(find(&derived, "n with 2^64 added").starts_with(b"18446744073709551621 "));
    assert!(find(&derived, "w with an unknown word").ends_with(b"x\n##\n"));
    assert!(find(&derived, "g with a long row").ends_with(b"\n###\n"));
    assert!(find(&derived, "CRLF line ends").ends_with(b"\r\n##\r\n"));
    assert!(find(&derived, "the last line twice").ends_with(b"\n##\n##\n"));
}

#[test]
fn big_integers_step_out_of_their_range() {
    let (_, derived) = derive("line x: bigint 10^20..10^22-1");
    assert_eq!(find(&derived, "x below its range"), format!("{}\n", "9".repeat(20)).as_bytes());
    assert_eq!(find(&derived, "x above its range"), format!("1{}\n", "0".repeat(22)).as_bytes());
}

//! The checkers. The bytes are a checker's name, an answer and an output, separated by NULs.
#![no_main]

use caseforge_fuzz::{check_location, check_message, parts};
use caseforge_validators::Checker;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [name, answer, output] = parts(data);
    if let Ok(Ok(checker)) = str::from_utf8(name).map(str::parse::<Checker>) {
        assert_eq!(checker.to_string().parse(), Ok(checker));
        assert!(
            accepts(checker, answer, output) || tokens(answer) != tokens(output) || {
                ["lines", "exact"].contains(&&*checker.to_string())
            }
        );
    }
    let verdict = |name: &str| accepts(name.parse().unwrap(), answer, output);
    let caseless = |text| tokens(text).into_iter().map(<[u8]>::to_ascii_lowercase);
    assert_eq!(verdict("tokens"), tokens(answer) == tokens(output));
    assert_eq!(verdict("caseless"), caseless(answer).eq(caseless(output)));
    assert_eq!(verdict("lines"), trimmed_lines(answer) == trimmed_lines(output));
    assert_eq!(verdict("exact"), without_crlf(answer) == without_crlf(output));

    // The model leaves open what lies within a rounding error of the bound.
    let within = |bound: f64| {
        let (wanted, given) = (tokens(answer), tokens(output));
        wanted.len() == given.len() && wanted.iter().zip(given).all(|(a, b)| close(a, b, bound))
    };
    let floats = verdict("floats 1e-3 integers");
    assert!(if floats { within(1.001e-3) } else { !within(0.999e-3) });
    assert!(floats || !verdict("floats 1e-3"));
});

fn accepts(checker: Checker, answer: &[u8], output: &[u8]) -> bool {
    // Equal bytes are accepted before any comparison, so a byte order mark makes them differ.
    assert_eq!(checker.compare(answer, &[BOM, without_bom(answer)].concat()), Ok(()));
    let Err(difference) = checker.compare(answer, output) else { return true };
    check_location(&difference.location, output);
    check_message(&difference.message);
    false
}

const BOM: &[u8] = b"\xEF\xBB\xBF";

fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(BOM).unwrap_or(text)
}

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0B\x0C\r".contains(byte)
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    without_bom(text).split(is_space).filter(|token| !token.is_empty()).collect()
}

fn trimmed_lines(text: &[u8]) -> Vec<Vec<u8>> {
    let mut lines: Vec<_> = without_bom(text).split(|&byte| byte == b'\n').map(Vec::from).collect();
    for line in &mut lines {
        while line.pop_if(|byte| is_space(byte)).is_some() {}
    }
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn without_crlf(text: &[u8]) -> Vec<u8> {
    let text = without_bom(text);
    (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| text[at]).collect()
}

fn close(answer: &[u8], output: &[u8], bound: f64) -> bool {
    let number = |token| str::from_utf8(token).ok()?.parse().ok().filter(|x: &f64| x.is_finite());
    answer == output
        || number(answer)
            .zip(number(output))
            .is_some_and(|(wanted, given)| (wanted - given).abs() <= bound * wanted.abs().max(1.0))
}

//! What the fuzz targets share.

use std::sync::{Arc, LazyLock};

use caseforge_validators::{Location, Record, Spec};

/// Cuts a fuzzer's bytes at the first NULs. Parts that are missing are empty.
pub fn parts<const N: usize>(data: &[u8]) -> [&[u8]; N] {
    let mut parts = data.splitn(N, |&byte| byte == 0);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// A message must be safe to print on one line of a terminal.
pub fn check_message(message: &str) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}

/// A location must lie in its text, and its mark in its excerpt.
pub fn check_location(location: &Location, text: &[u8]) {
    let line = text.split(|&byte| byte == b'\n').nth(location.line - 1);
    assert!(line.is_some_and(|line| (1..=line.len() + 1).contains(&location.column)));
    assert!(location.excerpt.get(location.marked.clone()).is_some());
    assert!(!location.excerpt.contains(char::is_control));
}

/// Checks that the compiled programs, the plain reader, the lenient reader and the writer agree.
pub fn check_reading(spec: &Spec, input: &[u8]) {
    let plain = spec.read_plainly(input);
    assert_eq!(spec.read(input), plain);
    assert_eq!(spec.validate(input).err().as_ref(), plain.as_ref().err());
    match (plain, spec.read_lenient(input)) {
        (Ok(record), lenient) => {
            assert_eq!(written(spec, &record), input);
            assert_eq!(lenient, Ok((record, None)));
        }
        (Err(fault), lenient) => {
            check_location(&fault.location, input);
            check_message(&fault.message);
            match lenient {
                Ok((record, forgiven)) => {
                    assert!(forgiven.is_some_and(|fault| fault.cause.is_cosmetic()));
                    check_valid(spec, &record);
                }
                Err(fault) => check_message(&fault.message),
            }
        }
    }
}

/// The values must be written as an input that reads back as those values.
pub fn check_valid(spec: &Spec, record: &Record) {
    assert_eq!(spec.read(&written(spec, record)).as_ref(), Ok(record));
}

/// A generated input must be accepted.
pub fn check_generated(spec: &Spec, record: &Record) {
    let input = written(spec, record);
    assert_eq!(spec.read_plainly(&input).err(), None);
    check_reading(spec, &input);
}

/// Whether a text has only numbers of at most `digits` digits, so that what it asks for is quick.
pub fn has_small_numbers(text: &str, digits: usize) -> bool {
    let is_exponent = |pair: &[u8]| pair[0].is_ascii_digit() && b"eE".contains(&pair[1]);
    !text.contains('^')
        && !text.as_bytes().windows(2).any(is_exponent)
        && text.split(|c: char| !c.is_ascii_digit() && c != '_').all(|run| run.len() <= digits)
}

fn written(spec: &Spec, record: &Record) -> Vec<u8> {
    let mut bytes = Vec::new();
    spec.write(record, &mut bytes).expect("the values have the spec's fields");
    bytes
}

/// The examples that have built-in families.
pub const SETS: [&str; 2] = ["rectangle-escape", "prison-break"];

/// The specs of [`SETS`], and then those of `specs.txt`.
pub static SPECS: LazyLock<Vec<Arc<Spec>>> = LazyLock::new(|| {
    let examples = [
        include_str!("../../testdata/rectangle-escape/input.spec"),
        include_str!("../../testdata/prison-break/input.spec"),
    ];
    let texts = examples.into_iter().chain(spec_texts());
    texts.map(|text| Arc::new(Spec::parse(text).expect(text))).collect()
});

/// The paragraphs of `specs.txt`.
pub fn spec_texts() -> impl Iterator<Item = &'static str> {
    include_str!("../specs.txt").split("\n\n")
}

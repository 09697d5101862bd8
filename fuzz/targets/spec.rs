//! The spec parser. The bytes are a spec, an input and a group's requirement, separated by NULs.
#![no_main]

use std::sync::Arc;

use caseforge_fuzz::{check_generated, check_message, check_reading, has_small_numbers, parts};
use caseforge_generators::{Recipe, Request};
use caseforge_validators::{Spec, SpecError};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [source, input, condition] = parts(data);
    let (Ok(source), Ok(condition)) = (str::from_utf8(source), str::from_utf8(condition)) else {
        return;
    };
    let spec = match Spec::parse(source) {
        Ok(spec) => Arc::new(spec),
        Err(error) => return check_error(&error, source),
    };
    check_reading(&spec, input);
    match spec.with_requirement(condition, "the group") {
        Ok(narrower) => assert!(narrower.read(input).is_err() || spec.read(input).is_ok()),
        Err(error) => check_error(&error, condition),
    }
    if has_small_numbers(source, 2) {
        let recipe = &Recipe::expand("spec .size=3").unwrap()[0];
        match Request::from_spec(&spec, recipe).and_then(|it| it.generate(input.len() as u64)) {
            Ok(record) => check_generated(&spec, &record),
            Err(error) => check_message(&error.to_string()),
        }
    }
});

fn check_error(error: &SpecError, text: &str) {
    assert!(text.get(error.span.clone()).is_some(), "{error:?}");
    check_message(&error.message);
}

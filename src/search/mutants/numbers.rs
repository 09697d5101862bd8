//! Reads the numbers of a source, and chooses what they become.

use std::ops::Range;

use super::code::Code;
use super::edit::Kind;

/// From here on, a number is taken for an infinity or a modulus.
const LARGE: i128 = 30_000;

/// What a number is changed to.
pub(super) fn neighbours(value: i128, is_modulus: bool) -> (Kind, Vec<i128>) {
    match value {
        0 => (Kind::Constant, vec![1]),
        ..LARGE => (Kind::Constant, vec![value - 1, value + 1]),
        _ if is_modulus => (Kind::LargeConstant, vec![value - 1]),
        _ => {
            let smaller = [1_000_000_000, 1_000_000, 10_000, 1000, 100];
            (Kind::LargeConstant, smaller.into_iter().filter(|&it| it < value / 2).collect())
        }
    }
}

/// A whole number or an infinity that starts at a token, such as `7`, `1e9` or `1 << 30`.
pub(super) fn number_at(code: &Code, at: usize) -> Option<(i128, Range<usize>)> {
    let one = at..at + 1;
    match code.word(at) {
        "INT_MAX" => return Some((i32::MAX.into(), one)),
        "LLONG_MAX" | "LONG_MAX" => return Some((i64::MAX.into(), one)),
        "float"
            if code.word(at + 1) == "(" && code.word(at + 2).trim_matches(['"', '\'']) == "inf" =>
        {
            return Some((i64::MAX.into(), at..code.partner(at + 1)? + 1));
        }
        _ => {}
    }
    let value = literal(code.word(at))?;
    let base = match code.word(at + 1) {
        "<<" if value == 1 => 2,
        "**" => value,
        _ => return Some((value, one)),
    };
    let whole = code.operands(at + 1).filter(|sides| *sides == (one.clone(), at + 2..at + 3));
    let exponent = whole.and_then(|_| literal(code.word(at + 2))?.try_into().ok());
    let power = exponent.and_then(|exponent| base.checked_pow(exponent));
    Some(power.filter(|&it| it >= LARGE).map_or((value, one), |power| (power, at..at + 3)))
}

fn literal(word: &str) -> Option<i128> {
    if !word.starts_with(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let digits = word.to_lowercase().replace(['\'', '_'], "");
    let digits = digits.trim_end_matches(['u', 'l']);
    match digits.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None if digits.contains('e') => {
            digits.parse::<f64>().ok().filter(|it| *it >= 1.0).map(|it| it as i128)
        }
        None => digits.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Syntax;

    #[test]
    fn a_cast_of_a_variable_called_inf_is_no_infinity() {
        for (text, syntax, count) in
            [("x = (const float)inf;", Syntax::Cpp, 0), ("x = float('inf')", Syntax::Python, 1)]
        {
            let code = Code::new(text, syntax);
            assert_eq!(code.positions().filter_map(|at| number_at(&code, at)).count(), count);
        }
    }
}

//! The canonical form of numbers. Only it is accepted, so that writing gives the same bytes back.

use crate::Decimal;
use crate::value::compare_big;

/// Why a token is not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Misspelling {
    Foreign,
    PlusSign,
    LeadingZero,
    NegativeZero,
    TooLarge,
}

/// Whether a token is negative, and its digits before and after the point.
pub(super) fn parts(token: &[u8]) -> Result<(bool, &[u8], &[u8]), Misspelling> {
    let (sign, number) = match token {
        [sign @ (b'-' | b'+'), number @ ..] => (Some(*sign), number),
        number => (None, number),
    };
    let (whole, rest) =
        number.split_at(number.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let fraction = match rest {
        [] => rest,
        [b'.', fraction @ ..]
            if !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit) =>
        {
            fraction
        }
        _ => return Err(Misspelling::Foreign),
    };
    match (sign, whole) {
        (_, []) => Err(Misspelling::Foreign),
        (Some(b'+'), _) => Err(Misspelling::PlusSign),
        (_, [b'0', _, ..]) => Err(Misspelling::LeadingZero),
        (Some(_), b"0") if fraction.iter().all(|&digit| digit == b'0') => {
            Err(Misspelling::NegativeZero)
        }
        _ => Ok((sign.is_some(), whole, fraction)),
    }
}

pub(super) fn real(token: &[u8]) -> Result<Decimal, Misspelling> {
    let (negative, whole, fraction) = parts(token)?;
    if whole.len() > 19 || fraction.len() > 18 {
        return Err(Misspelling::TooLarge);
    }
    let value = |digits: &[u8]| {
        i128::from(digits.iter().fold(0u64, |value, digit| value * 10 + u64::from(digit - b'0')))
    };
    let units = value(whole) * i128::from(10u64.pow(fraction.len() as u32)) + value(fraction);
    Decimal::new(if negative { -units } else { units }, fraction.len() as u32)
        .ok_or(Misspelling::TooLarge)
}

pub(super) fn integer_in(token: &[u8], (low, high): (i128, i128)) -> Option<i64> {
    let number = real(token)
        .ok()
        .filter(|number| number.places() == 0 && (low..=high).contains(&number.units()))?;
    number.units().try_into().ok()
}

pub(super) fn big(token: &[u8], low: &[u8], high: &[u8]) -> bool {
    matches!(parts(token), Ok((_, _, [])))
        && compare_big(low, token).is_le()
        && compare_big(token, high).is_le()
}

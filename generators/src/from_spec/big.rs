//! Big integers, as text with an optional sign.

use super::intervals::{End, Range};
use crate::random::Random;

fn split(number: &[u8]) -> (bool, &[u8]) {
    number.strip_prefix(b"-").map_or((false, number), |digits| (true, digits))
}

pub(super) fn digit_counts(low: &[u8], high: &[u8]) -> Range {
    let ((low_sign, low), (high_sign, high)) = (split(low), split(high));
    let least = if low_sign == high_sign { low.len().min(high.len()) } else { 1 };
    Range::new(least as i128, low.len().max(high.len()) as i128)
}

/// The numbers of one sign within some bounds.
pub(super) struct Side<'a> {
    is_negative: bool,
    least: &'a [u8],
    most: &'a [u8],
}

/// From the lower side to the higher one.
pub(super) fn sides<'a>(low: &'a [u8], high: &'a [u8]) -> Vec<Side<'a>> {
    let ((has_negative, low), (all_negative, high)) = (split(low), split(high));
    let negative =
        Side { is_negative: true, least: if all_negative { high } else { b"1" }, most: low };
    let positive =
        Side { is_negative: false, least: if has_negative { b"0" } else { low }, most: high };
    [has_negative.then_some(negative), (!all_negative).then_some(positive)]
        .into_iter()
        .flatten()
        .collect()
}

impl Side<'_> {
    pub(super) fn digits(&self) -> Range {
        Range::new(self.least.len() as i128, self.most.len() as i128)
    }

    /// The end of the magnitudes at which that end of the values lies.
    pub(super) fn magnitude_end(&self, end: End) -> End {
        if (end == End::Max) == self.is_negative { End::Min } else { End::Max }
    }

    /// A number of so many digits: a random one, or that at one end of the magnitudes.
    pub(super) fn sample(&self, digits: usize, end: Option<End>, random: &mut Random) -> Vec<u8> {
        let mut number = if self.is_negative { vec![b'-'] } else { Vec::new() };
        let (mut on_least, mut on_most) = (digits == self.least.len(), digits == self.most.len());
        for at in 0..digits {
            let low = if on_least { self.least[at] } else { b'0' + u8::from(at == 0) };
            let high = if on_most { self.most[at] } else { b'9' };
            let digit = match end {
                Some(End::Min) => low,
                Some(End::Max) => high,
                None => random.between(low.into(), high.into()) as u8,
            };
            on_least &= digit == low;
            on_most &= digit == high;
            number.push(digit);
        }
        number
    }
}

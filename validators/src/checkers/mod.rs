//! Compares an output with the expected answer.

mod floats;
mod names;
mod pieces;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use crate::Location;
use crate::text::{BOM, quoted};
use floats::Tolerance;
pub use names::UnknownChecker;
use pieces::{Piece, Pieces};

/// A way to compare an output with the answer. It parses from its name and prints as it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Checker {
    unit: Unit,
    /// Whether ASCII letters of either case are alike.
    caseless: bool,
    tolerance: Option<Tolerance>,
}

/// The pieces that are compared one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Unit {
    #[default]
    Token,
    /// A line without the blanks at its end. Blank lines at the end of the text are none.
    TrimmedLine,
    /// A line with its end.
    ExactLine,
}

/// The first place at which an output is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {message}")]
#[non_exhaustive]
pub struct Difference {
    /// The place in the output.
    pub location: Location,
    /// What was expected and what was found, on one line.
    pub message: String,
}

impl Checker {
    /// Accepts `output` or says where it first differs. A byte order mark and the CR of a CRLF
    /// never count.
    pub fn compare(&self, answer: &[u8], output: &[u8]) -> Result<(), Box<Difference>> {
        if answer == output {
            return Ok(());
        }
        let [answer, output] = [answer, output].map(|text| {
            let text = text.strip_prefix(BOM).unwrap_or(text);
            if self.unit == Unit::ExactLine { text } else { trim_end(text) }
        });
        dispatch!(Level::new(), simd => self.compare_pieces(simd, answer, output))
    }

    #[inline(always)]
    fn compare_pieces<S: Simd>(
        &self,
        simd: S,
        answer: &[u8],
        output: &[u8],
    ) -> Result<(), Box<Difference>> {
        let mut in_answer = Pieces::new(simd, self.unit, answer);
        let mut in_output = Pieces::new(simd, self.unit, output);
        for number in 1usize.. {
            match (in_answer.next(), in_output.next()) {
                (None, None) => break,
                (Some(wanted), Some(given))
                    if wanted.has_newline == given.has_newline
                        && (short_and_equal(simd, answer, &wanted, output, &given)
                            || self.alike(
                                &answer[wanted.span.clone()],
                                &output[given.span.clone()],
                            )) => {}
                (wanted, given) => {
                    return Err(self.difference(number, answer, wanted, output, given));
                }
            }
        }
        Ok(())
    }

    fn alike(&self, left: &[u8], right: &[u8]) -> bool {
        left == right
            || self.caseless && left.eq_ignore_ascii_case(right)
            || self.tolerance.is_some_and(|tolerance| tolerance.accepts(left, right))
    }

    #[cold]
    fn difference(
        &self,
        number: usize,
        answer: &[u8],
        wanted: Option<Piece>,
        output: &[u8],
        given: Option<Piece>,
    ) -> Box<Difference> {
        let left = wanted.as_ref().map(|piece| &answer[piece.span.clone()]);
        let right = given.as_ref().map(|piece| &output[piece.span.clone()]);
        // Two long lines are shown from just before their first difference.
        let shared = match (self.unit, left, right) {
            (Unit::TrimmedLine | Unit::ExactLine, Some(left), Some(right)) => {
                left.iter().zip(right).take_while(|(a, b)| a == b).count()
            }
            _ => 0,
        };
        let describe = |text: Option<&[u8]>| match text {
            None => "the end of the output".into(),
            Some([]) => "an empty line".into(),
            Some(text) if shared > 20 => format!("…{}", quoted(&text[shared - 10..])),
            Some(text) => quoted(text),
        };
        let message = match self.unit {
            _ if left == right && given.as_ref().is_some_and(|piece| piece.has_newline) => {
                "expected no final newline, found one".into()
            }
            _ if left == right => "expected a final newline, found none".into(),
            Unit::Token => {
                format!("token {number}: expected {}, found {}", describe(left), describe(right))
            }
            _ => format!("expected {}, found {}", describe(left), describe(right)),
        };
        let span = given
            .map_or(output.len()..output.len(), |piece| piece.span.start + shared..piece.span.end);
        Box::new(Difference { location: Location::of(output, span), message })
    }
}

/// Compares most pairs of pieces in one step, with no call and no branch on their length.
#[inline(always)]
fn short_and_equal<S: Simd>(
    simd: S,
    answer: &[u8],
    wanted: &Piece,
    output: &[u8],
    given: &Piece,
) -> bool {
    let (Some(left), Some(right)) = (
        answer[wanted.span.start..].first_chunk::<32>(),
        output[given.span.start..].first_chunk::<32>(),
    ) else {
        return false;
    };
    let equal = u8x32::from_slice(simd, left).simd_eq(u8x32::from_slice(simd, right));
    let length = wanted.span.end - wanted.span.start;
    length == given.span.end - given.span.start
        && length <= equal.to_bitmask().trailing_ones() as usize
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

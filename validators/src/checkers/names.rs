//! How a checker is written in `problem.toml` and on the command line.

use std::fmt;
use std::str::FromStr;

use super::{Checker, Tolerance, Unit};

const DEFAULT_TOLERANCE: f64 = 1e-6;

/// The text names no built-in checker, or one with a tolerance that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {found:?}")]
pub struct UnknownChecker {
    expected: &'static str,
    found: String,
}

const KNOWN_NAME: &str = "`tokens`, `caseless`, `lines`, `exact`, or `floats` with tolerances \
     such as `floats 1e-6` or `floats abs=1e-6 rel=1e-9`";
const SMALL_TOLERANCE: &str = "a tolerance below 1, such as 1e-6 with its minus sign (a larger \
     one must be absolute and have no exponent, as in `floats abs=1.5`)";

impl FromStr for Checker {
    type Err = UnknownChecker;

    fn from_str(text: &str) -> Result<Self, UnknownChecker> {
        let words: Vec<_> = text.split([' ', ':', ',']).filter(|word| !word.is_empty()).collect();
        let tokens = Self::default();
        let checker = match words[..] {
            ["tokens"] => Ok(tokens),
            ["caseless"] => Ok(Self { caseless: true, ..tokens }),
            ["lines"] => Ok(Self { unit: Unit::TrimmedLine, ..tokens }),
            ["exact"] => Ok(Self { unit: Unit::ExactLine, ..tokens }),
            ["floats", ref options @ ..] => floats(options),
            _ => Err(KNOWN_NAME),
        };
        checker.map_err(|expected| UnknownChecker { expected, found: text.into() })
    }
}

/// The error is what was expected.
fn floats(options: &[&str]) -> Result<Checker, &'static str> {
    let bound = |text: &str, too_large: f64| match text.parse::<f64>() {
        Ok(bound) if (0.0..too_large).contains(&bound) => Ok(Some(bound)),
        Ok(bound) if bound.is_finite() && bound > 0.0 => Err(SMALL_TOLERANCE),
        _ => Err(KNOWN_NAME),
    };
    let (mut tolerance, mut caseless) = (Tolerance::default(), false);
    for &option in options {
        match option.split_once('=').unwrap_or(("", option)) {
            ("", "caseless") => caseless = true,
            ("", "integers") => tolerance.integers = true,
            // Under a relative tolerance of 1, the output 0 is right for every answer.
            ("", text) => [tolerance.absolute, tolerance.relative] = [bound(text, 1.0)?; 2],
            ("rel", text) => tolerance.relative = bound(text, 1.0)?,
            // A positive exponent has lost its minus sign.
            ("abs", text) if text.contains(['e', 'E']) => tolerance.absolute = bound(text, 10.0)?,
            ("abs", text) => tolerance.absolute = bound(text, f64::INFINITY)?,
            _ => return Err(KNOWN_NAME),
        }
    }
    if tolerance.absolute.or(tolerance.relative).is_none() {
        (tolerance.absolute, tolerance.relative) =
            (Some(DEFAULT_TOLERANCE), Some(DEFAULT_TOLERANCE));
    }
    Ok(Checker { unit: Unit::Token, caseless, tolerance: Some(tolerance) })
}

impl fmt::Display for Checker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(tolerance) = self.tolerance else {
            return formatter.write_str(match self.unit {
                Unit::Token if self.caseless => "caseless",
                Unit::Token => "tokens",
                Unit::TrimmedLine => "lines",
                Unit::ExactLine => "exact",
            });
        };
        let words = [
            Some("floats".into()),
            tolerance.absolute.map(|bound| match bound {
                ..10.0 => format!("abs={bound:e}"),
                _ => format!("abs={bound}"),
            }),
            tolerance.relative.map(|bound| format!("rel={bound:e}")),
            tolerance.integers.then(|| "integers".into()),
            self.caseless.then(|| "caseless".into()),
        ];
        formatter.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

//! Times and sizes, as people type them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A span of time, such as `2s`, `1.5 s`, `500ms` or `5m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Typed")]
pub(crate) struct Time(pub(crate) Duration);

/// A number of bytes, such as `256MiB`. As on the judges, `MB` means the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Typed")]
pub(crate) struct Size(pub(crate) u64);

/// A number means what it would in quotes.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number with its unit in quotes, such as \"2s\" or \"256MiB\""
)]
enum Typed {
    Text(String),
    Number(f64),
}

/// The limit where none is stated.
impl Default for Time {
    fn default() -> Self {
        Self(Duration::from_secs(2))
    }
}

/// The limit where none is stated.
impl Default for Size {
    fn default() -> Self {
        Self(256 * MIB)
    }
}

/// The amount in the smallest unit, if `text` is a known unit after a number, and lies in `1..=most`.
fn amount(text: &str, most: u64, unit: impl Fn(&str, f64) -> Option<u64>) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let (number, name) =
        text.split_at(text.find(|c: char| !matches!(c, '0'..='9' | '.')).unwrap_or(text.len()));
    let number: f64 = number.parse().ok()?;
    let amount = (number * unit(name.trim_start(), number)? as f64).round() as u64;
    (1..=most).contains(&amount).then_some(amount)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let milliseconds = amount(text, 24 * 3_600_000, |unit, number| match unit {
            "ms" | "msec" | "millisecond" | "milliseconds" => Some(1),
            "s" | "sec" | "secs" | "second" | "seconds" | "초" => Some(1000),
            // A larger bare number might as well be milliseconds.
            "" if number <= 60.0 => Some(1000),
            "m" | "min" | "minute" | "minutes" => Some(60_000),
            "h" | "hour" | "hours" => Some(3_600_000),
            _ => None,
        });
        milliseconds.map(|amount| Self(Duration::from_millis(amount))).ok_or_else(|| {
            format!("expected a time from 1ms to 24h with its unit, such as \"2s\" or \"500ms\", found {text:?}")
        })
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = amount(text, 1024 * GIB, |unit, number| match unit {
            "b" | "byte" | "bytes" => Some(1),
            "k" | "kb" | "kib" | "kilobytes" => Some(KIB),
            "m" | "mb" | "mib" | "megabytes" => Some(MIB),
            // A larger bare number might as well be KiB or bytes.
            "" if number <= 4096.0 => Some(MIB),
            "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => Some(GIB),
            _ => None,
        });
        bytes.map(Self).ok_or_else(|| {
            format!("expected a size from 1B to 1024GiB with its unit, such as \"256MiB\", found {text:?}")
        })
    }
}

impl Typed {
    fn parse<T: FromStr>(self) -> Result<T, T::Err> {
        match self {
            Self::Text(text) => text.parse(),
            Self::Number(number) => number.to_string().parse(),
        }
    }
}

impl TryFrom<Typed> for Time {
    type Error = String;

    fn try_from(typed: Typed) -> Result<Self, String> {
        typed.parse()
    }
}

impl TryFrom<Typed> for Size {
    type Error = String;

    fn try_from(typed: Typed) -> Result<Self, String> {
        typed.parse()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}s", self.0.as_millis() as f64 / 1000.0)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(MIB, "MiB"), (KIB, "KiB")];
        let (unit, name) =
            units.into_iter().find(|&(unit, _)| self.0.is_multiple_of(unit)).unwrap_or((1, "B"));
        write!(formatter, "{}{name}", self.0 / unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_means_the_same() {
        for text in ["2s", "2 s", "2000ms", "2.0 Seconds", "2"] {
            assert_eq!(text.parse::<Time>().unwrap().to_string(), "2s");
        }
        for text in ["256MiB", "256 MB", "256m", "0.25GiB", "262144 KB", "256"] {
            assert_eq!(text.parse::<Size>().unwrap().to_string(), "256MiB");
        }
    }

    #[test]
    fn what_is_unclear_or_absurd_is_refused() {
        for text in ["", "s", "2000", "0s", "-1s", "1,5s", "2 weeks", "99999999999999999999999h"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        assert!("262144".parse::<Size>().is_err());
    }
}

//! The time and memory that a language gets beyond a problem's limits.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;

use crate::units::{Size, Time};

/// A limit becomes `limit × factor + extra`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowances {
    pub(crate) time_factor: f64,
    pub(crate) extra_time: Duration,
    pub(crate) memory_factor: f64,
    pub(crate) extra_memory: u64,
}

/// The `languages` of `problem.toml`. A problem may come from anyone, so it sets no commands.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct ProblemAllowances(pub(super) BTreeMap<String, Stated>);

impl ProblemAllowances {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the setter has said how much time the judge gives this language.
    pub(crate) fn states_time_of(&self, language: &str) -> bool {
        self.0.get(language).is_some_and(Stated::speaks_of_time)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stated {
    pub(super) time_factor: Option<Factor>,
    pub(super) extra_time: Option<Extra<Time>>,
    pub(super) memory_factor: Option<Factor>,
    pub(super) extra_memory: Option<Extra<Size>>,
}

impl Stated {
    pub(super) fn speaks_of_time(&self) -> bool {
        self.time_factor.is_some() || self.extra_time.is_some()
    }

    pub(super) fn resolved(self) -> Allowances {
        Allowances {
            time_factor: self.time_factor.map_or(1.0, |factor| factor.0),
            extra_time: self.extra_time.and_then(|extra| extra.0).map_or(Duration::ZERO, |it| it.0),
            memory_factor: self.memory_factor.map_or(1.0, |factor| factor.0),
            extra_memory: self.extra_memory.and_then(|extra| extra.0).map_or(0, |it| it.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Factor(f64);

impl TryFrom<f64> for Factor {
    type Error = String;

    fn try_from(factor: f64) -> Result<Self, String> {
        if (0.01..=1000.0).contains(&factor) {
            Ok(Self(factor))
        } else {
            Err(format!("expected a factor from 0.01 to 1000, found {factor}"))
        }
    }
}

/// A time or a size that, unlike a limit, may be zero.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value", bound = "T: FromStr<Err = String>")]
pub(super) struct Extra<T>(Option<T>);

impl<T: FromStr<Err = String>> TryFrom<toml::Value> for Extra<T> {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = match value {
            toml::Value::String(text) => text,
            toml::Value::Integer(number) => number.to_string(),
            toml::Value::Float(number) => number.to_string(),
            other => return Err(format!("expected an amount, found {}", other.type_str())),
        };
        let is_zero = text.trim_end_matches(char::is_alphabetic).trim().parse() == Ok(0.0);
        Ok(Self(if is_zero { None } else { Some(text.parse()?) }))
    }
}

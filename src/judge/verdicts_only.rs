//! Reads stored results without their runs and sources, which are most of their size.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::results::{Results, Submission};

#[derive(Deserialize)]
#[serde(try_from = "Stored")]
pub(super) struct VerdictsOnly(pub(super) Results);

#[derive(Deserialize)]
struct Stored {
    submissions: Vec<Slim>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// It sheds its runs before the next is read.
#[derive(Deserialize)]
#[serde(from = "Submission")]
struct Slim(Submission);

impl From<Submission> for Slim {
    fn from(whole: Submission) -> Self {
        Self(Submission { runs: Vec::new(), source: None, ..whole })
    }
}

impl TryFrom<Stored> for VerdictsOnly {
    type Error = serde_json::Error;

    fn try_from(Stored { submissions, mut rest }: Stored) -> Result<Self, Self::Error> {
        rest.insert("submissions".into(), Value::Array(Vec::new()));
        let submissions = submissions.into_iter().map(|it| it.0).collect();
        Ok(Self(Results { submissions, ..serde_json::from_value(rest.into())? }))
    }
}

//! The keys of `problem.toml`. `problem.schema.json` describes them to editors.

use std::collections::BTreeMap;
use std::num::NonZero;

use serde::Deserialize;
use toml::Spanned;

use super::about::About;
use crate::roles::{ByGroup, Protocol, Toolbox};
use crate::run::ProblemAllowances;
use crate::units::{Size, Time};

pub(super) const FILE_NAME: &str = "problem.toml";

/// The version of the whole problem folder, `input.spec` included.
pub(super) const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    pub(super) name: String,
    #[serde(default)]
    pub(super) time_limit: Time,
    #[serde(default)]
    pub(super) memory_limit: Size,
    /// For each run of one of the problem's own programs.
    #[serde(default = "default_tool_time_limit")]
    pub(super) tool_time_limit: Time,
    pub(super) reference: Option<Spanned<String>>,
    pub(super) generators: Option<Spanned<String>>,
    pub(super) validator: Option<Spanned<ProgramSetting>>,
    #[serde(default)]
    pub(super) validators: Vec<Spanned<ProgramSetting>>,
    pub(super) promise: Option<Spanned<ProgramSetting>>,
    pub(super) answer: Option<Spanned<AnswerSetting>>,
    pub(super) checker: Option<Spanned<ProgramSetting>>,
    pub(super) interactor: Option<Spanned<ProgramSetting>>,
    pub(super) grader: Option<GraderSetting>,
    pub(super) input_file: Option<Spanned<String>>,
    pub(super) output_file: Option<Spanned<String>>,
    pub(super) passes: Option<Spanned<u32>>,
    pub(super) output_only: Option<Spanned<bool>>,
    #[serde(default)]
    pub(super) languages: ProblemAllowances,
    #[serde(default)]
    pub(super) about: About,
    #[serde(default, rename = "group")]
    pub(super) groups: Vec<GroupSetting>,
    #[serde(default, rename = "waive")]
    pub(super) waivers: Vec<WaiverSetting>,
    #[serde(default, rename = "solution")]
    pub(super) solutions: Vec<super::declared::SolutionSetting>,
}

fn default_tool_time_limit() -> Time {
    Time(Toolbox::USUAL_TIME_LIMIT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupSetting {
    pub(super) name: Spanned<String>,
    pub(super) points: Option<Spanned<f64>>,
    #[serde(default)]
    pub(super) scoring: Scoring,
    pub(super) require: Option<Spanned<String>>,
    pub(super) answer: Option<Spanned<AnswerSetting>>,
    #[serde(default)]
    pub(super) depends_on: Vec<Spanned<String>>,
    pub(super) cases: Option<Vec<Spanned<PlanLine>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WaiverSetting {
    pub(super) check: Spanned<String>,
    pub(super) matching: Option<Spanned<String>>,
    /// Required, but checked later so that the error can say what to write.
    pub(super) reason: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GraderSetting {
    pub(super) module: Option<Spanned<String>>,
    /// By language.
    pub(super) files: Spanned<BTreeMap<String, Spanned<Vec<String>>>>,
}

/// What is promised of the reference's output.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AnswerSetting {
    pub(super) never: Option<Lines>,
    pub(super) spec: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a line in quotes, such as \"-1\", or a list of them")]
pub(super) enum Lines {
    One(String),
    Many(Vec<String>),
}

/// How the scores of a group's cases make its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// The worst case decides.
    #[default]
    Min,
    /// Each case has an equal share.
    Sum,
}

/// One entry of `cases`: a recipe alone, or a table with a count.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(super) struct PlanLine {
    pub(super) run: String,
    pub(super) count: Option<NonZero<u32>>,
}

/// A validator, checker or interactor: its path alone, or a table with more.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(super) struct ProgramSetting {
    pub(super) program: String,
    pub(super) protocol: Option<Protocol>,
    #[serde(default)]
    pub(super) arguments: Vec<String>,
    pub(super) max_points: Option<f64>,
    #[serde(default)]
    pub(super) groups: ByGroup,
}

/// Lets a string stand for a table with that one key. `#[serde(untagged)]` would swallow the
/// error about a misspelt key.
macro_rules! string_or_table {
    ($setting:ident, $key:ident, $expected:literal) => {
        impl<'de> Deserialize<'de> for $setting {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use std::fmt;

                use serde::de::value::MapAccessDeserializer;
                use serde::de::{MapAccess, Visitor};

                struct Either;

                impl<'de> Visitor<'de> for Either {
                    type Value = $setting;

                    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                        formatter.write_str($expected)
                    }

                    fn visit_str<E>(self, text: &str) -> Result<$setting, E> {
                        Ok($setting { $key: text.into(), ..$setting::default() })
                    }

                    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<$setting, A::Error> {
                        $setting::deserialize(MapAccessDeserializer::new(map))
                    }
                }

                deserializer.deserialize_any(Either)
            }
        }
    };
}
pub(super) use string_or_table;

string_or_table!(PlanLine, run, "a recipe in quotes, or { run = \"recipe\", count = 5 }");
string_or_table!(
    ProgramSetting,
    program,
    "a path in quotes, or { program = \"path\", protocol = \"kattis\" }"
);

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    /// Gives the parser a key or a word that it cannot know, so that it names those that it does.
    fn known_to_the_parser(text: &str) -> BTreeSet<String> {
        let error = toml::from_str::<Manifest>(text).err().unwrap();
        let (_, known) = error.message().split_once("expected").unwrap();
        known.split('`').skip(1).step_by(2).map(String::from).collect()
    }

    #[test]
    fn the_schema_has_the_parsers_keys_and_words_and_no_others() {
        let schema: Value = serde_json::from_str(include_str!("problem.schema.json")).unwrap();
        for (pointer, text) in [
            ("", "x = 1"),
            ("/definitions/group", "group = [{ x = 1 }]"),
            ("/definitions/group/properties/scoring", "group = [{ scoring = 'x' }]"),
            ("/definitions/waiver", "waive = [{ x = 1 }]"),
            ("/definitions/solution", "solution = [{ x = 1 }]"),
            ("/definitions/answer", "answer.x = 1"),
            ("/properties/grader", "grader.x = 1"),
            ("/definitions/case", "group = [{ cases = [{ x = 1 }] }]"),
            ("/definitions/program", "checker.x = 1"),
            ("/definitions/program/properties/protocol", "checker.protocol = 'x'"),
            ("/definitions/allowance", "languages.python.x = 1"),
            ("/properties/about", "about.x = 1"),
            ("/properties/about/properties/credits", "about.credits.x = 1"),
            ("/properties/about/properties/license", "about.license = 'x'"),
            ("/properties/about/properties/source/items", "about.source = [{ x = 1 }]"),
            ("/definitions/people/items", "about.credits.authors = [{ x = 1 }]"),
            ("/definitions/for_group", "checker.groups.g.x = 1"),
        ] {
            let part = schema.pointer(pointer).unwrap();
            let described: BTreeSet<String> = match part.get("enum") {
                Some(words) => serde_json::from_value(words.clone()).unwrap(),
                None => {
                    assert_eq!(part["additionalProperties"], false, "{pointer}");
                    part["properties"].as_object().unwrap().keys().cloned().collect()
                }
            };
            assert_eq!(described, known_to_the_parser(text), "{pointer}");
        }
        let checks = &schema["definitions"]["waiver"]["properties"]["check"]["enum"];
        assert_eq!(*checks, Value::from(crate::problem::waivers::CHECKS));
    }
}

//! What the settings files under `data/` say of their folders.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::yaml::{Yaml, words_of};
use crate::formats::import::importer::{Importer, points_in};
use crate::formats::import::notes::Change;

/// What the programs are told about the cases of a group, and what a case can earn.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Flags {
    /// Words for every validator, or a map from their names.
    pub(super) input: Value,
    pub(super) output: Vec<String>,
    pub(super) case_points: Option<f64>,
}

/// How the problem is scored.
#[derive(Clone, Copy)]
pub(super) struct Scheme {
    pub(super) has_points: bool,
    pub(super) is_legacy: bool,
    /// Whether the checker says how many points a case earns.
    pub(super) checker_scores: bool,
    /// Whether `problem.yaml` says so, and not only the checker's source.
    pub(super) declares_scores: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aggregate {
    Sum,
    Mean,
    Min,
    Max,
}

impl Aggregate {
    pub(super) fn named(word: &str) -> Option<Self> {
        match word {
            "sum" => Some(Self::Sum),
            "avg" => Some(Self::Mean),
            "min" | "pass-fail" => Some(Self::Min),
            "max" => Some(Self::Max),
            _ => None,
        }
    }
}

/// What a folder takes from the one above, unless it says otherwise.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub(super) flags: Flags,
    pub(super) is_legacy: bool,
    pub(super) grader: Vec<String>,
    pub(super) stops: bool,
    /// Whether this folder or one above may accept in spite of a rejection, so that its score counts.
    pub(super) forgives: bool,
    accept_score: Option<f64>,
    pub(super) top_of_range: Option<f64>,
    pub(super) needs: Vec<String>,
}

/// The settings that are not inherited.
pub(super) struct Own {
    pub(super) exists: bool,
    pub(super) aggregation: Option<String>,
    pub(super) max_score: Option<f64>,
}

impl Inherited {
    pub(super) fn usual(rules: Scheme) -> Self {
        Self { is_legacy: rules.is_legacy, stops: true, ..Self::default() }
    }

    pub(super) fn has_flag(&self, flag: &str) -> bool {
        self.grader.iter().any(|own| own == flag)
    }

    pub(super) fn aggregate(&self) -> Option<Aggregate> {
        self.grader.iter().rev().find_map(|word| Aggregate::named(word))
    }

    /// The most that a legacy folder earns from a checker that gives scores.
    pub(super) fn top_score(&self, rules: Scheme) -> Option<f64> {
        let is_meant = rules.declares_scores || self.accept_score.is_none();
        self.top_of_range.filter(|_| rules.checker_scores && is_meant)
    }

    pub(super) fn accept_score(&self) -> f64 {
        self.accept_score.unwrap_or(1.0)
    }
}

pub(super) fn read(
    importer: &mut Importer<'_>,
    folder: &str,
    above: &Inherited,
) -> Result<(Inherited, Own)> {
    let [new, old] = ["test_group.yaml", "testdata.yaml"].map(|name| format!("{folder}/{name}"));
    let yaml = Yaml::open(importer, &[&new, &old])?;
    let mut own = above.clone();
    if let Some(input) = yaml.get("input_validator_args").or(yaml.get("input_validator_flags")) {
        own.flags.input = input.clone();
    }
    let output = yaml.words("output_validator_args").or(yaml.words("output_validator_flags"));
    own.flags.output = output.unwrap_or(own.flags.output);
    // Packages of the draft are often still scored in the old way.
    own.is_legacy |= ["grader_flags", "accept_score"].iter().any(|key| yaml.get(key).is_some());
    own.grader = yaml.words("grader_flags").unwrap_or(own.grader);
    own.stops = yaml.text("on_reject").map_or(own.stops, |choice| choice != "continue");
    own.accept_score = yaml.points("accept_score")?.or(own.accept_score);
    if let Some(range) = yaml.words("range") {
        own.top_of_range = range.last().and_then(|top| points_in(top));
    }
    own.forgives |= own.has_flag("always_accept") || own.has_flag("accept_if_any_accepted");
    for (is_used, what) in [
        (yaml.text("grading").is_some_and(|it| it != "default"), "a custom grader"),
        (yaml.text("reject_score").is_some_and(|it| it.parse() != Ok(0.0)), "a `reject_score`"),
        (yaml.get("static_validation_score").is_some(), "static validation"),
    ] {
        ensure!(!is_used, importer.unsupported(&yaml.name, what));
    }
    ensure_no_arguments(importer, &yaml)?;
    let needs = yaml.get("require_pass").or(yaml.get("scoring.require_pass"));
    own.needs.extend(needs.map(words_of).unwrap_or_default());
    let rest = Own {
        exists: !yaml.name.is_empty(),
        aggregation: yaml.text("score_aggregation").or(yaml.text("scoring.aggregation")),
        max_score: yaml.points("max_score")?.or(yaml.points("scoring.score")?),
    };
    yaml.note_unasked(importer);
    Ok((own, rest))
}

/// The settings of a single case can only be those of its `group`.
pub(super) fn read_for_case(importer: &mut Importer<'_>, stem: &str, group: &Flags) -> Result<()> {
    let yaml = Yaml::open(importer, &[&format!("{stem}.yaml")])?;
    ensure_no_arguments(importer, &yaml)?;
    let output = yaml.words("output_validator_args").or(yaml.words("output_validator_flags"));
    ensure!(
        output.is_none_or(|own| own == group.output),
        importer
            .unsupported(&yaml.name, "flags of the output validator for a single test")
            .help("move that test to a group of its own, with those flags")
    );
    if yaml.entries().next().is_some() {
        let folder = stem.rsplit_once('/').unwrap_or_default().0;
        importer.note(Change::LeftOut, format!("the settings of single tests in {folder}"));
    }
    Ok(())
}

fn ensure_no_arguments(importer: &Importer<'_>, yaml: &Yaml) -> Result<()> {
    let has_none = yaml.words("args").is_none_or(|words| words.is_empty());
    ensure!(has_none, importer.unsupported(&yaml.name, "`args` for solutions"));
    Ok(())
}

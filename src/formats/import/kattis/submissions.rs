//! The solutions, by the verdicts that their folders and their comments expect.

use anyhow::Result;

use super::yaml::{Yaml, words_of};
use crate::formats::import::importer::Importer;
use crate::formats::import::names::base;
use crate::formats::import::notes::Change;
use crate::roles::Expected;

const DOMJUDGE_MARK: &str = "@EXPECTED_RESULTS@: ";

/// The spellings of a verdict: DOMjudge's, a folder's, and that of `submissions.yaml`.
const VERDICTS: [(Expected, [&str; 3]); 4] = [
    (Expected::Accepted, ["CORRECT", "ACCEPTED", "AC"]),
    (Expected::WrongAnswer, ["WRONG-ANSWER", "WRONG_ANSWER", "WA"]),
    (Expected::TimeLimitExceeded, ["TIMELIMIT", "TIME_LIMIT_EXCEEDED", "TLE"]),
    (Expected::RunTimeError, ["RUN-ERROR", "RUN_TIME_ERROR", "RTE"]),
];

pub(super) fn read(importer: &mut Importer<'_>) -> Result<()> {
    let tree = importer.tree;
    let rules = Yaml::open(importer, &["submissions/submissions.yaml"])?;
    let mut carried = Vec::new();
    for folder in tree.children("submissions") {
        let is_known = Expected::of_folder(base(folder)).is_some();
        for path in tree.children(folder) {
            let declared = if is_known { None } else { declared(importer, &rules, path)? };
            let home = declared.map(Expected::folder).unwrap_or(base(folder));
            let Some(name) = importer.add_solution(path, home)? else { continue };
            if home == Expected::Accepted.folder()
                && importer.planned_reference.take_if(|wanted| wanted == path).is_some()
            {
                importer.reference = Some(name.clone());
            }
            let (inside, now) = (&path["submissions/".len()..], format!("solutions/{home}/{name}"));
            carried.extend(super::declared::read(importer, &rules, inside, now));
            if declared.is_some() {
                importer.note(
                    Change::Changed,
                    format!("{path} is in {home}, the verdict that it declares"),
                );
            }
        }
    }
    if let Some(path) = importer.planned_reference.take() {
        let change =
            format!("the reference is not {path}, which is no accepted solution that can run");
        importer.note(Change::Changed, change);
    }
    // The legacy format has no place for these, so `export` puts them here.
    for path in tree.children("solutions/brute_force") {
        importer.add_solution(path, Expected::BruteForce.folder())?;
    }
    let patterns = super::declared::left_out(&rules, &carried);
    importer.note_all(
        Change::LeftOut,
        "what submissions.yaml asks beyond one verdict, a score and verdicts by group, of",
        &patterns,
    );
    Ok(())
}

/// The one verdict that a solution outside the standard folders is said to get.
fn declared(importer: &Importer<'_>, rules: &Yaml, path: &str) -> Result<Option<Expected>> {
    let inside = &path["submissions/".len()..];
    let is_named = |expected: &Expected| {
        inside.starts_with(&format!("partially_accepted/{}-", expected.folder()))
    };
    if let Some(expected) = Expected::ALL.into_iter().find(is_named) {
        return Ok(Some(expected));
    }
    let matching = rules.entries().filter(|(pattern, _)| {
        let pattern = pattern.trim_end_matches("/*");
        inside == pattern || inside.split('/').next() == Some(pattern)
    });
    let printed = matching.filter_map(|(_, rule)| rule.get("required").or(rule.get("permitted")));
    let mut printed = printed.last().map(|verdicts| words_of(verdicts).join(","));
    if printed.is_none() && importer.tree.has(path) {
        let text = String::from_utf8_lossy(&importer.tree.bytes(path)?).to_uppercase();
        printed =
            text.split_once(DOMJUDGE_MARK).and_then(|(_, rest)| Some(rest.lines().next()?.into()));
    }
    let printed = printed.unwrap_or_default();
    let printed = printed.trim().trim_end_matches("*/").trim_end();
    let known = VERDICTS.iter().find(|(_, spellings)| spellings.contains(&printed));
    Ok(known.map(|(expected, _)| *expected))
}

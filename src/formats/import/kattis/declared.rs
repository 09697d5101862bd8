//! The scores and the verdicts by group that `submissions.yaml` asks of a solution.

use std::collections::BTreeSet;

use serde_json::Value;

use super::yaml::{Yaml, words_of};
use crate::formats::import::importer::{Importer, points_in};
use crate::formats::names::kattis_verdict;
use crate::problem::declared::{Declared, GroupVerdicts, VERDICTS};

/// Adds what the `rules` say of the submission at `inside`, which is now at `path`. Gives each
/// pattern and key that this covers.
pub(super) fn read(
    importer: &mut Importer<'_>,
    rules: &Yaml,
    inside: &str,
    path: String,
) -> Vec<(String, String)> {
    let (mut declared, mut carried) = (Declared::default(), Vec::new());
    for (pattern, rule) in rules.entries().filter(|(pattern, _)| matches(pattern, inside)) {
        for (key, value) in rule.as_object().into_iter().flatten() {
            let added = match &**key {
                "score" if importer.package.has_points() => add_score(&mut declared, value),
                _ => add_verdicts(&mut declared, importer, key, value),
            };
            carried.extend(added.map(|()| (pattern.clone(), key.clone())));
        }
    }
    if declared.score.is_some() || !declared.groups.is_empty() {
        importer.declared.push((path, declared));
    }
    carried
}

fn add_score(declared: &mut Declared, value: &Value) -> Option<()> {
    let ends: Vec<_> = words_of(value).iter().map(|it| points_in(it)).collect::<Option<_>>()?;
    let [least, most] = declared.score.unwrap_or([0.0, f64::MAX]);
    let [least, most] = [ends.first()?.max(least), ends.last()?.min(most)];
    (ends.len() <= 2 && least <= most).then(|| declared.score = Some([least, most]))
}

/// `None` unless it is a rule for whole groups, and all of it has a place here.
fn add_verdicts(
    declared: &mut Declared,
    importer: &Importer<'_>,
    pattern: &str,
    rule: &Value,
) -> Option<()> {
    let codes = |key: &str| {
        let words = words_of(rule.get(key)?);
        let is_meant = |code: &&str| words.iter().any(|word| word == kattis_verdict(code));
        Some(VERDICTS.into_iter().filter(is_meant).collect::<Vec<_>>())
    };
    let (required, permitted) = (codes("required"), codes("permitted"));
    let cases = |name: &str| importer.package.cases_of(name).len();
    let groups = importer.group_folders.iter();
    let groups = groups.filter(|(folder, name)| matches(pattern, folder) && cases(name) > 0);
    let groups: Vec<_> = groups.map(|(_, name)| name).collect();
    // A verdict that is required of several groups together is required of none by itself.
    let required = required.filter(|codes| groups.len() == 1 && !codes.is_empty());
    let kept = usize::from(required.is_some()) + usize::from(permitted.is_some());
    let mut is_whole = !groups.is_empty() && kept == rule.as_object()?.len();
    for name in groups.into_iter().filter(|_| kept > 0) {
        let anything = GroupVerdicts { required: Vec::new(), permitted: VERDICTS.into() };
        let mut own = declared.groups.get(name).cloned().unwrap_or(anything);
        own.permitted.retain(|code| permitted.as_ref().is_none_or(|it| it.contains(code)));
        match &required {
            Some(codes) if own.required.is_empty() => own.required.clone_from(codes),
            Some(codes) => is_whole &= own.required == *codes,
            None => {}
        }
        let had_required = !own.required.is_empty();
        own.required.retain(|code| own.permitted.contains(code));
        if own.permitted.is_empty() || had_required && own.required.is_empty() {
            is_whole = false;
        } else {
            declared.groups.insert(name.clone(), own);
        }
    }
    is_whole.then_some(())
}

/// The patterns of which something is asked that is not `carried`.
pub(super) fn left_out<'a>(rules: &'a Yaml, carried: &[(String, String)]) -> Vec<&'a String> {
    let is_carried = |pattern: &String, rule: &Value| {
        let mut keys = rule.as_object().into_iter().flat_map(|rule| rule.keys());
        // A submission's authors ask nothing of it.
        keys.all(|key| key == "authors" || carried.contains(&(pattern.clone(), key.clone())))
    };
    rules.entries().filter(|(pattern, rule)| !is_carried(pattern, rule)).map(|it| it.0).collect()
}

/// Whether a pattern with `*` and `{a,b}` names the path, or a folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    // The places in the path that the pattern so far can reach, which keeps the work polynomial.
    let (path, mut places) = (path.as_bytes(), BTreeSet::from([0]));
    let step = |places: BTreeSet<usize>, symbol: u8| -> BTreeSet<usize> {
        let reach = |at: usize| match symbol {
            b'*' => at..at + 1 + path[at..].iter().take_while(|&&it| it != b'/').count(),
            _ => at + 1..at + 1 + usize::from(path.get(at) == Some(&symbol)),
        };
        places.into_iter().flat_map(reach).collect()
    };
    for (number, part) in pattern.trim_end_matches('/').split(['{', '}']).enumerate() {
        let choices: Vec<_> =
            if number % 2 == 0 { vec![part] } else { part.split(',').map(str::trim).collect() };
        places = choices.iter().flat_map(|it| it.bytes().fold(places.clone(), step)).collect();
    }
    places.iter().any(|&at| path.get(at).is_none_or(|&next| next == b'/'))
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_names_a_path_or_a_folder_above_it() {
        for pattern in ["a", "a/", "*", "a/*.c", "{x, a}/b*", "*/{bc,d}.c", "a/bc.c"] {
            assert!(matches(pattern, "a/bc.c"), "{pattern}");
        }
        for pattern in ["", "a/b", "*.c", "bc.c", "a/{b,c}.c", "a/bc.c/d"] {
            assert!(!matches(pattern, "a/bc.c"), "{pattern}");
        }
    }
}

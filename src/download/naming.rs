//! Tells from the name of a file which problem it is for.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{Target, stem};

/// In the name of a whole folder, as in `Group A`, a shorter word may mean anything.
const LEAST_TELLING: usize = 3;

/// For each problem of a grading, what it may be called. The first name is that of its column.
pub(crate) struct ProblemNames(Vec<(String, Vec<String>)>);

/// The letters and digits of a name, without case or accents.
pub(crate) fn key(name: &str) -> String {
    name.nfkd().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of `kim_ProblemA2`: `kim`, `Problem`, `A` and `2`.
fn words(name: &str) -> Vec<Range<usize>> {
    let (mut words, mut before) = (Vec::<Range<usize>>::new(), ' ');
    for (at, symbol) in name.char_indices() {
        let goes_on = before.is_alphanumeric()
            && before.is_numeric() == symbol.is_numeric()
            && !(before.is_lowercase() && symbol.is_uppercase());
        match words.last_mut() {
            _ if !symbol.is_alphanumeric() => {}
            Some(last) if goes_on => last.end = at + symbol.len_utf8(),
            _ => words.push(at..at + symbol.len_utf8()),
        }
        before = symbol;
    }
    words
}

impl ProblemNames {
    pub(crate) fn new(problems: impl Iterator<Item = Vec<String>>) -> Self {
        let keyed = |names: Vec<String>| {
            let keys = names.iter().map(|name| key(name)).filter(|key| !key.is_empty()).collect();
            (names[0].clone(), keys)
        };
        Self(problems.map(keyed).collect())
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn listed(&self) -> String {
        Vec::from_iter(self.0.iter().map(|it| &*it.0)).join(", ")
    }

    /// The problem of just this name. A column's name goes before another's label or title.
    pub(super) fn named(&self, name: &str) -> Option<usize> {
        let own = key(name);
        let column = self.0.iter().position(|(_, keys)| keys.first() == Some(&own));
        column.or_else(|| self.0.iter().position(|(_, keys)| keys.contains(&own)))
    }

    /// The problems that some words of a name spell, with their places in it. In `sum2`, `sum` does
    /// not count if there is a `sum2`.
    pub(super) fn mentioned(&self, name: &str) -> Vec<(usize, Range<usize>)> {
        let words = words(name);
        let spans = (0..words.len()).flat_map(|first| {
            let start = words[first].start;
            words[first..].iter().map(move |last| start..last.end)
        });
        let all: Vec<_> =
            spans.filter_map(|it| Some((self.named(&name[it.clone()])?, it))).collect();
        let is_within = |own: &Range<usize>| {
            all.iter().any(|(_, it)| it != own && it.start <= own.start && own.end <= it.end)
        };
        all.iter().filter(|(_, own)| !is_within(own)).cloned().collect()
    }

    /// Whether any part of a path spells one of the problems.
    pub(crate) fn occur_in(&self, path: &str) -> bool {
        path.split('/').any(|part| !self.mentioned(part).is_empty())
    }

    /// For a file with these `parts`, of which the first `top` are the same for all files. Those
    /// from there to its `owner`'s are the teacher's, and `own` are the names that its owner gave.
    pub(super) fn target(
        &self,
        parts: &[String],
        top: usize,
        owner: usize,
        own: &[&str],
    ) -> Target {
        if self.count() == 1 {
            return Target::Problem(0);
        }
        let stems = |range: Range<usize>| Vec::from_iter(range.map(|at| stem(parts, at)));
        let (outer, wrappers) = (stems(top.min(owner)..owner), stems(0..top.min(owner)));
        let innermost = &wrappers[wrappers.len().saturating_sub(2)..];
        for (names, least) in [(&outer[..], LEAST_TELLING), (own, 1), (innermost, LEAST_TELLING)] {
            let mut found = Vec::from_iter(names.iter().filter_map(|name| self.named(name)));
            if found.is_empty() {
                let all = names.iter().flat_map(|name| self.mentioned(name));
                found.extend(all.filter(|(_, span)| span.len() >= least).map(|it| it.0));
            }
            found.sort_unstable();
            found.dedup();
            match found[..] {
                [] => {}
                [only] => return Target::Problem(only),
                [one, other, ..] => {
                    let [one, other] = [one, other].map(|at| &self.0[at].0);
                    return Target::Unclear(format!("its name fits both {one} and {other}"));
                }
            }
        }
        Target::Unclear(format!("its name tells none of the problems {}", self.listed()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problem_is_known_by_any_of_its_names_in_any_spelling() {
        let names = [["sum", "A"], ["sum2", "B"], ["two-teams", "Équipes"]];
        let problems = ProblemNames::new(names.into_iter().map(|it| it.map(String::from).into()));
        let target = |own| match problems.target(&[], 0, 0, &[own]) {
            Target::Problem(at) => Some(at),
            _ => None,
        };
        for (name, problem) in [
            ("SUM", Some(0)),
            ("ProblemA", Some(0)),
            ("kim_sum2", Some(1)),
            ("b-1", Some(1)),
            ("TwoTeams final", Some(2)),
            ("equipes", Some(2)),
            ("summary", None),
            ("a_and_b", None),
        ] {
            assert_eq!(target(name), problem, "{name}");
        }
    }
}

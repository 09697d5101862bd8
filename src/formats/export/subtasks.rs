//! A package's scoring as a list, for the judges that number their subtasks.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, bail};

use crate::formats::package::Package;
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

#[derive(Clone, Default)]
pub(super) struct Subtask<'a> {
    pub(super) name: &'a str,
    pub(super) points: f64,
    pub(super) scoring: Scoring,
    /// Places in [`Package::cases`].
    pub(super) cases: Range<usize>,
    /// The earlier subtasks that it depends on, and all of theirs.
    pub(super) needs: BTreeSet<usize>,
}

impl Subtask<'_> {
    /// Its cases, after those of the subtasks among `all` that it needs and that are `taken`.
    pub(super) fn cases_with(&self, all: &[Self], taken: impl Fn(usize) -> bool) -> Vec<usize> {
        let earlier = self.needs.iter().filter(|&&place| taken(place));
        earlier.flat_map(|&place| all[place].cases.clone()).chain(self.cases.clone()).collect()
    }
}

/// A partly right case caps the groups that depend on its own. Where the worst case decides, a
/// judge gets the same score from a copy of that case, but no flat list of subtasks caps a sum.
pub(super) fn ensure_no_capped_sum(package: &Package, judge: &str) -> Result<()> {
    let is_capped = |subtask: &Subtask<'_>| {
        subtask.scoring == Scoring::Sum && subtask.points > 0.0 && !subtask.needs.is_empty()
    };
    match subtasks(package).into_iter().find(is_capped) {
        Some(Subtask { name, .. }) if package.can_give_part() => bail!(
            "a checker or interactor can give part of a case's points, which would cap the sum of \
             the group `{name}`, and {judge} cannot express that; take `depends_on` or \
             `scoring = \"sum\"` from the group, or export to legacy kattis"
        ),
        _ => Ok(()),
    }
}

/// The samples, if there are any, and each group. Without points, all cases are one subtask.
pub(super) fn subtasks(package: &Package) -> Vec<Subtask<'_>> {
    let plain = |name, points, cases| Subtask { name, points, cases, ..Subtask::default() };
    if !package.has_points() {
        return vec![plain("all", 100.0, 0..package.cases().count())];
    }
    let mut list = vec![plain(SAMPLE_GROUP, 0.0, 0..package.samples.len())];
    list.retain(|samples| !samples.cases.is_empty());
    for group in &package.groups {
        let start = list.last().map_or(0, |last| last.cases.end);
        let needs =
            (0..list.len()).filter(|&at| group.depends_on.iter().any(|it| it == list[at].name));
        list.push(Subtask {
            scoring: group.scoring,
            needs: needs.collect(),
            ..plain(&group.name, group.points.unwrap_or(0.0), start..start + group.cases.len())
        });
    }
    list
}

/// For a judge that knows only `min`: each case of a `sum` group is a subtask of its own.
pub(super) fn all_by_minimum(package: &Package) -> Vec<Subtask<'_>> {
    let (mut list, mut places) = (Vec::new(), Vec::<Range<usize>>::new());
    for subtask in subtasks(package) {
        let needs = subtask.needs.iter().flat_map(|&earlier| places[earlier].clone()).collect();
        let (subtask, start) = (Subtask { needs, ..subtask }, list.len());
        match subtask.scoring {
            Scoring::Min => list.push(subtask),
            Scoring::Sum => list.extend(subtask.cases.clone().map(|case| Subtask {
                points: subtask.points / subtask.cases.len() as f64,
                scoring: Scoring::Min,
                cases: case..case + 1,
                ..subtask.clone()
            })),
        }
        places.push(start..list.len());
    }
    list
}

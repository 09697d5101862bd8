//! The groups that come of folders, and the joining of several into one.

use std::path::Path;

use anyhow::{Result, ensure};

use super::settings::{Flags, Scheme};
use crate::files;
use crate::formats::import::importer::Importer;
use crate::formats::import::notes::Change;
use crate::formats::package::{Case, TestGroup};
use crate::problem::groups::Scoring;

pub(super) struct Flat {
    pub(super) path: String,
    pub(super) group: TestGroup,
    pub(super) flags: Flags,
}

/// One group of the `parts` of a folder in which the worst decides. The legacy format has no
/// dependencies, so a part that is a copy of an `earlier` group stands for one.
pub(super) fn joined(
    importer: &mut Importer<'_>,
    rules: Scheme,
    parts: Vec<Flat>,
    earlier: &[Flat],
    path: &str,
) -> Result<Option<Flat>> {
    let points = parts.iter().filter_map(|part| part.group.points).reduce(f64::min);
    let (mut own, mut needs, count) = (Vec::new(), Vec::new(), parts.len());
    for part in parts {
        // `export` tells a checker that gives scores the worth of each copy in its flags.
        let is_original = |it: &&Flat| {
            (rules.checker_scores || it.flags.output == part.flags.output)
                && are_copies(&it.group.cases, &part.group.cases)
        };
        match earlier.iter().find(is_original) {
            Some(original) if needs.len() + 1 < count => needs.push(original.path.clone()),
            _ => own.push(part),
        }
    }
    importer.note_all(
        Change::Changed,
        &format!("{path} depends on the groups that it had copies of"),
        &needs,
    );
    if own.len() > 1 {
        let is_sum = |part: &Flat| part.group.scoring == Scoring::Sum && part.group.cases.len() > 1;
        let is_uneven = rules.checker_scores && own.iter().any(|part| part.group.points != points);
        ensure!(
            points == Some(0.0) || !own.iter().any(is_sum) && !is_uneven,
            importer.unsupported(
                &format!("data/{path}"),
                "a score that is the least of sums, or of unequal scores"
            )
        );
        importer.note(
            Change::Changed,
            format!("the groups in {path} are one, in which the worst case decides"),
        );
    }
    Ok(merged(importer, own, path)?.map(|mut whole| {
        whole.group.points = points;
        whole.group.depends_on.extend(needs);
        whole
    }))
}

fn are_copies(left: &[Case], right: &[Case]) -> bool {
    let same = |left: &Path, right: &Path| {
        left == right
            || matches!((files::read(left), files::read(right)), (Ok(left), Ok(right)) if left == right)
    };
    let alike = |(left, right): (&Case, &Case)| {
        same(&left.input, &right.input) && same(&left.answer, &right.answer)
    };
    left.len() == right.len() && left.iter().zip(right).all(alike)
}

/// All the cases as one group, which has the least of their points.
pub(super) fn merged(
    importer: &mut Importer<'_>,
    flats: Vec<Flat>,
    path: &str,
) -> Result<Option<Flat>> {
    let differ = |in_this: fn(&Flags, &Flags) -> bool| {
        flats.windows(2).any(|pair| in_this(&pair[0].flags, &pair[1].flags))
    };
    ensure!(
        !differ(|left, right| left.output != right.output),
        importer.unsupported(
            &format!("data/{path}"),
            "several flags of the output validator within one subtask"
        )
    );
    if differ(|left, right| left.input != right.input) {
        let change = format!("all inputs in {path} are validated with the flags of its last group");
        importer.note(Change::Changed, change);
    }
    let flats = flats.into_iter().map(|mut flat| {
        if let Some(prefix) = flat.path.get(path.len() + 1..) {
            flat.group
                .cases
                .iter_mut()
                .for_each(|case| case.name = format!("{prefix}/{}", case.name));
        }
        Flat { path: path.into(), ..flat }
    });
    Ok(flats.reduce(|mut all, mut next| {
        all.group.depends_on.append(&mut next.group.depends_on);
        all.group.cases.append(&mut next.group.cases);
        all.group.points =
            all.group.points.zip(next.group.points).map(|(left, right)| left.min(right));
        all.group.scoring = Scoring::Min;
        Flat { flags: next.flags, ..all }
    }))
}

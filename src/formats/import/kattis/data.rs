//! The samples, the groups and the invalid inputs under `data/`.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::flat::{Flat, merged};
use super::folder::{DataFolder, Rejection};
use super::settings::{self, Aggregate, Flags, Inherited, Scheme};
use crate::formats::import::importer::Importer;
use crate::formats::import::notes::Change;
use crate::formats::names::unnumbered;
use crate::formats::package::{Case, TestGroup};
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

const USUAL_MAX_SCORE: f64 = 100.0;
/// The group of the samples that are recipes, since `samples/` holds only files.
const GENERATED_SAMPLES: &str = "generated-samples";

/// Adds the samples and the groups, and gives the flags of each by its name.
pub(super) fn read(importer: &mut Importer<'_>, rules: Scheme) -> Result<Vec<(String, Flags)>> {
    let (root, _) = settings::read(importer, "data", &Inherited::usual(rules))?;
    let [sample, secret] = ["sample", "secret"].map(|path| DataFolder::read(importer, path, &root));
    let (sample, secret) = (sample?, secret?);

    ensure!(
        rules.has_points
            || secret.rejection() == Rejection::OnAnyFailure && !root.forgives
            || secret.is_empty(),
        importer.unsupported("data", "`grader_flags` that accept a solution with a failed test")
    );
    let (mut flags, mut samples, mut scored) = (Vec::new(), Vec::new(), Vec::new());
    let rejection = sample.rejection();
    sample.clone().flatten(importer, Scheme { has_points: false, ..rules }, 0.0, &mut samples)?;
    // They come first for a while, since a group may hold a copy of them.
    let mut flats = Vec::from_iter(merged(importer, samples, "sample")?);
    let has_samples = !flats.is_empty();
    let count = rules.has_points && root.is_legacy && !root.has_flag("ignore_sample");
    if count {
        sample.flatten(importer, rules, 0.0, &mut scored)?;
    }
    secret.flatten(importer, rules, USUAL_MAX_SCORE, &mut flats)?;
    let mut names = vec![("sample".to_owned(), SAMPLE_GROUP.to_owned())];
    if let Some(mut sample) = has_samples.then(|| flats.remove(0)) {
        let is_generated = |case: &Case| importer.recipe_of(case).is_some();
        let (generated, typed): (Vec<_>, _) =
            sample.group.cases.into_iter().partition(is_generated);
        importer.package.samples = typed;
        // Samples earn nothing here, so whatever the checker accepts is wholly right.
        sample.flags.case_points = rules.has_points.then_some(0.0);
        if !generated.is_empty() {
            let points = rules.has_points.then_some(0.0);
            let name = importer
                .add_group(TestGroup { points, ..TestGroup::plain(GENERATED_SAMPLES, generated) });
            let change = format!(
                "generated samples are the group {name}; to keep them as samples, run `bt generate` and import again"
            );
            importer.note(Change::Changed, change);
            flags.push((name.clone(), sample.flags.clone()));
            names.push(("sample".into(), name));
        }
        flags.push((SAMPLE_GROUP.to_owned(), sample.flags));
        if rules.has_points && root.is_legacy {
            add_part_of_samples(importer, &root, rejection, count.then_some(scored), &mut flats)?;
        }
    }
    let wanted = group_names(importer, &flats);
    for (Flat { path, mut group, flags: own }, wanted) in flats.into_iter().zip(wanted) {
        for needed in std::mem::take(&mut group.depends_on) {
            let is_meant =
                |(path, _): &&(String, _)| format!("{path}/").starts_with(&format!("{needed}/"));
            let before = group.depends_on.len();
            group.depends_on.extend(names.iter().filter(is_meant).map(|(_, name)| name.clone()));
            let message = format!("expected an earlier group in `require_pass`, found {needed:?}");
            ensure!(
                group.depends_on.len() > before || !rules.has_points,
                importer.tree.error(&format!("data/{path}"), message)
            );
        }
        let mut seen = HashSet::new();
        group.depends_on.retain(|name| seen.insert(name.clone()));
        group.name = wanted;
        let name = importer.add_group(group);
        flags.push((name.clone(), own));
        names.push((path, name));
    }
    importer.group_folders = names;
    for file in ["data/invalid_input", "data/invalid_inputs", "data/bad"]
        .iter()
        .flat_map(|folder| importer.tree.below(folder))
    {
        if file.ends_with(".in") {
            importer.add_invalid(file, file.splitn(3, '/').last().unwrap_or(file).into());
        }
    }
    Ok(flags)
}

/// In the legacy format, the samples are a part of the score like `secret`, unless they are
/// ignored. `scored` are then their groups, and `flats` those of `secret`.
fn add_part_of_samples(
    importer: &mut Importer<'_>,
    root: &Inherited,
    rejection: Rejection,
    scored: Option<Vec<Flat>>,
    flats: &mut Vec<Flat>,
) -> Result<()> {
    let total = |flats: &[Flat]| flats.iter().filter_map(|flat| flat.group.points).sum::<f64>();
    let is_all_or_nothing =
        |flats: &[Flat]| matches!(flats, [only] if only.group.scoring == Scoring::Min);
    let aggregate = scored.as_ref().and(root.aggregate()).unwrap_or(Aggregate::Sum);
    let mut scored = scored.unwrap_or_default();
    let is_least =
        aggregate == Aggregate::Min && is_all_or_nothing(&scored) && is_all_or_nothing(flats);
    let is_carried = match aggregate {
        Aggregate::Sum => !root.stops || rejection != Rejection::Otherwise,
        Aggregate::Min => is_least && total(&scored) >= total(flats),
        Aggregate::Max => total(&scored) == 0.0,
        Aggregate::Mean => false,
    };
    ensure!(
        is_carried,
        importer.unsupported("data", "a score that depends on the samples in this way")
            .help("add `ignore_sample` to the `grader_flags` of data/testdata.yaml, if they are not meant to count")
    );
    if is_least || root.stops && rejection == Rejection::OnAnyFailure {
        flats.iter_mut().for_each(|flat| flat.group.depends_on.push("sample".into()));
    }
    if aggregate == Aggregate::Sum && total(&scored) > 0.0 {
        let change = "the samples earn points in the package, so they are also cases of a group";
        importer.note(Change::Changed, change);
        // `sample` stays the name of all samples, which earn nothing.
        let rename = |path: &mut String| path.insert("sample".len(), 's');
        for flat in &mut scored {
            rename(&mut flat.path);
            let needed = flat.group.depends_on.iter_mut();
            needed.filter(|it| it.starts_with("sample/")).for_each(rename);
        }
        flats.splice(..0, scored);
    }
    Ok(())
}

/// Their folders' names, without the numbers by which `export` keeps their order.
fn group_names(importer: &Importer<'_>, flats: &[Flat]) -> Vec<String> {
    let folders: Vec<_> =
        flats.iter().map(|flat| flat.path.strip_prefix("secret/").unwrap_or(&flat.path)).collect();
    let names = unnumbered(&folders).filter(|_| importer.is_export).unwrap_or(folders);
    names.into_iter().map(Into::into).collect()
}

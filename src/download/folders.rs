//! The layout that nothing states: a folder, a zip or a file for each student.

use std::collections::{BTreeMap, BTreeSet};

use super::listing::Lister;
use super::{Found, ProblemNames, Student, is_zip, key, parts, stem};
use crate::files::pairs::has_extension;

/// Beside students' folders, a file of such a kind is the teacher's own.
const NOTES: [&str; 8] = ["txt", "md", "csv", "xlsx", "json", "yaml", "toml", "html"];

const VERSIONS: [&str; 4] = ["v", "version", "attempt", "try"];

/// The folders that only wrap the download, as the first parts of every name.
#[derive(Clone, Copy)]
pub(super) struct Top(pub(super) usize);

/// Goes down while there is one folder, and no source beside it.
pub(super) fn wrappers(files: &[Found], is_source: impl Fn(&Found) -> bool) -> Top {
    let mut all: Vec<_> =
        files.iter().map(|file| (file.parts(), is_source(file), file.given)).collect();
    for depth in 0.. {
        let (loose, inner): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.0.len() <= depth + 1);
        let sources = loose.iter().filter(|it| it.1).count();
        if inner.is_empty() {
            // The one folder around one program is its student's.
            let is_own = sources == 1 && loose.iter().all(|it| it.2 < depth);
            return Top(depth - usize::from(is_own));
        }
        if sources > 0 || inner.iter().any(|it| it.0[depth] != inner[0].0[depth]) {
            // So is the one around `v1` and `v2`.
            let is_version =
                |name: &str| VERSIONS.contains(&key(name).trim_end_matches(char::is_numeric));
            let is_own = depth > 0 && inner.iter().all(|it| is_version(&it.0[depth]));
            return Top(depth - usize::from(is_own));
        }
        all = inner;
    }
    unreachable!("names end")
}

pub(super) fn apply(
    lister: &mut Lister<'_>,
    Top(top): Top,
    problems: &ProblemNames,
    is_source: impl Fn(&Found) -> bool,
) {
    let arguments: BTreeSet<_> =
        lister.files.iter().map(|it| it.parts()[..it.given].to_vec()).collect();
    let sections = sections(&lister.files, top, problems, &is_source);
    // The teacher's folders for the problems come before the students'.
    let owner_in = |parts: &[String], given: usize| {
        let is_teachers = |at: usize| {
            let name = stem(parts, at);
            let is_download =
                at < given && arguments.len() <= problems.count() && problems.count() > 1;
            problems.named(name).is_some()
                || is_download && !problems.mentioned(name).is_empty()
                || at == top && sections.contains(&parts[at])
        };
        (top..parts.len()).find(|&at| at + 1 == parts.len() || !is_teachers(at))
    };
    let is_folder = |parts: &[String], at: usize| at + 1 < parts.len() && !is_zip(&parts[at]);

    let mut kinds = BTreeMap::<_, [BTreeSet<_>; 2]>::new();
    for file in &lister.files {
        let parts = file.parts();
        if let Some(at) = owner_in(&parts, file.given) {
            let own = kinds.entry(parts[..at].to_vec()).or_default();
            own[usize::from(is_folder(&parts, at))].insert(parts[at].clone());
        }
    }
    let has_folders = |above: &[String]| {
        kinds.get(above).is_some_and(|[files, folders]| folders.len() >= files.len())
    };
    for file in &mut lister.files {
        let parts = file.parts();
        let owner = owner_in(&parts, file.given);
        let at = owner.unwrap_or(parts.len());
        let first_own = at + usize::from(is_folder(&parts, at));
        let own = Vec::from_iter((first_own..parts.len()).map(|at| stem(&parts, at)));
        file.target = problems.target(&parts, top, at, &own);
        let is_work = |&at: &usize| {
            let is_note = NOTES.iter().any(|extension| has_extension(&file.name, extension));
            let is_teachers = has_folders(&parts[..at]) || key(stem(&parts, at)) == "readme";
            at + 1 < parts.len() || !is_note || !is_teachers
        };
        let Some(at) = owner.filter(is_work) else { continue };
        let mut name = stem(&parts, at).to_owned();
        if problems.count() > 1 && !is_folder(&parts, at) {
            name = without_problem(&name, problems);
        }
        // As in `ana/sum.cpp`, where Ana is the only student.
        let name = Some(name).filter(|it| !it.is_empty()).or_else(|| parts[..at].last().cloned());
        file.student = name.map(|name| Student { name, id: None });
    }
    for folder in &lister.folders {
        // A student may have handed in an empty folder.
        if let Some((name, above)) = parts(folder).split_last()
            && has_folders(above)
            && !is_zip(name)
            && problems.named(name).is_none()
            && !kinds.contains_key(&[above, std::slice::from_ref(name)].concat())
        {
            lister.students.insert(Student { name: name.clone(), id: None });
        }
    }
}

/// The folders at the top, if they are those of a class's sections: each holds only folders with
/// programs, of names that no other has and that are neither problems' nor versions'.
fn sections(
    files: &[Found],
    top: usize,
    problems: &ProblemNames,
    is_source: impl Fn(&Found) -> bool,
) -> BTreeSet<String> {
    let mut inside = BTreeMap::<_, BTreeSet<_>>::new();
    for parts in files
        .iter()
        .filter(|file| is_source(file))
        .map(Found::parts)
        .filter(|it| it.len() > top + 1)
    {
        if parts.len() == top + 2
            || !problems.mentioned(&parts[top + 1]).iter().all(|it| it.1.len() < 2)
            || problems.named(&parts[top + 1]).is_some()
        {
            return BTreeSet::new();
        }
        inside.entry(parts[top].clone()).or_default().insert(parts[top + 1].clone());
    }
    let (all, count) = (
        BTreeSet::from_iter(inside.values().flatten()),
        inside.values().map(BTreeSet::len).sum::<usize>(),
    );
    let is_varied = |names: &BTreeSet<String>| {
        BTreeSet::from_iter(names.iter().map(|it| key(it).replace(char::is_numeric, ""))).len() > 1
    };
    let are_sections = all.len() == count && inside.values().all(is_varied);
    inside.into_keys().filter(|_| are_sections).collect()
}

/// `ana` of `ana_sum`.
fn without_problem(name: &str, problems: &ProblemNames) -> String {
    let Some((_, span)) = problems.mentioned(name).pop() else { return name.into() };
    let sides = [&name[..span.start], &name[span.end..]];
    let mut sides = sides.into_iter().map(|it| it.trim_matches(|it: char| !it.is_alphanumeric()));
    // What follows both is an attempt, as in `ana_sum_2`.
    sides.find(|side| !side.is_empty()).unwrap_or_default().into()
}

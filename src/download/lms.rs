//! The names that Moodle and Canvas give the files of an assignment.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::folders::Top;
use super::listing::Lister;
use super::{Found, Layout, ProblemNames, Student, Target, is_zip, stem};
use crate::files::{self, io_error};

/// What Canvas calls a student in anonymous grading.
const BLIND: &str = "anon";

/// A larger file is no part of a program.
const MOST_COPIED_BYTES: u64 = 16 << 20;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+_?(?<own>.*)$")
        .expect("it is well formed")
});
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let owner =
        r"(?<name>[^. ]+?)(?:_LATE|_late)?_(?<id>\d+)|anon(?:_LATE)?_(?<blind>[A-Za-z0-9]+)";
    Regex::new(&format!(r"^(?:{owner})_(?:(?<file>\d+)_(?<own>.+)|(?:text|link)\.html)$"))
        .expect("it is well formed")
});

/// What one part of a name says.
struct Label {
    /// Which part it is.
    at: usize,
    student: Student,
    attempt: Option<String>,
    /// The name that the student gave the file, if the label stands before it.
    own: String,
}

/// The outermost label counts, since students choose the inner names.
fn label(layout: Layout, parts: &[String], top: usize, problems: &ProblemNames) -> Option<Label> {
    let (form, first) = match layout {
        Layout::Moodle => (&MOODLE, 0),
        _ => (&CANVAS, top.saturating_sub(1)),
    };
    // Canvas's names are plain enough to come about by chance, so only the teacher's folders may hold them.
    let is_teachers =
        |at: usize| at < top || is_zip(&parts[at]) || !problems.mentioned(&parts[at]).is_empty();
    let places = (first..parts.len()).take_while(|&at| {
        layout == Layout::Moodle || at == first || at <= top + 1 && is_teachers(at - 1)
    });
    places.into_iter().find_map(|at| {
        let found = form.captures(&parts[at])?;
        let text = |name| found.name(name).map(|it| it.as_str().to_owned());
        let student = Student {
            name: text("name").unwrap_or(BLIND.into()),
            id: text("id").or(text("blind")),
        };
        // Canvas makes no folders.
        (layout == Layout::Moodle || at + 1 == parts.len() || is_zip(&parts[at])).then(|| Label {
            at,
            student,
            attempt: text("file"),
            own: text("own").unwrap_or_default(),
        })
    })
}

/// `None` unless the students that one of them names are as many as all else at the top.
pub(super) fn apply(
    lister: &mut Lister<'_>,
    Top(top): Top,
    problems: &ProblemNames,
) -> Result<Option<Layout>> {
    let names = Vec::from_iter(lister.files.iter().map(Found::parts));
    let labelled = [Layout::Moodle, Layout::Canvas].into_iter().find_map(|layout| {
        let labels = Vec::from_iter(names.iter().map(|parts| label(layout, parts, top, problems)));
        let mut entries = HashMap::<_, bool>::new();
        for (parts, label) in names.iter().zip(&labels).filter(|it| it.0.len() > top) {
            *entries.entry(&parts[top]).or_default() |= label.is_some();
        }
        let students = BTreeSet::from_iter(labels.iter().flatten().map(|it| &it.student));
        let others = entries.values().filter(|&&it| !it).count();
        // In `cs101_2024_17_ana.py`, the start is no student's name.
        let is_prefix = layout == Layout::Canvas
            && entries.len() > 1
            && students.iter().all(|it| {
                it.name != BLIND && Some(&it.name) == students.first().map(|it| &it.name)
            });
        (students.len() >= others.max(1) && !is_prefix).then_some((layout, labels))
    });
    let Some((layout, labels)) = labelled else { return Ok(None) };
    let holders = Vec::from_iter(
        names
            .iter()
            .zip(&labels)
            .map(|(parts, label)| &parts[..label.as_ref().map_or(0, |it| it.at)]),
    );
    let mut loose = BTreeMap::<_, Vec<_>>::new();
    for (number, (parts, label)) in names.iter().zip(labels).enumerate() {
        let file = &mut lister.files[number];
        let Some(Label { at, student, attempt, own }) = label else {
            file.target = problems.target(parts, top, parts.len(), &[]);
            continue;
        };
        let own_stem = own.rsplit_once('.').map_or(&*own, |it| it.0);
        let inner = (at + 1..parts.len()).map(|at| stem(parts, at));
        file.target =
            problems.target(parts, top, at, &Vec::from_iter([own_stem].into_iter().chain(inner)));
        if at + 1 == parts.len() && !["", ".", ".."].contains(&&*own) {
            loose.entry((&parts[..at], student.clone())).or_default().push((number, own));
        }
        (file.student, file.attempt) = (Some(student), attempt);
    }
    for own in loose.into_values().filter(|own| own.len() > 1) {
        restore_names(lister, own)?;
    }
    if layout == Layout::Moodle {
        // A folder may be empty.
        let folders =
            lister.folders.iter().filter_map(|it| label(layout, &super::parts(it), top, problems));
        let mut absent = BTreeSet::from_iter(folders.map(|it| it.student.name));
        lister.files.iter().flat_map(|it| &it.student).for_each(|it| _ = absent.remove(&it.name));
        lister.students.extend(absent.into_iter().map(|name| Student { name, id: None }));
        keep_ids_of_namesakes(&mut lister.files, holders);
    }
    Ok(Some(layout))
}

/// Moodle numbers a student anew in each assignment, so the number only tells namesakes apart.
/// Those are two of one name in one of the `holders`, or with files for one problem.
fn keep_ids_of_namesakes(files: &mut [Found], holders: Vec<&[String]>) {
    let mut ids = HashMap::<_, BTreeSet<_>>::new();
    for (file, holder) in files.iter().zip(holders) {
        let Some(Student { name, id }) = file.student.clone() else { continue };
        let problem =
            if let Target::Problem(number) = file.target { Some(Err(number)) } else { None };
        for place in problem.into_iter().chain([Ok(holder)]) {
            ids.entry((place, name.clone())).or_default().insert(id.clone());
        }
    }
    let shared = BTreeSet::from_iter(ids.into_iter().filter(|it| it.1.len() > 1).map(|it| it.0.1));
    for student in files.iter_mut().flat_map(|file| &mut file.student) {
        student.id.take_if(|_| !shared.contains(&student.name));
    }
}

/// The files of one program find each other only by the names that their student gave them.
fn restore_names(lister: &mut Lister<'_>, own: Vec<(usize, String)>) -> Result<()> {
    let folder = lister.new_folder()?;
    files::create_folder(&folder)?;
    for (number, name) in own {
        let (file, copy) = (&mut lister.files[number], folder.join(name));
        let is_small =
            file.path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_COPIED_BYTES);
        if is_small && !copy.exists() {
            fs::copy(&file.path, &copy).map_err(|error| io_error("read", &file.name, &error))?;
            file.path = copy;
        }
    }
    Ok(())
}

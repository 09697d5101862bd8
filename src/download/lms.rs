//! The names that Moodle and Canvas give the files of an assignment.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::folders::Top;
use super::listing::Lister;
use super::{Layout, ProblemNames, Student, is_zip, stem};
use crate::files::{self, io_error};

/// A larger file is no part of a program.
const MOST_COPIED_BYTES: u64 = 16 << 20;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+_?(?<own>.*)$")
        .expect("it is well formed")
});
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?<name>[^_. ]+)(?:_LATE|_late)?_(?<id>\d+|[A-Za-z0-9]{5})";
    Regex::new(&format!(r"^{name}_(?:(?<file>\d+)_(?<own>.+)|(?:text|link)\.html)$"))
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
        let student = Student { name: text("name")?, id: text("id") };
        let is_number = student.id.iter().all(|id| id.bytes().all(|it| it.is_ascii_digit()));
        (is_number || student.name == "anon").then(|| Label {
            at,
            student,
            attempt: text("file"),
            own: text("own").unwrap_or_default(),
        })
    })
}

/// `None` unless most of what lies at the top has the labels of one of them.
pub(super) fn apply(
    lister: &mut Lister<'_>,
    Top(top): Top,
    problems: &ProblemNames,
) -> Result<Option<Layout>> {
    let names = Vec::from_iter(lister.files.iter().map(super::Found::parts));
    let labelled = [Layout::Moodle, Layout::Canvas].into_iter().find_map(|layout| {
        let labels = Vec::from_iter(names.iter().map(|parts| label(layout, parts, top, problems)));
        let mut entries = HashMap::<_, bool>::new();
        for (parts, label) in names.iter().zip(&labels).filter(|it| it.0.len() > top) {
            *entries.entry(&parts[top]).or_default() |= label.is_some();
        }
        (2 * entries.values().filter(|&&it| it).count() > entries.len()).then_some((layout, labels))
    });
    let Some((layout, mut labels)) = labelled else { return Ok(None) };
    if layout == Layout::Moodle {
        keep_ids_of_namesakes(&names, &mut labels);
    }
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
    Ok(Some(layout))
}

/// Moodle numbers a student anew in each assignment, so the number only tells namesakes apart.
fn keep_ids_of_namesakes(names: &[Vec<String>], labels: &mut [Option<Label>]) {
    let mut ids = HashMap::<_, BTreeSet<_>>::new();
    for (parts, label) in names.iter().zip(&*labels) {
        if let Some(Label { at, student, .. }) = label {
            ids.entry((&parts[..*at], student.name.clone()))
                .or_default()
                .insert(student.id.clone());
        }
    }
    let shared = BTreeSet::from_iter(ids.into_iter().filter(|it| it.1.len() > 1).map(|it| it.0.1));
    for label in labels.iter_mut().flatten() {
        label.student.id.take_if(|_| !shared.contains(&label.student.name));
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

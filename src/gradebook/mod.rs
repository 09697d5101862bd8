//! The scores of a class: a row for each student, and a column for each problem.

mod roster;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Serialize;

use crate::diagnostic::counted;
use crate::download::{Layout, Student, key};
use crate::files::natural_order;
use crate::judge::results::{Results, Submission, Verdict};
use crate::judge::submissions::Skipped;
use roster::Place;
pub(crate) use roster::Roster;

/// How many files a note or a warning names.
const NAMED: usize = 10;

/// So many programs of unlike names in one folder may be those of a whole section.
const CROWD: usize = 3;

/// Which of a student's attempts at a problem counts.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Counting {
    #[default]
    Best,
    Last,
}

#[derive(Serialize)]
pub(crate) struct Gradebook<'r> {
    pub(crate) problems: Vec<&'r str>,
    /// Those of the roster in its order, and then the others by name.
    pub(crate) students: Vec<Row<'r>>,
    #[serde(skip)]
    pub(crate) has_baseline: bool,
    /// About the files that count for nobody.
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct Row<'r> {
    /// No other row has it.
    pub(crate) student: String,
    /// From the roster.
    pub(crate) id: Option<String>,
    /// For each problem. A judge error leaves a score unknown, and the total with it.
    pub(crate) scores: Vec<Option<f64>>,
    pub(crate) total: Option<f64>,
    pub(crate) total_before: Option<f64>,
    pub(crate) notes: Vec<String>,
    /// For each problem: the path of the attempt that counts.
    pub(crate) counted: Vec<Option<&'r str>>,
    /// For each problem: all attempts.
    #[serde(skip)]
    pub(crate) attempts: Vec<Vec<&'r Submission>>,
    #[serde(skip)]
    skipped: Vec<&'r Skipped>,
    #[serde(skip)]
    has_namesake: bool,
}

fn named<'a>(paths: impl ExactSizeIterator<Item = impl AsRef<str> + 'a>) -> String {
    let more =
        paths.len().checked_sub(NAMED).filter(|&it| it > 0).map(|it| format!("and {it} more"));
    Vec::from_iter(paths.take(NAMED).map(|it| it.as_ref().to_owned()).chain(more)).join("; ")
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl<'r> Gradebook<'r> {
    pub(crate) fn new(all: &'r [Results], roster: Option<&Roster>, counting: Counting) -> Self {
        let submissions = || all.iter().flat_map(|it| &it.submissions);
        let skipped = || all.iter().flat_map(|it| &it.skipped);
        let owners = submissions().map(|it| &it.student).chain(skipped().map(|it| &it.student));
        let mut owners =
            Vec::from_iter(owners.flatten().chain(all.iter().flat_map(|it| &it.absent)));
        owners.sort_by_cached_key(|it| (key(&it.name), *it));
        owners.dedup();
        owners.sort_by(|left, right| {
            natural_order(key(&left.name).as_ref(), key(&right.name).as_ref())
        });

        let (mut students, row_of) = rows(&owners, roster);
        students.iter_mut().for_each(|row| row.attempts = vec![Vec::new(); all.len()]);
        let mut unowned = Vec::new();
        for (problem, results) in all.iter().enumerate() {
            for submission in &results.submissions {
                match &submission.student {
                    Some(student) => students[row_of[student]].attempts[problem].push(submission),
                    None => unowned.push(&submission.path),
                }
            }
        }
        for file in skipped() {
            file.student.iter().for_each(|student| students[row_of[student]].skipped.push(file));
        }
        let problems = Vec::from_iter(all.iter().map(Results::column));
        let mut unordered = Vec::new();
        students.iter_mut().for_each(|row| row.fill(&problems, counting, &mut unordered));

        let is_moodle = all.iter().any(|it| it.layout == Some(Layout::Moodle));
        let mut crowded = Vec::new();
        for row in &mut students {
            let has_some = |is_empty| row.attempts.iter().any(|it| it.is_empty() == is_empty);
            if is_moodle && row.has_namesake && has_some(true) && has_some(false) {
                row.notes.push(
                    "a namesake's row may have the rest, as Moodle numbers each assignment anew"
                        .into(),
                );
            }
            let is_crowd =
                |it: &&Vec<_>| all[0].layout.is_none() && it.len() >= CROWD && latest(it).is_none();
            crowded.extend(row.attempts.iter().filter(is_crowd).flatten().map(|it| &it.path));
        }

        let lost = skipped().filter(|it| it.lost).map(|it| format!("{}: {}", it.path, it.reason));
        let lost = Vec::from_iter(lost);
        let warnings = [
            (
                crowded.len(),
                named(crowded.iter()),
                "count as the attempts of their folder's student; if they are several students', give --pattern",
            ),
            (
                lost.len(),
                named(lost.iter()),
                "could not be graded; rename or repair them, or give --pattern",
            ),
            (
                unowned.len(),
                named(unowned.iter()),
                "count for nobody, as their names tell no student; give --pattern",
            ),
            (
                unordered.len(),
                named(unordered.iter()),
                "are in no known order, so the best counts; give --pattern with {attempt}",
            ),
        ];
        let warnings = warnings.into_iter().filter(|it| it.0 > 0);
        let warnings = warnings.map(|(count, names, what)| {
            format!("these {what} ({}): {names}", counted(count, "file"))
        });
        Self { problems, students, has_baseline: false, warnings: warnings.collect() }
    }

    pub(crate) fn compare(&mut self, before: &Gradebook<'_>) {
        let mut totals: HashMap<_, _> =
            before.students.iter().map(|row| (&row.student, row.total)).collect();
        for row in &mut self.students {
            row.total_before = totals.remove(&row.student).flatten();
        }
        // One who has lost all points with the last file must not go unnoticed.
        let gone = before
            .students
            .iter()
            .filter(|row| totals.get(&row.student).is_some_and(|it| *it > Some(0.0)));
        for Row { student, total, .. } in gone {
            let attempts = vec![Vec::new(); self.problems.len()];
            let mut row =
                Row { student: student.clone(), total_before: *total, attempts, ..Row::default() };
            row.fill(&self.problems, Counting::Best, &mut Vec::new());
            self.students.push(Row { notes: vec!["only in the baseline".into()], ..row });
        }
        self.has_baseline = true;
    }

    /// A student whom the baseline lacks had no points.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Row<'r>> + Clone {
        let has_changed = |row: &&Row| row.total != row.total_before.or(Some(0.0));
        self.students.iter().filter(|_| self.has_baseline).filter(has_changed)
    }
}

/// The empty rows, and that of each owner.
fn rows<'r, 'o>(
    owners: &[&'o Student],
    roster: Option<&Roster>,
) -> (Vec<Row<'r>>, HashMap<&'o Student, usize>) {
    let listed = roster.iter().flat_map(|it| &it.students);
    let mut rows = Vec::from_iter(listed.map(|it| Row {
        student: it.name.clone(),
        id: it.id.clone(),
        ..Row::default()
    }));
    let (mut ids, mut row_of) =
        (Vec::from_iter(rows.iter().map(|it| it.id.clone())), HashMap::new());
    let mut places = roster.into_iter().flat_map(|it| it.places(owners));
    for &owner in owners {
        let Place { row, note } = places.next().unwrap_or(Place { row: None, note: None });
        let row = row.unwrap_or_else(|| {
            rows.push(Row { student: owner.name.clone(), ..Row::default() });
            ids.push(owner.id.clone());
            rows.len() - 1
        });
        rows[row].notes.extend(note);
        row_of.insert(owner, row);
    }
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    rows.iter()
        .enumerate()
        .for_each(|(at, row)| namesakes.entry(row.student.clone()).or_default().push(at));
    for alike in namesakes.into_values().filter(|alike| alike.len() > 1) {
        for (&at, number) in alike.iter().zip(1..) {
            let own = ids[at]
                .clone()
                .filter(|_| alike.iter().filter(|&&it| ids[it] == ids[at]).count() == 1);
            rows[at].has_namesake = true;
            rows[at].student += &format!(" ({})", own.unwrap_or(format!("#{number}")));
        }
    }
    (rows, row_of)
}

impl<'r> Row<'r> {
    fn fill(&mut self, problems: &[&str], counting: Counting, unordered: &mut Vec<&'r str>) {
        for (problem, attempts) in problems.iter().zip(&self.attempts) {
            let about = if problems.len() > 1 { format!("{problem}: ") } else { String::new() };
            let latest = (counting == Counting::Last).then(|| latest(attempts));
            if let Some(None) = latest {
                unordered.extend(attempts.iter().map(|it| &*it.path));
                let names = named(attempts.iter().map(|it| file_name(&it.path)));
                self.notes.push(format!(
                    "{about}nothing tells which is the last, so the best counts ({names})"
                ));
            }
            let candidates = latest.flatten().unwrap_or_else(|| attempts.clone());
            // Of equals, one that at least compiles is the one to show.
            let rank =
                |it: &Submission| (it.score, it.verdict == Verdict::Ac, it.verdict != Verdict::Ce);
            let best = candidates
                .iter()
                .max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
            let unjudged = candidates.iter().find(|it| it.verdict == Verdict::Je);
            let unjudged = unjudged.filter(|_| best.is_none_or(|it| it.verdict != Verdict::Ac));
            let counted = unjudged.or(best);
            self.notes.extend(counted.and_then(|it| match it.verdict {
                Verdict::Je => Some(format!(
                    "{about}{} was not judged, for a judge error",
                    file_name(&it.path)
                )),
                Verdict::Ce => Some(format!("{about}{} does not compile", file_name(&it.path))),
                _ => None,
            }));
            self.scores.push(unjudged.is_none().then(|| best.map_or(0.0, |it| it.score)));
            self.counted.push(counted.map(|it| &*it.path));
        }
        self.total = self
            .scores
            .iter()
            .copied()
            .sum::<Option<f64>>()
            .map(|sum| (sum * 1e6).round() / 1e6 + 0.0);
        let lacks_one = self.attempts.iter().any(Vec::is_empty);
        let missed = Vec::from_iter(self.skipped.iter().filter(|file| file.lost || lacks_one));
        if !missed.is_empty() {
            let files =
                missed.iter().map(|file| format!("{}: {}", file_name(&file.path), file.reason));
            self.notes.push(format!("not graded: {}", named(files)));
        } else if self.attempts.iter().all(Vec::is_empty) {
            self.notes.push("handed in nothing".into());
        }
    }
}

/// The programs of the last attempt, if the download or the numbers in the names tell which that is.
fn latest<'r>(attempts: &[&'r Submission]) -> Option<Vec<&'r Submission>> {
    let form = |it: &Submission| {
        let stem = Path::new(&it.path).with_extension("");
        stem.to_string_lossy().replace(|symbol: char| !symbol.is_alphabetic(), "")
    };
    let are_stated = attempts.iter().all(|it| it.attempt.is_some());
    let order = |it: &'r Submission| match &it.attempt {
        Some(attempt) if are_stated => attempt.clone(),
        _ => {
            let numbers = it.path.split(|symbol: char| !symbol.is_ascii_digit());
            Vec::from_iter(numbers.filter(|it| !it.is_empty())).join(".")
        }
    };
    let Some(last) =
        attempts.iter().map(|it| order(it)).max_by(|a, b| natural_order(a.as_ref(), b.as_ref()))
    else {
        return Some(Vec::new());
    };
    let latest = Vec::from_iter(attempts.iter().copied().filter(|it| order(it) == last));
    (are_stated || latest.len() == 1 && attempts.iter().all(|it| form(it) == form(attempts[0])))
        .then_some(latest)
}

//! A page for each student, with that student's work alone.
//!
//! Of a case that is not revealed, a page has only the verdict. Even a message may quote the answer,
//! or the input by way of the program's standard error.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::html::{safe_difference, safe_excerpt};
use super::safe_lines;
use crate::cache::stamps::Stamped;
use crate::diagnostic::Diagnostic;
use crate::files::io_error;
use crate::files::publish::{OutputKind, OutputPath, resolved};
use crate::gradebook::{Gradebook, Row};
use crate::judge::excerpt::Excerpt;
use crate::judge::results::{Results, Run, Submission, Verdict};
use crate::report::page::Page;
use crate::report::terminal::safe;

const PAGE: Page = Page {
    style: concat!(include_str!("../html/failure.css"), include_str!("feedback.css")),
    body: include_str!("feedback.html"),
    script: concat!(include_str!("../html/failure.js"), include_str!("feedback.js")),
};

/// Of a student's name, for that of a file.
const NAME_BYTES: usize = 150;

/// Which failing inputs a student sees. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd, clap::ValueEnum)]
pub(crate) enum Reveal {
    /// The samples
    Samples,
    /// Also what --shrink makes of a secret case
    Shrunk,
    /// Also the first failing case of each submission
    First,
    /// Every failing case
    All,
}

pub(crate) struct FeedbackFolder<'a>(OutputPath<'a>);

impl<'a> FeedbackFolder<'a> {
    /// It replaces only pages that it wrote, and that nobody has edited.
    pub(crate) fn prepare(given: &'a Path) -> Result<Self> {
        let (real, shape) = (resolved(given)?, OutputKind::Package);
        let place = OutputPath { given, real, shape, command: "grade", force: Some(true) };
        let refused = |error| Diagnostic::of_error(given, error);
        place.check(&Stamped::at(&place)).map_err(refused).map_err(|refusal| {
            let message = "expected a new folder or one of untouched feedback pages, found this";
            Diagnostic::new(refusal.path, message).help("move it away, or name another folder")
        })?;
        Ok(Self(place))
    }

    pub(crate) fn write(
        &self,
        all: &[Results],
        book: &Gradebook<'_>,
        reveal: Reveal,
    ) -> Result<()> {
        self.0.publish(&Stamped::at(&self.0), |folder| {
            let mut taken = HashSet::new();
            book.students.iter().try_for_each(|row| {
                let (name, data) = (file_name(&row.student, &mut taken), page(all, row, reveal));
                let write = || {
                    let mut file = BufWriter::new(File::create_new(folder.join(&name))?);
                    PAGE.write(&mut file, &data).and_then(|()| file.flush())
                };
                write().map_err(|error| io_error("write", &self.0.given.join(&name), &error))
            })
        })
    }
}

/// One that every system takes, and that differs from those `taken` in more than case.
fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let stem =
        student.replace(|symbol: char| !symbol.is_alphanumeric() && !" ()-".contains(symbol), "_");
    let stem = stem[..stem.floor_char_boundary(NAME_BYTES)].trim().trim_start_matches('-');
    let names = (1..).map(|number| match number {
        1 if !stem.is_empty() => format!("{stem}.html"),
        _ => format!("{stem}_{number}.html"),
    });
    names.into_iter().find(|name| taken.insert(name.to_lowercase())).expect("numbers do not end")
}

fn page(all: &[Results], row: &Row<'_>, reveal: Reveal) -> Value {
    let problem = |(at, results): (usize, &Results)| {
        let attempt =
            |it: &&Submission| attempt(results, it, row.counted[at] == Some(&it.path), reveal);
        json!({
            "name": safe(results.title.as_deref().unwrap_or(results.column())),
            "score": row.scores[at],
            "attempts": Vec::from_iter(row.attempts[at].iter().map(attempt)),
        })
    };
    json!({
        "student": safe(&row.student),
        "total": row.total,
        "notes": Vec::from_iter(row.notes.iter().map(|note| safe(note))),
        "problems": Vec::from_iter(all.iter().enumerate().map(problem)),
    })
}

fn attempt(results: &Results, own: &Submission, counts: bool, reveal: Reveal) -> Value {
    let failure = |title: String, input: Option<&Excerpt>, run: &Run| {
        json!({
            "title": title, "verdict": run.verdict, "message": run.message.as_deref().map(safe_lines),
            "input": input.map(safe_excerpt), "difference": safe_difference(run),
        })
    };
    // A judge error's message is the jury's own.
    let failures = own.failures().filter(|(_, run)| run.verdict != Verdict::Je).enumerate();
    let failures = failures.filter_map(|(number, (at, run))| {
        let case = results.cases.get(at)?;
        let is_shown =
            case.public || reveal == Reveal::All || reveal == Reveal::First && number == 0;
        is_shown.then(|| failure(format!("case {}", at + 1), case.input.as_ref(), run))
    });
    let shrunk = own.shrunk.iter().filter(|_| reveal >= Reveal::Shrunk);
    let shrunk = shrunk.map(|it| failure("a small input".into(), Some(&it.input), &it.run));
    let verdicts = (0..results.cases.len()).map(|at| Some(own.runs.get(at)?.as_ref()?.verdict));
    json!({
        "name": safe(own.path.rsplit('/').next().unwrap_or_default()),
        "counts": counts,
        "verdict": own.verdict,
        "score": own.score,
        "groups": Vec::from_iter(own.groups.iter().map(|it| (safe(&it.name), it.score, it.points))),
        "compiler": own.message.as_deref().filter(|_| own.verdict == Verdict::Ce).map(safe_lines),
        "verdicts": Vec::from_iter(verdicts),
        "failures": Vec::from_iter(failures.chain(shrunk)),
        "source": own.source.as_deref().map(safe_lines),
    })
}

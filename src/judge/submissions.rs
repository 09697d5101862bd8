//! Finds the submissions among files and folders.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::own_solutions::is_program;
use super::pinned::Pinned;
use super::submission_parts;
use crate::diagnostic::{counted, stored_path};
use crate::download::{Download, Found, Student, Target};
use crate::files::Digest;
use crate::roles::{absolute, gather_among};
use crate::run::{Grader, Language, Languages, Source, is_header};
use crate::workers::Workers;

/// Far above any judge's limit, and small enough for a stray video not to be read.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// How much of a source the reports show.
const SHOWN_BYTES: u64 = 16 << 10;

/// Under which name a submission came, and from whom.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Handin {
    pub(crate) name: String,
    pub(crate) student: Option<Student>,
    pub(crate) attempt: Option<String>,
}

impl Handin {
    pub(super) fn of(Found { name, student, attempt, .. }: &Found) -> Self {
        Self { name: stored_path(name), student: student.clone(), attempt: attempt.clone() }
    }
}

pub(crate) struct SubmissionFile<'a> {
    pub(crate) handin: Handin,
    pub(crate) file: Pinned,
    /// The other files of a submission of several, by their absolute paths.
    pub(crate) parts: Vec<Pinned>,
    pub(crate) language: &'a Language,
}

impl<'a> SubmissionFile<'a> {
    /// Of its one file, or over all of them.
    pub(super) fn sha256(&self) -> Digest {
        if self.parts.is_empty() {
            return self.file.sha256;
        }
        let entry = absolute(&self.file.path);
        let parts = self.parts.iter().map(|part| {
            let mut folders = entry.ancestors();
            let name = folders.find_map(|it| part.path.strip_prefix(it).ok()).unwrap_or(&part.path);
            Digest::of_parts([name.as_os_str().as_encoded_bytes(), part.sha256.as_ref()])
        });
        Digest::of_parts([self.file.sha256].into_iter().chain(parts))
    }

    /// Fails if a file is no longer as it was found.
    pub(super) fn ensure_unchanged(&self) -> Result<()> {
        self.parts.iter().chain([&self.file]).try_for_each(|file| file.open().map(drop))
    }

    /// Of its main file, as a report shows it.
    pub(super) fn start_of_text(&self) -> Result<Box<str>> {
        let main = Source::new(self.language, self.file.read_start(SHOWN_BYTES)?).main;
        let cut = if self.file.length > SHOWN_BYTES { "…" } else { "" };
        Ok(format!("{}{cut}", String::from_utf8_lossy(&main.text)).into())
    }

    pub(crate) fn source(&self) -> Result<Source<&'a Language>> {
        if self.parts.is_empty() {
            return Ok(Source::new(self.language, self.file.read()?));
        }
        let parts = self.parts.iter().map(|part| part.path.clone()).collect();
        let (source, _) = gather_among(&self.file.path, &parts)?;
        self.ensure_unchanged()?;
        Ok(source.in_language(self.language))
    }
}

/// A file that is no submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) path: String,
    pub(crate) reason: String,
    /// Whose work it may be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) student: Option<Student>,
    /// Whether it is, or may hold, a program that should have been judged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lost: bool,
}

impl Skipped {
    pub(super) fn of(file: &Found, reason: impl Into<String>) -> Self {
        let (path, student) = (stored_path(&file.name), file.student.clone());
        Self { path, reason: reason.into(), student, lost: file.flaw.is_some() }
    }

    /// One that nobody will miss.
    fn aside(file: &Found, reason: impl Into<String>) -> Self {
        Self { student: None, lost: false, ..Self::of(file, reason) }
    }
}

/// What a problem takes for a submission.
#[derive(Clone, Copy)]
pub(crate) struct Intake<'a> {
    pub(crate) languages: &'a Languages,
    pub(crate) grader: Option<&'a Grader>,
}

/// One problem's submissions in natural order, and the files that are none.
pub(crate) type Sorted<'a> = (Vec<SubmissionFile<'a>>, Vec<Skipped>);

/// For each problem. The first also has the files that are for none.
///
/// What cannot be read is an error: it may be somebody's submission.
pub(crate) fn find<'a>(
    download: &Download,
    problems: &[Intake<'a>],
    workers: &Workers,
) -> Result<Vec<Sorted<'a>>> {
    let problem_of = |file: &Found| if let Target::Problem(at) = file.target { at } else { 0 };
    let examined = workers.map("reading submissions", &download.files, |file| {
        let Intake { languages, grader } = problems[problem_of(file)];
        let (mut source, is_spare) = examine(file, languages)?;
        let Some(grader) = grader.filter(|_| !matches!(file.target, Target::Unclear(_))) else {
            return Ok((source, is_spare));
        };
        let is_copy = grader.files.values().flatten().any(|own| file.path.ends_with(&own.name));
        // No solution is a program by itself here, so none can pass for a part of another.
        let is_spare = is_spare && source.is_err();
        if is_copy && (source.is_err() || source.as_ref().is_ok_and(|it| it.is_program)) {
            source = Err("the problem's own grader takes its place".into());
        }
        anyhow::Ok((source, is_spare))
    })?;
    let (mut sources, mut reasons) = (Vec::new(), Vec::new());
    let (mut spare, mut authors) = (HashMap::<_, HashSet<_>>::new(), HashSet::new());
    for (file, examined) in download.files.iter().zip(examined) {
        let (source, is_spare) = examined?;
        if is_spare {
            spare.entry(&file.student).or_default().insert(absolute(&file.path));
        }
        authors.extend((source.is_ok() && !is_spare).then_some(&file.student));
        reasons.push(source.map(|source| sources.push(source.file)).err());
    }
    // No program may take another student's files. But by its name alone, `lib/` is a student too.
    let is_common = |owner: &&Option<Student>| {
        download.layout.is_none() && (owner.is_none() || !authors.contains(owner))
    };
    let common: HashSet<_> =
        spare.extract_if(|owner, _| is_common(owner)).flat_map(|it| it.1).collect();
    spare.values_mut().for_each(|own| own.extend(common.iter().cloned()));
    let spare_for = |source: &SubmissionFile<'_>| {
        spare.get(&source.handin.student).or(Some(&common)).filter(|it| !it.is_empty())
    };
    let wholes = submission_parts::assign(&mut sources, spare_for, workers)?;
    let mut sources = sources.into_iter().peekable();
    let mut sorted = Vec::from_iter(problems.iter().map(|_| Sorted::default()));
    for (file, reason) in download.files.iter().zip(reasons) {
        let (own, skipped) = &mut sorted[problem_of(file)];
        let whole = (!wholes.is_empty()).then(|| wholes.get(&absolute(&file.path))).flatten();
        let source = sources.next_if(|source| reason.is_none() && source.file.path == file.path);
        match (whole, &file.target, source) {
            (Some(whole), ..) => {
                skipped.push(Skipped::aside(file, format!("it is part of {whole}")))
            }
            (_, Target::Elsewhere(why), _) => skipped.push(Skipped::aside(file, why)),
            (_, Target::Problem(_), Some(source)) => own.push(source),
            (_, Target::Unclear(why), Some(_)) => {
                skipped.push(Skipped { lost: true, ..Skipped::of(file, why) })
            }
            (.., None) => skipped.push(Skipped::of(file, reason.unwrap_or_default())),
        }
    }
    Ok(sorted)
}

/// The error of a grading with nothing to judge.
pub(crate) fn nothing_among<'s>(
    skipped: impl Iterator<Item = &'s Skipped> + Clone,
) -> anyhow::Error {
    let Some(example) = skipped.clone().find(|it| it.lost).or(skipped.clone().next()) else {
        return anyhow!("expected a submission, found no file; check the path");
    };
    let help = if example.lost {
        "--pattern says how files are named"
    } else {
        "`caseforge doctor` lists the languages"
    };
    let (files, Skipped { path, reason, .. }) = (counted(skipped.count(), "file"), example);
    anyhow!("expected a submission, found {files} that cannot be one ({path}: {reason}); {help}")
}

struct Examined<'a> {
    file: SubmissionFile<'a>,
    is_program: bool,
}

/// The submission, or why the file is none; and whether it could be a part of another.
fn examine<'a>(
    found: &Found,
    languages: &'a Languages,
) -> Result<(Result<Examined<'a>, String>, bool)> {
    let path: &Path = &found.path;
    if let (_, Target::Elsewhere(reason)) | (Some(reason), _) = (&found.flaw, &found.target) {
        return Ok((Err(reason.clone()), false));
    }
    Ok(match path.metadata() {
        Ok(file) if file.len() > MAX_SOURCE_BYTES => (Err("larger than 16 MiB".into()), false),
        Ok(file) if file.is_file() => {
            let (file, bytes) = Pinned::new(path)?;
            let language = languages.identify(path, &bytes);
            let is_spare = language.as_ref().map_or(is_header(path), |language| {
                let text = caseforge_validators::decode(&bytes);
                !is_program(&Source::alone(path.to_string_lossy(), text), language.syntax())
            });
            let (handin, parts) = (Handin::of(found), Vec::new());
            let source = language.map(|language| SubmissionFile { handin, file, parts, language });
            (source.map(|file| Examined { file, is_program: !is_spare }), is_spare)
        }
        _ => (Err("a broken link, a pipe or a device".into()), false),
    })
}

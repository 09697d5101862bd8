//! The layout that `--pattern` states.

use std::str::FromStr;

use anyhow::{Result, ensure};

use super::folders::Top;
use super::{Found, Layout, ProblemNames, Student, Target, is_zip, stem};
use crate::diagnostic::shown;

const FIELDS: [&str; 3] = ["student", "problem", "attempt"];

/// More ways than this to read one name are not tried.
const MOST_READINGS: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Pattern(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Text(String),
    /// A number among the [`FIELDS`], or none for `*`.
    Gap(Option<usize>),
}

/// The text of each of the [`FIELDS`], and where the match ends.
type Reading<'n> = ([Option<&'n str>; 3], usize);

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut pieces, mut rest) =
            (Vec::new(), text.trim_start_matches("./").trim_end_matches('/'));
        while let Some(at) = rest.find(['{', '*']) {
            pieces.push(Piece::Text(rest[..at].into()));
            let end = if rest[at..].starts_with('*') {
                Some(at)
            } else {
                rest[at..].find('}').map(|it| at + it)
            };
            let gap = &rest[at..end.map_or(rest.len(), |end| end + 1)];
            let field = FIELDS.iter().position(|name| gap == format!("{{{name}}}"));
            if gap != "*" && (field.is_none() || text.matches(gap).count() > 1) {
                return Err(format!(
                    "expected {{student}}, {{problem}} and {{attempt}}, each at most once, found {gap}"
                ));
            }
            pieces.push(Piece::Gap(field));
            rest = &rest[at + gap.len()..];
        }
        pieces.push(Piece::Text(rest.into()));
        match text.contains("{student}") {
            true => Ok(Self(pieces)),
            false => Err("expected {student} in it, as in '{student}/{problem}.*'".into()),
        }
    }
}

impl Pattern {
    /// Every way in which the pattern fits the start of a name, up to the end of one of its parts.
    fn readings<'n>(&self, name: &'n str) -> Vec<Reading<'n>> {
        let mut all = vec![Reading::default()];
        for piece in &self.0 {
            let longer = all.into_iter().flat_map(|(fields, at)| {
                let rest = &name[at..];
                let lengths = match piece {
                    Piece::Text(text) => Vec::from_iter(
                        rest.get(..text.len())
                            .filter(|it| it.eq_ignore_ascii_case(text))
                            .map(str::len),
                    ),
                    Piece::Gap(field) => {
                        let all =
                            usize::from(field.is_some())..=rest.find('/').unwrap_or(rest.len());
                        all.filter(|&length| rest.is_char_boundary(length)).collect()
                    }
                };
                lengths.into_iter().map(move |length| {
                    let mut fields = fields;
                    if let Piece::Gap(Some(field)) = *piece {
                        fields[field] = Some(&rest[..length]);
                    }
                    (fields, at + length)
                })
            });
            all = longer.take(MOST_READINGS).collect();
        }
        all.retain(|&(_, end)| {
            let rest = &name[end..];
            let rest = rest.split('/').next().unwrap_or(rest);
            rest.is_empty()
                || rest.starts_with('.') && is_zip(&format!("x{rest}")) && rest.len() == 4
        });
        all
    }

    pub(super) fn apply(
        &self,
        files: &mut [Found],
        Top(top): Top,
        problems: &ProblemNames,
    ) -> Result<Layout> {
        for file in &mut *files {
            self.apply_to(file, top, problems);
        }
        if let Some(first) = files.first() {
            ensure!(
                files.iter().any(|file| file.student.is_some()),
                "expected names that fit --pattern, found none; the first is {}",
                shown(&first.name)
            );
        }
        Ok(Layout::Pattern)
    }

    fn apply_to(&self, file: &mut Found, top: usize, problems: &ProblemNames) {
        let parts = file.parts();
        file.target = Target::Unclear("its name does not fit --pattern".into());
        // The user may or may not have written the folders that wrap everything.
        for start in (0..=top.min(parts.len())).rev() {
            let name = parts[start..].join("/");
            let mut all = self.readings(&name);
            // In `kim_min_sum`, the problem's name decides where the student's ends.
            let is_known =
                |it: &Reading| it.0[1].is_some_and(|name| problems.named(name).is_some());
            if all.iter().any(is_known) {
                all.retain(is_known);
            }
            // A zip's extension is no part of a field.
            if all.iter().any(|it| !it.0.iter().flatten().any(|field| is_zip(field))) {
                all.retain(|it| !it.0.iter().flatten().any(|field| is_zip(field)));
            }
            let Some(&([student, problem, attempt], _)) = all.first() else { continue };
            if let Some(other) = all.iter().map(|it| it.0[0]).find(|&other| other != student) {
                let [one, other] = [student, other].map(Option::unwrap_or_default);
                file.target =
                    Target::Unclear(format!("by --pattern, it is {one}'s as well as {other}'s"));
                return;
            }
            file.student = student.map(|name| Student { name: name.into(), id: None });
            file.attempt = attempt.map(Into::into);
            file.target = match problem.map(|name| (name, problems.named(name))) {
                Some((_, Some(number))) => Target::Problem(number),
                Some((name, None)) => Target::Unclear(format!(
                    "`{name}` is none of the problems {}",
                    problems.listed()
                )),
                None => {
                    let own = Vec::from_iter((start..parts.len()).map(|at| stem(&parts, at)));
                    let own = Vec::from_iter(own.into_iter().filter(|it| Some(*it) != student));
                    problems.target(&parts, top, start, &own)
                }
            };
            return;
        }
    }
}

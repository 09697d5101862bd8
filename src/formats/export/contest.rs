//! Several problems as one export: a package for each, and the files of DOMjudge's `import-contest`.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::destination::{ExportPath, ensure_apart};
use super::layout::{Bundle, MARK, quoted};
use super::{ExportRequest, Format, Packaged, package};
use crate::problem::Problem;
use crate::problem::contest::{Contest, FILE_NAME, Member, ensure_distinct};
use crate::run::Context;
use crate::statement::problemset;

/// DOMjudge needs a start, and one in the past would show everybody the problems.
const LATE_START: &str = "2037-01-01T10:00:00+00:00";
const USUAL_DURATION: Duration = Duration::from_secs(5 * 3600);

pub(crate) struct ContestExport<'a> {
    contest: &'a Contest,
    request: &'a ExportRequest<'a>,
    destination: ExportPath<'a>,
    /// The name of each problem's package, by which its judge knows it.
    ids: Vec<String>,
}

impl<'a> ContestExport<'a> {
    pub(crate) fn new(contest: &'a Contest, request: &'a ExportRequest<'a>) -> Result<Self> {
        let id = |(member, place): (&Member, usize)| {
            let own = [member.folder_name(), member.label.clone()];
            let id = own.iter().find_map(|name| identifier(name));
            let id = id.unwrap_or_else(|| format!("p{place}"));
            match request.format {
                Format::Kattis => id.to_lowercase().replace(['-', '_'], ""),
                _ => id,
            }
        };
        let ids = Vec::from_iter(contest.problems.iter().zip(1..).map(id));
        ensure_distinct(&contest.problems, &ids)?;
        let ExportRequest { path, force, .. } = *request;
        let destination = ExportPath::of_several(&contest.problems, &ids, path, force)?;
        Ok(Self { contest, request, destination, ids })
    }

    /// Prepares the problem at `place` in the contest, and writes nothing.
    pub(crate) fn package(&self, problem: &Problem, place: usize) -> Result<Packaged> {
        ensure_apart(problem, self.request.path)?;
        package(problem, self.request, &self.ids[place])
    }

    /// Takes the files of every problem, in order. Gives the warnings about the whole.
    pub(crate) fn write<'p>(
        &self,
        packages: impl Iterator<Item = &'p mut Packaged>,
        context: &Arc<Context>,
    ) -> Result<Vec<String>> {
        let (mut packages, mut all) = (Vec::from_iter(packages), Bundle::default());
        for (id, packaged) in self.ids.iter().zip(&mut packages) {
            let files = std::mem::take(&mut packaged.layout.files);
            all.files.extend(files.into_iter().map(|(name, file)| (format!("{id}/{name}"), file)));
        }
        if self.request.format == Format::Domjudge {
            self.add_contest_yaml(&mut all)?;
            all.add("problems.yaml", self.problems_yaml(&packages)?);
            match problemset(self.contest, context) {
                Ok(Some(booklet)) => all.add("problemset.pdf", booklet),
                Ok(None) => {}
                Err(error) => all.warn(format!("there is no problemset.pdf: {error:#}")),
            }
        }
        self.destination.write(&all)?;
        Ok(all.warnings)
    }

    fn add_contest_yaml(&self, all: &mut Bundle) -> Result<()> {
        let Contest { folder, name, short_name, start, duration, freeze, penalty, .. } =
            self.contest;
        let name = if name.is_empty() { &self.destination.name() } else { name };
        let folder = folder.canonicalize().unwrap_or_default();
        let id = (short_name.clone())
            .or_else(|| identifier(&folder.file_name()?.to_string_lossy()))
            .or_else(|| identifier(name));
        let (id, name) = (quoted(id.as_deref().unwrap_or("contest")), quoted(name));
        let length = duration.unwrap_or(USUAL_DURATION.max(freeze.unwrap_or_default()));
        let mut text = format!("{MARK}id: {id}\nname: {name}\nformal_name: {name}\n");
        writeln!(text, "start_time: {}", quoted(start.as_deref().unwrap_or(LATE_START)))?;
        writeln!(text, "duration: \"{}\"", clock(length))?;
        if let Some(freeze) = freeze {
            writeln!(text, "scoreboard_freeze_duration: \"{}\"", clock(*freeze))?;
        }
        if let Some(minutes) = penalty {
            writeln!(text, "penalty_time: {minutes}")?;
        }
        all.add("contest.yaml", text);
        for (key, is_set, value) in [
            ("start", start.is_some(), LATE_START),
            ("duration", duration.is_some(), &clock(length)),
        ] {
            if !is_set {
                all.warn(format!(
                    "DOMjudge needs a {key}, and gets {value}; change it there, or set `{key}` in {FILE_NAME}"
                ));
            }
        }
        Ok(())
    }

    fn problems_yaml(&self, packages: &[&mut Packaged]) -> Result<String> {
        let mut text = MARK.to_owned();
        for (place, (member, packaged)) in self.contest.problems.iter().zip(packages).enumerate() {
            writeln!(text, "- id: {}", quoted(&self.ids[place]))?;
            writeln!(text, "  label: {}", quoted(&member.label))?;
            writeln!(text, "  name: {}", quoted(&packaged.title))?;
            writeln!(text, "  ordinal: {place}")?;
            for (key, value) in [("color", &member.color), ("rgb", &member.rgb)] {
                value.iter().try_for_each(|it| writeln!(text, "  {key}: {}", quoted(it)))?;
            }
            writeln!(text, "  time_limit: {}", packaged.time_limit.0.as_secs_f64())?;
        }
        Ok(text)
    }
}

/// What judges take of a name, if it has any ASCII letters or digits. With no dot in it, it is never
/// that of a file of the contest.
fn identifier(name: &str) -> Option<String> {
    let words = name.split(|symbol: char| !symbol.is_ascii_alphanumeric() && symbol != '_');
    let id = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    id.contains(|symbol: char| symbol.is_ascii_alphanumeric()).then_some(id)
}

/// `H:MM:SS`.
fn clock(length: Duration) -> String {
    let seconds = length.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

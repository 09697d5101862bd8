//! A package while it is read, and the notes on what could not be kept.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Options;
use super::names::{base, free_name, split_extension};
use super::notes::{Change, Note};
use super::python2::is_surely_python3;
use super::tree::FileTree;
use crate::diagnostic::{Diagnostic, counted};
use crate::formats::package::{Case, Content, NamedFile, Package, TestGroup};
use crate::problem::about::About;
use crate::problem::groups::SAMPLE_GROUP;
use crate::roles::Expected;
use crate::run::{Languages, Source, SourceFile};
use crate::units::{Size, Time};

/// What a statement may show or include.
const STATEMENT_PARTS: [&str; 11] =
    ["png", "jpg", "jpeg", "gif", "svg", "eps", "pdf", "css", "tex", "md", "html"];

pub(super) struct Importer<'a> {
    pub(super) tree: &'a FileTree,
    pub(super) languages: &'a Languages,
    options: &'a Options,
    /// A file of a case that the package lacks has an empty path.
    pub(super) package: Package,
    pub(super) about: About,
    pub(super) tool_time_limit: Option<Time>,
    /// Whether `export` wrote the package.
    pub(super) is_export: bool,
    /// By a case's name, the recipe of an input that the package lacks.
    pub(super) recipes: HashMap<String, String>,
    /// The recipes of `generators.yaml`, by the files that stand for their inputs.
    pub(super) planned: HashMap<PathBuf, String>,
    /// Its `solution`, as a path in the package.
    pub(super) planned_reference: Option<String>,
    /// Solutions with an expectation that the model lacks, by their folder under `solutions/`.
    pub(super) other_solutions: Vec<(String, Source)>,
    /// The file name of the accepted solution that makes the answers.
    pub(super) reference: Option<String>,
    /// Generators, shared headers and what cannot be run, by their paths in the new folder.
    pub(super) files: Vec<NamedFile>,
    /// What stands for `{{NAME}}` in programs, arguments and statements.
    pub(super) constants: BTreeMap<String, String>,
    pub(super) notes: Vec<Note>,
    /// Each group's folder under a package's `data/`, and its name here.
    pub(super) group_folders: Vec<(String, String)>,
    /// What solutions are said to get, by their paths in the new folder.
    pub(super) declared: Vec<(String, crate::problem::declared::Declared)>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(tree: &'a FileTree, languages: &'a Languages, options: &'a Options) -> Self {
        let package = Package { title: tree.title.clone(), ..Package::default() };
        let (recipes, other_solutions, reference, files, constants, notes) = Default::default();
        Self {
            tree,
            languages,
            options,
            package,
            about: About::default(),
            tool_time_limit: None,
            is_export: false,
            group_folders: Vec::new(),
            declared: Vec::new(),
            planned: HashMap::new(),
            planned_reference: None,
            recipes,
            other_solutions,
            reference,
            files,
            constants,
            notes,
        }
    }

    pub(super) fn note(&mut self, kind: Change, message: impl Into<String>) {
        let note = Note { kind, message: message.into() };
        if self.notes.last() != Some(&note) {
            self.notes.push(note);
        }
    }

    /// The refusal of a package that would get other verdicts or scores here than on its judge.
    pub(super) fn unsupported(&self, file: &str, what: &str) -> Diagnostic {
        let message = format!("caseforge cannot judge as the package says: it has {what}");
        self.tree
            .error(file, message)
            .help("take that out of a copy of the package, if the problem can do without it")
    }

    /// The `[about]` table that `export` has left in `file`.
    pub(super) fn recorded_about(&mut self, file: &str, record: Option<&str>) -> Option<About> {
        let about = serde_json::from_str(record?);
        let damaged = |error: &_| format!("the record of authors and licence in {file}: {error}");
        about.inspect_err(|error| self.note(Change::LeftOut, damaged(error))).ok()
    }

    /// The same, from a comment of a YAML file.
    pub(super) fn commented_about(&mut self, file: &str) -> Option<About> {
        let text = self.tree.peek(file).ok()?;
        self.recorded_about(file, crate::formats::credits::in_comment(str::from_utf8(&text).ok()?))
    }

    /// One note for many things, unless there are none.
    pub(super) fn note_all(&mut self, kind: Change, what: &str, names: &[impl AsRef<str>]) {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        if !names.is_empty() {
            self.note(kind, format!("{what}: {}", names.join(", ")));
        }
    }

    /// Takes the limits that the package states, unless the command line has others.
    pub(super) fn set_limits(&mut self, time: Option<Time>, memory: Option<Size>, usual: Size) {
        self.package.time_limit =
            self.limit("time", time, self.options.time_limit, Time::default());
        self.package.memory_limit = self.limit("memory", memory, self.options.memory_limit, usual);
    }

    fn limit<T>(&mut self, what: &str, stated: Option<T>, given: Option<T>, usual: T) -> T
    where
        T: Copy + PartialEq + fmt::Display,
    {
        match (stated, given) {
            (None, None) => self.note(
                Change::Assumed,
                format!(
                    "a {what} limit of {usual}, as the package has none; --{what}-limit sets one"
                ),
            ),
            (Some(stated), Some(given)) if stated != given => {
                self.note(Change::Changed, format!("the {what} limit, from {stated} to {given}"));
            }
            _ => {}
        }
        given.or(stated).unwrap_or(usual)
    }

    pub(super) fn recipe_of(&self, case: &Case) -> Option<&String> {
        self.planned.get(&case.input).or(self.recipes.get(&case.name))
    }

    /// Either file may be absent.
    pub(super) fn case(&self, name: &str, input: &str, answer: &str) -> Case {
        let [input, answer] = [input, answer].map(|file| self.tree.take(file).unwrap_or_default());
        Case { name: name.into(), input, answer }
    }

    /// Adds a group under the nearest name that is legal and free, and gives that name.
    pub(super) fn add_group(&mut self, mut group: TestGroup) -> String {
        let wanted = std::mem::take(&mut group.name);
        let plain = wanted.replace(|symbol: char| !symbol.is_alphanumeric() && symbol != '_', "-");
        let plain = Some(plain.trim_matches(['-', '_'])).filter(|plain| !plain.is_empty());
        group.name = free_name(plain.unwrap_or("group"), "", |name| {
            let groups = self.package.groups.iter().map(|group| &*group.name);
            groups.chain([SAMPLE_GROUP]).any(|taken| taken.to_lowercase() == name.to_lowercase())
        });
        let name = group.name.clone();
        if name != wanted {
            self.note(Change::Changed, format!("the group {wanted} is named {name}"));
        }
        self.package.groups.push(group);
        name
    }

    /// Takes the text, and the pictures and translations beside it if that folder is its own.
    pub(super) fn set_statement(&mut self, text: &str) -> Result<()> {
        let folder = text.rsplit_once('/').map(|(folder, _)| folder);
        let below = folder.map(|folder| self.tree.below(folder)).unwrap_or_default();
        let words = percent_encoding::percent_decode(&self.tree.peek(text)?)
            .decode_utf8_lossy()
            .into_owned();
        let parts = below.into_iter().filter_map(|file| {
            let name = &file[folder?.len() + 1..];
            let (stem, extension) = split_extension(name);
            let is_part = file != text
                && stem != "statement"
                && STATEMENT_PARTS.contains(&&*extension.to_lowercase())
                && (!name.contains('/') || words.contains(stem));
            is_part.then(|| (file, name.into()))
        });
        let own = (text, format!("statement.{}", split_extension(text).1));
        for (file, name) in [own].into_iter().chain(parts) {
            let is_text = ["md", "tex"].contains(&split_extension(file).1) && self.tree.has(file);
            let part = match is_text {
                true => Some(NamedFile { name, content: self.statement_text(file)?.into() }),
                false => self.named(file, name),
            };
            self.package.statement.extend(part);
        }
        Ok(())
    }

    /// With the values of the constants, which only a Kattis judge would know.
    pub(super) fn statement_text(&self, file: &str) -> Result<Vec<u8>> {
        let text = self.tree.bytes(file)?;
        Ok(match split_extension(file).1 {
            "md" => match String::from_utf8(self.with_constants(text)) {
                Ok(markdown) => crate::statement::literal(&markdown)?.into(),
                Err(other) => other.into_bytes(),
            },
            "tex" => self.filled(text, ["\\constant{", "}"], |before, value| match before.last() {
                // It stays one argument, as in `10^\constant{k}`.
                Some(b'^' | b'_' | b'a'..=b'z' | b'A'..=b'Z') => format!("{{{value}}}"),
                _ => value.into(),
            }),
            _ => text,
        })
    }

    /// Copies a file of the package to `name` in the new folder.
    pub(super) fn copy(&mut self, file: &str, name: String) {
        self.files.extend(self.named(file, name));
    }

    pub(super) fn add_invalid(&mut self, file: &str, name: String) {
        self.package.invalid.extend(self.named(file, name));
    }

    fn named(&self, file: &str, name: String) -> Option<NamedFile> {
        Some(NamedFile { name, content: Content::OnDisk(self.tree.take(file)?) })
    }

    /// Every solution that can be run, with its folder under `solutions/`.
    pub(super) fn solutions(&self) -> impl Iterator<Item = (&str, &Source)> {
        let known = self.package.solutions.iter();
        let others = self.other_solutions.iter().map(|(folder, program)| (&**folder, program));
        known.map(|solution| (solution.expected.folder(), &solution.program)).chain(others)
    }

    /// A reference is best in a language that is fast and that every machine has.
    fn choose_reference(&mut self) {
        let rank = |file: &&SourceFile| match file.extension() {
            _ if file.is_c_family() => 0,
            "rs" => 1,
            // Python 2 cannot always be told, so one that shows its version comes first.
            "py3" => 2,
            "py" if is_surely_python3(&file.text) => 2,
            "py" => 3,
            _ => 4,
        };
        let accepted = self.package.solutions.iter().filter(|it| it.expected == Expected::Accepted);
        let best = accepted.map(|solution| &solution.program.main).min_by_key(rank);
        self.reference = self.reference.take().or(best.map(|file| file.name.clone()));
    }

    /// What holds for every format.
    pub(super) fn finish(&mut self) -> Result<()> {
        ensure!(
            self.package.cases().next().is_some(),
            Diagnostic::new(&self.tree.path, "expected test cases, found none").help(
                "give one Kattis, DOMjudge or Polygon package with its tests, or pairs such as 1.in and 1.out"
            )
        );
        let sound = self.package.task.ensure_sound();
        sound.map_err(|error| {
            Diagnostic::new(
                &self.tree.path,
                format!("caseforge cannot judge as the package says: {error}"),
            )
        })?;
        self.choose_reference();
        let unanswered = self.package.cases().filter(|case| case.answer == PathBuf::new()).count();
        if unanswered > 0 {
            self.note(
                Change::Missing,
                format!("{}, for the reference to make", counted(unanswered, "answer")),
            );
        }
        if self.reference.is_none() {
            let so = if unanswered > 0 {
                "`gen` cannot make the answers"
            } else {
                "no answer is verified"
            };
            self.note(Change::Missing, format!("an accepted solution, so {so}"));
        }
        if self.package.validators.is_empty() {
            self.note(
                Change::Missing,
                "a validator, so no input is validated; write an input.spec",
            );
        }
        let tree = self.tree;
        if tree.names.0.is_some() {
            let guess = "an encoding for the file names that are not UTF-8; if they read wrongly, unpack or rename the files yourself";
            self.note(Change::Assumed, guess);
        }
        self.note_all(Change::LeftOut, "broken links and special files", &tree.unreadable);
        // Side files of tests come by the hundred.
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for name in tree.left() {
            let folder = &name[..name.len() - base(name).len()];
            alike.entry((folder, split_extension(name).1)).or_default().push(name);
        }
        let left = alike.into_iter().flat_map(|((folder, extension), names)| match names.len() {
            count @ 4.. if !extension.is_empty() => {
                vec![format!("{folder}*.{extension} ({count})")]
            }
            _ => names.into_iter().map(Into::into).collect(),
        });
        self.note_all(Change::LeftOut, "files with no use here", &left.collect::<Vec<_>>());
        self.notes.sort_by_key(|note| note.kind);
        Ok(())
    }
}

/// A number of points that a package states, unless it is absurd.
pub(super) fn points_in(text: &str) -> Option<f64> {
    text.parse().ok().filter(|points| (0.0..=1e9).contains(points))
}

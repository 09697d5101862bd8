//! Where an export goes.

use std::fs::{self, File};
use std::io::BufWriter;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::layout::Bundle;
use crate::diagnostic::{Diagnostic, shown};
use crate::files::pairs::has_extension;
use crate::files::publish::{OutputKind, OutputPath, resolved};
use crate::formats::archive;
use crate::formats::earlier::{Earlier, is_flat_export, is_marked_export};
use crate::problem::Problem;
use crate::problem::contest::Member;

/// What any problem's folder is read for.
const OWN_PATHS: [&str; 8] = [
    "problem.toml",
    "input.spec",
    "samples",
    "invalid",
    "generators",
    "solutions",
    "hardened",
    "statement",
];

pub(super) struct ExportPath<'a> {
    place: OutputPath<'a>,
}

/// The usual ones, what the plan names, and the programs with their folders.
fn own_paths(problem: &Problem, home: &Path) -> Result<Vec<PathBuf>> {
    let (recipes, rules) = (problem.written_recipes(), problem.validator(None));
    let mut paths = Vec::from(OWN_PATHS.map(|name| home.join(name)));
    let mut programs: Vec<PathBuf> = problem.reference_path().into_iter().map(Into::into).collect();
    programs.extend(problem.task.programs().map(|it| it.program.path.clone()));
    programs.extend(rules.all_programs().map(|it| it.path().into()));
    // A name without these is a built-in generator's.
    for recipe in recipes.iter().filter(|recipe| recipe.generator().contains(['/', '.'])) {
        let is_program = !recipe.generator().ends_with('/') && problem.is_program(recipe);
        let list = if is_program { &mut programs } else { &mut paths };
        list.push(home.join(recipe.generator()));
    }
    for program in programs {
        let folder = resolved(program.parent().unwrap_or(home))?;
        paths.push(if home.starts_with(&folder) { program } else { folder });
    }
    paths.iter().map(|path| resolved(path)).collect()
}

const ELSEWHERE: &str = "name another path with -o";

/// Refuses a path that holds the problem, or lies among its files.
pub(super) fn ensure_apart(problem: &Problem, given: &Path) -> Result<()> {
    let real = resolved(given)?;
    let refused = |why: &str| Diagnostic::new(given, why).help(ELSEWHERE);
    let data = resolved(&problem.data_folder())?;
    let home = problem.folder_on_disk().map(resolved).transpose()?;
    ensure!(!real.starts_with(&data), refused("this is in the problem's own dataset"));
    ensure!(
        !home.iter().chain([&data]).any(|kept| kept.starts_with(&real)),
        refused("this folder holds the problem or its dataset")
    );
    let sources = home.as_deref().map(|home| own_paths(problem, home)).transpose()?;
    ensure!(
        !sources.iter().flatten().any(|source| real.starts_with(source)),
        refused("this is among the problem's own files")
    );
    Ok(())
}

impl<'a> ExportPath<'a> {
    /// Fails at once if the path may not be written, so that no work is done in vain.
    pub(super) fn new(
        problem: &Problem,
        given: &'a Path,
        is_source: bool,
        force: bool,
    ) -> Result<Self> {
        ensure_apart(problem, given)?;
        let destination = Self::unchecked(given, is_source, force)?;
        let real = &destination.place.real;
        let home = problem.folder_on_disk().map(resolved).transpose()?;
        let is_flat = is_flat_export(real);
        let may_be_typed = is_flat && home.is_some_and(|home| real.starts_with(home));
        let checked = destination.check(is_marked_export(real) || is_flat && !may_be_typed);
        checked.map_err(|error| match may_be_typed && force {
            true => Diagnostic::of_error(given, error)
                .help(format!("pairs within the problem may be its typed cases; {ELSEWHERE}"))
                .into(),
            false => error,
        })?;
        Ok(destination)
    }

    /// The same for several problems, whose packages get these `names`. Each must still pass
    /// [`ensure_apart`] once it is open.
    pub(super) fn of_several(
        members: &[Member],
        names: &[String],
        given: &'a Path,
        force: bool,
    ) -> Result<Self> {
        let destination = Self::unchecked(given, false, force)?;
        let real = &destination.place.real;
        let is_inside = |it: &&Member| it.path.canonicalize().is_ok_and(|it| it.starts_with(real));
        if let Some(held) = members.iter().find(is_inside) {
            let message = format!("this folder holds the problem {}", shown(&held.path));
            bail!(Diagnostic::new(given, message).help(ELSEWHERE));
        }
        destination.check(names.iter().any(|name| is_marked_export(&real.join(name))))?;
        Ok(destination)
    }

    fn unchecked(given: &'a Path, is_source: bool, force: bool) -> Result<Self> {
        let real = resolved(given)?;
        ensure!(
            !resolved(Path::new("."))?.starts_with(&real),
            Diagnostic::new(given, "this is the current folder, or one above it").help(ELSEWHERE)
        );
        let is_file = is_source || has_extension(given, "zip");
        let shape = if is_file { OutputKind::File } else { OutputKind::Package };
        Ok(Self { place: OutputPath { given, real, shape, command: "export", force: Some(force) } })
    }

    fn check(&self, looks_like_export: bool) -> Result<()> {
        self.place.check(&Earlier::at(&self.place, looks_like_export))
    }

    /// The name of the folder, or that of the archive without `.zip`.
    pub(super) fn name(&self) -> String {
        let OutputPath { real, shape, .. } = &self.place;
        let name = if *shape == OutputKind::File { real.file_stem() } else { real.file_name() };
        name.unwrap_or_default().to_string_lossy().into()
    }

    /// Writes the only file of `layout`.
    pub(super) fn write_source(&self, layout: &Bundle) -> Result<()> {
        self.publish(|new| {
            let mut file = File::create(new)?;
            layout.files.values().try_for_each(|entry| entry.content.write_to(&mut file))
        })
    }

    pub(super) fn write(&self, layout: &Bundle) -> Result<()> {
        self.publish(|new| {
            if self.place.shape == OutputKind::File {
                return archive::write(BufWriter::new(File::create(new)?), &layout.files);
            }
            for (name, entry) in &layout.files {
                let path = new.join(name);
                fs::create_dir_all(path.parent().unwrap_or(new))?;
                let mode = if entry.executable { 0o777 } else { 0o666 };
                let mut file =
                    File::options().write(true).create_new(true).mode(mode).open(path)?;
                entry.content.write_to(&mut file)?;
            }
            Ok(())
        })
    }

    fn publish(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let failed = || format!("cannot write {}", shown(self.place.given));
        let earlier = Earlier::at(&self.place, false);
        self.place.publish(&earlier, |new| write(new).with_context(failed))
    }
}
